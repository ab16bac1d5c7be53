// Text in the encodings that came before Unicode.
#pragma once

#include <xg/base/result.h>

XG_API xg::Code xg_code_page_decode(uint32_t codePage, xg::StringView bytes, xg::String* text);

namespace xg {

/// Gives UTF-8. The code page has its Windows number, such as 1252, 932, or 10000 for Mac OS Roman. One that the system
/// lacks is Unsupported, and bytes that it has no character for are InvalidData.
inline Result<String> DecodeCodePage(uint32_t codePage, StringView bytes) {
    String text;
    XG_TRY(xg_code_page_decode(codePage, bytes, &text));
    return text;
}

} // namespace xg
