// Meshes that a game makes as it plays. See docs/first-person.md.
#pragma once

#include <xg/assets/mesh.h>
#include <xg/base/function.h>
#include <xg/reflect/annotations.h>

namespace xg {

enum class MeshesId : uint64_t {};

inline constexpr uint32_t kMaxMadeVertices = 4'000'000;
inline constexpr uint32_t kMaxMadeIndices = 24'000'000;

/// The triangles of a mesh. Normals, uvs and colours have one item for each position, or none.
XG_STRUCT(unregistered) struct MeshData {
    /// In metres.
    XG_FIELD() Array<Vec3> positions;
    /// With none, each vertex gets the average of the triangles that share it.
    XG_FIELD() Array<Vec3> normals;
    /// Places in the material's textures, from the top left.
    XG_FIELD() Array<Vec2> uvs;
    /// They multiply the material's base colour.
    XG_FIELD() Array<Color> colors;
    /// Three for each triangle, anticlockwise from the front, counting positions from zero. With none, each three
    /// positions are a triangle.
    XG_FIELD() Array<uint32_t> indices;
    ReservedOwning<96> reserved{};
};

/// MeshData as the C functions see it.
struct MeshDataView {
    uint32_t size = sizeof(MeshDataView);
    Span<const Vec3> positions, normals;
    Span<const Vec2> uvs;
    Span<const Color> colors;
    Span<const uint32_t> indices;

    static MeshDataView Of(const MeshData& data) {
        return {sizeof(MeshDataView), data.positions, data.normals, data.uvs, data.colors, data.indices};
    }
    MeshData Copy() const {
        return {Array<Vec3>(positions), Array<Vec3>(normals), Array<Vec2>(uvs), Array<Color>(colors),
                Array<uint32_t>(indices)};
    }
};

} // namespace xg

XG_API xg::Code xg_meshes_make(xg::MeshesId meshes, xg::StringView name, const xg::MeshDataView* data,
                               xg::AssetId* mesh);
XG_API xg::Code xg_meshes_find(xg::MeshesId meshes, xg::StringView name, xg::AssetId* mesh);
XG_API xg::Code xg_meshes_read(xg::MeshesId meshes, xg::StringView name,
                               xg::FunctionRef<void(const xg::MeshDataView*)> visit);
XG_API xg::Code xg_meshes_remove(xg::MeshesId meshes, xg::StringView name);

namespace xg {

/// Meshes made during play, for drawing and for colliders. They are part of the state, so saves and rewinds hold them.
XG_STRUCT(unregistered) class Meshes {
public:
    explicit Meshes(MeshesId meshes) : id(meshes) {}

    /// Returns a mesh that never changes. Making a name again returns a new one, for you to put in place of the old,
    /// which lasts while a component or resource names it.
    XG_METHOD() Result<AssetRef<Mesh>> Make(StringView name, const MeshData& data) {
        const MeshDataView view = MeshDataView::Of(data);
        AssetRef<Mesh> mesh;
        XG_TRY(xg_meshes_make(id, name, &view, &mesh.id));
        return mesh;
    }
    /// The latest mesh made under this name, or none.
    XG_METHOD() Result<AssetRef<Mesh>> Find(StringView name) const {
        AssetRef<Mesh> mesh;
        XG_TRY(xg_meshes_find(id, name, &mesh.id));
        return mesh;
    }
    /// A copy of what Make was last given for this name.
    XG_METHOD() Result<MeshData> Read(StringView name) const {
        MeshData data;
        XG_TRY(xg_meshes_read(id, name, [&](const MeshDataView* view) { data = view->Copy(); }));
        return data;
    }
    /// Forgets the name. Its mesh lasts while a component or resource names it.
    XG_METHOD() Result<> Remove(StringView name) { return Check(xg_meshes_remove(id, name)); }

private:
    MeshesId id;
};

} // namespace xg

#include <xg/runtime/meshes.generated.h>
