// A game's menus and HUD, as entities. Parent nests them. The screen is kUiHeight units tall, whatever its pixels.
#pragma once

#include <xg/assets/font.h>
#include <xg/assets/texture.h>
#include <xg/ecs/world.h>
#include <xg/gameplay/strings.h>
#include <xg/math/color.h>
#include <xg/platform/input.h>
#include <xg/reflect/annotations.h>
#include <xg/reflect/pools.h>

namespace xg {

inline constexpr float kUiHeight = 720;
inline constexpr uint32_t kMaxUiDepth = 64;

XG_ENUM() enum class Stack : uint8_t { None, Row, Column };

/// A rectangle. The other components draw in it.
XG_STRUCT() struct UiElement {
    /// This point of the element meets the same point of its parent, from (0, 0) at the top left to (1, 1).
    /// In a stack, only the part across the stack counts.
    XG_FIELD() Vec2 anchor = {0.5f, 0.5f};
    XG_FIELD() Vec2 offset;
    XG_FIELD() Vec2 size;    ///< a stack grows to hold its children
    XG_FIELD() Vec2 stretch; ///< adds this share of the parent's size
    XG_FIELD() Stack stack = Stack::None;
    XG_FIELD() float gap = 0;
    XG_FIELD() float padding = 0;
    XG_FIELD() int32_t order = 0; ///< among siblings: later ones stack further on, and are drawn on top
    XG_FIELD() bool visible = true;
    XG_FIELD() Color background = {0, 0, 0, 0};
    Reserved<32> reserved{};
};

XG_STRUCT() struct UiLabel {
    XG_FIELD() Text text;  ///< a key of the string table, or else itself
    XG_FIELD() Text value; ///< takes the place of {} in the text, translated likewise
    XG_FIELD(range=(1, 1000)) float size = 28;
    XG_FIELD() Color color;
    XG_FIELD() Vec2 align = {0.5f, 0.5f};
    XG_FIELD() AssetRef<Font> font;
    Reserved<32> reserved{};
};

XG_STRUCT() struct UiImage {
    XG_FIELD() AssetRef<Texture> texture;
    XG_FIELD() Color tint;
    Reserved<32> reserved{};
};

XG_STRUCT() struct UiBar {
    XG_FIELD(range=(0, 1)) float value = 1; ///< how much is filled, from the left
    XG_FIELD() Color color;
    Reserved<16> reserved{};
};

/// Takes the focus, and reports Activated.
XG_STRUCT() struct UiButton {};

/// Takes the focus, and reports Changed.
XG_STRUCT() struct UiSlider {
    XG_FIELD(range=(0, 1)) float value = 0.5f;
    XG_FIELD(range=(0.001, 1)) float step = 0.1f; ///< for a key or button
    XG_FIELD() Color color = {0.1f, 0.35f, 0.8f, 1};
    Reserved<16> reserved{};
};

/// A resource: what the latest update left.
XG_STRUCT() struct UiState {
    XG_FIELD() Entity focus;
    XG_FIELD() Entity held;         ///< by the mouse
    XG_FIELD() Entity activated;    ///< the button that was pressed in this tick
    XG_FIELD() Entity changed;      ///< the slider that moved in this tick
    XG_FIELD() bool enabled = true; ///< false ignores input, as while waiting for a key to bind
    XG_FIELD() Color focusColor = {1, 0.62f, 0.12f, 1};
    Reserved<32> reserved{};
};

XG_STRUCT(unregistered) struct UiRect {
    XG_FIELD() Vec2 position, size;
};

} // namespace xg

XG_API xg::Code xg_ui_update(xg::ecs::WorldId world, const xg::Input* input);
XG_API xg::Code xg_ui_draw(xg::ecs::WorldId world, xg::Vec2 screen, const xg::StringTable* strings,
                           xg::StringView language);
XG_API xg::Code xg_ui_rect(xg::ecs::WorldId world, xg::Vec2 screen, xg::Entity entity, xg::UiRect* rect);

namespace xg {

/// Moves the focus and works buttons and sliders. An Engine calls it before each tick's modules.
inline Result<> UpdateUi(ecs::World& world, const Input& input) { return Check(xg_ui_update(world.Id(), &input)); }

/// Adds it to the world's Canvas, for a screen of this many pixels. An Engine calls it for each frame.
inline Result<> DrawUi(ecs::World& world, Vec2 screen, const StringTable& strings = {}, StringView language = {}) {
    return Check(xg_ui_draw(world.Id(), screen, &strings, language));
}

/// Where an element that shows is, in pixels.
inline Result<UiRect> FindUiRect(ecs::World& world, Vec2 screen, Entity entity) {
    UiRect rect;
    XG_TRY(xg_ui_rect(world.Id(), screen, entity, &rect));
    return rect;
}

} // namespace xg

#include <xg/gameplay/ui.generated.h>
