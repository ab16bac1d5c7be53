#pragma once

#include <xg/base/string.h>
#include <xg/render/text.h>

namespace xg::ui {

size_t CountCodePoints(StringView text);
/// The bytes that the first code points take.
size_t SizeOfCodePoints(StringView text, size_t count);
bool IsRightToLeft(const TextMap& map);

/// One line of text, with a caret and a selection. Offsets are in bytes.
struct TextEditor {
    /// Puts the caret at the end.
    void Reset(StringView replacement);
    void MoveTo(size_t offset, bool selects);
    void SelectAll();
    void SelectWordAt(size_t offset);
    /// Replaces the selection with what fits of the text. Line breaks and tabs become spaces, and other control
    /// characters and bytes that are not UTF-8 are left out.
    void Insert(StringView typed, size_t mostCodePoints);

    /// The offset one character from the caret. With an empty map, a character is a code point.
    size_t Step(bool forward, const TextMap& map) const;
    size_t StepWord(bool forward) const;

    size_t SelectionStart() const { return Min(caret, anchor); }
    size_t SelectionEnd() const { return Max(caret, anchor); }
    StringView Selection() const { return text.View().Slice(SelectionStart(), SelectionEnd() - SelectionStart()); }

    String text;
    size_t caret = 0, anchor = 0;

    friend bool operator==(const TextEditor&, const TextEditor&) = default;
};

} // namespace xg::ui
