#include "entity_builder.h"
#include "resources.h"

#include <optional>

namespace xg::scene {
namespace {

class SceneMerge final : public WorldMerge {
public:
    explicit SceneMerge(ScenesId of) : scenes(of), world(*ecs::internal::Worlds::Find(xg_scenes_world(of))) {}

    Result<> Prepare(Bytes encoded, const MergeOptions& options) {
        ByteReader in(encoded);
        const bool hasResources = resources.Decode(in.Block());
        hasEntities = in.Remaining() > 0;
        if (!hasResources || (hasEntities && !saved.Decode(in)) || in.Remaining() > 0)
            return Fail(Code::InvalidData, "the saved world is malformed");

        Contents& contents = ContentsOf(scenes);
        if (hasEntities) XG_TRY(plan.Make(saved, world, contents, options, report));
        hasNewDefaults = resources.Plan(world, contents.Types(), report);
        replace.asset = options.assetNamed;
        if (plan.removesAny) replace.entity = {NullIfRemoved, this};
        return {};
    }

    bool HasNewContent() const override { return plan.hasNewContent || hasNewDefaults; }
    const internal::Replacements& Replacements() const override { return replace; }

    Result<> Commit() override {
        if (world.IsDeferring()) return Fail(Code::InvalidState, "a query is running");
        Report& lines = std::exchange(hasCommitted, true) ? repeated : report;
        if (hasEntities) XG_TRY(builder.emplace(world, saved, plan, replace, lines).Build());
        resources.Commit(world, replace, lines);
        AdoptFiles();
        return {};
    }

    void AdoptFiles() override {
        if (!hasEntities) return;
        Contents& contents = ContentsOf(scenes);
        contents.Clear();
        for (const EntityPlan::File& file : plan.files)
            if (file.isPrefab && file.content) contents.SetPrefab(file.path, file.content);

        std::map<uint32_t, const EntityPlan::File*> fileOfScene;
        for (const EntityPlan::Use& use : plan.uses)
            if (!plan.files[use.file].isPrefab) fileOfScene[use.scene.value] = &plan.files[use.file];
        for (LoadedScene& scene : ecs::World(world.id).Get<LoadedScenes>().scenes) {
            const auto found = fileOfScene.find(scene.id.value);
            const SharedContent content = found == fileOfScene.end() ? nullptr : found->second->content;
            if (content) {
                scene.path = found->second->path;
                ReplaceBlueprint(scenes, scene.id, content->blueprint);
            }
            contents.SetScene(scene.id, scene.path, content);
        }
    }

    bool ReadContent(Entity entity, const TypeInfo& type, void* value) override {
        return builder && builder->ReadContent(entity, type, value);
    }
    void Drive(Entity entity, const TypeInfo& type, const void* value) override {
        if (builder) builder->Drive(entity, type, value);
    }
    void ResetDriven(Entity entity) override {
        if (builder) builder->ResetDriven(entity);
    }
    MergeReport TakeReport() override { return {report.leftOut.Take(), report.taken.Take()}; }

private:
    static Entity NullIfRemoved(void* self, Entity entity) {
        const SceneMerge& merge = *static_cast<const SceneMerge*>(self);
        if (entity.index >= merge.saved.records.size()) return entity;
        const ecs::internal::Record& record = merge.saved.records[entity.index];
        const bool wasAlive = record.generation == entity.generation && record.archetype != record.kFree;
        return wasAlive && merge.plan.fates[entity.index].kit == EntityPlan::kGone ? Entity() : entity;
    }

    const ScenesId scenes;
    ecs::internal::World& world;
    SavedWorld saved;
    EntityPlan plan;
    ResourceMerge resources;
    bool hasEntities = false, hasNewDefaults = false, hasCommitted = false;
    internal::Replacements replace;
    Report report, repeated;
    std::optional<EntityBuilder> builder;
};

} // namespace

Result<std::unique_ptr<WorldMerge>> WorldMerge::Plan(ScenesId scenes, Bytes encoded, const MergeOptions& options) {
    auto merge = std::make_unique<SceneMerge>(scenes);
    XG_TRY(merge->Prepare(encoded, options));
    return std::unique_ptr<WorldMerge>(std::move(merge));
}

} // namespace xg::scene
