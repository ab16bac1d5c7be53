// GLSL to the blob that render devices take.
#include "job.h"

#include <xg/platform/path.h>
#include <xg/render/device.h>

#include <shaderc/shaderc.hpp>

#include <list>
#include <vector>

namespace xg::importer {
namespace {

/// <name> is one of the engine's headers; "name" is beside the file that includes it.
class Includer : public shaderc::CompileOptions::IncluderInterface {
public:
    explicit Includer(const Job& job) : job(job) {}

    shaderc_include_result* GetInclude(const char* name, shaderc_include_type type, const char* includer,
                                       size_t depth) override {
        Included& file = files.emplace_back();
        file.path = type == shaderc_include_type_standard ? Format("{}{}", kEngineShaderPrefix, name)
                                                          : JoinPath(ParentPath(includer), name);
        Bytes contents;
        const bool tooMany = depth > 32 || files.size() > 1024;
        if (tooMany || job.host.read(file.path, &contents) != Code::Ok) {
            file.path = ""; // which tells shaderc that the text is an error
            file.text = tooMany ? "includes are limited to 32 deep and 1024 in all" : xg_error_message();
        } else {
            file.text = AsText(contents);
        }
        file.result = {file.path.data(), file.path.size(), file.text.data(), file.text.size(), nullptr};
        return &file.result;
    }
    void ReleaseInclude(shaderc_include_result*) override {}

private:
    struct Included {
        String path, text;
        shaderc_include_result result{};
    };

    const Job& job;
    std::list<Included> files;
};

/// The compiler keeps names only together with the source's text, paths and line numbers, which a game must not ship.
/// cmake/pack_shader.cmake does the same.
std::vector<uint32_t> WithoutSource(Span<const uint32_t> spirv) {
    constexpr size_t kHeaderWords = 5;
    constexpr uint32_t kSourceContinued = 2, kSource = 3, kSourceExtension = 4, kString = 7, kLine = 8, kNoLine = 317;
    const bool stringsArePaths = !AsText(AsBytes(spirv)).Contains("SPV_KHR_non_semantic_info");
    std::vector<uint32_t> kept(spirv.begin(), spirv.begin() + kHeaderWords);
    for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> 16) {
        const uint32_t code = spirv[at] & 0xffff;
        const bool isText = code == kSourceContinued || code == kSource || code == kSourceExtension;
        const bool isPlace = code == kLine || code == kNoLine || (code == kString && stringsArePaths);
        const Span<const uint32_t> instruction = spirv.Slice(at, spirv[at] >> 16);
        if (!isText && !isPlace) kept.insert(kept.end(), instruction.begin(), instruction.end());
    }
    return kept;
}

} // namespace

void ImportShader(Job& job) {
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_0);
    options.SetOptimizationLevel(shaderc_optimization_level_performance);
    options.SetGenerateDebugInfo(); // for the names, which some OpenGL drivers link the stages by
    options.SetIncluder(std::make_unique<Includer>(job));

    StringView source = AsText(job.host.source);
    if (source.StartsWith("\xef\xbb\xbf")) source = source.Slice(3);
    shaderc_shader_kind stage = shaderc_fragment_shader;
    if (job.host.extension == ".vert") stage = shaderc_vertex_shader;
    if (job.host.extension == ".comp") stage = shaderc_compute_shader;
    const shaderc::SpvCompilationResult compiled = shaderc::Compiler().CompileGlslToSpv(
        source.data(), source.size(), stage, String(job.host.fileName).c_str(), options);
    if (compiled.GetCompilationStatus() != shaderc_compilation_status_success) {
        const std::string errors = compiled.GetErrorMessage();
        Refuse(Code::InvalidData, "{}", errors.substr(0, errors.find('\n')));
    }

    const std::vector<uint32_t> spirv =
        WithoutSource({compiled.cbegin(), static_cast<size_t>(compiled.cend() - compiled.cbegin())});
    const Result<Array<uint8_t>> blob = gpu::PackShader(AsBytes(spirv));
    Require(blob.GetError());
    job.Emit("", Shader{*blob});
}

} // namespace xg::importer
