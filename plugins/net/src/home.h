#pragma once

#include "schema.h"
#include "tape.h"

#include <xg/math/vector.h>
#include <xg/net/network.h>
#include <xg/runtime/script_engine.h>

namespace xg::net {

/// What a Network has whether or not it is in a session: the game around it, and the status that the game reads.
struct Home : NetworkDesc {
    explicit Home(const NetworkDesc& desc) : NetworkDesc(desc), resources(desc.world), entities(desc.world) {}

    uint32_t Ticks(float seconds) const { return static_cast<uint32_t>(Ceil(seconds * tickRate)); }
    uint32_t OwnerOf(Entity entity) const;
    /// Those that are running, in tree order.
    std::vector<ScriptId> Modules() const;
    /// The module's own, or those of a system that it owns. The root also stands for the world's resources.
    void* FieldsOf(ScriptId module, const ReplicatedType& type) const;
    /// Follows a write to those.
    void NoteWritten(ScriptId module, const ReplicatedType& type) const;
    /// False for a component's RPC when the holder lacks that component.
    bool CanRun(const Rpc& rpc, Entity holder) const;
    /// On this machine.
    Result<> Run(const Rpc& rpc, Entity holder, const void* const* arguments, uint32_t caller);

    ecs::World resources;
    ecs::Entities entities;
    NetStatus status;
    Resimulate resimulate;
    const Tape tape{engine};
};

inline uint64_t KeyOf(Entity entity) { return uint64_t{entity.generation} << 32 | entity.index; }

/// Hears what happens to each replicated component.
class ComponentWatch {
public:
    ComponentWatch(const Schema& schema, ecs::WorldId world);

    /// Valid until that type's next. Empty for a type that is no component.
    ecs::Changes Poll(TypeIndex type);

private:
    std::vector<Owned<ecs::ObserverId, xg_ecs_observer_destroy>> observers;
};

} // namespace xg::net
