// The rectangles of a sprite, for game code.
#include <xg/assets/library.h>
#include <xg/ecs/pending.h>
#include <xg/sprites/sprites.h>

namespace xg::sprites {
namespace {

Result<SpriteRenderer> SpriteOfEntity(ecs::WorldId world, Entity entity) {
    XG_TRY(ecs::ExpectAlive(world, entity));
    const auto* sprite = ecs::Entities(world).Get<const SpriteRenderer>(entity);
    if (!sprite) return Fail(Code::InvalidArgument, "entity {} has no SpriteRenderer", entity);
    return *sprite;
}

/// The middle is measured from the pivot, before the flips.
SpriteArea FlippedArea(const SpriteRenderer& sprite, Vec2 middle, Vec2 size) {
    return {true, middle * Vec2{sprite.flipX ? -1.0f : 1.0f, sprite.flipY ? -1.0f : 1.0f}, size};
}

Result<SpriteArea> FindSliceArea(ecs::World& world, Entity entity, StringView name) {
    XG_TRY_ASSIGN(const SpriteRenderer sprite, SpriteOfEntity(world.Id(), entity));
    if (!sprite.sheet) return Fail(Code::InvalidArgument, "the sprite of entity {} has no sheet", entity);
    XG_TRY_ASSIGN(const Handle<const SpriteSheet> sheet, world.Get<AssetLibrary>().Load(sprite.sheet));
    bool isKnown = false;
    const SheetSlice* present = nullptr;
    for (const SheetSlice& slice : sheet->slices) {
        if (slice.name.View() != name) continue;
        isKnown = true;
        if (slice.frame <= sprite.frame) present = &slice;
    }
    if (!isKnown) return Fail(Code::NotFound, "{} has no slice '{}'", sprite.sheet.Name(), name);
    if (!present || sprite.frame >= sheet->frameCount || present->extent == Vec2{}) return SpriteArea();
    const Vec2 full = sheet->frames[sprite.frame].fullSize, middle = present->corner + present->extent / 2;
    return FlippedArea(sprite, Vec2{middle.x, full.y - middle.y} - sprite.pivot * full, present->extent);
}

Result<SpriteArea> FindWholeArea(ecs::World& world, Entity entity) {
    XG_TRY_ASSIGN(const SpriteRenderer sprite, SpriteOfEntity(world.Id(), entity));
    const AssetLibrary& library = world.Get<AssetLibrary>();
    Vec2 size{float(sprite.region.width), float(sprite.region.height)}, pivot = sprite.pivot;
    if (sprite.sheet) {
        XG_TRY_ASSIGN(const Handle<const SpriteSheet> sheet, library.Load(sprite.sheet));
        const SheetFrame* frame = sprite.frame < sheet->frames.size() ? &sheet->frames[sprite.frame] : nullptr;
        if (!sprite.frameName.empty()) frame = sheet->FindFrame(world.Get<Pools>().Read(sprite.frameName));
        if (!frame) return SpriteArea();
        size = frame->fullSize;
        if (frame->hasPivot) pivot = frame->pivot;
    } else if (size.x == 0 || size.y == 0) {
        Vec2 whole{1, 1};
        if (sprite.texture) {
            XG_TRY_ASSIGN(const Handle<const Texture> texture, library.Load(sprite.texture));
            whole = {float(texture->width), float(texture->height)};
        }
        const Vec2 rest = Max(whole - Vec2{float(sprite.region.x), float(sprite.region.y)}, Vec2{});
        size = {size.x > 0 ? size.x : rest.x, size.y > 0 ? size.y : rest.y};
    }
    if (const auto* slices = ecs::Entities(world.Id()).Get<const NineSlice>(entity)) size = slices->size;
    return FlippedArea(sprite, (Vec2{0.5f, 0.5f} - pivot) * size, size);
}

} // namespace
} // namespace xg::sprites

xg::Code xg_sprites_slice(xg::ecs::WorldId id, xg::Entity entity, xg::StringView name, xg::SpriteArea* area) {
    return xg::Guard([&]() -> xg::Result<> {
        xg::ecs::World world(id);
        XG_TRY_ASSIGN(*area, xg::sprites::FindSliceArea(world, entity, name));
        return {};
    });
}

xg::Code xg_sprites_bounds(xg::ecs::WorldId id, xg::Entity entity, xg::SpriteArea* area) {
    return xg::Guard([&]() -> xg::Result<> {
        xg::ecs::World world(id);
        XG_TRY_ASSIGN(*area, xg::sprites::FindWholeArea(world, entity));
        return {};
    });
}
