// Sizes and places, before anything is scrolled.
#pragma once

#include "content.h"

namespace xg::ui {

/// Sets each node's `unmoved` and `content`. All widths come first, since wrapping makes heights depend on them.
void Arrange(Tree& tree, Content& content, Vec2 screen);

/// The part of a node's rectangle in which its children show: less its scroll bars, and a tab's titles.
UiRect ViewArea(const Node& node, const UiRect& rect, const Content& content);
/// The part that its own text takes.
UiRect TextArea(const Node& node, const UiRect& rect, const Content& content);

} // namespace xg::ui
