// Helpers for the tables and type descriptions that other code hands in.
#pragma once

#include <xg/base/type_info.h>

#include <algorithm>
#include <cstring>

namespace xg::runtime {

/// A table from an older module is shorter, and the rest keeps its defaults.
template <class Table>
Table CopyTable(const Table& offered) {
    Table table;
    std::memcpy(static_cast<void*>(&table), &offered, std::min<size_t>(offered.size, sizeof(Table)));
    table.size = sizeof(Table);
    return table;
}

/// Null when the type is not reflected.
inline const TypeDesc* DescIn(const TypeInfo& type) { return type.describe ? type.describe() : type.described; }

} // namespace xg::runtime
