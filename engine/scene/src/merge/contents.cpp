#include "contents.h"

#include <platform/internal/confinement.h>
#include <reflect/internal/registry_revision.h>
#include <xg/platform/path.h>

namespace xg::scene {

bool Contents::IsOfProject(StringView path) {
    return !path.empty() && internal::StaysInside(path) && !path.Contains({"", 1}) &&
           NormalizePath(path).View() == path;
}

SharedContent Contents::Wrap(const SharedBlueprint& blueprint) const {
    if (!blueprint || !IsOfProject(blueprint->path)) return nullptr;
    return std::make_shared<Content>(blueprint, internal::RevisionOf(Types()));
}

void Contents::NoteScene(SceneId scene, const SharedBlueprint& blueprint, bool isFromFile) {
    SetScene(scene, blueprint->path, isFromFile ? Wrap(blueprint) : nullptr);
}

void Contents::NotePrefab(const SharedBlueprint& prefab) {
    if (!prefabs.contains(std::string_view(prefab->path.View()))) SetPrefab(prefab->path, Wrap(prefab));
}

void Contents::Clear() {
    scenes.clear();
    prefabs.clear();
    library.Forget();
}

void Contents::SetScene(SceneId scene, StringView path, SharedContent content) {
    scenes[scene.value] = {path, std::move(content)};
}

void Contents::SetPrefab(StringView path, SharedContent content) { prefabs[std::string(path)] = std::move(content); }

SharedContent Contents::ReadQuietly(StringView path) {
    if (!IsOfProject(path) || !library.Exists(path)) return nullptr;
    Problems problems;
    return Wrap(library.Read(path, problems));
}

/// A reload may have replaced the types that the values were read as.
void Contents::KeepCurrent(SharedContent& content) {
    if (!content || content->blueprint->IsCurrent(Types())) return;
    Problems problems;
    content = Wrap(library.Parse(content->blueprint->path, content->blueprint->bytes, problems));
}

SharedContent Contents::OfScene(const LoadedScene& scene) {
    OfLoad& known = scenes[scene.id.value];
    if (known.path != scene.path) known = {scene.path, ReadQuietly(scene.path)};
    KeepCurrent(known.content);
    return known.content;
}

SharedContent Contents::OfPrefab(StringView path) {
    const auto [known, isNew] = prefabs.try_emplace(std::string(path));
    SharedContent& content = known->second;
    if (isNew) content = ReadQuietly(path);
    KeepCurrent(content);
    return content && content->blueprint->root != kNone ? content : nullptr;
}

void Contents::LookAgain() {
    library.Forget();
    reusable.clear();
    for (const auto& [id, scene] : scenes)
        if (scene.content) reusable[scene.path.c_str()] = scene.content;
    for (const auto& [path, content] : prefabs)
        if (content) reusable[path] = content;
}

bool Contents::IsOnDisk(const Blueprint& blueprint, std::set<const Blueprint*>& checked) const {
    if (!checked.insert(&blueprint).second) return true;
    Problems problems;
    const Result<SceneText> file = library.Open(blueprint.path, problems);
    if (!file || std::string_view(file->View()) != std::string_view(blueprint.bytes)) return false;
    for (const SharedBlueprint& prefab : blueprint.prefabs)
        if (!IsOnDisk(*prefab, checked)) return false;
    return true;
}

Result<SharedContent> Contents::ReadPresent(StringView path) {
    if (!IsOfProject(path)) return Fail(Code::InvalidData, "the scene \"{}\" is outside the project", path);
    if (!library.Exists(path)) return SharedContent();
    std::weak_ptr<const Content>& known = reusable[std::string(path)];
    std::set<const Blueprint*> checked;
    SharedContent content = known.lock();
    if (content && content->typesRevision == internal::RevisionOf(Types()) && IsOnDisk(*content->blueprint, checked))
        return content;

    Problems problems;
    content = Wrap(library.Read(path, problems));
    XG_TRY(problems.Report());
    known = content;
    return content;
}

} // namespace xg::scene
