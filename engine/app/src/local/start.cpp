// Putting the local side together, and taking it apart.
#include "game.h"
#include "local_state.h"

#include <ecs/internal/world.h>
#include <render/internal/local_cameras.h>
#include <script/internal/for_engine.h>
#include <xg/base/log.h>
#include <xg/render/canvas.h>
#include <xg/render/debug_draw.h>
#include <xg/runtime/host_support.h>

namespace xg::runtime {
namespace {

/// Gives the local world a resource that stays the shared world's.
template <class T>
Code Lend(ecs::World& from, ecs::World& to) {
    return xg_ecs_resource_insert(to.Id(), &TypeOf<T>(), &from.Get<T>(), [](void*) {});
}

/// Both sides keep their texts and lists in the same pools, so that each can read the other's components.
void KeepPooledValues(LocalSide& side) {
    const PoolsId pools = side.world.Get<Pools>().Id();
    const auto mark = [&](const TypeInfo& type, const void* values, size_t count) {
        const TypeDesc* desc = type.describe ? type.describe() : type.described;
        const bool hasFields = desc && !desc->fields.empty();
        xg_pools_mark(pools, hasFields ? desc : nullptr, values, hasFields ? count : count * type.size);
    };
    const ecs::internal::World& world = *ecs::internal::Worlds::Find(side.world.Id());
    for (const auto& archetype : world.archetypes)
        for (const ecs::internal::Column& column : archetype->dataColumns)
            mark(column.component->type, column.At(0), archetype->count);
    for (const ecs::internal::Resource& resource : world.resources) mark(resource.component->type, resource.object, 1);
    (void)MarkPooledValues(side.scripts->Id());
}

Code MakeWorld(Game& game, LocalSide& side) {
    XG_TRY(Lend<Pools>(game.world, side.world));
    XG_TRY(Lend<AssetLibrary>(game.world, side.world));
    XG_TRY(Lend<Canvas>(game.world, side.world));
    XG_TRY(Lend<Input>(game.world, side.world));
    XG_TRY(IntroduceGrowingTypes(game.project.types, side.world));
    side.world.SetExecutor(side.scripts->GetExecutor());
    side.scenes.emplace(side.world, game.project.types, game.project.folder);
    return side.scripts->AddSectionsTo(side.unused, side.world.Get<Pools>().Id()).GetError();
}

Code ShareSystems(Game& game, const LocalState& state) {
    LocalSide& side = *state.side;
    const auto share = [&](auto&... parts) {
        Result<> status;
        (void)((status = side.scripts->ShareSystem(ScriptId::Root, parts)) && ...);
        return status;
    };
    XG_TRY(share(side.world, side.world.Get<ecs::Entities>(), *side.scenes, side.simulation, side.cameras));
    XG_TRY(share(game.self, game.settings, game.project.types, game.renderer, static_cast<WorkerPoolRef&>(game.pool)));
    ecs::World& shared = game.world;
    XG_TRY(share(shared.Get<Input>(), shared.Get<Pools>(), shared.Get<AssetLibrary>(), shared.Get<Canvas>(),
                 shared.Get<DebugDraw>()));
    if (game.window) XG_TRY(share(game.window));
    for (const auto& [type, system] : state.systems) {
        const SystemTable table{.type = type, .implementation = type, .system = system};
        XG_TRY(xg_system_register(side.scripts->Id(), ScriptId::Root, &table));
    }
    return Code::Ok;
}

/// Each language gets a second copy of itself, which runs the same code on the local world and tree.
Code ForkHosts(const Project& project, LocalSide& side) {
    for (const OwnedHost& host : project.hosts) {
        XG_TRY_ASSIGN(OwnedHost twin, host->Fork(side.scripts->Id(), side.world.Id()));
        if (twin) side.hosts.push_back(std::move(twin));
    }
    for (const OwnedHost& host : side.hosts) XG_TRY(host->Declare());
    for (const OwnedHost& host : side.hosts) XG_TRY(host->Link());
    return Code::Ok;
}

Code AddModules(LocalSide& side, Span<const ModuleConfig> modules, ScriptId parent) {
    for (const ModuleConfig& module : modules) {
        if (side.scripts->Info(parent).state == ScriptState::Missing) break; // an Init has removed it
        XG_TRY_ASSIGN(const ScriptType* type, FindCreatableType(side.scripts->Id(), module.type));
        void* made = nullptr;
        XG_TRY(type->create(type->context, &made));
        std::unique_ptr<void, void (*)(void*)> instance(made, type->destroy);
        const TypeDesc* fields = type->fieldsType.describe ? type->fieldsType.describe() : type->fieldsType.described;
        if (fields && type->fields && !module.fields.text.empty()) {
            // The project's own check has given any warning, with its place.
            const auto ignore = [](StringView) {};
            const JsonOptions options{.file = "project.json", .pools = side.world.Get<Pools>().Id(), .warn = ignore};
            XG_TRY(xg_json_read(fields, type->fields(made), module.fields.text, &options));
        }
        XG_TRY_ASSIGN(const ScriptId added, side.scripts->Add({parent, module.name, {}, type, instance.release()}));
        XG_TRY(AddModules(side, module.children, added));
    }
    return Code::Ok;
}

} // namespace

Local::Local(Game& running) : game(running), state(std::make_unique<LocalState>(running.world)) {}
Local::~Local() = default;

Code Local::Begin() {
    Function<void()> mark = [this] {
        if (state->side) KeepPooledValues(*state->side);
    };
    XG_TRY(xg_scripts_before_sweeps(game.scripts->Id(), &mark));
    const LocalConfig& config = game.project.local;
    return config.scene.empty() && config.modules.empty() ? Code::Ok : Open();
}

Code Local::Open() {
    if (state->side) return Code::Ok;
    if (!game.IsIdle()) return Fail(Code::InvalidState, "the local side is opened between ticks, not by a module");
    state->isWanted = true;
    const Result<> started = Check(Guard([&] { return Start(); }));
    if (!started) Close();
    return started.GetError();
}

Code Local::Start() {
    state->side = std::make_unique<LocalSide>(game.self.Id());
    LocalSide& side = *state->side;
    const uint64_t seed = game.options.hasSeed ? game.options.seed : game.project.config.seed;
    side.scripts.emplace(ScriptEngineDesc{.pool = game.pool.Id(), .seed = ~seed});
    XG_TRY(MakeWorld(game, side));
    XG_TRY(ShareSystems(game, *state));
    state->gate.forLocal = &side.queue;
    // No event will say these again.
    const Input& input = game.world.Get<Input>();
    side.input.mousePosition = input.mousePosition;
    for (uint32_t pad = 0; pad < kMaxGamepads; ++pad)
        side.input.gamepads[pad].connected = input.gamepads[pad].connected;
    game.world.Get<render::LocalCameras>().world = side.world.Id();

    const LocalConfig& config = game.project.local;
    if (!config.scene.empty()) XG_TRY(side.scenes->Load(config.scene));
    XG_TRY(UpdateDerivedData());
    XG_TRY(ForkHosts(game.project, side));
    XG_TRY(Run([&] { return AddModules(side, config.modules, ScriptId::Root); }));
    return UpdateDerivedData();
}

bool Local::Close() {
    if (!state->side) return true;
    LocalSide& side = *state->side;
    const uint64_t errors = side.scripts->ErrorCount();
    (void)Run([&] { return Code(side.scripts->Clear().GetError()); });
    const bool isClean = side.scripts->ErrorCount() == errors;
    state->earlierErrors += side.scripts->ErrorCount();
    for (size_t index = side.hosts.size(); index-- > 0;) side.hosts[index]->Close();
    game.world.Get<render::LocalCameras>().world = {};
    state->gate.forLocal = nullptr;
    state->side.reset();
    return isClean;
}

Code Local::RestartAround(FunctionRef<Code()> work) {
    Close();
    const Result<> outcome = Check(work());
    if (state->isWanted && Open() != Code::Ok)
        LogError("the local scene and modules did not start again: {}", xg_error_message());
    return outcome.GetError();
}

} // namespace xg::runtime
