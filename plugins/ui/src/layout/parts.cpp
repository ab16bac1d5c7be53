#include "parts.h"

#include <algorithm>
#include <cmath>

namespace xg::ui {
namespace {

constexpr StringView kDot = "•";
constexpr float kScreenMargin = 8;

} // namespace

UiRect FocusRect(const Surface& surface, const Node& node) {
    if (node.role != Role::Tabs) return node.rect;
    return {node.rect.position, {node.rect.size.x, surface.content.Part(node, "tabs.tab").Normal().size.y}};
}

ScrollBar MakeBar(const UiRect& track, Axis axis, double shown, double progress, const Look& thumb) {
    ScrollBar bar{track, track};
    const float length = On(track.size, axis);
    On(bar.thumb.size, axis) = Min(Max(float(length * shown), On(thumb.size, axis)), length);
    On(bar.thumb.position, axis) += float((length - On(bar.thumb.size, axis)) * progress);
    return bar;
}

double ProgressAt(const ScrollBar& bar, Axis axis, float start) {
    const double run = On(bar.track.size - bar.thumb.size, axis);
    return run > 0 ? std::clamp((start - On(bar.track.position, axis)) / run, 0.0, 1.0) : 0;
}

std::optional<ScrollBar> BarOf(const Surface& surface, const Node& view, Axis axis) {
    const double most = surface.MostOffset(view, axis);
    if (most == 0) return std::nullopt;
    const UiRect area = ViewArea(view, view.rect, surface.content);
    const Axis other = axis == kDown ? kAcross : kDown;
    UiRect track = area;
    On(track.position, other) = On(EndOf(area), other);
    On(track.size, other) = On(EndOf(view.rect) - EndOf(area), other);
    const double shown = On(area.size, axis) / (On(area.size, axis) + most);
    return MakeBar(track, axis, shown, surface.Offset(view, axis) / most,
                   surface.content.Part(view, "scroll.thumb").Normal());
}

UiRect SliderRun(const Surface& surface, const Node& slider) {
    // Menus of only buttons and sliders have always taken a slider's value from its whole width.
    if (slider.isPlain || (surface.tree.hasOnlyButtonsAndSliders && !slider.Get<UiStyle>())) return slider.rect;
    const float knob = surface.content.Part(slider, "slider.knob").Normal().size.x;
    return Inset(slider.rect, {slider.style->Normal().padding.x + knob / 2, 0});
}

std::vector<UiRect> TabRects(Surface& surface, const Node& tabs) {
    const Look& look = surface.content.Part(tabs, "tabs.tab").Normal();
    const List<Text> titles = tabs.Get<UiTabs>()->titles;
    std::vector<UiRect> rects;
    float total = 0;
    for (size_t index = 0; index < titles.size(); ++index) {
        const float text = surface.content.Measure(surface.content.Item(tabs, look, titles, index)).x;
        rects.push_back({{total, 0}, {Max(text + 2 * look.padding.x, look.size.x), look.size.y}});
        total += rects.back().size.x;
    }
    const Vec2 squeeze{total > tabs.rect.size.x ? tabs.rect.size.x / total : 1, 1};
    for (UiRect& rect : rects) rect = {tabs.rect.position + rect.position * squeeze, rect.size * squeeze};
    return rects;
}

UiRect RowRect(const Surface& surface, const Node& view, int32_t row) {
    const UiList& list = *view.Get<UiList>();
    const UiRect area = ViewArea(view, view.rect, surface.content);
    const uint32_t line = uint32_t(row) / ColumnCount(list), column = uint32_t(row) % ColumnCount(list);
    const Vec2 cell{area.size.x / float(ColumnCount(list)), RowHeight(list)};
    const auto top = float(double(line) * cell.y - surface.Offset(view, kDown));
    return {area.position + Vec2{float(column) * cell.x, top}, cell};
}

int32_t RowAt(const Surface& surface, const Node& view, Vec2 point) {
    const UiList& list = *view.Get<UiList>();
    const UiRect area = ViewArea(view, view.rect, surface.content);
    if (!Contains(area, point) || !(area.size.x > 0)) return -1;
    const Vec2 inside = point - area.position;
    const double columns = ColumnCount(list);
    const double line = std::floor((inside.y + surface.Offset(view, kDown)) / RowHeight(list));
    const double row = line * columns + std::min(std::floor(inside.x / area.size.x * columns), columns - 1);
    return row < RowCount(list) ? int32_t(row) : -1;
}

MenuShape ShapeOfMenu(const Surface& surface, const Node& dropdown) {
    constexpr float kMostRows = 8, kGap = 4;
    const Theme& theme = *surface.content.theme;
    const Vec2 padding = theme["menu"].Normal().padding;
    MenuShape menu{.rowHeight = Max(theme["menu.row"].Normal().size.y, 1.0f)};
    menu.count = int32_t(dropdown.Get<UiDropdown>()->options.size());

    const float wanted = Min(float(menu.count), kMostRows), margins = kGap + kScreenMargin + 2 * padding.y;
    const float below = Floor((surface.screen.y - EndOf(dropdown.rect).y - margins) / menu.rowHeight);
    const float above = Floor((dropdown.rect.position.y - margins) / menu.rowHeight);
    const bool opensDown = below >= wanted || below >= above;
    menu.shown = int32_t(Max(Min(wanted, opensDown ? below : above), 1.0f));
    const float height = float(menu.shown) * menu.rowHeight + 2 * padding.y;
    const float top = opensDown ? EndOf(dropdown.rect).y + kGap : dropdown.rect.position.y - kGap - height;
    menu.rect = {{dropdown.rect.position.x, top}, {dropdown.rect.size.x, height}};
    menu.rows = Inset(menu.rect, padding);
    if (menu.shown >= menu.count) return menu;

    const float width = theme["scroll.track"].Normal().size.x;
    menu.rows.size.x = menu.rect.size.x - padding.x - width;
    const UiRect track{{EndOf(menu.rows).x, menu.rows.position.y}, {width, menu.rows.size.y}};
    menu.bar = MakeBar(track, kDown, double(menu.shown) / menu.count,
                       double(surface.now.menu.first) / (menu.count - menu.shown), theme["scroll.thumb"].Normal());
    return menu;
}

KeyboardShape ShapeOfKeyboard(const Surface& surface, const Node& field) {
    constexpr float kGap = 6, kPadding = 14;
    const Theme& theme = *surface.content.theme;
    const Theme::Page& page = theme.keyboard[surface.now.keyboard.page];
    size_t columns = 6;
    for (const auto& row : page) columns = Max(columns, row.size());
    Vec2 step = theme["key"].Normal().size + Vec2{kGap, kGap};
    step.x = Min(step.x, (surface.screen.x - 2 * (kPadding + kScreenMargin)) / float(columns));
    const Vec2 inner = step * Vec2{float(columns), float(page.size() + 1)};
    const Vec2 size = inner + Vec2{2, 2} * kPadding - Vec2{kGap, kGap};

    // It keeps clear of the field.
    const float low = surface.screen.y - size.y - kScreenMargin;
    KeyboardShape shape{{{(surface.screen.x - size.x) / 2, EndOf(field.rect).y < low ? low : kScreenMargin}, size}};
    Vec2 cursor = shape.rect.position + Vec2{kPadding, kPadding};
    const auto addRow = [&](Span<const float> widths, float indent) {
        std::vector<UiRect>& keys = shape.keys.emplace_back();
        for (float left = cursor.x + indent; const float width : widths) {
            keys.push_back({{left, cursor.y}, {width - kGap, step.y - kGap}});
            left += width;
        }
        cursor.y += step.y;
    };
    for (const auto& row : page) addRow(std::vector(row.size(), step.x), float(columns - row.size()) * step.x / 2);
    addRow({inner.x * 0.2f, inner.x * 0.4f, inner.x * 0.2f, inner.x * 0.2f}, 0);
    return shape;
}

FieldLine LineOf(Surface& surface, const Node& node, const Look& look) {
    const UiTextField& field = *node.Get<UiTextField>();
    const Interaction& now = surface.now;
    const bool isEdited = now.edited == node.entity;
    const StringView text = isEdited ? now.editor.text.View() : surface.content.GetPools().Read(field.text);
    FieldLine line{.caption = surface.content.Blank(node, look), .area = TextArea(node, node.rect, surface.content)};
    line.caption.effects.markup = line.caption.effects.bold = false;
    String& shown = line.caption.text;
    const auto append = [&](StringView part) {
        if (!field.secret) shown += part;
        for (size_t count = field.secret ? CountCodePoints(part) : 0; count > 0; --count) shown += kDot;
    };
    const size_t caret = isEdited ? now.editor.caret : text.size();
    append(text.Slice(0, caret));
    line.compositionStart = shown.size();
    if (isEdited) append(now.composition);
    line.caret = line.anchor = shown.size();
    append(text.Slice(caret));
    if (isEdited && now.composition.empty())
        line.anchor =
            field.secret ? CountCodePoints(text.Slice(0, now.editor.anchor)) * kDot.size() : now.editor.anchor;

    line.map = surface.content.GetCanvas().MapText(shown, line.caption.style);
    const float hidden = line.map.size.x - line.area.size.x;
    float scroll = IsRightToLeft(line.map) ? hidden : 0;
    if (isEdited && hidden > 0) {
        const float x = line.map.CaretAt(line.caret).x;
        scroll = Clamp(Min(Max(surface.fieldScroll, x - line.area.size.x), x), 0.0f, hidden);
        surface.fieldScroll = scroll;
    }
    line.origin = {line.area.position.x - scroll, CenterOf(line.area).y - line.map.lineHeight / 2};
    return line;
}

size_t OffsetAt(Surface& surface, const Node& field, Vec2 point) {
    const FieldLine line = LineOf(surface, field, field.style->Normal());
    const size_t offset = line.map.OffsetAt(point - line.origin);
    const StringView text = surface.now.editor.text;
    return field.Get<UiTextField>()->secret ? SizeOfCodePoints(text, offset / kDot.size()) : offset;
}

} // namespace xg::ui
