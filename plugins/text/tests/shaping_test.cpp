#include "test.h"

#include <fonts.h>
#include <xg/platform/file.h>
#include <xg/platform/module.h>
#include <xg/render/text_shaper.h>

#include <random>

using namespace xg;

namespace {

struct Face {
    const Module module = UNWRAP(Module::Load("text"));
    const TextShaper& shaper = *UNWRAP(module.Find<TextShaper>());
    void* face = nullptr;

    explicit Face(const std::string& file = "") { REQUIRE_OK(Check(shaper.open(AsBytes(file), &face))); }
    ~Face() { shaper.close(face); }

    TextLayout Shape(StringView text, float wrapWidth = 0, float align = 0) const {
        TextLayout layout;
        REQUIRE_OK(Check(shaper.shape(face, text, wrapWidth, align, &layout)));
        return layout;
    }
    /// From left to right, each piece shaped alone.
    std::vector<uint32_t> Glyphs(std::initializer_list<StringView> pieces) const {
        std::vector<uint32_t> glyphs;
        for (const StringView piece : pieces)
            for (const PlacedGlyph& placed : Shape(piece).glyphs) glyphs.push_back(placed.glyph);
        return glyphs;
    }
};

} // namespace

TEST_CASE("the built-in font kerns, ligates, composes accents, and has Greek and Cyrillic") {
    const Face face;
    CHECK(face.Shape("AV").size.x < face.Shape("A").size.x + face.Shape("V").size.x - 0.01f);
    CHECK(face.Glyphs({"fi"}).size() == 1);
    CHECK(face.Glyphs({"e\u0301"}) == face.Glyphs({"é"}));
    for (const uint32_t glyph : face.Glyphs({"Ωж€"})) CHECK(glyph != 0);
    CHECK(face.Glyphs({"a\xff"
                       "b"}) == face.Glyphs({"a\ufffdb"}));
}

TEST_CASE("lines break at newlines and at spaces, and align") {
    const Face face;
    const Vec2 word = face.Shape("word").size, two = face.Shape("word word").size;
    CHECK(face.Shape("").size == Vec2{0, word.y});
    CHECK(face.Shape("word\r\nword").size == Vec2{word.x, word.y * 2});
    CHECK(face.Shape("word word word", two.x + 0.1f).size == Vec2{two.x, word.y * 2});
    CHECK(face.Shape("word   word", word.x).size == Vec2{word.x, word.y * 2});
    CHECK(face.Shape("word\nword word", 0, 1).glyphs[0].position.x == doctest::Approx(two.x - word.x));
}

TEST_CASE("right-to-left scripts run backward around numbers and Latin words, and Arabic joins") {
    if (!IsFile(test::kArabicFont)) SKIP("DejaVu Sans is not installed");
    const Face face(test::ReadFile(test::kArabicFont));
    CHECK(face.Glyphs({"a \u05d0\u05d1 b"}) == face.Glyphs({"a ", "\u05d1", "\u05d0", " b"}));
    CHECK(face.Glyphs({"\u05d0 1.25 a b \u05d1!"}) == face.Glyphs({"!", "\u05d1", " a b 1.25 ", "\u05d0"}));
    CHECK(face.Glyphs({"a \u05d0 12 \u05d1"}) == face.Glyphs({"a ", "\u05d1", " 12 ", "\u05d0"}));
    CHECK(face.Glyphs({"\u05d0 Start (A)"}) == face.Glyphs({"Start (A) ", "\u05d0"}));
    CHECK(face.Glyphs({"\u05d0 (\u05d1)"}) == face.Glyphs({"(", "\u05d1", ") ", "\u05d0"}));
    CHECK(face.Glyphs({"\u05d0 50% $3 1+2"}) == face.Glyphs({"1+2 $3 50% ", "\u05d0"}));
    CHECK(face.Glyphs({"\u05d0 \u2066-5\u2069"}) == face.Glyphs({"-5 ", "\u05d0"}));
    const std::vector<uint32_t> joined = face.Glyphs({"\u0628\u0628\u0628"});
    CHECK((joined.size() == 3 && joined[0] != joined[1] && joined[1] != joined[2]));
}

TEST_CASE("Japanese breaks between characters but not before its punctuation, and a long word breaks anywhere") {
    const Face face;
    const Vec2 one = face.Shape("あ").size;
    CHECK(face.Shape("あいうえお", one.x * 2.5f).size == Vec2{one.x * 2, one.y * 3});
    CHECK(face.Shape("あい。う", one.x * 2.5f).size == Vec2{one.x * 2, one.y * 3});
    CHECK(face.Shape("mmmmmm", face.Shape("mm").size.x).size.y == one.y * 3);
    CHECK(face.Shape("i m\u00a0m", face.Shape("m m").size.x).size.x == doctest::Approx(face.Shape("m m").size.x));
    CHECK(face.Shape("mm\u00admm", face.Shape("mmm").size.x).size == Vec2{face.Shape("mm-").size.x, one.y * 2});
}

TEST_CASE("any text keeps within its width, and its cells cover it in order") {
    const Face face;
    const char* const pieces[] = {
        "AV",      "fi",           "word",   " ",      "  ",     "\n",           "\r\n",
        "e\u0301", "\u05d0\u05d1", "(",      ")",      "12",     "\u0628\u0628", "漢",
        "。",      "\u00ad",       "\u200d", "\u202e", "\u2067", "\u2069",       "\U0001F44D\U0001F3FD",
        "\xff",    "\ufffc"};
    std::mt19937 random(22); // NOLINT(bugprone-random-generator-seed)
    for (int round = 0; round < 2000; ++round) {
        std::string text;
        for (size_t count = random() % 20; count > 0; --count) text += pieces[random() % std::size(pieces)];
        INFO(text);
        TextLayout layout;
        TextMap map;
        const auto faces = [&](uint32_t index) { return index == 0 ? face.face : nullptr; };
        const TextRequest request{.text = text,
                                  .wrapWidth = 1.5f + float(random() % 50) / 10,
                                  .align = float(random() % 3) / 2,
                                  .face = faces,
                                  .map = &map};
        REQUIRE_OK(Check(face.shaper.layOut(&request, &layout)));
        REQUIRE(layout.size.x <= request.wrapWidth * 1.001f);
        uint32_t offset = 0;
        for (const TextCell& cell : map.cells) {
            REQUIRE(cell.begin == offset);
            REQUIRE((Min(cell.before, cell.after) > -1e-3f && Max(cell.before, cell.after) < layout.size.x + 1e-3f));
            offset = cell.end;
        }
        REQUIRE((offset == text.size() && map.cells.Last().begin == offset));
    }
}

TEST_CASE("a block holds at most 1 MiB") {
    const Face face;
    TextLayout layout;
    CHECK_ERROR(Check(face.shaper.shape(face.face, std::string((1 << 20) + 1, 'a'), 0, 0, &layout)),
                Code::LimitExceeded, "a block of text is limited to 1 MiB");
}
