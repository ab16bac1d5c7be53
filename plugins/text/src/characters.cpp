#include "characters.h"

#include <xg/base/string.h>

#include <graphemebreak.h>
#include <linebreak.h>

#include <algorithm>

namespace xg::text {
namespace {

bool IsLineBreak(uint32_t character) {
    return (character >= '\n' && character <= '\r') || character == 0x85 || character == 0x2028 || character == 0x2029;
}

/// Whether it asks to be drawn as a picture, though a font of letters may have it too.
bool PrefersColor(Span<const uint32_t> grapheme) {
    constexpr uint32_t kAsText = 0xFE0E, kAsEmoji = 0xFE0F;
    if (std::ranges::count(grapheme, kAsText) > 0) return false;
    return std::ranges::count(grapheme, kAsEmoji) > 0 || (grapheme[0] >= 0x1F000 && grapheme[0] < 0x1FB00);
}

uint32_t ChooseFace(const TextRequest& request, Span<const uint32_t> grapheme) {
    const auto first = [&](auto fits) {
        for (uint32_t index = 0; const void* face = request.face(index); ++index)
            if (fits(*static_cast<const Face*>(face))) return index;
        return UINT32_MAX;
    };
    if (grapheme[0] == kIcon) return GlyphSource::kIcon;
    uint32_t chosen = UINT32_MAX;
    if (PrefersColor(grapheme)) chosen = first([&](const Face& face) { return face.hasColor && face.Has(grapheme); });
    if (chosen == UINT32_MAX) chosen = first([&](const Face& face) { return face.Has(grapheme); });
    if (chosen == UINT32_MAX) chosen = first([&](const Face& face) { return face.Has(grapheme.Slice(0, 1)); });
    return chosen == UINT32_MAX ? 0 : chosen;
}

hb_script_t ScriptOf(uint32_t character) {
    const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), character);
    return script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON : script;
}

} // namespace

bool Characters::EndsGrapheme(size_t at) const { return graphemeBreaks[at] == GRAPHEMEBREAK_BREAK; }
bool Characters::MayEndLine(size_t at) const { return lineBreaks[at] == LINEBREAK_ALLOWBREAK; }

size_t Characters::AfterGrapheme(size_t at) const {
    while (at + 1 < Count() && !EndsGrapheme(at)) ++at;
    return at + 1;
}

Result<> Characters::Analyze(const TextRequest& request) {
    Decode(request.text);
    const String language = request.language;
    lineBreaks.resize(Count());
    graphemeBreaks.resize(Count());
    if (Count() > 0) {
        set_linebreaks_utf32(points.data(), Count(), language.c_str(), lineBreaks.data());
        set_graphemebreaks_utf32(points.data(), Count(), language.c_str(), graphemeBreaks.data());
    }
    ChooseLooks(request);
    return FindParagraphs();
}

/// HarfBuzz replaces what is not valid UTF-8.
void Characters::Decode(StringView text) {
    const Owner<hb_buffer_t, hb_buffer_destroy> buffer(hb_buffer_create());
    hb_buffer_add_utf8(buffer.get(), text.data(), static_cast<int>(text.size()), 0, static_cast<int>(text.size()));
    const Span<const hb_glyph_info_t> decoded(hb_buffer_get_glyph_infos(buffer.get(), nullptr),
                                              hb_buffer_get_length(buffer.get()));
    for (const hb_glyph_info_t& info : decoded) {
        points.push_back(info.codepoint == '\t' ? ' ' : info.codepoint);
        offsets.push_back(info.cluster);
    }
    offsets.push_back(static_cast<uint32_t>(text.size()));
}

void Characters::ChooseLooks(const TextRequest& request) {
    // Spaces, digits and punctuation join the script before them, or at the start, the first one.
    const auto letter =
        std::ranges::find_if(points, [](uint32_t point) { return ScriptOf(point) != HB_SCRIPT_COMMON; });
    Look look{.script = letter == points.end() ? HB_SCRIPT_COMMON : ScriptOf(*letter)};
    size_t edgesPassed = 0;
    for (size_t at = 0; at < Count(); at = looks.size()) {
        const size_t end = AfterGrapheme(at);
        while (edgesPassed < request.boldEdges.size() && request.boldEdges[edgesPassed] <= offsets[at]) ++edgesPassed;
        look.isBold = edgesPassed % 2 == 1;
        look.face = ChooseFace(request, Span<const uint32_t>(points).Slice(at, end - at));
        if (const hb_script_t script = ScriptOf(points[at]); script != HB_SCRIPT_COMMON) look.script = script;
        looks.resize(end, look);
    }
}

Result<> Characters::FindParagraphs() {
    types.resize(Count());
    levels.resize(Count());
    std::vector<FriBidiBracketType> brackets(Count());
    if (Count() > 0) {
        const auto count = static_cast<FriBidiStrIndex>(Count());
        fribidi_get_bidi_types(points.data(), count, types.data());
        fribidi_get_bracket_types(points.data(), count, types.data(), brackets.data());
    }
    for (size_t begin = 0;; begin = paragraphs.back().next) {
        size_t end = begin;
        bool isMixed = false;
        for (; end < Count() && !IsLineBreak(points[end]); ++end)
            isMixed |= FRIBIDI_IS_RTL(types[end]) || types[end] == FRIBIDI_TYPE_AN;
        FriBidiParType direction = isMixed ? FRIBIDI_PAR_ON : FRIBIDI_PAR_LTR;
        if (isMixed && fribidi_get_par_embedding_levels_ex(&types[begin], &brackets[begin],
                                                           static_cast<FriBidiStrIndex>(end - begin), &direction,
                                                           &levels[begin]) == 0)
            return Fail(Code::Failed, "FriBidi could not order the text");
        paragraphs.push_back({begin, end, end < Count() ? AfterGrapheme(end) : end, direction});
        if (end == Count()) return {};
    }
}

} // namespace xg::text
