// A library that was compiled before some fields existed, on today's engine.
#include "c_interface.h"
#include "programs.h"

#include <xg/ecs.h>
#include <xg/platform.h>
#include <xg/render.h>
#include <xg/runtime/engine.h>

#include <map>

using namespace xg;

namespace {

/// Copies of public headers, without the last fields of some structs.
class OlderHeaders {
public:
    /// Ends a struct before that declaration.
    void Shorten(const std::string& header, const std::string& type, const std::string& firstLacking) {
        Replace(header, type, firstLacking, "\n};", "");
    }

    /// Makes reserved bytes of all from that declaration on.
    void Reserve(const std::string& header, const std::string& type, const std::string& firstLacking,
                 const char* reserved, size_t bytes) {
        Replace(header, type, firstLacking, " reserved{};", Format("    {}<{}>", reserved, bytes).c_str());
    }

    /// Writes them, with their generated headers. Returns the folders to include from.
    std::vector<std::string> Write(const test::TempDir& work) const {
        std::vector<std::string> generate = {test::Program("xge-reflect"), "--out", work / "include"};
        for (const auto& [header, text] : texts) generate.push_back(work.Write("include/" + header, text));
        const test::Run generated = test::RunProgram(generate);
        REQUIRE_STATUS(generated, 0);
        return {work / "include", XGE_INCLUDES};
    }

private:
    void Replace(const std::string& header, const std::string& type, const std::string& from, const std::string& until,
                 const std::string& replacement) {
        std::string& text = texts[header];
        for (const std::string folder : {XGE_INCLUDES})
            if (text.empty() && IsFile(folder + "/" + header)) text = test::ReadFile(folder + "/" + header);
        const size_t declaration = text.find(from, text.find("struct " + type + " {"));
        REQUIRE_MESSAGE(declaration != text.npos, type, " has no ", from);
        const size_t start = text.rfind('\n', declaration) + 1;
        text.replace(start, text.find(until, start) - start, replacement);
    }

    std::map<std::string, std::string> texts;
};

class OlderGame {
public:
    OlderGame() {
        OlderHeaders headers;
        headers.Shorten("xg/runtime/engine.h", "EngineDesc", "StringView identity");
        headers.Shorten("xg/runtime/project.h", "ProjectConfig", "RewindConfig rewind");
        headers.Shorten("xg/render/renderer.h", "RendererDesc", "uint32_t width");
        headers.Shorten("xg/render/settings.h", "RenderSettings", "uint32_t shadowCascades");
        headers.Reserve("xg/runtime/engine.h", "RunOptions", "String scripts", "ReservedOwning",
                        sizeof(RunOptions) - offsetof(RunOptions, scripts));
        headers.Reserve("xg/render/components.h", "Sky", "float rotation", "Reserved",
                        sizeof(Sky) - offsetof(Sky, rotation));
        const std::string source = test::SourceDir() + "/tests/compatibility/older/game.cpp";
        compatibility::BuildLibrary(source, Path(), headers.Write(work));
        library = UNWRAP(SharedLibrary::Open(Path()));
    }

    std::string Path() const { return work / "older.so"; }

    template <class Return, class... Arguments>
    Return Call(const char* name, Arguments... arguments) const {
        REQUIRE(library.Symbol(name));
        return reinterpret_cast<Return (*)(Arguments...)>(library.Symbol(name))(arguments...);
    }

private:
    test::TempDir work;
    SharedLibrary library;
};

const OlderGame& Older() {
    static const OlderGame game;
    return game;
}

Sky& SkyOf(const Engine& engine) {
    Sky* found = nullptr;
    engine.Scripts().GetSystem<ecs::Entities>(ScriptId::Root)->ForEach([&](Sky& sky) { found = &sky; });
    REQUIRE(found);
    return *found;
}

} // namespace

TEST_CASE("fields that an older program's descriptions lack have their defaults") {
    EngineId id{};
    REQUIRE_OK(Check(Older().Call<Code>("older_create_engine", &id)));
    const Engine engine(id);
    CHECK(engine.Config().name == "Older");
    CHECK(engine.Config().tickRate == 30);
    CHECK(engine.Config().rewind.megabytes == RewindConfig().megabytes);
    CHECK(engine.Config().include.empty());
    CHECK(engine.Options().net.name == "Ann");
    CHECK(engine.Options().record.empty());
    CHECK(!engine.Options().exported);
    CHECK(SkyOf(engine).intensity == 5);
    CHECK(xg_engine_destroy(id) == Code::Ok);
}

TEST_CASE("an older program gets the results that it knows, and changes only the settings that it knows") {
    RendererId id{};
    REQUIRE_OK(Check(Older().Call<Code>("older_open_renderer", &id)));
    const RendererRef renderer(id);
    REQUIRE_OK(renderer.Draw());
    CHECK(UNWRAP(renderer.Screenshot()).width == RendererDesc().width);

    renderer.SetSettings({.shadowMapSize = 512, .shadowCascades = 2});
    CHECK(Older().Call<bool>("older_sharpen_shadows", id));
    CHECK(renderer.Settings().shadowMapSize == 1024);
    CHECK(renderer.Settings().shadowCascades == 2);
    CHECK(xg_renderer_close(id) == Code::Ok);
}

TEST_CASE("an older game is loaded, and a field that it does not know is kept, hashed and saved") {
    const test::TempDir folder;
    const std::string library = Older().Path();
    const ProjectConfig config{.modules = {{"older::Weather"}}};
    RunOptions options{.renderer = "none", .headless = true, .seed = 7, .net = {.link = {.loss = 0.25f}}};
    options.record = (folder / "play.xrec").c_str(); // memory that the game's copy of the options must leave alone
    Engine engine = UNWRAP(Engine::Create({.config = &config, .gameLibrary = library, .options = options}));
    CHECK(SkyOf(engine).intensity == 7);
    CHECK(SkyOf(engine).lighting == 0.25f);
    CHECK(SkyOf(engine).rotation == Sky().rotation);

    const uint64_t hash = UNWRAP(engine.StateHash());
    SkyOf(engine).rotation = 1.5f;
    CHECK(UNWRAP(engine.StateHash()) != hash);
    REQUIRE_OK(engine.Tick());
    CHECK(SkyOf(engine).intensity == 8);
    CHECK(SkyOf(engine).rotation == 1.5f);

    REQUIRE_OK(engine.SaveGame(folder / "game.save"));
    SkyOf(engine).rotation = 0;
    REQUIRE_OK(engine.LoadGame(folder / "game.save"));
    CHECK(SkyOf(engine).rotation == 1.5f);
}

TEST_CASE("an older description of a component stands for today's") {
    const TypeInfo* older = Older().Call<const TypeInfo*>("older_sky_type");
    REQUIRE(older->describe()->fields.size() < DescOf<Sky>()->fields.size());
    CHECK(xg_type_same(older->describe(), DescOf<Sky>()));

    TypeRegistry types;
    REQUIRE_OK(types.Add<Sky>());
    CHECK(xg_types_add(types.Id(), older, 0, nullptr) == Code::Ok);
    CHECK(types.Find("xg::Sky")->desc == DescOf<Sky>());
}
