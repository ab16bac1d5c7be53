// The tools with a kind of asset that a plugin declares.
#include "exported_project.h"

#if !XG_WINDOWS // it has no audio module, and does not export
namespace {

struct NoisyProject : ExportedProject {
    NoisyProject() {
        Configure(R"("audio": {"enabled": true},)");
        Write("assets/click.wav", click);
    }

    const std::string click = test::ReadFile(test::SourceDir() + "/samples/arena/assets/sounds/click.wav");
};

} // namespace

TEST_CASE_FIXTURE(NoisyProject, "inspect describes a sound, and cook and export copy it") {
    const test::Run inspected = Xge({"inspect", project + "/assets/click.wav", "--json"});
    CHECK_STATUS(inspected, 0);
    for (const char* part : {R"("kind": "sound")", R"("channels": 1,)", R"("seconds": 0.)"})
        CHECK_MESSAGE(inspected.Said(part), inspected.out);

    REQUIRE_STATUS(Xge({"cook", project + "/assets", "--out", home / "cooked"}), 0);
    CHECK(test::ReadFile(home / "cooked/click.wav") == click);

    WriteInit("assert(self:Require('xg.Audio'):Play('click.wav'))");
    CHECK(Packed() == "assets/click.wav project.json scripts/game.lua ");
}

TEST_CASE_FIXTURE(NoisyProject, "check names missing and broken sounds, in a script's component too") {
    Write("assets/noise.wav", "RIFF but not really");
    Write("scripts/bell.lua", "xg.Component('g.Bell', {sound = xg.Field {type = 'asset<xg.Sound>'}})");
    Write("scenes/a.scene.json", R"({"version": 1, "entities": [
        {"id": "a", "components": {"AudioSource": {"sound": "click.wav"}, "Bell": {"sound": "gone.wav"}}},
        {"id": "b", "components": {"AudioSource": {"sound": "noise.wav"}}}]})");
    const test::Run checked = Xge({"check", project});
    for (const char* part : {"gone.wav", "noise.wav: cannot read the sound", "0 errors, 2 warnings"})
        CHECK_MESSAGE(checked.Said(part), checked.out, checked.err);
    const test::Run exported = Export();
    CHECK_STATUS(exported, 1);

    Configure("");
    CHECK(Xge({"check", project}).Said("0 errors, 1 warning"));
}
#endif
