#include "effects.h"

namespace arena {

using namespace xg;

struct Effect {
    const char* sound;
    const char* particles; ///< a prefab
    float shake;
};

/// By CueKind.
constexpr Effect kEffects[] = {{"sounds/step.wav", "effects/dust", 0},      {"sounds/swing.wav", "effects/sweep", 0},
                               {"sounds/dash.wav", "effects/dust", 0},      {"sounds/hit.wav", "effects/sparks", 0.06f},
                               {"sounds/splat.wav", "effects/goo", 0.1f},   {"sounds/hurt.wav", "effects/hurt", 0.35f},
                               {"sounds/blast.wav", "effects/blast", 0.6f}, {"sounds/gem.wav", "effects/glitter", 0},
                               {"sounds/heart.wav", "effects/glitter", 0},  {nullptr, "effects/arrival", 0}};

Result<> Effects::Init(ScriptEngine*) {
    On<Cue>([this](const Cue& cue) {
        // Every machine animates the heroes itself, so steps and swings need not be sent.
        const bool isLocal = cue.kind == CueKind::Step || cue.kind == CueKind::Swing;
        if (isLocal) return Show(cue);
        // If clients are too far behind to take the call, the effect is skipped. That is not an error.
        const Result<> sent = EffectsRpc::Show(stage->network, cue);
        return sent.GetCode() == Code::LimitExceeded ? Result<>() : sent;
    });
    On<WaveBegan>([this](const WaveBegan&) { audio->Play("sounds/wave.wav"); });
    On<Standing>([this](const Standing& standing) {
        if (std::exchange(phase, standing.phase) == standing.phase) return;
        if (phase == Phase::Won || phase == Phase::Lost)
            audio->Play(phase == Phase::Won ? "sounds/won.wav" : "sounds/lost.wav");
    });
    return Require(stage, audio);
}

Result<> Effects::Show(const Cue& cue) {
    const Effect& effect = kEffects[static_cast<int>(cue.kind)];
    if (effect.sound)
        audio->PlayAt(effect.sound, cue.position, {.pitch = GetRandom().Between(0.9f, 1.1f), .radius = 14});
    stage->entities.ForEach([&](FollowCamera& camera) { camera.shake = Max(camera.shake, effect.shake); });
    return stage->Spawn(effect.particles, cue.position).GetError();
}

void Effects::Update(float dt) {
    const Vec3 hero = stage->PositionOf(stage->OwnHero());
    stage->entities.ForEach([&](FollowCamera& camera, Transform& place) {
        const Vec3 goal = hero * 0.75f + camera.offset * (phase == Phase::Title ? 1.6f
                                                          : phase == Phase::Won ? 0.7f
                                                                                : 1);
        camera.shake = Max(0.0f, camera.shake - 1.5f * dt);
        place.position = Lerp(place.position, goal, 4 * dt) + GetRandom().Direction() * camera.shake * 0.4f;
    });
}

} // namespace arena
