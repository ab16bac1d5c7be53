// The files that translators send, in games and in xge check.
#include <fonts.h>
#include <programs.h>
#include <xg/base/replace.h>
#include <xg/gameplay/translate.h>
#include <xg/platform/file.h>

using namespace xg;

namespace {

std::string Sample(const std::string& name) {
    return test::ReadFile(test::SourceDir() + "/plugins/strings/tests/files/" + name);
}

struct Project : test::TempDir {
    Result<StringTable> Load(const std::string& name, const std::string& contents) const {
        Write(name, contents);
        Write("project.json", R"({"translations": [")" + name + R"("]})");
        XG_TRY_ASSIGN(const Engine engine,
                      Engine::Create({.folder = Path(), .options = {.renderer = "none", .headless = true}}));
        return *engine.Scripts().GetSystem<StringTable>(ScriptId::Root);
    }
};

std::string BlockOfManual(const std::string& kind, const std::string& after) {
    const std::string page = test::ReadFile(test::SourceDir() + "/docs/text.md");
    const size_t start = page.find("```" + kind + "\n", page.find(after)) + kind.size() + 4;
    return page.substr(start, page.find("```", start) - start);
}

} // namespace

TEST_CASE_FIXTURE(Project, "a gettext file gives its contexts and plurals, and English where it has nothing approved") {
    const std::string file = Sample("ru.po");
    for (const std::string& saved : {file, "\xEF\xBB\xBF" + std::string(Replace(file, "\n", "\r\n").View())}) {
        const StringTable table = UNWRAP(Load("any.po", saved));
        CHECK((table.Translate("Play", "ru") == "Играть" && table.Translate("Play", "") == "Play"));
        CHECK(table.Translate("door|Open", "ru") == "Открыть\n\"дверь\"");
        CHECK((table.Translate("door|Open", "en") == "Open" && table.Translate("Quit", "ru") == "Quit"));
        CHECK(table.Translate("%d coin", "ru", {{"count", "22"}}) == "22 монеты");
        CHECK(table.Translate("%d coin", "ru", {{"name", "x"}, {"n", "11"}}) == "11 монет");
        CHECK(table.Translate("%d coin", "en", {{"count", "2"}}) == "2 coins");
    }
    const std::string latin =
        "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=ISO-8859-15\\n\"\nmsgid \"a\"\nmsgstr \"\xA4\"";
    CHECK(UNWRAP(Load("fr.po", latin)).Translate("a", "fr") == "€");
}

TEST_CASE_FIXTURE(Project, "a sheet gives its cells as text, and leaves out notes") {
    const StringTable table = UNWRAP(Load("texts.csv", Sample("texts.csv")));
    CHECK((table.languages.size() == 3 && table.languages[1] == "fr" && table.languages[2] == "pt-BR"));
    CHECK(table.Translate("hello", "pt_BR", {{"name", "Ana"}}) == "Olá, Ana!");
    CHECK(table.Translate("lives", "fr", {{"count", "0"}}) == "0 vie");
    CHECK(table.Translate("lives", "pt-BR", {{"count", "0"}}) == "No lives");
    CHECK((table.Translate("total", "en") == "007" && table.Translate("total", "fr") == "1.50"));
    CHECK(UNWRAP(Load("b.csv", ";en;de\r\nplay;Play;Los, los\\nlos\r\n")).Translate("play", "de") == "Los, los\nlos");
}

TEST_CASE_FIXTURE(Project, "a broken file names its line and the cause") {
    CHECK_ERROR(Load("a.po", "msgid \"a\"\nmsgstr \"say \"hi\"\"\n"), Code::InvalidData,
                "a.po:2:1: text follows the closing quote");
    CHECK_ERROR(Load("a.po", "\nmsgid \"a\"\n"), Code::InvalidData, "a.po:2:1: this msgid has no msgstr");
    CHECK_ERROR(Load("a.po", "msgid \"a\"\nmsgstr \"\xE9\""), Code::InvalidData, "a.po:2:1: this is not UTF-8");
    CHECK_ERROR(Load("a.po", "msgid \"\"\nmsgstr \"Plural-Forms: plural=" + std::string(9999, '(') + "\""),
                Code::InvalidData, "is not a rule");
    CHECK_ERROR(Load("a.csv", "key,en,EN\n"), Code::InvalidData, "a.csv:1:8: two columns are for EN");
    CHECK_ERROR(Load("a.csv", "key,en\na,Hello, you\n"), Code::InvalidData, "a.csv:2:");
    CHECK_ERROR(Load("a.po", std::string((64 << 20) + 1, '\n')), Code::LimitExceeded, "larger than the limit");
    std::string header = "key";
    for (int language = 0; language < 257; ++language) header += ",l" + std::to_string(language);
    CHECK_ERROR(Load("a.csv", header), Code::LimitExceeded, "256 languages");
}

TEST_CASE_FIXTURE(Project, "xge check names missing and repeated keys, faulty texts, and characters that no font has") {
    if (!IsFile(test::kJapaneseFont)) SKIP("the test fonts are not installed");
    const auto check = [&](const std::string& fonts) {
        Write("project.json", R"({"strings": "s.json", "translations": ["t.csv"], "fallbackFonts": [)" + fonts + "]}");
        return test::RunXge({"check", Path()});
    };
    Write("s.json",
          R"({"languages": ["en"], "strings": [{"key": "a", "texts": ["A"]}, {"key": "a", "texts": ["B"]}]})");
    Write("t.csv", "key,en,ru,ja\nhi,Hi {name},{nome},森\nn,N,\"{n, plural, one {1} other {2}}\",N\nhi,Again,,\n");
    Write("scripts/a.lua", "\nengine:Translate('gone') engine:Translate(\"hi\") engine:Translate('level.' .. n)");
    Write("assets/japanese.ttf", test::ReadFile(test::kJapaneseFont));
    const test::Run run = check("");
    CHECK_STATUS(run, 0);
    for (const char* finding :
         {R"(strings[1]: the key "a" is repeated)", R"(t.csv:4:1: warning: the key "hi" is repeated)",
          R"(the key "a" is missing in ru, ja)", R"(a.lua:2:8: warning: the key "gone" is missing)", "it uses {nome}",
          R"(has no "few" form)", R"(has "森", which "hi" needs in ja; add japanese.ttf)"})
        CHECK_MESSAGE(run.Said(finding), std::string(finding), "\n", run.out);
    CHECK_FALSE(run.Said("level."));
    CHECK_FALSE(check(R"("japanese.ttf")").Said("森"));
    CHECK(check(R"("gone.ttf")").Said("there is no assets/gone.ttf"));
}

TEST_CASE_FIXTURE(Project, "the manual's sheet and script work, exported too") {
    Write("game/texts.csv", BlockOfManual("csv", "## Translations"));
    Write("game/project.json",
          R"({"name": "texts", "hosts": ["lua"], "modules": [{"type": "Hud"}], "translations": ["texts.csv"]})");
    Write("game/scripts/hud.lua", BlockOfManual("lua", "# Text") + R"(
        function Hud:Update()
            self:Draw()
            print(self.engine:Translate("coins", { name = "Ana", count = 2 / 2 }))
        end)");
    REQUIRE_STATUS(test::RunXge({"export", *this / "game", "--out", *this / "out"}), 0);
    const test::Run run = test::RunProgram({*this / "out/game", "--headless", "--renderer", "none", "--ticks", "1"});
    CHECK_STATUS(run, 0);
    CHECK(run.Said("[b]Ana[/b] has 1 coin\n"));
}

TEST_CASE_FIXTURE(Project, "xge check names a scene's text that looks like a missing key, or that no font can draw") {
    Write("t.csv", "key,en\nmenu.play,Play\n");
    Write("scenes/menu.scene.json", R"({"version": 1, "entities": [
        {"id": "a", "components": {"UiLabel": {"text": "menu.play"}, "UiTooltip": {"text": "menu.paly"}}},
        {"id": "b", "components": {"UiDropdown": {"options": ["v1.2", "Wait...", "example.com", "Play on", "hard_mode"]}}},
        {"id": "c", "components": {"UiLabel": {"text": "my.name"}, "UiText": {"literal": true}}},
        {"id": "d", "components": {"UiLabel": {"text": "The 森"}}}]})");
    Write("project.json", R"({"translations": ["t.csv"]})");
    const test::Run run = test::RunXge({"check", Path()});
    for (const char* finding :
         {R"("menu.paly" looks like a key)", R"("hard_mode" looks)", R"(has "森", which the text "The 森")"})
        CHECK_MESSAGE(run.Said(finding), std::string(finding), "\n", run.out, run.err);
    for (const char* fine : {"menu.play", "v1.2", "Wait", "example", "Play on", "my.name"})
        CHECK_MESSAGE(!run.Said(fine), std::string(fine));
    Write("project.json", "{}");
    CHECK_FALSE(test::RunXge({"check", Path()}).Said("looks like a key"));
}
