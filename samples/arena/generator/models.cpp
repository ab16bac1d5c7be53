#include "art.h"
#include "model.h"

namespace art {
namespace {

constexpr Paint kSteel{0xc9d2dc, Finish::Metal}, kIron{0x4a4d55, Finish::Metal}, kGold{0xf2b632, Finish::Metal};
constexpr Paint kBlue{0x2a62d9, Finish::Glossy}, kCrimson{0xd0302f}, kWood{0xb07a42}, kDarkWood{0x6f4524};
constexpr Paint kStone{0xb3a794}, kDarkStone{0x857b70}, kSpark{0x9ff6ff, Finish::Glowing};

/// A wave with `cycles` periods over the animation.
std::vector<Vec3> Sway(Vec3 middle, Vec3 amount, int cycles = 1) {
    std::vector<Vec3> keys;
    for (int key = 0; key <= 8 * cycles; ++key) keys.push_back(middle + amount * Sin(float(key) * kPi / 4));
    return keys;
}

Figure Knight() {
    enum { Hips, Head, LeftArm, RightArm, LeftLeg, RightLeg };
    Figure knight;
    knight.Add("hips", -1, {0, 0.62f, 0})
        .Ball({0, 0.3f, 0}, {0.74f, 0.78f, 0.58f}, kBlue)
        .Post({0, 0.02f, 0}, 0.33f, 0.1f, kGold)
        .Block({0, 0.15f, 0.36f}, {0.6f, 0.85f, 0.05f}, kCrimson, Quat::FromEuler(0, -0.25f));
    knight.Add("head", Hips, {0, 0.66f, 0})
        .Ball({0, 0.24f, 0}, {0.64f, 0.6f, 0.62f}, kSteel)
        .Block({0, 0.25f, -0.26f}, {0.4f, 0.1f, 0.12f}, kSpark)
        .Ball({0, 0.58f, 0.1f}, {0.14f, 0.34f, 0.6f}, kCrimson);
    knight.Add("left arm", Hips, {-0.42f, 0.52f, 0})
        .Ball({}, {0.32f, 0.28f, 0.32f}, kSteel)
        .Post({0, -0.4f, 0}, 0.09f, 0.4f, kIron)
        .Ball({0, -0.44f, 0}, {0.22f, 0.22f, 0.22f}, kSteel);
    Part right = knight.parts.back();
    right.name = "right arm";
    right.position.x = 0.42f;
    right.Block({0, -0.44f, -0.45f}, {0.08f, 0.08f, 1.3f}, kDarkWood)
        .Block({0, -0.44f, -1.1f}, {0.36f, 0.62f, 0.36f}, kSteel)
        .Block({0, -0.44f, -1.1f}, {0.4f, 0.16f, 0.4f}, kGold);
    knight.parts.push_back(right);
    for (const float side : {-1.0f, 1.0f})
        knight.Add(side < 0 ? "left leg" : "right leg", Hips, {0.17f * side, 0, 0})
            .Post({0, -0.5f, 0}, 0.11f, 0.5f, kIron)
            .Block({0, -0.53f, -0.06f}, {0.24f, 0.18f, 0.38f}, kSteel);

    constexpr Vec3 kStride{0, 0.9f, 0}, kCarry{0, 0.7f, 0.1f}, kReach{-1.4f, 0.2f, 0.3f};
    knight.animations = {
        {"idle",
         2,
         {{Hips, Track::Move, Sway({}, {0, 0.02f, 0})},
          {RightArm, Track::Turn, Sway(kCarry, {0, 0.05f, 0})},
          {Head, Track::Turn, Sway({}, {0.3f, 0, 0})}}},
        {"run",
         0.5f,
         {{Hips, Track::Move, Sway({0, 0.04f, 0}, {0, 0.05f, 0}, 2)},
          {Hips, Track::Turn, Sway({0, -0.2f, 0}, {0.15f, 0, 0})},
          {LeftLeg, Track::Turn, Sway({}, kStride)},
          {RightLeg, Track::Turn, Sway({}, -kStride)},
          {LeftArm, Track::Turn, Sway({}, -kStride)},
          {RightArm, Track::Turn, Sway(kCarry, kStride / 4)}}},
        {"swing",
         0.42f,
         {{Hips, Track::Turn, {{}, {-0.6f, 0, 0}, {1.2f, 0, 0}, {3.1f, 0, 0}, {5, 0, 0}, {6, 0, 0}, {2 * kPi, 0, 0}}},
          {RightArm, Track::Turn, {kCarry, kReach, kReach, kReach, kCarry}},
          {LeftArm, Track::Turn, {{}, {0, 0, -1.3f}, {0, 0, -1.3f}, {}}}}},
        {"cheer",
         0.7f,
         {{Hips, Track::Move, Sway({0, 0.2f, 0}, {0, 0.2f, 0})},
          {RightArm, Track::Turn, Sway({0, 1.9f, 0}, {0, 0.3f, 0})},
          {LeftArm, Track::Turn, Sway({0, 0, -2.5f}, {0, 0, 0.3f})}}},
        {"fall",
         0.5f,
         {{Hips, Track::Turn, {{}, {0, 0.6f, 0}, {0, 1.55f, 0}}},
          {Hips, Track::Move, {{}, {0, 0.2f, 0.3f}, {0, -0.3f, 0.6f}}}}}};
    return knight;
}

/// A metre wide.
Figure Slime(uint32_t rgb, int horns, Paint horn) {
    Figure slime;
    Part& body = slime.Add("body").Ball({0, 0.4f, 0}, {1.05f, 0.85f, 1.05f}, {rgb, Finish::Glossy});
    for (const float x : {-0.19f, 0.19f})
        body.Ball({x, 0.58f, -0.38f}, {0.26f, 0.3f, 0.2f}, {0xffffff, Finish::Glossy})
            .Ball({x * 0.9f, 0.6f, -0.46f}, {0.13f, 0.16f, 0.1f}, {0x101018});
    for (int index = 0; index < horns; ++index)
        body.Post(Quat::FromEuler(2 * kPi * float(index) / float(horns), 0) * Vec3{0.22f, 0.72f, 0}, 0.11f, 0.36f, horn,
                  0, 6);
    slime.animations = {{"hop",
                         0.55f,
                         {{0, Track::Scale, Sway({1, 1, 1}, {-0.1f, 0.18f, -0.1f})},
                          {0, Track::Move, {{}, {0, 0.25f, 0}, {0, 0.2f, 0}, {}, {}}}}},
                        {"fume", 0.12f, {{0, Track::Scale, Sway({1.2f, 0.7f, 1.2f}, {0.05f, 0, -0.05f})}}}};
    return slime;
}

Figure Crate() {
    Figure crate;
    Part& box = crate.Add("crate").Block({}, {0.9f, 0.9f, 0.9f}, kWood);
    for (int axis = 0; axis < 3; ++axis) {
        for (int corner = 0; corner < 4; ++corner) {
            Vec3 center, size{0.14f, 0.14f, 0.14f};
            center[(axis + 1) % 3] = corner & 1 ? 0.43f : -0.43f;
            center[(axis + 2) % 3] = corner & 2 ? 0.43f : -0.43f;
            size[axis] = 1;
            box.Block(center, size, kDarkWood);
        }
    }
    return crate;
}

Figure Keg() {
    Figure keg;
    Part& body =
        keg.Add("keg").Post({0, -0.55f, 0}, 0.38f, 0.55f, kCrimson, 1.2f).Post({}, 0.456f, 0.55f, kCrimson, 1 / 1.2f);
    for (const float y : {-0.36f, 0.28f}) body.Post({0, y, 0}, 0.445f, 0.08f, kIron);
    body.Ball({0, 0.6f, 0}, {0.16f, 0.16f, 0.16f}, {0xffd060, Finish::Glowing});
    return keg;
}

Figure Gem() {
    constexpr Paint kJewel{0x30f0d8, Finish::Glossy};
    Figure gem;
    gem.Add("gem").Post({0, -0.3f, 0}, 0.01f, 0.38f, kJewel, 28, 6).Post({0, 0.08f, 0}, 0.28f, 0.16f, kSpark, 0.55f, 6);
    return gem;
}

Figure Heart() {
    constexpr Paint kRed{0xff2848, Finish::Glossy};
    Figure heart;
    Part& body = heart.Add("heart").Block({}, {0.45f, 0.45f, 0.2f}, kRed, Quat::FromEuler(0, 0, kPi / 4));
    for (const float x : {-0.16f, 0.16f}) body.Ball({x, 0.16f, 0}, {0.46f, 0.46f, 0.28f}, kRed);
    return heart;
}

Figure Brazier() {
    Figure brazier;
    brazier.Add("brazier")
        .Post({}, 0.8f, 0.3f, kDarkStone, 0.9f, 8)
        .Post({0, 0.3f, 0}, 0.55f, 1.3f, kStone, 0.85f, 8)
        .Post({0, 1.6f, 0}, 0.4f, 0.4f, kIron, 1.7f, 8)
        .Post({0, 2, 0}, 0.55f, 0.04f, {0xffa030, Finish::Glowing}, 1, 8);
    return brazier;
}

/// The walls stand just outside a floor 24 metres square.
Figure Castle() {
    Figure castle;
    Part& all =
        castle.Add("castle").Post({}, 3.2f, 0.2f, kDarkStone, 0.97f, 16).Post({0, 0.2f, 0}, 2.5f, 0.01f, kStone, 1, 16);
    for (int side = 0; side < 4; ++side) {
        const Quat turn = Quat::FromEuler(float(side) * kPi / 2, 0);
        const auto block = [&](Vec3 center, Vec3 size, Paint paint) { all.Block(turn * center, size, paint, turn); };
        block({0, 0.5f, -12.5f}, {24, 2, 1}, kStone);
        for (int merlon = -5; merlon <= 5; ++merlon)
            block({float(merlon) * 2, 1.75f, -12.5f}, {1.1f, 0.5f, 1.1f}, kDarkStone);
        block({0, 1, -12.4f}, {3.2f, 3, 1.3f}, kDarkStone);
        block({0, 0.85f, -11.8f}, {2, 1.7f, 0.14f}, {0x9a40f0, Finish::Glowing});
        for (const float x : {-6.0f, 6.0f}) block({x, 0.9f, -11.97f}, {1, 1.2f, 0.06f}, {0x2a62d9});
        all.Post(turn * Vec3{12.6f, -0.5f, -12.6f}, 1.6f, 3.8f, kStone, 0.92f)
            .Post(turn * Vec3{12.6f, 3.3f, -12.6f}, 1.9f, 2, kCrimson, 0);
    }
    Random random{7};
    for (int tree = 0; tree < 90; ++tree) {
        const Vec3 at = random.Between({-30, -0.5f, -30}, {30, -0.5f, 16});
        const float size = random.Between(0.8f, 1.5f);
        const Paint leaves{random.Chance(0.2f) ? 0xc9822eu : random.Chance(0.5f) ? 0x3f7d3au : 0x2f6a45u};
        if (Max(Abs(at.x), Abs(at.z)) < 15.5f) continue;
        all.Post(at, 0.25f * size, size, kDarkWood, 1, 5)
            .Post(at + kUp * size, 1.4f * size, 2.2f * size, leaves, 0, 7)
            .Post(at + kUp * size * 2.1f, size, 1.9f * size, leaves, 0, 7);
    }
    return castle;
}

} // namespace

Result<> MakeModels(StringView assets) {
    const std::pair<const char*, Figure> figures[] = {{"knight", Knight()},
                                                      {"slime", Slime(0x58c840, 0, {})},
                                                      {"dart", Slime(0xffc020, 1, kIron)},
                                                      {"brute", Slime(0xd83a30, 2, {0xf0e6d0})},
                                                      {"king", Slime(0x8a3ce0, 6, kGold)},
                                                      {"crate", Crate()},
                                                      {"keg", Keg()},
                                                      {"gem", Gem()},
                                                      {"heart", Heart()},
                                                      {"brazier", Brazier()},
                                                      {"castle", Castle()}};
    for (const auto& [name, figure] : figures) XG_TRY(figure.Save(Format("{}/models/{}.glb", assets, name)));
    return {};
}

} // namespace art
