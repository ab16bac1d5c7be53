#include "painter.h"

#include "picking.h"
#include "references.h"

#include <xg/platform.h>
#include <xg/render/light_baking.h>
#include <xg/render/spawn_model.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/scene/transforms.h>

#include <algorithm>

namespace xg::editor {
namespace {

StringView AssetNameOf(const FileView& file) { return file.path.View().Slice(kAssetsFolder.size()); }

Image ImageOf(const Texture& texture) {
    uint32_t mip = 0;
    while (mip + 1 < texture.mipCount &&
           Max(texture.MipWidth(mip), texture.MipHeight(mip)) > 2 * Painter::kThumbnailSize)
        ++mip;
    return {texture.MipWidth(mip), texture.MipHeight(mip), Array<uint8_t>(texture.Mip(mip))};
}

/// Fails if there is nothing to see.
Result<> AddCameraFraming(ecs::World& world) {
    ecs::Entities entities(world.Id());
    XG_TRY(UpdateTransforms(world));
    std::vector<Handle<const Mesh>> loaded;
    Box bounds;
    entities.ForEach([&](Entity entity, const MeshRenderer& look) {
        if (look.mesh) loaded.push_back(world.Get<AssetLibrary>().Request(look.mesh));
        world.Get<AssetLibrary>().WaitForAll();
        bounds = Merge(bounds, MeshBounds(world, entity));
    });
    if (bounds.IsEmpty()) return Fail(Code::NotFound, "it has no mesh");
    entities.ForEach([](Camera& camera) { camera.active = false; });
    const float radius = Max(Length(bounds.HalfSize()), 1e-3f);
    const Quat turn = Quat::FromEuler(0.6f, -0.4f);
    entities.Create(Transform{bounds.Center() - turn * kForward * (radius * 3), turn},
                    Camera{.verticalFieldOfView = 0.6f,
                           .zNear = radius / 2,
                           .zFar = radius * 6,
                           .drawSky = false,
                           .background = {0.06f, 0.065f, 0.075f, 1}});
    return UpdateTransforms(world);
}

} // namespace

Result<> Painter::Open(const RendererDesc& desc) {
    XG_TRY_ASSIGN(renderer, Renderer::Open(desc));
    XG_TRY(PluginCatalog(session.ShownEngine()).AddLayersTo(renderer.Id()));
    thumbnailDesc = {
        .backend = renderer.Backend(), .width = kThumbnailSize, .height = kThumbnailSize, .quality = Quality::Low};
    if (desc.quality == Quality::Auto && renderer.Device().IsSoftware()) renderer.SetQuality(Quality::Low);
    return {};
}

Result<> Painter::PaintView() {
    ecs::World& world = session.World();
    ecs::Entities entities(world.Id());
    const Lens lens = view.GetLens();
    const Playback* game = session.Game();
    FrameTime time{.tick = ++frames};
    std::vector<Entity> dimmed;
    if (game) {
        const Engine& engine = game->GetEngine();
        time = {game->Moment(), game->Fraction(),
                float(double(engine.Scripts().TickCount()) / engine.Config().tickRate)};
        XG_TRY(xg_engine_draw_modules(engine.Id(), time.fraction));
    } else {
        entities.ForEach([&](Entity entity, Camera& camera) {
            if (!camera.target && std::exchange(camera.active, false)) dimmed.push_back(entity);
        });
        entities.Add(session.EditorCamera(), lens.camera);
        entities.Add(session.EditorCamera(), Transform::FromMatrix(lens.pose));
        entities.Add(session.EditorCamera(), WorldTransform{lens.pose});
    }
    world.Get<LightBaking>().neverWaits = true;
    Result<> overlaid = view.AddOverlays(); // a plugin's failure does not cost the picture
    Result<> drawn = renderer.Resize(uint32_t(lens.size.x), uint32_t(lens.size.y));
    if (drawn) drawn = renderer.Draw(world, time);
    for (const Entity entity : dimmed) entities.Get<Camera>(entity)->active = true;
    if (!drawn || renderer.Backend() == "none") return drawn;
    XG_TRY_ASSIGN(Image image, renderer.Screenshot());
    pictures.Replace(viewPicture, std::move(image));
    return overlaid;
}

uint32_t Painter::Thumbnail(const FileView& file) {
    const bool hasLook =
        file.type == FileType::Scene ||
        (file.type >= FileType::Model && file.type <= FileType::Texture && file.path.View().StartsWith(kAssetsFolder));
    if (!hasLook || renderer.Backend() == "none") return 0;
    Thumb& thumb = thumbs[Str(file.path)];
    if (thumb.checkedAt == session.FilesRevision()) return thumb.picture;
    if (thumb.modified == GetFileInfo(session.FileOf(file.path)).modified) {
        thumb.checkedAt = session.FilesRevision();
    } else if (!wanted) {
        wanted = file;
    }
    return thumb.picture;
}

/// A model is imported on the pool first, so that the editor does not stand still for it.
bool Painter::IsImported(const FileView& file) {
    const AssetLibrary& library = SystemOf<AssetLibrary>(session.Stage());
    if (file.type == FileType::Model && !importing) importing = library.Request(AssetRef<Model>(AssetNameOf(file)));
    return library.Progress().pending == 0;
}

Result<Image> Painter::PaintThumbnail(const FileView& file) {
    constexpr uint64_t kLargestScene = 256 << 10;
    if (file.type == FileType::Scene && GetFileInfo(session.FileOf(file.path)).size > kLargestScene)
        return Fail(Code::LimitExceeded, "it is too large");
    ecs::World world;
    const AssetLibrary& library = world.Emplace<AssetLibrary>(AssetLibraryDesc{.root = session.FileOf("assets")});
    XG_TRY(library.AddKindsOf(SystemOf<AssetLibrary>(session.Stage()).Id()));
    if (file.type == FileType::Texture) {
        XG_TRY_ASSIGN(const Handle<const Texture> texture, library.Load(AssetRef<Texture>(AssetNameOf(file))));
        return ImageOf(*texture);
    }
    if (file.type == FileType::Scene)
        XG_TRY(Scenes(world, SystemOf<TypeRegistry>(session.Stage()), session.FileOf("")).Load(file.path));
    if (file.type == FileType::Model) XG_TRY(SpawnModel(world, AssetRef<Model>(AssetNameOf(file))));
    if (file.type == FileType::Material)
        ecs::Entities(world.Id())
            .Create(Transform{}, MeshRenderer{.mesh = "builtin:sphere", .material = AssetNameOf(file)});
    world.Get<LightBaking>().neverWaits = true; // a thumbnail is not worth the wait
    XG_TRY(AddCameraFraming(world));
    if (!thumbnailRenderer) {
        XG_TRY_ASSIGN(thumbnailRenderer, Renderer::Open(thumbnailDesc));
    }
    const Result<> drawn = thumbnailRenderer.Draw(world);
    Result<Image> image = drawn ? thumbnailRenderer.Screenshot() : drawn.GetError();
    (void)thumbnailRenderer.Draw();
    return image;
}

Result<bool> Painter::Paint() {
    session.Settle();
    // Drawing offscreen waits for assets, so the old picture stays until they have come.
    const bool isLoading = session.World().Get<AssetLibrary>().Progress().pending > 0;
    isViewStale |= view.TakeChange();
    // Only drawing finds that a bake is done, but drawing all the time would slow the bake.
    constexpr double kSecondsBetweenLooks = 0.5;
    const auto isBaking = [this] { return session.World().Get<LightBaking>().isBaking; };
    isViewStale |= isBaking() && NowSeconds() > paintedAt + kSecondsBetweenLooks;
    if (!isLoading && std::exchange(isViewStale, false)) {
        XG_TRY(PaintView());
        paintedAt = NowSeconds();
    }
    if (!wanted || !IsImported(*wanted)) return isLoading || wanted || isBaking();

    Thumb& thumb = thumbs[Str(wanted->path)];
    thumb.modified = GetFileInfo(session.FileOf(wanted->path)).modified;
    if (Result<Image> image = PaintThumbnail(*wanted)) {
        if (!thumb.picture) thumb.picture = pictures.Add();
        pictures.Replace(thumb.picture, std::move(*image));
    }
    wanted.reset();
    importing = {};
    return true;
}

} // namespace xg::editor
