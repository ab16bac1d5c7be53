#include "../assimp_scene.h"
#include "../named_files.h"
#include "mtl.h"

#include <xg/platform/path.h>

#include <algorithm>
#include <charconv>
#include <list>

namespace xg::importer {
namespace {

/// The # of "1.#QNAN", as Windows programs write it, starts no comment.
std::string_view WithoutComment(std::string_view line) {
    size_t mark = line.find('#');
    while (mark != std::string_view::npos && line.substr(0, mark).ends_with("1.")) mark = line.find('#', mark + 1);
    return Trimmed(line.substr(0, mark));
}

/// An OBJ file in the one form of which Assimp skips nothing.
struct Source {
    std::string text;
    std::vector<std::string> libraries; ///< what each mtllib names
    bool choosesMaterials = false;

    explicit Source(Bytes file) {
        ForEachLine(TextOf(file), [&](std::string_view line, size_t number) {
            const std::string_view keyword = TakeWord(line);
            if (keyword == "mtllib") {
                if (!line.empty() && std::ranges::count(libraries, line) == 0) libraries.emplace_back(line);
                if (libraries.size() > kMostLibraries)
                    Refuse(Code::LimitExceeded, "its material libraries are past the limit of {}", kMostLibraries);
            } else if (keyword == "v" || keyword == "vt" || keyword == "vn") {
                AddVector(keyword, WithoutComment(line), number);
            } else if (keyword == "f" || keyword == "l" || keyword == "p") {
                AddElement(keyword, WithoutComment(line), number);
            } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
                choosesMaterials |= keyword == "usemtl";
                AddLine(keyword, line);
            }
        });
        if (lastUsed.vertex > vertexCount) RefuseVertex(lastUsed.vertex, lastUsed.line);
        if (!hasElements) // a cloud of points
            for (int64_t vertex = 1; vertex <= vertexCount; ++vertex) AddLine("p", std::to_string(vertex));
        text += "# Assimp refuses a very short file\n";
    }

private:
    static constexpr size_t kMostLibraries = 256;

    [[noreturn]] static void RefuseVertex(int64_t vertex, size_t line) {
        Refuse(Code::InvalidData, "line {}: there is no vertex {}", line, vertex);
    }

    void AddLine(std::string_view keyword, std::string_view rest) {
        // The space keeps a name's last byte from being taken for a backslash that joins two lines.
        text.append(keyword).append(" ").append(rest).append(rest.ends_with('\\') ? " \n" : "\n");
    }

    /// Each corner is "vertex/uv/normal". A vertex may be given later in the file.
    void AddElement(std::string_view keyword, std::string_view rest, size_t line) {
        hasElements = true;
        text += keyword;
        while (!rest.empty()) {
            const std::string_view corner = TakeWord(rest);
            int64_t vertex = 0;
            if (std::from_chars(corner.data(), corner.data() + corner.size(), vertex).ec == std::errc()) {
                if (vertex == 0 || vertex < -vertexCount) RefuseVertex(vertex, line);
                if (vertex > lastUsed.vertex) lastUsed = {vertex, line};
            }
            text += ' ';
            // With no UVs to name, Assimp takes the second of three numbers for the normal and loses the face.
            if (const size_t first = corner.find('/'), last = corner.rfind('/'); !hasUvs && first != last) {
                text.append(corner.substr(0, first + 1)).append(corner.substr(last));
            } else {
                text += corner;
            }
        }
        text += text.ends_with('\\') ? " \n" : "\n";
    }

    /// Assimp drops a vertex with a count of numbers that it does not expect, which shifts all that follow.
    void AddVector(std::string_view keyword, std::string_view rest, size_t line) {
        std::string_view words[6];
        size_t count = 0;
        while (count < std::size(words) && !rest.empty()) words[count++] = TakeWord(rest);
        const size_t fewest = keyword == "vt" ? 1 : 3;
        if (count < fewest) Refuse(Code::InvalidData, "line {}: {} needs {} numbers", line, keyword, fewest);
        if (count == 1) words[1] = "0";
        if (keyword != "v") count = keyword == "vt" ? 2 : 3;
        if (count == 4 || count == 5) count = 3; // a fourth is a weight, for curves
        vertexCount += keyword == "v";
        hasUvs |= keyword == "vt";
        text += keyword;
        for (const std::string_view word : Span<const std::string_view>(words, count)) {
            const bool isNumber =
                word.find_first_of("+-.0123456789") == 0 && word.find_first_of("#nN") == std::string_view::npos;
            if (!isNumber && keyword == "v") Refuse(Code::InvalidData, "line {}: v needs numbers", line);
            // Assimp does not count ".5" as a number. Exporters write "nan" for the normal of an empty face.
            text.append(word[0] == '.' ? " 0" : " ").append(isNumber ? word : "0");
        }
        text += '\n';
    }

    struct Use {
        int64_t vertex = 0;
        size_t line = 0;
    };
    Use lastUsed; ///< the highest vertex that is named
    int64_t vertexCount = 0;
    bool hasUvs = false, hasElements = false;
};

class ObjReader {
public:
    explicit ObjReader(Job& job)
        : job(job), overrides(job), names(job, overrides.codePage), source(job.host.source),
          scene(ReadScene(job, AsBytes(StringView(source.text)))) {}

    void Import() {
        if (scene->mNumMeshes == 0) Refuse(Code::InvalidData, "the file holds no mesh");
        ImportMaterials();
        std::vector<ModelNode> nodes;
        std::vector<const Mesh*> meshOfNode;
        for (const auto& [node, parent] : ListNodes(*scene)) {
            const StringView name =
                parent == kNoIndex ? job.host.fileName : kept.KeepText(names.Decode(Trimmed(TextOf(node->mName))));
            const ImportedMesh* mesh = node->mNumMeshes > 0 ? &ImportMesh(*node) : nullptr;
            nodes.push_back({.name = name, .parent = parent, .mesh = mesh ? mesh->ref : AssetRef<Mesh>()});
            meshOfNode.push_back(mesh ? &mesh->mesh : nullptr);
        }
        Model model{nodes};
        model.bounds = BoundsAtRest(job, model, meshOfNode);
        job.Emit("", model);
    }

private:
    /// One mtllib names one file, which may have spaces in its name, or else several.
    std::vector<std::string> FindLibraries(std::string_view written) {
        if (written.size() >= 2 && written.front() == '"' && written.back() == '"')
            written = written.substr(1, written.size() - 2);
        if (std::optional<std::string> path = FindFile(job, written, names.codePage)) return {*path};
        constexpr size_t kMostNames = 16;
        std::vector<std::string> paths;
        std::string_view rest = written;
        for (size_t count = 0; count < kMostNames && !rest.empty(); ++count)
            if (std::optional<std::string> path = FindFile(job, TakeWord(rest), names.codePage)) paths.push_back(*path);
        if (!paths.empty()) return paths;
        // A model and its library are often renamed together.
        if (auto path = FindFile(job, std::string(FileStem(job.host.fileName)) + ".mtl")) return {*path};
        job.Warn("the material library {} is not there", names.Decode(written));
        return {};
    }

    std::vector<Surface> ReadLibraries() {
        std::vector<Surface> surfaces;
        std::set<std::string> read;
        for (const std::string& written : source.libraries)
            for (const std::string& path : FindLibraries(written))
                if (read.insert(path).second)
                    std::ranges::move(obj::ReadMaterialLibrary(job, path), std::back_inserter(surfaces));
        return surfaces;
    }

    /// Those in use are numbered: the default one, then in the libraries' order, then those that no library has.
    void ImportMaterials() {
        std::vector<Surface> surfaces = ReadLibraries();
        surfaces.insert(surfaces.begin(), obj::PlainSurface(AI_DEFAULT_MATERIAL_NAME));
        std::map<std::string, size_t> places;
        for (size_t place = 0; place < surfaces.size(); ++place) places[names.Decode(surfaces[place].name)] = place;
        if (!source.choosesMaterials) places[AI_DEFAULT_MATERIAL_NAME] = surfaces.size() - 1;

        std::map<size_t, std::set<unsigned>> users; // Assimp's indices, by place
        for (const aiMesh* mesh : Span<aiMesh* const>(scene->mMeshes, scene->mNumMeshes)) {
            const unsigned index = mesh->mMaterialIndex;
            const aiString name = index < scene->mNumMaterials ? scene->mMaterials[index]->GetName() : aiString();
            const auto [found, isNew] = places.try_emplace(names.Decode(TextOf(name)), surfaces.size());
            if (isNew) surfaces.push_back(obj::PlainSurface(found->first));
            users[found->second].insert(index);
        }
        SurfaceImporter importer(job, overrides, names);
        size_t number = 0;
        for (const auto& [place, indices] : users) {
            const ImportedMaterial material = importer.Import(surfaces[place], number++);
            for (const unsigned index : indices) materials[index] = material;
        }
        overrides.WarnOfUnused();
    }

    const ImportedMesh& ImportMesh(const aiNode& node) {
        const String part = Format("mesh{}", meshes.size());
        ImportedMesh& imported = meshes.emplace_back();
        for (const unsigned index : Span<const unsigned>(node.mMeshes, node.mNumMeshes)) {
            const aiMesh& mesh = *scene->mMeshes[index];
            AddPrimitives(job, imported.builder, mesh, materials[mesh.mMaterialIndex]);
        }
        imported.mesh = imported.builder.Build({});
        imported.ref = job.Emit(part, imported.mesh);
        return imported;
    }

    Job& job;
    ModelOverrides overrides;
    NameDecoder names;
    const Source source;
    const std::shared_ptr<const aiScene> scene;
    std::map<unsigned, ImportedMaterial> materials; ///< by Assimp's index
    std::list<ImportedMesh> meshes;
    Keeper kept;
};

} // namespace

void ImportObj(Job& job) { ObjReader(job).Import(); }

} // namespace xg::importer
