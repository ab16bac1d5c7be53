// The device's copies of a library's assets. They follow reloads, and go a while after their last user.
#pragma once

#include "resources/occluder_shape.h"
#include "resources/pipelines.h"
#include "resources/shader_data.h"
#include "resources/shader_parameters.h"
#include "resources/sky_maps.h"
#include "resources/texture_uploads.h"

#include <xg/assets/library.h>
#include <xg/assets/model.h>

#include <memory>
#include <set>
#include <tuple>
#include <unordered_map>

namespace xg::render {

template <class T>
struct DeviceAsset {
    using Source = T;

    AssetId name{};
    Handle<const T> source;
    ResourceState state = ResourceState::Loading; ///< of the source, when it was copied
    uint32_t version = 0;
    double lastUsed = 0; ///< on the clock of its DeviceAssets
    uint64_t lastFrame = 0;
    uint64_t bytes = 0; ///< roughly, on the device
};

struct DeviceTexture : DeviceAsset<Texture> {
    std::shared_ptr<TextureCopy> forms[internal::kTextureFormCount]; ///< each is copied when it is first used
    std::shared_ptr<TextureCopy> target; ///< set when a camera or the canvas draws it, and there is no source
    uint32_t targetWidth = 0, targetHeight = 0;
};

struct DeviceShader : DeviceAsset<Shader> {
    std::vector<uint8_t> code;
    bool writesDepth = false;
    ParameterBlock parameters;
};

struct DeviceMaterial : DeviceAsset<Material> {
    /// The map in one of the places that a shader has for them.
    struct Seat {
        TextureBinding binding;
        internal::TextureForm form{};
        int32_t extraKind = -1; ///< an ExtraMap::Kind, or -1
    };

    Material value;
    Seat seats[kMapPlaceCount];
    std::shared_ptr<DeviceTexture> maps[kMapPlaceCount];
    std::shared_ptr<DeviceShader> shader, vertexShader;
    std::vector<std::string> parameterNames;
    std::set<std::string> unreadNames; ///< each is logged once
    HeldBuffer uniforms;
    // These are empty for a plain material.
    GrowingBuffer layers{gpu::BufferUsage::Uniform, "layers"};
    GrowingBuffer vertexParameters{gpu::BufferUsage::Uniform, "parameters"};
    GrowingBuffer fragmentParameters{gpu::BufferUsage::Uniform, "parameters"};
    std::shared_ptr<const TextureCopy> copies[kMapPlaceCount]; ///< null for a map that is not there
    gpu::TextureId textures[kMapPlaceCount] = {};
    gpu::SamplerId samplers[kMapPlaceCount] = {};

    MaterialProgram Program() const;
    bool Transmits() const { return value.transmission > 0 && !value.unlit; }
    /// Then it is drawn after the sky, from far to near, and casts no shadow.
    bool IsSeenThrough() const { return value.alphaMode == AlphaMode::Blend || Transmits(); }
    /// Those that have reached the device.
    gpu::MipRange MipsOf(uint32_t map) const { return {copies[map] ? copies[map]->firstMip : 0}; }
};

struct DeviceMesh : DeviceAsset<Mesh> {
    HeldBuffer vertices, indices, skin, morphs;
    std::vector<Primitive> primitives; ///< none if the mesh cannot be drawn
    Box bounds;
    std::vector<Box> jointBounds; ///< around the vertices that each joint moves
    std::vector<float> morphWeights;
    std::vector<Box> morphReach; ///< around the offsets of each target
    uint32_t lodCount = 1;
    float lodErrors[kMaxLodsInAll] = {}; ///< as shares of the bounding radius
    uint32_t lodTriangles[kMaxLodsInAll] = {};
    std::vector<MeshLod> ranges;                           ///< by level, then by primitive
    std::unordered_map<uint64_t, OccluderShape> occluders; ///< by range

    bool Deforms() const { return skin || morphs; }
    const MeshLod& RangeOf(uint32_t primitive, uint32_t lod) const {
        return ranges[lod * primitives.size() + primitive];
    }

    // mesh_levels.cpp
    void SetLevels(const Mesh& mesh);
    /// Made when it is first asked for.
    const OccluderShape& OccluderOf(uint32_t primitive, uint32_t lod);
};

struct DeviceEnvironment : DeviceAsset<Environment> {
    SkyMaps maps;
};

/// Read in place, for its inverse bind matrices.
struct DeviceModel : DeviceAsset<Model> {};

/// Keeps an asset of any type loaded.
using AssetPin = Handle<char>;

class DeviceAssets {
public:
    DeviceAssets(gpu::DeviceRef owner, Pipelines& pipelineCache, gpu::TextureId whiteTexture, bool waitForLoads)
        : device(owner), pipelines(pipelineCache), white(whiteTexture), waits(waitForLoads),
          uploads(owner, !waitForLoads) {}
    ~DeviceAssets();
    DeviceAssets(const DeviceAssets&) = delete;
    DeviceAssets& operator=(const DeviceAssets&) = delete;

    /// Drops what is unused and old or in the way, and copies what has loaded or changed.
    void BeginFrame(AssetLibrary& current, const Executor& threads, uint32_t anisotropy, float gameSeconds);

    /// Whether materials draw from the exact pixels, where a picture has them, and not from its blocks.
    void PreferExactTextures(bool prefers);

    template <class Copy>
    const std::shared_ptr<Copy>& Get(AssetRef<typename Copy::Source> name);

    /// The exact picture, for drawing in 2D. Null while it loads.
    gpu::TextureId Picture(AssetRef<Texture> name);
    /// Makes the texture of this name a render target.
    gpu::TextureId Target(AssetRef<Texture> name, uint32_t width, uint32_t height);

    /// Rises when a mesh or a material that was handed out changes.
    uint64_t Revision() const { return revision; }
    std::vector<AssetPin> Pin();

private:
    template <class Copy>
    using Cache = std::unordered_map<AssetId, std::shared_ptr<Copy>>;

    template <class Visit>
    void ForEachCache(Visit visit) {
        std::apply([&](auto&... cache) { (visit(cache), ...); }, caches);
    }
    template <class Copy>
    bool Follow(Copy& copy);
    template <class T>
    void NoteUse(DeviceAsset<T>& copy) const {
        copy.lastUsed = now;
        copy.lastFrame = frame;
    }
    void AdvanceClock(float gameSeconds);
    void DropUnused();

    void Upload(DeviceTexture& copy);
    void Upload(DeviceShader& copy);
    void Upload(DeviceMaterial& copy);
    void Upload(DeviceMesh& copy);
    void Upload(DeviceEnvironment& copy);
    void Upload(DeviceModel&) {}
    std::shared_ptr<const TextureCopy> CopyOf(DeviceTexture& texture, internal::TextureForm wanted, bool mayWait);
    void Bind(DeviceMaterial& material);
    void BindAllMaterials();

    gpu::DeviceRef device;
    Pipelines& pipelines;
    gpu::TextureId white;
    bool waits;
    TextureUploads uploads;
    AssetLibrary* library = nullptr;
    Executor executor;
    uint32_t maxAnisotropy = 1;
    const bool readsBlocks = device.Abilities().compressedTextures;
    bool compresses = readsBlocks;
    uint64_t libraryRevision = 0, revision = 0;
    bool anyLoading = false;
    /// Each frame adds the time that has passed for the player or in the game, whichever is more.
    double now = 0, latestRealSeconds = 0, latestGameSeconds = 0;
    uint64_t frame = 0;
    // Materials come last, since copying one may add to the caches before it.
    std::tuple<Cache<DeviceTexture>, Cache<DeviceShader>, Cache<DeviceMesh>, Cache<DeviceEnvironment>,
               Cache<DeviceModel>, Cache<DeviceMaterial>>
        caches;
};

template <class Copy>
const std::shared_ptr<Copy>& DeviceAssets::Get(AssetRef<typename Copy::Source> name) {
    std::shared_ptr<Copy>& copy = std::get<Cache<Copy>>(caches)[name.id];
    if (!copy) {
        copy = std::make_shared<Copy>();
        copy->name = name.id;
        copy->source = library->Request(name);
        if (waits) (void)copy->source.Wait(); // the library logs a failure
        if (!Follow(*copy)) Upload(*copy);    // its placeholder
    }
    NoteUse(*copy);
    return copy;
}

template <class Copy>
bool DeviceAssets::Follow(Copy& copy) {
    if (!copy.source) return false;
    const ResourceStatus status = copy.source.Status();
    anyLoading |= status.state == ResourceState::Loading;
    if (status.version == copy.version && (copy.version > 0 || status.state == copy.state)) return false;
    copy.state = status.state;
    copy.version = status.version;
    Upload(copy);
    return true;
}

} // namespace xg::render
