#pragma once

#include "run.h"

#include <xg/gameplay/timers.h>
#include <xg/runtime/plugin.h>

#include <unordered_map>

namespace xg::timers {

struct Place {
    const TypeDesc* type = nullptr;
    /// Null when the field has gone.
    void* value = nullptr;
};

/// Finds what steps name, and acts on it. It keeps no type or address, since a reload may replace any of them.
class Targets {
public:
    explicit Targets(PluginSetup& setup);

    /// Checks what can be known before the step plays, and spells its names the present way.
    Result<> Check(ScriptId owner, SequenceStep& step);
    /// Follows renamed types and fields. What it cannot find is reported when the step plays.
    void Rename(SequenceStep& step) const;

    /// Null for a module that has gone.
    Result<const TypeDesc*> TypeOf(const FieldRef& field) const;
    /// A missing component or item is a mistake when a step begins. Later it only means that the field has gone.
    Result<Place> Find(const FieldRef& field, bool isBeginning) const;
    bool HasGone(const FieldRef& field) const;
    bool HasGone(ScriptId module) const;
    bool HasGone(Entity entity) const;

    /// Whether the step's value may name an entity.
    bool MayHoldEntity(const SequenceStep& step) const;
    bool IsType(StringView name) const { return xg_types_find(types, name) != nullptr; }

    Result<> Read(const TypeDesc& type, const void* value, String& json) const;
    Result<> Write(const Place& place, StringView json) const;
    /// Makes Progress::ends.
    Result<Array<uint8_t>> CopyEnds(const TypeDesc& type, StringView from, StringView to) const;

    Result<> Send(ScriptId owner, const SequenceStep& step) const;
    /// A method that fails disables its module, as a handler would.
    Result<> Call(ScriptId owner, StringView method);

    const ScriptEngine scripts;
    std::unordered_map<ScriptId, MethodCaller> callers;

private:
    Result<const TypeDesc*> TypeOfHome(const FieldRef& field) const;
    Result<> CheckValue(const TypeDesc& type, String& json) const;
    Result<> CheckMessage(const SequenceStep& step) const;
    Result<> CheckMethod(ScriptId owner, StringView method) const;
    const MethodDesc* FindNativeMethod(ScriptId owner, StringView method) const;

    const ecs::WorldId world;
    const TypeRegistryId types;
    const PoolsId pools;
};

} // namespace xg::timers
