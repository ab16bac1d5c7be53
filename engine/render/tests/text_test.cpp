// Markup, effects, fallback fonts, carets and clipping on a canvas.
#include "stage.h"

#include <fonts.h>
#include <xg/platform/file.h>
#include <xg/platform/module.h>

using namespace test;

namespace {

/// How many pixels are nearly this colour.
int CountOf(const Image& image, uint32_t rgb) {
    int count = 0;
    for (uint32_t y = 0; y < image.height; ++y)
        for (uint32_t x = 0; x < image.width; ++x) {
            const auto* pixel = &image.Pixel(x, y)[0];
            const auto isNear = [&](int channel) {
                return std::abs(int{pixel[channel]} - int(rgb >> (16 - 8 * channel) & 255)) < 48;
            };
            count += isNear(0) && isNear(1) && isNear(2);
        }
    return count;
}

struct TextStage : Stage {
    const Image& Write(StringView text, const TextEffects& effects = {}) {
        canvas.Clear();
        canvas.AddText(text, {4, 4}, {.size = 32}, effects);
        return Shoot();
    }
    AssetRef<Font> AddFont(const char* path) {
        REQUIRE_OK(assets.Add(path, Font{"", AsBytes(test::ReadFile(path))}));
        return AssetRef<Font>(path);
    }

    Canvas& canvas = world.Get<Canvas>();
};

} // namespace

TEST_CASE_FIXTURE(TextStage, "clips nest, follow the view, and end") {
    canvas.SetView({.height = kSide / 2.0f});
    canvas.PushClip({2, 2}, {10, 10});
    canvas.PushClip({7, -50}, {100, 100});
    canvas.AddRect({}, {32, 32}, kRed);
    canvas.PushClip({40, 40}, {5, 5});
    canvas.AddRect({}, {64, 64}, kWhite);
    for (int level = 0; level < 5; ++level) canvas.PopClip();
    canvas.AddRect({20, 20}, {2, 2}, kGreen);
    Shoot();
    CHECK((CountOf(image, 0xff0000) == 10 * 20 && CountOf(image, 0x00ff00) == 16 && CountOf(image, 0xffffff) == 0));
}

TEST_CASE_FIXTURE(TextStage, "markup colours, thickens and pictures text, and escaped text stays as it is") {
    if (!Module::Load("text")) SKIP("this build has no text module");
    const int plain = CountOf(Write("H"), 0xffffff);
    Write("[color=#f00]H[/color]H", {.markup = true});
    CHECK((CountOf(image, 0xff0000) > plain * 0.8 && CountOf(image, 0xffffff) > plain * 0.8));
    CHECK(CountOf(Write("[b]H[/b]", {.markup = true}), 0xffffff) > plain * 1.15);
    const AssetRef<Texture> icon = MakeMap({0x00ff00ff}).texture;
    CHECK(CountOf(Write(Format("[icon={}]", icon.Name()), {.markup = true}), 0x00ff00) == 32 * 32);

    for (const StringView typed : {"[b]x", "[[", "a[icon=x.png]", "[color=red][/color]["})
        CHECK(canvas.MeasureText(EscapeMarkup(typed), {}, {.markup = true}) == canvas.MeasureText(typed));
    CHECK(canvas.MeasureText("[1] [/b]", {}, {.markup = true}) == canvas.MeasureText("[1] [/b]"));
}

TEST_CASE_FIXTURE(TextStage, "an outline and a shadow lie under the letters") {
    if (!Module::Load("text")) SKIP("this build has no text module");
    const int plain = CountOf(Write("H"), 0xffffff);
    Write("H", {.outline = 2, .outlineColor = kRed, .shadow = {26, 20}, .shadowColor = kBlue});
    CHECK(CountOf(image, 0xffffff) >= plain);
    CHECK(CountOf(image, 0xff0000) > plain / 2);
    CHECK(CountOf(image, 0x0000ff) > plain * 3 / 2);
}

TEST_CASE_FIXTURE(TextStage, "fonts fall back along the list, and emoji keep their colours") {
    if (!Module::Load("text") || !IsFile(kEmojiFont) || !IsFile(kJapaneseFont))
        SKIP("the test fonts are not installed");
    const Vec2 latin = canvas.MeasureText("a 1");
    CHECK((canvas.CanDraw("e\u0301\n") && !canvas.CanDraw("a森")));
    canvas.SetFallbackFonts({AddFont(kArabicFont), AddFont(kJapaneseFont), AddFont(kEmojiFont)});
    CHECK((canvas.CanDraw("aض森\U0001F34E") && canvas.MeasureText("a 1") == latin));
    CHECK(canvas.MeasureText("森", {.size = 10}).x == doctest::Approx(10));
    // DejaVu has this face too, in one colour.
    CHECK(CountOf(Write("\U0001F600"), 0xfdd835) > 300);
    CHECK(canvas.MapText("\U0001F468\u200d\U0001F469\u200d\U0001F467").cells.size() == 2);
}

TEST_CASE_FIXTURE(TextStage, "a caret steps over whole characters, and is found again from its place") {
    if (!Module::Load("text")) SKIP("this build has no text module");
    const StringView text = "fie\u0301 x\nab";
    const TextMap map = canvas.MapText(text);
    std::vector<size_t> stops{0};
    while (stops.back() < text.size()) stops.push_back(map.Next(stops.back()));
    CHECK(stops == std::vector<size_t>{0, 1, 2, 5, 6, 7, 8, 9, 10});
    for (const size_t stop : stops) CHECK(map.OffsetAt(map.CaretAt(stop) + Vec2{0.5f, 5}) == stop);
    CHECK((map.Previous(5) == 2 && map.CaretAt(8) == Vec2{0, map.lineHeight}));
    const TextMap hebrew = canvas.MapText("\u05d0\u05d1");
    CHECK((hebrew.CaretAt(0).x == hebrew.size.x && hebrew.CaretAt(4).x == 0));
}
