// All that is known of a text before it is cut into lines: each character's font, script, direction and breaks.
#pragma once

#include "face.h"

#include <fribidi.h>

namespace xg::text {

inline constexpr uint32_t kIcon = 0xFFFC;

/// Neighbours that agree on all of this, and on their level, are shaped together.
struct Look {
    uint32_t face = 0;
    hb_script_t script = HB_SCRIPT_COMMON;
    bool isBold = false;

    friend bool operator==(const Look&, const Look&) = default;
};

/// Characters up to a line break that the text asks for.
struct Paragraph {
    size_t begin = 0, end = 0;
    size_t next = 0; ///< past the line break
    FriBidiParType direction = FRIBIDI_PAR_LTR;
};

/// The lists have an item for each code point.
class Characters {
public:
    Result<> Analyze(const TextRequest& request);

    size_t Count() const { return points.size(); }
    bool EndsGrapheme(size_t at) const;
    bool MayEndLine(size_t at) const;
    bool IsRightToLeft(size_t at) const { return FRIBIDI_LEVEL_IS_RTL(levels[at]); }
    bool AreShapedTogether(size_t a, size_t b) const { return looks[a] == looks[b] && levels[a] == levels[b]; }
    /// The start of the next grapheme.
    size_t AfterGrapheme(size_t at) const;

    std::vector<uint32_t> points;
    /// In bytes, with one more for the end of the text.
    std::vector<uint32_t> offsets;
    std::vector<Look> looks;
    std::vector<FriBidiCharType> types;
    std::vector<FriBidiLevel> levels;
    std::vector<Paragraph> paragraphs;

private:
    void Decode(StringView text);
    Result<> FindParagraphs();
    void ChooseLooks(const TextRequest& request);

    std::vector<char> lineBreaks, graphemeBreaks;
};

} // namespace xg::text
