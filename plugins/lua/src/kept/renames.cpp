#include "renames.h"

#include <xg/platform/path.h>
#include <xg/runtime/host_support.h>

namespace xg::lua {
namespace {

// As naming.cpp and Kept::NameStray spell them: FILE:LOCAL, require("NAME") and <function @FILE:LINE>.
constexpr std::string_view kRequire = "require(\"", kRequireEnd = "\")", kStray = "<function @";

String PresentFile(const Vm& vm, StringView saved) {
    String name;
    xg_scripts_name_after_renames(vm.context.scripts, saved, &name);
    return name.View() == saved ? name : NormalizePath(name);
}

/// The name in require("NAME"). Empty for any other step.
std::string_view RequiredBy(std::string_view step) {
    if (!step.starts_with(kRequire)) return {};
    step.remove_prefix(kRequire.size());
    return step.ends_with(kRequireEnd) ? step.substr(0, step.size() - kRequireEnd.size()) : std::string_view();
}

/// Of a local, a global or a script's result.
std::string_view BareName(std::string_view step) {
    const std::string_view script = RequiredBy(step);
    return script.empty() ? step.substr(step.rfind(':') + 1) : script.substr(script.rfind('.') + 1);
}

} // namespace

String PresentDataName(Vm& vm, StringView saved) {
    const size_t colon = saved.Find(":");
    if (colon == StringView::kNotFound) return PresentFile(vm, saved);
    const StringView typeName = saved.Slice(colon + 1);
    const Type* type = vm.FindType(typeName);
    return Format("{}:{}", PresentFile(vm, saved.Slice(0, colon)), type ? NameOf(*type->desc) : String(typeName));
}

String PresentFirstStep(Vm& vm, const Origins& maker, StringView saved) {
    if (maker.maker == Maker::File) return StringView(maker.id.name);
    const std::string_view step = saved;
    if (const std::string_view script = RequiredBy(step); !script.empty()) {
        const String file = PresentFile(vm, FileOfScript(script));
        return IsScript(file) ? Format("require(\"{}\")", NameOfScript(file)) : String(saved);
    }
    const size_t start = step.starts_with(kStray) ? kStray.size() : 0, colon = step.rfind(':');
    if (colon == step.npos || !IsScript(step.substr(start, colon - start))) return saved;
    return Format("{}{}{}", saved.Slice(0, start), PresentFile(vm, saved.Slice(start, colon - start)),
                  saved.Slice(colon));
}

TablesByName::TablesByName(const Kept& kept, lua_State* L) : loaded(kept.loaded) {
    for (uint32_t place = 1; place <= loaded.LastPlace(); ++place) {
        if (loaded.ParentOf(place) != Origins::kRoot) continue;
        const Origin origin = loaded.Push(L, place) == LUA_TTABLE ? kept.OriginOf(L, -1) : Origin();
        if (origin.list == &loaded && AgeOf(L, -1) > kept.hostAge) {
            uint32_t& known = places.try_emplace(BareName(loaded.StepTo(place)), origin.place).first->second;
            if (known != origin.place) known = Origins::kNone;
        }
        lua_pop(L, 1);
    }
}

uint32_t TablesByName::Find(const stored::State& saved, size_t place) const {
    std::vector<StringView> steps;
    for (; saved.places[place - 1].parent != 0; place = saved.places[place - 1].parent) {
        if (steps.size() == kMaxDepth) return Origins::kNone;
        steps.push_back(saved.places[place - 1].step);
    }
    if (steps.empty() || saved.places[place - 1].maker != Maker::Scripts) return Origins::kNone;
    const auto first = places.find(BareName(steps.back()));
    uint32_t found = first == places.end() ? Origins::kNone : first->second;
    for (steps.pop_back(); found != Origins::kNone && !steps.empty(); steps.pop_back())
        found = loaded.Find(found, steps.back());
    return found;
}

} // namespace xg::lua
