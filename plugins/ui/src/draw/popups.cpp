#include "painter.h"

namespace xg::ui {

void Painter::PaintMenu(const Node& node) {
    constexpr float kTickRoom = 28;
    const UiDropdown& dropdown = *node.Get<UiDropdown>();
    const MenuShape shape = ShapeOfMenu(surface, node);
    shapes.Frame(shape.rect, theme["menu"].Normal());
    for (int32_t place = 0; place < shape.shown; ++place) {
        const int32_t option = now.menu.first + place;
        const bool isSelected = option == dropdown.selected;
        const State state = option == now.menu.highlighted ? State::Hovered
                            : isSelected                   ? State::Selected
                                                           : State::Normal;
        const Look& look = theme["menu.row"][state];
        const UiRect rect{shape.rows.position + Vec2{0, float(place) * shape.rowHeight},
                          {shape.rows.size.x, shape.rowHeight}};
        shapes.Frame(rect, look);
        UiRect area = Inset(rect, look.padding);
        area.size.x -= isSelected ? kTickRoom - look.padding.x : 0;
        PaintLine(content.Item(node, look, dropdown.options, size_t(option)), area);
        if (isSelected) PaintTick({EndOf(rect).x - kTickRoom / 2 - 2, CenterOf(rect).y}, 20, look.accent);
    }
    if (shape.bar) PaintScrollBar(*shape.bar, theme["scroll.track"], theme["scroll.thumb"].Normal());
}

void Painter::PaintKeyboard(const Node& field) {
    const KeyboardShape shape = ShapeOfKeyboard(surface, field);
    const Theme::Page& page = theme.keyboard[now.keyboard.page];
    const Theme::Page& next = theme.keyboard[(now.keyboard.page + 1) % theme.keyboard.size()];
    shapes.Frame(shape.rect, theme["dialog"].Normal());
    for (uint32_t row = 0; row < shape.keys.size(); ++row) {
        for (uint32_t column = 0; column < shape.keys[row].size(); ++column) {
            const bool isChosen = row == now.keyboard.row && column == now.keyboard.column;
            const Look& look = theme["key"][isChosen ? State::Selected : State::Normal];
            const Vec2 center = CenterOf(shape.keys[row][column]);
            shapes.Frame(shape.keys[row][column], look);
            const auto write = [&](StringView text) {
                canvas.AddText(text, center,
                               {.font = look.font, .size = look.textSize, .color = look.text, .pivot = {0.5f, 0.5f}});
            };
            const auto stroke = [&](std::initializer_list<Vec2> offsets) {
                std::vector<Vec2> points;
                for (const Vec2 offset : offsets) points.push_back(center + offset);
                shapes.Stroke(points, 2, look.accent);
            };
            // The last row has signs in place of words, so that it needs no translation.
            if (row < page.size()) {
                write(page[row][column]);
            } else if (SpecialKey{column} == SpecialKey::NextPage) {
                const std::vector<String>& sample = next[next.size() / 2];
                write(Format("{}{}", sample[0], sample.size() > 1 ? sample[1] : String()));
            } else if (SpecialKey{column} == SpecialKey::Space) {
                stroke({{-18, 0}, {-18, 6}, {18, 6}, {18, 0}});
            } else if (SpecialKey{column} == SpecialKey::Erase) {
                stroke({{-3, -7}, {-10, 0}, {-3, 7}});
                stroke({{-10, 0}, {10, 0}});
            } else {
                PaintTick(center, 28, look.accent);
            }
        }
    }
}

void Painter::PaintCarried() {
    const Drag& drag = now.drag;
    const Node* source = surface.tree.Find(drag.source);
    if (!source) return;
    const bool isRow = source->role == Role::List;
    const UiRect rect = isRow ? RowRect(surface, *source, drag.row) : source->rect;
    Vec2 corner = drag.pointer - drag.grip;
    if (const Node* focus = surface.tree.Find(now.focus); focus && !drag.isByMouse) {
        const int32_t selected = focus->role == Role::List ? focus->Get<UiList>()->selected : -1;
        const UiRect over = selected >= 0 ? RowRect(surface, *focus, selected) : focus->rect;
        corner = CenterOf(over) - rect.size / 2 + Vec2{12, -12};
    }
    canvas.SetView({.height = surface.screen.y, .origin = rect.position - corner});
    isCarrying = true;
    if (!isRow && source->row == drag.row) {
        PaintTree(*source);
    } else {
        // A row of texts, or one whose entity now shows another row.
        const Look& look = theme["item"].Normal();
        shapes.Frame(rect, look);
        if (isRow)
            PaintLine(content.Item(*source, look, source->Get<UiList>()->items, size_t(drag.row)),
                      Inset(rect, {10, 0}));
    }
    isCarrying = false;
}

void Painter::PaintTooltip(const Node& node) {
    constexpr float kGap = 8;
    const Look& look = theme["tooltip"].Normal();
    Caption caption = content.Other(node, look, node.Get<UiTooltip>()->text);
    if (caption.text.empty()) return;
    caption.style = {.font = look.font, .size = look.textSize, .color = look.text, .wrapWidth = look.size.x};
    caption.effects = {.markup = caption.effects.markup, .bold = look.bold};
    const Vec2 size = content.Measure(caption, look.size.x) + look.padding * 2;
    const UiRect owner = Overlap(node.rect, node.clip);
    const bool fitsBelow = EndOf(owner).y + 2 * kGap + size.y <= surface.screen.y;
    const Vec2 wanted{CenterOf(owner).x - size.x / 2,
                      fitsBelow ? EndOf(owner).y + kGap : owner.position.y - kGap - size.y};
    const Vec2 corner = Max(Min(wanted, surface.screen - size - Vec2{kGap, kGap}), Vec2{kGap, kGap});
    shapes.Frame({corner, size}, look);
    canvas.AddText(caption.text, corner + look.padding, caption.style, caption.effects);
}

} // namespace xg::ui
