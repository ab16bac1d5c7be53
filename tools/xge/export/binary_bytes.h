#pragma once

#include <xg/base/span.h>

#include <cstring>
#include <string>

namespace xg::tool {

/// The bytes of a program or library, whose own offsets may point anywhere.
class BinaryBytes {
protected:
    /// Past the end of the file, At gives zeros and Put does nothing.
    template <class T>
    T At(uint64_t offset) const {
        T value{};
        if (StringView(bytes).Slice(offset).size() >= sizeof value) std::memcpy(&value, &bytes[offset], sizeof value);
        return value;
    }
    template <class T>
    void Put(uint64_t offset, const T& value) {
        if (StringView(bytes).Slice(offset).size() >= sizeof value) std::memcpy(&bytes[offset], &value, sizeof value);
    }

    std::string bytes;
};

} // namespace xg::tool
