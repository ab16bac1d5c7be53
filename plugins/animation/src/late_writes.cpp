#include "late_writes.h"

#include <xg/gameplay/rigging.h>

#include <algorithm>

namespace xg::gameplay {

void LateWrites::Undo() {
    bones.clear();
    undone.clear();
    entities.ForEach([&](Entity bone, Transform& pose, LateBoneWrite& write) {
        // What the game has written since then stays.
        if (pose.position == write.after.position) pose.position = write.before.position;
        if (pose.rotation == write.after.rotation) pose.rotation = write.before.rotation;
        if (pose.scale == write.after.scale) pose.scale = write.before.scale;
        write.after = write.before;
        undone.push_back(bone);
    });
}

void LateWrites::Watch(Span<const Entity> idleBones) { bones.insert(bones.end(), idleBones.begin(), idleBones.end()); }

void LateWrites::BeforeLateUpdate() {
    poses.clear();
    for (const Entity bone : bones) {
        const Transform* pose = entities.Get<const Transform>(bone);
        poses.push_back(pose ? *pose : Transform());
    }
}

void LateWrites::AfterLateUpdate() {
    const auto isSame = [](const Transform& a, const Transform& b) {
        return a.position == b.position && a.rotation == b.rotation && a.scale == b.scale;
    };
    for (size_t index = 0; index < Min(bones.size(), poses.size()); ++index) {
        const Transform* pose = entities.Get<const Transform>(bones[index]);
        if (pose && !isSame(*pose, poses[index])) entities.Add(bones[index], LateBoneWrite{poses[index], *pose});
    }
    for (const Entity bone : undone) {
        const LateBoneWrite* write = entities.Get<const LateBoneWrite>(bone);
        if (write && isSame(write->before, write->after)) entities.Remove<LateBoneWrite>(bone);
    }
}

} // namespace xg::gameplay
