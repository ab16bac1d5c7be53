// What a snapshot calls the records of modules and systems.
#pragma once

#include "node.h"

namespace xg::runtime {

/// Only a capture that is for a merge has it.
inline constexpr StringView kContentRecord = "content";
inline constexpr StringView kOpaqueSuffix = " bytes";

inline String FieldsRecord(StringView moduleName, ScriptId module) { return Format("{}#{}", moduleName, module); }

/// A system has a record of its reflected fields, and an opaque one of what its Save wrote.
inline String SystemRecord(const SystemEntry& system, bool opaque) {
    return Format("{}#{} {}{}", system.owner->name, system.owner->id, system.typeName,
                  opaque ? kOpaqueSuffix : StringView());
}

inline bool IsRecordOf(StringView record, const SystemEntry& system) {
    return record == SystemRecord(system, false).View() || record == SystemRecord(system, true).View();
}

} // namespace xg::runtime
