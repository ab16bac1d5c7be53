// The files that translators send.
#pragma once

#include <xg/base/array.h>
#include <xg/base/result.h>

#include <string>
#include <vector>

namespace xg::strings {

inline constexpr size_t kMaxTranslationBytes = size_t{64} << 20;

struct FileEntry {
    std::string key;
    uint32_t line = 1;
    /// One for each of the file's languages; empty where there is none.
    std::vector<std::string> texts;
    /// From gettext: the text in the game's first language, for when no other file has the key.
    std::string source;
};

struct TranslationFile {
    std::vector<std::string> languages;
    std::vector<FileEntry> entries;
    Array<String> warnings;
};

// Errors and warnings start with the path and the place.

/// The first column has the keys, and the others are named for their languages.
Result<TranslationFile> ReadCsvFile(StringView path, StringView bytes);
/// A .po file, or a .pot template, which has no language.
Result<TranslationFile> ReadGettextFile(StringView path, StringView bytes);

} // namespace xg::strings
