#include "screen.h"

#include "files.h"

#include <xg/runtime/stepping.h>
#include <xg/scene/transforms.h>

#include <algorithm>

namespace xg::screens {
namespace {

/// Over the game's own local modals, as a rule.
constexpr int32_t kFirstOrder = 1'000'000;

} // namespace

Context::Context(EngineId id, const ScreensConfig& settings)
    : engine(id), config(settings), scripts(xg_local_scripts(id)) {}

ScreenRules Context::Rules() const {
    const ScreenRules* rules = Simulation(engine.Id()).Resource<ScreenRules>();
    return rules ? *rules : ScreenRules();
}

bool Context::IsInSession() const { return !Stepper(engine.Id()).State().tiedTo.empty(); }

bool Context::Hides(StringView id) const { return std::ranges::count(config.hide, String(id)) > 0; }

StringView Context::Language() const {
    const StringView forced = xg_engine_launch_options(engine.Id())->arguments.Text("--language");
    return forced.empty() ? Get<PlayerSettings>().language.View() : forced;
}

Result<> Context::Open(std::unique_ptr<Screen> screen) {
    const Entity focus = Ui().focus;
    XG_TRY(screen->Start());
    if (!screen->prefab.Get<UiModal>("root"))
        return Fail(Code::InvalidData, "a screen in scenes/screens has no UiModal on its \"root\"");
    screen->prefab.Get<UiModal>("root")->closesOnCancel = false;
    screen->prefab.Get<UiElement>("root")->order = kFirstOrder + int32_t(stack.size());
    if (!stack.empty()) {
        stack.back()->focus = focus;
        stack.back()->prefab.Show("root", screen->isDialog);
    }
    stack.push_back(std::move(screen));
    return {};
}

void Context::CloseFinished() {
    while (!stack.empty() && stack.back()->isDone) {
        stack.pop_back();
        if (stack.empty()) return;
        stack.back()->prefab.Show("root", true);
        Ui().focus = stack.back()->focus;
    }
}

Prefab::~Prefab() {
    if (scene) (void)context.Get<Scenes>().Unload(scene);
}

Result<> Prefab::Load(StringView name) {
    XG_TRY_ASSIGN(scene, LoadPrefab(context.Get<Scenes>(), context.engine.Folder(), name));
    if (!Get<UiElement>("root"))
        return Fail(Code::InvalidData, "scenes/screens/{}.scene.json: no UiElement has the id \"root\"", name);
    for (const String& id : context.config.hide) {
        Show(id, false);
        Show(Format("{}.row", id), false);
    }
    return {};
}

Result<> Prefab::LoadRow(StringView name, Entity parent, int32_t order) {
    XG_TRY(Load(name));
    Get<UiElement>("root")->order = order;
    return SetParent(context.Get<ecs::World>(), (*this)["root"], parent);
}

bool Prefab::IsPressed(StringView id, const UiEvent& event) const {
    return event.kind == UiEventKind::Activated && event.entity == (*this)[id];
}

void Prefab::Show(StringView id, bool isShown) const {
    if (auto* element = Get<UiElement>(id)) element->visible = isShown && (id == "root" || !context.Hides(id));
}

void Prefab::Enable(StringView id, bool isEnabled) const {
    if (const Entity entity = (*this)[id]) context.Get<ecs::Entities>().Add(entity, UiControl{.enabled = isEnabled});
}

void Prefab::SetStyle(StringView id, StringView style) const {
    if (const Entity entity = (*this)[id])
        context.Get<ecs::Entities>().Add(entity, UiStyle{context.Get<Pools>().Intern(style)});
}

UiText* Prefab::TextOptions(StringView id) const {
    if (!Get<UiLabel>(id)) return nullptr;
    if (!Get<UiText>(id)) context.Get<ecs::Entities>().Add((*this)[id], UiText{});
    return Get<UiText>(id);
}

void Prefab::SetText(StringView id, StringView key, StringView name) const {
    UiText* options = TextOptions(id);
    if (!options) return;
    auto& pools = context.Get<Pools>();
    options->literal = false;
    options->arguments = {};
    if (!name.empty()) pools.Push(options->arguments, {pools.Intern("name"), pools.Intern(name)});
    Get<UiLabel>(id)->text = pools.Intern(key);
}

void Prefab::SetLiteral(StringView id, StringView text) const {
    SetText(id, text);
    if (UiText* options = TextOptions(id)) options->literal = true;
}

} // namespace xg::screens
