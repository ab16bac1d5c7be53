#include "fuzz.h"

#include <xg/platform.h>

#include <numeric>
#include <unistd.h>

namespace fuzz {

const std::vector<Target>& Targets() {
    const std::string stored = "tests/compatibility/stored/0.1/", project = stored + "project/";
    static const std::vector<Target> targets = {
        {"json", FuzzJson, {stored + "ledger.json", project + "project.json", project + "input.json"}},
        {"csv", FuzzCsv, {"plugins/data/tests/sheets"}},
        {"text", FuzzText, {"plugins/strings/tests/files"}},
        {"graph", FuzzGraph, {"plugins/animation/tests/graphs"}},
        {"sheet", FuzzSheet, {"plugins/sprites/tests/sheets"}},
        {"scene", FuzzScene, {project + "scenes", "samples/arena/scenes/knight.scene.json"}},
        {"snapshot", FuzzSnapshot, {stored + "game.save", stored + "ledger.bin"}},
        {"save", FuzzSave, {stored + "game.save"}},
        {"merge", FuzzMerge, {}},
        {"player", FuzzPlayer, {}},
        {"tables", FuzzTables, {}},
        {"recording", FuzzRecording, {project + "play.xrec"}},
        {"cooked", FuzzCooked, {stored + "cooked"}},
        {"pack", FuzzPack, {stored + "game.xgpack"}},
        {"packet", FuzzPacket, {stored + "settings.json"}},   // any bytes are a script of faults
        {"rooms", FuzzRooms, {stored + "settings.json"}},     // likewise
        {"navmesh", FuzzNavmesh, {stored + "settings.json"}}, // any bytes are a list of faults
        {"light", FuzzBakedLight, {stored + "settings.json"}},
        {"generator", FuzzGenerator, {"tools/reflect/tests/fixtures", "tests/compatibility/keepsake/keepsake.h"}},
        {"windows", FuzzWindows, {}},
        {"map", FuzzMap, {"plugins/tiles/tests/maps"}},
        {"export",
         FuzzExport,
         {project + "project.json", "samples/breakout/scripts/levels.lua", "tests/fuzz/targets/export.cpp"}},
        {"import", FuzzImport, {project + "assets", "samples/arena/assets/models/gem.glb"}},
        {"fbx", FuzzFbx, {}},
        {"obj", FuzzObj, {}},
    };
    return targets;
}

std::vector<std::string> SeedFiles(const Target& target) {
    std::vector<std::string> places = target.seeds, files;
    if (const std::string kept = std::string("tests/fuzz/cases/") + target.name; IsFolder(XGE_SOURCE_DIR "/" + kept))
        places.push_back(kept);
    for (const std::string& place : places) {
        const std::string path = XGE_SOURCE_DIR "/" + place;
        if (!IsFolder(path)) {
            files.push_back(path);
            continue;
        }
        const Array<String> names = *ListFilesBelow(path);
        for (const String& name : names) files.push_back(path + "/" + name.c_str());
    }
    return files;
}

String Scratch(StringView name, Bytes contents) {
    static const struct Folder {
        String path = Format("{}/xge-fuzz-{}", GetFolder(KnownFolder::Temporary), getpid());
        ~Folder() { (void)RemovePath(path); }
    } folder;
    const String path = JoinPath(folder.path, name);
    XG_ASSERT(CreateFolders(folder.path) && WriteFile(path, contents, WriteMode::Cache), xg_error_message());
    return path;
}

void Touch(Bytes bytes) {
    [[maybe_unused]] const volatile uint32_t sum = std::accumulate(bytes.begin(), bytes.end(), 0U);
}

} // namespace fuzz
