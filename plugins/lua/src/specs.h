// What project.json and prelude.lua tell the host. Reflection checks both.
#pragma once

#include <xg/reflect/annotations.h>

namespace xg::lua {

/// "scripting": {"lua": {...}}. A budget of zero is no limit.
XG_STRUCT() struct Settings {
    /// For each call from the engine, such as an Update.
    XG_FIELD() uint64_t instructions = 50'000'000;
    /// For all of the project's Lua.
    XG_FIELD(range=(0, 1000000)) uint32_t megabytes = 256;
    /// Opens files, processes and native code to scripts.
    XG_FIELD() bool trusted = false;
    /// A file in the project that `xge check` and --watch keep up to date for editors.
    XG_FIELD() String annotations;
};

XG_STRUCT() struct FieldSpec {
    XG_FIELD() String name;
    XG_FIELD() String type;
    XG_FIELD() String defaultJson;
    XG_FIELD() uint32_t flags = 0;
    XG_FIELD() double range[2] = {};
    XG_FIELD() double quantum = 0;
    XG_FIELD() String tooltip;
    XG_FIELD() String formerly;
};

XG_STRUCT() struct MethodSpec {
    XG_FIELD() String name;
    XG_FIELD() String parameterNames;
    XG_FIELD() Array<String> parameters;
    XG_FIELD() String returns;
    XG_FIELD() String tooltip;
};

XG_ENUM() enum class Role : uint8_t { Value, Enum, System, Module };

XG_STRUCT() struct TypeSpec {
    XG_FIELD() String name;
    XG_FIELD() Role role = Role::Value;
    /// Keeps text and arrays in the world's pools, as a component must.
    XG_FIELD() bool pooled = false;
    XG_FIELD() Array<FieldSpec> fields;
    XG_FIELD() Array<MethodSpec> methods;
    XG_FIELD() Array<String> enumerators;
    XG_FIELD() bool transient = false;
    XG_FIELD() String tooltip;
    XG_FIELD() String formerly;
    XG_FIELD() String group = "Gameplay";
    XG_FIELD() String after;
};

} // namespace xg::lua

#include "specs.generated.h"
