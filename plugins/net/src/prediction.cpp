#include "prediction.h"

#include "physics2d.h"

#include <xg/audio/audio.h>
#include <xg/base/log.h>
#include <xg/physics/physics.h>
#include <xg/scene/teleport.h>

#include <cstring>

namespace xg::net {
namespace {

constexpr size_t kMaxFrames = 256;
constexpr float kUsualSmoothingSeconds = 0.15f, kUsualSnapDistance = 3;

uint32_t CountTeleports(const ecs::Entities& entities, Entity entity) {
    const auto* teleported = entities.Get<const Teleported>(entity);
    return teleported ? teleported->count : 0;
}

} // namespace

void Prediction::NoteMoves(float seconds) {
    current.stepSeconds = seconds;
    for (const auto& [id, replica] : replicas.owned) {
        if (!replica->isPredicted) continue;
        if (const auto* character = home.entities.Get<const Character>(replica->entity))
            current.moments[id].move = {character->move, character->jump, character->crouch};
        if (const auto* runner = home.entities.Get<const Character2D>(replica->entity))
            current.moments[id].move = {
                {runner->move.x, runner->move.y, 0}, runner->jump, false, runner->drop, runner->gravityScale};
    }
}

void Prediction::Capture(Entity entity, Moment& moment) const {
    moment.result = {.form = Form::Exact};
    schema.AppendComponents(moment.result, home.world, entity, replicas.GetContext());
    moment.snapshot.clear();
    for (const TypeIndex type : moment.result.types) {
        const TypeInfo* info = schema.types[type].info;
        PutBytes(moment.snapshot, {static_cast<const uint8_t*>(xg_ecs_read(home.world, entity, info)), info->size});
    }
}

void Prediction::Restore(Entity entity, const Moment& moment) const {
    ByteReader snapshot{moment.snapshot};
    for (const TypeIndex type : moment.result.types) {
        const TypeInfo* info = schema.types[type].info;
        const Bytes saved = snapshot.Raw(info->size);
        if (void* component = saved.empty() ? nullptr : xg_ecs_write(home.world, entity, info))
            std::memcpy(component, saved.data(), saved.size());
    }
}

void Prediction::EndTick() {
    Frame frame = std::exchange(current, {});
    if (replicas.owned.empty()) return inputs.clear();
    InputFrame& input = inputs.emplace_back(frame.number = ++lastNumber);
    for (const auto& [id, replica] : replicas.owned) {
        InputFrame::Item item{id};
        schema.AppendComponents(item.state, home.world, replica->entity, replicas.GetContext());
        if (replica->isPredicted) {
            frame.moments[id].input = item.state;
            Capture(replica->entity, frame.moments[id]);
        }
        if (item.state.types.empty()) continue;
        if (input.items.size() < kMaxInputItems) {
            input.items.push_back(std::move(item));
        } else if (!std::exchange(hasLostInput, true)) {
            LogError("some input is not sent: a client sends that of at most {} entities", kMaxInputItems);
        }
    }
    frames.push_back(std::move(frame));
    if (frames.size() > kMaxFrames) frames.pop_front();
    if (inputs.size() > kFramesInPacket) inputs.pop_front();
}

void Prediction::WriteInput(Buffer& packet) {
    const size_t start = packet.size();
    // Input that is too large to repeat so often is repeated less.
    for (std::deque<InputFrame> latest = inputs; !latest.empty(); latest.pop_front()) {
        Encoder encoder(packet);
        CodeFrames(encoder, schema, std::as_const(latest));
        encoder.Finish();
        if (packet.size() - start <= (latest.size() > 1 ? kMaxPacketBytes / 2 : kMaxInputBytes)) return;
        packet.resize(start);
    }
    if (!inputs.empty() && !std::exchange(hasLostInput, true))
        LogError("input is not sent: that of one tick takes over {} bytes", kMaxInputBytes);
}

bool Prediction::Agrees(const State& predicted, const State& actual) const {
    bool agrees = actual.form == Form::Exact && predicted.types.size() + 1 == actual.types.size();
    schema.ForEachPart(predicted, [&](TypeIndex type, const Layout& layout, View values) {
        const View other = schema.PartOf(&actual, type);
        agrees = agrees && other && layout.AreEqual(values, other);
    });
    return agrees;
}

void Prediction::Repeat(Entity entity, float stepSeconds, Moment& moment) const {
    schema.ForEachPart(moment.input, [&](TypeIndex type, const Layout& layout, View values) {
        if (void* component = xg_ecs_write(home.world, entity, schema.types[type].info))
            layout.Write(values, replicas.GetContext(), component);
    });
    if (home.resimulate) {
        // The move was heard when it was first made.
        Audio* audio = ScriptEngine(home.scripts).GetSystem<Audio>(ScriptId::Root);
        if (audio) audio->SetRepeating(true);
        home.resimulate(entity, 1 / home.tickRate);
        if (audio) audio->SetRepeating(false);
    } else if (auto* character = home.entities.Get<Character>(entity)) {
        character->move = moment.move.velocity;
        character->jump = moment.move.jump;
        character->crouch = moment.move.crouch;
    } else if (auto* runner = home.entities.Get<Character2D>(entity)) {
        runner->move = {moment.move.velocity.x, moment.move.velocity.y};
        runner->jump = moment.move.jump;
        runner->drop = moment.move.drop;
        runner->gravityScale = moment.move.gravityScale;
    }
    if (Physics2D* walker = WalkerIn2D(home.entities, home.scripts, entity))
        (void)walker->StepCharacter(entity, stepSeconds);
    if (home.physics && home.entities.Has<Character>(entity)) (void)home.physics->StepCharacter(entity, stepSeconds);
    Capture(entity, moment);
}

void Prediction::Reconcile(uint32_t played) {
    while (!frames.empty() && frames.front().number < played) frames.pop_front();
    for (const auto& [id, replica] : replicas.owned) {
        if (!replica->isPredicted) continue;
        const auto momentIn = [&, id = id](Frame& frame) {
            const auto found = frame.moments.find(id);
            return found == frame.moments.end() ? nullptr : &found->second;
        };
        Moment* then = !frames.empty() && frames.front().number == played ? momentIn(frames.front()) : nullptr;
        if (then ? Agrees(then->result, *replica->Newest()) : replica->applied == replica->Newest()) continue;

        corrections += then != nullptr;
        Array<PoseBeforeCorrection> before;
        if (!home.config.snapCorrections) (void)NotePoses(home.entities, replica->entity, before);
        const uint32_t teleports = CountTeleports(home.entities, replica->entity);
        if (then) Restore(replica->entity, *then);
        replicas.Overwrite(*replica);
        if (then) Capture(replica->entity, *then);
        for (Frame& frame : frames)
            if (Moment* moment = frame.number > played ? momentIn(frame) : nullptr)
                Repeat(replica->entity, frame.stepSeconds, *moment);
        if (CountTeleports(home.entities, replica->entity) == teleports) {
            Smooth(before);
        } else {
            (void)DrawAsJump(home.entities, replica->entity);
        }
    }
}

void Prediction::Smooth(Span<const PoseBeforeCorrection> before) const {
    const NetConfig& config = home.config;
    const float seconds = config.smoothingSeconds > 0 ? config.smoothingSeconds : kUsualSmoothingSeconds;
    const float furthest = config.snapDistance > 0 ? config.snapDistance : kUsualSnapDistance;
    (void)SmoothCorrections(home.entities, before, seconds, furthest);
}

void Prediction::Clear() {
    current = {};
    frames.clear();
    inputs.clear();
}

} // namespace xg::net
