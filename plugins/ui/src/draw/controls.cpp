#include "painter.h"

namespace xg::ui {

void Painter::PaintTick(Vec2 center, float size, Color color) {
    shapes.Stroke(
        {center + Vec2{-0.25f, 0.02f} * size, center + Vec2{-0.07f, 0.2f} * size, center + Vec2{0.26f, -0.18f} * size},
        size / 9, color);
}

void Painter::PaintSlider(const Node& node, State state) {
    const UiSlider& slider = *node.Get<UiSlider>();
    const UiRect run = SliderRun(surface, node);
    const float value = Clamp(slider.value, 0.0f, 1.0f);
    if (node.isPlain) {
        constexpr float kKnob = 6;
        if (slider.color.a > 0) canvas.AddRect(run.position, run.size * Vec2{value, 1}, slider.color);
        return canvas.AddRect(run.position + Vec2{(run.size.x - kKnob) * value, 0}, {kKnob, run.size.y}, {});
    }
    const Look& track = content.Part(node, "slider.track")[state];
    const Look& knob = content.Part(node, "slider.knob")[state];
    Look fill = content.Part(node, "slider.fill")[state];
    if (slider.color != UiSlider().color && node.isEnabled) fill.fill = fill.tint = slider.color;
    const UiRect groove = Around(CenterOf(run), {run.size.x + knob.size.x / 2, track.size.y});
    const Vec2 center{run.position.x + run.size.x * value, CenterOf(run).y};
    shapes.Frame(groove, track);
    shapes.Frame({groove.position, {center.x - groove.position.x, groove.size.y}}, fill);
    shapes.Frame(Around(center, knob.size), knob);
}

void Painter::PaintCheckbox(const Node& node, State state) {
    const bool isChecked = node.Get<UiCheckbox>()->checked;
    const Look& box = content.Part(node, "checkbox.box")[isChecked && node.isEnabled ? State::Selected : state];
    const Vec2 center{node.rect.position.x + node.style->Normal().padding.x + box.size.x / 2, CenterOf(node.rect).y};
    shapes.Frame(Around(center, box.size), box);
    if (isChecked) PaintTick(center, box.size.y, box.accent);
}

void Painter::PaintField(const Node& node, const Look& look) {
    const FieldLine line = LineOf(surface, node, look);
    const bool isEdited = now.edited == node.entity && now.hasKeys;
    constexpr float kCaretWidth = 2;
    canvas.PushClip({line.area.position.x - kCaretWidth, node.rect.position.y},
                    {line.area.size.x + 2 * kCaretWidth, node.rect.size.y});
    if (line.caption.text.empty()) {
        Caption hint = content.Other(node, look, node.Get<UiTextField>()->placeholder);
        hint.style.color = content.Part(node, "field.placeholder").Normal().text;
        PaintLine(hint, line.area);
    }
    const Look& selection = content.Part(node, "field.selection").Normal();
    line.map.ForEachSelected(Min(line.caret, line.anchor), Max(line.caret, line.anchor),
                             [&](Vec2 corner, Vec2 size) { shapes.Frame({line.origin + corner, size}, selection); });
    canvas.AddText(line.caption.text, line.origin, line.caption.style, line.caption.effects);
    line.map.ForEachSelected(line.compositionStart, line.caret, [&](Vec2 corner, Vec2 size) {
        shapes.Fill({line.origin + corner + Vec2{0, size.y - 2}, {size.x, 1}}, look.accent);
    });
    if (isEdited && now.showsCaret) {
        const Vec2 center{line.origin.x + line.map.CaretAt(line.caret).x, CenterOf(line.area).y};
        shapes.Fill(Around(center, {kCaretWidth, line.caption.style.size * 1.1f}), look.accent);
    }
    canvas.PopClip();
}

void Painter::PaintTabs(const Node& node) {
    const UiTabs& tabs = *node.Get<UiTabs>();
    const Style& style = content.Part(node, "tabs.tab");
    const UiRect strip = FocusRect(surface, node);
    shapes.Fill({{strip.position.x, EndOf(strip).y - 1}, {strip.size.x, 1}}, node.style->Normal().accent);
    const std::vector<UiRect> rects = TabRects(surface, node);
    for (int32_t index = 0; const UiRect& rect : rects) {
        const bool isSelected = index == tabs.selected;
        const bool isHovered = !now.showsFocus && now.hovered == Spot{.entity = node.entity, .index = index};
        const State state = isSelected ? State::Selected : isHovered ? State::Hovered : State::Normal;
        const Look& look = style[node.isEnabled ? state : State::Disabled];
        shapes.Frame(rect, look);
        if (node.isEnabled || isSelected)
            shapes.Frame({{rect.position.x + 6, EndOf(rect).y - 3}, {rect.size.x - 12, 3}},
                         {.fill = look.accent, .radius = 1.5f});
        Caption title = content.Item(node, look, tabs.titles, size_t(index++));
        title.style.pivot.x = 0.5f;
        PaintLine(title, Inset(rect, {4, 0}));
        if (isSelected && HasRing(node)) shapes.Outline(Inset(rect, {2, 5}), style[State::Focused], true);
    }
}

void Painter::PaintRows(const Node& node) {
    const UiList& list = *node.Get<UiList>();
    const Style& style = content.Part(node, "list.row");
    const UiRect area = Overlap(ViewArea(node, node.rect, content), Overlap(node.clip, {{}, surface.screen}));
    const double hidden = surface.Offset(node, kDown) + area.position.y - ViewArea(node, node.rect, content).position.y;
    for (auto row = uint64_t(hidden / RowHeight(list)) * ColumnCount(list); row < RowCount(list); ++row) {
        const UiRect rect = RowRect(surface, node, int32_t(row));
        if (!(rect.position.y < EndOf(area).y)) break;
        const Spot spot{.entity = node.entity, .index = int32_t(row)};
        const bool isHovered = (now.hovered == spot && !now.showsFocus) || now.drag.over == spot;
        const State state = spot.index == list.selected ? State::Selected : isHovered ? State::Hovered : State::Normal;
        const Look& look = style[node.isEnabled ? state : State::Disabled];
        shapes.Frame(rect, look);
        if (row < list.items.size()) PaintLine(content.Item(node, look, list.items, row), Inset(rect, look.padding));
    }
}

void Painter::PaintScrollBar(const ScrollBar& bar, const Style& track, const Look& thumb) {
    shapes.Frame(Inset(bar.track, track.Normal().padding), track.Normal());
    shapes.Frame(Inset(bar.thumb, track.Normal().padding), thumb);
}

void Painter::PaintScrollBars(const Node& node) {
    for (const Axis axis : kAxes) {
        const std::optional<ScrollBar> bar = BarOf(surface, node, axis);
        if (!bar) continue;
        const Spot spot{node.entity, axis == kDown ? Spot::Part::DownBar : Spot::Part::AcrossBar};
        const State state = now.held == spot ? State::Pressed : now.hovered == spot ? State::Hovered : State::Normal;
        PaintScrollBar(*bar, content.Part(node, "scroll.track"), content.Part(node, "scroll.thumb")[state]);
    }
}

void Painter::PaintControl(const Node& node, State state) {
    const Look& look = (*node.style)[state];
    if (node.role == Role::Slider) PaintSlider(node, state);
    if (node.role == Role::Checkbox) PaintCheckbox(node, state);
    if (node.role == Role::Field) PaintField(node, look);
    if (node.role == Role::Tabs) PaintTabs(node);
    if (node.role != Role::Dropdown) return;
    const UiDropdown& dropdown = *node.Get<UiDropdown>();
    PaintLine(content.Item(node, look, dropdown.options, size_t(dropdown.selected)),
              TextArea(node, node.rect, content));
    const Vec2 center{EndOf(node.rect).x - look.padding.x - 6, CenterOf(node.rect).y};
    shapes.Stroke({center + Vec2{-5, -2.5f}, center + Vec2{0, 2.5f}, center + Vec2{5, -2.5f}}, 2, look.accent);
}

} // namespace xg::ui
