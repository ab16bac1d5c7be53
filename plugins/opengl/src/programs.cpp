#include "programs.h"

#include "spirv.h"
#include "varyings.h"

#include <algorithm>
#include <cstring>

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
    gl.ProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, info.store != nullptr);
    gl.LinkProgram(program);
    return CheckStatus(program, GL_LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog);
}

/// Stored code is the number of its format, and then the driver's bytes. False if the driver no longer takes it.
bool Restore(const Gl& gl, GLuint program, const backend::PipelineInfo& info) {
    const Bytes code = info.store->load(info.store->self, info.shadersKey);
    GLenum format = 0;
    if (code.size() <= sizeof format) return false;
    std::memcpy(&format, code.data(), sizeof format);
    gl.ProgramBinary(program, format, code.data() + sizeof format, static_cast<GLsizei>(code.size() - sizeof format));
    GLint linked = GL_FALSE;
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    return gl.GetError() == GL_NO_ERROR && linked;
}

void Store(const Gl& gl, GLuint program, const backend::PipelineInfo& info) {
    GLint size = 0;
    gl.GetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
    if (size <= 0) return;
    GLenum format = 0;
    std::vector<uint8_t> code(sizeof format + static_cast<size_t>(size));
    gl.GetProgramBinary(program, size, nullptr, &format, code.data() + sizeof format);
    std::memcpy(code.data(), &format, sizeof format);
    if (gl.GetError() == GL_NO_ERROR) info.store->save(info.store->self, info.shadersKey, code);
}

} // namespace

Result<std::shared_ptr<Program>> Programs::Get(const Context& context, const backend::PipelineInfo& info) {
    if (std::shared_ptr<Program> shared = made[info.shadersKey].lock()) return shared;
    const Gl& gl = context.Use();
    auto program = std::make_shared<Program>(context);
    XG_TRY(context.CheckErrors("making a pipeline"));
    if (!info.store || !Restore(gl, program->name, info)) {
        XG_TRY(Link(gl, program->name, info));
        if (info.store) Store(gl, program->name, info);
    }
    gl.Finish(); // before the other context uses it
    made[info.shadersKey] = program;
    return program;
}

} // namespace xg::gpu::opengl
