#include "controller.h"

namespace xg::ui {
namespace {

constexpr size_t kMostUndone = 100;

bool IsFunctionKey(Key key) { return key >= Key::F1 && key <= Key::Pause; }

uint32_t MostLength(const Node& field) { return Min(field.Get<UiTextField>()->maxLength, kMaxUiFieldLength); }

} // namespace

void Controller::StartEditing(const Node& field) {
    if (std::exchange(now.edited, field.entity) == field.entity) return;
    now.editor.Reset(surface.content.GetPools().Read(field.Get<UiTextField>()->text));
    for (const UiEvent& event : surface.pending)
        if (event.kind == UiEventKind::Changed && event.entity == field.entity) now.editor.Reset(event.text);
    surface.fieldScroll = sinceEdit = 0;
}

void Controller::StopEditing() {
    now.edited = {};
    now.editor = {};
    now.composition.Clear();
    now.keyboard = {};
    undo.clear();
    redo.clear();
}

/// The game may have changed the text, or taken the field away.
void Controller::FollowField() {
    if (!now.edited) return;
    const Node* field = tree.Find(now.edited);
    if (!field || field->role != Role::Field) return StopEditing();
    const StringView text = surface.content.GetPools().Read(field->Get<UiTextField>()->text);
    if (!surface.pending.empty() || text == now.editor.text.View()) return;
    const size_t fromEnd = Min(now.editor.text.size() - now.editor.caret, text.size());
    now.editor.Reset(text);
    now.editor.MoveTo(text.size() - fromEnd, false);
}

void Controller::Edit(const Node& field, FunctionRef<void(TextEditor&)> change) {
    const TextEditor before = now.editor;
    change(now.editor);
    sinceEdit = 0;
    if (now.editor.text == before.text) return;
    if (undo.size() == kMostUndone) undo.erase(undo.begin());
    undo.push_back(before);
    redo.clear();
    Emit({.kind = UiEventKind::Changed, .entity = field.entity, .text = now.editor.text});
}

bool Controller::Type(StringView text) {
    const Node* field = IsEnabled() ? tree.Find(now.edited) : nullptr;
    if (field) Edit(*field, [&](TextEditor& editor) { editor.Insert(text, MostLength(*field)); });
    return field != nullptr;
}

void Controller::Finish(const Node& field, UiEventKind how) {
    Emit({.kind = how, .entity = field.entity, .text = now.editor.text});
    now.keyboard = {};
    if (how == UiEventKind::Cancelled || !field.takesFocus) Leave();
}

size_t Controller::StepFrom(const Node& field, bool forward, bool wholeWord) {
    const bool isSecret = field.Get<UiTextField>()->secret;
    if (wholeWord) return !isSecret ? now.editor.StepWord(forward) : forward ? now.editor.text.size() : 0;
    const TextStyle style = surface.content.Blank(field, field.style->Normal()).style;
    return now.editor.Step(forward, isSecret ? TextMap() : surface.content.GetCanvas().MapText(now.editor.text, style));
}

void Controller::Erase(const Node& field, bool forward, bool wholeWord) {
    Edit(field, [&](TextEditor& editor) {
        if (editor.Selection().empty()) editor.MoveTo(StepFrom(field, forward, wholeWord), true);
        editor.Insert({}, 0);
    });
}

void Controller::UseShortcut(const Node& field, const Command& command) {
    const char32_t letter = command.letter;
    const bool copies = (letter == 'c' || letter == 'x') && !field.Get<UiTextField>()->secret;
    if (letter == 'a') now.editor.SelectAll();
    if (letter == 'v') Type(clipboard->read());
    if (copies && !now.editor.Selection().empty()) {
        clipboard->write(now.editor.Selection());
        if (letter == 'x') Erase(field, false, false);
    }
    if (letter != 'z' && letter != 'y') return;
    const bool isRedo = letter == 'y' || command.shift;
    std::vector<TextEditor>& from = isRedo ? redo : undo;
    if (from.empty()) return;
    (isRedo ? undo : redo).push_back(std::exchange(now.editor, from.back()));
    from.pop_back();
    Emit({.kind = UiEventKind::Changed, .entity = field.entity, .text = now.editor.text});
}

bool Controller::ActInField(const Node& field, const Command& command) {
    const Key key = command.key;
    if (key == Key::None) return now.keyboard.isOpen && ActOnKeyboard(field, command.intent);
    now.keyboard = {};
    if (!now.composition.empty()) return true; // the input method has the keys
    if (IsFunctionKey(key) || key == Key::Tab || key == Key::Up || key == Key::Down) return false;

    TextEditor& editor = now.editor;
    sinceEdit = 0;
    if (key == Key::Left || key == Key::Right) {
        const bool forward = (key == Key::Right) != IsRightToLeft(LineOf(surface, field, field.style->Normal()).map);
        const bool collapses = !editor.Selection().empty() && !command.shift;
        const size_t edge = forward ? editor.SelectionEnd() : editor.SelectionStart();
        editor.MoveTo(collapses ? edge : StepFrom(field, forward, command.control), command.shift);
    } else if (key == Key::Home || key == Key::End) {
        editor.MoveTo(key == Key::Home ? 0 : editor.text.size(), command.shift);
    } else if (key == Key::Backspace || key == Key::Delete) {
        Erase(field, key == Key::Delete, command.control);
    } else if (key == Key::Enter || key == Key::PadEnter) {
        Finish(field, UiEventKind::Submitted);
    } else if (key == Key::Escape) {
        Finish(field, UiEventKind::Cancelled);
    } else if (key == Key::Insert && (command.shift || command.control)) {
        UseShortcut(field, {.letter = command.shift ? U'v' : U'c'});
    } else if (command.control) {
        UseShortcut(field, command);
    }
    return true;
}

void Controller::PressScreenKey(const Node& field) {
    const std::vector<Theme::Page>& pages = surface.content.theme->keyboard;
    ScreenKeyboard& keyboard = now.keyboard;
    if (keyboard.row < pages[keyboard.page].size()) {
        Type(pages[keyboard.page][keyboard.row][keyboard.column]);
        return;
    }
    switch (SpecialKey{keyboard.column}) {
    case SpecialKey::NextPage: ActOnKeyboard(field, Intent::NextTab); break;
    case SpecialKey::Space: Type(" "); break;
    case SpecialKey::Erase: Erase(field, false, false); break;
    case SpecialKey::Done: Finish(field, UiEventKind::Submitted); break;
    }
}

bool Controller::ActOnKeyboard(const Node& field, Intent intent) {
    ScreenKeyboard& keyboard = now.keyboard;
    const KeyboardShape before = ShapeOfKeyboard(surface, field);
    const Vec2 aim = CenterOf(before.keys[keyboard.row][keyboard.column]);
    const auto wrap = [](uint32_t& place, bool forward, size_t count) {
        place = uint32_t((place + (forward ? 1 : count - 1)) % count);
    };
    switch (intent) {
    case Intent::Accept: PressScreenKey(field); return true;
    case Intent::Pick: Erase(field, false, false); return true;
    case Intent::Other: return Type(" ");
    case Intent::Cancel: keyboard = {}; return true;
    case Intent::Left:
    case Intent::Right: wrap(keyboard.column, intent == Intent::Right, before.keys[keyboard.row].size()); return true;
    case Intent::Up:
    case Intent::Down: wrap(keyboard.row, intent == Intent::Down, before.keys.size()); break;
    case Intent::NextTab:
    case Intent::PreviousTab:
        wrap(keyboard.page, intent == Intent::NextTab, surface.content.theme->keyboard.size());
        break;
    default: return true;
    }
    // The new row or page may have other keys: it takes the one that is most nearly in line.
    const KeyboardShape after = ShapeOfKeyboard(surface, field);
    const bool isOnLastRow = keyboard.row + 1 >= Min(before.keys.size(), after.keys.size());
    if (isOnLastRow) keyboard.row = uint32_t(after.keys.size() - 1);
    const std::vector<UiRect>& keys = after.keys[keyboard.row];
    keyboard.column = 0;
    while (keyboard.column + 1 < keys.size() && EndOf(keys[keyboard.column]).x < aim.x) ++keyboard.column;
    return true;
}

} // namespace xg::ui
