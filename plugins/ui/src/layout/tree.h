// The visible elements of a world, in drawing order.
#pragma once

#include "../theme/theme.h"
#include "rects.h"

#include <xg/gameplay/ui_controls.h>

#include <set>
#include <tuple>

namespace xg::ui {

/// What an element does. With several components, the first in this list counts.
enum class Role : uint8_t { Field, Dropdown, Checkbox, Slider, Tabs, List, Button, Item, Slot, Scroll, Modal, None };

using Components =
    std::tuple<const UiElement*, const UiLabel*, const UiImage*, const UiBar*, const UiButton*, const UiSlider*,
               const UiLayout*, const UiText*, const UiStyle*, const UiControl*, const UiScroll*, const UiTextField*,
               const UiCheckbox*, const UiDropdown*, const UiTabs*, const UiList*, const UiTooltip*, const UiModal*,
               const UiDraggable*, const UiDropTarget*, const UiFollow*>;

struct Node {
    /// Null when the entity has none.
    template <class T>
    const T* Get() const {
        return std::get<const T*>(components);
    }
    const UiElement& Element() const { return *Get<UiElement>(); }
    bool Scrolls(Axis axis) const;
    bool Clips() const { return role == Role::List || Get<UiScroll>() || (Get<UiLayout>() && Get<UiLayout>()->clip); }
    bool Holds(const Node& other) const { return &other >= this && &other < end; }

    Entity entity;
    Components components;
    Role role = Role::None;
    const Style* style = nullptr;
    StringView styleName;
    /// It has a background or a picture of its own, in place of the style's frame.
    bool isPlain = false;
    bool isEnabled = true, takesFocus = true;

    Node* parent = nullptr;
    Node* end = nullptr;  ///< the first node that is not below this one
    Node* list = nullptr; ///< the closest that it is in
    int32_t row = -1;     ///< of that list

    // From Arrange, in units.
    Vec2 natural;   ///< its size before stretching, growing and limits
    UiRect unmoved; ///< before scrolling and following
    Vec2 content;   ///< how far its children reach from the start of its inner area
    bool startsLine = false;

    // From Place.
    UiRect rect, clip;
    Vec2 childShift;
    bool isShown = true;
};

/// For a range-based loop over the nodes directly below one, or over the roots.
template <class N>
struct Children {
    struct Iterator {
        N* at;
        N& operator*() const { return *at; }
        void operator++() { at = at->end; }
        bool operator==(const Iterator&) const = default;
    };
    N *first, *last;

    Iterator begin() const { return {first}; }
    Iterator end() const { return {last}; }
};

template <class N>
Children<N> ChildrenOf(N& node) {
    return {&node + 1, node.end};
}

uint32_t RowCount(const UiList& list);
inline uint32_t ColumnCount(const UiList& list) { return Max(list.columns, 1U); }
inline float RowHeight(const UiList& list) { return list.rowHeight >= 1 ? list.rowHeight : 1; }
/// Its `first`, as the start of a line that exists.
uint32_t FirstRow(const UiList& list);

class Tree {
public:
    /// Whether any element differs from the last call's. It compares bytes, so writing the same value changes nothing.
    bool NoticeChanges(ecs::WorldId world);
    /// The nodes point into the world's components, and are good until NoticeChanges is true.
    void Gather(ecs::WorldId world, const Pools& pools, const Theme& theme);

    /// Null unless it is visible.
    Node* Find(Entity entity);
    Children<Node> Roots() { return {nodes.data(), nodes.data() + nodes.size()}; }

    std::vector<Node> nodes;
    Node* modal = nullptr; ///< the topmost
    std::vector<Node*> followers, scrollers;
    bool hasOnlyButtonsAndSliders = true, hasTooltips = false;

private:
    struct Entry {
        Entity entity, parent;
        Components components;
        Node* node = nullptr;
    };

    Entry* FindEntry(Entity entity);
    Span<Entry* const> EntriesUnder(Entity parent) const;
    void Add(Entry& entry, Node* parent, uint32_t depth, int32_t row);
    void AddChildren(Node& node, uint32_t depth);

    std::vector<uint8_t> seen;
    std::vector<Entry> entries;
    std::vector<uint32_t> entryByIndex; ///< by an entity's index; it may be out of date
    std::vector<Entry*> sorted, modals;
    std::set<uint64_t> unknownStyles; ///< by the hash of their name, so that each gets one warning
};

} // namespace xg::ui
