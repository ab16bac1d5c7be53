// What the root's systems in this folder share. The plugin in plugin.cpp makes one of each for an Engine.
#pragma once

#include "saves/patch_notes.h"

#include <base/internal/handles.h>
#include <xg/reflect/binary.h>
#include <xg/reflect/optional_section.h>
#include <xg/runtime/plugin.h>

#include <memory>
#include <optional>

namespace xg::runtime {

class Game;

/// The parts of the Engine that no public header offers.
class EngineAccess {
public:
    explicit EngineAccess(Game& running) : game(running) {}

    /// Fails in a module of another thread domain.
    Code ExpectMain(StringView system) const;
    /// Nothing outside the state may change while this holds.
    bool IsReplaying() const;
    /// The same, or else a tick or an Init is running for a second time.
    bool IsRepeating() const;
    /// Shared modules are running a tick that other machines run too.
    bool IsHidingMachine() const;
    /// The pad to rumble now for that player, if any.
    std::optional<uint32_t> PadToRumble(uint32_t player) const;
    /// A headless run that keeps to no clock waits for its loads, so that it goes the same way each time. So does a
    /// tick that other machines run too.
    bool WaitsForLoads() const;
    /// Messages that `send` sends from a step belong to this tick. Otherwise they would count as input to the next.
    Code SendInTick(FunctionRef<Code()> send) const;
    void BeforeCodeSwap(Function<void()> action) const;
    PatchNotes& Notes() const { return PatchNotes::Of(game); }

    /// Records what read() returns. A replayed tick gets that, without the call. A tick that other machines run too
    /// gets `anywhere`.
    template <class T, class Read>
    Code FromOutside(StringView name, T* value, Read read, const T& anywhere = {}) const {
        return Recorded(name, value, [&] { return IsHidingMachine() ? anywhere : T(read()); });
    }
    /// The same, for a read() that gives every machine the same in such a tick.
    template <class T, class Read>
    Code Recorded(StringView name, T* value, Read read) const {
        const auto write = [&](Array<uint8_t>* out) {
            const T live = read();
            return xg_binary_write(DescOf<T>(), &live, {}, out);
        };
        Array<uint8_t> bytes;
        XG_TRY(BytesFromOutside(name, write, &bytes));
        return xg_binary_read(DescOf<T>(), value, {}, bytes);
    }

private:
    Code BytesFromOutside(StringView name, FunctionRef<Code(Array<uint8_t>*)> read, Array<uint8_t>* bytes) const;

    Game& game;
};

/// The base of `Self`, the object behind the handle that the public class `Front` holds.
template <class Front, class Id, class Self>
class Service {
    using Table = internal::Handles<Id, Self>;

public:
    Service(const Service&) = delete;
    Service& operator=(const Service&) = delete;

    /// The body of each C function.
    template <class Work>
    static Code With(Id id, Work&& work) {
        return Table::With(id, [&](Self& self) -> Code {
            XG_TRY(self.engine.ExpectMain(TypeName<Front>()));
            return Guard([&] { return work(self); });
        });
    }

    /// Makes one, shares its front as a system of the root, and lets it add its steps.
    static Result<std::shared_ptr<void>> AddTo(PluginSetup& setup, EngineAccess engine) {
        const auto self = std::make_shared<Self>(setup, engine);
        self->id = Id{xg_handle_create(Table::kKind, self.get())};
        self->front = Front(self->id);
        XG_TRY(setup.Share(self->front));
        XG_TRY(self->Attach(setup));
        return std::shared_ptr<void>(self);
    }

protected:
    explicit Service(EngineAccess access) : engine(access) {}
    ~Service() { xg_handle_destroy(Table::kKind, static_cast<uint64_t>(id)); }

    /// Self has IsEmpty, Capture, Prepare and Commit. While it is empty, a game's snapshots and hash do not show it.
    Result<> AddSection(PluginSetup& setup, StringView name) {
        SnapshotSection section{.name = name, .self = static_cast<Self*>(this)};
        section.capture = [](void* self, const SnapshotWriter* writer) {
            return Guard([&] { return static_cast<const Self*>(self)->Capture(*writer); });
        };
        section.prepare = [](void* self, const SnapshotReader* reader) {
            return Guard([&] { return static_cast<Self*>(self)->Prepare(*reader); });
        };
        section.commit = [](void* self, const SnapshotReader*) {
            return Guard([&] { return static_cast<Self*>(self)->Commit(); });
        };
        const auto isEmpty = [](const void* self) { return static_cast<const Self*>(self)->IsEmpty(); };
        return Check(xg_snapshotter_add_optional(setup.Snapshots().Id(), &section, isEmpty));
    }

    const EngineAccess engine;

private:
    Id id{};
    Front front{Id{}};
};

/// Reads a record that must hold one value.
template <class T>
Result<> ReadRecord(const SnapshotReader& reader, size_t index, T& value) {
    if (index >= reader.recordCount || reader.Record(index).count != 1)
        return Fail(Code::InvalidData, "record {} is not one value", index);
    return Check(xg_snapshot_read(&reader, index, DescOf<T>(), &value, {}));
}

using AddedService = Result<std::shared_ptr<void>>;
AddedService AddGameWindow(PluginSetup& setup, EngineAccess engine);
AddedService AddGraphics(PluginSetup& setup, EngineAccess engine);
AddedService AddDisplays(PluginSetup& setup, EngineAccess engine);
AddedService AddInputDevices(PluginSetup& setup, EngineAccess engine);
AddedService AddAssetLoader(PluginSetup& setup, EngineAccess engine);
AddedService AddSceneLoader(PluginSetup& setup, EngineAccess engine);
AddedService AddMeshes(PluginSetup& setup, EngineAccess engine);
AddedService AddMaterials(PluginSetup& setup, EngineAccess engine);

} // namespace xg::runtime
