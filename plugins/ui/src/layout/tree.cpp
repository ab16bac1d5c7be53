#include "tree.h"

#include <xg/base/log.h>
#include <xg/scene/components.h>

#include <algorithm>
#include <cstring>

namespace xg::ui {
namespace {

/// Calls visit(block) for the elements that have a T. Its first column is their Ts.
template <class T>
void ForEachBlock(ecs::WorldId world, FunctionRef<void(const ecs::Block&)> visit) {
    static constexpr ecs::Term kTerms[] = {{&TypeOf<T>(), std::is_empty_v<T> ? ecs::Use::With : ecs::Use::Read},
                                           {&TypeOf<UiElement>(), ecs::Use::With}};
    ecs::QueryId query{};
    ecs::detail::Expect(xg_ecs_query_shared(world, {kTerms, std::is_same_v<T, UiElement> ? 1U : 2U}, &query));
    const ecs::detail::QueryRun run(query);
    for (const ecs::Block& block : run.blocks) visit(block);
}

template <class Visit>
void ForEachComponentType(Visit visit) {
    std::apply([&]<class... T>(const T*...) { (visit(std::type_identity<T>()), ...); }, Components());
}

/// Compares a run of bytes with the last run, and keeps it.
class Comparison {
public:
    explicit Comparison(std::vector<uint8_t>& kept) : bytes(kept) {}

    void Add(const void* data, size_t size) {
        differs = differs || at + size > bytes.size() || std::memcmp(bytes.data() + at, data, size) != 0;
        if (differs) {
            bytes.resize(std::max(bytes.size(), at + size));
            std::memcpy(bytes.data() + at, data, size);
        }
        at += size;
    }
    bool Finish() {
        differs |= at != bytes.size();
        bytes.resize(at);
        return differs;
    }

private:
    std::vector<uint8_t>& bytes;
    size_t at = 0;
    bool differs = false;
};

Role RoleOf(const Node& node) {
    const void* const marks[] = {node.Get<UiTextField>(), node.Get<UiDropdown>(),  node.Get<UiCheckbox>(),
                                 node.Get<UiSlider>(),    node.Get<UiTabs>(),      node.Get<UiList>(),
                                 node.Get<UiButton>(),    node.Get<UiDraggable>(), node.Get<UiDropTarget>(),
                                 node.Get<UiScroll>(),    node.Get<UiModal>()};
    return Role(std::ranges::find_if(marks, [](const void* mark) { return mark != nullptr; }) - marks);
}

void ChooseStyle(Node& node, const Pools& pools, const Theme& theme, std::set<uint64_t>& warnedOf) {
    constexpr StringView kByRole[] = {"field",  "dropdown", "checkbox", "slider", "tabs",   "list",
                                      "button", "item",     "slot",     "scroll", "dialog", "label"};
    node.isPlain = node.Element().background.a > 0 || node.Get<UiImage>();
    const bool hasNoParts = node.role == Role::Button || node.role == Role::Slider;
    node.styleName = node.isPlain && hasNoParts ? "label" : kByRole[size_t(node.role)];
    if (node.role == Role::Scroll && node.Get<UiModal>()) node.styleName = "dialog";
    if (const UiStyle* chosen = node.Get<UiStyle>()) {
        StringView name = pools.Read(chosen->name);
        if (name.empty()) name = "panel";
        if (const auto found = theme.styles.find(std::string_view(name)); found != theme.styles.end()) {
            node.styleName = found->first;
            node.style = &found->second;
            node.isPlain = false;
            return;
        }
        if (warnedOf.insert(HashName(name)).second) LogWarning("the theme has no style \"{}\"", name);
    }
    node.style = &theme[node.styleName];
}

} // namespace

bool Node::Scrolls(Axis axis) const {
    if (role == Role::List) return axis == kDown;
    const UiScroll* scroll = Get<UiScroll>();
    return scroll && (axis == kAcross ? scroll->horizontal : scroll->vertical);
}

uint32_t RowCount(const UiList& list) { return Min(Max(list.count, uint32_t(list.items.size())), uint32_t{INT32_MAX}); }

uint32_t FirstRow(const UiList& list) {
    return Min(list.first, Max(RowCount(list), 1U) - 1) / ColumnCount(list) * ColumnCount(list);
}

bool Tree::NoticeChanges(ecs::WorldId world) {
    Comparison comparison(seen);
    const auto compare = [&]<class T>(std::type_identity<T>) {
        ForEachBlock<T>(world, [&](const ecs::Block& block) {
            const uint64_t place[] = {TypeOf<T>().key, block.count, reinterpret_cast<uintptr_t>(block.entities),
                                      std::is_empty_v<T> ? 0 : reinterpret_cast<uintptr_t>(block.columns[0])};
            comparison.Add(place, sizeof(place));
            if (!std::is_empty_v<T>) comparison.Add(block.columns[0], sizeof(T) * block.count);
            if (std::is_same_v<T, UiElement>) comparison.Add(block.entities, sizeof(Entity) * block.count);
        });
    };
    if (ecs::Entities(world).Count<UiElement>() > 0) {
        ForEachComponentType(compare);
        compare(std::type_identity<Parent>());
    }
    return comparison.Finish();
}

Tree::Entry* Tree::FindEntry(Entity entity) {
    if (entity.index >= entryByIndex.size() || entryByIndex[entity.index] >= entries.size()) return nullptr;
    Entry& entry = entries[entryByIndex[entity.index]];
    return entry.entity == entity ? &entry : nullptr;
}

Node* Tree::Find(Entity entity) {
    const Entry* entry = FindEntry(entity);
    return entry ? entry->node : nullptr;
}

Span<Tree::Entry* const> Tree::EntriesUnder(Entity parent) const {
    const auto [first, last] = std::ranges::equal_range(
        sorted, BitCast<uint64_t>(parent), {}, [](const Entry* entry) { return BitCast<uint64_t>(entry->parent); });
    return {sorted.data() + (first - sorted.begin()), static_cast<size_t>(last - first)};
}

void Tree::Add(Entry& entry, Node* parent, uint32_t depth, int32_t row) {
    Node& node = nodes.emplace_back(Node{.entity = entry.entity, .components = entry.components, .parent = parent});
    entry.node = &node;
    node.role = RoleOf(node);
    if (parent) {
        node.isEnabled = parent->isEnabled;
        node.takesFocus = parent->takesFocus;
        node.list = row >= 0 ? parent : parent->list;
        node.row = row >= 0 ? row : parent->row;
    }
    if (const UiControl* control = node.Get<UiControl>()) {
        node.isEnabled &= control->enabled;
        node.takesFocus &= control->takesFocus;
    }
    hasTooltips |= node.Get<UiTooltip>() != nullptr;
    if (node.Get<UiFollow>()) followers.push_back(&node);
    if (node.Scrolls(kAcross) || node.Scrolls(kDown)) scrollers.push_back(&node);
    hasOnlyButtonsAndSliders &= node.role == Role::Button || node.role == Role::Slider || node.role == Role::None;
    if (depth < kMaxUiDepth) AddChildren(node, depth + 1);
    node.end = nodes.data() + nodes.size();
}

void Tree::AddChildren(Node& node, uint32_t depth) {
    int64_t place = -1;
    for (Entry* child : EntriesUnder(node.entity)) {
        const bool isVisible = std::get<const UiElement*>(child->components)->visible;
        if (std::get<const UiModal*>(child->components)) {
            if (isVisible) modals.push_back(child);
            continue;
        }
        ++place;
        if (!isVisible || (node.role == Role::Tabs && place != node.Get<UiTabs>()->selected)) continue;
        if (node.role != Role::List) {
            Add(*child, &node, depth, -1);
        } else if (const int64_t row = FirstRow(*node.Get<UiList>()) + place; row < RowCount(*node.Get<UiList>())) {
            Add(*child, &node, depth, int32_t(row));
        }
    }
}

void Tree::Gather(ecs::WorldId world, const Pools& pools, const Theme& theme) {
    entries.clear();
    ForEachBlock<UiElement>(world, [&](const ecs::Block& block) {
        for (const Entity entity : Span<const Entity>(block.entities, block.count)) {
            if (entity.index >= entryByIndex.size()) entryByIndex.resize(entity.index + 1);
            entryByIndex[entity.index] = uint32_t(entries.size());
            entries.push_back({entity});
        }
    });
    ForEachComponentType([&]<class T>(std::type_identity<T>) {
        static const T kTag{};
        ForEachBlock<T>(world, [&](const ecs::Block& block) {
            for (uint32_t row = 0; row < block.count; ++row)
                std::get<const T*>(FindEntry(block.entities[row])->components) =
                    std::is_empty_v<T> ? &kTag : static_cast<const T*>(block.columns[0]) + row;
        });
    });
    ForEachBlock<Parent>(world, [&](const ecs::Block& block) {
        for (uint32_t row = 0; row < block.count; ++row)
            if (const Entity parent = static_cast<const Parent*>(block.columns[0])[row].entity; FindEntry(parent))
                FindEntry(block.entities[row])->parent = parent;
    });
    sorted.clear();
    for (Entry& entry : entries) sorted.push_back(&entry);
    std::ranges::sort(sorted, {}, [](const Entry* entry) {
        return std::tuple(BitCast<uint64_t>(entry->parent), std::get<const UiElement*>(entry->components)->order,
                          entry->entity.index);
    });

    nodes.clear();
    nodes.reserve(entries.size()); // so that they can point to each other
    followers.clear();
    scrollers.clear();
    modals.clear();
    modal = nullptr;
    hasOnlyButtonsAndSliders = true;
    hasTooltips = false;
    for (Entry* root : EntriesUnder({})) {
        if (!std::get<const UiElement*>(root->components)->visible) continue;
        std::get<const UiModal*>(root->components) ? modals.push_back(root) : Add(*root, nullptr, 0, -1);
    }
    // Modals are roots of their own, over the rest. One may hold more.
    for (size_t index = 0; index < modals.size(); ++index) {
        Add(*modals[index], nullptr, 0, -1);
        modal = modals[index]->node;
    }
    for (Node& node : nodes) ChooseStyle(node, pools, theme, unknownStyles);
}

} // namespace xg::ui
