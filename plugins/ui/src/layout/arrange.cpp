#include "arrange.h"

namespace xg::ui {
namespace {

constexpr float kArrowRoom = 26, kGapAfterBox = 10;
/// So that rounding does not wrap a line that was measured to fit.
constexpr float kSlack = 0.05f;

const UiLayout& LayoutOf(const Node& node) {
    static const UiLayout kNone;
    return node.Get<UiLayout>() ? *node.Get<UiLayout>() : kNone;
}

bool IsAlong(const Node& node, Axis axis) {
    return node.Element().stack == (axis == kAcross ? Stack::Row : Stack::Column);
}

uint32_t GridColumns(const Node& node) { return node.role == Role::List ? 0 : LayoutOf(node).columns; }
bool HasLines(const Node& node) { return GridColumns(node) > 0 || (LayoutOf(node).wrap && IsAlong(node, kAcross)); }

float Limit(const Node& node, Axis axis, float size) {
    const UiLayout* layout = node.Get<UiLayout>();
    if (!layout) return size;
    const float most = On(layout->maxSize, axis);
    return Max(most > 0 ? Min(size, most) : size, On(layout->minSize, axis));
}

/// What a node asks of its parent.
float Wanted(const Node& node, Axis axis) { return Limit(node, axis, On(node.natural, axis)); }

/// A bare stack stretches from the size of its children. Anything else stretches from its own, and is at least as
/// large.
float StretchBase(const Node& node, Axis axis) {
    const bool isBare = node.styleName == "label" && !node.Get<UiLayout>() && !node.Get<UiStyle>();
    return On(isBare ? node.natural : node.Element().size, axis);
}

/// What lies around a node's view: before it, and after it.
std::pair<Vec2, Vec2> ViewMargins(const Node& node, const Content& content) {
    Vec2 before, after;
    if (node.role == Role::List) before = after = node.style->Normal().padding;
    if (node.role == Role::Tabs) before.y = content.Part(node, "tabs.tab").Normal().size.y;
    if (node.Scrolls(kDown)) after.x = content.Part(node, "scroll.track").Normal().size.x;
    if (node.Scrolls(kAcross)) after.y = content.Part(node, "scroll.track").Normal().size.y;
    return {before, after};
}

std::pair<Vec2, Vec2> TextMargins(const Node& node, const Content& content) {
    const float own = node.Get<UiLayout>() ? node.Element().padding : 0;
    Vec2 before = node.style->Normal().padding + Vec2{own, own}, after = before;
    if (node.role == Role::Checkbox) before.x += content.Part(node, "checkbox.box").Normal().size.x + kGapAfterBox;
    if (node.role == Role::Dropdown) after.x += kArrowRoom;
    return {before, after};
}

/// Calls visit(first, last) for each line of a grid or of a row that wraps.
void ForEachLine(Node& node, FunctionRef<void(Children<Node>)> visit) {
    Node* first = &node + 1;
    for (Node& child : ChildrenOf(node))
        if (child.startsLine && &child != first) visit({std::exchange(first, &child), &child});
    if (first != node.end) visit({first, node.end});
}

float Tallest(Children<Node> nodes, Axis axis) {
    float most = 0;
    for (const Node& node : nodes) most = Max(most, Wanted(node, axis));
    return most;
}

class Arranger {
public:
    Arranger(Content& shown, Axis onAxis) : content(shown), axis(onAxis) {}

    void Measure(Node& node) const {
        const UiElement& element = node.Element();
        const bool isControl = node.role != Role::None && node.styleName != "label";
        const bool isUnsized = On(element.size, axis) == 0 && On(element.stretch, axis) == 0;
        const bool asksToFit = axis == kAcross ? LayoutOf(node).fitWidth : LayoutOf(node).fitHeight;
        const bool isStyled = isControl || node.Get<UiStyle>();
        const bool fits = asksToFit || (isUnsized && isStyled);
        const bool holdsChildren = element.stack != Stack::None || GridColumns(node) > 0;

        float size = On(element.size, axis);
        if (isUnsized && isControl) size = On(node.style->Normal().size, axis);
        if (fits) size = Max(size, OwnContent(node));
        if ((fits || holdsChildren) && node.role != Role::List) {
            const auto [before, after] = ViewMargins(node, content);
            const float needed = ChildrenExtent(node, asksToFit) + 2 * element.padding + On(before + after, axis);
            if (asksToFit || !node.Scrolls(axis)) size = Max(size, needed);
        }
        On(node.natural, axis) = size;
    }

    void PlaceChildren(Node& node) const {
        if (node.end == &node + 1) return;
        const UiElement& element = node.Element();
        const UiRect view = ViewArea(node, node.unmoved, content);
        const float start = On(view.position, axis) + element.padding;
        const float room = On(view.size, axis) - 2 * element.padding;
        if (node.role == Role::List) {
            PlaceRows(node, view);
        } else if (HasLines(node)) {
            axis == kAcross ? BreakLines(node, start, room) : StackLines(node, start);
        } else if (IsAlong(node, axis)) {
            PlaceAlong(node, ChildrenOf(node), start, room);
        } else {
            const float needed = node.Scrolls(axis) ? Tallest(ChildrenOf(node), axis) : 0;
            for (Node& child : ChildrenOf(node)) PlaceIn(child, start, needed > 0 ? Max(room, needed) : room, room);
        }
        float reach = 0;
        for (const Node& child : ChildrenOf(node)) reach = Max(reach, On(EndOf(child.unmoved) - view.position, axis));
        On(node.content, axis) = reach + element.padding;
    }

    /// By its anchor, in a space of this length. It stretches by a share of `room`.
    void PlaceIn(Node& node, float start, float length, float room) const {
        const UiElement& element = node.Element();
        const float size = Stretched(node, room);
        On(node.unmoved.size, axis) = size;
        On(node.unmoved.position, axis) = start + (length - size) * On(element.anchor, axis) + On(element.offset, axis);
    }

private:
    float OwnContent(const Node& node) const {
        const Look& look = node.style->Normal();
        const auto [before, after] = TextMargins(node, content);
        const float margins = On(before + after, axis);
        float size = node.Get<UiImage>() ? On(content.SizeOf(node.Get<UiImage>()->texture), axis) : 0;
        if (node.role == Role::Dropdown) {
            const List<Text> options = node.Get<UiDropdown>()->options;
            for (size_t index = 0; index < options.size(); ++index)
                size =
                    Max(size, On(content.Measure(content.Item(node, look, options, index)), axis) + margins + kSlack);
        } else if (node.role == Role::Tabs && axis == kAcross) {
            const Look& tab = content.Part(node, "tabs.tab").Normal();
            const List<Text> titles = node.Get<UiTabs>()->titles;
            for (size_t index = 0; index < titles.size(); ++index)
                size += content.Measure(content.Item(node, tab, titles, index)).x + 2 * tab.padding.x;
        } else if (node.Get<UiLabel>()) {
            const float wrapWidth = axis == kDown ? TextArea(node, node.unmoved, content).size.x : 0;
            const float text = On(content.Measure(content.Label(node, look), wrapWidth), axis);
            size = Max(size, text + margins + (axis == kAcross ? kSlack : 0));
        }
        return size;
    }

    float ChildrenExtent(Node& node, bool wantsOneLine) const {
        const float gap = node.Element().gap;
        const float largest = Tallest(ChildrenOf(node), axis);
        float length = -gap, most = largest;
        if (HasLines(node) && axis == kDown) {
            ForEachLine(node, [&](Children<Node> line) { length += Tallest(line, axis) + gap; });
            return Max(length, 0.0f);
        }
        if (const auto columns = float(GridColumns(node)); columns > 0) return largest * columns + gap * (columns - 1);
        if (!IsAlong(node, axis) || (HasLines(node) && !wantsOneLine)) return largest;
        for (const Node& child : ChildrenOf(node)) {
            length += Wanted(child, axis) + gap;
            most = Max(most, length);
        }
        return most;
    }

    float Stretched(const Node& node, float room) const {
        const float stretch = On(node.Element().stretch, axis), base = StretchBase(node, axis);
        const float size = base + room * stretch;
        return Limit(node, axis, base == On(node.natural, axis) ? size : Max(size, On(node.natural, axis)));
    }

    void PlaceAlong(const Node& parent, Children<Node> children, float start, float room) const {
        const float gap = parent.Element().gap;
        float left = room + gap, shares = 0;
        for (Node& child : children) {
            On(child.unmoved.size, axis) = Stretched(child, room);
            left -= On(child.unmoved.size, axis) + gap;
            shares += Max(LayoutOf(child).grow, 0.0f);
        }
        // Those with a limit go first, so that the others get what they cannot take.
        for (const bool hasLimit : {true, false}) {
            for (Node& child : children) {
                const float share = LayoutOf(child).grow;
                if (!(share > 0 && left > 0) || (On(LayoutOf(child).maxSize, axis) > 0) != hasLimit) continue;
                float& size = On(child.unmoved.size, axis);
                const float grown = Limit(child, axis, size + left * share / Max(shares, share));
                left -= grown - std::exchange(size, grown);
                shares -= share;
            }
        }
        float cursor = LayoutOf(parent).align > 0 ? start + Max(left, 0.0f) * LayoutOf(parent).align : start;
        for (Node& child : children) {
            On(child.unmoved.position, axis) = cursor + On(child.Element().offset, axis);
            cursor += On(child.unmoved.size, axis) + gap;
        }
    }

    void BreakLines(Node& node, float start, float room) const {
        const float gap = node.Element().gap;
        if (const uint32_t columns = GridColumns(node)) {
            const float share = (room - gap * float(columns - 1)) / float(columns);
            const float cell = Max(share, Tallest(ChildrenOf(node), axis));
            for (uint32_t count = 0; Node& child : ChildrenOf(node)) {
                const uint32_t column = count++ % columns;
                child.startsLine = column == 0;
                PlaceIn(child, start + float(column) * (cell + gap), cell, cell);
            }
            return;
        }
        float used = 0;
        for (Node& child : ChildrenOf(node)) {
            const float size = Stretched(child, room);
            child.startsLine = used + size > room + kSlack;
            used = (child.startsLine ? 0 : used) + size + gap;
        }
        ForEachLine(node, [&](Children<Node> line) { PlaceAlong(node, line, start, room); });
    }

    void StackLines(Node& node, float start) const {
        ForEachLine(node, [&](Children<Node> line) {
            const float height = Tallest(line, axis);
            // The line is as tall as its tallest, so stretching fills it and adds nothing more.
            for (Node& child : line) PlaceIn(child, start, height, height - StretchBase(child, axis));
            start += height + node.Element().gap;
        });
    }

    /// Each child fills its cell, as if the list's first row were at the top.
    void PlaceRows(Node& node, const UiRect& view) const {
        const UiList& list = *node.Get<UiList>();
        const uint32_t columns = ColumnCount(list);
        const float cell = axis == kAcross ? view.size.x / float(columns) : RowHeight(list);
        const float gap = node.Element().gap;
        for (Node& child : ChildrenOf(node)) {
            const uint32_t place = uint32_t(child.row) - FirstRow(list);
            const uint32_t step = axis == kAcross ? place % columns : place / columns;
            On(child.unmoved.position, axis) = On(view.position, axis) + float(step) * cell + gap / 2;
            On(child.unmoved.size, axis) = Max(cell - gap, 0.0f);
        }
    }

    Content& content;
    Axis axis;
};

} // namespace

UiRect ViewArea(const Node& node, const UiRect& rect, const Content& content) {
    const auto [before, after] = ViewMargins(node, content);
    return {rect.position + before, rect.size - before - after};
}

UiRect TextArea(const Node& node, const UiRect& rect, const Content& content) {
    const auto [before, after] = TextMargins(node, content);
    return {rect.position + before, Max(rect.size - before - after, Vec2{})};
}

void Arrange(Tree& tree, Content& content, Vec2 screen) {
    for (const Axis axis : kAxes) {
        const Arranger arranger(content, axis);
        for (size_t index = tree.nodes.size(); index-- > 0;) arranger.Measure(tree.nodes[index]);
        for (Node& root : tree.Roots()) arranger.PlaceIn(root, 0, On(screen, axis), On(screen, axis));
        for (Node& node : tree.nodes) arranger.PlaceChildren(node);
    }
}

} // namespace xg::ui
