#include "../merge/contents.h"
#include "instantiate.h"
#include "parsed_scene.h"
#include "save.h"

#include <base/internal/handles.h>
#include <scene/internal/entity_index.h>
#include <scene/internal/prefab_cache.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/scene/scene_formats.h>
#include <xg/scene/stable_ids.h>
#include <xg/scene/teleport.h>

#include <algorithm>

namespace xg::scene {
namespace {

/// An id is unique within its instance, or else within its scene.
uint64_t MemberKey(SceneId scene, Entity instance, Key id) {
    const uint64_t scope = instance ? uint64_t{instance.generation} << 32 | instance.index : scene.value;
    return JoinKeys(scope, id);
}

struct MemberIdIndex {};
EntityIndex::Kind ById() {
    return {TypeOf<MemberIdIndex>(), TypeOf<SceneMember>(), [](const void* value, PoolsId, EntityIndex::NoteKey note) {
                const auto& member = *static_cast<const SceneMember*>(value);
                if (member.key != 0) note(MemberKey(member.scene, member.instance, member.key));
            }};
}

struct MemberSceneIndex {};
EntityIndex::Kind ByScene() {
    return {TypeOf<MemberSceneIndex>(), TypeOf<SceneMember>(),
            [](const void* value, PoolsId, EntityIndex::NoteKey note) {
                if (const SceneId scene = static_cast<const SceneMember*>(value)->scene) note(scene.value);
            }};
}

class SceneFiles {
public:
    SceneFiles(ecs::WorldId worldId, TypeRegistryId types, StringView folder)
        : world(worldId), library(types, folder), instantiator(worldId) {
        // Made now, so that loading adds no resource, and a snapshot has somewhere to be restored to.
        world.Get<LoadedScenes>();
        world.Get<Pools>();
    }

    ecs::WorldId World() const { return world.Id(); }

    /// With no text, reads the file.
    Result<SceneId> Load(StringView path, const StringView* text) {
        library.Forget();
        Problems problems;
        SharedBlueprint blueprint = text ? library.Parse(path, *text, problems) : library.Read(path, problems);
        return Enter(std::move(blueprint), problems, !text);
    }

    Result<SceneId> Enter(const ParsedScene& parsed) {
        if (!parsed.IsCurrent()) return Load(parsed.path, nullptr);
        library.Forget();
        return Enter(parsed.blueprint, parsed.problems, true);
    }

    Result<SceneId> Enter(SharedBlueprint blueprint, const Problems& problems, bool isFromFile) {
        XG_TRY(problems.Report());
        LoadedScenes& loaded = world.Get<LoadedScenes>();
        const SceneId scene{loaded.everLoaded + 1};
        XG_TRY(instantiator.CreateScene(*blueprint, scene));
        loaded.everLoaded = scene.value;
        loaded.scenes.Push({scene, blueprint->path});
        contents.NoteScene(scene, blueprint, isFromFile);
        blueprints[scene.value] = std::move(blueprint);
        CatchUpIndexes();
        return scene;
    }

    Result<> Unload(SceneId scene) {
        XG_TRY_ASSIGN(const size_t index, IndexOf(scene));
        XG_TRY(DestroyMembers(scene));
        world.Get<LoadedScenes>().scenes.RemoveAt(index);
        blueprints.erase(scene.value);
        contents.ForgetScene(scene);
        return {};
    }

    Result<Entity> Spawn(StringView path, const Transform* transform, const SpawnOptions& options) {
        if (options.scene) XG_TRY(IndexOf(options.scene));
        Problems problems;
        const Result<SharedBlueprint> prefab = library.Prefab(path, problems);
        XG_TRY(problems.Report());
        XG_TRY(prefab);
        contents.NotePrefab(*prefab);
        XG_TRY_ASSIGN(const Entity root, instantiator.CreateInstance(**prefab, options.scene));
        ecs::Commands commands(world.Id());
        if (transform) commands.Add(root, *transform);
        if (options.parent) commands.Add(root, Parent{options.parent});
        CatchUpIndexes();
        return root;
    }

    Result<Entity> Find(SceneId scene, Entity instance, StringView id) const {
        if (!scene && !instance) return Entity();
        const size_t slash = instance ? StringView::kNotFound : id.Find("/");
        if (slash == StringView::kNotFound)
            return EntityIndex::FindFirst(world.Id(), ById(), MemberKey(scene, instance, KeyOf(id)));
        XG_TRY_ASSIGN(const Entity root, Find(scene, {}, id.Slice(0, slash)));
        return Find({}, root, id.Slice(slash + 1));
    }

    Result<SharedBlueprint> Serialize(SceneId scene) {
        XG_TRY_ASSIGN(const size_t index, IndexOf(scene));
        const String& path = world.Get<LoadedScenes>().scenes[index].path;
        SharedBlueprint& blueprint = blueprints[scene.value];
        // A restored snapshot can bring a scene that was never loaded here, and a reload can replace types.
        if (const bool isKnown = blueprint && blueprint->path == path;
            !isKnown || !blueprint->IsCurrent(library.Types())) {
            library.Forget();
            Problems problems;
            SharedBlueprint fresh =
                isKnown ? library.Parse(path, blueprint->bytes, problems) : library.Read(path, problems);
            XG_TRY(problems.Report());
            blueprint = std::move(fresh);
        }
        XG_TRY_ASSIGN(blueprint, Revise(world.Id(), scene, blueprint, library));
        return blueprint;
    }

    Result<> Save(SceneId scene, StringView path) {
        XG_TRY_ASSIGN(const SharedBlueprint blueprint, Serialize(scene));
        const String file = library.FileOf(path.empty() ? blueprint->path.View() : path);
        if (HasSceneFormat(library.Types(), file))
            return Fail(Code::Unsupported, "{} is another program's file; save the scene under a name of its own",
                        file);
        library.Forget();
        XG_TRY(WriteTextFile(file, blueprint->bytes));
        if (file == library.FileOf(blueprint->path)) contents.NoteScene(scene, blueprint, true);
        return {};
    }

    void Validate(StringView path, Array<SceneProblem>& list) {
        library.Forget();
        Problems problems;
        library.Read(path, problems);
        list.Append(problems.Listed());
    }

    void CheckIds(StringView path, Array<SceneProblem>& list) {
        Problems problems;
        const SharedBlueprint file = library.Read(path, problems);
        if (!file) return;
        const auto lacksId = [](const Entry& entry) { return entry.id.empty(); };
        const auto first = std::ranges::find_if(file->entries, lacksId);
        if (first == file->entries.end()) return;
        uint32_t line = 0, column = 0;
        file->reader->Locate(first->begin, line, column);
        const auto others = std::ranges::count_if(file->entries, lacksId) - 1;
        list.Push({Code::Ok, Format("{}:{}:{}: entities[{}]: this entity has no \"id\"{}, so after a patch a saved "
                                    "game may take it for another",
                                    file->file, line, column, first - file->entries.begin(),
                                    others > 0 ? Format(", like {} more", others) : String())});
    }

    void ForgetPrefabs() { library.Forget(); }
    Contents& GetContents() { return contents; }
    void ReplaceBlueprint(SceneId scene, SharedBlueprint blueprint) { blueprints[scene.value] = std::move(blueprint); }

private:
    void CatchUpIndexes() const {
        for (const EntityIndex::Kind& kind : {ById(), ByScene()}) EntityIndex::CatchUp(world.Id(), kind);
    }

    Result<> DestroyMembers(SceneId scene) {
        constexpr size_t kMostScenesScanned = 16; // with so few, an index costs more than it saves
        ecs::Entities entities(world.Id());
        if (world.Get<LoadedScenes>().scenes.size() <= kMostScenesScanned) {
            entities.ForEach([&](Entity entity, const SceneMember& member) {
                if (member.scene == scene) entities.Destroy(entity);
            });
            return {};
        }
        XG_TRY_ASSIGN(const std::vector<Entity> members, EntityIndex::FindAll(world.Id(), ByScene(), scene.value));
        for (const Entity member : members) entities.Destroy(member);
        return {};
    }

    Result<size_t> IndexOf(SceneId scene) {
        const Array<LoadedScene>& scenes = world.Get<LoadedScenes>().scenes; // in the order of their ids
        const auto* found =
            std::ranges::lower_bound(scenes, scene.value, {}, [](const LoadedScene& s) { return s.id.value; });
        if (found == scenes.end() || found->id != scene)
            return Fail(Code::NotFound, "scene {} is not loaded", scene.value);
        return static_cast<size_t>(found - scenes.begin());
    }

    ecs::World world;
    Library library;
    Contents contents{library};
    Instantiator instantiator;
    /// The file behind each loaded scene, as it was last read or written.
    std::map<uint32_t, SharedBlueprint> blueprints;
};

using Handles = internal::Handles<ScenesId, SceneFiles>;

template <class T>
Result<> Deliver(Result<T> result, T* out) {
    XG_TRY_ASSIGN(*out, std::move(result));
    return {};
}

} // namespace

Result<SceneId> EnterParsedScene(ScenesId scenes, const ParsedScene& parsed) {
    SceneId entered;
    XG_TRY(Handles::With(scenes, [&](SceneFiles& files) { return Deliver(files.Enter(parsed), &entered); }));
    return entered;
}

void ForgetPrefabs(ScenesId scenes) {
    Handles::With(scenes, [](SceneFiles& files) { files.ForgetPrefabs(); });
}

Contents& ContentsOf(ScenesId scenes) { return Handles::Find(scenes)->GetContents(); }

void ReplaceBlueprint(ScenesId scenes, SceneId scene, SharedBlueprint blueprint) {
    Handles::Find(scenes)->ReplaceBlueprint(scene, std::move(blueprint));
}

} // namespace xg::scene

using namespace xg;
using scene::Handles;
using scene::SceneFiles;

Code xg_scenes_create(ecs::WorldId world, TypeRegistryId types, StringView folder, ScenesId* scenes) {
    return Guard([&]() -> Result<> {
        if (!xg_ecs_world_executor(world)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
        for (const TypeInfo* type : {&TypeOf<Transform>(), &TypeOf<Parent>(), &TypeOf<Bounds>(), &TypeOf<Name>(),
                                     &TypeOf<WorldTransform>(), &TypeOf<WorldBounds>(), &TypeOf<SceneMember>(),
                                     &TypeOf<PrefabInstance>(), &TypeOf<LoadedScenes>(), &TypeOf<Teleported>()})
            XG_TRY(xg_types_add(types, type, 0, nullptr));
        *scenes = Handles::Adopt(std::make_unique<SceneFiles>(world, types, folder));
        return {};
    });
}

Code xg_scenes_destroy(ScenesId scenes) { return Handles::Take(scenes) ? Code::Ok : Handles::Invalid(); }

Code xg_scenes_load(ScenesId scenes, StringView path, SceneId* loaded) {
    return Handles::With(scenes, [&](SceneFiles& files) { return scene::Deliver(files.Load(path, nullptr), loaded); });
}

Code xg_scenes_load_text(ScenesId scenes, StringView path, StringView text, SceneId* loaded) {
    return Handles::With(scenes, [&](SceneFiles& files) { return scene::Deliver(files.Load(path, &text), loaded); });
}

Code xg_scenes_unload(ScenesId scenes, SceneId loaded) {
    return Handles::With(scenes, [&](SceneFiles& files) { return files.Unload(loaded); });
}

Code xg_scenes_spawn(ScenesId scenes, StringView path, const Transform* transform, const SpawnOptions* options,
                     Entity* root) {
    return Handles::With(scenes, [&](SceneFiles& files) {
        return scene::Deliver(files.Spawn(path, transform, options ? *options : SpawnOptions()), root);
    });
}

ecs::WorldId xg_scenes_world(ScenesId scenes) {
    const SceneFiles* files = Handles::Find(scenes);
    return files ? files->World() : ecs::WorldId();
}

Code xg_scenes_find(ScenesId scenes, SceneId loaded, Entity instance, StringView id, Entity* found) {
    return Handles::With(scenes,
                         [&](SceneFiles& files) { return scene::Deliver(files.Find(loaded, instance, id), found); });
}

Code xg_scenes_to_json(ScenesId scenes, SceneId loaded, String* text) {
    return Handles::With(scenes, [&](SceneFiles& files) -> Result<> {
        XG_TRY_ASSIGN(const scene::SharedBlueprint blueprint, files.Serialize(loaded));
        *text = blueprint->bytes;
        return {};
    });
}

Code xg_scenes_save(ScenesId scenes, SceneId loaded, StringView path) {
    return Handles::With(scenes, [&](SceneFiles& files) { return files.Save(loaded, path); });
}

Code xg_scenes_check(ScenesId scenes, StringView path, Array<SceneProblem>* problems) {
    return Handles::With(scenes, [&](SceneFiles& files) { files.Validate(path, *problems); });
}

Code xg_scenes_check_ids(ScenesId scenes, StringView path, Array<SceneProblem>* problems) {
    return Handles::With(scenes, [&](SceneFiles& files) { files.CheckIds(path, *problems); });
}
