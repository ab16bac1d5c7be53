#include "win32.h"

#include <xg/platform/code_page.h>

#include <climits>

using namespace xg;

Code xg_code_page_decode(uint32_t codePage, StringView bytes, String* text) {
    return Guard([&]() -> Code {
        if (!IsValidCodePage(codePage)) return Fail(Code::Unsupported, "this system has no code page {}", codePage);
        if (bytes.size() > INT_MAX / 3) return Fail(Code::LimitExceeded, "the text is too long to decode");
        std::wstring wide(bytes.size(), 0);
        const int size = static_cast<int>(bytes.size());
        wide.resize(MultiByteToWideChar(codePage, MB_ERR_INVALID_CHARS, bytes.data(), size, wide.data(), size));
        if (wide.empty() && size > 0) return Fail(Code::InvalidData, "the text is not in code page {}", codePage);
        *text = StringView(os::Utf8(wide));
        return Code::Ok;
    });
}
