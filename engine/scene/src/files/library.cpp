#include "library.h"

#include "scene_formats.h"

#include <reflect/internal/registry_revision.h>
#include <xg/base/log.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::scene {
namespace {

void VisitComponents(const Blueprint& prefab, PrefabVisitor visit) {
    for (uint32_t index = 0; index < prefab.nodes.size(); ++index) {
        if (prefab.nodes[index].removed) continue;
        const std::string id = index == prefab.root ? "" : prefab.PathOf(index);
        for (const Part& part : prefab.PartsOf(prefab.nodes[index]))
            visit(id, prefab.types[part.type].schema->desc, part.value);
    }
}

} // namespace

void Problems::Add(Code code, String message) {
    const bool isFirstError = code != Code::Ok && errorCount++ == 0;
    if (listed.size() >= kMaxListed && !isFirstError) return;
    for (const SceneProblem& problem : listed)
        if (problem.message == message) return;
    listed.push_back({code, std::move(message)});
}

Result<> Problems::Report() const {
    for (const SceneProblem& problem : listed)
        if (problem.code == Code::Ok) LogWarning("{}", problem.message);
    for (const SceneProblem& problem : listed)
        if (problem.code != Code::Ok) return Error{problem.code, problem.message};
    return {};
}

const ComponentLoaders& Library::Loaders() {
    const uint64_t revision = internal::RevisionOf(types);
    if (std::exchange(loadersRevision, revision) != revision || !loaders) loaders = MakeComponentLoaders(types);
    return *loaders;
}

String Library::FileOf(StringView path) const { return NormalizePath(JoinPath(folder, path)); }

void Library::Forget() { prefabs.clear(); }

void Library::Adopt(const Blueprint& blueprint) {
    for (const SharedBlueprint& prefab : blueprint.prefabs)
        if (prefab->IsCurrent(types)) prefabs[prefab->path.c_str()] = prefab;
}

bool Library::Exists(StringView path) const { return IsFile(FileOf(path)) || FindFormat(types, FileOf(path)); }

Result<SceneText> Library::Open(StringView path, Problems& problems) {
    const String file = FileOf(path);
    SceneText text;
    if (const std::optional<SceneFormat> format = FindFormat(types, file)) {
        const auto visitPrefab = [&](StringView name, PrefabVisitor visit) -> Code {
            XG_TRY_ASSIGN(const SharedBlueprint prefab, Prefab(name, problems));
            VisitComponents(*prefab, visit);
            return Code::Ok;
        };
        const auto warn = [&](StringView message) { problems.Add(Code::Ok, message); };
        const String whole = NormalizePath(path);
        const StringView name = FileOfScene(whole);
        const SceneSource source{.folder = folder,
                                 .file = name,
                                 .part = whole.View().Slice(name.size() + 1),
                                 .types = types,
                                 .visitPrefab = visitPrefab,
                                 .warn = warn};
        beingParsed.push_back(whole);
        const Result<> converted =
            Check(Guard([&] { return format->convert(format->self, &source, &text.converted); }));
        beingParsed.pop_back();
        if (beingParsed.empty()) broken.clear();
        XG_TRY(converted);
        return text;
    }
    if (GetFileInfo(file).size > kMaxJsonBytes)
        return Fail(Code::LimitExceeded, "{} is larger than the limit of {} bytes", file, kMaxJsonBytes);
    XG_TRY_ASSIGN(text.file, MappedFile::Open(file));
    return text;
}

SharedBlueprint Library::Read(StringView path, Problems& problems) {
    const Result<SceneText> file = Open(path, problems);
    if (file) return Parse(path, file->View(), problems);
    problems.Add(file.GetCode(), file.Message());
    return nullptr;
}

SharedBlueprint Library::Parse(StringView path, StringView text, Problems& problems) {
    auto blueprint = std::make_shared<Blueprint>();
    blueprint->path = NormalizePath(path);
    void* copy =
        std::memcpy(blueprint->values.Allocate(text.size() + 1, 1), text.empty() ? "" : text.data(), text.size());
    blueprint->bytes = {static_cast<const char*>(copy), text.size()};
    beingParsed.push_back(blueprint->path);
    bool parsed = false;
    if (const Code code = Guard([&] { parsed = ParseScene(*blueprint, *this, problems); }); code != Code::Ok)
        problems.Add(code, Format("{}: {}", FileOf(path), xg_error_message()));
    beingParsed.pop_back();
    if (beingParsed.empty()) broken.clear();
    return parsed ? blueprint : nullptr;
}

Result<SharedBlueprint> Library::Prefab(StringView given, Problems& problems) {
    if (const auto known = prefabs.find(std::string_view(given));
        known != prefabs.end() && known->second->IsCurrent(types))
        return known->second;

    const String path = NormalizePath(given);
    const auto same = std::find_if(beingParsed.begin(), beingParsed.end(), [&](const String& open) {
        return AbsolutePath(FileOf(open)) == AbsolutePath(FileOf(path));
    });
    if (same != beingParsed.end()) {
        String chain;
        for (auto link = same; link != beingParsed.end(); ++link) chain += Format("{} -> ", *link);
        return Fail(Code::Cycle, "prefab cycle: {}{}", chain, path);
    }
    if (beingParsed.size() > kMaxPrefabDepth)
        return Fail(Code::LimitExceeded, "prefabs are nested more than {} deep", kMaxPrefabDepth);

    SharedBlueprint prefab;
    if (!broken.contains(path.c_str())) {
        XG_TRY_ASSIGN(const SceneText file, Open(path, problems));
        prefab = Parse(path, file.View(), problems);
    }
    if (!prefab) {
        if (!beingParsed.empty()) broken.insert(path.c_str());
        return Fail(Code::InvalidData, "the prefab {} has errors", path);
    }
    if (prefab->root == kNone)
        return Fail(Code::InvalidData, "{} cannot be a prefab: exactly one of its entities must have no parent", path);
    return prefabs[std::string(given)] = prefab;
}

} // namespace xg::scene
