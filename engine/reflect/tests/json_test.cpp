#include "types.h"

#include <test.h>
#include <xg/platform/file.h>
#include <xg/reflect.h>

#include <bit>
#include <charconv>
#include <clocale>
#include <cmath>

using namespace game;
using xg::Code;
using xg::FromJson;
using xg::RawJson;
using xg::ToJson;

namespace {

std::string Compact(const auto& value, xg::JsonOptions options = {}) {
    options.compact = options.omitDefaults = true;
    return UNWRAP(ToJson(value, options)).c_str();
}

std::string Utf16(std::u16string_view text, bool bigEndian) {
    std::string bytes;
    for (const char16_t unit : text)
        for (const int shift : {bigEndian ? 8 : 0, bigEndian ? 0 : 8}) bytes += static_cast<char>(unit >> shift);
    return bytes;
}

template <class Real, class Bits>
void CheckRoundTrips(xg::Random& random) {
    for (int i = 0; i < 20000; ++i) {
        const auto value = std::bit_cast<Real>(static_cast<Bits>(random.Next()));
        const Real back = UNWRAP(FromJson<Real>(UNWRAP(ToJson(value))));
        if (!std::isnan(value) || !std::isnan(back)) REQUIRE(std::bit_cast<Bits>(back) == std::bit_cast<Bits>(value));
    }
}

} // namespace

TEST_CASE("output has a key a line, in the order of the fields") {
    Unit unit;
    unit.abilities = Ability::Swim | Ability::Dig;
    unit.position = {0.1f, -2, 1e20f};
    unit.motto = "a \"b\"\n\x01é";
    unit.target = {12, 3};
    unit.owner = {uint64_t{1} << 48 | 42};
    unit.mesh = "models/fox.glb";
    const xg::String text = UNWRAP(ToJson(unit));
    CHECK(text == R"({
  "health": 100,
  "awake": true,
  "team": "Neutral",
  "abilities": ["Swim", "Dig"],
  "level": 1,
  "position": [0.1, -2, 1e+20],
  "tint": [1, 1, 1, 1],
  "slots": [7, 8, 9],
  "kind": "grunt",
  "motto": "a \"b\"\n\u0001é",
  "followers": [],
  "target": "12v3",
  "owner": "1:42",
  "mesh": "models/fox.glb"
}
)");
    CHECK(UNWRAP(ToJson(UNWRAP(FromJson<Unit>(text)))) == text);
}

TEST_CASE("maths types, infinities and raw JSON round-trip") {
    Shapes shapes;
    shapes.random.state = UINT64_MAX;
    shapes.rest.text = "{\"a\": [1, /* two */ 2,], \"b\": [{}]}";
    const xg::String text = UNWRAP(ToJson(shapes));
    CHECK(text.View().Contains(R"("matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])"));
    CHECK(text.View().Contains(R"("max": ["-Infinity", "-Infinity", "-Infinity"])"));
    const Shapes back = UNWRAP(FromJson<Shapes>(text));
    CHECK(back.random.state == UINT64_MAX);
    CHECK(Compact(back.rest) == R"({"a": [1, 2], "b": [{}]})");
    CHECK(UNWRAP(ToJson(back)) == text);
}

TEST_CASE("raw JSON remembers its place, for errors found later") {
    const Shapes shapes = UNWRAP(FromJson<Shapes>("{\n  \"rest\": {\n    // a comment\n    \"health\": true}}"));
    CHECK_ERROR(FromJson<Living>(shapes.rest.text, {"a.json", shapes.rest.line, shapes.rest.column}), Code::InvalidData,
                "a.json:4:15: health: expected a number");
}

TEST_CASE("floats round-trip exactly, in any locale") {
    for (const char* locale : {"de_DE.UTF-8", "fr_FR.UTF-8", "German"})
        if (std::setlocale(LC_ALL, locale)) break;
    xg::Random random{1};
    CheckRoundTrips<float, uint32_t>(random);
    CheckRoundTrips<double, uint64_t>(random);
    CHECK(std::signbit(UNWRAP(FromJson<float>(UNWRAP(ToJson(-0.0f))))));
    std::setlocale(LC_ALL, "C");
}

TEST_CASE("decimals near the middle of two floats round as the standard library rounds them") {
    xg::Random random{2};
    for (int i = 0; i < 20000; ++i) {
        const auto low = std::bit_cast<float>(static_cast<uint32_t>(0x3C000000 + random.Next() % 0x0A000000));
        const double middle = (double{low} + std::nextafter(low, 1e30f)) / 2;
        char text[40];
        const char* end = std::to_chars(text, std::end(text), middle, std::chars_format::general, 10 + i % 12).ptr;
        float expected = 0;
        std::from_chars(text, end, expected);
        REQUIRE(UNWRAP(FromJson<float>({text, static_cast<size_t>(end - text)})) == expected);
    }
    CHECK(UNWRAP(FromJson<float>("1e-400")) == 0);
}

TEST_CASE("files as people edit them read like a clean one") {
    const std::string expected = R"({"health": 5, "team": "Blue", "level": 20, "tint": [0, 1, 0, 1], "motto": "né😀"})";
    const std::u16string wide = u"{\"health\":5,\"team\":\"Blue\",\"level\":20,\"tint\":[0,1,0,1],\"motto\":\"né😀\"}";
    for (const std::string& text : {
             "\xEF\xBB\xBF" + expected,
             Utf16(u"\uFEFF" + wide, false),
             Utf16(u"\uFEFF" + wide, true),
             Utf16(wide, false),
             Utf16(wide, true),
             std::string("// a unit\r\n{\r\n\t\"motto\" : \"né😀\", /* why, */\r\n\"level\": 20.0, \"health\": 5.0,\r\n"
                         "\"tint\": [0, 1.0, 0,], \"team\": 1, // last\r\n}\r\n// end"),
             std::string(R"({"hp": 0.5e1, "level": 2e1, "team": "Azure", "tint": {"r": 0, "b": 0},
                             "mott\u006f": "n\u00e9\ud83d\ude00"})"),
         }) {
        const test::LogCapture log;
        CHECK(Compact(UNWRAP(FromJson<Unit>(text))) == expected);
        CHECK(log.lines.empty());
    }
}

TEST_CASE("errors give the file, line, column and field path, and change nothing") {
    const std::pair<const char*, const char*> cases[] = {
        {R"("health": "full")", R"(u.json:2:11: health: expected a number, found "full")"},
        {R"("health": 1000.5)", "u.json:2:11: health: 1000.5 is outside the range 0 to 1000"},
        {R"("health": "NaN")", "is outside the range 0 to 1000"},
        {R"("level": 256)", "u.json:2:10: level: 256 is outside the range of uint8, 0 to 255"},
        {R"("level": -1)", "-1 is outside the range of uint8"},
        {R"("level": 1e30)", "1e30 is outside the range of uint8"},
        {R"("level": 1.5)", "1.5 is not a whole number"},
        {R"("level": 01)", "2:10: level: this number is malformed"},
        {R"("awake": 1)", "awake: expected true or false, found 1"},
        {R"("position": [1, 2])", "2:13: position: expected 3 values, found 2"},
        {R"("position": [1, 1e39, 2])", "2:17: position[1]: 1e39 is too large for a float"},
        {R"("slots": [1, 2, 3, 4])", "slots: expected at most 3 values, found 4"},
        {R"("team": "Bleu")", R"(team: game::Team has no "Bleu"; did you mean "Blue"?)"},
        {R"("kind": "é", "followers": [{}, {"level": null}])", "2:42: followers[1].level: expected a whole number"},
        {R"("level": 2, "level": 3)", R"(u.json:2:13: level: duplicate key "level")"},
        {R"("hp": 2, "health": 3)", R"(duplicate key "health")"},
        {R"("x": 2, "x": 3)", R"(duplicate key "x")"},
        {R"("target": "me")", "target: expected an entity such as"},
        {R"("level": 2 "awake": true)", "2:12: expected ',' or '}', found '\"'"},
        {R"('level': 2)", "expected a key in double quotes"},
        {R"("kind": "C:\maps")", "2:12: kind: this escape is not valid"},
        {R"("kind": "\ud800")", "this surrogate has no partner"},
        {"\"kind\": \"caf\xE9\"", "this is not UTF-8"},
        {R"("kind": "open)", "2:9: kind: this string is never closed"},
        {"/* open", "2:1: this comment is never closed"},
        {"} {", "expected the end of the text"},
    };
    const test::LogCapture log;
    for (const auto& [member, message] : cases) {
        Unit unit;
        CHECK_ERROR(xg::ReadJson(xg::Format("{{\"motto\": \"set\",\r\n{}}}", member), unit, {"u.json"}),
                    Code::InvalidData, message);
        CHECK(unit.motto.empty());
    }
    CHECK_ERROR(FromJson<Unit>(""), Code::InvalidData, "JSON:1:1: expected a value, but the text ends");
}

TEST_CASE("a report hook hears of every bad value") {
    std::vector<std::string> errors;
    const auto report = [&](xg::StringView message) { errors.emplace_back(message); };
    CHECK_ERROR(FromJson<Unit>(R"({"level": [1], "team": "Green", "health": -1})", {.report = report}),
                Code::InvalidData, "level");
    CHECK(errors.size() == 3);
}

TEST_CASE("places are right when errors are found out of order") {
    std::string places;
    const auto report = [&](xg::StringView message) {
        places += std::string_view(message.Slice(4, message.Find(" ") - 3));
    };
    const char* text = "{\"tint\": [\"é\", null],\r\n \"position\": [\n\n true]}";
    CHECK_FALSE(FromJson<Unit>(text, {.report = report}));
    CHECK(places == ":1:11: :1:16: :1:10: :4:2: :2:14: ");
}

TEST_CASE("a misspelt key warns with the nearest name, and is written back") {
    const test::LogCapture log;
    xg::Array<xg::UnknownField> unknown;
    const std::string text = R"({"followers": [{}, {"level": 3, "moto": {"a": [1, "x"]}}], "helth": 1.50})";
    const Unit unit = UNWRAP(FromJson<Unit>(text, {.file = "u.json", .unknown = &unknown}));
    CHECK(log.lines.size() == 2);
    CHECK(log.Contains(R"(u.json:1:33: followers[1].moto: unknown key "moto"; did you mean "motto"?)"));
    CHECK(log.Contains(R"(did you mean "health"?)"));
    CHECK(Compact(unit, {.unknown = &unknown}) == text);
}

TEST_CASE("hooks remap entity references") {
    const auto read = [](xg::StringView id, xg::Entity* entity) -> Code {
        if (id != "boss") return xg::Fail(Code::NotFound, "nobody is called {}", id);
        *entity = {5, 1};
        return Code::Ok;
    };
    const auto write = [](xg::Entity, xg::String* id) { *id = "chief"; };
    const Unit unit = UNWRAP(FromJson<Unit>(R"({"target": "boss"})", {.readEntity = read}));
    CHECK(unit.target == xg::Entity{5, 1});
    CHECK(Compact(unit, {.writeEntity = write}) == R"({"target": "chief"})");
    CHECK_ERROR(FromJson<Unit>(R"({"target": "x"})", {.readEntity = read}), Code::NotFound,
                "1:12: target: nobody is called x");
}

TEST_CASE("nesting and size have limits") {
    const auto nested = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
    REQUIRE_OK(ToJson(UNWRAP(FromJson<RawJson>(nested(xg::kMaxDepth)))));
    CHECK_ERROR(FromJson<RawJson>(nested(1000000)), Code::LimitExceeded, "1:129: nested deeper than the limit of 128");
    CHECK_ERROR(FromJson<RawJson>({"never read", xg::kMaxJsonBytes + 1}), Code::LimitExceeded, "larger than the limit");

    Unit chain;
    Unit* last = &chain;
    for (int i = 0; i < 100; ++i) last = &last->followers.Push({});
    CHECK_ERROR(ToJson(chain), Code::LimitExceeded, "nested deeper");
    CHECK_ERROR(xg::ToBinary(chain), Code::LimitExceeded, "nested deeper");
}

TEST_CASE("damaged text fails cleanly") {
    Unit unit;
    unit.followers.Push({}).motto = "é\n";
    const std::string text = UNWRAP(ToJson(unit)).c_str();
    const test::LogCapture log;
    xg::Random random{3};
    for (size_t length = 0; length < text.size() - 1; ++length) {
        std::vector<char> cut(text.begin(), text.begin() + static_cast<ptrdiff_t>(length)); // with nothing after it
        CHECK_FALSE(FromJson<Unit>(cut));
        cut.assign(text.begin(), text.end());
        cut[length] = "\"\\/[]{},:-e.\0\xFF"[random.Next() % 14];
        if (const auto read = FromJson<Unit>(cut, {.report = [](xg::StringView) {}})) REQUIRE_OK(ToJson(*read));
    }
}

TEST_CASE("the corpus documents parse, and mean the same once rewritten") {
    if (test::CorpusDir().empty()) SKIP("no corpus");
    const std::string folder = test::CorpusDir() + "/json/";
    int documents = 0;
    for (const xg::String& name : UNWRAP(xg::ListFolder(folder))) {
        if (!name.View().EndsWith(".json")) continue;
        const RawJson document = UNWRAP(FromJson<RawJson>(test::ReadFile(folder + name.c_str()), {.file = name}));
        const xg::String rewritten = UNWRAP(ToJson(document));
        CHECK(UNWRAP(ToJson(UNWRAP(FromJson<RawJson>(rewritten)))) == rewritten);
        ++documents;
    }
    CHECK(documents == 95);
    const std::string pair = test::ReadFile(folder + "y_string_accepted_surrogate_pair.json");
    CHECK(UNWRAP(FromJson<xg::Array<xg::String>>(pair))[0] == "\xF0\x90\x90\xB7");
}
