// Scenes::Load in two steps, of which the slow one needs no world.
#pragma once

#include <xg/scene/scenes.h>

#include <memory>
#include <vector>

namespace xg::scene {

struct ParsedScene;

struct ParseOutcome {
    std::shared_ptr<const ParsedScene> scene; ///< never null: entering a broken one gives its error
    Error failure;
    std::vector<AssetId> assets; ///< that it and its prefabs name, each once
};

/// Reads the file and its prefabs, on any thread. No type may leave the registry meanwhile.
ParseOutcome ParseSceneFile(TypeRegistryId types, StringView folder, StringView path);

/// Does the rest of Scenes::Load. It reads the file again if the registry has changed since.
Result<SceneId> EnterParsedScene(ScenesId scenes, const ParsedScene& parsed);

} // namespace xg::scene
