#include "parts.h"

#include <algorithm>
#include <numeric>

namespace xg::importer::gltf {
namespace {

Vec3 ToVec3(const float* v) { return {v[0], v[1], v[2]}; }

/// Turns any mode into a list. Indices that do not complete a line or a triangle are dropped.
void Unroll(PrimitiveMode mode, std::vector<uint32_t> in, Geometry& geometry) {
    geometry.topology = mode == PrimitiveMode::Points     ? Topology::Points
                        : mode < PrimitiveMode::Triangles ? Topology::Lines
                                                          : Topology::Triangles;
    std::vector<uint32_t>& out = geometry.indices;
    if (mode == PrimitiveMode::LineLoop && in.size() > 1) in.push_back(in[0]);
    if (mode == PrimitiveMode::LineLoop || mode == PrimitiveMode::LineStrip) {
        for (size_t i = 0; i + 1 < in.size(); ++i) out.insert(out.end(), {in[i], in[i + 1]});
    } else if (mode == PrimitiveMode::TriangleStrip) {
        for (size_t i = 0; i + 2 < in.size(); ++i) out.insert(out.end(), {in[i], in[i + 1 + i % 2], in[i + 2 - i % 2]});
    } else if (mode == PrimitiveMode::TriangleFan) {
        for (size_t i = 0; i + 2 < in.size(); ++i) out.insert(out.end(), {in[i + 1], in[i + 2], in[0]});
    } else {
        in.resize(in.size() - in.size() % (3 - static_cast<size_t>(geometry.topology)));
        out = std::move(in);
    }
}

class PrimitiveReader {
public:
    PrimitiveReader(File& file, const Json& json) : file(file), json(json), attributes(json["attributes"]) {}

    Geometry Read(uint32_t normalUvSet, size_t targetCount) {
        const bool isDraco = static_cast<bool>(json["extensions"]["KHR_draco_mesh_compression"]);
        if (isDraco) geometry.indices = UnpackDraco(file, json);
        const Items<float> positions = file.ReadFloats(attributes["POSITION"], 3, 3);
        const size_t vertexSize = sizeof(Vertex) + targetCount * sizeof(MorphDelta);
        file.job.Spend(positions.count * vertexSize);
        geometry.vertices.resize(positions.count);
        for (size_t i = 0; i < positions.count; ++i) geometry.vertices[i].position = ToVec3(positions[i]);
        if (!isDraco) ReadIndices();
        ReadSurface();
        if (attributes["JOINTS_0"] && attributes["WEIGHTS_0"]) ReadSkin();
        for (const Json& target : json["targets"].Items()) ReadMorphTarget(target);
        file.unpacked.clear();

        if (geometry.topology == Topology::Triangles) {
            if (!attributes["NORMAL"]) {
                file.job.Spend(geometry.indices.size() * vertexSize);
                AddFlatNormals(geometry);
            }
            if (!attributes["NORMAL"] || !attributes["TANGENT"]) AddTangents(geometry, normalUvSet);
        }
        return std::move(geometry);
    }

private:
    template <class T>
    Items<T> PerVertex(const Json& index, Items<T> items) const {
        if (items.count != geometry.vertices.size())
            index.Reject("it has {} items, and POSITION has {}", items.count, geometry.vertices.size());
        return items;
    }

    /// Calls store(vertex number, components) if the attribute is present.
    template <class Store>
    void ReadAttribute(const Json& index, size_t fewest, size_t most, Store&& store) {
        if (!index) return;
        const Items<float> items = PerVertex(index, file.ReadFloats(index, fewest, most));
        for (size_t i = 0; i < items.count; ++i) store(i, Span<const float>(items[i], items.width));
    }

    void ReadIndices() {
        const size_t count = geometry.vertices.size();
        std::vector<uint32_t> indices(json["indices"] ? 0 : count);
        std::iota(indices.begin(), indices.end(), 0u);
        if (json["indices"]) indices = file.ReadIntegers(json["indices"], 1).values;
        for (const uint32_t index : indices)
            if (index >= count) json["indices"].Reject("index {} is past the {} vertices", index, count);
        Unroll(ModeOf(json), std::move(indices), geometry);
    }

    void ReadSurface() {
        std::vector<Vertex>& vertices = geometry.vertices;
        ReadAttribute(attributes["NORMAL"], 3, 3, [&](size_t i, auto v) {
            const Vec3 normal = Normalize(ToVec3(v.data()));
            vertices[i].normal = normal == Vec3{} ? kUp : normal;
        });
        ReadAttribute(attributes["TANGENT"], 4, 4,
                      [&](size_t i, auto v) { vertices[i].tangent = {v[0], v[1], v[2], v[3] < 0 ? -1.0f : 1.0f}; });
        for (const int set : {0, 1})
            ReadAttribute(attributes[Format("TEXCOORD_{}", set)], 2, 2,
                          [&](size_t i, auto v) { vertices[i].uv[set] = {v[0], v[1]}; });
        ReadAttribute(attributes["COLOR_0"], 3, 4,
                      [&](size_t i, auto v) { std::transform(v.begin(), v.end(), vertices[i].color, ToUnorm16); });
    }

    void ReadSkin() {
        std::vector<std::pair<Items<uint32_t>, Items<float>>> sets;
        while (const Json joints = attributes[Format("JOINTS_{}", sets.size())]) {
            const Json weights = attributes[Format("WEIGHTS_{}", sets.size())];
            sets.emplace_back(PerVertex(joints, file.ReadIntegers(joints, 4)),
                              PerVertex(weights, file.ReadFloats(weights, 4, 4)));
        }
        std::vector<Influence> influences;
        for (size_t vertex = 0; vertex < geometry.vertices.size(); ++vertex) {
            influences.clear();
            for (const auto& [joints, weights] : sets)
                for (size_t i = 0; i < 4; ++i) influences.push_back({Max(weights[vertex][i], 0.0f), joints[vertex][i]});
            geometry.skin.push_back(PackSkin(influences));
        }
    }

    void ReadMorphTarget(const Json& target) {
        std::vector<MorphDelta>& deltas = geometry.morphs.emplace_back(geometry.vertices.size());
        ReadAttribute(target["POSITION"], 3, 3, [&](size_t i, auto v) { deltas[i].position = {v[0], v[1], v[2], 0}; });
        ReadAttribute(target["NORMAL"], 3, 3, [&](size_t i, auto v) { deltas[i].normal = {v[0], v[1], v[2], 0}; });
    }

    File& file;
    const Json json, attributes;
    Geometry geometry;
};

void ReadMesh(File& file, const Json& json, Span<const ImportedMaterial> materials, ImportedMesh& out) {
    const std::vector<Json> primitives = json["primitives"].Items();
    size_t targetCount = 0;
    for (const Json& primitive : primitives) targetCount = Max<size_t>(targetCount, primitive["targets"].Size());
    if (targetCount > kMostMorphTargets)
        Refuse(Code::LimitExceeded, "{}: {} morph targets are past the limit of {}", json.Path(), targetCount,
               kMostMorphTargets);
    for (uint32_t target = 0; target < targetCount; ++target)
        out.morphWeights.push_back(json["weights"].At(target).Number(0));

    for (const Json& primitive : primitives) {
        if (!primitive["attributes"]["POSITION"]) continue; // the specification says to skip it
        const Json index = primitive["material"];
        const ImportedMaterial material = index ? materials[index.Index(materials.size())] : ImportedMaterial();
        out.builder.Add(PrimitiveReader(file, primitive).Read(material.normalUvSet, targetCount), material.ref,
                        material.blended);
    }
    out.mesh = out.builder.Build(out.morphWeights);
}

} // namespace

std::vector<ImportedMesh> ImportMeshes(File& file, Span<const ImportedMaterial> materials) {
    const std::vector<Json> items = file.root["meshes"].Items();
    std::vector<ImportedMesh> meshes(items.size());
    for (size_t index = 0; index < items.size(); ++index) {
        ReadMesh(file, items[index], materials, meshes[index]);
        meshes[index].ref = file.job.Emit(Format("mesh{}", index), meshes[index].mesh);
    }
    return meshes;
}

} // namespace xg::importer::gltf
