#include "theme.h"

#include <xg/base/utf8.h>
#include <xg/reflect/json.h>

namespace xg::ui {
namespace {

constexpr size_t kMostKeysInRow = 16, kMostKeyRows = 6;

/// Gives the looks what the text names. Its mistakes are reported once.
Result<> Change(Span<Look> looks, const RawJson& json, StringView path, Theme::Warn warn) {
    if (json.text.empty()) return {};
    const auto ignore = [](StringView) {};
    for (Look& look : looks) {
        XG_TRY(ReadJson(json.text, look, {.file = path, .line = json.line, .column = json.column, .warn = warn}));
        warn = ignore;
    }
    return {};
}

Result<> ChangeStyle(Style& style, const StyleEntry& entry, StringView path, Theme::Warn warn) {
    XG_TRY(Change(style.looks, entry.normal, path, warn));
    const std::pair<State, const RawJson&> states[] = {{State::Hovered, entry.hovered},
                                                       {State::Focused, entry.focused},
                                                       {State::Pressed, entry.pressed},
                                                       {State::Selected, entry.selected},
                                                       {State::Disabled, entry.disabled}};
    for (const auto& [state, json] : states) XG_TRY(Change({&style[state], 1}, json, path, warn));
    return {};
}

} // namespace

const Style* Theme::Find(StringView name) const {
    const auto found = styles.find(std::string_view(name));
    return found == styles.end() ? nullptr : &found->second;
}

Result<> Theme::SetKeyboard(Span<const KeyboardPage> pages) {
    keyboard.clear();
    for (const KeyboardPage& given : pages) {
        if (given.rows.empty() || given.rows.size() > kMostKeyRows)
            return Fail(Code::InvalidData, "keyboard[{}]: a page has 1 to {} rows", keyboard.size(), kMostKeyRows);
        Page& page = keyboard.emplace_back();
        for (const String& row : given.rows) {
            std::vector<String>& keys = page.emplace_back();
            for (const char& byte : row.View()) {
                if (!IsUtf8Continuation(byte) || keys.empty()) keys.emplace_back();
                keys.back() += StringView(&byte, 1);
            }
            if (keys.empty() || keys.size() > kMostKeysInRow)
                return Fail(Code::InvalidData, "keyboard[{}]: a row has 1 to {} characters", keyboard.size() - 1,
                            kMostKeysInRow);
        }
    }
    return {};
}

Result<std::shared_ptr<const Theme>> Theme::From(const ThemeFile& file, StringView path, Warn warn) {
    auto theme = std::make_shared<Theme>(*Default());
    const auto ignore = [](StringView) {};
    for (Warn once = warn; auto& [name, style] : theme->styles)
        XG_TRY(Change(style.looks, file.all, path, std::exchange(once, ignore)));

    for (const StyleEntry& entry : file.styles) {
        const size_t index = &entry - file.styles.data();
        if (entry.name.empty()) return Fail(Code::InvalidData, "{}: styles[{}]: it needs a name", path, index);
        const Style* base = theme->Find(entry.base.empty() ? entry.name : entry.base);
        if (!base && !entry.base.empty())
            return Fail(Code::InvalidData, "{}: styles[{}].base: no style before it is named \"{}\"", path, index,
                        entry.base);
        Style style = base ? *base : (*theme)["plain"];
        XG_TRY(ChangeStyle(style, entry, path, warn));
        theme->styles.insert_or_assign(entry.name.c_str(), style);
    }

    const Result<> typed = file.keyboard.empty() ? Result<>() : theme->SetKeyboard(file.keyboard);
    if (!typed) return Fail(typed.GetCode(), "{}: {}", path, typed.Message());
    return std::shared_ptr<const Theme>(theme);
}

Result<std::shared_ptr<const Theme>> Theme::Parse(StringView json, StringView path) {
    XG_TRY_ASSIGN(const ThemeFile file, FromJson<ThemeFile>(json, {.file = path}));
    if (file.version != ThemeFile().version)
        return Fail(Code::VersionMismatch, "{}: version: this engine reads {}, not {}", path, ThemeFile().version,
                    file.version);
    return From(file, path);
}

} // namespace xg::ui
