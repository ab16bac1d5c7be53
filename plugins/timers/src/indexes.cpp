#include "indexes.h"

namespace xg::timers {

std::string Claims::KeyOf(const FieldRef& field) {
    const String home = field.home == FieldHome::Module      ? Format("m{}", field.module)
                        : field.home == FieldHome::Component ? Format("c{} {}", field.entity, field.type)
                                                             : Format("r{}", field.type);
    return Format("{}{}{}", home, field.path.empty() ? "" : ".", field.path).c_str();
}

void Claims::Remove(const FieldRef& field, StepRef tween) {
    if (const auto found = byField.find(KeyOf(field)); found != byField.end() && found->second == tween)
        byField.erase(found);
}

std::vector<StepRef> Claims::TakeOverlapping(const FieldRef& field) {
    std::vector<StepRef> taken;
    const std::string key = KeyOf(field);
    for (size_t length = 0; length <= key.size(); ++length) {
        if (length < key.size() && key[length] != '.' && key[length] != '[') continue;
        const auto whole = byField.find(std::string_view(key).substr(0, length));
        if (whole == byField.end()) continue;
        taken.push_back(whole->second);
        byField.erase(whole);
    }
    for (const char separator : {'.', '['}) {
        const std::string start = key + separator;
        for (auto part = byField.lower_bound(start); part != byField.end() && part->first.starts_with(start);) {
            taken.push_back(part->second);
            part = byField.erase(part);
        }
    }
    return taken;
}

void Waiters::Add(const Run& run, uint32_t at) {
    (run.progress[at].stage == Stage::Released ? heard : waiting).insert(EntryOf(run, at));
}

void Waiters::Remove(const Run& run, uint32_t at) {
    waiting.erase(EntryOf(run, at));
    heard.erase(EntryOf(run, at));
}

bool Waiters::Hear(uint64_t type, ScriptId only, FunctionRef<bool(ScriptId)> reaches,
                   FunctionRef<void(StepRef)> release) {
    const auto tell = [&](ScriptId firstOwner, ScriptId lastOwner) {
        auto entry = waiting.lower_bound({type, firstOwner});
        while (entry != waiting.end() && entry->type == type && entry->owner <= lastOwner) {
            const auto present = entry++;
            // No route leads to the root, so what it owns hears everything.
            if (present->owner != ScriptId::Root && !reaches(present->owner)) continue;
            release(present->step);
            heard.insert(waiting.extract(present));
        }
    };
    if (only == ScriptId::None) {
        tell(ScriptId::None, ScriptId{UINT64_MAX});
        return false;
    }
    tell(ScriptId::Root, ScriptId::Root);
    tell(only, only);
    const auto first = heard.lower_bound({type, only});
    return first != heard.end() && first->type == type && first->owner == only;
}

} // namespace xg::timers
