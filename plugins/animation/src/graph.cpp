#include "graph.h"

#include <xg/reflect/json.h>
#include <xg/reflect/map.h>
#include <xg/reflect/type_registry.h>

#include <algorithm>

namespace xg::gameplay {
namespace {

constexpr uint32_t kGraphVersion = 1;
constexpr size_t kMostProblems = 50;

/// The value at the path, or else the last one on the way there.
RawJson Descend(RawJson value, StringView path) {
    while (!path.empty()) {
        const JsonOptions options{.line = value.line, .column = value.column};
        const size_t end = Min(path.Find(".", 1), path.Find("[", 1));
        const StringView step = path.Slice(0, end);
        path = path.Slice(step.size());
        if (step.StartsWith("[")) {
            size_t index = 0;
            for (const char digit : step.Slice(1, step.size() - 2))
                index = index * 10 + static_cast<size_t>(digit - '0');
            const Result<Array<RawJson>> items = FromJson<Array<RawJson>>(value.text, options);
            if (!items || index >= items->size()) break;
            value = (*items)[index];
        } else {
            const Result<Map<String, RawJson>> members = FromJson<Map<String, RawJson>>(value.text, options);
            const RawJson* member = members ? members->Find(step.Slice(step.StartsWith(".") ? 1 : 0)) : nullptr;
            if (!member) break;
            value = *member;
        }
    }
    return value;
}

/// Turns names into indices, and reports what makes no sense.
class Linker {
public:
    Linker(AnimationGraph& linked, GraphProblems& found) : graph(linked), problems(found) {}

    void Run() {
        GraphFile& file = graph.file;
        if (file.parameters.size() > kMaxParameters)
            return problems.Add("parameters", Format("there may be at most {}", kMaxParameters), Code::LimitExceeded);
        if (file.layers.size() > kMaxAnimationLayers)
            return problems.Add("layers", Format("there may be at most {}", kMaxAnimationLayers), Code::LimitExceeded);
        if (file.layers.empty()) problems.Add("layers", "a graph needs a layer");
        for (size_t index = 0; index < file.parameters.size(); ++index) {
            const GraphParameter& parameter = file.parameters[index];
            const String path = Format("parameters[{}]", index);
            AddName(graph.parameters, parameter.name, path);
            if (!IsFinite(parameter.value)) problems.Add(Format("{}.value", path), "it must be finite");
            if (parameter.kind == ParameterKind::Trigger && parameter.value != 0)
                problems.Add(Format("{}.value", path), "a trigger starts as false");
        }
        for (size_t index = 0; index < file.layers.size(); ++index)
            LinkLayer(file.layers[index], Format("layers[{}]", index));
    }

private:
    void AddName(NameIndex& names, StringView name, StringView path) {
        const bool isNew = names.Add(name);
        if (name.empty() || name == kStar) {
            problems.Add(Format("{}.name", path), "it needs a name");
        } else if (!isNew) {
            problems.Add(Format("{}.name", path), Format("\"{}\" is taken", name));
        }
    }

    uint32_t Find(const NameIndex& names, StringView noun, StringView name, StringView path, StringView key) {
        const uint32_t index = names.Find(name);
        if (index == kNoIndex && !problems.HasEnough())
            problems.Add(Format("{}.{}", path, key), names.Missing(noun, name));
        return index;
    }

    uint32_t OptionalParameter(StringView name, StringView path, StringView key) {
        return name.empty() ? kNoParameter : Find(graph.parameters, "parameter", name, path, key);
    }

    void LinkLayer(GraphLayer& layer, StringView path) {
        AddName(graph.layers, layer.name, path);
        layer.weightIndex = OptionalParameter(layer.weightParameter, path, "weightParameter");
        if (layer.states.empty()) problems.Add(Format("{}.states", path), "a layer needs a state");
        NameIndex& states = graph.states.emplace_back();
        for (size_t index = 0; index < layer.states.size(); ++index) {
            const String place = Format("{}.states[{}]", path, index);
            AddName(states, layer.states[index].name, place);
            LinkState(layer.states[index], layer, place);
        }
        if (!layer.start.empty()) layer.startIndex = Find(states, "state", layer.start, path, "start");
        for (uint32_t index = 0; index < layer.transitions.size(); ++index) {
            GraphTransition& transition = layer.transitions[index];
            const String place = Format("{}.transitions[{}]", path, index);
            transition.toIndex = Find(states, "state", transition.to, place, "to");
            LinkConditions(transition, place);
            if (transition.from.View() == kStar) {
                layer.exitsFromAny.Push(index);
            } else if (const uint32_t from = Find(states, "state", transition.from, place, "from"); from != kNoIndex) {
                layer.states[from].exits.Push(index);
            }
        }
    }

    void LinkState(GraphState& state, const GraphLayer& layer, StringView path) {
        const auto complain = [&](StringView key, StringView message) {
            problems.Add(Format("{}.{}", path, key), message);
        };
        state.xIndex = OptionalParameter(state.x, path, "x");
        state.yIndex = OptionalParameter(state.y, path, "y");
        state.speedIndex = OptionalParameter(state.speedParameter, path, "speedParameter");
        if (!state.reference.empty() && !layer.additive)
            complain("reference", "only an additive layer has a use for it");
        if (!state.clip.empty() && !state.blend.empty())
            complain("blend", "a state has a clip or a blend, and not both");
        if (state.blend.empty() && !(state.x.empty() && state.y.empty()))
            complain("x", "there is no blend to move along");
        if (!state.blend.empty() && state.x.empty())
            complain("blend", "it needs \"x\", the parameter that moves along it");
        for (size_t index = 0; index < state.events.size(); ++index)
            if (state.events[index].name.empty()) complain(Format("events[{}]", index), "it needs a name");
        if (state.blend.size() > kMaxBlendPoints)
            return problems.Add(Format("{}.blend", path), Format("there may be at most {} clips", kMaxBlendPoints),
                                Code::LimitExceeded);
        for (size_t index = 0; index < state.blend.size(); ++index) {
            const GraphPoint& point = state.blend[index];
            const String key = Format("blend[{}]", index);
            const auto isAtPoint = [&](const GraphPoint& other) {
                return !(LengthSquared(Vec2{other.x - point.x, other.y - point.y}) > 1e-12f);
            };
            if (point.clip.empty()) complain(key, "it needs a clip");
            if (point.y != 0 && state.y.empty()) complain(key, "it has a \"y\", so its state needs that parameter");
            if (std::any_of(state.blend.begin(), state.blend.begin() + index, isAtPoint))
                complain(key, "an earlier clip is at the same point");
        }
        if (!state.clip.empty()) state.blend = {GraphPoint{.clip = state.clip}};
    }

    void LinkConditions(GraphTransition& transition, StringView path) {
        if (transition.after < 0) transition.after = transition.when.empty() ? 1 : 0;
        for (size_t index = 0; index < transition.when.size(); ++index) {
            GraphCondition& condition = transition.when[index];
            const String place = Format("{}.when[{}]", path, index);
            condition.parameterIndex = Find(graph.parameters, "parameter", condition.parameter, place, "parameter");
            if (condition.parameterIndex == kNoIndex) continue;
            const ParameterKind kind = graph.file.parameters[condition.parameterIndex].kind;
            const bool compares = condition.is != Comparison::True && condition.is != Comparison::False;
            if (kind == ParameterKind::Number && !compares)
                problems.Add(place, Format("\"{}\" is a Number, so \"is\" must compare it, as \"Above\" does",
                                           condition.parameter));
            if (kind != ParameterKind::Number && (compares || condition.value != 0))
                problems.Add(place,
                             Format("\"{}\" is no Number, so \"is\" must be \"True\" or \"False\", with no value",
                                    condition.parameter));
            transition.needsTrigger |= kind == ParameterKind::Trigger && condition.is == Comparison::True;
        }
    }

    AnimationGraph& graph;
    GraphProblems& problems;
};

} // namespace

String NameIndex::Missing(StringView noun, StringView name) const {
    Array<StringView> views;
    for (const String& each : names) views.Push(each);
    const size_t nearest = xg_name_nearest(name, views);
    return Format("there is no {} \"{}\"{}", noun, name,
                  nearest == SIZE_MAX ? String() : Format("; did you mean \"{}\"?", names[nearest]));
}

bool GraphProblems::HasEnough() const { return count >= kMostProblems && hasErrors; }

void GraphProblems::AddPlaced(Code code, StringView message) {
    const bool isFirstError = code != Code::Ok && !std::exchange(hasErrors, true);
    if (count++ < kMostProblems || isFirstError) report(code, message);
}

void GraphProblems::Add(StringView path, StringView message, Code code) {
    if (count >= kMostProblems && (hasErrors || code == Code::Ok)) return;
    const Result<RawJson> whole = FromJson<RawJson>(text);
    const RawJson place = whole ? Descend(*whole, path) : RawJson();
    AddPlaced(code, Format("{}:{}:{}: {}: {}", file, Max(place.line, 1u), Max(place.column, 1u), path, message));
}

} // namespace xg::gameplay

namespace xg {

using namespace gameplay;

AnimationGraph AnimationGraph::Read(GraphProblems& problems) {
    AnimationGraph graph;
    if (problems.text.size() > kMaxGraphBytes) {
        problems.AddPlaced(Code::LimitExceeded,
                           Format("{}:1:1: a graph may have at most {} bytes", problems.file, kMaxGraphBytes));
        return graph;
    }
    // The version comes first, since the keys of another one mean nothing here.
    const Result<Map<String, RawJson>> members = FromJson<Map<String, RawJson>>(problems.text);
    const RawJson* version = members ? members->Find("version") : nullptr;
    const Result<uint32_t> number = version ? FromJson<uint32_t>(version->text) : Result<uint32_t>(kGraphVersion);
    if (members && !version) problems.Add("version", Format("the key is missing; this format is {}", kGraphVersion));
    if (number && *number != kGraphVersion) {
        problems.Add("version", Format("this is format {}, and the engine reads format {}", *number, kGraphVersion),
                     Code::VersionMismatch);
        return graph;
    }

    // An unknown key is an error too: a misspelt "when" would leave a transition that is always taken.
    const auto refuse = [&](StringView message) { problems.AddPlaced(Code::InvalidData, message); };
    const Result<> read =
        ReadJson(problems.text, graph.file, {.file = problems.file, .warn = refuse, .report = refuse});
    if (!read && !problems.HasErrors()) problems.AddPlaced(read.GetCode(), read.Message());
    if (read) Linker(graph, problems).Run();
    return graph;
}

Result<AnimationGraph> AnimationGraph::Load(const CookedAsset& cooked) {
    Result<> first;
    const auto keepFirst = [&](Code code, StringView message) {
        if (!first || code == Code::Ok) return;
        // The library puts the file's name in front, so the place goes last.
        const size_t placeStart = message.Find(":") + 1, placeEnd = message.Find(": ");
        first = Fail(code, "{} (at {})", message.Slice(placeEnd + 2), message.Slice(placeStart, placeEnd - placeStart));
    };
    GraphProblems problems("graph", AsText(cooked.bytes), keepFirst);
    AnimationGraph graph = Read(problems);
    XG_TRY(first);
    for (const String& file : graph.file.clipFiles) graph.clipFiles.push_back(cooked.Refer<Model>(file));
    return graph;
}

Result<> AnimationGraph::Inspect(const AnimationGraph& graph, const AssetFacts& facts) {
    size_t states = 0, transitions = 0;
    for (const GraphLayer& layer : graph.file.layers) {
        states += layer.states.size();
        transitions += layer.transitions.size();
    }
    facts.number("parameters", static_cast<double>(graph.file.parameters.size()));
    facts.number("layers", static_cast<double>(graph.file.layers.size()));
    facts.number("states", static_cast<double>(states));
    facts.number("transitions", static_cast<double>(transitions));
    return {};
}

} // namespace xg
