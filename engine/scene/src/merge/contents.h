// Remembers the files that a world's entities came from, as they were then.
#pragma once

#include "content.h"

namespace xg::scene {

class Contents {
public:
    explicit Contents(Library& files) : library(files) {}

    /// Whether a save may name this file. It could not find any other on another machine.
    static bool IsOfProject(StringView path);

    TypeRegistryId Types() const { return library.Types(); }

    /// A scene that did not come from its file has no content: all of it is state.
    void NoteScene(SceneId scene, const SharedBlueprint& blueprint, bool isFromFile);
    void ForgetScene(SceneId scene) { scenes.erase(scene.value); }
    /// The first version stays the base of every instance, until a merge.
    void NotePrefab(const SharedBlueprint& prefab);

    /// Null when there is none. One that a restored snapshot brought is read now.
    SharedContent OfScene(const LoadedScene& scene);
    SharedContent OfPrefab(StringView path);

    /// Call before a run of ReadPresent.
    void LookAgain();
    /// The file as it is now, or null when there is no such file.
    Result<SharedContent> ReadPresent(StringView path);

    /// A merge calls the first, and then the others for what the world now has.
    void Clear();
    void SetScene(SceneId scene, StringView path, SharedContent content);
    void SetPrefab(StringView path, SharedContent content);

private:
    struct OfLoad {
        String path;
        SharedContent content;
    };

    SharedContent Wrap(const SharedBlueprint& blueprint) const;
    /// Null after any problem.
    SharedContent ReadQuietly(StringView path);
    void KeepCurrent(SharedContent& content);
    bool IsOnDisk(const Blueprint& blueprint, std::set<const Blueprint*>& checked) const;

    Library& library;
    std::map<uint32_t, OfLoad> scenes;
    std::map<std::string, SharedContent, std::less<>> prefabs;
    /// What ReadPresent need not parse if the disk still has it.
    std::map<std::string, std::weak_ptr<const Content>, std::less<>> reusable;
};

Contents& ContentsOf(ScenesId scenes);
/// Makes saving the scene start from this file.
void ReplaceBlueprint(ScenesId scenes, SceneId scene, SharedBlueprint blueprint);

} // namespace xg::scene
