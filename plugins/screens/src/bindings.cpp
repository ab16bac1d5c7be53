#include "bindings.h"

#include "all_screens.h"
#include "texts.h"

#include <xg/base/replace.h>
#include <xg/gameplay/resolved_actions.h>

#include <algorithm>

namespace xg::screens {
namespace {

void AddToList(String& list, StringView separator, StringView item) {
    if (!list.empty()) list += separator;
    list += item;
}

/// With no-break spaces and word joiners, so that a list wraps only between its items.
String Unbroken(StringView text) { return Replace(Replace(text, " ", "\u00a0"), "-", "-\u2060"); }

/// Fills one of a row's two buttons.
void ShowDevice(const Context& context, const Prefab& row, StringView action, uint32_t player, bool isPad) {
    const auto& actions = context.Get<Actions>();
    String labels;
    bool isShared = false, isMotion = false;
    for (const String& control : actions.Controls(action, player)) {
        if (control.View().StartsWith("Gamepad") != isPad) continue;
        const Result<String> label = actions.Label(control, player);
        const Result<Array<String>> bound = actions.BoundTo(control, player);
        AddToList(labels, " / ", Unbroken(!label ? control : isPad ? *label : context.Translate(*label)));
        isShared |= bound && bound->size() > 1;
        isMotion |= control.View().StartsWith("MouseMove");
    }
    const StringView id = isPad ? "pad" : "key";
    row.SetLiteral(id, labels.empty() ? "—" : labels);
    row.SetStyle(id, isShared ? "danger" : "button");
    row.Enable(id, !isMotion); // no press could bind that again
}

} // namespace

Result<> Bindings::Start(const Prefab& options) {
    const Entity parent = options["bindings"];
    if (!parent) return {};
    players = Max(context.config.players, xg_actions_named_players(context.Get<Actions>().Id()));
    options.Show("player", players > 1);
    if (auto* dropdown = players > 1 ? options.Get<UiDropdown>("player") : nullptr) {
        chooser = options["player"];
        auto& pools = context.Get<Pools>();
        for (uint32_t number = 1; number <= players; ++number)
            pools.Push(dropdown->options, pools.Intern(Format("{} {}", context.Translate("Player"), number)));
    }
    for (const String& action : context.Get<Actions>().Names()) {
        if (std::ranges::count(context.config.fixedActions, action) > 0) continue;
        actions.Push(action);
        XG_TRY(rows.emplace_back(context).LoadRow("binding", parent, int32_t(actions.size())));
    }
    return {};
}

void Bindings::Refresh() const {
    const auto& table = context.Get<StringTable>();
    for (size_t index = 0; index < rows.size(); ++index) {
        const Prefab& row = rows[index];
        row.SetText("name", KeyForName(table, "action", actions[index]));
        for (const bool isPad : {false, true}) ShowDevice(context, row, actions[index], shown, isPad);
        String others;
        if (const Result<Array<String>> conflicts = context.Get<Actions>().Conflicts(actions[index], shown))
            for (const String& other : *conflicts)
                AddToList(others, ", ", context.Translate(KeyForName(table, "action", other)));
        row.Show("conflict", !others.empty());
        row.SetText("conflict", "Also used for: {name}", others);
    }
}

Result<> Bindings::Handle(const UiEvent& event, const std::function<void()>& onBound) {
    if (event.kind == UiEventKind::Changed && chooser && event.entity == chooser) {
        shown = Min(static_cast<uint32_t>(event.index), players - 1);
        Refresh();
    }
    // A binding for one player would outrank one for all.
    const bool isForOne = players > 1 || xg_actions_named_players(context.Get<Actions>().Id()) > 0;
    const int32_t player = isForOne ? static_cast<int32_t>(shown) : kAnyPlayer;
    for (size_t index = 0; index < rows.size(); ++index)
        for (const bool isPad : {false, true})
            if (rows[index].IsPressed(isPad ? "pad" : "key", event))
                return AskForControl(context, actions[index], player, isPad, onBound);
    return {};
}

Result<> Bindings::Reset() const {
    for (const String& action : actions) XG_TRY(context.Get<Actions>().ResetBindings(action));
    return {};
}

} // namespace xg::screens
