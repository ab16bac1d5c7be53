// The default theme: dark slate, with one blue accent.
#include "theme.h"

namespace xg::ui {
namespace {

struct Palette {
    Color well = Color::FromSrgb(0x11151d), panel = Color::FromSrgb(0x1b212c), popup = Color::FromSrgb(0x262e3d);
    Color control = Color::FromSrgb(0x2e3748), hovered = Color::FromSrgb(0x3b465b), pressed = Color::FromSrgb(0x242b39);
    Color line = Color::FromSrgb(0x323b4c), edge = Color::FromSrgb(0x46526a), brightEdge = Color::FromSrgb(0x6b7a99);
    Color accent = Color::FromSrgb(0x3b76e8), brightAccent = Color::FromSrgb(0x5590ff),
          ring = Color::FromSrgb(0x9cc0ff);
    Color deepAccent = Color::FromSrgb(0x294a86), danger = Color::FromSrgb(0xc43d45);
    Color text = Color::FromSrgb(0xe9edf5), dimText = Color::FromSrgb(0x9aa6bb), offText = Color::FromSrgb(0x667086);
    Color shade = {0, 0, 0, 0.6f};
};

class Builder : Palette {
public:
    Theme Build() {
        AddSurfaces();
        AddButtons();
        AddInputs();
        AddRows();
        (void)theme.SetKeyboard({{{"1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-"}},
                                 {{"!?@#&*()/:", "QWERTYUIOP", "ASDFGHJKL\"", "ZXCVBNM_+="}},
                                 {{"àáâãäåæçèé", "êëìíîïñòóô", "õöøœùúûüýß", "ÀÁÄÅÇÈÉÑÖÜ"}}});
        return theme;
    }

private:
    /// Every state starts as the normal one. Focus adds a ring, and a disabled one is dimmed.
    Style& Add(const char* name, Look normal) {
        if (normal.text == Color()) normal.text = text;
        Style& style = theme.styles[name];
        style.looks.fill(normal);
        style[State::Focused].outline = ring;
        Look& disabled = style[State::Disabled];
        disabled.text = disabled.accent = offText;
        if (normal.borderWidth > 0) disabled.border = line;
        return style;
    }

    void AddSurfaces() {
        Add("plain", {});
        Style& label = Add("label", {.textSize = 28});
        for (const State state : {State::Normal, State::Hovered, State::Focused, State::Pressed, State::Selected})
            label[state].text = {};
        Add("heading", {.textSize = 32, .bold = true});
        Add("caption", {.text = dimText, .textSize = 18});
        const Look card{
            .fill = panel, .border = line, .borderWidth = 1, .radius = 14, .shadow = shade, .shadowSize = 18};
        Add("panel", card);
        Look dialog = card;
        dialog.border = edge;
        dialog.shadowSize = 32;
        Add("dialog", dialog);
        Add("backdrop", {.fill = {0, 0, 0, 0.78f}});
        Add("tooltip", {.fill = well,
                        .border = edge,
                        .borderWidth = 1,
                        .radius = 7,
                        .shadow = shade,
                        .shadowSize = 8,
                        .textSize = 18,
                        .padding = {12, 7},
                        .size = {360, 0}});
        Add("bar", {.fill = well, .border = line, .borderWidth = 1, .radius = 6, .textSize = 16, .padding = {2, 2}});
        Add("bar.fill", {.fill = {}, .radius = 4});
    }

    Style& AddButton(const char* name, Color fill, Color over, Color down, Color border) {
        Style& style = Add(name, {.fill = fill,
                                  .border = border,
                                  .borderWidth = 1,
                                  .radius = 8,
                                  .accent = dimText,
                                  .padding = {18, 6},
                                  .size = {120, 42}});
        style[State::Hovered].fill = style[State::Focused].fill = over;
        style[State::Pressed].fill = style[State::Selected].fill = down;
        style[State::Disabled].fill = pressed;
        return style;
    }

    void AddButtons() {
        AddButton("button", control, hovered, pressed, edge);
        AddButton("primary", accent, brightAccent, deepAccent, brightAccent);
        const Color bright = Color::FromSrgb(0xde545c);
        AddButton("danger", danger, bright, Color::FromSrgb(0x8f2a31), bright);
        for (Look& look : AddButton("dropdown", control, hovered, pressed, edge).looks) {
            look.padding.x = 14;
            look.size.x = 200;
        }
        for (Look& look : AddButton("item", control, hovered, pressed, edge).looks) {
            look.textSize = 18;
            look.padding = {4, 4};
            look.size = {64, 64};
        }
        Style& key = AddButton("key", control, hovered, accent, edge);
        for (Look& look : key.looks) {
            look.accent = text;
            look.size = {56, 46};
        }
        Style& slot = Add("slot", {.fill = well, .border = line, .borderWidth = 1, .radius = 10, .size = {72, 72}});
        slot[State::Hovered].border = edge;
        slot[State::Selected].fill = deepAccent;
        slot[State::Selected].border = brightAccent;
    }

    void AddInputs() {
        const Look sunken{.fill = well, .border = edge, .borderWidth = 1, .radius = 8, .accent = ring};
        Look field = sunken;
        field.padding = {14, 6};
        field.size = {240, 42};
        Style& typed = Add("field", field);
        typed[State::Hovered].border = brightEdge;
        typed[State::Selected].border = brightAccent;
        typed[State::Selected].borderWidth = 2;
        Add("field.selection", {.fill = deepAccent});
        Add("field.placeholder", {.text = offText});

        Add("checkbox", {.radius = 8, .padding = {4, 4}, .size = {34, 36}});
        Style& box = Add("checkbox.box",
                         {.fill = well, .border = brightEdge, .borderWidth = 1.5f, .radius = 6, .size = {26, 26}});
        box[State::Hovered].border = box[State::Pressed].border = ring;
        box[State::Selected].fill = accent;
        box[State::Selected].border = brightAccent;

        Add("slider", {.radius = 8, .padding = {4, 0}, .size = {240, 36}});
        Add("slider.track", {.fill = control, .radius = 3, .size = {0, 6}});
        Add("slider.fill", {.fill = brightAccent, .radius = 3})[State::Disabled].fill = offText;
        Style& knob =
            Add("slider.knob", {.fill = text, .radius = 11, .shadow = shade, .shadowSize = 4, .size = {22, 22}});
        knob[State::Hovered].fill = {};
        knob[State::Pressed].fill = ring;
        knob[State::Disabled].fill = offText;
    }

    void AddRows() {
        Add("scroll", {.radius = 8});
        Add("scroll.track", {.radius = 3, .padding = {4, 4}, .size = {14, 14}});
        Style& thumb = Add("scroll.thumb", {.fill = edge, .radius = 3, .size = {28, 28}});
        thumb[State::Hovered].fill = brightEdge;
        thumb[State::Pressed].fill = brightAccent;

        Add("list",
            {.fill = well, .border = line, .borderWidth = 1, .radius = 8, .padding = {4, 4}, .size = {240, 224}});
        Style& row = Add("list.row", {.radius = 6, .textSize = 20, .padding = {10, 0}});
        row[State::Hovered].fill = control;
        row[State::Selected].fill = deepAccent;
        Add("menu", {.fill = popup,
                     .border = edge,
                     .borderWidth = 1,
                     .radius = 9,
                     .shadow = shade,
                     .shadowSize = 14,
                     .padding = {4, 4}});
        Style& option = Add("menu.row", {.radius = 6, .accent = ring, .padding = {10, 0}, .size = {0, 38}});
        option[State::Hovered].fill = deepAccent;

        Add("tabs", {.accent = line});
        Style& tab = Add("tabs.tab",
                         {.radius = 8, .text = dimText, .accent = {0, 0, 0, 0}, .padding = {18, 0}, .size = {0, 44}});
        tab[State::Hovered].text = tab[State::Selected].text = text;
        tab[State::Hovered].accent = edge;
        tab[State::Selected].accent = brightAccent;
    }

    Theme theme;
};

} // namespace

const std::shared_ptr<const Theme>& Theme::Default() {
    static const std::shared_ptr<const Theme> theme = std::make_shared<Theme>(Builder().Build());
    return theme;
}

} // namespace xg::ui
