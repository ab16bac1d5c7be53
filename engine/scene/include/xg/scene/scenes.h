// Scene and prefab files. A prefab is a scene file with one root.
#pragma once

#include <xg/ecs/world.h>
#include <xg/reflect/pools.h>
#include <xg/reflect/type_registry.h>
#include <xg/scene/components.h>
#include <xg/scene/membership.h>

namespace xg {

enum class ScenesId : uint64_t {};

inline constexpr uint32_t kSceneVersion = 1;
/// Counting the parts of prefab instances.
inline constexpr uint32_t kMaxSceneEntities = 2'000'000;
inline constexpr uint32_t kMaxPrefabDepth = 32;

XG_STRUCT(unregistered) struct SpawnOptions {
    XG_FIELD() Entity parent;
    /// Saves and unloads the instance with this scene.
    XG_FIELD() SceneId scene;
    Reserved<16> reserved{};
};

struct SceneProblem {
    Code code = Code::Ok; ///< Ok for a warning
    String message;       ///< "FILE:LINE:COLUMN: FIELD.PATH: cause"
    ReservedOwning<32> reserved{};
};

} // namespace xg

/// Adds this layer's components to the registry. The world and the registry must outlive the result.
XG_API xg::Code xg_scenes_create(xg::ecs::WorldId world, xg::TypeRegistryId types, xg::StringView folder,
                                 xg::ScenesId* scenes);
XG_API xg::Code xg_scenes_destroy(xg::ScenesId scenes);
XG_API xg::ecs::WorldId xg_scenes_world(xg::ScenesId scenes);
XG_API xg::Code xg_scenes_load(xg::ScenesId scenes, xg::StringView path, xg::SceneId* scene);
XG_API xg::Code xg_scenes_load_text(xg::ScenesId scenes, xg::StringView path, xg::StringView text, xg::SceneId* scene);
XG_API xg::Code xg_scenes_unload(xg::ScenesId scenes, xg::SceneId scene);
/// The transform may be null.
XG_API xg::Code xg_scenes_spawn(xg::ScenesId scenes, xg::StringView path, const xg::Transform* transform,
                                const xg::SpawnOptions* options, xg::Entity* root);
/// Searches the instance when that is not null, and otherwise the scene.
XG_API xg::Code xg_scenes_find(xg::ScenesId scenes, xg::SceneId scene, xg::Entity instance, xg::StringView id,
                               xg::Entity* found);
XG_API xg::Code xg_scenes_to_json(xg::ScenesId scenes, xg::SceneId scene, xg::String* text);
XG_API xg::Code xg_scenes_save(xg::ScenesId scenes, xg::SceneId scene, xg::StringView path);
/// Appends every problem in the file and in the prefabs that it uses.
XG_API xg::Code xg_scenes_check(xg::ScenesId scenes, xg::StringView path, xg::Array<xg::SceneProblem>* problems);

namespace xg {

/// Loads scenes into one world, for one thread at a time. Paths, also those inside files, start at `folder`.
class Scenes {
public:
    Scenes(ecs::World& world, TypeRegistryId types, StringView folder = {}) {
        ScenesId id{};
        ecs::detail::Expect(xg_scenes_create(world.Id(), types, folder, &id));
        scenes = Handle(id);
    }
    Scenes(ecs::World& world, const TypeRegistry& types, StringView folder = {}) : Scenes(world, types.Id(), folder) {}

    ScenesId Id() const { return scenes.Get(); }
    /// The world that they load into.
    ecs::WorldId WorldId() const { return xg_scenes_world(Id()); }

    /// Adds the scene to whatever the world holds. A failure leaves the world untouched; warnings go to the log.
    Result<SceneId> Load(StringView path) {
        SceneId scene;
        XG_TRY(xg_scenes_load(Id(), path, &scene));
        return scene;
    }
    /// As if the file at `path` held this text.
    Result<SceneId> LoadText(StringView path, StringView text) {
        SceneId scene;
        XG_TRY(xg_scenes_load_text(Id(), path, text, &scene));
        return scene;
    }
    /// An empty scene, which has no file until it is saved.
    Result<SceneId> Create(StringView path) {
        return LoadText(path, Format("{{\n  \"version\": {},\n  \"entities\": []\n}}\n", kSceneVersion));
    }
    /// Destroys the scene's members.
    Result<> Unload(SceneId scene) { return Check(xg_scenes_unload(Id(), scene)); }

    /// Returns the root of a new instance. The file is read once, and again only after a Load or a Save.
    Result<Entity> Spawn(StringView prefab, const SpawnOptions& options = {}) {
        return Spawn(prefab, nullptr, options);
    }
    Result<Entity> SpawnAt(StringView prefab, const Transform& transform, const SpawnOptions& options = {}) {
        return Spawn(prefab, &transform, options);
    }

    /// By id, or by a path into an instance such as "door/hinge". Null when there is none.
    Entity Find(SceneId scene, StringView id) const { return Find(scene, {}, id); }
    Entity FindInInstance(Entity root, StringView id) const { return root ? Find({}, root, id) : Entity(); }

    /// The text that Save writes. Entities that have not changed keep their text, comments included.
    Result<String> ToJson(SceneId scene) {
        String text;
        XG_TRY(xg_scenes_to_json(Id(), scene, &text));
        return text;
    }
    /// Writes atomically, by default to the file that the scene came from.
    Result<> Save(SceneId scene, StringView path = {}) { return Check(xg_scenes_save(Id(), scene, path)); }

    /// Every error and warning that loading would meet. It changes nothing.
    Array<SceneProblem> Validate(StringView path) const {
        Array<SceneProblem> problems;
        if (const Code code = xg_scenes_check(Id(), path, &problems); code != Code::Ok)
            problems.Push({code, xg_error_message()});
        return problems;
    }

private:
    using Handle = Owned<ScenesId, xg_scenes_destroy>;

    Result<Entity> Spawn(StringView prefab, const Transform* transform, const SpawnOptions& options) {
        Entity root;
        XG_TRY(xg_scenes_spawn(Id(), prefab, transform, &options, &root));
        return root;
    }
    Entity Find(SceneId scene, Entity instance, StringView id) const {
        Entity found;
        ecs::detail::Expect(xg_scenes_find(Id(), scene, instance, id, &found));
        return found;
    }

    Handle scenes;
};

} // namespace xg

#include <xg/scene/scenes.generated.h>
