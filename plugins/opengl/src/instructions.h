// Walking through SPIR-V.
#pragma once

#include <xg/base/span.h>

namespace xg::gpu::opengl {

using Words = Span<const uint32_t>;

inline constexpr uint32_t kHeaderWords = 5;

/// Calls visit(code, operands). The device has already checked every instruction's length.
template <class Visit>
void ForEachInstruction(Words module, Visit visit) {
    for (size_t at = kHeaderWords; at < module.size(); at += module[at] >> 16)
        visit(module[at] & 0xffff, module.Slice(at + 1, (module[at] >> 16) - 1));
}

} // namespace xg::gpu::opengl
