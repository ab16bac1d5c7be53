#include "programs.h"

#include "spirv.h"
#include "varyings.h"

#include <algorithm>

namespace xg::gpu::opengl {
namespace {

Result<> CheckStatus(GLuint object, GLenum status, decltype(Gl::GetShaderiv) get,
                     decltype(Gl::GetShaderInfoLog) getLog) {
    GLint succeeded = GL_FALSE;
    get(object, status, &succeeded);
    if (succeeded) return {};
    char log[1024] = {};
    getLog(object, sizeof log, nullptr, log);
    std::ranges::replace(log, '\n', ' ');
    return Fail(Code::InvalidData, "the OpenGL driver refused its shaders: {}", log);
}

Result<> AddStage(const Gl& gl, GLuint program, GLenum stage, Span<const uint32_t> source) {
    if (source.empty()) return {};
    const std::vector<uint32_t> spirv = ToOpenGlSpirv(source);
    const GLuint shader = gl.CreateShader(stage);
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader); // it lasts as long as the program
    gl.ShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, spirv.data(), static_cast<GLsizei>(spirv.size() * 4));
    gl.SpecializeShader(shader, "main", 0, nullptr, nullptr);
    return CheckStatus(shader, GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog);
}

Result<> Link(const Gl& gl, GLuint program, const backend::PipelineInfo& info) {
    if (!info.vertex.spirv.empty())
        XG_TRY(AddStage(gl, program, GL_VERTEX_SHADER, WithOutputsNamedFor(info.fragment.spirv, info.vertex.spirv)));
    XG_TRY(AddStage(gl, program, GL_FRAGMENT_SHADER, info.fragment.spirv));
    XG_TRY(AddStage(gl, program, GL_COMPUTE_SHADER, info.compute.spirv));
    gl.LinkProgram(program);
    return CheckStatus(program, GL_LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog);
}

} // namespace

Result<std::shared_ptr<Program>> Programs::Get(const Context& context, const backend::PipelineInfo& info) {
    if (std::shared_ptr<Program> shared = made[info.shadersKey].lock()) return shared;
    const Gl& gl = context.Use();
    auto program = std::make_shared<Program>(context);
    XG_TRY(context.CheckErrors("making a pipeline"));
    // The driver's own disk cache keeps the code. Mesa crashes on a program binary of SPIR-V, so none is stored.
    XG_TRY(Link(gl, program->name, info));
    gl.Finish(); // before the other context uses it
    made[info.shadersKey] = program;
    return program;
}

} // namespace xg::gpu::opengl
