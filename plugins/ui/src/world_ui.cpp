// A world's UI, and the C functions that reach it.
#include "world_ui.h"

#include "apply.h"

#include <xg/render/components.h>
#include <xg/runtime/together.h>
#include <xg/scene/transforms.h>

#include <cstring>

namespace xg::ui {
namespace {

Result<ScreenPoint> ProjectWithOwnCamera(ecs::World& world, const UiFollow& follow) {
    Entity camera;
    ecs::Entities(world.Id()).ForEach([&](Entity entity, const Camera& each) {
        if (!camera && each.active && !each.target) camera = entity;
    });
    XG_TRY_ASSIGN(const Mat4 pose, ComputeWorldMatrix(world, follow.target));
    return Cameras(world.Id()).WorldToScreen(camera, pose.Position() + follow.offset);
}

template <class Work>
Code WithUi(ecs::WorldId id, Work work) {
    if (!xg_ecs_world_executor(id)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    return Guard([&] { return work(ecs::World(id).Get<WorldUi>()); });
}

} // namespace

WorldUi::WorldUi(ecs::World& world) : surface(world) {
    surface.project = [&world](const UiFollow& follow) { return ProjectWithOwnCamera(world, follow); };
    ownClipboard = {[this] { return copied; }, [this](StringView text) { copied = text; }};
    controller.clipboard = &ownClipboard;
}

void WorldUi::Refresh(Vec2 pixels) { surface.Refresh({pixels, scale, strings, language}); }

void WorldUi::Draw(Vec2 pixels, const StringTable& table, StringView inLanguage) {
    if (language.View() != inLanguage) language = inLanguage;
    surface.content.strings = &table;
    if (surface.content.NoticeNewTranslations() || table.strings.size() != ownStrings.strings.size()) {
        ownStrings = table;
        surface.Invalidate();
    }
    surface.Refresh({pixels, scale, &table, language});
    surface.Draw();
    surface.content.strings = strings;
}

Array<UiEvent> WorldUi::Update(const Input& input) {
    Refresh(input.screenSize);
    router.Route(controller, input);
    Array<UiEvent> events;
    events.Append(std::exchange(surface.pending, {}));
    Apply(surface.world, events);
    return events;
}

} // namespace xg::ui

using namespace xg;
using ui::WithUi, ui::WorldUi;

Code xg_ui_update(ecs::WorldId world, const Input* input) {
    return WithUi(world, [&](WorldUi& self) { self.Update(*input); });
}

Code xg_ui_draw(ecs::WorldId world, Vec2 screen, const StringTable* strings, StringView language) {
    return WithUi(world, [&](WorldUi& self) { self.Draw(screen, *strings, language); });
}

Code xg_ui_rect(ecs::WorldId world, Vec2 screen, Entity entity, UiRect* rect) {
    return WithUi(world, [&](WorldUi& self) -> Code {
        const bool isTogether = xg_together_is_ticking(self.engine);
        if (isTogether) {
            self.surface.Refresh({screen, 1, self.strings, {}}); // as every machine lays it out
        } else {
            self.Refresh(screen);
        }
        const ui::Node* node = self.surface.tree.Find(entity);
        Array<uint8_t> answer{uint8_t{0}};
        if (node && node->isShown) {
            const float scale = self.surface.pixelsPerUnit;
            const UiRect found{node->rect.position * scale, node->rect.size * scale};
            answer.Resize(sizeof(found));
            std::memcpy(answer.data(), &found, sizeof(found));
        }
        // It depends on the language and on scrolling, so a replay must be given what the tick was given.
        if (self.engine != EngineId() && !isTogether) (void)xg_engine_add_input(self.engine, "xg.ui.rect", &answer);
        if (answer.size() != sizeof(UiRect))
            return Fail(Code::NotFound, "entity {} is not a UI element that shows", entity);
        std::memcpy(static_cast<void*>(rect), answer.data(), sizeof(UiRect));
        return Code::Ok;
    });
}

namespace {

Code RequestScroll(ecs::WorldId world, Entity entity, std::optional<Vec2> offset) {
    return WithUi(world, [&](WorldUi& self) -> Code {
        const ecs::Entities entities(world);
        if (offset ? !entities.Has<UiScroll>(entity) : !entities.Has<UiElement>(entity))
            return Fail(Code::NotFound, "entity {} has no {}", entity, offset ? "UiScroll" : "UiElement");
        auto& requests = self.surface.scrollRequests;
        std::erase_if(requests, [&](const auto& earlier) { return earlier.first == entity; });
        requests.emplace_back(entity, offset);
        return Code::Ok;
    });
}

} // namespace

Code xg_ui_scroll_to(ecs::WorldId world, Entity view, const Vec2* offset) {
    return RequestScroll(world, view, *offset);
}

Code xg_ui_reveal(ecs::WorldId world, Entity element) { return RequestScroll(world, element, std::nullopt); }

Code xg_ui_set_theme(ecs::WorldId world, StringView json, StringView file) {
    return WithUi(world, [&](WorldUi& self) -> Code {
        XG_TRY_ASSIGN(auto theme, ui::Theme::Parse(json, file));
        self.surface.SetTheme(std::move(theme));
        self.surface.hasOwnTheme = true;
        return Code::Ok;
    });
}
