#include "file.h"

#include "../text.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>

namespace xg::importer::gltf {
namespace {

constexpr StringView kSupportedExtensions[] = {"EXT_meshopt_compression",    "EXT_texture_webp",
                                               "KHR_draco_mesh_compression", "KHR_lights_punctual",
                                               "KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
                                               "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
                                               "KHR_materials_transmission", "KHR_materials_unlit",
                                               "KHR_materials_volume",       "KHR_mesh_quantization",
                                               "KHR_meshopt_compression",    "KHR_texture_basisu",
                                               "KHR_texture_transform"};

enum class Component : uint32_t { Int8 = 5120, Uint8, Int16, Uint16, Uint32 = 5125, Float };

template <class T>
T Load(const uint8_t* from) {
    T value;
    std::memcpy(&value, from, sizeof(T));
    return value;
}

/// Calls work with a zero of the type that `json` names.
template <class Work>
void WithComponentType(const Json& json, Work&& work) {
    switch (Component{json.Whole()}) {
    case Component::Int8: return work(int8_t{});
    case Component::Uint8: return work(uint8_t{});
    case Component::Int16: return work(int16_t{});
    case Component::Uint16: return work(uint16_t{});
    case Component::Uint32: return work(uint32_t{});
    case Component::Float: return work(float{});
    }
    json.Reject("{} is not a component type", json.Whole());
}

struct Layout {
    Json componentType;
    bool normalized;
    size_t count, width;
    size_t stride; ///< zero when the items are packed
};

/// Reads the items that `owner` places in a view with its byteOffset.
template <class T>
std::vector<T> Unpack(Bytes view, const Json& owner, const Layout& layout) {
    std::vector<T> values;
    WithComponentType(layout.componentType, [&]<class Stored>(Stored) {
        if (std::is_integral_v<T> && !std::is_unsigned_v<Stored>)
            layout.componentType.Reject("expected an unsigned type");
        const size_t itemSize = layout.width * sizeof(Stored), stride = layout.stride ? layout.stride : itemSize;
        const uint64_t offset = owner["byteOffset"].Whole(0);
        if (stride < itemSize) owner.Reject("items of {} bytes do not fit a stride of {}", itemSize, stride);
        if (layout.count > 0 && offset + (layout.count - 1) * stride + itemSize > view.size())
            owner.Reject("{} items run past the {} bytes of their buffer view", layout.count, view.size());

        values.reserve(layout.count * layout.width);
        for (size_t item = 0; item < layout.count; ++item)
            for (size_t i = 0; i < layout.width; ++i)
                values.push_back(
                    static_cast<T>(Load<Stored>(view.data() + offset + item * stride + i * sizeof(Stored))));
        if constexpr (std::is_floating_point_v<T> && std::is_integral_v<Stored>) {
            if (layout.normalized)
                for (T& value : values) value = Max(value / static_cast<T>(std::numeric_limits<Stored>::max()), T(-1));
        }
    });
    return values;
}

/// Gives decompressed items the meaning that their accessor declares.
template <class T>
Items<T> Convert(const Items<float>& given, const Json& accessor, size_t width) {
    if (given.width != width) accessor.Reject("its compressed items have {} components, not {}", given.width, width);
    float full = 1;
    WithComponentType(accessor["componentType"], [&]<class Stored>(Stored) {
        if (std::is_integral_v<Stored>) full = static_cast<float>(std::numeric_limits<Stored>::max());
    });
    const bool normalized = accessor["normalized"].Flag();
    Items<T> items{given.count, width};
    for (const float value : given.values) {
        if constexpr (std::is_integral_v<T>) {
            if (!(value >= 0 && value <= UINT16_MAX)) accessor.Reject("{} is not the number of a joint", value);
            items.values.push_back(static_cast<T>(value));
        } else {
            items.values.push_back(normalized ? Max(value / full, -1.0f) : value);
        }
    }
    return items;
}

std::vector<uint8_t> DecodeDataUri(const Json& uri) {
    constexpr std::string_view kMarker = ";base64,";
    const std::string_view text = uri.Text();
    const size_t marker = text.find(kMarker);
    if (marker == std::string_view::npos) uri.Reject("a data URI must be in base64");
    std::vector<uint8_t> bytes;
    if (!AppendFromBase64(bytes, text.substr(marker + kMarker.size()))) uri.Reject("not valid base64");
    return bytes;
}

} // namespace

Container OpenContainer(Bytes source) {
    constexpr size_t kHeaderSize = 12, kChunkHeaderSize = 8;
    if (!AsText(source).StartsWith("glTF")) return {source, {}};
    if (source.size() < kHeaderSize || Load<uint32_t>(&source[8]) > source.size())
        Refuse(Code::InvalidData, "the GLB file is cut short");
    if (const auto version = Load<uint32_t>(&source[4]); version != 2)
        Refuse(Code::Unsupported, "GLB version {} is not supported, only 2", version);

    Container container;
    for (Bytes rest = source.Slice(0, Load<uint32_t>(&source[8])).Slice(kHeaderSize);
         rest.size() >= kChunkHeaderSize;) {
        const size_t size = Load<uint32_t>(rest.data());
        const Bytes chunk = rest.Slice(kChunkHeaderSize, size);
        if (chunk.size() != size) Refuse(Code::InvalidData, "a chunk runs past the end of the GLB file");
        if (AsText(rest.Slice(4, 4)) == "JSON" && container.json.empty()) container.json = chunk;
        if (AsText(rest.Slice(4, 3)) == "BIN" && container.binary.empty()) container.binary = chunk;
        rest = rest.Slice(kChunkHeaderSize + size);
    }
    if (container.json.empty()) Refuse(Code::InvalidData, "the GLB file has no JSON chunk");
    return container;
}

Array<String> CheckHeader(const Json& root) {
    if (const StringView version = root["asset"]["version"].Text(); !version.StartsWith("2."))
        Refuse(Code::Unsupported, "glTF version {} is not supported, only 2", version);
    Array<String> missing;
    for (const Json& name : root["extensionsRequired"].Items())
        if (std::count(std::begin(kSupportedExtensions), std::end(kSupportedExtensions), name.Text()) == 0)
            missing.Push(name.Text());
    return missing;
}

std::string DecodeUri(StringView text) {
    std::string path;
    for (size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<uint8_t>(text[at]);
        const StringView hex = text.Slice(at + 1, 2);
        if (uint8_t escaped = 0;
            byte == '%' && hex.size() == 2 && std::from_chars(hex.begin(), hex.end(), escaped, 16).ptr == hex.end()) {
            byte = escaped;
            at += 2;
        }
        path += byte == '\\' ? '/' : static_cast<char>(byte);
    }
    return path;
}

std::optional<std::string> PathOfUri(const Json& uri) {
    const StringView text = uri.Text();
    if (text.StartsWith("data:")) return std::nullopt;
    std::string path = DecodeUri(text);
    if (path.empty() || path[0] == '/' || path.find(':') < path.find('/') || path.find('\0') != std::string::npos)
        uri.Reject("'{}' is neither a relative path nor a data URI", text);
    return path;
}

Bytes File::ReadUri(const Json& uri) {
    if (const std::optional<std::string> path = PathOfUri(uri)) return job.Read(*path);
    job.Spend(uri.Text().size());
    return decodedUris.emplace_back(DecodeDataUri(uri));
}

Bytes File::ReadBuffer(const Json& index) {
    const Json buffer = index.In(root["buffers"]);
    if (const auto known = buffers.find(index.Whole()); known != buffers.end()) return known->second;
    const Bytes contents = buffer["uri"] ? ReadUri(buffer["uri"]) : binary;
    const uint32_t size = buffer["byteLength"].Whole();
    if (size > contents.size()) buffer.Reject("it declares {} bytes and has {}", size, contents.size());
    return buffers[index.Whole()] = contents.Slice(0, size);
}

Bytes File::ReadRange(const Json& view) {
    const Bytes buffer = ReadBuffer(view["buffer"]);
    const uint64_t offset = view["byteOffset"].Whole(0), size = view["byteLength"].Whole();
    if (offset + size > buffer.size()) view.Reject("it runs past the {} bytes of its buffer", buffer.size());
    return buffer.Slice(offset, size);
}

Bytes File::ReadView(const Json& index) {
    const Json view = index.In(root["bufferViews"]);
    Json packing = view["extensions"]["EXT_meshopt_compression"];
    if (!packing) packing = view["extensions"]["KHR_meshopt_compression"];
    if (!packing) return ReadRange(view);
    if (const auto known = unpackedViews.find(index.Whole()); known != unpackedViews.end()) return known->second;
    return unpackedViews.emplace(index.Whole(), UnpackMeshopt(job, packing, ReadRange(packing))).first->second;
}

template <class T>
Items<T> File::ReadAccessor(const Json& index, size_t fewest, size_t most) {
    const Json accessor = index.In(root["accessors"]);
    constexpr size_t kWidths[] = {1, 2, 3, 4, 16};
    constexpr size_t kMostItems = size_t{1} << 26, kMostUnbackedItems = size_t{1} << 22;
    Items<T> items{accessor["count"].Whole(),
                   kWidths[accessor["type"].Choice({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"})]};
    if (items.width < fewest || items.width > most)
        accessor["type"].Reject("expected items of {} components, and these have {}", most, items.width);
    const Json view = accessor["bufferView"];
    const auto given = unpacked.find(index.Whole());
    if (given != unpacked.end()) return Convert<T>(given->second, accessor, items.width);
    if (const size_t limit = view ? kMostItems : kMostUnbackedItems; items.count > limit)
        Refuse(Code::LimitExceeded, "{}: {} items are past the limit of {}", accessor.Path(), items.count, limit);
    job.Spend(items.count * items.width * sizeof(T));

    Layout layout{accessor["componentType"], accessor["normalized"].Flag(), items.count, items.width, 0};
    if (view) {
        layout.stride = view.In(root["bufferViews"])["byteStride"].Whole(0);
        items.values = Unpack<T>(ReadView(view), accessor, layout);
    }
    items.values.resize(items.count * items.width);

    if (const Json sparse = accessor["sparse"]) {
        layout.count = sparse["count"].Index(items.count + 1);
        layout.stride = 0;
        const Json indices = sparse["indices"], values = sparse["values"];
        const std::vector<T> changes = Unpack<T>(ReadView(values["bufferView"]), values, layout);
        const T* change = changes.data();
        for (const uint32_t place : Unpack<uint32_t>(ReadView(indices["bufferView"]), indices,
                                                     {indices["componentType"], false, layout.count, 1, 0})) {
            if (place >= items.count) indices.Reject("index {} is past the accessor's {} items", place, items.count);
            std::copy_n(change, items.width, &items.values[place * items.width]);
            change += items.width;
        }
    }
    return items;
}

Items<float> File::ReadFloats(const Json& index, size_t fewest, size_t most) {
    const Json accessor = index.In(root["accessors"]);
    Items<float> items = ReadAccessor<float>(index, fewest, most);
    for (const float value : items.values)
        if (!IsFinite(value)) accessor.Reject("it holds a number that is not finite");
    return items;
}

Items<uint32_t> File::ReadIntegers(const Json& index, size_t width) {
    return ReadAccessor<uint32_t>(index, width, width);
}

} // namespace xg::importer::gltf
