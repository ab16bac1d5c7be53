#include "test.h"

#include <xg/ecs/entities.h>
#include <xg/gameplay/field_clip.h>
#include <xg/reflect/pools.h>
#include <xg/scene/components.h>

using namespace xg;

TEST_CASE("a field clip blends with the bits of Lerp and Slerp, and holds other values") {
    TypeRegistry types;
    REQUIRE_OK((types.Add<Transform, FieldClip>()));
    ecs::World world;
    Pools& pools = world.Get<Pools>();
    const auto track = [&](StringView component, StringView field, StringView from, StringView to) {
        const FieldKey keys[] = {{0, pools.Intern(from)}, {1, pools.Intern(to)}};
        return FieldTrack{pools.Intern(component), pools.Intern(field), pools.MakeList<FieldKey>(keys)};
    };
    const FieldTrack tracks[] = {track("xg::Transform", "position", "[0.1, 2, 3]", "[7, -0.3, 3]"),
                                 track("xg::Transform", "rotation", "[0, 0, 0, 1]", "[0, 0.6, 0, 0.8]"),
                                 track("xg::FieldClip", "loop", "false", "true")};
    ecs::Entities& entities = world.Get<ecs::Entities>();
    const Entity entity = entities.Create(Transform(), FieldClip{.tracks = pools.MakeList<FieldTrack>(tracks)});
    REQUIRE_OK(Check(xg_field_clip_pose(world.Id(), types.Id(), entity, 0.3f)));

    const Transform place = *entities.Get<Transform>(entity);
    CHECK(place.position == Lerp(Vec3{0.1f, 2, 3}, Vec3{7, -0.3f, 3}, 0.3f));
    CHECK(BitCast<Vec4>(place.rotation) == BitCast<Vec4>(Slerp(Quat{}, Quat{0, 0.6f, 0, 0.8f}, 0.3f)));
    CHECK(!entities.Get<FieldClip>(entity)->loop);
}
