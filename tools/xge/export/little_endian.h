#pragma once

#include <string>

namespace xg::tool {

/// Appends the bytes of each value. The engine runs only on little-endian machines.
template <class T, class... More>
void AppendAs(std::string& bytes, More... values) {
    for (const T value : {static_cast<T>(values)...}) bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

inline void PadTo(std::string& bytes, size_t multiple) {
    bytes.append((multiple - bytes.size() % multiple) % multiple, '\0');
}

} // namespace xg::tool
