#include <xg/platform/code_page.h>

#include <SDL3/SDL_stdinc.h>

#include <string>

using namespace xg;

namespace {

String IconvName(uint32_t codePage) {
    constexpr uint32_t kFirstIso = 28591, kLastIso = 28606;
    if (codePage >= kFirstIso && codePage <= kLastIso) return Format("ISO-8859-{}", codePage - kFirstIso + 1);
    switch (codePage) {
    case 10000: return "MACINTOSH";
    case 20866: return "KOI8-R";
    case 21866: return "KOI8-U";
    default: return Format("CP{}", codePage);
    }
}

} // namespace

Code xg_code_page_decode(uint32_t codePage, StringView bytes, String* text) {
    return Guard([&]() -> Code {
        constexpr size_t kMostBytesForOne = 3;
        std::string utf8(bytes.size() * kMostBytesForOne, '\0');
        const String name = IconvName(codePage);
        SDL_iconv_t converter = SDL_iconv_open("UTF-8", name.c_str());
        if (reinterpret_cast<size_t>(converter) == SDL_ICONV_ERROR)
            return Fail(Code::Unsupported, "this system has no code page {}", codePage);

        const char* from = bytes.data();
        char* to = utf8.data();
        size_t unread = bytes.size(), room = utf8.size();
        SDL_iconv(converter, &from, &unread, &to, &room);
        SDL_iconv(converter, nullptr, nullptr, &to, &room); // a last letter may be waiting for its accent
        SDL_iconv_close(converter);
        if (unread > 0) return Fail(Code::InvalidData, "the text is not in code page {}", codePage);
        *text = StringView(utf8.data(), utf8.size() - room);
        return Code::Ok;
    });
}
