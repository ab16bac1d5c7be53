#pragma once

#include "theme_file.h"

#include <xg/base/function.h>

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace xg::ui {

enum class State : uint8_t { Normal, Hovered, Focused, Pressed, Selected, Disabled };

struct Style {
    std::array<Look, size_t(State::Disabled) + 1> looks;

    const Look& operator[](State state) const { return looks[size_t(state)]; }
    Look& operator[](State state) { return looks[size_t(state)]; }
    const Look& Normal() const { return looks[0]; }
};

class Theme {
public:
    /// A key for each character, in rows.
    using Page = std::vector<std::vector<String>>;
    using Warn = FunctionRef<void(StringView message)>;

    static const std::shared_ptr<const Theme>& Default();
    /// The default theme, as the file changes it. `path` is for errors.
    static Result<std::shared_ptr<const Theme>> From(const ThemeFile& file, StringView path, Warn warn = {});
    static Result<std::shared_ptr<const Theme>> Parse(StringView json, StringView path);

    /// Null when there is none.
    const Style* Find(StringView name) const;
    /// One of the default theme's names.
    const Style& operator[](StringView name) const { return *Find(name); }

    Result<> SetKeyboard(Span<const KeyboardPage> pages);

    std::map<std::string, Style, std::less<>> styles;
    std::vector<Page> keyboard;
};

} // namespace xg::ui
