#include "all_screens.h"
#include "bindings.h"
#include "choices.h"
#include "texts.h"

#include <xg/audio/audio.h>
#include <xg/scene/transforms.h>

#include <algorithm>

namespace xg::screens {
namespace {

constexpr float kSecondsToConfirm = 12;

class OptionsScreen : public Screen {
public:
    explicit OptionsScreen(Context& of)
        : Screen(of), entities(of.Get<ecs::Entities>()), settings(of.Get<PlayerSettings>()), audio(of.Find<Audio>()),
          bindings(of) {}
    ~OptionsScreen() override {
        if (isUnsaved) (void)context.engine.SaveSettings();
    }

    Result<> Start() override {
        XG_TRY(prefab.Load("options"));
        for (const String& bus : context.config.buses) {
            if (!audio || !prefab["volumes"]) break;
            Prefab& row = volumes.emplace_back(context);
            XG_TRY(row.LoadRow("volume", prefab["volumes"], int32_t(volumes.size())));
            const String key = KeyForName(context.Get<StringTable>(), "bus", bus);
            row.SetText("name", key == "Master" ? "Master volume" : key);
        }
        prefab.Show("volumes", !volumes.empty());
        XG_TRY(bindings.Start(prefab));
        if (bindings.IsEmpty()) XG_TRY(RemovePage(prefab["controls"]));
        for (const String& id : context.config.hide) XG_TRY(RemovePage(prefab[id]));
        return Refresh();
    }

    Result<> Handle(const UiEvent& event) override {
        if (prefab.IsPressed("reset", event))
            return Ask(context, {.title = "Restore defaults",
                                 .text = "Your changes on this page will be lost.",
                                 .yes = "Restore defaults",
                                 .onYes = [this] { return ResetPage(); }});
        XG_TRY(bindings.Handle(event, [this] { NoteChange(); }));
        if (event.kind != UiEventKind::Changed) return {};
        for (size_t index = 0; index < volumes.size(); ++index)
            if (event.entity == volumes[index]["slider"]) SetVolume(index, event.value);
        if (event.entity == prefab["vsync"]) {
            settings.vsync = event.value != 0 ? VsyncChoice::On : VsyncChoice::Off;
            NoteChange();
        }
        for (const Choice& choice : choices)
            if (event.entity == prefab[choice.id] && size_t(event.index) < choice.changes.size())
                return Choose(choice, size_t(event.index));
        return {};
    }

    Result<> Update(float) override {
        // Alt+Enter and the desktop change the window too.
        const Vec2 size = context.Get<Input>().screenSize;
        isStale |= std::exchange(shownSize, size) != size;
        if (std::exchange(isStale, false)) XG_TRY(Refresh());
        if (!isUnsaved || context.Ui().held) return {}; // a slider is written once it is let go
        isUnsaved = false;
        return context.engine.SaveSettings();
    }

    void NoteFailure(StringView what, StringView why) override {
        if (what == "SaveSettings") prefab.SetText("status", "Not saved: {name}", why);
    }

private:
    void NoteChange() { isStale = isUnsaved = true; }

    Result<> Choose(const Choice& choice, size_t option) {
        const PlayerSettings before = settings;
        choice.changes[option](settings);
        isStale = true;
        if (!choice.isRisky) {
            isUnsaved = true;
            return {};
        }
        const auto keep = [this]() -> Result<> {
            NoteChange();
            return {};
        };
        const auto undo = [this, before] {
            settings.display = before.display;
            settings.windowMode = before.windowMode;
            settings.width = before.width;
            settings.height = before.height;
            isStale = true;
        };
        return Ask(context, {.title = "Keep these settings?",
                             .text = "They will be undone in {name} s.",
                             .yes = "Keep",
                             .no = "Undo",
                             .isDangerous = false,
                             .seconds = kSecondsToConfirm,
                             .onYes = keep,
                             .onNo = undo});
    }

    void SetVolume(size_t index, float volume) {
        const String& bus = context.config.buses[index];
        settings.SetVolume(bus, volume);
        audio->SetVolume(bus, volume);
        isUnsaved = true;
        ShowVolume(index);
    }

    void ShowVolume(size_t index) const {
        const float volume = audio->Volume(context.config.buses[index]);
        if (auto* slider = volumes[index].Get<UiSlider>("slider")) slider->value = Min(volume, 1.0f);
        volumes[index].SetLiteral("value", Format("{:.0}%", volume * 100));
    }

    Result<> Refresh() {
        XG_TRY_ASSIGN(choices, ListChoices(context));
        auto& pools = context.Get<Pools>();
        for (const Choice& choice : choices) {
            if (!prefab.Get<UiDropdown>(choice.id)) continue;
            UiDropdown dropdown{.selected = choice.selected};
            for (const String& label : choice.labels) pools.Push(dropdown.options, pools.Intern(label));
            entities.Add(prefab[choice.id], dropdown);
            prefab.Enable(choice.id, choice.isEnabled && choice.labels.size() > 1);
            prefab.Show(Format("{}.row", choice.id), choice.labels.size() > 1 && !context.Hides(choice.id));
        }
        if (auto* box = prefab.Get<UiCheckbox>("vsync"))
            box->checked = settings.vsync == VsyncChoice::Default ? context.engine.Config().window.vsync
                                                                  : settings.vsync == VsyncChoice::On;
        for (size_t index = 0; index < volumes.size(); ++index) ShowVolume(index);
        bindings.Refresh();
        return {};
    }

    /// In the order of their titles.
    Array<Entity> Pages() const {
        Array<Entity> pages;
        if (prefab.Get<UiTabs>("tabs")) (void)GetChildren(entities, prefab["tabs"], pages);
        std::ranges::stable_sort(pages, {}, [&](Entity page) {
            const auto* element = entities.Get<const UiElement>(page);
            return element ? element->order : INT32_MAX;
        });
        return pages;
    }

    /// It does nothing for an entity that is no page.
    Result<> RemovePage(Entity page) {
        const Array<Entity> pages = Pages();
        const auto index = size_t(std::ranges::find(pages, page) - pages.begin());
        if (index == pages.size()) return {};
        List<Text>& titles = prefab.Get<UiTabs>("tabs")->titles;
        if (index < titles.size()) context.Get<Pools>().RemoveAt(titles, index);
        return DestroyRecursive(entities, page);
    }

    /// With no tabs, everything is on one page.
    bool IsOnShownPage(StringView id) const {
        const Array<Entity> pages = Pages();
        const size_t shown = pages.empty() ? 0 : size_t(prefab.Get<UiTabs>("tabs")->selected);
        const Entity page = shown < pages.size() ? pages[shown] : prefab["root"];
        Entity at = prefab[id];
        for (uint32_t depth = 0; at && at != page && depth < kMaxUiDepth; ++depth) {
            const auto* parent = entities.Get<const Parent>(at);
            at = parent ? parent->entity : Entity();
        }
        return at == page && !context.Hides(id);
    }

    Result<> ResetPage() {
        NoteChange();
        for (const Choice& choice : choices)
            if (choice.reset && IsOnShownPage(choice.id)) choice.reset(settings);
        if (IsOnShownPage("vsync")) settings.vsync = VsyncChoice::Default;
        for (size_t index = 0; index < volumes.size() && IsOnShownPage("volumes"); ++index) SetVolume(index, 1);
        return IsOnShownPage("bindings") ? bindings.Reset() : Result<>();
    }

    ecs::Entities& entities;
    PlayerSettings& settings;
    Audio* const audio; ///< null in a game with no sound
    Bindings bindings;
    std::deque<Prefab> volumes;
    std::vector<Choice> choices;
    Vec2 shownSize;
    bool isStale = false, isUnsaved = false;
};

} // namespace

Result<> OpenOptions(Context& context) { return context.Open(std::make_unique<OptionsScreen>(context)); }

} // namespace xg::screens
