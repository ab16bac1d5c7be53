// What a snapshot calls the records of modules and systems.
#pragma once

#include "node.h"

#include <charconv>

namespace xg::runtime {

/// Only a capture that is for a merge has it.
inline constexpr StringView kContentRecord = "content";
inline constexpr StringView kOpaqueSuffix = " bytes";

/// These two reuse the memory of `name`, since every tick may be captured.
inline StringView NameFieldsRecord(String& name, StringView moduleName, ScriptId module) {
    char number[24] = {'#'};
    const char* end = std::to_chars(number + 1, std::end(number), static_cast<uint64_t>(module)).ptr;
    name.Clear();
    name += moduleName;
    name += StringView(number, static_cast<size_t>(end - number));
    return name;
}

/// A system has a record of its reflected fields, and an opaque one of what its Save wrote.
inline StringView NameSystemRecord(String& name, const SystemEntry& system, bool opaque) {
    NameFieldsRecord(name, system.owner->name, system.owner->id);
    name += " ";
    name += system.typeName;
    if (opaque) name += kOpaqueSuffix;
    return name;
}

inline String FieldsRecord(StringView moduleName, ScriptId module) {
    String name;
    NameFieldsRecord(name, moduleName, module);
    return name;
}

inline String SystemRecord(const SystemEntry& system, bool opaque) {
    String name;
    NameSystemRecord(name, system, opaque);
    return name;
}

inline bool IsRecordOf(StringView record, const SystemEntry& system) {
    return record == SystemRecord(system, false).View() || record == SystemRecord(system, true).View();
}

} // namespace xg::runtime
