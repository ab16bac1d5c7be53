// Makes a History the source of every Engine's ticks.
#include "history.h"
#include "replay_controls.h"
#include "timeline_methods.h"

#include <map>
#include <shared_mutex>

namespace xg::runtime {
namespace {

/// By Engine. Not through the root's systems, since a module's Shutdown may still use its Timeline.
struct Histories {
    std::shared_mutex mutex;
    std::map<EngineId, History*> all;
};

/// Never destroyed, since an Engine may be a static of the program.
Histories& Open() {
    static auto* histories = new Histories;
    return *histories;
}

class ReplayPlugin {
public:
    ~ReplayPlugin() {
        const std::lock_guard lock(Open().mutex);
        Open().all.erase(engine);
    }

    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.AddSystems<TimelineMethods>());
        TickSource source{.self = this};
        source.open = [](void* self, const TickSourceStart* start) {
            return Guard([&] { return static_cast<ReplayPlugin*>(self)->Start(*start); });
        };
        source.beginTick = [](void* self) { return Guard([&] { return Of(self).BeginTick(); }); };
        source.endTick = [](void* self) { Of(self).EndTick(); };
        source.afterTick = [](void* self) { return Guard([&] { return Of(self).CheckTick(); }); };
        source.noteChange = [](void* self, StringView what, bool isReload) {
            isReload ? Of(self).NoteReload(what) : Of(self).NoteChange(what);
        };
        source.takeEvent = [](void* self, const Event* event) { return Of(self).Handle(*event); };
        source.isReplaying = [](void* self) { return Of(self).IsReplaying(); };
        source.advance = [](void* self, double seconds, float* fraction) {
            ReplayControls& controls = *Of(self).controls;
            const Code code = Guard([&] { return controls.Advance(seconds); });
            *fraction = controls.Fraction();
            return code;
        };
        source.draw = [](void* self) {
            if (Of(self).controls) Of(self).controls->Draw();
        };
        source.fromOutside = [](void* self, StringView name, FunctionRef<Code(Array<uint8_t>*)> read,
                                Array<uint8_t>* bytes) {
            return Guard([&] { return Of(self).FromOutside(name, read, *bytes); });
        };
        source.addInput = [](void* self, StringView name, Array<uint8_t>* bytes) {
            return Guard([&] { return Of(self).AddInput(name, *bytes); });
        };
        return Check(xg_declare_tick_source(declare.Id(), &source));
    }

    Result<> Create(PluginSetup& setup) {
        XG_TRY(history.Attach(setup));
        XG_TRY(setup.On(Moment::Starting, [this] { return history.BeforeModulesStart(); }));
        XG_TRY(setup.On(Moment::Started, [this] { return history.AfterModulesStart(); }));
        XG_TRY(setup.On(Moment::Finished, [this] { return history.Flush(); }));
        XG_TRY(setup.On(Moment::Closing, [this] { return history.Close(); }));
        if (!history.controls) return {};
        return setup.OnPacing([this](Pacing& pacing) { pacing.hasEnded |= history.controls->IsDone(); });
    }

private:
    static History& Of(void* self) { return static_cast<ReplayPlugin*>(self)->history; }

    Code Start(const TickSourceStart& start) {
        engine = start.engine;
        XG_TRY(history.Open(start));
        const std::lock_guard lock(Open().mutex);
        Open().all[engine] = &history;
        return Code::Ok;
    }

    EngineId engine{};
    History history;
};

} // namespace

History* FindHistory(EngineId engine) {
    const std::shared_lock lock(Open().mutex);
    const auto found = Open().all.find(engine);
    return found == Open().all.end() ? nullptr : found->second;
}

} // namespace xg::runtime

XG_PLUGIN(replay, xg::runtime::ReplayPlugin)
