// Fonts that CI installs from Debian. A test that lacks one should SKIP.
#pragma once

namespace test {

inline constexpr const char* kArabicFont = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
inline constexpr const char* kJapaneseFont = "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf";
inline constexpr const char* kEmojiFont = "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf";

} // namespace test
