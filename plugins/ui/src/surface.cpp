#include "surface.h"

#include "draw/painter.h"
#include "layout/parts.h"

#include <algorithm>
#include <cmath>

namespace xg::ui {

void Surface::SetTheme(std::shared_ptr<const Theme> theme) {
    if (theme == content.theme) return;
    content.theme = std::move(theme);
    now.keyboard = {};
    needsLayout = true;
}

void Surface::Refresh(const Surroundings& surroundings) {
    const bool hasSize = surroundings.pixels.y > 0;
    const float density = (hasSize ? surroundings.pixels.y / kUiHeight : 1) * surroundings.scale;
    const Vec2 size = (hasSize ? surroundings.pixels : Vec2{kUiHeight * 16 / 9, kUiHeight}) / density;
    needsLayout |= tree.NoticeChanges(world.Id());
    needsLayout |= std::exchange(screen, size) != size;
    needsLayout |= std::exchange(pixelsPerUnit, density) != density;
    content.strings = surroundings.strings;
    if (content.language.View() != surroundings.language) {
        content.language = surroundings.language;
        needsLayout = true;
    }
    if (needsLayout || content.NoticeNewTranslations()) {
        content.ForgetTranslations(false);
        tree.Gather(world.Id(), content.GetPools(), *content.theme);
        Arrange(tree, content, screen);
        content.NoteLayoutDone();
        const ecs::Entities entities(world.Id());
        std::erase_if(scrolls, [&](const auto& entry) { return !entities.IsAlive(BitCast<Entity>(entry.first)); });
        needsLayout = false;
        needsPlacing = true;
    }
    Follow();
    Place();
    FollowTheGame();
    Place();
}

void Surface::Follow() {
    followed.resize(tree.followers.size());
    for (size_t index = 0; index < followed.size(); ++index) {
        const Result<ScreenPoint> shown = project(*tree.followers[index]->Get<UiFollow>());
        std::optional<Vec2> point;
        if (shown && shown->depth > 0 && IsFinite(shown->pixel.x + shown->pixel.y))
            point = shown->pixel / pixelsPerUnit;
        needsPlacing |= std::exchange(followed[index], point) != point;
    }
}

/// The game may have moved the focus or a list, as a load, a rewind and a replay also do.
void Surface::FollowTheGame() {
    const UiState* state = world.Find<UiState>();
    if (state) now.focusColor = state->focusColor;
    if (pending.empty()) {
        now.focus = state ? state->focus : Entity();
        for (const Node* view : tree.scrollers) {
            if (view->role != Role::List) continue;
            const UiList& list = *view->Get<UiList>();
            Scroll& scroll = scrolls[BitCast<uint64_t>(view->entity)];
            const uint32_t line = FirstRow(list) / ColumnCount(list);
            const bool hasMoved = std::exchange(scroll.first, list.first) != list.first;
            if (hasMoved) ScrollTo(*view, kDown, double(line) * RowHeight(list));
            if (std::exchange(scroll.selected, list.selected) != list.selected && !hasMoved)
                RevealRow(*view, list.selected);
        }
    }
    const Node* focus = tree.Find(now.focus);
    if (std::exchange(revealedFocus, now.focus) != now.focus && focus && now.showsFocus)
        Reveal(*focus, FocusRect(*this, *focus));
    for (const auto& [entity, offset] : std::exchange(scrollRequests, {})) {
        const Node* node = tree.Find(entity);
        if (node && !offset) Reveal(*node, node->rect);
        for (const Axis axis : kAxes)
            if (node && offset) ScrollTo(*node, axis, On(*offset, axis));
    }
}

void Surface::Place() {
    if (!std::exchange(needsPlacing, false)) return;
    needsPainting = true;
    ++placings;
    size_t follower = 0;
    for (Node& node : tree.nodes) {
        const Node* parent = node.parent;
        Vec2 shift = parent ? parent->childShift : Vec2{};
        node.isShown = !parent || parent->isShown;
        if (const UiFollow* follow = node.Get<UiFollow>()) {
            const std::optional<Vec2> point = followed[follower++];
            node.isShown &= point.has_value();
            shift = point.value_or(Vec2{}) + node.Element().offset - node.unmoved.size * follow->pivot -
                    node.unmoved.position;
        }
        node.rect = Moved(node.unmoved, shift);
        node.clip = parent ? parent->clip : kEverywhere;
        if (parent && parent->Clips()) node.clip = Overlap(node.clip, ViewArea(*parent, parent->rect, content));
        node.childShift = shift;
        if (node.role == Role::List) {
            const UiList& list = *node.Get<UiList>();
            const uint32_t line = FirstRow(list) / ColumnCount(list);
            node.childShift.y += float(double(line) * RowHeight(list) - Offset(node, kDown));
        } else if (node.Get<UiScroll>()) {
            node.childShift -= Vec2{float(Offset(node, kAcross)), float(Offset(node, kDown))};
        }
    }
}

void Surface::Draw() {
    if (tree.nodes.empty()) return;
    Canvas& canvas = content.GetCanvas();
    if (std::exchange(needsPainting, false) || now != painted) {
        content.ForgetTranslations(true);
        (void)picture.Record(canvas, [&] { Painter(*this, canvas).Paint(); });
        painted = now;
    }
    picture.AddTo(canvas);
}

double Surface::MostOffset(const Node& view, Axis axis) const {
    if (!view.Scrolls(axis)) return 0;
    double length = On(view.content, axis);
    if (view.role == Role::List) {
        const UiList& list = *view.Get<UiList>();
        length = std::ceil(double(RowCount(list)) / ColumnCount(list)) * RowHeight(list);
    }
    const double hidden = length - On(ViewArea(view, view.unmoved, content).size, axis);
    return hidden > 0.01 ? hidden : 0;
}

double Surface::Offset(const Node& view, Axis axis) const {
    const auto found = scrolls.find(BitCast<uint64_t>(view.entity));
    return found == scrolls.end() ? 0 : std::min(found->second.offset[axis], MostOffset(view, axis));
}

bool Surface::ScrollTo(const Node& view, Axis axis, double offset) {
    offset = offset > 0 ? std::min(offset, MostOffset(view, axis)) : 0;
    const bool moves = offset != Offset(view, axis);
    scrolls[BitCast<uint64_t>(view.entity)].offset[axis] = offset;
    needsPlacing |= moves;
    return moves;
}

void Surface::Reveal(const Node& node, UiRect rect) {
    constexpr float kMargin = 6;
    for (const Node* view = node.parent; view; view = view->parent) {
        const UiRect area = ViewArea(*view, view->rect, content);
        for (const Axis axis : kAxes) {
            if (!view->Scrolls(axis)) continue;
            const float pastEnd = On(EndOf(rect) - EndOf(area), axis) + kMargin;
            const float toStart = On(rect.position - area.position, axis) - kMargin;
            const double before = Offset(*view, axis);
            ScrollTo(*view, axis, before + Min(Max(pastEnd, 0.0f), toStart));
            On(rect.position, axis) -= float(Offset(*view, axis) - before);
        }
    }
}

void Surface::RevealRow(const Node& view, int32_t row) {
    const UiList& list = *view.Get<UiList>();
    if (row < 0 || uint32_t(row) >= RowCount(list)) return;
    const uint32_t line = uint32_t(row) / ColumnCount(list);
    const double top = double(line) * RowHeight(list);
    const double least = top + RowHeight(list) - ViewArea(view, view.rect, content).size.y;
    ScrollTo(view, kDown, std::min(std::max(Offset(view, kDown), least), top));
}

std::optional<uint32_t> Surface::TakeNewFirstRow(const Node& view) {
    const UiList& list = *view.Get<UiList>();
    const uint32_t first = uint32_t((Offset(view, kDown) + 0.001) / RowHeight(list)) * ColumnCount(list);
    if (std::exchange(scrolls[BitCast<uint64_t>(view.entity)].first, first) == first) return std::nullopt;
    return first;
}

} // namespace xg::ui
