#include "control_labels.h"

#include <xg/platform/event.generated.h>

namespace xg::runtime {
namespace {

constexpr std::pair<Key, StringView> kKeyLabels[] = {
    {Key::Minus, "-"},
    {Key::Equals, "="},
    {Key::LeftBracket, "["},
    {Key::RightBracket, "]"},
    {Key::Backslash, "\\"},
    {Key::NonUsHash, "#"},
    {Key::Semicolon, ";"},
    {Key::Apostrophe, "'"},
    {Key::Grave, "`"},
    {Key::Comma, ","},
    {Key::Period, "."},
    {Key::Slash, "/"},
    {Key::NonUsBackslash, "<"},
    {Key::Application, "Menu"},
    {Key::PadDivide, "Keypad /"},
    {Key::PadMultiply, "Keypad *"},
    {Key::PadMinus, "Keypad -"},
    {Key::PadPlus, "Keypad +"},
    {Key::PadPeriod, "Keypad ."},
    {Key::PadEquals, "Keypad ="},
    {Key::PadComma, "Keypad ,"},
    {Key::LeftControl, "Left Ctrl"},
    {Key::RightControl, "Right Ctrl"},
    {Key::International1, "ろ"},
    {Key::International2, "かな"},
    {Key::International3, "¥"},
    {Key::International4, "変換"},
    {Key::International5, "無変換"},
    {Key::Lang1, "한/영"},
    {Key::Lang2, "한자"},
};

/// "PageUp" becomes "Page Up". Empty for a number that has no name.
template <class Enum>
String NameInWords(Enum value) {
    String words;
    for (const Enumerator& each : DescOf<Enum>()->enumerators) {
        if (each.value != static_cast<uint64_t>(value)) continue;
        bool followsLower = false;
        for (const char c : each.name) {
            const bool isLower = c >= 'a' && c <= 'z';
            words += Format(followsLower && !isLower ? " {}" : "{}", c);
            followsLower = isLower;
        }
    }
    return words;
}

/// South, East, West, North, Back, Guide, Start, the sticks and the shoulders, as in PadControl; then the triggers.
using PadLabels = StringView[13];
// clang-format off
constexpr PadLabels kXbox360 = {"A", "B", "X", "Y", "Back", "Guide", "Start", "LS", "RS", "LB", "RB", "LT", "RT"};
constexpr PadLabels kXbox = {"A", "B", "X", "Y", "View", "Xbox", "Menu", "LS", "RS", "LB", "RB", "LT", "RT"};
constexpr PadLabels kPlayStation =
    {"Cross", "Circle", "Square", "Triangle", "Share", "PS", "Options", "L3", "R3", "L1", "R1", "L2", "R2"};
constexpr PadLabels kNintendo =
    {"B", "A", "Y", "X", "-", "Home", "+", "L Stick", "R Stick", "L", "R", "ZL", "ZR"};
// clang-format on

const PadLabels& LabelsOf(internal::PadModel model) {
    using enum internal::PadModel;
    if (model == PlayStation3 || model == PlayStation4 || model == PlayStation5) return kPlayStation;
    if (model == Nintendo) return kNintendo;
    return model == Xbox ? kXbox : kXbox360;
}

} // namespace

String UsualLabel(Key key) {
    for (const auto& [labelled, label] : kKeyLabels)
        if (labelled == key) return label;
    const String words = NameInWords(key);
    const StringView afterFirst = words.View().Slice(words.View().Find(" ") + 1);
    if (words.View().StartsWith("Digit ")) return afterFirst;
    return words.View().StartsWith("Pad ") ? Format("Keypad {}", afterFirst) : words;
}

String LabelOn(internal::PadModel model, PadControl control) {
    using enum internal::PadModel;
    if (model == PlayStation3 && control == PadControl::Back) return "Select";
    if (model == PlayStation3 && control == PadControl::Start) return "Start";
    if (model == PlayStation5 && control == PadControl::Back) return "Create";
    const PadLabels& labels = LabelsOf(model);
    constexpr auto kTriggers = size_t(PadControl::RightShoulder) + 1;
    if (control <= PadControl::RightShoulder) return labels[size_t(control)];
    if (control >= PadControl::LeftTrigger) return labels[kTriggers + (control == PadControl::RightTrigger)];
    return control <= PadControl::Right ? Format("D-pad {}", NameInWords(control)) : NameInWords(control);
}

} // namespace xg::runtime
