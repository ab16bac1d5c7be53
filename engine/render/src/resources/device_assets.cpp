#include "resources/device_assets.h"

#include "device/shader.h"

#include <xg/platform/system.h>

#include <algorithm>
#include <cmath>

namespace xg::render {
namespace {

using internal::TextureForm;

/// Long enough that what is spawned now and then is not loaded every time.
constexpr double kUnusedSecondsKept = 20;

/// How much may be kept that nothing uses.
uint64_t UnusedBytesKept(const gpu::AdapterFacts& adapter) {
    constexpr uint64_t kLeast = 32 << 20, kUsual = 256 << 20, kMost = 1024 << 20;
    return adapter.memory > 0 ? Clamp(adapter.memory / 8, kLeast, kMost) : kUsual;
}

std::vector<Box> JointBounds(const Mesh& mesh) {
    std::vector<Box> boxes;
    for (size_t vertex = 0; vertex < mesh.skin.size(); ++vertex) {
        const VertexSkin& skin = mesh.skin[vertex];
        for (int influence = 0; influence < 4; ++influence) {
            if (skin.weights[influence] == 0) continue;
            const size_t joint = skin.joints[influence];
            if (joint >= boxes.size()) boxes.resize(joint + 1);
            boxes[joint] = mesh.morphDeltas.empty() ? Merge(boxes[joint], mesh.vertices[vertex].position) : mesh.bounds;
        }
    }
    return boxes;
}

std::vector<Box> MorphReach(const Mesh& mesh) {
    std::vector<Box> boxes(mesh.morphWeights.size(), Box{{0, 0, 0}, {0, 0, 0}});
    for (size_t target = 0; target < boxes.size(); ++target)
        for (const MorphDelta& delta : mesh.morphDeltas.Slice(target * mesh.vertices.size(), mesh.vertices.size()))
            boxes[target] = Merge(boxes[target], delta.position.Xyz());
    return boxes;
}

bool WritesDepth(Span<const uint32_t> words) {
    // The numbers are those of the SPIR-V specification.
    constexpr uint32_t kFirstInstruction = 5, kExecutionModeOfThreeWords = 3 << 16 | 16, kDepthReplacing = 12;
    for (size_t at = kFirstInstruction; at < words.size(); at += words[at] >> 16)
        if (words[at] == kExecutionModeOfThreeWords && words[at + 2] == kDepthReplacing) return true;
    return false;
}

} // namespace

DeviceAssets::~DeviceAssets() {
    for (const auto& [name, shader] : std::get<Cache<DeviceShader>>(caches)) pipelines.Forget(shader->code);
}

void DeviceAssets::AdvanceClock(float gameSeconds) {
    const double realSeconds = NowSeconds();
    const double realStep = realSeconds - std::exchange(latestRealSeconds, realSeconds);
    const double gameStep = gameSeconds - std::exchange(latestGameSeconds, double{gameSeconds});
    if (frame++ > 0) now += std::isfinite(gameStep) ? Max(realStep, gameStep) : realStep;
}

void DeviceAssets::DropUnused() {
    // What the frame before asked for is in use, however long ago that was.
    const auto isUnused = [this](const auto& copy) { return copy.use_count() == 1 && copy->lastFrame + 1 < frame; };
    // An unused material keeps its textures, so each counts for its share of them.
    for (auto& [name, material] : std::get<Cache<DeviceMaterial>>(caches)) {
        material->bytes = sizeof(MaterialUniforms);
        if (!isUnused(material)) continue;
        for (const std::shared_ptr<DeviceTexture>& map : material->maps)
            if (map) material->bytes += map->bytes / static_cast<uint64_t>(map.use_count() - 1);
    }
    uint64_t unusedBytes = 0;
    ForEachCache([&]<class Copy>(Cache<Copy>& cache) {
        for (auto& [name, copy] : cache) {
            // Being held by a material is no use in itself, or its parts would be kept for twice as long.
            constexpr bool kIsPart = std::is_same_v<Copy, DeviceTexture> || std::is_same_v<Copy, DeviceShader>;
            if (!kIsPart && copy.use_count() > 1) NoteUse(*copy);
            if (isUnused(copy)) unusedBytes += copy->bytes;
        }
    });

    // Over the limit, what has been unused longest goes early.
    uint64_t lastFrameToGo = 0;
    if (const uint64_t limit = UnusedBytesKept(device.Facts()); unusedBytes > limit) {
        std::vector<std::pair<uint64_t, uint64_t>> framesAndBytes;
        ForEachCache([&](auto& cache) {
            for (auto& [name, copy] : cache)
                if (isUnused(copy)) framesAndBytes.emplace_back(copy->lastFrame, copy->bytes);
        });
        std::ranges::sort(framesAndBytes);
        for (auto next = framesAndBytes.begin(); unusedBytes > limit; ++next) {
            lastFrameToGo = next->first;
            unusedBytes -= next->second;
        }
    }

    ForEachCache([&]<class Copy>(Cache<Copy>& cache) {
        std::erase_if(cache, [&](const auto& entry) {
            const Copy& copy = *entry.second;
            const bool isDue = now - copy.lastUsed > kUnusedSecondsKept || copy.lastFrame <= lastFrameToGo;
            if (!isDue || !isUnused(entry.second)) return false;
            if constexpr (std::is_same_v<Copy, DeviceShader>) pipelines.Forget(copy.code);
            return true;
        });
    });
}

void DeviceAssets::BeginFrame(AssetLibrary& current, const Executor& threads, uint32_t anisotropy, float gameSeconds) {
    library = &current;
    executor = threads;
    AdvanceClock(gameSeconds);
    DropUnused();
    uploads.BeginFrame();

    bool changed = std::exchange(maxAnisotropy, anisotropy) != anisotropy;
    if (const uint64_t latest = library->Revision(); std::exchange(anyLoading, false) || latest != libraryRevision) {
        libraryRevision = latest;
        ForEachCache([&](auto& cache) {
            for (auto& [name, copy] : cache) changed |= Follow(*copy);
        });
    }
    if (changed) BindAllMaterials();
}

void DeviceAssets::PreferExactTextures(bool prefers) {
    const bool wanted = !prefers && readsBlocks;
    if (std::exchange(compresses, wanted) != wanted) BindAllMaterials();
}

void DeviceAssets::BindAllMaterials() {
    for (auto& [name, material] : std::get<Cache<DeviceMaterial>>(caches)) Bind(*material);
    ++revision;
}

gpu::TextureId DeviceAssets::Picture(AssetRef<Texture> name) {
    const std::shared_ptr<const TextureCopy> copy = CopyOf(*Get<DeviceTexture>(name), TextureForm::Spread, false);
    return copy ? copy->texture.Get() : gpu::TextureId();
}

gpu::TextureId DeviceAssets::Target(AssetRef<Texture> name, uint32_t width, uint32_t height) {
    std::shared_ptr<DeviceTexture>& entry = std::get<Cache<DeviceTexture>>(caches)[name.id];
    if (!entry) entry = std::make_shared<DeviceTexture>();
    NoteUse(*entry);
    if (entry->targetWidth == width && entry->targetHeight == height) return entry->target->texture.Get();

    *entry = {.target = std::make_shared<TextureCopy>(), .targetWidth = width, .targetHeight = height};
    NoteUse(*entry);
    entry->bytes = uint64_t{width} * height * gpu::BytesPerPixel(gpu::Format::Rgba8Srgb);
    entry->state = ResourceState::Ready;
    HeldTexture& texture = entry->target->texture;
    texture = MakeTexture(device, {.format = gpu::Format::Rgba8Srgb,
                                   .width = width,
                                   .height = height,
                                   .renderTarget = true,
                                   .name = name.Name()});
    if (texture) ClearForReading(device, {.colors = {{texture.Get()}}, .name = "clear"});
    BindAllMaterials();
    return texture.Get();
}

std::vector<AssetPin> DeviceAssets::Pin() {
    std::vector<AssetPin> pins;
    ForEachCache([&](auto& cache) {
        for (auto& [name, copy] : cache) {
            if (!copy->source) continue;
            xg_resource_retain(copy->source.Id());
            pins.emplace_back(copy->source.Id());
        }
    });
    return pins;
}

void DeviceAssets::Upload(DeviceTexture& copy) {
    std::ranges::fill(copy.forms, nullptr);
    copy.bytes = 0;
}

std::shared_ptr<const TextureCopy> DeviceAssets::CopyOf(DeviceTexture& texture, TextureForm wanted, bool mayWait) {
    if (texture.target) return texture.target;
    const Texture* source = texture.source.Get();
    if (!source || texture.state == ResourceState::Loading) return nullptr;
    const auto copyOf = [&](TextureForm form) -> auto& { return texture.forms[static_cast<size_t>(form)]; };
    const TextureForm asked = FormAtHand(*source, compresses ? wanted : ExactForm(wanted));
    if (copyOf(asked) && (mayWait || copyOf(asked)->firstMip == 0)) return copyOf(asked);

    // With no clear texel, one copy serves as both exact forms.
    const bool isAsSaved = asked == TextureForm::Spread && !internal::HasClearTexels(*source);
    const TextureForm form = isAsSaved ? TextureForm::Saved : asked;
    std::shared_ptr<TextureCopy>& copy = copyOf(form);
    if (!copy) {
        copy = uploads.Start(texture.source, form, texture.name, mayWait);
        texture.bytes += copy->bytes;
    }
    if (!mayWait) uploads.Finish(*copy);
    copyOf(asked) = copy;
    return copy;
}

void DeviceAssets::Upload(DeviceShader& copy) {
    const Shader* shader = copy.source.Get();
    if (!shader) return;
    pipelines.Forget(copy.code);
    copy.code.assign(shader->code.begin(), shader->code.end());
    copy.writesDepth = false;
    copy.parameters = {};
    const Result<gpu::Shader> read = gpu::ReadShader(copy.code); // this checks every instruction's length
    if (!read) return;
    const uint32_t slot = read->stage == gpu::Stage::Vertex ? kVertexParameterUniforms : kFragmentParameterUniforms;
    copy.writesDepth = WritesDepth(read->spirv);
    copy.parameters = {read->spirv, slot, read->needs.uniformBytes[slot]};
}

void DeviceAssets::Upload(DeviceMesh& copy) {
    const Mesh* mesh = copy.source.Get();
    if (!mesh) return;
    const StringView name = xg_asset_id_name(copy.name);
    copy.vertices = MakeBuffer(device, gpu::BufferUsage::Vertex, AsBytes(mesh->vertices), name);
    copy.indices = MakeBuffer(device, gpu::BufferUsage::Index, AsBytes(mesh->indices), name);
    copy.skin = MakeBuffer(device, gpu::BufferUsage::Vertex, AsBytes(mesh->skin), name);
    copy.bytes = AsBytes(mesh->vertices).size() + AsBytes(mesh->indices).size() + AsBytes(mesh->skin).size() +
                 AsBytes(mesh->morphDeltas).size();
    copy.morphs = {};
    if (!mesh->morphDeltas.empty()) {
        const Vec4 heading{static_cast<float>(mesh->vertices.size())};
        Array<uint8_t> bytes(BytesOf(heading));
        bytes.Append(AsBytes(mesh->morphDeltas));
        copy.morphs = MakeBuffer(device, gpu::BufferUsage::Storage, bytes, name);
    }
    copy.primitives.clear();
    if (copy.vertices && copy.indices) copy.primitives.assign(mesh->primitives.begin(), mesh->primitives.end());
    copy.bounds = mesh->bounds;
    copy.jointBounds = JointBounds(*mesh);
    copy.morphWeights.assign(mesh->morphWeights.begin(), mesh->morphWeights.end());
    copy.morphReach = MorphReach(*mesh);
    copy.SetLevels(*mesh);
}

void DeviceAssets::Upload(DeviceEnvironment& copy) {
    if (copy.state != ResourceState::Ready) return;
    copy.maps = FilterEnvironment(device, *copy.source, executor);
    if (const Result<gpu::TextureDesc> cube = device.Describe(copy.maps.reflections.Get()))
        copy.bytes = uint64_t{cube->width} * cube->height * cube->layers * gpu::BytesPerPixel(cube->format) * 4 / 3;
}

} // namespace xg::render
