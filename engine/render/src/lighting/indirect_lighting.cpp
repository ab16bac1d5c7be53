#include "lighting/indirect_lighting.h"

#include "baking/bake_store.h"
#include "resources/shader_data.h"

#include <xg/render/light_baking.h>

#include <algorithm>
#include <thread>

namespace xg::render {

static_assert(sizeof(LightingUniforms::cubes) == baking::ReflectionCube::kMost * sizeof(LightingUniforms::Cube));

void IndirectLighting::Update(float gameSeconds, const Sky& sky) {
    LightBaking* place = world.Find<LightBaking>();
    NoteChanges(gameSeconds, sky);
    if (job && job->result.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        const std::unique_ptr<Job> done = std::move(job);
        if (std::optional<baking::Bake> made = done->result.get()) Show(std::move(*made), done->level);
    }
    // In play a bake is left to finish, or a level that keeps changing would never get one.
    if (isLevelUnread && (!job || gameSeconds == 0))
        FollowLevel(waits && !(place && place->neverWaits), place ? place->cookedFolder.View() : StringView());
    if (place) place->isBaking = job || isLevelUnread;
    Relight(sky);
}

void IndirectLighting::NoteChanges(float gameSeconds, const Sky& sky) {
    const LevelWatch::Change change = watch.Update(gameSeconds);
    if (change == LevelWatch::Change::Most) {
        job.reset();
        Hide();
    }
    const uint64_t key = baking::KeyOfSettings(entities), revision = world.Get<AssetLibrary>().Revision();
    isLevelUnread |= change != LevelWatch::Change::None;
    isLevelUnread |= std::exchange(settingsKey, key) != key;
    isLevelUnread |= std::exchange(libraryRevision, revision) != revision;

    // A lamp that blinks is not worth a bake each time.
    constexpr float kSecondsOfPatience = 3;
    if (!bake || job || baking::ReflectionsSuit(*bake, CurrentStrengths(sky))) {
        reflectionsSuitedAt = gameSeconds;
    } else if (gameSeconds == 0 || Abs(gameSeconds - reflectionsSuitedAt) > kSecondsOfPatience) {
        isLevelUnread = areReflectionsDue = true;
    }
}

void IndirectLighting::FollowLevel(bool mayWait, StringView cookedFolder) {
    std::optional<baking::Level> level = reader.Read(waits, [this](Entity entity) { return watch.IsStill(entity); });
    if (!level) return;
    isLevelUnread = false;
    const bool isShown = bake && bake->key == level->key && shownTexelKey == level->texelKey;
    if (!std::exchange(areReflectionsDue, false) && isShown) {
        if (sources.size() == level->sources.size()) sources = level->sources; // their entities may be others
        job.reset();
        return;
    }
    if (job && job->level.key == level->key && job->level.texelKey == level->texelKey) return;
    const bool wasBaking = job != nullptr;
    job.reset();
    if (std::optional<baking::Bake> found = baking::FindBake(*level, cookedFolder))
        return Show(std::move(*found), *level);

    const uint32_t threads = std::thread::hardware_concurrency();
    if (mayWait || level->pieces.empty()) return Show(*baking::BakeAndCache(*level, {threads}), *level);
    if (!bake)
        if (std::optional<baking::Bake> similar = baking::FindSimilarBake(*level, cookedFolder))
            Show(std::move(*similar), *level);
    if (!wasBaking)
        LogInfo("{}", bake ? "the level has changed, so its indirect light is out of date until it has been baked again"
                           : "baking indirect light; the level is drawn without it meanwhile");
    job = std::make_unique<Job>();
    job->level = std::move(*level);
    job->result = std::async(std::launch::async, [&started = *job, threads] {
        return baking::BakeAndCache(started.level, {threads / 2, &started.isCancelled});
    });
}

void IndirectLighting::Hide() {
    bake.reset();
    sources.clear();
    probes = {};
    cubes = {};
}

void IndirectLighting::Show(baking::Bake made, const baking::Level& level) {
    using baking::ReflectionCube;
    Hide();
    bake = std::move(made);
    std::vector<baking::Source> unmatched = level.sources;
    for (const uint64_t key : bake->sourceKeys) {
        const auto found = std::ranges::find(unmatched, key, &baking::Source::key);
        sources.push_back(found != unmatched.end() ? *found : baking::Source{.light = {.intensity = 0}});
        if (found != unmatched.end()) unmatched.erase(found);
    }
    shownTexelKey = level.texelKey;
    strengths = bake->strengths;
    bake->Sum(strengths, lights);
    bakedBrightness.clear();
    for (const ReflectionCube& cube : bake->cubes) bakedBrightness.push_back(BrightnessAt(cube));

    Array<uint8_t> bytes(AsBytes(bake->probes));
    bytes.Append(AsBytes(lights));
    probes = MakeBuffer(device, gpu::BufferUsage::Storage, bytes, "light probes");
    if (bake->cubes.empty()) return;
    cubes = MakeTexture(device, {.format = gpu::Format::Rgba16F,
                                 .width = ReflectionCube::kSide,
                                 .height = ReflectionCube::kSide,
                                 .kind = gpu::TextureKind::CubeArray,
                                 .layers = static_cast<uint32_t>(6 * bake->cubes.size()),
                                 .mips = ReflectionCube::kMips,
                                 .data = AsBytes(bake->cubeTexels),
                                 .name = "reflection probes"});
    bake->cubeTexels = std::vector<uint16_t>();
}

std::vector<Vec3> IndirectLighting::CurrentStrengths(const Sky& sky) const {
    std::vector<Vec3> current;
    for (const baking::Source& source : sources)
        current.push_back(source.entity && watch.Moves(source.entity) ? Vec3{} : StrengthOf(source, entities, sky));
    return current;
}

void IndirectLighting::Relight(const Sky& sky) {
    if (!probes) return;
    std::vector<Vec3> current = CurrentStrengths(sky);
    if (current == strengths) return;
    strengths = std::move(current);
    bake->Sum(strengths, lights);
    device.Update(probes.Get(), static_cast<uint32_t>(AsBytes(bake->probes).size()), AsBytes(lights));
}

Vec3 IndirectLighting::BrightnessAt(const baking::ReflectionCube& cube) const {
    Vec3 sum{1e-6f, 1e-6f, 1e-6f};
    for (const Float4 light : lights[cube.probe].sides) sum += Vec3{light[0], light[1], light[2]};
    return sum;
}

void IndirectLighting::Describe(LightingUniforms& uniforms) const {
    if (!probes) return;
    const baking::Grid& grid = bake->grid;
    const float intensity = entities.Get<IndirectLight>(baking::FirstWith<IndirectLight>(entities))->intensity;
    uniforms.gridOrigin = grid.origin;
    uniforms.cellsPerMetre = 1 / grid.spacing;
    uniforms.gridCounts = {float(grid.counts[0]), float(grid.counts[1]), float(grid.counts[2])};
    uniforms.indirectIntensity = intensity > 0 ? Min(intensity, 1e4f) : 0;
    for (size_t index = 0; index < bake->cubes.size(); ++index) {
        const baking::ReflectionCube& cube = bake->cubes[index];
        // A cube is as much dimmer or brighter as the light where it stands has become.
        const Vec3 scale = BrightnessAt(cube) / bakedBrightness[index] * uniforms.indirectIntensity;
        uniforms.cubes[index] = {Extend(cube.position), Extend(cube.room.min), Extend(cube.room.max), Extend(scale)};
    }
}

} // namespace xg::render
