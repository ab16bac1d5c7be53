// From SpriteRenderers to quads.
#include "stage.h"

#include <xg/reflect/pools.h>
#include <xg/scene/components.h>

#include <array>
#include <cstring>

namespace xg::sprites {
namespace {

/// What a sprite shows, as a SheetFrame does.
struct Cut {
    PixelRect region;
    Vec2 fullSize, offset, pivot;
    PixelBorder border;
};

/// Of its region, from the pivot.
Vec2 BottomLeftOf(const Cut& cut) {
    return Vec2{cut.offset.x, cut.fullSize.y - cut.offset.y - float(cut.region.height)} - cut.pivot * cut.fullSize;
}

// Four lanes hold two vectors, such as a sprite's axes, or a factor for each.
XG_INLINE Float4 Doubled(Vec2 factors) { return Float4{factors.x, factors.x, factors.y, factors.y}; }
XG_INLINE Float4 SizeOf(PixelRect region) { return Doubled({float(region.width), float(region.height)}); }
XG_INLINE Float4 SumOfHalves(Float4 pair) { return pair + Shuffle<2, 3, 0, 1>(pair, pair); }

/// Where the three parts of a nine-slice begin and end along one axis: in the picture, and as drawn.
struct SliceStops {
    SliceStops(float full, float before, float after, float size) {
        const float inner = Min(before, full), outer = Max(full - after, inner);
        const float borders = inner + full - outer, squeeze = borders > size ? size / borders : 1;
        source = {0, inner, outer, full};
        drawn = {0, inner * squeeze, size - (full - outer) * squeeze, size};
    }
    float Map(size_t part, float at) const {
        return Lerp(drawn[part], drawn[part + 1], (at - source[part]) / (source[part + 1] - source[part]));
    }

    std::array<float, 4> source{}, drawn{};
};

/// V is Vec2 for a Camera2D, and Vec3 for a 3D Camera.
template <class V>
class SpriteGatherer {
public:
    SpriteGatherer(Stage& shown, Trails<V>& followed)
        : stage(shown), list(shown.list), trails(followed), viewMin{shown.min.x, shown.min.y, 0, 0},
          viewMax{shown.max.x, shown.max.y, 0, 0} {}

    void AddFlat() {
        const ecs::Entities entities(stage.world);
        entities.ForEach<ecs::Without<Sprite3D>, ecs::Without<NineSlice>, ecs::Without<Parallax>>(
            [&](Entity entity, const SpriteRenderer& sprite, const WorldTransform& place) {
                if constexpr (std::same_as<V, Vec2>) {
                    AddPlain(entity, sprite, place);
                } else {
                    AddElaborate(entity, sprite, place, nullptr, nullptr);
                }
            });
        entities.ForEach<ecs::Without<Sprite3D>>(
            [&](Entity entity, const SpriteRenderer& sprite, const WorldTransform& place, const NineSlice& slices,
                const Parallax* parallax) { AddElaborate(entity, sprite, place, &slices, parallax); });
        entities.ForEach<ecs::Without<Sprite3D>, ecs::Without<NineSlice>>(
            [&](Entity entity, const SpriteRenderer& sprite, const WorldTransform& place, const Parallax& parallax) {
                AddElaborate(entity, sprite, place, nullptr, &parallax);
            });
    }

    void AddDeep() {
        const Mat4 axes = Transpose(stage.camera3D->view);
        const Vec3 right = axes.Axis(0), up = axes.Axis(1), forward = -axes.Axis(2);
        const Vec3 level = Normalize(Vec3{right.x, 0, right.z});
        ecs::Entities(stage.world)
            .ForEach([&](Entity entity, const SpriteRenderer& sprite, const Sprite3D& deep, const WorldTransform& place,
                         const NineSlice* slices) {
                Cut cut;
                if (!sprite.visible || !FindCut(sprite, cut)) return;
                Pose<V> pose = trails.Follow(entity, place.matrix, kLongestStrideMetres);
                if (deep.facing != SpriteFacing::Fixed) {
                    const bool isUpright = deep.facing == SpriteFacing::Upright;
                    pose.x = (isUpright ? level : right) * Length(pose.x);
                    pose.y = (isUpright ? kUp : up) * Length(pose.y);
                }
                pose.x /= deep.pixelsPerMetre;
                pose.y /= deep.pixelsPerMetre;
                const uint32_t count = AddShape(Flipped(pose, sprite), cut, slices, sprite.tint);
                const uint64_t key = DeepKey(sprite.layer, Dot(pose.origin - stage.camera3D->position, forward));
                if (count > 0) list.EndRun(key, kEntityTies | entity.index, brush, count);
            });
    }

private:
    static Pose<V> Flipped(const Pose<V>& pose, const SpriteRenderer& sprite) {
        return {pose.origin, sprite.flipX ? -pose.x : pose.x, sprite.flipY ? -pose.y : pose.y};
    }

    XG_INLINE uint64_t KeyOf(const SpriteRenderer& sprite, float y, const WorldTransform& place) const {
        return layerKey | SortableBits(sprite.sortByHeight ? -(y + sprite.sortOffset) : place.matrix.columns[3].z);
    }

    XG_NOINLINE void ChooseLook(const SpriteRenderer& sprite) {
        const bool hasArt = sprite.texture == look.texture && sprite.sheet == look.sheet &&
                            sprite.material == look.material && sprite.lit == look.lit;
        look = sprite;
        layerKey = LayerKey(sprite.layer, sprite.sortByHeight);
        if (hasArt) return;
        sheetArt = sprite.sheet ? &stage.art.SheetOf(sprite.sheet) : nullptr;
        frames =
            sheetArt && sheetArt->sheet ? Span<const SheetFrame>(sheetArt->sheet->frames) : Span<const SheetFrame>();
        picture = stage.art.PictureOf(frames.empty() ? sprite.texture : sheetArt->sheet->texture);
        pictureCorner = BitCast<uint64_t>(PixelRect{picture.place.x, picture.place.y});
        brush = stage.SharedBrush(picture, stage.art.SurfaceOf(sprite.material), sprite.lit, false);
    }

    XG_NOINLINE size_t FrameNamed(Text name) const {
        const auto found = sheetArt->framesByName.find(ecs::World(stage.world).Get<Pools>().Read(name));
        return found != sheetArt->framesByName.end() ? found->second : frames.size();
    }

    /// Also chooses the picture and the brush. False if there is nothing to show.
    XG_INLINE bool FindCut(const SpriteRenderer& sprite, Cut& cut) {
        if (!HasLookOf(sprite)) ChooseLook(sprite);
        if (picture.texture == gpu::TextureId()) return false;
        if (sheetArt) {
            const size_t index = sprite.frameName.empty() ? sprite.frame : FrameNamed(sprite.frameName);
            if (index >= frames.size()) return false;
            const SheetFrame& frame = frames.data()[index];
            cut = {frame.region, frame.fullSize, frame.offset, frame.hasPivot ? frame.pivot : sprite.pivot,
                   frame.border};
            return true;
        }
        PixelRect region = sprite.region;
        if (region.width == 0) region.width = uint16_t(Max(picture.place.width - region.x, 0));
        if (region.height == 0) region.height = uint16_t(Max(picture.place.height - region.y, 0));
        cut = {region, {float(region.width), float(region.height)}, {}, sprite.pivot};
        return true;
    }

    /// What AddElaborate does for one whole quad of a Camera2D, four numbers at a time.
    XG_INLINE void AddPlain(Entity entity, const SpriteRenderer& sprite, const WorldTransform& place) {
        static constexpr float kFlips[4][4] = {{1, 1, 1, 1}, {-1, -1, 1, 1}, {1, 1, -1, -1}, {-1, -1, -1, -1}};
        PrefetchAhead(sprite);
        PrefetchAhead(place);
        if (!sprite.visible) return;
        if (!HasLookOf(sprite)) ChooseLook(sprite);
        PixelRect region = sprite.region;
        Float4 size = SizeOf(region);
        Float4 start = Splat4(0) - Doubled(sprite.pivot) * size;
        if (sheetArt || region.width == 0 || region.height == 0) {
            Cut cut;
            if (!FindCut(sprite, cut)) return;
            region = cut.region;
            size = SizeOf(region);
            start = Doubled(BottomLeftOf(cut));
        }
        if (region.x + region.width > picture.place.width || region.y + region.height > picture.place.height)
            return AddElaborate(entity, sprite, place, nullptr, nullptr);

        Float4 origin, axes;
        trails.FollowQuickly(entity, place.matrix, origin, axes);
        axes = axes * Load4(kFlips[int{sprite.flipX} + 2 * int{sprite.flipY}]);
        const Float4 corner = Shuffle<0, 1, 0, 1>(origin, origin) + SumOfHalves(axes * start), sides = axes * size;
        // The first test is quicker, and enough for most that are in view.
        const Float4 position = Load4(&place.matrix.columns[3].x);
        if (!IsInView(position, position) &&
            !IsInView(corner + SumOfHalves(Min(sides, Splat4(0))), corner + SumOfHalves(Max(sides, Splat4(0)))))
            return;

        SpriteQuad& quad = list.NewQuad();
        PrefetchAhead(quad);
        quad.corner = {corner[0], corner[1]};
        Store4(&quad.right.x, sides);
        // No sum carries into the next number, since the region lies within the picture.
        const uint64_t located = BitCast<uint64_t>(region) + pictureCorner;
        std::memcpy(&quad.x, &located, sizeof located);
        quad.color = sprite.tint;
        list.EndRun(KeyOf(sprite, origin[1], place), kEntityTies | entity.index, brush, 1);
    }

    XG_INLINE bool IsInView(Float4 low, Float4 high) const {
        return LessEqualMask(Shuffle<0, 1, 4, 5>(low, viewMin), Shuffle<0, 1, 4, 5>(viewMax, high)) == 15;
    }

    XG_INLINE bool HasLookOf(const SpriteRenderer& sprite) const {
        return sprite.texture == look.texture && sprite.sheet == look.sheet && sprite.material == look.material &&
               sprite.lit == look.lit && sprite.layer == look.layer && sprite.sortByHeight == look.sortByHeight;
    }

    /// False if it is out of view.
    bool AddQuad(const Pose<V>& pose, Vec2 bottomLeft, Vec2 size, PixelRect region, const Color& tint) {
        const V corner = pose.At(bottomLeft), right = pose.x * size.x, up = pose.y * size.y;
        if constexpr (std::same_as<V, Vec2>) {
            const Vec2 low = corner + Min(right, Vec2{}) + Min(up, Vec2{});
            const Vec2 high = corner + Max(right, Vec2{}) + Max(up, Vec2{});
            if (!(low.x <= stage.max.x && low.y <= stage.max.y && high.x >= stage.min.x && high.y >= stage.min.y))
                return false;
        } else {
            list.depths.push_back({corner.z, right.z, up.z});
        }
        const auto [x, y, width, height] = picture.Locate(region);
        list.NewQuad() = {{corner.x, corner.y}, {right.x, right.y}, {up.x, up.y}, x, y, width, height, tint};
        return true;
    }

    /// Returns how many quads it added.
    XG_NOINLINE uint32_t AddShape(const Pose<V>& pose, const Cut& cut, const NineSlice* slices, const Color& tint) {
        const Vec2 trimmed{float(cut.region.width), float(cut.region.height)};
        if (!slices) return AddQuad(pose, BottomLeftOf(cut), trimmed, cut.region, tint) ? 1 : 0;
        const PixelBorder& given = slices->border;
        const PixelBorder& border = given.left + given.top + given.right + given.bottom > 0 ? given : cut.border;
        const Vec2 size = Max(slices->size, Vec2{});
        const SliceStops across(cut.fullSize.x, border.left, border.right, size.x);
        const SliceStops down(cut.fullSize.y, border.top, border.bottom, size.y);
        const Vec2 trimmedEnd = cut.offset + trimmed;
        uint32_t count = 0;
        for (size_t row = 0; row < 3; ++row) {
            for (size_t column = 0; column < 3; ++column) {
                const Vec2 first = Max(Vec2{across.source[column], down.source[row]}, cut.offset);
                const Vec2 end = Min(Vec2{across.source[column + 1], down.source[row + 1]}, trimmedEnd);
                if (!(end.x > first.x && end.y > first.y)) continue;
                const Vec2 bottomLeft{across.Map(column, first.x), size.y - down.Map(row, end.y)};
                const Vec2 topRight{across.Map(column, end.x), size.y - down.Map(row, first.y)};
                const PixelRect region{uint16_t(cut.region.x + int(first.x - cut.offset.x)),
                                       uint16_t(cut.region.y + int(first.y - cut.offset.y)), uint16_t(end.x - first.x),
                                       uint16_t(end.y - first.y)};
                if (AddQuad(pose, bottomLeft - cut.pivot * size, topRight - bottomLeft, region, tint)) ++count;
            }
        }
        return count;
    }

    /// The first and the last copy that a repeated sprite needs along one axis.
    static std::pair<int, int> Copies(bool repeats, float origin, float period, float low, float high) {
        constexpr float kMostCopies = 512, kFarthest = 1e8f;
        const float first = Floor((low - origin) / period) - 1, last = Ceil((high - origin) / period) + 1;
        if (!repeats || !(Abs(first) < kFarthest && last >= first)) return {0, 0};
        return {int(first), int(Min(last, first + kMostCopies))};
    }

    XG_NOINLINE void AddElaborate(Entity entity, const SpriteRenderer& sprite, const WorldTransform& place,
                                  const NineSlice* slices, const Parallax* parallax) {
        Cut cut;
        if (!sprite.visible || !FindCut(sprite, cut)) return;
        const Pose<V> pose = trails.Follow(entity, place.matrix);
        const Parallax scroll = parallax ? *parallax : Parallax{.factor = {1, 1}};
        const Vec2 origin = Vec2{pose.origin.x, pose.origin.y} + stage.center * (Vec2{1, 1} - scroll.factor);
        const Vec2 period = (slices ? slices->size : cut.fullSize) * Vec2{Length(pose.x), Length(pose.y)};
        const auto [left, right] = Copies(scroll.repeatX, origin.x, period.x, stage.min.x, stage.max.x);
        const auto [bottom, top] = Copies(scroll.repeatY, origin.y, period.y, stage.min.y, stage.max.y);
        Pose<V> copy = Flipped(pose, sprite);
        // On a grid of 1/64, the places of the copies are exact, so no gap opens between two.
        const auto coarse = [](bool repeats, float value) { return repeats ? Floor(value * 64 + 0.5f) / 64 : value; };
        uint32_t count = 0;
        for (int row = bottom; row <= top; ++row) {
            for (int column = left; column <= right; ++column) {
                copy.origin.x = coarse(scroll.repeatX, origin.x) + period.x * float(column);
                copy.origin.y = coarse(scroll.repeatY, origin.y) + period.y * float(row);
                count += AddShape(copy, cut, slices, sprite.tint);
            }
        }
        if (count > 0) list.EndRun(KeyOf(sprite, pose.origin.y, place), kEntityTies | entity.index, brush, count);
    }

    Stage& stage;
    DrawList& list;
    Trails<V>& trails;
    const Float4 viewMin, viewMax;

    // Of the latest sprite, since the next is usually like it.
    SpriteRenderer look{.texture = AssetRef<Texture>(AssetId{UINT64_MAX})};
    const SheetArt* sheetArt = nullptr;
    Span<const SheetFrame> frames;
    Picture picture;
    uint64_t pictureCorner = 0, layerKey = 0;
    uint32_t brush = 0;
};

} // namespace

uint32_t Stage::SharedBrush(const Picture& picture, const Surface* surface, bool isLit, bool isAdditive) {
    const auto [entry, isNew] = sharedBrushes.try_emplace({picture.texture, surface, isLit, isAdditive},
                                                          static_cast<uint32_t>(list.brushes.size()));
    if (isNew) {
        Picture whole = picture; // their quads have regions of the texture, not of a picture
        whole.place = {0, 0, uint16_t(gpu::kMaxTextureSize), uint16_t(gpu::kMaxTextureSize)};
        list.brushes.push_back({whole, surface, isPixelArt, isLit, isAdditive});
    }
    return entry->second;
}

void GatherSprites(Stage& stage) {
    if (!stage.camera3D) return SpriteGatherer<Vec2>(stage, stage.flatTrails).AddFlat();
    SpriteGatherer<Vec3>(stage, stage.deepTrails).AddFlat();
}

void GatherSprites3D(Stage& stage) { SpriteGatherer<Vec3>(stage, stage.deepTrails).AddDeep(); }

} // namespace xg::sprites
