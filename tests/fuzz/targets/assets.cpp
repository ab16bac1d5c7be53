#include "fuzz.h"

#include <xg/assets.h>
#include <xg/assets/find_file.h>
#include <xg/base/utf16.h>
#include <xg/platform/path.h>
#include <xg/render/device.h>

namespace fuzz {
namespace {

// Each reads an asset as its users do, trusting what loading has checked.

void Use(const Model& model) {
    std::vector<NodePose> poses(model.nodes.size());
    std::vector<Mat4> matrices(poses.size());
    std::vector<float> weights(model.morphWeights.size());
    for (const Clip& clip : model.clips)
        for (const float time : {-1.0f, 0.5f, clip.duration}) SampleClip(model, clip, time, poses, weights);
    ComposeNodes(model, poses, matrices);
    for (const Skin& skin : model.skins)
        for (size_t joint = 0; joint < skin.joints.size(); ++joint)
            matrices.at(skin.joints[joint]) = skin.inverseBinds[joint];
}

void Use(const Mesh& mesh) {
    for (const Primitive& primitive : mesh.primitives)
        for (const MeshLod& lod : Span<const MeshLod>(primitive.lods, primitive.lodCount))
            for (uint32_t at = 0; at < lod.indexCount; ++at)
                Touch(AsBytes(Span(&mesh.vertices[mesh.indices[lod.firstIndex + at]].position, 1)));
    for (const FurtherLod& further : mesh.furtherLods)
        for (uint32_t at = 0; at < further.lod.indexCount; ++at)
            Touch(AsBytes(Span(&mesh.vertices[mesh.indices[further.lod.firstIndex + at]].position, 1)));
}

void Use(const Shader& shader) {
    static const gpu::Device device = *gpu::Device::Open({.backend = "none"});
    if (const auto pipeline = device.CreatePipeline({.vertexShader = shader.code})) device.Destroy(*pipeline);
}

void Use(const Texture& texture) {
    Touch(texture.pixels.Slice(texture.MipOffset(texture.mipCount - 1)));
    if (!texture.blocks) return;
    for (const Bytes form : {texture.blocks->values, texture.blocks->blended, texture.blocks->normals}) Touch(form);
}
void Use(const Environment& sky) { Touch(AsBytes(Span(&sky.radiance[size_t{sky.width} * sky.height - 1], 1))); }
void Use(const Material& material) { Touch(AsBytes(material.shader.Name())); }

template <class... T>
void LoadAndUse(const AssetLibrary& library, AssetId id, AssetKind kind) {
    const auto use = [](const auto& loaded) {
        if (loaded) Use(**loaded);
    };
    ((kind == kAssetKind<T> ? use(library.Load<T>(StringView(xg_asset_id_name(id)))) : void()), ...);
}

StringView ExtensionFor(StringView text) {
    if (text.StartsWith("glTF")) return ".glb";
    if (text.StartsWith("BM")) return ".bmp";
    if (text.StartsWith("\xabKTX")) return ".ktx2";
    if (text.StartsWith("#?")) return ".hdr";
    return text.Contains("\"asset\"") ? ".gltf" : ".json";
}

const Importer& TheImporter() {
    static const Module module = *Module::Load("import");
    return **module.Find<Importer>();
}

/// The only other file is "a.mtl".
void Import(StringView extension, Bytes source, Bytes materialLibrary = {}) {
    const AssetLibrary library({.root = ProjectFolder(), .useCache = false, .importModule = ""});
    const auto emit = [&](StringView part, AssetKind kind, const void* asset) {
        ResourceId added{};
        const Code code = xg_assets_add(library.Id(), kind, Format("fuzz:{}", part), asset, &added);
        xg_resource_release(added);
        return code;
    };
    const auto read = [&](StringView path, Bytes* contents) -> Code {
        if (!path.EndsWith("a.mtl")) return Fail(Code::NotFound, "there are no other files");
        *contents = path.StartsWith(kFindFilePrefix) ? AsBytes(StringView("a.mtl")) : materialLibrary;
        return Code::Ok;
    };
    const auto warn = [](StringView) {};
    const ImportJob job{
        .fileName = "fuzz", .extension = extension, .source = source, .read = read, .emit = emit, .warn = warn};
    (void)TheImporter().import(&job);
}

} // namespace

void FuzzCooked(Bytes input) {
    const String path = Scratch("fuzz.glb.cooked", input);
    const AssetLibrary library({.root = ParentPath(path), .useCache = false, .importModule = ""});
    (void)library.List("fuzz.glb", [&](AssetId id, AssetKind kind) {
        LoadAndUse<Model, Mesh, Shader, Texture, Environment, Material>(library, id, kind);
    });
}

/// The importers that are the engine's own: glTF, Radiance, BMP, KTX2 and materials.
void FuzzImport(Bytes input) {
    Import(ExtensionFor(AsText(input)), input);
    ModelSummary summary;
    (void)TheImporter().summarizeGltf(input, &summary);
}

/// Only a file with geometry goes to Assimp.
void FuzzFbx(Bytes input) {
    const StringView text = AsText(input);
    if (!text.Contains("Geometry") && !LooksLikeUtf16(text)) Import(".fbx", input);
}

/// The material library of a triangle.
void FuzzObj(Bytes input) {
    Import(".obj", AsBytes(StringView("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")), input);
}

} // namespace fuzz
