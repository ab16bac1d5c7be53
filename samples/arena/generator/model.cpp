#include "model.h"

#include <xg/platform/file.h>

namespace art {
namespace {

Vec3 ColorOf(Paint paint) {
    const Color color = Color::FromSrgb(paint.rgb);
    return {color.r, color.g, color.b};
}

/// A JSON array that is being written.
struct Items {
    size_t Add(StringView item) {
        (text += count ? "," : "") += item;
        return count++;
    }
    String text;
    size_t count = 0;
};

String Json(Vec3 v) { return Format("[{},{},{}]", v.x, v.y, v.z); }

class GlbWriter {
public:
    void AddParts(const std::vector<Part>& parts) {
        for (size_t index = 0; index < parts.size(); ++index) {
            const Part& part = parts[index];
            Items primitives, children;
            for (const Part::Surface& surface : part.surfaces)
                if (!surface.indices.empty()) primitives.Add(Primitive(surface, &surface - part.surfaces));
            for (size_t child = 0; child < parts.size(); ++child)
                if (parts[child].parent == static_cast<int>(index)) children.Add(Format("{}", child));
            String node = Format(R"({{"name":"{}","translation":{})", part.name, Json(part.position));
            if (primitives.count)
                node += Format(R"(,"mesh":{})", meshes.Add(Format(R"({{"primitives":[{}]}})", primitives.text)));
            if (children.count) node += Format(R"(,"children":[{}])", children.text);
            nodes.Add(node += "}");
            if (part.parent < 0) roots.Add(Format("{}", index));
        }
    }

    void AddAnimation(const Animation& animation, const std::vector<Part>& parts) {
        constexpr const char* kPaths[] = {"translation", "rotation", "scale"};
        Items samplers, channels;
        for (const Track& track : animation.tracks) {
            std::vector<float> times;
            std::vector<Vec3> vectors;
            std::vector<Quat> rotations;
            for (const Vec3 key : track.keys) {
                times.push_back(animation.seconds * float(times.size()) / float(track.keys.size() - 1));
                vectors.push_back(track.kind == Track::Move ? parts[track.part].position + key : key);
                rotations.push_back(Quat::FromEuler(key.x, key.y, key.z));
            }
            const size_t input = Accessor(times, "SCALAR", Format(R"(,"min":[0],"max":[{}])", times.back()));
            const size_t output = track.kind == Track::Turn ? Accessor(rotations, "VEC4") : Accessor(vectors, "VEC3");
            const size_t sampler = samplers.Add(Format(R"({{"input":{},"output":{}}})", input, output));
            channels.Add(Format(R"({{"sampler":{},"target":{{"node":{},"path":"{}"}}}})", sampler, track.part,
                                kPaths[track.kind]));
        }
        animations.Add(
            Format(R"({{"name":"{}","samplers":[{}],"channels":[{}]}})", animation.name, samplers.text, channels.text));
    }

    Array<uint8_t> Finish() const {
        constexpr const char* kMaterials =
            R"({"name":"matte","pbrMetallicRoughness":{"metallicFactor":0,"roughnessFactor":0.85}},)"
            R"({"name":"glossy","pbrMetallicRoughness":{"metallicFactor":0,"roughnessFactor":0.22}},)"
            R"({"name":"metal","pbrMetallicRoughness":{"metallicFactor":0.9,"roughnessFactor":0.38}},)"
            R"({"name":"glowing","extensions":{"KHR_materials_unlit":{}}})";
        String json = Format(
            R"({{"asset":{{"version":"2.0"}},"extensionsUsed":["KHR_materials_unlit"],"scene":0,"scenes":[{{"nodes":[{}]}}],)"
            R"("nodes":[{}],"meshes":[{}],"materials":[{}],"accessors":[{}],"bufferViews":[{}],"buffers":[{{"byteLength":{}}}])",
            roots.text, nodes.text, meshes.text, kMaterials, accessors.text, views.text, binary.size());
        json += animations.count ? Format(R"(,"animations":[{}]}})", animations.text) : String("}");
        while (json.size() % 4) json += " ";

        Array<uint8_t> file;
        const auto append = [&](StringView tag, size_t number) {
            const uint32_t word[] = {static_cast<uint32_t>(number)};
            file.Append(AsBytes(Span<const uint32_t>(word)));
            file.Append(AsBytes(tag));
        };
        file.Append(AsBytes(StringView("glTF")));
        append("", 2);
        append("", 28 + json.size() + binary.size());
        append("JSON", json.size());
        file.Append(AsBytes(json));
        append({"BIN", 4}, binary.size());
        file.Append(binary);
        return file;
    }

private:
    template <class T>
    size_t Accessor(const std::vector<T>& values, const char* type, StringView more = {}) {
        constexpr int kUnsigned = 5125, kFloat = 5126;
        const size_t view = views.Add(
            Format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})", binary.size(), AsBytes(values).size()));
        binary.Append(AsBytes(values));
        return accessors.Add(Format(R"({{"bufferView":{},"componentType":{},"count":{},"type":"{}"{}}})", view,
                                    std::is_integral_v<T> ? kUnsigned : kFloat, values.size(), type, more));
    }

    String Primitive(const Part::Surface& surface, ptrdiff_t material) {
        std::vector<Vec3> positions, normals, colors;
        Box bounds;
        for (const auto& [position, normal, color] : surface.vertices) {
            positions.push_back(position);
            normals.push_back(normal);
            colors.push_back(color);
            bounds = Merge(bounds, position);
        }
        const size_t first =
            Accessor(positions, "VEC3", Format(R"(,"min":{},"max":{})", Json(bounds.min), Json(bounds.max)));
        Accessor(normals, "VEC3");
        Accessor(colors, "VEC3");
        Accessor(surface.indices, "SCALAR");
        return Format(R"({{"attributes":{{"POSITION":{},"NORMAL":{},"COLOR_0":{}}},"indices":{},"material":{}}})",
                      first, first + 1, first + 2, first + 3, material);
    }

    Items roots, nodes, meshes, animations, accessors, views;
    Array<uint8_t> binary;
};

} // namespace

void Part::Face(Span<const Vec3> corners, Paint paint) {
    auto& [vertices, indices] = surfaces[static_cast<int>(paint.finish)];
    const auto first = static_cast<uint32_t>(vertices.size());
    const Vec3 normal = Normalize(Cross(corners[1] - corners[0], corners[2] - corners[0]));
    for (const Vec3 corner : corners) vertices.push_back({corner, normal, ColorOf(paint)});
    for (uint32_t corner = 2; corner < corners.size(); ++corner)
        indices.insert(indices.end(), {first, first + corner - 1, first + corner});
}

Part& Part::Block(Vec3 center, Vec3 size, Paint paint, Quat rotation) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-0.5f, 0.5f}) {
            const auto corner = [&](float u, float v) {
                Vec3 at;
                at[axis] = side;
                at[(axis + 1) % 3] = u * side;
                at[(axis + 2) % 3] = v / 2;
                return center + rotation * (at * size);
            };
            Face({corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)}, paint);
        }
    }
    return *this;
}

Part& Part::Ball(Vec3 center, Vec3 size, Paint paint) {
    const uint32_t rings = size.x > 0.4f ? 8 : 4, segments = rings * 2;
    auto& [vertices, indices] = surfaces[static_cast<int>(paint.finish)];
    for (uint32_t ring = 0; ring <= rings; ++ring) {
        for (uint32_t segment = 0; segment <= segments; ++segment) {
            const Vec3 way =
                Quat::FromEuler(2 * kPi * float(segment) / float(segments), kPi * float(ring) / float(rings)) * kUp;
            const auto at = static_cast<uint32_t>(vertices.size()), above = at - segments - 1;
            vertices.push_back({center + way * size / 2, Normalize(way / size), ColorOf(paint)});
            if (ring > 0 && segment > 0) indices.insert(indices.end(), {above - 1, at - 1, at, above - 1, at, above});
        }
    }
    return *this;
}

Part& Part::Post(Vec3 base, float radius, float height, Paint paint, float taper, int sides) {
    std::vector<Vec3> top, bottom;
    const auto out = [&](int side) {
        return Quat::FromEuler(2 * kPi * (float(side) + 0.5f) / float(sides), 0) * kRight * radius;
    };
    const Vec3 peak = base + kUp * height;
    for (int side = 0; side < sides; ++side) {
        Face({base + out(side), base + out(side + 1), peak + out(side + 1) * taper, peak + out(side) * taper}, paint);
        top.push_back(peak + out(side) * taper);
        bottom.push_back(base + out(-side));
    }
    if (taper > 0) Face(top, paint);
    Face(bottom, paint);
    return *this;
}

Result<> Figure::Save(StringView path) const {
    GlbWriter writer;
    writer.AddParts(parts);
    for (const Animation& animation : animations) writer.AddAnimation(animation, parts);
    return WriteFile(path, writer.Finish());
}

} // namespace art
