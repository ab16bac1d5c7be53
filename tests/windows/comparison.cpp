// What the Windows player draws.
#include "two_players.h"

#include <fonts.h>
#include <xg/assets/image.h>

using namespace xg;
using namespace test;

namespace {

struct Pictures : TwoPlayers {
    /// Draws with Vulkan on Linux, and with each of these renderers on Windows.
    void Compare(const Words& command, const Words& renderers = {"d3d12"}, const char* quality = "high") const {
        INFO(command[1]);
        const auto draw = [&](System system, const std::string& renderer) {
            return Report(system, command + Words{"--headless", "--renderer", renderer, "--size", "256x192",
                                                  "--quality", quality, "--validate", "--screenshot", picture});
        };
        const std::string expected = draw(System::Linux, "vulkan");
        const Image onLinux = UNWRAP(ReadPng(picture));
        for (const std::string& renderer : renderers) {
            INFO(renderer);
            const std::string report = draw(System::Windows, renderer);
            const float mean = UNWRAP(CompareImages(onLinux, UNWRAP(ReadPng(picture)))).mean;
            std::printf("%.3f %s %s\n", static_cast<double>(mean), renderer.c_str(), command[1].c_str());
            CHECK(mean <= 2);
            CHECK(ValueIn(report, "renderer") == renderer);
            CHECK(ValueIn(report, "validation_errors") == "0");
            CHECK(ValueIn(report, "draw_calls") == ValueIn(expected, "draw_calls"));
            // The state of a viewer holds the path of its model, which differs by the drive letter.
            if (command[0] == "run") CHECK(ValueIn(report, "state_hash") == ValueIn(expected, "state_hash"));
        }
    }

    const std::string picture = folder / "picture.png";
};

} // namespace

TEST_CASE_FIXTURE(Pictures, "samples: Direct3D 12 and Vulkan draw what Linux does, text included") {
    Compare({"run", Sample("swarm"), "--ticks", "2"});
    Compare({"run", Sample("arena"), "--ticks", "3"}, {"d3d12", "vulkan"});
    Compare({"run", Sample("breakout"), "--ticks", "3"});
}

TEST_CASE_FIXTURE(Pictures, "samples: a material's shader, cooked on Linux, is translated for Direct3D 12") {
    // Its names are keywords of HLSL.
    folder.Write("art/green.frag", R"(#version 450
        #include <xg/surface.glsl>
        vec4 float4(float technique) { return vec4(0, technique, 0, 1); }
        void main() { outColor = float4(material.parameters[0].x); })");
    folder.Write("art/green.material.json", R"({"shader": "green.frag", "parameters": [[4]]})");
    const Run cooking = RunXge({"cook", folder / "art", "--out", folder / "game/assets"});
    REQUIRE_STATUS(cooking, 0);
    folder.Write("game/project.json", R"({"startScene": "a.scene.json"})");
    folder.Write("game/a.scene.json", R"({"version": 1, "entities": [
        {"id": "eye", "components": {"Transform": {"position": [0, 0, 1.5]}, "Camera": {}}},
        {"id": "box", "components": {"Transform": {},
            "MeshRenderer": {"mesh": "builtin:cube", "material": "green.material.json"}}}]})");
    Compare({"run", folder / "game", "--ticks", "2"});

    const Image drawn = UNWRAP(ReadPng(picture));
    const size_t middle = (size_t{96} * 256 + 128) * 4;
    CHECK(drawn.rgba[middle + 1] > drawn.rgba[middle] + 40);
}

TEST_CASE_FIXTURE(Pictures, "samples: Arabic, Japanese and colour emoji are drawn from fallback fonts") {
    for (const char* font : {kArabicFont, kJapaneseFont, kEmojiFont}) {
        if (!IsFile(font)) SKIP("a font is not installed");
        folder.Write("game/assets/" + std::string(String(FileName(font)).c_str()), test::ReadFile(font));
    }
    folder.Write("game/project.json", R"({"hosts": ["lua"], "modules": [{"type": "game::Sign"}],
        "fallbackFonts": ["DejaVuSans.ttf", "DroidSansFallbackFull.ttf", "NotoColorEmoji.ttf"]})");
    folder.Write("game/scripts/sign.lua", R"(local Sign = xg.Module('game.Sign', {})
        function Sign:Draw() self:Require(xg.Canvas):AddText('مرحبا 12\n日本語\nHi 🍎', {8, 4}, {size = 48}) end)");
    Compare({"run", folder / "game", "--ticks", "3"});

    const Image drawn = UNWRAP(ReadPng(picture));
    int redPixels = 0;
    for (size_t at = 0; at < drawn.rgba.size(); at += 4) redPixels += drawn.rgba[at] > drawn.rgba[at + 1] + 100;
    CHECK(redPixels > 500);
}

TEST_CASE_FIXTURE(Pictures, "samples: with no Vulkan driver, the module loads and says so") {
    const Words command = {"run", Sample("swarm"), "--headless", "--renderer", "vulkan", "--ticks", "1"};
    CheckOneLine(Attempt(System::Windows, command, {"WINEDLLOVERRIDES=vulkan-1="}), "no Vulkan driver is installed");
}

TEST_CASE_FIXTURE(Pictures, "corpus: models cooked on Linux look the same") {
    if (CorpusDir().empty()) SKIP("XGE_TEST_CORPUS is not set");
    const std::string table = test::ReadFile(CorpusDir() + "/models.tsv");
    const TempDir cooked;
    const Run cooking = RunXge({"cook", CorpusDir(), "--out", cooked.Path()});
    REQUIRE_STATUS(cooking, 0);
    int models = 0;
    for (size_t row = table.find('\n') + 1; row < table.size(); row = table.find('\n', row) + 1, ++models) {
        const std::string model = table.substr(row, table.find('\t', row) - row);
        // Wine takes seconds to compile the shaders of High, so only one model, with compressed maps, has them.
        const char* quality = model.ends_with("FlightHelmet.gltf") ? "high" : "low";
        Compare({"view", cooked / model, "--ticks", "1"}, {"d3d12"}, quality);
    }
    CHECK(models > 0);
}
