#include "ticker.h"

#include <xg/base/log.h>
#include <xg/render/components.h>
#include <xg/render/renderer.h>
#include <xg/runtime/together.h>

#include <algorithm>

namespace xg::rollback {

Ticker::Ticker(PluginSetup& setup, const RollbackConfig& settings)
    : engine(setup.GetEngine()), states(engine.Id()), frames(setup.Get<Actions>()), config(settings),
      world(setup.Get<ecs::World>()), input(setup.Get<Input>()), queue(setup.Get<InputQueue>()),
      followsBot(setup.Options().autoplay), draws(setup.Get<Renderer>().Backend() != "none") {}

void Ticker::Open(bool isHeadless, bool hasBot) { traits = {isHeadless, hasBot}; }

Result<> Ticker::Sheltered(FunctionRef<Result<>()> work) {
    const Input devices = std::exchange(input, {});
    InputQueue waiting = std::exchange(queue, {});
    Result<> outcome = work();
    input = devices;
    queue = std::move(waiting);
    return outcome;
}

Result<> Ticker::Resume(uint64_t tick, StringView cause) {
    XG_TRY(xg_provisional_resume(engine.Id(), tick, cause));
    XG_TRY_ASSIGN(confirmedHash, states.Hash(tick));
    head = hasBegun ? Max(head, tick) : tick;
    now = tick;
    confirmed = tick;
    hasBegun = true;
    return {};
}

Result<> Ticker::KeepWithBot(uint64_t tick, bool hasBot) {
    return Sheltered([&]() -> Result<> {
        XG_TRY(xg_together_set_bot(engine.Id(), hasBot));
        return states.Keep(tick);
    });
}

Result<> Ticker::BeginHere(uint64_t tick) {
    XG_TRY(xg_together_set_stage(engine.Id(), TogetherStage::Playing));
    XG_TRY(KeepWithBot(tick, traits[1] != 0));
    return Resume(tick, "an online game began");
}

Result<> Ticker::AdmitBot(const TickInput& given) {
    const auto asks = [](const Buffer& note) { return ByteReader(note).Name() == kBotNote; };
    if (!std::ranges::any_of(given.notes, asks) || engine.Config().bot.empty()) return {};
    XG_TRY(KeepWithBot(now, true));
    return Resume(now, "the bot was added");
}

Result<> Ticker::BeginFrom(uint64_t tick, Bytes state) {
    if (hasBegun) {
        NotePoses();
    } else {
        XG_TRY(xg_together_set_stage(engine.Id(), TogetherStage::Playing));
    }
    XG_TRY(Sheltered([&] { return states.Adopt(tick, state); }));
    return Resume(tick, "another machine's state was taken");
}

Result<> Ticker::End() {
    Result<> restored;
    if (std::exchange(hasBegun, false)) {
        if (now != confirmed) restored = Sheltered([&] { return states.Restore(confirmed); });
        now = confirmed;
        XG_TRY(xg_provisional_end(engine.Id()));
        XG_TRY(states.DropBefore(UINT64_MAX));
    }
    poses.Clear();
    XG_TRY(xg_together_set_stage(engine.Id(), TogetherStage::Alone));
    return restored;
}

Result<> Ticker::Simulate(Bytes rowBefore, const TickInput& given, bool isQuiet) {
    const WindowConfig& window = engine.Config().window;
    Input shared{.screenSize = {static_cast<float>(window.width), static_cast<float>(window.height)}};
    frames.Resolve(rowBefore, given.row, shared, resolved);
    values.Clear();
    values.Push({kTogetherInput, traits});
    values.Push({kResolvedActionsInput, AsBytes(resolved)});
    for (const Buffer& note : given.notes) {
        ByteReader reader(note);
        const StringView name = reader.Name();
        if (reader.Ok()) values.Push({name, reader.Rest()});
    }
    XG_TRY(xg_provisional_give(engine.Id(), now, &shared, values));

    const TogetherTick tick{
        .seats = seats, .number = now, .isRepeated = now < head, .isQuiet = isQuiet, .isLead = isLead};
    InputQueue ofBot;
    XG_TRY(Sheltered([&]() -> Result<> {
        XG_TRY(xg_together_tick(engine.Id(), &tick));
        ofBot = std::exchange(queue, {});
        return states.Keep(now + 1);
    }));
    // The bot runs on every machine, and plays only at those that asked for it.
    if (followsBot && !tick.isRepeated) queue.Push(ofBot.Waiting());
    ++now;
    head = Max(head, now);
    return now == head ? SmoothPoses() : Result<>();
}

Result<> Ticker::GoBack(uint64_t tick) {
    if (tick == now) return {};
    NotePoses();
    XG_TRY(Sheltered([&] { return states.Restore(tick); }));
    now = tick;
    return {};
}

Result<> Ticker::Confirm() {
    if (xg_together_needs_state(engine.Id(), confirmed)) XG_TRY(GoBack(confirmed + 1));
    XG_TRY(xg_provisional_confirm(engine.Id(), confirmed, confirmedHash));
    ++confirmed;
    XG_TRY_ASSIGN(confirmedHash, states.Hash(confirmed));
    return Check(xg_together_confirm(engine.Id(), confirmed - 1));
}

Result<> Ticker::ReadDevices() { return Check(xg_together_read_devices(engine.Id())); }

Result<> Ticker::TakeNotes(FunctionRef<void(Bytes, bool)> take) const {
    return Check(xg_provisional_take_own(engine.Id(), [&](const TickValue* value) {
        Writer note;
        note.Name(value->name).Raw(value->bytes);
        // A tick has one value of each name, and any number of messages.
        if (note.bytes.size() <= kMaxNoteBytes) return take(note.bytes, !value->name.empty());
        LogError("a message of {} bytes is dropped: at most {} can be sent to the other machines", note.bytes.size(),
                 kMaxNoteBytes);
    }));
}

void Ticker::NotePoses() {
    if (!draws || config.smoothSeconds == 0 || now != head) return;
    poses.Clear();
    const ecs::Entities& entities = world.Get<ecs::Entities>();
    entities.ForEach([&](Entity entity, const WorldTransform& place) { poses.Push({entity, place.matrix}); });
}

Result<> Ticker::SmoothPoses() {
    if (poses.empty()) return {};
    constexpr float kFurthestMetres = 4, kFurthestPixels = 256;
    const float usual = world.Get<ecs::Entities>().Count<MeshRenderer>() > 0 ? kFurthestMetres : kFurthestPixels;
    Result<> smoothed = SmoothCorrections(world, poses, config.smoothSeconds,
                                          config.smoothDistance > 0 ? config.smoothDistance : usual);
    poses.Clear();
    return smoothed;
}

} // namespace xg::rollback
