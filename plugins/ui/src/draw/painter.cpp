#include "painter.h"

namespace xg::ui {

State Painter::StateOf(const Node& node) const {
    if (!node.isEnabled) return State::Disabled;
    const Entity entity = node.entity;
    if (entity == now.drag.over.entity || entity == now.menu.dropdown || (entity == now.edited && now.hasKeys))
        return State::Selected;
    if (now.held == Spot{entity}) return State::Pressed;
    if (now.hovered == Spot{entity} && !now.showsFocus) return State::Hovered;
    return HasRing(node) ? State::Focused : State::Normal;
}

bool Painter::HasRing(const Node& node) const {
    return node.entity == now.focus && now.hasKeys && (now.showsFocus || node.styleName == "label") && !isCarrying;
}

void Painter::PaintLine(const Caption& caption, const UiRect& area) {
    if (caption.text.empty()) return;
    const bool fits = content.Measure(caption).x <= area.size.x + 0.5f;
    TextStyle style = caption.style;
    if (!fits) {
        style.pivot.x = 0;
        canvas.PushClip(area.position - Vec2{0, style.size}, area.size + Vec2{0, 2 * style.size});
    }
    canvas.AddText(caption.text, area.position + area.size * style.pivot, style, caption.effects);
    if (!fits) canvas.PopClip();
}

void Painter::PaintLabel(const Node& node, const Look& look) {
    const bool onlyStylesText =
        node.role == Role::Field || node.role == Role::Dropdown || node.role == Role::Tabs || node.role == Role::List;
    if (!node.Get<UiLabel>() || onlyStylesText) return;
    Caption caption = content.Label(node, look);
    if (caption.text.empty()) return;
    const UiRect area = TextArea(node, node.rect, content);
    caption.style.wrapWidth = TextArea(node, node.unmoved, content).size.x;
    canvas.AddText(caption.text, area.position + area.size * caption.style.pivot, caption.style, caption.effects);
}

void Painter::PaintBar(const Node& node, const Look& look) {
    const UiBar& bar = *node.Get<UiBar>();
    const Vec2 share{Clamp(bar.value, 0.0f, 1.0f), 1};
    if (!node.Get<UiStyle>()) {
        if (bar.color.a > 0) canvas.AddRect(node.rect.position, node.rect.size * share, bar.color);
        return;
    }
    Look fill = content.Part(node, "bar.fill").Normal();
    for (Color* color : {&fill.fill, &fill.tint})
        *color = {color->r * bar.color.r, color->g * bar.color.g, color->b * bar.color.b, color->a * bar.color.a};
    const UiRect inside = Inset(node.rect, look.padding);
    shapes.Frame({inside.position, inside.size * share}, fill);
}

void Painter::PaintOwn(const Node& node, const Look& look) {
    const UiRect& rect = node.rect;
    if (!node.isPlain) shapes.Frame(rect, look);
    if (const Color background = node.Element().background; background.a > 0)
        canvas.AddRect(rect.position, rect.size, background);
    if (const UiImage* image = node.Get<UiImage>())
        canvas.AddSprite(
            {.texture = image->texture, .position = rect.position, .size = rect.size, .color = image->tint});
    if (node.Get<UiBar>()) PaintBar(node, look);
}

void Painter::PaintRing(const Node& node) {
    if (!HasRing(node) || node.role == Role::Tabs || node.entity == now.edited) return;
    if (node.styleName != "label") {
        const UiRect outside = Inset(node.rect, {-3, -3});
        const bool isCutOff = !Contains(node.clip, outside.position) || !Contains(node.clip, EndOf(outside));
        return shapes.Outline(node.rect, (*node.style)[State::Focused], isCutOff);
    }
    constexpr float kWidth = 3;
    const Vec2 corner = node.rect.position - Vec2{kWidth, kWidth}, size = node.rect.size + Vec2{kWidth, kWidth} * 2;
    for (const float side : {0.0f, 1.0f}) {
        canvas.AddRect(corner + Vec2{0, (size.y - kWidth) * side}, {size.x, kWidth}, now.focusColor);
        canvas.AddRect(corner + Vec2{(size.x - kWidth) * side, 0}, {kWidth, size.y}, now.focusColor);
    }
}

void Painter::PaintTree(const Node& node) {
    const bool isCarried = node.entity == now.drag.source && node.row == now.drag.row && node.role != Role::List;
    if (!node.isShown || (isCarried && !isCarrying)) return;
    const bool isInSight = isCarrying || Touches(node.rect, node.clip);
    if (isInSight) {
        const State state = StateOf(node);
        const Look& look = (*node.style)[state];
        PaintOwn(node, look);
        PaintControl(node, state);
        PaintRing(node);
        PaintLabel(node, look);
    }
    if (!node.Clips()) {
        for (const Node& child : ChildrenOf(node)) PaintTree(child);
    } else if (isInSight) {
        const UiRect area = ViewArea(node, node.rect, content);
        canvas.PushClip(area.position, area.size);
        if (node.role == Role::List) PaintRows(node);
        for (const Node& child : ChildrenOf(node)) PaintTree(child);
        canvas.PopClip();
        PaintScrollBars(node);
    }
}

void Painter::Paint() {
    Tree& tree = surface.tree;
    canvas.SetView({.height = surface.screen.y});
    for (const Node& root : tree.Roots()) {
        if (root.Get<UiModal>()) shapes.Frame({{}, surface.screen}, theme["backdrop"].Normal());
        PaintTree(root);
    }
    if (const Node* dropdown = tree.Find(now.menu.dropdown); dropdown && dropdown->role == Role::Dropdown)
        PaintMenu(*dropdown);
    if (const Node* field = tree.Find(now.edited); field && now.keyboard.isOpen) PaintKeyboard(*field);
    if (const Node* node = tree.Find(now.tooltip); node && node->Get<UiTooltip>()) PaintTooltip(*node);
    PaintCarried();
    canvas.SetView({});
}

} // namespace xg::ui
