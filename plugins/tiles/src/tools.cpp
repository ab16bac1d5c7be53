#include "tools.h"

#include "layers.h"
#include "scene_writer.h"

#include <xg/render/pixel_art.h>
#include <xg/runtime/asset_viewer.h>
#include <xg/scene/scenes.h>
#include <xg/sprites/camera.h>

#include <algorithm>

namespace xg::tiles {
namespace {

void DrawOutline(DebugDraw& lines, const Mat4& place, Span<const Vec2> points, Color color) {
    const auto inWorld = [&](size_t at) {
        const Vec2 point = points[at % points.size()];
        return TransformPoint(place, {point.x, point.y, 0});
    };
    for (size_t at = 0; at < points.size(); ++at) lines.Line(inWorld(at), inWorld(at + 1), color);
}

void DrawMapOverlay(const OverlayFrame& frame, const TilesConfig& config) {
    constexpr Color kOfRole[] = {{}, {0.2f, 1, 0.3f}, {0.2f, 0.6f, 1}, {1, 0.8f, 0.1f}}, kOfObject{1, 0.4f, 0.9f};
    const ecs::World world(frame.world);
    const Pools* pools = world.Find<Pools>();
    const AssetLibrary* library = world.Find<AssetLibrary>();
    if (!pools || !library) return;
    frame.ForEach<MapObject>([&](const MapObject& object, const Mat4& place) {
        const auto marker = Rectangle{{-2, -2}, {2, 2}}.Corners();
        DrawOutline(*frame.lines, place, object.points.empty() ? marker : pools->Read(object.points), kOfObject);
    });
    frame.ForEach<TileLayer>([&](const TileLayer& component, const Mat4& place) {
        const Handle<const TileMapData> map = library->Request(component.map);
        if (!map) return;
        const auto isIt = [&](const MapLayerData& data) { return data.id.View() == pools->Read(component.id); };
        const MapLayerData* data = std::ranges::find_if(map->layers, isIt);
        if (data == map->layers.end()) return;
        LiveLayer layer;
        layer.content.emplace(config, *map, *data);
        const auto draw = [&](const std::vector<Piece>& pieces) {
            for (const Piece& piece : pieces) DrawOutline(*frame.lines, place, piece.points, kOfRole[piece.role.kind]);
        };
        draw(layer.content->objectPieces);
        constexpr size_t kMostChunks = 1024;
        for (const auto& chunk : Span(data->chunks.begin(), Min(data->chunks.size(), kMostChunks)))
            draw(layer.PiecesOf(chunk.key));
    });
}

/// Moves it so that its corner, which is that far from its position, is on a whole pixel.
void SnapToPixels(Transform& place, Vec2 toCorner) {
    place.position.x = Floor(place.position.x - toCorner.x + 0.5f) + toCorner.x;
    place.position.y = Ceil(place.position.y + toCorner.y - 0.5f) - toCorner.y;
}

/// As the map's editor exports it: with no parallax, pictures on whole pixels, and for Tiled no background.
Result<> ShowMap(const ViewRequest& request, Scenes& scenes, TypeRegistryId types, const TilesConfig& config) {
    ecs::World world(request.world);
    const StringView name = xg_asset_id_name(request.asset), file = FileOfScene(name);
    XG_TRY_ASSIGN(const Handle<const TileMapData> map, world.Get<AssetLibrary>().Load(AssetRef<TileMapData>(file)));
    const auto ignore = [](StringView) {};
    const SceneSource source{.file = file, .part = name.Slice(file.size() + 1), .types = types, .warn = ignore};
    XG_TRY_ASSIGN(const String text, WriteScene(*map, file, source, config));
    XG_TRY(scenes.LoadText(Format("{}.scene.json", file), text));
    ecs::Entities entities(request.world);
    entities.ForEach([](TileLayer& layer, Transform& place) {
        layer.parallax = {1, 1};
        SnapToPixels(place, {});
    });
    entities.ForEach([](const MapObject& object, Transform& place) {
        if (place.rotation.z == 0) SnapToPixels(place, object.size / 2);
    });
    if (map->editor == "Tiled") entities.ForEach([](TileMap& level) { level.background.a = 0; });

    XG_TRY_ASSIGN(const std::vector<uint32_t> levels, ChooseLevels(*map, source.part));
    const Rectangle bounds = PictureBounds(*map, levels);
    const Vec2 screen = request.screenSize, fit = screen / Max(bounds.max - bounds.min, Vec2{1, 1});
    const float zoom = Min(fit.x, fit.y);
    if (zoom > 1) world.Get<PixelArt>().isOn = true;
    // The camera's position is on the corner of a pixel.
    const Vec2 spare{Floor(screen.x / 2) - screen.x / 2, screen.y / 2 - Floor(screen.y / 2)};
    return AddViewerCamera(request.world, (bounds.min + bounds.max) / 2 + spare / zoom, zoom).GetError();
}

} // namespace

Result<> DeclareMapsToEditor(Declarations& declare, const TilesConfig& config) {
    return declare.AddOverlay({.name = "Tile maps", .tooltip = "The objects of maps, and the shapes of their tiles"},
                              [&config](const OverlayFrame& frame) { DrawMapOverlay(frame, config); });
}

void AddMapViewer(PluginSetup& setup, const TilesConfig& config) {
    setup.Get<ecs::World>().Get<AssetViewers>().Add<TileMapData>([setup, &config](const ViewRequest& request) {
        return ShowMap(request, setup.Get<Scenes>(), setup.Get<TypeRegistry>().Id(), config);
    });
}

} // namespace xg::tiles
