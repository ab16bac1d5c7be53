#include "choices.h"

#include "texts.h"

#include <xg/render/canvas.h>
#include <xg/runtime/displays.h>

#include <algorithm>
#include <set>

namespace xg::screens {
namespace {

template <class T>
Choice::Change Set(T PlayerSettings::* field, std::type_identity_t<T> value = {}) {
    return [=](PlayerSettings& settings) { settings.*field = value; };
}

Choice::Change SetSize(uint32_t width, uint32_t height) {
    return [=](PlayerSettings& settings) {
        settings.width = width;
        settings.height = height;
    };
}

Choice ChooseLanguage(const Context& context) {
    const auto& table = context.Get<StringTable>();
    const Translation* anyText = xg_strings_find(&table, "Language");
    const size_t shown = anyText ? xg_strings_choose(&table, anyText, context.Get<PlayerSettings>().language) : 0;
    Choice choice{.id = "language"};
    for (const String& language : table.languages) {
        String name = OwnNameOf(language);
        if (name.empty() || !context.Get<Canvas>().CanDraw(name)) name = language;
        if (const String key = Format("language.{}", language); xg_strings_find(&table, key)) name = key;
        choice.Offer(name, choice.labels.size() == shown, Set(&PlayerSettings::language, language));
    }
    return choice;
}

/// A value from the settings file is offered too, so that the screen shows what is in use.
Choice ChooseScale(StringView id, float PlayerSettings::* field, float now, std::set<int32_t> percents) {
    const auto current = int32_t(Floor(now * 100 + 0.5f));
    percents.insert(current);
    Choice choice{.id = id, .reset = Set(field)};
    for (const int32_t percent : percents)
        choice.Offer(Format("{}%", percent), percent == current, Set(field, float(percent) / 100));
    return choice;
}

Choice ChooseFrameCap(uint32_t current) {
    Choice choice{.id = "frameCap", .reset = Set(&PlayerSettings::frameCap)};
    for (const uint32_t cap : std::set<uint32_t>{0, 30, 60, 90, 120, 144, 165, 240, current})
        choice.Offer(cap == 0 ? "Unlimited" : Format("{}", cap), cap == current, Set(&PlayerSettings::frameCap, cap));
    return choice;
}

Choice ChooseQuality(const String& current) {
    constexpr std::pair<const char*, StringView> kQualities[] = {
        {"", "Automatic"}, {"low", "Low"}, {"integrated", "Medium-low"}, {"medium", "Medium"}, {"high", "High"}};
    Choice choice{.id = "quality", .reset = Set(&PlayerSettings::quality)};
    for (const auto& [quality, label] : kQualities)
        choice.Offer(label, current == quality, Set(&PlayerSettings::quality, quality));
    return choice;
}

Choice ChooseAntiAliasing(AntiAliasingChoice current) {
    constexpr std::pair<AntiAliasingChoice, StringView> kMethods[] = {{AntiAliasingChoice::Default, "Automatic"},
                                                                      {AntiAliasingChoice::Off, "Off"},
                                                                      {AntiAliasingChoice::Fxaa, "FXAA"},
                                                                      {AntiAliasingChoice::Msaa, "MSAA"},
                                                                      {AntiAliasingChoice::Temporal, "Temporal"}};
    Choice choice{.id = "antiAliasing", .reset = Set(&PlayerSettings::antiAliasing)};
    for (const auto& [method, label] : kMethods)
        choice.Offer(label, method == current, Set(&PlayerSettings::antiAliasing, method));
    return choice;
}

Choice ChooseWindowMode(WindowModeChoice current) {
    constexpr std::pair<WindowModeChoice, StringView> kModes[] = {{WindowModeChoice::Windowed, "Windowed"},
                                                                  {WindowModeChoice::Borderless, "Borderless"},
                                                                  {WindowModeChoice::Fullscreen, "Full screen"}};
    Choice choice{.id = "windowMode", .reset = Set(&PlayerSettings::windowMode), .isRisky = true};
    for (const auto& [mode, label] : kModes)
        choice.Offer(label, mode == current, Set(&PlayerSettings::windowMode, mode));
    return choice;
}

Choice ChooseDisplay(Span<const DisplayInfo> displays, const String& current) {
    Choice choice{.id = "display", .reset = Set(&PlayerSettings::display), .isRisky = true};
    for (const DisplayInfo& display : displays)
        choice.Offer(display.name, display.name == current, Set(&PlayerSettings::display, display.name));
    return choice;
}

Choice ChooseResolution(Span<const DisplayResolution> offered, const DisplayState& now) {
    std::set<std::pair<uint32_t, uint32_t>, std::greater<>> sizes{{now.width, now.height}};
    for (const DisplayResolution& size : offered) sizes.emplace(size.width, size.height);
    Choice choice{.id = "resolution", .reset = SetSize(0, 0), .isRisky = true};
    choice.isEnabled = now.windowMode != WindowModeChoice::Borderless;
    for (const auto& [width, height] : sizes)
        choice.Offer(Format("{} × {}", width, height), width == now.width && height == now.height,
                     SetSize(width, height));
    return choice;
}

} // namespace

Result<std::vector<Choice>> ListChoices(const Context& context) {
    const auto& settings = context.Get<PlayerSettings>();
    const auto& displays = context.Get<Displays>();
    XG_TRY_ASSIGN(const Array<DisplayInfo> connected, displays.List());
    XG_TRY_ASSIGN(const Array<DisplayResolution> sizes, displays.Resolutions(settings.display));
    XG_TRY_ASSIGN(DisplayState now, displays.Current());
    // The window follows a setting a little later.
    if (settings.windowMode != WindowModeChoice::Default) now.windowMode = settings.windowMode;
    if (std::ranges::count(connected, settings.display, &DisplayInfo::name) > 0) now.display = settings.display;
    return std::vector<Choice>{
        ChooseLanguage(context),
        ChooseScale("uiScale", &PlayerSettings::uiScale, settings.UiScale(), {75, 90, 100, 110, 125, 150}),
        ChooseDisplay(connected, now.display),
        ChooseWindowMode(now.windowMode),
        ChooseResolution(sizes, now),
        ChooseFrameCap(settings.frameCap),
        ChooseScale("renderScale", &PlayerSettings::renderScale, settings.RenderScale(),
                    {50, 67, 75, 85, 100, 150, 200}),
        ChooseAntiAliasing(settings.antiAliasing),
        ChooseQuality(settings.quality)};
}

} // namespace xg::screens
