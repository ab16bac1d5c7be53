#include <programs.h>
#include <xg/platform/file.h>

namespace {

struct Project {
    Project() {
        folder.Write("project.json", R"({"name": "Test"})");
        WriteScene("scenes/prefabs/lamp.scene.json", R"({"id": "lamp", "components": {"Light": {}}})");
        WriteScene("scenes/hall.scene.json", R"({"id": "lamp", "prefab": "scenes/prefabs/lamp.scene.json"})");
    }
    void WriteScene(const std::string& path, const std::string& entries) {
        folder.Write(path, "{\"version\": 1, \"entities\": [\n" + entries + "]}");
    }
    test::Run Check(std::vector<std::string> arguments, const std::string& from = "") {
        arguments.insert(arguments.begin(), "check");
        return test::RunXge(arguments, {.workingFolder = folder / from});
    }

    test::TempDir folder;
};

} // namespace

TEST_CASE_FIXTURE(Project, "a sound project passes, however it is named") {
    CHECK(Check({"."}).out == "3 files: 0 errors, 0 warnings\n");
    CHECK_STATUS(Check({folder.Path() + "/", "--strict"}), 0);
    CHECK_STATUS(Check({"project.json", "--strict"}), 0);
    CHECK_STATUS(Check({"scenes/hall.scene.json", "--strict"}), 0);
    CHECK_STATUS(Check({"../hall.scene.json", "--strict"}, "scenes/prefabs"), 0);
    REQUIRE_OK(xg::RemovePath(folder / "project.json"));
    CHECK_STATUS(Check({"hall.scene.json", "--strict"}, "scenes"), 0);
}

TEST_CASE_FIXTURE(Project, "a scene with no project may use the components of the engine's plugins") {
    REQUIRE_OK(xg::RemovePath(folder / "project.json"));
    WriteScene("smoke.scene.json", R"({"id": "a", "components": {"ParticleEmitter": {"rate": 2}}})");
    CHECK_STATUS(Check({"smoke.scene.json", "--strict"}), 0);
    WriteScene("smoke.scene.json", R"({"id": "a", "components": {"ParticleEmitter": {"rate": "x"}}})");
    CHECK_STATUS(Check({"smoke.scene.json"}), 1);
}

TEST_CASE_FIXTURE(Project, "every problem of every file is listed, once") {
    folder.Write("project.json", R"({"tickRate": 0, "window": {"width": "wide"}, "sead": 1})");
    WriteScene("scenes/prefabs/lamp.scene.json",
               R"({"id": "a", "id": "b", "components": {"Transform": {"scale": 1}}})");
    WriteScene("scenes/loop.scene.json", R"({"prefab": "scenes/loop.scene.json"})");
    folder.Write("scenes/torn.scene.json", "{\"version\": 1,\n\"entities\": [{");
    const test::Run run = Check({"."});
    CHECK_STATUS(run, 1);
    for (const char* expected :
         {"project.json:1:14: error: tickRate: 0 is outside", "project.json:1:37: error: window.width: expected",
          "project.json:1:46: warning: sead: ", "did you mean \"seed\"?",
          "scenes/prefabs/lamp.scene.json:2:13: error: entities[0].id: duplicate key",
          "lamp.scene.json:2:62: error: entities[0].components.Transform.scale: expected",
          "loop.scene.json:2:12: error: entities[0].prefab: prefab cycle",
          "torn.scene.json:2:15: error: ", "5 files: 7 errors, 1 warning\n"})
        CHECK_MESSAGE(run.Said(expected), std::string(expected), " is not in\n", run.out);
}

TEST_CASE_FIXTURE(Project, "a warning fails only a strict check") {
    WriteScene("scenes/hall.scene.json", R"({"components": {"Transfrom": {}}})");
    const test::Run run = Check({"."});
    CHECK_STATUS(run, 0);
    CHECK(run.Said("did you mean \"Transform\"?"));
    CHECK_STATUS(Check({".", "--strict"}), 1);
}

TEST_CASE_FIXTURE(Project, "entities with no id are one warning for their file") {
    WriteScene("scenes/hall.scene.json", "{\"id\": \"a\"},\n {},\n {\"name\": \"b\"}");
    const test::Run run = Check({"."});
    CHECK_STATUS(run, 0);
    CHECK(run.Said("hall.scene.json:3:2: warning: entities[1]: this entity has no \"id\", like 1 more"));
    CHECK(run.Said("0 errors, 1 warning"));
}

TEST_CASE_FIXTURE(Project, "other JSON is checked for syntax, and other things are refused") {
    CHECK_STATUS(Check({folder.Write("a.json", R"({"a": 1, "a": 2})")}), 0);
    CHECK(Check({folder.Write("b.json", "[1 2]")}).Said("b.json:1:4: error: "));
    CHECK(Check({folder.Write("empty.json", "")}).Said("empty.json:1:1: error: "));
    for (const std::string& path : {folder.Write("a.txt", ""), folder / "absent", folder / "scenes"})
        CHECK_STATUS(Check({path}), 1);
    CHECK_STATUS(Check({}), 2);
}

TEST_CASE("what a scene asks of its project is checked too") {
    const test::TempDir folder;
    folder.Write("project.json", "{}");
    folder.Write("scenes/a.scene.json", R"({"version": 1, "entities": [
        {"id": "a", "components": {"MeshRenderer": {"mesh": "nope.glb#mesh0"}, "RigidBody": {}}},
        {"id": "b", "components": {"MeshRenderer": {"mesh": "builtin:cube"}}}]})");
    const test::Run run = test::RunXge({"check", folder.Path(), "--strict"});
    CHECK_STATUS(run, 1);
    for (const char* text : {"a.scene.json: nothing will move a RigidBody", "nope.glb", "0 errors, 2 warnings"})
        CHECK_MESSAGE(run.Said(text), run.out);

    folder.Write("project.json", R"({"modules": [{"type": "Game::Score"}]})");
    CHECK(test::RunXge({"check", folder.Path()}).Said(R"(lists "lua" or "coreclr" under "hosts")"));
}
