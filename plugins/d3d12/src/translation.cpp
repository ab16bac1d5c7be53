#include "translation.h"

#include <spirv_cross/spirv_hlsl.hpp>

namespace xg::gpu::d3d12 {
namespace {

/// A name that is fine in GLSL may be a keyword in HLSL, or text that hlsl.cpp searches for.
std::vector<uint32_t> WithoutNames(Span<const uint32_t> spirv) {
    constexpr size_t kHeaderWords = 5;
    std::vector<uint32_t> kept(spirv.begin(), spirv.begin() + kHeaderWords);
    for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> 16) {
        const uint32_t code = spirv[at] & 0xffff;
        const Span<const uint32_t> instruction = spirv.Slice(at, spirv[at] >> 16);
        if (code != spv::OpName && code != spv::OpMemberName)
            kept.insert(kept.end(), instruction.begin(), instruction.end());
    }
    return kept;
}

} // namespace

Result<std::string> TranslateToHlsl(Span<const uint32_t> spirv) {
    spirv_cross::CompilerHLSL::Options options;
    options.shader_model = 50;
    options.point_size_compat = true;
    options.point_coord_compat = true;
    options.support_nonzero_base_vertex_base_instance = true;
    try {
        spirv_cross::CompilerHLSL compiler(WithoutNames(spirv));
        compiler.set_hlsl_options(options);
        return compiler.compile();
    } catch (const spirv_cross::CompilerError& error) {
        return Fail(Code::Unsupported, "its shader cannot be translated for Direct3D 12: {}", error.what());
    }
}

} // namespace xg::gpu::d3d12
