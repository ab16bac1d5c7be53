// The editor's own time for a frame: the kernel, the C# panels in their default layout, and recording ImGui's draws on
// the renderer none. Rendering the scene is the renderer's cost, and is left out.
#include "app.h"
#include "bench.h"

#include <xg/platform.h>

#include <cstdlib>

using namespace xg;
using namespace xg::editor;

namespace {

constexpr int kFrames = 100;

void Expect(const ResultBase& result) {
    if (!result) {
        LogError("{}", result.Message());
        std::exit(1);
    }
}

String WriteScene(StringView folder, uint32_t count) {
    String text = R"({"version": 1, "entities": [)";
    for (uint32_t index = 0; index < count; ++index)
        text += Format(R"({}{{"id": "e{}", "components": {{"Transform": {{"position": [{}, 0, {}]}}, )"
                       R"("MeshRenderer": {{"mesh": "builtin:cube"}}}}}})",
                       index ? ",\n" : "\n", index, index % 300, index / 300);
    const String name = Format("{}.scene.json", count);
    Expect(WriteTextFile(JoinPath(folder, name), text += "]}"));
    return name;
}

} // namespace

int main(int argc, char** argv) {
    bench::Begin("Editor", argc, argv);
    const String folder = JoinPath(GetFolder(KnownFolder::Temporary), Format("xge-editor-bench-{}", NowNanoseconds()));
    SetEnvironment("XGE_DATA", Format("{}/data", folder));
    const String project = JoinPath(folder, "project");
    Expect(CreateFolders(project));
    Expect(WriteTextFile(JoinPath(project, "project.json"), "{}"));
    const String small = WriteScene(project, 1'000), large = WriteScene(project, 100'000);
    {
        App app;
        Expect(app.Open({.folder = project, .scene = small, .options = {.renderer = "none", .headless = true}}));
        Workspace& work = app.Work();
        const auto frames = [&](const String& scene, bool drags) {
            Expect(work.session.OpenScene(scene));
            work.session.Select({"e500"}, false);
            for (int frame = 0; frame < 10; ++frame) Expect(app.Frame(1.0 / 60));
            double seconds = 0;
            for (int frame = 0; frame < kFrames; ++frame) {
                if (drags) work.session.BeginGesture();
                if (drags)
                    seconds += bench::Seconds(
                        [&] { Expect(work.properties.Set("Transform", "position[1]", Format("{}", frame))); });
                const Result<double> own = app.Frame(1.0 / 60);
                Expect(own);
                seconds += *own;
            }
            return seconds / kFrames;
        };
        for (const bool drags : {false, true})
            bench::Compare(
                drags ? "a frame of 100,000 entities, dragging one" : "a frame of 100,000 entities, one selected",
                "1,000 entities", bench::AtMost(2), [&] { return frames(large, drags); },
                [&] { return frames(small, drags); }, 4);
    }
    Expect(RemovePath(folder));
}
