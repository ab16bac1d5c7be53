#include "baking/level_reader.h"

#include "scene/lights.h"

#include <xg/base/log.h>
#include <xg/reflect/pools.h>
#include <xg/scene/components.h>

#include <algorithm>
#include <map>
#include <unordered_set>

namespace xg::render::baking {
namespace {

/// Of the probes' spacing. Smaller things change the light too little to be worth a bake when they come and go.
constexpr float kSmallestPiece = 0.2f;

Shape CopyShape(const Mesh& mesh) {
    Shape shape{.bounds = mesh.bounds};
    if (!mesh.skin.empty() || !mesh.morphDeltas.empty()) return shape;
    for (const Vertex& vertex : mesh.vertices) {
        const auto [r, g, b, a] = vertex.color;
        const Vec4 color = Vec4{float(r), float(g), float(b), float(a)} / 65535;
        shape.corners.push_back({vertex.position, {vertex.uv[0], vertex.uv[1]}, color});
    }
    for (const Primitive& primitive : mesh.primitives) {
        const auto number = static_cast<uint32_t>(shape.materials.size());
        shape.materials.push_back(primitive.material);
        if (primitive.topology != Topology::Triangles) continue;
        const Span<const uint32_t> list =
            mesh.indices.Slice(primitive.lods[0].firstIndex, primitive.lods[0].indexCount);
        for (size_t at = 0; at + 2 < list.size(); at += 3)
            shape.faces.push_back({{list[at], list[at + 1], list[at + 2]}, number});
    }
    shape.key = Key().AddBytes(AsBytes(shape.corners)).AddBytes(AsBytes(shape.faces)).value;
    return shape;
}

std::vector<Vec3> ShrinkSky(const Environment& environment) {
    std::vector<Vec3> small(size_t{Level::kSkyWidth} * Level::kSkyHeight);
    const size_t width = environment.width, height = environment.height;
    if (environment.radiance.empty() || environment.radiance.size() != width * height) return small;
    for (size_t index = 0; index < small.size(); ++index) {
        const size_t column = index % Level::kSkyWidth, row = index / Level::kSkyWidth;
        const size_t left = column * width / Level::kSkyWidth, top = row * height / Level::kSkyHeight;
        const size_t right = Max((column + 1) * width / Level::kSkyWidth, left + 1);
        const size_t bottom = Max((row + 1) * height / Level::kSkyHeight, top + 1);
        for (size_t y = top; y < bottom; ++y)
            for (size_t x = left; x < right; ++x) small[index] += environment.radiance[y * width + x];
        small[index] /= float((right - left) * (bottom - top));
    }
    return small;
}

float RoundedRotation(const Sky& sky) {
    constexpr float kStep = kPi / 16;
    return sky.environment && IsFinite(sky.rotation) ? Floor(sky.rotation / kStep + 0.5f) * kStep : 0;
}

Vec3 PlaceOf(const ecs::Entities& entities, Entity entity) {
    const WorldTransform* transform = entities.Get<WorldTransform>(entity);
    return transform ? transform->matrix.Position() : Vec3{};
}

std::vector<PlacedProbe> ReflectionProbesOf(const ecs::Entities& entities) {
    std::vector<PlacedProbe> probes;
    entities.ForEach([&](Entity entity, const ReflectionProbe& probe) {
        const Vec3 position = PlaceOf(entities, entity);
        if (IsFinite(position + probe.size)) probes.push_back({position, Abs(probe.size)});
    });
    std::ranges::sort(probes, {}, [](const PlacedProbe& probe) { return Key().Add(probe).value; });
    return probes;
}

/// As Paled in lighting.glsl.
Vec3 PaledSky(Color color) {
    const float grey = Dot(Rgb(color), Vec3{0.2126f, 0.7152f, 0.0722f});
    return (Rgb(color) + Vec3{grey, grey, grey}) / 2;
}

Vec3 RawStrengthOf(const Source& source, const ecs::Entities& entities, const Sky& sky) {
    const float skyScale = sky.intensity * sky.lighting;
    switch (source.kind) {
    case Source::Kind::Zenith: return PaledSky(sky.zenith) * skyScale;
    case Source::Kind::Horizon: return PaledSky(sky.horizon) * skyScale;
    case Source::Kind::Ground: return PaledSky(sky.ground) * skyScale;
    case Source::Kind::Environment: return {skyScale, skyScale, skyScale};
    case Source::Kind::Emission: return {1, 1, 1};
    case Source::Kind::Light: break;
    }
    const Light* light = source.entity ? entities.Get<Light>(source.entity) : &source.light;
    return light ? Rgb(light->color) * light->intensity : Vec3{};
}

} // namespace

Vec3 RoundedDirection(const Mat4& pose) {
    constexpr float kSteps = 16;
    const Vec3 exact = Normalize(-pose.Axis(2)) * kSteps;
    return Normalize(Vec3{Floor(exact.x + 0.5f), Floor(exact.y + 0.5f), Floor(exact.z + 0.5f)});
}

uint64_t KeyOfLight(const Light& light) {
    Key key;
    key.Add(light.kind, light.castShadows);
    if (light.kind != LightKind::Directional) key.Add(light.range);
    if (light.kind == LightKind::Spot) key.Add(light.innerAngle, light.outerAngle);
    return key.value;
}

Sky SkyOf(const ecs::Entities& entities) {
    const Entity owner = FirstWith<Sky>(entities);
    return owner ? *entities.Get<Sky>(owner) : Sky();
}

uint64_t KeyOfSettings(const ecs::Entities& entities) {
    const Entity owner = FirstWith<IndirectLight>(entities);
    const IndirectLight& settings = *entities.Get<IndirectLight>(owner);
    const Sky sky = SkyOf(entities);
    const bool hasDefaultSun = entities.Count<Sky>() == 0 && entities.Count<Light>() == 0;
    Key key;
    key.Add(settings.spacing, settings.size, settings.placeReflections, RoundedRotation(sky), hasDefaultSun);
    if (settings.size != Vec3{}) key.Add(PlaceOf(entities, owner));
    if (sky.environment) key.AddBytes(AsBytes(sky.environment.Name()));
    const std::vector<PlacedProbe> probes = ReflectionProbesOf(entities);
    return key.AddBytes(AsBytes(probes)).value;
}

Vec3 StrengthOf(const Source& source, const ecs::Entities& entities, const Sky& sky) {
    const Vec3 strength = RawStrengthOf(source, entities, sky);
    return IsFinite(strength) ? Max(strength, Vec3{}) : Vec3{};
}

template <class Asset, class Copy, class Make>
std::shared_ptr<const Copy> LevelReader::CopyOf(Cache<Asset, Copy>& cache, AssetRef<Asset> name, Make make) {
    Kept<Asset, Copy>& kept = cache[name.id];
    kept.lastRead = reads;
    if (!kept.source) kept.source = world.Get<AssetLibrary>().Request(name);
    if (waitsForAssets) (void)kept.source.Wait(); // the library logs a failure
    const ResourceStatus status = kept.source.Status();
    isLoading |= status.state == ResourceState::Loading;
    if (status.version != kept.version && kept.source.Get()) {
        kept.copy = std::make_shared<const Copy>(make(*kept.source));
        kept.version = status.version;
    }
    return kept.copy;
}

std::optional<Level> LevelReader::Read(bool waits, FunctionRef<bool(Entity)> isStill) {
    ++reads;
    waitsForAssets = waits;
    isLoading = false;
    overrides.Update(world);

    // What hangs from a bone moves with it.
    std::unordered_set<uint32_t> joints;
    if (const Pools* pools = world.Find<Pools>())
        entities.ForEach([&](const Skeleton& skeleton) {
            for (const Entity joint : pools->Read(skeleton.joints)) joints.insert(joint.index);
        });
    const auto belongs = [&](Entity entity) {
        constexpr int kDeepestHierarchy = 1024;
        Entity above = entity;
        for (int depth = 0; above && depth < kDeepestHierarchy; ++depth) {
            const Unbaked* unbaked = entities.Get<Unbaked>(above);
            if (joints.contains(above.index) || (unbaked && (unbaked->children || depth == 0))) return false;
            const Parent* parent = entities.Get<Parent>(above);
            above = parent ? parent->entity : Entity();
        }
        return isStill(entity);
    };

    const Entity owner = FirstWith<IndirectLight>(entities);
    Level level{*entities.Get<IndirectLight>(owner), PlaceOf(entities, owner)};
    float& spacing = level.settings.spacing;
    spacing = spacing > 0 ? Clamp(spacing, 0.05f, 100.0f) : IndirectLight().spacing;
    level.reflectionProbes = ReflectionProbesOf(entities);
    ReadPieces(level, belongs);
    ReadSources(level, belongs);

    const auto isUnread = [this](const auto& entry) { return entry.second.lastRead != reads; };
    std::erase_if(shapes, isUnread);
    std::erase_if(materials, isUnread);
    std::erase_if(pictures, isUnread);
    std::erase_if(skies, isUnread);
    if (isLoading) return {};

    Key key{KeyOfSettings(entities)};
    for (const Piece& piece : level.pieces) key.Add(piece.key);
    for (const Source& source : level.sources) key.Add(source.key);
    level.key = key.AddBytes(AsBytes(level.sky)).value;
    return level;
}

void LevelReader::ReadPieces(Level& level, FunctionRef<bool(Entity)> belongs) {
    std::map<std::tuple<AssetId, AssetId, uint32_t>, const Look*> looks;
    entities.ForEach([&](Entity entity, const MeshRenderer& renderer, const WorldTransform& transform) {
        if (!renderer.visible || !renderer.mesh || !belongs(entity)) return;
        const uint32_t set = overrides.SetOf(entity);
        const Look*& look = looks[{renderer.mesh.id, renderer.material.id, set}];
        if (!look) look = level.looks.emplace_back(ReadLook(level, renderer, set)).get();
        if (std::ranges::all_of(look->paints, &Paint::isClear)) return;

        const Box bounds = TransformBox(transform.matrix, look->shape->bounds);
        const Vec3 size = bounds.max - bounds.min;
        if (!IsFinite(size) || Max(size.x, Max(size.y, size.z)) < kSmallestPiece * level.settings.spacing) return;
        const uint64_t key = Key().Add(look->key, transform.matrix, renderer.tint, renderer.castShadows).value;
        level.pieces.push_back({look, transform.matrix, renderer.tint, renderer.castShadows, bounds, key});
    });
    std::ranges::sort(level.pieces, {}, &Piece::key);
    // Copies in one place, as in a pool of crates, block no more light than one does, and every ray would try them all.
    const auto copies = std::ranges::unique(level.pieces, {}, &Piece::key);
    level.pieces.erase(copies.begin(), copies.end());

    std::unordered_set<const Look*> counted;
    for (const Piece& piece : level.pieces) {
        if (!counted.insert(piece.look).second) continue;
        for (const Paint& paint : piece.look->paints)
            for (const SmallPicture* picture : {paint.baseMap.picture.get(), paint.emissionMap.picture.get()})
                if (picture) level.texelKey = Key{level.texelKey}.Add(picture->Key()).value;
    }
}

std::unique_ptr<Look> LevelReader::ReadLook(Level& level, const MeshRenderer& renderer, uint32_t overrideSet) {
    auto look = std::make_unique<Look>(Look{CopyOf(shapes, renderer.mesh, CopyShape)});
    if (!look->shape || look->shape->faces.empty()) return look;
    Key key{look->shape->key};
    for (const AssetRef<Material> own : look->shape->materials) {
        const AssetRef<Material> chosen = overrides.Apply(overrideSet, renderer.material ? renderer.material : own);
        const auto copy = CopyOf(materials, chosen ? chosen : AssetRef<Material>("builtin:default"),
                                 [](const Material& loaded) { return loaded; });
        const Material material = copy ? *copy : Material();
        Paint paint{.base = material.baseColor,
                    .emission = material.emissive,
                    .cutoff = material.alphaMode == AlphaMode::Mask ? material.alphaCutoff : -1,
                    .isClear = material.alphaMode == AlphaMode::Blend || material.transmission > 0.5f,
                    .doubleSided = material.doubleSided,
                    .unlit = material.unlit};
        key.Add(paint.base, paint.emission, paint.cutoff, paint.isClear, paint.doubleSided, paint.unlit);
        paint.baseMap = ReadMap(level, material.baseColorMap, key);
        paint.emissionMap = ReadMap(level, material.emissiveMap, key);
        look->paints.push_back(std::move(paint));
    }
    look->key = key.value;
    return look;
}

Paint::Map LevelReader::ReadMap(Level& level, const TextureBinding& binding, Key& key) {
    key.AddBytes(AsBytes(binding.texture ? binding.texture.Name() : StringView()));
    if (!binding.texture || binding.texture.Name().StartsWith("target:")) return {};
    Paint::Map map{CopyOf(pictures, binding.texture, [](const Texture& texture) { return SmallPicture(texture); }),
                   binding.sampler, Min(binding.uvSet, 1U), binding.RowU(), binding.RowV()};
    key.Add(map.sampler.wrapU, map.sampler.wrapV, map.uvSet, map.rowU, map.rowV);
    level.hasRoughPictures |= map.picture && map.picture->IsRough();
    return map;
}

void LevelReader::ReadSources(Level& level, FunctionRef<bool(Entity)> belongs) {
    std::vector<Source>& sources = level.sources;
    entities.ForEach([&](Entity entity, const Light& light, const WorldTransform& transform) {
        const bool isSun = light.kind == LightKind::Directional;
        Source source{.entity = entity, .light = light};
        if (!isSun) source.position = transform.matrix.Position();
        if (isSun) source.direction = RoundedDirection(transform.matrix);
        if (light.kind == LightKind::Spot) source.direction = Normalize(-transform.matrix.Axis(2));
        source.key = Key().Add(KeyOfLight(light), source.position, source.direction).value;
        if (IsFinite(source.position + source.direction) && (isSun || light.range > 0) && belongs(entity))
            sources.push_back(source);
    });
    if (entities.Count<Sky>() == 0 && entities.Count<Light>() == 0)
        sources.push_back({.light = DefaultSun().light, .direction = DefaultSun().direction});
    std::ranges::stable_sort(sources, {}, [](const Source& source) {
        return std::pair(source.light.kind != LightKind::Directional, source.key);
    });
    if (sources.size() > Level::kMaxLights && !std::exchange(hasWarned, true))
        LogWarning("IndirectLight: only {} of the level's {} lights bounce; give the least important an Unbaked",
                   Level::kMaxLights, sources.size());
    sources.resize(Min(sources.size(), Level::kMaxLights));

    const Sky sky = SkyOf(entities);
    if (const auto small = sky.environment ? CopyOf(skies, sky.environment, ShrinkSky) : nullptr) {
        level.sky = *small;
        level.skyRotation = RoundedRotation(sky);
        sources.push_back({Source::Kind::Environment});
    } else {
        for (const Source::Kind kind : {Source::Kind::Zenith, Source::Kind::Horizon, Source::Kind::Ground})
            sources.push_back({kind});
    }
    sources.push_back({Source::Kind::Emission});
    for (Source& source : sources) {
        source.key = Key{source.key}.Add(source.kind).value;
        source.strength = StrengthOf(source, entities, sky);
    }
}

} // namespace xg::render::baking
