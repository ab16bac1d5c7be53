// The named parameters of a material's own shaders.
#pragma once

#include <xg/base/span.h>
#include <xg/math/vector.h>

#include <string>
#include <vector>

namespace xg::render {

/// The block that XG_PARAMETERS starts.
class ParameterBlock {
public:
    ParameterBlock() = default;
    /// Empty if the shader has no block in this uniform slot.
    ParameterBlock(Span<const uint32_t> checkedSpirv, uint32_t slot, uint32_t bytes);

    bool IsEmpty() const { return size == 0; }
    bool Has(std::string_view name) const;
    /// Each member takes the value of its name, or else zeros.
    std::vector<uint8_t> Fill(Span<const std::string> names, Span<const Vec4> values) const;

private:
    struct Member {
        std::string name;
        uint32_t offset = 0;
        uint32_t components = 0; ///< zero for a matrix, an array or a struct
        bool isWhole = false;
    };

    std::vector<Member> members;
    uint32_t size = 0;
};

} // namespace xg::render
