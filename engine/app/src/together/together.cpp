#include "../game.h"
#include "../plugins/during_create.h"

#include <bit>

namespace xg::runtime {
namespace {

/// A corrected guess may move an event by this many ticks, and it still counts as the same one.
constexpr uint64_t kTicksOfSameEffect = 12;

} // namespace

std::optional<uint32_t> Together::PadOf(uint32_t player) const {
    if (!running) return player;
    if ((running->seats >> player & 1) == 0) return std::nullopt;
    return static_cast<uint32_t>(std::popcount(running->seats & ((1U << player) - 1)));
}

void Together::Exchange() {
    std::swap(game.settings, otherSettings);
    std::swap(game.shownOptions.headless, otherHeadless);
    std::swap(game.shownOptions.autoplay, otherAutoplay);
}

/// No snapshot holds the settings, so what a tick writes to them must not outlast it.
void Together::Hide() {
    otherSettings = {};
    Exchange();
    isHiding = true;
}

void Together::Show() {
    if (std::exchange(isHiding, false)) Exchange();
}

void Together::BeginTick() {
    if (!running && !game.IsReplaying()) return;
    Array<uint8_t> bytes;
    if (game.AddInput(kTogetherInput, &bytes) != Code::Ok || bytes.size() < 2) return;
    otherHeadless = bytes[0] != 0;
    otherAutoplay = bytes[1] != 0;
    Hide();
}

void Together::EndTick() {
    if (const auto* quit = running ? game.world.Find<ecs::Quit>() : nullptr; quit && quit->requested)
        WhenConfirmed([this] { game.quitting = true; }, false);
    Show();
}

void Together::StartModules(FunctionRef<void()> work) {
    if (IsAlone() || isHiding) return work();
    const WindowConfig& window = game.project.config.window;
    const Vec2 projectSize{static_cast<float>(window.width), static_cast<float>(window.height)};
    const Vec2 ownSize = std::exchange(game.world.Get<Input>().screenSize, projectSize);
    Hide();
    work();
    Show();
    game.world.Get<Input>().screenSize = ownSize;
}

bool Together::IsNew(uint64_t key, bool otherwise) {
    if (!IsPlaying() || !isHiding) return otherwise;
    if (!running || running->number < confirmed) return false;
    const uint64_t now = running->number;
    const std::lock_guard lock(effectsLock);
    for (auto [entry, end] = caused.equal_range(key); entry != end; ++entry) {
        Caused& earlier = entry->second;
        if (!earlier.isOrphan || Max(earlier.tick, now) - Min(earlier.tick, now) > kTicksOfSameEffect) continue;
        earlier = {now};
        return false;
    }
    if (!running->isQuiet) caused.emplace(key, Caused{now});
    return !running->isQuiet;
}

void Together::WhenConfirmed(Function<void()> effect, bool needsState) {
    if (!IsPlaying() || !isHiding) return effect();
    if (!running || running->number < confirmed) return; // an Init or a confirmed tick is running again
    const std::lock_guard lock(effectsLock);
    Waiting& ofTick = waiting[running->number];
    ofTick.effects.push_back(std::move(effect));
    ofTick.needsState |= needsState;
}

void Together::SetStage(TogetherStage next) {
    stage = next;
    otherHeadless = game.shownOptions.headless;
    otherAutoplay = game.shownOptions.autoplay;
    waiting.clear();
    caused.clear();
    confirmed = 0;
}

Code Together::Tick(const TogetherTick& tick) {
    if (!IsPlaying()) return Fail(Code::InvalidState, "the Engine is not playing together with others");
    waiting.erase(waiting.lower_bound(tick.number), waiting.end());
    for (auto& [key, effect] : caused) effect.isOrphan |= effect.tick >= tick.number;
    isLead = tick.isLead;
    running = tick;
    rawInput.BeginTick(game.world.Get<Input>());
    const Code code = Guard([&] { return game.Tick(tick.isRepeated); });
    rawInput.EndTick();
    running.reset();
    return code;
}

bool Together::NeedsState(uint64_t tick) const {
    const auto found = waiting.find(tick);
    return found != waiting.end() && found->second.needsState;
}

void Together::Confirm(uint64_t tick) {
    confirmed = Max(confirmed, tick + 1);
    std::erase_if(caused, [&](const auto& entry) { return entry.second.tick + kTicksOfSameEffect < tick; });
    const auto due = waiting.extract(tick);
    waiting.erase(waiting.begin(), waiting.lower_bound(tick));
    if (!due) return;
    for (const Function<void()>& effect : due.mapped().effects) effect();
}

} // namespace xg::runtime

using namespace xg;
using namespace xg::runtime;

namespace {

template <class Work>
Code WhileDriving(EngineId engine, Work work) {
    return Games::With(engine, [&](Game& game) -> Code {
        if (!game.IsIdle()) return Fail(Code::InvalidState, "a module cannot drive its own Engine");
        return Guard([&] { return work(game); });
    });
}

} // namespace

bool xg_together_is_ticking(EngineId engine) {
    const Game* game = Games::Find(engine);
    return game && game->together.IsHidingMachine();
}

bool xg_together_is_new(EngineId engine, uint64_t key, bool otherwise) {
    Game* game = Games::Find(engine);
    return game ? game->together.IsNew(key, otherwise) : otherwise;
}

void xg_together_when_confirmed(EngineId engine, Function<void()>* effect) {
    Game* game = Games::Find(engine);
    if (!game) return (*effect)();
    game->together.WhenConfirmed(std::move(*effect), false);
}

Code xg_together_setup_reader(EngineId engine, Function<Code()>* read) {
    return DuringCreate(engine, [&](Game& game) { game.together.readers.push_back(std::move(*read)); });
}

Code xg_together_setup_driver(EngineId engine, TogetherDriver* driver) {
    return DuringCreate(engine, [&](Game& game) -> Code {
        if (game.together.driver) return Fail(Code::AlreadyExists, "another plugin drives the ticks");
        game.together.driver = std::move(*driver);
        return Code::Ok;
    });
}

Code xg_together_set_stage(EngineId engine, TogetherStage stage) {
    if (stage > TogetherStage::Playing) return Fail(Code::InvalidArgument, "{} is no TogetherStage", uint32_t(stage));
    return WhileDriving(engine, [&](Game& game) { game.together.SetStage(stage); });
}

Code xg_together_set_bot(EngineId engine, bool hasBot) {
    return WhileDriving(engine, [&](Game& game) { return game.SetBot(hasBot); });
}

Code xg_together_read_devices(EngineId engine) {
    return WhileDriving(engine, [](Game& game) -> Code {
        XG_TRY(game.local.AdvanceInput());
        for (const Function<Code()>& read : game.together.readers) XG_TRY(read());
        return Code::Ok;
    });
}

Code xg_together_tick(EngineId engine, const TogetherTick* tick) {
    return WhileDriving(engine, [&](Game& game) { return game.together.Tick(*tick); });
}

bool xg_together_needs_state(EngineId engine, uint64_t tick) {
    const Game* game = Games::Find(engine);
    return game && game->together.NeedsState(tick);
}

Code xg_together_confirm(EngineId engine, uint64_t tick) {
    return WhileDriving(engine, [&](Game& game) { game.together.Confirm(tick); });
}

Code xg_together_count_ticks(EngineId engine, uint64_t ticks) {
    return WhileDriving(engine, [&](Game& game) { game.SetTicksRun(ticks); });
}
