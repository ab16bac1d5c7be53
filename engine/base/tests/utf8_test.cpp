#include "test.h"

#include <xg/base/string.h>
#include <xg/base/utf8.h>

using namespace xg;

TEST_CASE("code points are written as UTF-8") {
    String text;
    for (const uint32_t point : {0x41u, 0xE9u, 0x20ACu, JoinSurrogates(0xD83D, 0xDE00)}) AppendUtf8(text, point);
    CHECK((text == "A\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80"));
    CHECK(IsUtf8(text));
}

TEST_CASE("every code point but a surrogate is one well-formed character") {
    uint32_t wrong = 0;
    for (uint32_t point = 0; point <= 0x10FFFF; point += point < 0x11000 ? 1 : 15) {
        std::string text;
        AppendUtf8(text, point);
        const bool isSurrogate = point >= 0xD800 && point <= 0xDFFF;
        wrong += FirstCharacterSize(text) != (isSurrogate ? 0 : text.size());
    }
    CHECK(wrong == 0);
}

TEST_CASE("malformed text is not UTF-8") {
    CHECK(IsUtf8(""));
    CHECK(IsUtf8("\xF4\x8F\xBF\xBF"));
    for (const char* text : {"a\x80", "\xC3", "\xC3z", "\xE2\x82", "\xC0\xAF", "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF",
                             "\xF4\x90\x80\x80", "\xFF"})
        CHECK_FALSE(IsUtf8(text));
}

TEST_CASE("text is cut between characters") {
    const StringView text = "a\xE2\x82\xACz";
    const size_t expected[] = {0, 1, 1, 1, 4, 5, 5};
    for (size_t limit = 0; limit < std::size(expected); ++limit)
        CHECK(TruncateUtf8(text, limit).size() == expected[limit]);
}
