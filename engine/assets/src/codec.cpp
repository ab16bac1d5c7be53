#include "codec.h"

#include "asset_kinds.h"
#include "byte_stream.h"
#include "mips.h"
#include "names.h"
#include "validate.h"

#include <xg/base/log.h>

namespace xg::assets {
namespace {

// Each layout is written once, for both directions. Changing one means raising kCookedVersion.

void Transfer(auto& s, StringView& text) { s(text); } // so that a list of them is stored one by one
void Transfer(auto& s, Texture& t) { s(t.width, t.height, t.format, t.mipCount, t.pixels, t.blocks); }
void Transfer(auto& s, Environment& e) { s(e.width, e.height, e.radiance); }
void Transfer(auto& s, Shader& shader) { s(shader.code); }
void Transfer(auto& s, Font& font) { s(font.family, font.file); }
void Transfer(auto& s, TextureSampler& t) { s(t.wrapU, t.wrapV, t.magnify, t.minify, t.betweenMips, t.useMips); }
void Transfer(auto& s, TextureBinding& b) { s(b.texture, b.sampler, b.uvSet, b.offset, b.scale, b.rotation); }
void Transfer(auto& s, ExtraMap& map) { s(map.kind, map.binding); }
void Transfer(auto& s, Material& m) {
    s(m.baseColor, m.metallic, m.roughness, m.emissive, m.normalScale, m.occlusionStrength, m.alphaMode, m.alphaCutoff);
    s(m.doubleSided, m.unlit, m.shader, m.parameters);
    for (const auto map : kMaterialMaps) s(m.*map);
    if (s.HasEnded()) return; // as older files do
    s(m.vertexShader, m.vertexReach, m.parameterNames, m.extraMaps);
    s(m.clearCoat, m.clearCoatRoughness, m.clearCoatNormalScale);
    s(m.transmission, m.thickness, m.refractiveIndex, m.absorption);
}
void Transfer(auto& s, Primitive& p) { s(p.material, p.topology, p.lodCount, p.lods); }
void Transfer(auto& s, Mesh& m) {
    s(m.vertices, m.indices, m.primitives, m.skin, m.morphDeltas, m.morphWeights, m.bounds);
    s.IfAny(m.furtherLods);
}
void Transfer(auto& s, ModelNode& n) {
    s(n.name, n.parent, n.pose, n.mesh, n.skin, n.camera, n.light, n.firstWeight, n.weightCount);
}
void Transfer(auto& s, Skin& skin) { s(skin.joints, skin.inverseBinds); }
void Transfer(auto& s, Channel& c) { s(c.node, c.target, c.interpolation, c.times, c.values); }
void Transfer(auto& s, Clip& clip) { s(clip.name, clip.duration, clip.channels); }
void Transfer(auto& s, ModelCamera& c) {
    s(c.orthographic, c.verticalFieldOfView, c.halfHeight, c.aspect, c.zNear, c.zFar);
}
void Transfer(auto& s, Model& m) { s(m.nodes, m.skins, m.clips, m.cameras, m.lights, m.morphWeights, m.bounds); }

/// Other types are stored as they lie in memory.
template <class T>
concept HasLayout = requires(void (&stream)(...), T& value) { Transfer(stream, value); };

struct Encoder {
    ByteWriter out;

    void operator()(const auto&... fields) { (Field(fields), ...); }

    static bool HasEnded() { return false; }
    /// For a list at the very end, which older files lack.
    void IfAny(const auto& items) {
        if (!items.empty()) Field(items);
    }

    void Field(StringView text) { out.Text(text); }
    void Field(const TextureBlocks* const& blocks) {
        if (blocks) (*this)(blocks->values, blocks->blended, blocks->normals);
    }
    template <class T>
    void Field(const AssetRef<T>& ref) {
        out.Text(ref.Name());
    }
    template <class T>
    void Field(const Span<const T>& items) {
        if constexpr (HasLayout<T>) {
            out.Value(uint64_t{items.size()});
            for (const T& item : items) Field(item);
        } else {
            out.Items(items);
        }
    }
    template <class T>
    void Field(const T& value) {
        if constexpr (HasLayout<T>) {
            Transfer(*this, const_cast<T&>(value));
        } else {
            out.Value(value);
        }
    }
};

/// Gives the asset that `name` means inside `file`, and lists it among the references.
AssetId Refer(DecodedAsset& referrer, std::string_view file, AssetKind kind, StringView name) {
    if (!MayReach(file, name)) {
        LogWarning("{}: {} is outside its folder, and is not read", StringView(file), name);
        name = kind == kAssetKind<Texture> ? "builtin:missing" : "";
    }
    const AssetId id = xg_asset_id_from_name(ResolveName(file, name));
    if (id != AssetId()) referrer.references.push_back({kind, id});
    return id;
}

struct Decoder {
    CookedReader in;
    std::string_view file;
    DecodedAsset result;

    void operator()(auto&... fields) { (Field(fields), ...); }

    bool HasEnded() const { return in.Remaining() == 0; }
    void IfAny(auto& items) {
        if (in.Remaining() > 0) Field(items);
    }

    template <class T>
    Span<T> Allocate(size_t count) {
        const auto items = std::make_shared<std::vector<T>>(count);
        result.storage.push_back(items);
        return *items;
    }

    void Field(StringView& text) { in.Text(text); }
    void Field(const TextureBlocks*& blocks) {
        if (in.Remaining() == 0) return;
        TextureBlocks& stored = Allocate<TextureBlocks>(1)[0];
        (*this)(stored.values, stored.blended, stored.normals);
        blocks = &stored;
    }
    void Field(bool& flag) {
        uint8_t stored = 0;
        in.Value(stored);
        flag = stored != 0;
    }
    template <class T>
    void Field(AssetRef<T>& ref) {
        StringView name;
        in.Text(name);
        ref = AssetRef<T>(Refer(result, file, kAssetKind<T>, name));
    }
    template <class T>
    void Field(Span<const T>& items) {
        if constexpr (HasLayout<T>) {
            const Span<T> decoded = Allocate<T>(in.Count());
            for (T& item : decoded) Field(item);
            items = decoded;
        } else {
            in.Items(items);
        }
    }
    template <class T>
    void Field(T& value) {
        if constexpr (HasLayout<T>) {
            Transfer(*this, value);
        } else {
            in.Value(value);
        }
    }
};

using Encoded = Result<std::vector<uint8_t>>;

template <class T>
Encoded EncodeValid(const T& asset) {
    XG_TRY(Validate(asset));
    Encoder encoder;
    encoder(asset);
    return std::move(encoder.out.bytes);
}

Encoded Complete(const auto& asset) { return EncodeValid(asset); }

Encoded Complete(Texture texture) {
    if (texture.mipCount != 0) return EncodeValid(texture);
    texture.mipCount = 1;
    XG_TRY(Validate(texture));
    std::vector<uint8_t> chain;
    return EncodeValid(WithMips(texture, chain));
}

Encoded Complete(Mesh mesh) {
    Primitive whole;
    whole.lods[0].indexCount = static_cast<uint32_t>(mesh.indices.size());
    if (mesh.primitives.empty() && !mesh.indices.empty()) mesh.primitives = {&whole, 1};
    if (mesh.bounds.IsEmpty()) mesh.bounds = MeasureBounds(mesh);
    return EncodeValid(mesh);
}

Result<DecodedAsset> DecodeWithTable(const AssetKindTable& table, Bytes bytes, std::string_view file) {
    DecodedAsset result;
    const auto refer = [&](AssetKind kind, StringView name) { return Refer(result, file, kind, name); };
    const CookedAsset cooked{.bytes = bytes, .refer = refer};
    XG_TRY(table.load(&cooked, &result.value));
    result.storage.emplace_back(result.value, table.destroy);
    return result;
}

} // namespace

Encoded EncodeEngines(AssetKind kind, const void* asset) {
    return WithType(kind, [&]<class T>() { return Complete(*static_cast<const T*>(asset)); });
}

Encoded Encode(const KindEntry& kind, const void* asset) {
    if (kind.id == kAssetKind<Texture>) {
        // Code that copies a loaded texture and gives it other pixels still points at the blocks of the old ones.
        Texture texture = *static_cast<const Texture*>(asset);
        if (!texture.pixels.empty()) texture.blocks = nullptr;
        return Complete(texture);
    }
    if (kind.IsEngines()) return EncodeEngines(kind.id, asset);
    if (!kind.table.encode)
        return Fail(Code::Unsupported, "the asset kind \"{}\" has no Encode, so only its own files can make one",
                    kind.name);
    Array<uint8_t> encoded;
    XG_TRY(kind.table.encode(asset, &encoded));
    return std::vector<uint8_t>(encoded.begin(), encoded.end());
}

Result<DecodedAsset> Decode(const KindEntry& kind, Bytes bytes, std::string_view file) {
    if (!kind.IsEngines()) return DecodeWithTable(kind.table, bytes, file);
    return WithType(kind.id, [&]<class T>() -> Result<DecodedAsset> {
        Decoder decoder{CookedReader(bytes), file};
        T& asset = decoder.Allocate<T>(1)[0];
        decoder(asset);
        if (!decoder.in.Ok()) return Fail(Code::InvalidData, "the {} is cut short", kind.name);
        XG_TRY(Validate(asset));
        decoder.result.value = &asset;
        return std::move(decoder.result);
    });
}

} // namespace xg::assets
