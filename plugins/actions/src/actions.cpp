#include "controls.h"
#include "sources.h"

#include <xg/base/log.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

namespace xg::gameplay {
namespace {

using Controls = std::vector<const Control*>;
using Action = std::array<Controls, kMaxActionPlayers>; // by player

bool IsPad(const Control* control) { return control->device == Control::Device::Pad; }

Result<> Bind(Action& action, const Binding& binding) {
    if (binding.player < kAnyPlayer || binding.player >= int32_t{kMaxActionPlayers})
        return Fail(Code::InvalidArgument, "'{}' is bound for player {}; the players are 0 to 7", binding.action,
                    binding.player);
    for (int32_t player = 0; player < int32_t{kMaxActionPlayers}; ++player) {
        if (binding.player != kAnyPlayer && binding.player != player) continue;
        action[player].clear();
        for (const String& name : binding.controls) {
            const Result<const Control*> control = FindControl(name);
            if (!control) return Fail(Code::NotFound, "the action '{}': {}", binding.action, control.Message());
            if (IsPad(*control) || player == Max(binding.player, 0)) action[player].push_back(*control);
        }
    }
    return {};
}

class Bindings {
public:
    explicit Bindings(InputMap ofProject) : map(std::move(ofProject)) {
        for (const AxisBinding& axis : map.axes) axes.try_emplace(HashName(axis.axis), &axis);
        for (const String& name : Names()) places.emplace(HashName(name), places.size());
    }

    /// What a call about bindings is for. Shared modules get a copy that has only what their own tick has changed.
    Bindings& Visible() {
        if (!sources.hidesOverrides) return *this;
        const std::lock_guard lock(complaintsLock);
        if (!defaults) {
            defaults = std::make_unique<Bindings>(map);
            defaults->devices = devices;
            (void)defaults->SetOverrides({});
        }
        return *defaults;
    }

    void ForgetWhatTicksBound() {
        if (defaults && !defaults->overrides.empty()) defaults.reset();
    }

    uint32_t NamedPlayers() const {
        int32_t highest = kAnyPlayer;
        for (const Array<Binding>* list : {&map.actions, &overrides})
            for (const Binding& binding : *list) highest = Max(highest, binding.player);
        return static_cast<uint32_t>(highest + 1);
    }

    /// A failure changes nothing.
    Result<> SetOverrides(Array<Binding> wanted) {
        std::map<uint64_t, Action> resolved;
        // Those for one player come last, and win.
        for (const bool forOne : {false, true})
            for (const Array<Binding>* list : {&map.actions, &wanted})
                for (const Binding& binding : *list)
                    if ((binding.player != kAnyPlayer) == forOne)
                        XG_TRY(Bind(resolved[HashName(binding.action)], binding));
        for (const AxisBinding& axis : map.axes)
            for (const String* action : {&axis.negative, &axis.positive})
                if (!resolved.contains(HashName(*action)))
                    return Fail(Code::NotFound, "the axis '{}': there is no action named '{}'", axis.axis, *action);
        actions = std::move(resolved);
        overrides = std::move(wanted);
        return {};
    }

    Result<> Rebind(StringView action, StringView name, int32_t player) {
        XG_TRY_ASSIGN(const Control* control, FindControl(name));
        XG_TRY(Expect(action));
        Binding binding{action, {name}, player};
        for (const Control* old : ControlsOf(action, Max(player, 0)))
            if (IsPad(old) != IsPad(control)) binding.controls.Push(old->name);
        return Override(binding);
    }

    Result<> Override(const Binding& binding) {
        XG_TRY(Expect(binding.action));
        Array<Binding> wanted;
        for (const Binding& other : overrides)
            if (other.action != binding.action || other.player != binding.player) wanted.Push(other);
        wanted.Push(binding);
        return SetOverrides(std::move(wanted));
    }

    Result<> Reset(StringView action) {
        if (action.empty()) return SetOverrides({});
        XG_TRY(Expect(action));
        Array<Binding> wanted;
        for (const Binding& other : overrides)
            if (other.action.View() != action) wanted.Push(other);
        return SetOverrides(std::move(wanted));
    }

    /// An action that only an old settings file knows is left out.
    Array<String> Names() const {
        Array<String> names;
        std::set<uint64_t> seen;
        for (const Binding& binding : map.actions)
            if (seen.insert(HashName(binding.action)).second) names.Push(binding.action);
        return names;
    }

    /// The actions, other than `except`, that have any of these controls.
    Array<String> Sharing(Span<const Control* const> controls, uint32_t player, StringView except = {}) {
        Array<String> names;
        for (const String& name : Names()) {
            const Span<const Control* const> own = ControlsOf(name, player);
            if (name.View() != except && std::ranges::find_first_of(own, controls) != own.end()) names.Push(name);
        }
        return names;
    }

    Result<> Expect(StringView action) const {
        if (actions.contains(HashName(action))) return {};
        return Fail(Code::NotFound, "there is no action named '{}'", action);
    }

    Span<const Control* const> ControlsOf(StringView action, uint32_t player) {
        const auto found = actions.find(HashName(action));
        if (found == actions.end()) Complain("action", action);
        if (found == actions.end() || player >= kMaxActionPlayers) return {};
        return found->second[player];
    }

    ActionState Read(const Input& input, StringView action, uint32_t player) {
        if (!sources.isResolved) return ReadDevices(input, action, player);
        const auto place = places.find(HashName(action));
        if (place == places.end()) {
            Complain("action", action);
            return {};
        }
        for (const ResolvedAction& given : sources.resolved)
            if (given.action == place->second && given.player == player)
                return {given.value, (given.flags & ResolvedAction::kDown) != 0,
                        (given.flags & ResolvedAction::kPressed) != 0, (given.flags & ResolvedAction::kReleased) != 0};
        return {};
    }

    ActionState ReadDevices(const Input& input, StringView action, uint32_t player) {
        ActionState state;
        bool wasHeldThroughout = false;
        for (const Control* control : ControlsOf(action, player)) {
            const Input& device = IsPad(control) && player >= kMaxGamepads ? sources.morePads : input;
            const ActionState one = control->Read(device, player % kMaxGamepads, map.deadZone);
            state = {Max(state.value, one.value), state.down || one.down, state.pressed || one.pressed,
                     state.released || one.released};
            wasHeldThroughout |= one.down && !one.pressed;
        }
        // While one control holds an action down, pressing or releasing another is not a new press or release.
        if (wasHeldThroughout) state.pressed = state.released = false;
        return state;
    }

    float Axis(const Input& input, StringView name, uint32_t player) {
        if (const auto found = axes.find(HashName(name)); found != axes.end())
            return Read(input, found->second->positive, player).value -
                   Read(input, found->second->negative, player).value;
        Complain("axis", name);
        return 0;
    }

    Array<Binding> overrides;
    InputDevicesId devices{};
    Sources sources;

private:
    void Complain(const char* kind, StringView name) {
        const std::lock_guard lock(complaintsLock);
        if (complaints.insert(HashName(name)).second) LogWarning("there is no input {} named '{}'", kind, name);
    }

    InputMap map;
    std::map<uint64_t, Action> actions;
    std::map<uint64_t, const AxisBinding*> axes;
    std::map<uint64_t, size_t> places; ///< of the actions, in Names
    std::unique_ptr<Bindings> defaults;
    std::mutex complaintsLock; // modules on several threads read actions
    std::set<uint64_t> complaints;
};

constexpr uint64_t kHandleKind = HashName("xg::ActionsId");

Bindings* Find(ActionsId id) { return static_cast<Bindings*>(xg_handle_find(kHandleKind, static_cast<uint64_t>(id))); }

template <class Work>
Code WithOwn(ActionsId id, Work work) {
    Bindings* bindings = Find(id);
    if (!bindings) return Fail(Code::InvalidHandle, "the Actions are null or destroyed");
    return Guard([&] { return work(*bindings); });
}

template <class Work>
Code With(ActionsId id, Work work) {
    return WithOwn(id, [&](Bindings& own) { return work(own.Visible()); });
}

} // namespace

Sources& SourcesOf(const Actions& actions) { return Find(actions.Id())->sources; }

void ForgetWhatTicksBound(const Actions& actions) { Find(actions.Id())->ForgetWhatTicksBound(); }

} // namespace xg::gameplay

using namespace xg;
using namespace xg::gameplay;

Code xg_actions_create(const InputMap* map, ActionsId* id) {
    auto bindings = std::make_unique<Bindings>(*map);
    XG_TRY(bindings->SetOverrides({}));
    *id = ActionsId{xg_handle_create(kHandleKind, bindings.release())};
    return Code::Ok;
}

void xg_actions_destroy(ActionsId id) {
    delete static_cast<Bindings*>(xg_handle_destroy(kHandleKind, static_cast<uint64_t>(id)));
}

Code xg_actions_read(ActionsId id, const Input* input, StringView action, uint32_t player, ActionState* state) {
    return WithOwn(id, [&](Bindings& self) { *state = self.Read(*input, action, player); });
}

Code xg_actions_read_devices(ActionsId id, const Input* input, StringView action, uint32_t player, ActionState* state) {
    return WithOwn(id, [&](Bindings& self) { *state = self.ReadDevices(*input, action, player); });
}

const Input* xg_actions_more_pads(ActionsId id) {
    static const Input kIdle;
    const Bindings* self = Find(id);
    return self ? &self->sources.morePads : &kIdle;
}

uint32_t xg_actions_named_players(ActionsId id) {
    const Bindings* self = Find(id);
    return self ? self->NamedPlayers() : 0;
}

float xg_actions_axis(ActionsId id, const Input* input, StringView axis, uint32_t player) {
    Bindings* self = Find(id);
    return self ? self->Axis(*input, axis, player) : 0;
}

Code xg_actions_set_overrides(ActionsId id, Span<const Binding> overrides) {
    return With(id, [&](Bindings& self) { return self.SetOverrides(Array<Binding>(overrides)); });
}

Code xg_actions_rebind(ActionsId id, StringView action, StringView control, int32_t player) {
    return With(id, [&](Bindings& self) { return self.Rebind(action, control, player); });
}

void xg_actions_overrides(ActionsId id, Array<Binding>* overrides) {
    With(id, [&](const Bindings& self) { *overrides = self.overrides; });
}

void xg_actions_controls(ActionsId id, StringView action, uint32_t player, Array<String>* controls) {
    With(id, [&](Bindings& self) {
        for (const Control* control : self.ControlsOf(action, player)) controls->Push(control->name);
    });
}

void xg_actions_names(ActionsId id, Array<String>* names) {
    With(id, [&](const Bindings& self) { *names = self.Names(); });
}

Code xg_actions_bound_to(ActionsId id, StringView control, uint32_t player, Array<String>* names) {
    return With(id, [&](Bindings& self) -> Result<> {
        XG_TRY_ASSIGN(const Control* found, FindControl(control));
        *names = self.Sharing({&found, 1}, player);
        return {};
    });
}

Code xg_actions_conflicts(ActionsId id, StringView action, uint32_t player, Array<String>* names) {
    return With(id, [&](Bindings& self) -> Result<> {
        XG_TRY(self.Expect(action));
        *names = self.Sharing(self.ControlsOf(action, player), player, action);
        return {};
    });
}

Code xg_actions_set_controls(ActionsId id, StringView action, Span<const String> controls, int32_t player) {
    return With(id, [&](Bindings& self) { return self.Override({action, Array<String>(controls), player}); });
}

Code xg_actions_reset(ActionsId id, StringView action) {
    return With(id, [&](Bindings& self) { return self.Reset(action); });
}

void xg_actions_use_devices(ActionsId id, InputDevicesId devices) {
    With(id, [&](Bindings& self) { self.devices = devices; });
}

Code xg_actions_label(ActionsId id, StringView control, uint32_t player, String* label) {
    return With(id, [&](const Bindings& self) -> Result<> {
        XG_TRY_ASSIGN(const Control* found, FindControl(control));
        XG_TRY_ASSIGN(*label, found->Label(self.devices, player));
        return {};
    });
}

void xg_actions_hold(ActionsId id, InputQueue* queue, StringView action, bool down, uint32_t player) {
    WithOwn(id, [&](Bindings& self) {
        for (const Control* control : self.ControlsOf(action, player)) {
            if (control->device == Control::Device::Keys) return queue->Hold(Key{control->code}, down);
            if (IsPad(control)) return queue->Push(Event::Pad(player, PadControl{control->code}, float(down)));
        }
    });
}
