#include "ui_layout.h"

#include <xg/render/canvas.h>

namespace xg::gameplay {
namespace {

void AddOutline(Canvas& canvas, const UiRect& rect, Color color) {
    constexpr float kWidth = 3;
    const Vec2 corner = rect.position - Vec2{kWidth, kWidth}, size = rect.size + Vec2{kWidth, kWidth} * 2;
    for (const float side : {0.0f, 1.0f}) {
        canvas.AddRect(corner + Vec2{0, (size.y - kWidth) * side}, {size.x, kWidth}, color);
        canvas.AddRect(corner + Vec2{(size.x - kWidth) * side, 0}, {kWidth, size.y}, color);
    }
}

void AddShapes(Canvas& canvas, const ecs::Entities& entities, Entity entity, const UiRect& rect) {
    const auto fill = [&](float share, Color color) {
        if (color.a > 0) canvas.AddRect(rect.position, rect.size * Vec2{Clamp(share, 0.0f, 1.0f), 1}, color);
    };
    fill(1, entities.Get<UiElement>(entity)->background);
    if (const auto* image = entities.Get<UiImage>(entity))
        canvas.AddSprite(
            {.texture = image->texture, .position = rect.position, .size = rect.size, .color = image->tint});
    if (const auto* bar = entities.Get<UiBar>(entity)) fill(bar->value, bar->color);
    if (const auto* slider = entities.Get<UiSlider>(entity)) {
        constexpr float kKnob = 6;
        fill(slider->value, slider->color);
        canvas.AddRect(rect.position + Vec2{(rect.size.x - kKnob) * slider->value, 0}, {kKnob, rect.size.y}, {});
    }
}

} // namespace
} // namespace xg::gameplay

xg::Code xg_ui_draw(xg::ecs::WorldId id, xg::Vec2 screen, const xg::StringTable* strings, xg::StringView language) {
    using namespace xg;
    using namespace xg::gameplay;
    return WithLayout(id, screen, [&](ecs::World& world, Span<const UiLayout::Placed> all) {
        if (all.empty()) return;
        const ecs::Entities entities(id);
        const Pools& pools = world.Get<Pools>();
        const UiState* state = world.Find<UiState>();
        auto& canvas = world.Get<Canvas>();
        canvas.SetView({.height = kUiHeight});
        for (const auto& [entity, rect] : all) {
            AddShapes(canvas, entities, entity, rect);
            if (state && state->focus == entity) AddOutline(canvas, rect, state->focusColor);
            const auto* label = entities.Get<UiLabel>(entity);
            if (!label) continue;
            const StringView text = strings->Translate(pools.Read(label->text), language);
            const String filled =
                text.Contains("{}") ? Format(text, strings->Translate(pools.Read(label->value), language)) : String();
            canvas.AddText(filled.empty() ? text : filled.View(), rect.position + rect.size * label->align,
                           {.font = label->font,
                            .size = label->size,
                            .color = label->color,
                            .pivot = label->align,
                            .wrapWidth = rect.size.x});
        }
        canvas.SetView({});
    });
}
