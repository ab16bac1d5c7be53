// OBJ and FBX. Assimp turns them into GLB in memory, so that every model takes the same path from there on.
#include "job.h"

#include <assimp/Exporter.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <memory>
#include <vector>

namespace xg::importer {
namespace {

/// Sends Assimp's reads through the job, so that a material library counts as a dependency.
class JobFiles : public Assimp::IOSystem {
public:
    explicit JobFiles(const Job& job) : job(job) {}

    bool Exists(const char* path) const override { return Find(path).has_value(); }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* path, const char*) override {
        const std::optional<Bytes> contents = Find(path);
        return contents ? new Assimp::MemoryIOStream(contents->data(), contents->size()) : nullptr;
    }
    void Close(Assimp::IOStream* stream) override { delete stream; }

private:
    std::optional<Bytes> Find(StringView path) const {
        Bytes contents = job.host.source;
        if (path != job.host.fileName && job.host.read(path, &contents) != Code::Ok) return std::nullopt;
        return contents;
    }

    const Job& job;
};

/// Assimp adds a default material whether or not anything needs it.
void DropUnusedMaterials(aiScene& scene) {
    const Span<aiMesh*> meshes(scene.mMeshes, scene.mNumMeshes);
    std::vector<unsigned> newIndex(scene.mNumMaterials, kNoIndex);
    for (const aiMesh* mesh : meshes) newIndex[mesh->mMaterialIndex] = 0;
    unsigned kept = 0;
    for (unsigned index = 0; index < scene.mNumMaterials; ++index) {
        if (newIndex[index] == kNoIndex) {
            delete scene.mMaterials[index];
        } else {
            scene.mMaterials[newIndex[index] = kept++] = scene.mMaterials[index];
        }
    }
    scene.mNumMaterials = kept;
    for (aiMesh* mesh : meshes) mesh->mMaterialIndex = newIndex[mesh->mMaterialIndex];
}

} // namespace

void ImportWithAssimp(Job& job) {
    Assimp::Importer reader;
    reader.SetIOHandler(new JobFiles(job));
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                           aiProcess_JoinIdenticalVertices | aiProcess_GlobalScale | aiProcess_LimitBoneWeights;
    if (!reader.ReadFile(String(job.host.fileName).c_str(), steps))
        Refuse(Code::InvalidData, "{}", reader.GetErrorString());
    const std::unique_ptr<aiScene> scene(reader.GetOrphanedScene());
    if (scene->mNumMeshes == 0 && scene->mNumAnimations == 0)
        Refuse(Code::InvalidData, "the file holds no mesh and no animation");
    DropUnusedMaterials(*scene);

    Assimp::Exporter writer;
    const aiExportDataBlob* glb = writer.ExportToBlob(scene.get(), "glb2");
    if (!glb) Refuse(Code::InvalidData, "{}", writer.GetErrorString());
    ImportGltf(job, {static_cast<const uint8_t*>(glb->data), glb->size});
}

} // namespace xg::importer
