#include "sheets/sheets.h"
#include "simulation.h"

#include <xg/assets/library.h>
#include <xg/base/log.h>
#include <xg/ecs/pending.h>

#include <map>
#include <set>
#include <string>

namespace xg::sprites {
namespace {

/// A resource, so that each mistake is logged once.
struct SpriteComplaints {
    std::set<std::string> logged;
};

void ComplainOnce(ecs::World& world, StringView text) {
    if (world.Get<SpriteComplaints>().logged.emplace(text).second) LogError("{}", text);
}

String NoSuchClip(const SpriteRenderer& sprite, const SpriteSheet& sheet, StringView clip) {
    return Format("{} has no clip '{}'; it has {}", sprite.sheet.Name(), clip, ClipNames(sheet));
}

/// One animator, and the clip that it plays.
struct ClipPlayer {
    Entity entity;
    SpriteAnimator& animator;
    const SheetClip& clip;
    Pools& pools;
    std::vector<SpriteEvent>& events;

    uint32_t StepCount() const { return static_cast<uint32_t>(clip.steps.size()); }
    bool IsGoingBack() const { return clip.pingPong && animator.pass % 2 == 1; }
    const SheetStep& Shown() const {
        return clip.steps[IsGoingBack() ? StepCount() - 1 - animator.step : animator.step];
    }

    void RaiseMarkers() const {
        for (const String& marker : Shown().markers)
            events.push_back({entity, SpriteEventKind::Marker, animator.clip, pools.Intern(marker)});
    }

    void Start() const {
        animator.playing = animator.clip;
        animator.hasStarted = true;
        animator.isFinished = false;
        animator.pass = animator.step = 0;
        animator.elapsed = 0;
        RaiseMarkers();
    }

    void NextStep() const {
        if (animator.step + 1 < StepCount()) {
            ++animator.step;
            return RaiseMarkers();
        }
        const int64_t times = animator.times != 0 ? int64_t{animator.times} : int64_t{clip.times};
        if (times > 0 && int64_t{animator.pass} + 1 >= times) {
            animator.isFinished = true;
            animator.elapsed = 0;
            return events.push_back({entity, SpriteEventKind::Finished, animator.clip});
        }
        ++animator.pass;
        animator.step = clip.pingPong && StepCount() > 1 ? 1 : 0; // the frame at the turn shows once
        if (!IsGoingBack()) events.push_back({entity, SpriteEventKind::Looped, animator.clip});
        RaiseMarkers();
    }

    void Advance(float seconds) const {
        // So that six ticks of a sixtieth end a frame of 100 ms, however they round.
        constexpr float kLeeway = 1e-5f;
        constexpr int kMostSteps = 10'000;
        if (!animator.hasStarted || animator.playing != animator.clip) return Start();
        animator.step = Min(animator.step, StepCount() - 1); // the sheet may have been edited
        if (animator.isFinished || !(seconds * animator.speed > 0)) return;
        animator.elapsed += seconds * animator.speed;
        for (int steps = 0; !animator.isFinished && animator.elapsed + kLeeway >= Shown().seconds; ++steps) {
            animator.elapsed = steps < kMostSteps ? animator.elapsed - Shown().seconds : -kLeeway;
            NextStep();
        }
    }
};

Result<Handle<const SpriteSheet>> SheetOfEntity(ecs::World& world, Entity entity) {
    XG_TRY(ecs::ExpectAlive(world.Id(), entity));
    const auto* sprite = ecs::Entities(world.Id()).Get<const SpriteRenderer>(entity);
    if (!sprite || !sprite->sheet)
        return Fail(Code::InvalidArgument, "entity {} has no SpriteRenderer with a sheet", entity);
    return world.Get<AssetLibrary>().Load(sprite->sheet);
}

struct LatePlay {
    Text clip;
    SpriteClipOptions options;
};

Code PlaySpriteLate(ecs::WorldId id, Entity entity, const LatePlay& play) {
    ecs::World world(id);
    return xg_sprites_play(id, entity, world.Get<Pools>().Read(play.clip), &play.options);
}

} // namespace

void AnimateSprites(ecs::World& world, float seconds, std::vector<SpriteEvent>& events) {
    std::map<AssetId, Handle<const SpriteSheet>> sheets;
    Pools& pools = world.Get<Pools>();
    ecs::Entities(world.Id()).ForEach([&](Entity entity, SpriteAnimator& animator, SpriteRenderer& sprite) {
        if (!sprite.sheet) return;
        const auto [entry, isNew] = sheets.try_emplace(sprite.sheet.id);
        if (isNew) {
            const Result<Handle<const SpriteSheet>> loaded = world.Get<AssetLibrary>().Load(sprite.sheet);
            if (!loaded) return ComplainOnce(world, loaded.Message());
            entry->second = *loaded;
        }
        if (!entry->second) return;
        const SpriteSheet& sheet = *entry->second;
        const StringView name = pools.Read(animator.clip);
        const SheetClip* clip = sheet.FindClip(name);
        if (!clip) return ComplainOnce(world, NoSuchClip(sprite, sheet, name));
        const ClipPlayer player{entity, animator, *clip, pools, events};
        player.Advance(seconds);
        sprite.frame = player.Shown().frame;
        sprite.frameName = {};
    });
}

} // namespace xg::sprites

xg::Code xg_sprites_play(xg::ecs::WorldId id, xg::Entity entity, xg::StringView clip,
                         const xg::SpriteClipOptions* options) {
    using namespace xg;
    return Guard([&]() -> Result<> {
        ecs::World world(id);
        if (ecs::IsPending(id, entity)) {
            const sprites::LatePlay play{world.Get<Pools>().Intern(clip), *options};
            return ecs::CallAfterQuery<sprites::PlaySpriteLate>(id, entity, play);
        }
        XG_TRY_ASSIGN(const Handle<const SpriteSheet> sheet, sprites::SheetOfEntity(world, entity));
        ecs::Entities entities(id);
        if (!sheet->FindClip(clip))
            return Fail(Code::NotFound, "{}",
                        sprites::NoSuchClip(*entities.Get<const SpriteRenderer>(entity), *sheet, clip));

        SpriteAnimator added;
        SpriteAnimator* existing = entities.Get<SpriteAnimator>(entity);
        SpriteAnimator& animator = existing ? *existing : added;
        animator.clip = world.Get<Pools>().Intern(clip);
        animator.speed = options->speed;
        animator.times = options->times;
        if (options->restart) animator.hasStarted = false;
        if (options->restart || animator.clip != animator.playing) animator.isFinished = false;
        if (!existing) entities.Add(entity, added);
        return {};
    });
}
