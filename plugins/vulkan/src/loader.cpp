#include "loader.h"

#include <xg/platform/module.h>

namespace xg::gpu::vulkan {

#if XG_WINDOWS
namespace {

Result<> FindFunctions() {
    Result<SharedLibrary> loader = SharedLibrary::Open("vulkan-1.dll");
    if (!loader) return Fail(Code::Unsupported, "no Vulkan driver is installed: {}", loader.Message());
#define XG_VULKAN_FUNCTION(name) name = reinterpret_cast<PFN_##name>(loader->Symbol(#name));
#include <vulkan_functions.inc>
#undef XG_VULKAN_FUNCTION
    if (!vkCmdBeginRendering) return Fail(Code::Unsupported, "the installed vulkan-1.dll is older than Vulkan 1.3");
    loader->Keep();
    return {};
}

} // namespace

Result<> OpenLoader() {
    static const Result<> found = FindFunctions();
    return found;
}
#else
Result<> OpenLoader() { return {}; }
#endif

} // namespace xg::gpu::vulkan
