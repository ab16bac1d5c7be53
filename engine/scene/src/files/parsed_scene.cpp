#include "parsed_scene.h"

#include <reflect/internal/registry_revision.h>
#include <scene/internal/named_assets.h>

namespace xg::scene {

bool ParsedScene::IsCurrent() const { return internal::RevisionOf(types) == typesRevision; }

ParseOutcome ParseSceneFile(TypeRegistryId types, StringView folder, StringView path) {
    const auto parsed = std::make_shared<ParsedScene>();
    parsed->path = path;
    parsed->types = types;
    parsed->typesRevision = internal::RevisionOf(types);
    parsed->blueprint = Library(types, folder).Read(path, parsed->problems);

    ParseOutcome outcome{.scene = parsed};
    for (const SceneProblem& problem : parsed->problems.Listed())
        if (outcome.failure.code == Code::Ok && problem.code != Code::Ok)
            outcome.failure = {problem.code, problem.message};
    if (!parsed->blueprint) return outcome;

    const Blueprint& blueprint = *parsed->blueprint;
    std::unordered_set<AssetId> seen;
    const auto note = [&](AssetId asset) {
        if (seen.insert(asset).second) outcome.assets.push_back(asset);
    };
    for (const Node& node : blueprint.nodes) {
        if (node.removed) continue;
        for (const Part& part : blueprint.PartsOf(node))
            VisitNamedAssets(*blueprint.types[part.type].schema->desc, part.value, blueprint.pools.Id(), note);
    }
    return outcome;
}

} // namespace xg::scene
