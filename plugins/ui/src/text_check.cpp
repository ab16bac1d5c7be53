#include "text_check.h"

#include <xg/gameplay/text_check.h>
#include <xg/gameplay/ui_controls.h>

namespace xg::ui {

void CheckTexts(PluginCatalogId catalog, const Theme& theme, ecs::World& world, FunctionRef<void(StringView)> warn) {
    const auto& entities = world.Get<ecs::Entities>();
    const auto& pools = world.Get<Pools>();
    const auto check = [&](Entity entity, StringView usualStyle, Span<const Text> texts) {
        const auto* chosen = entities.Get<UiStyle>(entity);
        const Style* own = chosen ? theme.Find(pools.Read(chosen->name)) : nullptr;
        const auto* label = entities.Get<UiLabel>(entity);
        const AssetRef<Font> font = label && label->font ? label->font : (own ? *own : theme[usualStyle]).Normal().font;
        const auto* options = entities.Get<UiText>(entity);
        for (const Text text : texts)
            xg_strings_check_text(catalog, pools.Read(text), font.id, options && options->literal, warn);
    };
    entities.ForEach([&](Entity entity, const UiLabel& label) {
        const StringView style = entities.Has<UiButton>(entity)     ? "button"
                                 : entities.Has<UiCheckbox>(entity) ? "checkbox"
                                                                    : "label";
        check(entity, style, {label.text, label.value});
    });
    entities.ForEach([&](Entity entity, const UiTooltip& tip) { check(entity, "tooltip", {tip.text}); });
    entities.ForEach([&](Entity entity, const UiTextField& field) { check(entity, "field", {field.placeholder}); });
    entities.ForEach(
        [&](Entity entity, const UiDropdown& menu) { check(entity, "dropdown", pools.Read(menu.options)); });
    entities.ForEach([&](Entity entity, const UiTabs& tabs) { check(entity, "tabs.tab", pools.Read(tabs.titles)); });
    entities.ForEach([&](Entity entity, const UiList& list) { check(entity, "list.row", pools.Read(list.items)); });
}

} // namespace xg::ui
