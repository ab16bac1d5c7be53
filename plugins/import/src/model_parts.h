// What the importers of glTF, OBJ and FBX share.
#pragma once

#include "geometry.h"
#include "material_file.h"

#include <memory>

namespace xg::importer {

/// What meshes need to know of a material.
struct ImportedMaterial {
    AssetRef<Material> ref;
    bool blended = false;
    uint32_t normalUvSet = 0;
};

struct ImportedMesh {
    AssetRef<Mesh> ref;
    std::vector<float> morphWeights;
    MeshBuilder builder;
    Mesh mesh; ///< points into the two above
};

/// Holds lists until the model that points into them has been emitted.
class Keeper {
public:
    template <class T>
    Span<const T> Keep(std::vector<T> items) {
        const auto owner = std::make_shared<std::vector<T>>(std::move(items));
        kept.push_back(owner);
        return *owner;
    }
    StringView KeepText(std::string text) {
        const auto owner = std::make_shared<std::string>(std::move(text));
        kept.push_back(owner);
        return *owner;
    }

private:
    std::vector<std::shared_ptr<void>> kept;
};

ImportedMaterial EmitMaterial(const Job& job, ModelOverrides& overrides, StringView name, StringView part,
                              const Material& material);

/// What Model::bounds should hold. `meshOfNode` is null for a node that has none.
Box BoundsAtRest(Job& job, const Model& model, const std::vector<const Mesh*>& meshOfNode);

} // namespace xg::importer
