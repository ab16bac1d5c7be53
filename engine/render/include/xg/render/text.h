// Markup, and where the characters of a text lie: what a text field needs for its caret and selection.
#pragma once

#include <xg/base/array.h>
#include <xg/base/growth.h>
#include <xg/base/replace.h>
#include <xg/math/vector.h>

namespace xg {

/// Makes markup that shows the text as it is. Use it on whatever a player has typed.
inline String EscapeMarkup(StringView text) { return Replace(text, "[", "[["); }

/// One character as a reader sees it: a letter with its accents, a whole emoji, or a line break.
struct TextCell {
    uint32_t begin = 0, end = 0; ///< in bytes of the text
    /// The x of the caret before it and after it. In right-to-left text `before` is the greater.
    float before = 0, after = 0;
    float top = 0; ///< of its line
};

/// From Canvas::MapText. Places start at the top left of the block.
struct TextMap {
    /// In the order of the text. The last is empty, and stands for the text's end.
    Array<TextCell> cells;
    Vec2 size;
    float lineHeight = 0;
    ReservedOwning<32> reserved{};

    /// The top of the caret that stands before this byte.
    Vec2 CaretAt(size_t offset) const {
        const TextCell cell = CellAt(offset);
        return {cell.before, cell.top};
    }
    /// The offset one character on, or back. Both stop at the ends of the text.
    size_t Next(size_t offset) const { return CellAt(offset).end; }
    size_t Previous(size_t offset) const { return offset == 0 ? 0 : CellAt(offset - 1).begin; }

    /// The offset of the caret that is nearest to the point, on the line that is nearest.
    size_t OffsetAt(Vec2 point) const {
        size_t nearest = 0;
        float leastDown = 0, leastAcross = 0;
        for (const TextCell& cell : cells) {
            const float down = Abs(point.y - cell.top - lineHeight / 2), across = Abs(point.x - cell.before);
            const bool isNearer = down < leastDown || (down == leastDown && across < leastAcross);
            if (&cell != cells.data() && !isNearer) continue;
            nearest = cell.begin;
            leastDown = down;
            leastAcross = across;
        }
        return nearest;
    }

    /// Calls `visit(topLeft, size)` for each character between the two offsets.
    template <class Visit>
    void ForEachSelected(size_t begin, size_t end, Visit visit) const {
        for (const TextCell& cell : cells)
            if (cell.begin >= begin && cell.end <= end && cell.before != cell.after)
                visit(Vec2{Min(cell.before, cell.after), cell.top}, Vec2{Abs(cell.after - cell.before), lineHeight});
    }

private:
    TextCell CellAt(size_t offset) const {
        if (cells.empty()) return {};
        size_t low = 0, high = cells.size() - 1;
        while (low < high) {
            const size_t middle = (low + high) / 2;
            if (cells[middle].end <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return cells[low];
    }
};

} // namespace xg
