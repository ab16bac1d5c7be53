#include "text_editor.h"

#include <xg/base/utf8.h>

namespace xg::ui {
namespace {

size_t NextCodePoint(StringView text, size_t offset) {
    if (offset < text.size()) ++offset;
    while (offset < text.size() && IsUtf8Continuation(text[offset])) ++offset;
    return offset;
}

} // namespace

size_t CountCodePoints(StringView text) {
    size_t count = 0;
    for (const char byte : text) count += !IsUtf8Continuation(byte);
    return count;
}

size_t SizeOfCodePoints(StringView text, size_t count) {
    size_t offset = 0;
    for (; count > 0 && offset < text.size(); --count) offset = NextCodePoint(text, offset);
    return offset;
}

bool IsRightToLeft(const TextMap& map) {
    return !map.cells.empty() && map.cells[0].before > map.size.x - 0.5f && map.size.x > 1;
}

void TextEditor::Reset(StringView replacement) {
    text = replacement;
    caret = anchor = text.size();
}

void TextEditor::MoveTo(size_t offset, bool selects) {
    caret = TruncateUtf8(text, offset).size();
    if (!selects) anchor = caret;
}

void TextEditor::SelectAll() {
    anchor = 0;
    caret = text.size();
}

void TextEditor::SelectWordAt(size_t offset) {
    MoveTo(offset, false);
    while (anchor > 0 && text.View()[anchor - 1] != ' ') --anchor;
    while (caret < text.size() && text.View()[caret] != ' ') ++caret;
}

void TextEditor::Insert(StringView typed, size_t mostCodePoints) {
    String result = text.View().Slice(0, SelectionStart());
    const StringView rest = text.View().Slice(SelectionEnd());
    size_t count = CountCodePoints(result) + CountCodePoints(rest);
    for (size_t at = 0; at < typed.size() && count < mostCodePoints;) {
        const size_t end = static_cast<uint8_t>(typed[at]) < 0x80 ? at + 1 : NextCodePoint(typed, at);
        StringView character = typed.Slice(at, end - at);
        at = end;
        if (character == "\n" || character == "\t") character = " ";
        if (static_cast<uint8_t>(character[0]) < ' ' || character == "\x7f" || !IsUtf8(character)) continue;
        result += character;
        ++count;
    }
    caret = anchor = result.size();
    result += rest;
    text = std::move(result);
}

size_t TextEditor::Step(bool forward, const TextMap& map) const {
    if (!map.cells.empty()) return forward ? map.Next(caret) : map.Previous(caret);
    return forward ? NextCodePoint(text, caret) : TruncateUtf8(text, Max<size_t>(caret, 1) - 1).size();
}

size_t TextEditor::StepWord(bool forward) const {
    const StringView all = text;
    size_t at = caret;
    for (const bool skipsSpaces : {true, false}) {
        while (forward && at < all.size() && (all[at] == ' ') == skipsSpaces) ++at;
        while (!forward && at > 0 && (all[at - 1] == ' ') == skipsSpaces) --at;
    }
    return at;
}

} // namespace xg::ui
