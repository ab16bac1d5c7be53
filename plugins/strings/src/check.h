// What `xge check` says of a project's texts.
#pragma once

#include "sources.h"

#include <xg/assets/font.h>
#include <xg/assets/library.h>
#include <xg/base/function.h>
#include <xg/render/canvas.h>

namespace xg::strings {

struct Project {
    StringView folder;
    const StringTable& table;
    const Sources& sources;
    Span<const AssetRef<Font>> fallbackFonts;
};

/// Missing and repeated keys, faulty plurals and arguments, and characters that no font has.
Result<> CheckTexts(const Project& project, FunctionRef<void(StringView)> warn);

/// For the texts that scenes hold.
class ShownTextChecker {
public:
    explicit ShownTextChecker(const Project& project);
    void Check(StringView text, AssetRef<Font> font, bool isLiteral, FunctionRef<void(StringView)> warn);

private:
    const StringTable& table;
    AssetLibrary library;
    Canvas canvas;
};

} // namespace xg::strings
