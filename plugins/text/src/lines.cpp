#include "lines.h"

#include "characters.h"

#include <algorithm>
#include <numeric>

namespace xg::text {
namespace {

constexpr size_t kMostBytes = 1 << 20;
constexpr uint32_t kSoftHyphen = 0xAD;
/// So that a text fits the width that was measured for it, after rounding. In ems.
constexpr float kSlack = 1e-4f;

/// Spaces at the end of a line may lie past its edge.
bool Hangs(uint32_t character) { return character == ' ' || character == 0x3000; }

struct Line {
    size_t begin = 0, end = 0;
    size_t next = 0; ///< past the spaces that hang
};

class Typesetter {
public:
    Typesetter(const TextRequest& asked, Characters& analyzed, TextLayout& out)
        : request(asked), text(analyzed), layout(out), mainFace(FaceAt(0)), advances(text.Count()),
          places(text.Count()), order(text.Count()) {}

    void Run() {
        for (const Paragraph& paragraph : text.paragraphs) {
            Line line{paragraph.begin, paragraph.end, paragraph.end};
            const bool wraps = !Fits(Set(paragraph, line));
            do {
                if (wraps) line = SetLongestLine(paragraph, line.begin);
                Finish(paragraph, line);
                line.begin = line.next;
            } while (line.begin < paragraph.end);
        }
        Shift(0, 0, layout.size.x * request.align);
        if (!request.map) return;
        request.map->size = layout.size;
        request.map->lineHeight = mainFace.lineHeight;
    }

private:
    const Face& FaceAt(uint32_t index) const { return *static_cast<const Face*>(request.face(index)); }
    bool Fits(float width) const { return !(request.wrapWidth > 0) || width <= request.wrapWidth * (1 + kSlack); }

    Line LineOf(size_t begin, size_t next) const {
        size_t end = next;
        while (end > begin && Hangs(text.points[end - 1])) --end;
        return {begin, end, next};
    }

    /// By the advances of the paragraph as one line. A word that is too long by itself is broken between graphemes.
    size_t FindBreak(size_t begin, size_t limit) const {
        size_t afterWord = begin, at = begin;
        for (float width = 0; at < limit;) {
            const size_t next = text.AfterGrapheme(at);
            width = std::accumulate(&wholeAdvances[at], &wholeAdvances[next - 1] + 1, width);
            if (at > begin && !Hangs(text.points[at]) && !Fits(width)) break;
            at = next;
            if (text.MayEndLine(at - 1)) afterWord = at;
        }
        return at == paragraphEnd || afterWord == begin ? at : afterWord;
    }

    Line SetLongestLine(const Paragraph& paragraph, size_t begin) {
        if (begin == paragraph.begin) {
            wholeAdvances.resize(text.Count());
            std::copy(&advances[begin], &advances[paragraph.end - 1] + 1, &wholeAdvances[begin]);
            paragraphEnd = paragraph.end;
        }
        // Cut off from its neighbours a line can grow, as when it loses a kern or gains a hyphen.
        for (size_t limit = paragraph.end;;) {
            const Line line = LineOf(begin, FindBreak(begin, limit));
            if (Fits(Set(paragraph, line)) || line.end <= text.AfterGrapheme(begin)) return line;
            limit = line.end - 1;
            while (!text.EndsGrapheme(limit - 1)) --limit;
        }
    }

    /// Puts the line's glyphs in the layout, in place of any unfinished line's, and returns its width.
    float Set(const Paragraph& paragraph, const Line& line) {
        layout.glyphs.Resize(firstGlyph);
        layout.sources.Resize(firstGlyph);
        pen = 0;
        if (line.begin == line.end) return 0;

        uint32_t& last = text.points[line.end - 1];
        const bool showsHyphen = last == kSoftHyphen && line.end < paragraph.end;
        if (showsHyphen) last = '-';
        std::iota(&order[line.begin], &order[line.end - 1] + 1, static_cast<FriBidiStrIndex>(line.begin));
        [[maybe_unused]] const FriBidiLevel deepest =
            fribidi_reorder_line(0, &text.types[line.begin], static_cast<FriBidiStrIndex>(line.end - line.begin), 0,
                                 paragraph.direction, &text.levels[line.begin], nullptr, &order[line.begin]);
        for (size_t from = line.begin, to = from; from < line.end; from = to) {
            ++to;
            while (to < line.end && std::abs(order[to] - order[to - 1]) == 1 &&
                   text.AreShapedTogether(order[from], order[to]))
                ++to;
            const auto [low, high] = std::minmax(order[from], order[to - 1]);
            SetRun(paragraph, static_cast<size_t>(low), static_cast<size_t>(high) + 1);
        }
        if (showsHyphen) last = kSoftHyphen;
        return pen;
    }

    void SetRun(const Paragraph& paragraph, size_t begin, size_t end) {
        const float left = pen;
        std::fill(&advances[begin], &advances[end - 1] + 1, 0.0f);
        if (text.looks[begin].face == GlyphSource::kIcon) {
            SetIcons(begin, end);
        } else {
            SetGlyphs(paragraph, begin, end);
        }
        const float direction = text.IsRightToLeft(begin) ? -1 : 1;
        float place = direction > 0 ? left : pen;
        for (size_t at = begin; at < end; ++at) {
            places[at] = place;
            place += advances[at] * direction;
        }
    }

    void SetIcons(size_t begin, size_t end) {
        for (size_t step = 0; step < end - begin; ++step) {
            const size_t at = text.IsRightToLeft(begin) ? end - 1 - step : begin + step;
            if (text.points[at] != kIcon) continue;
            AddGlyph(0, {}, at, kIconAdvance);
        }
    }

    void SetGlyphs(const Paragraph& paragraph, size_t begin, size_t end) {
        const Look& look = text.looks[begin];
        const Face& face = FaceAt(look.face);
        hb_buffer_clear_contents(buffer.get());
        // With the whole paragraph around it, a word stays joined across a change of weight or a break.
        hb_buffer_add_utf32(buffer.get(), &text.points[paragraph.begin],
                            static_cast<int>(paragraph.end - paragraph.begin),
                            static_cast<unsigned>(begin - paragraph.begin), static_cast<int>(end - begin));
        hb_buffer_set_script(buffer.get(), look.script);
        hb_buffer_set_language(buffer.get(), language);
        hb_buffer_set_direction(buffer.get(), text.IsRightToLeft(begin) ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
        hb_buffer_set_flags(buffer.get(), HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
        hb_shape(face.font.get(), buffer.get(), nullptr, 0);

        const hb_glyph_info_t* infos = hb_buffer_get_glyph_infos(buffer.get(), nullptr);
        const hb_glyph_position_t* positions = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
        for (unsigned index = 0; index < hb_buffer_get_length(buffer.get()); ++index) {
            const hb_glyph_position_t& position = positions[index];
            const float gain = look.isBold && position.x_advance != 0 ? kBoldGain : 0;
            AddGlyph(infos[index].codepoint | (look.isBold ? kBoldGlyph : 0),
                     Vec2{float(position.x_offset), float(-position.y_offset)} * face.emsPerUnit,
                     paragraph.begin + infos[index].cluster, float(position.x_advance) * face.emsPerUnit + gain);
        }
        ShareLigatures(begin, end);
    }

    void AddGlyph(uint32_t glyph, Vec2 offset, size_t character, float advance) {
        layout.glyphs.Push({glyph, Vec2{pen, layout.size.y + mainFace.ascent} + offset});
        layout.sources.Push({text.looks[character].face, text.offsets[character]});
        advances[character] += advance;
        pen += advance;
    }

    /// A ligature's advance has gone to its first letter. The caret must be able to stand between them.
    void ShareLigatures(size_t begin, size_t end) {
        for (size_t first = begin; first < end;) {
            size_t next = text.AfterGrapheme(first), letters = 1;
            for (; next < end && advances[next] == 0 && FRIBIDI_IS_LETTER(text.types[next]) &&
                   hb_unicode_general_category(hb_unicode_funcs_get_default(), text.points[next]) !=
                       HB_UNICODE_GENERAL_CATEGORY_FORMAT;
                 next = text.AfterGrapheme(next))
                ++letters;
            const float share = advances[first] / float(letters);
            for (; first < next; first = text.AfterGrapheme(first)) advances[first] = share;
        }
    }

    void Finish(const Paragraph& paragraph, const Line& line) {
        const size_t firstCell = request.map ? request.map->cells.size() : 0;
        if (request.map) AddCells(paragraph, line, request.map->cells);
        Shift(firstGlyph, firstCell, -pen * request.align);
        layout.size = {Max(layout.size.x, pen), layout.size.y + mainFace.lineHeight};
        firstGlyph = layout.glyphs.size();
    }

    void AddCells(const Paragraph& paragraph, const Line& line, Array<TextCell>& cells) const {
        const float top = layout.size.y;
        for (size_t at = line.begin; at < line.end; at = text.AfterGrapheme(at)) {
            const size_t next = Min(text.AfterGrapheme(at), line.end);
            const float width = std::accumulate(&advances[at], &advances[next - 1] + 1, 0.0f);
            const float after = places[at] + (text.IsRightToLeft(at) ? -width : width);
            cells.Push({text.offsets[at], text.offsets[next], places[at], after, top});
        }
        const float edge = FRIBIDI_IS_RTL(paragraph.direction) ? 0 : pen;
        for (size_t at = line.end; at < line.next; ++at)
            cells.Push({text.offsets[at], text.offsets[at + 1], edge, edge, top});
        if (line.next == paragraph.end)
            cells.Push({text.offsets[paragraph.end], text.offsets[paragraph.next], edge, edge, top});
    }

    void Shift(size_t fromGlyph, size_t fromCell, float distance) {
        for (PlacedGlyph& glyph : Span<PlacedGlyph>(layout.glyphs).Slice(fromGlyph)) glyph.position.x += distance;
        if (!request.map) return;
        for (TextCell& cell : Span<TextCell>(request.map->cells).Slice(fromCell)) {
            cell.before += distance;
            cell.after += distance;
        }
    }

    const TextRequest& request;
    Characters& text;
    TextLayout& layout;
    const Face& mainFace;
    const hb_language_t language =
        hb_language_from_string(request.language.data(), static_cast<int>(request.language.size()));
    const Owner<hb_buffer_t, hb_buffer_destroy> buffer{hb_buffer_create()};

    // For each character, as it was last set: its width, and the x of its leading edge.
    std::vector<float> advances, places;
    /// The widths with the paragraph set as one line.
    std::vector<float> wholeAdvances;
    size_t paragraphEnd = 0;
    /// The characters of a line, from left to right.
    std::vector<FriBidiStrIndex> order;
    size_t firstGlyph = 0;
    float pen = 0;
};

} // namespace

Result<> LayOut(const TextRequest& request, TextLayout& layout) {
    if (request.text.size() > kMostBytes) return Fail(Code::LimitExceeded, "a block of text is limited to 1 MiB");
    if (!request.face || !request.face(0)) return Fail(Code::InvalidArgument, "text needs a face");
    layout.glyphs.Clear();
    layout.sources.Clear();
    layout.size = {};
    if (request.map) request.map->cells.Clear();
    Characters text;
    XG_TRY(text.Analyze(request));
    Typesetter(request, text, layout).Run();
    return {};
}

} // namespace xg::text
