// Lambert and Phong materials, as Blender, Maya and 3ds Max each use them, and those programs' physical ones.
#pragma once

#include "../surface.h"
#include "document.h"

#include <list>

namespace xg::importer::fbx {

class Materials {
public:
    Materials(Job& job, const Document& document, ModelOverrides& overrides, NameDecoder& names);

    /// Materials are numbered in order of first use. Null stands for the default one, which takes a number but is no
    /// part. `geometry` has the names of the UV sets, and may be null.
    const ImportedMaterial& Use(const Object* material, const Object* geometry);
    /// Makes parts of the materials that no mesh has.
    void ImportUnused();
    /// Makes parts of the embedded pictures that no material names as they are.
    void ImportSparePictures();

private:
    Bytes ContentOf(const Object& video);
    SurfaceMap MapOf(const Object& texture, const Object* geometry) const;
    Surface Describe(const Object& material, const Object* geometry) const;

    Job& job;
    const Document& document;
    ModelOverrides& overrides;
    SurfaceImporter importer;
    std::map<std::string_view, Bytes> embedded; ///< by the name of the file that it was
    std::list<std::vector<uint8_t>> decoded;
    std::map<const Object*, ImportedMaterial> imported;
};

} // namespace xg::importer::fbx
