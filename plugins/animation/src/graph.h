// Reads and checks a *.animation.json file.
#pragma once

#include "graph_file.h"

#include <xg/assets/kind_table.h>
#include <xg/gameplay/animation_graph.h>

#include <unordered_map>
#include <vector>

namespace xg::gameplay {

inline constexpr StringView kGraphExtension = ".animation.json";
/// As a transition's `from` it means any state, and as a state's `reference` the rest pose.
inline constexpr StringView kStar = "*";
inline constexpr size_t kMaxGraphBytes = size_t{1} << 20, kMaxParameters = 256, kMaxBlendPoints = 64;

/// Places in a list, by name.
class NameIndex {
public:
    /// False when the name is taken.
    bool Add(StringView name) {
        names.Push(name);
        return places.try_emplace(HashName(name), static_cast<uint32_t>(names.size() - 1)).second;
    }
    /// kNoIndex for a name that is not there.
    uint32_t Find(StringView name) const {
        const auto found = places.find(HashName(name));
        return found == places.end() ? kNoIndex : found->second;
    }
    /// Such as: there is no state "rnu"; did you mean "run"?
    String Missing(StringView noun, StringView name) const;

private:
    Array<String> names;
    std::unordered_map<uint64_t, uint32_t> places;
};

/// Gives each problem its line and column, from its path in the file.
class GraphProblems {
public:
    using Report = FunctionRef<void(Code code, StringView message)>;
    GraphProblems(StringView fileName, StringView contents, Report take)
        : file(fileName), text(contents), report(take) {}

    /// The path is such as "layers[0].states[2].clip". With Code::Ok it is a warning.
    void Add(StringView path, StringView message, Code code = Code::InvalidData);
    /// For a message that has its place already.
    void AddPlaced(Code code, StringView message);
    /// Later ones are not listed, so there is no need to word them.
    bool HasEnough() const;
    bool HasErrors() const { return hasErrors; }

    const StringView file, text;

private:
    Report report;
    size_t count = 0;
    bool hasErrors = false;
};

} // namespace xg::gameplay

namespace xg {

struct AnimationGraph {
    gameplay::GraphFile file;
    gameplay::NameIndex parameters, layers;
    std::vector<gameplay::NameIndex> states; ///< by layer
    std::vector<AssetRef<Model>> clipFiles;

    /// Leaves `clipFiles` empty. The result is usable only if there were no errors.
    static AnimationGraph Read(gameplay::GraphProblems& problems);
    static Result<AnimationGraph> Load(const CookedAsset& cooked);
    static Result<> Inspect(const AnimationGraph& graph, const AssetFacts& facts);
};

} // namespace xg
