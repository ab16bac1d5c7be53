// The fields of scoped systems, for a plugin that reads or writes them as snapshots do. For the Main domain.
#pragma once

#include <xg/runtime/script_type.h>

/// The system with this implementation that the module itself owns, with its fields up to date. Null if there is none,
/// or the module is an Async one.
XG_API void* xg_system_fields(xg::ScriptEngineId engine, xg::ScriptId module, uint64_t implementationKey);
/// Call it after writing to those, since a language may work on a copy.
XG_API xg::Code xg_system_fields_written(xg::ScriptEngineId engine, xg::ScriptId module, uint64_t implementationKey);
