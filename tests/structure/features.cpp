// The rule that the core and the xge tool know of no feature. They learn what they need from a plugin's Declare.
#include "source.h"

#include <xg/base/string.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace structure {
namespace {

/// As words of a name or of a text, in any case. Comments may use them.
constexpr Text kFeatures = "physics audio sound sounds net network animation animations ui particle particles actions "
                           "actor actors navigation";

struct Exception {
    Text paths, names; ///< as patterns
    Text reason;
};

constexpr Exception kExceptions[] = {
    {"engine/app/*", "Physics Phase::Physics", "a phase of the tick has that name, whichever plugin steps in it"},
    {"engine/script/*", "Animation", "a group of modules has that name"},
    {"engine/assets/* engine/render/src/spawn_model.cpp tools/xge/commands/inspect.cpp tools/xge/commands/view.cpp",
     "animation animations", "a model's file holds clips, which are shown with no plugin"},
    {"*", "*ActorID Kind::Actor actor", "ActorID is a kind of value in the stored formats, as Entity is"},
    {"engine/reflect/*", "*Actor actor* ActorID::*", "reflection reads, writes and hashes that kind"},
    {"engine/ecs/src/snapshot/world_section.cpp", "actorPrefix", "a restore that moves them cannot share columns"},
    {"engine/app/include/xg/runtime/engine.h engine/app/include/xg/runtime/session.h engine/app/src/data_folder.cpp",
     "NetOptions net", "games read RunOptions::net, and a dedicated server keeps its saves apart"},
    {"engine/replay/src/history.cpp engine/replay/src/playback.cpp", "net",
     "a replay gives its modules the RunOptions::net that the recorded server had"},
    {"tools/xge/export/service.h", "net", "a server and a relay ship that module, whatever the project says"},
    {"engine/app/src/together/raw_input_watch.cpp", "actions", "a warning tells the game maker what to use instead"},
    {"engine/app/*", "uiScale *UiScale", "the player's settings keep it for whichever plugin draws menus"},
    {"tools/xge/export/pe_resources.cpp", "uiAccess", "that is a word of Windows' manifests"},
    {"engine/*", "*IsSound", "that means undamaged"},
    {"engine/platform/src/win32/win32.cpp", "kLongNetworkPrefix", "that is a path on a file server"},
};

bool IsUpper(char c) { return std::isupper(static_cast<unsigned char>(c)); }
bool IsLower(char c) { return std::islower(static_cast<unsigned char>(c)); }

/// "UIStep", "DrawUi" and "xg_ui_draw" all have the word "ui".
bool HasFeatureWord(Text name) {
    static const std::vector<Text> features = Split(kFeatures, ' ');
    std::string words;
    for (size_t at = 0; at < name.size(); ++at) {
        const bool followsLower = at > 0 && IsLower(name[at - 1]);
        const bool precedesLower = at + 1 < name.size() && IsLower(name[at + 1]);
        if (IsUpper(name[at]) && (followsLower || precedesLower)) words += ' ';
        words += IsUpper(name[at]) || IsLower(name[at]) ? static_cast<char>(std::tolower(name[at])) : ' ';
    }
    return std::ranges::any_of(Split(words, ' '), [](Text word) { return std::ranges::count(features, word) > 0; });
}

/// The words of a literal, with any "::" in them.
std::vector<Text> WordsOf(Text literal) {
    const auto isInWord = [](char c) { return IsUpper(c) || IsLower(c) || c == '_' || c == ':'; };
    std::vector<Text> words;
    for (size_t at = 0; at < literal.size(); ++at) {
        const size_t start = at;
        while (at < literal.size() && isInWord(literal[at])) ++at;
        const Text word = literal.substr(start, at - start);
        const bool isDotnet = word == "NET" && start > 0 && literal[start - 1] == '.';
        if (!word.empty() && !isDotnet) words.push_back(word);
    }
    return words;
}

/// The templates are games, which use features.
bool MustNameNoFeature(Text path) {
    return MatchesAny(path, "engine/* tools/xge/*") && !IsTest(path) && !path.starts_with("tools/xge/templates/");
}

/// Those of the plugins' public headers, with the plugin of each, less the names that the core has a type of too.
std::map<Text, Text> PluginTypes(const Tree& tree) {
    std::map<Text, Text> types;
    for (const auto& [path, text] : tree)
        if (path.starts_with("plugins/") && IsPublic(path))
            for (const Text name : Source(text).DefinedTypes()) types[name] = PartOf(path);
    for (const auto& [path, text] : tree)
        if (MustNameNoFeature(path))
            for (const Text name : Source(text).DefinedTypes()) types.erase(name);
    return types;
}

struct Mention {
    Text path;
    std::string name, complaint;
};

std::vector<Mention> FindMentions(const Tree& tree) {
    const Resolver resolver(tree);
    const std::map<Text, Text> types = PluginTypes(tree);
    std::vector<Mention> mentions;
    for (const auto& [path, text] : tree) {
        if (!MustNameNoFeature(path)) continue;
        const Source source(text);
        std::set<Text> names(source.words.begin(), source.words.end()), prose;
        for (const Text literal : source.literals)
            for (const Text word : WordsOf(literal)) (word.starts_with("xg::") ? names : prose).insert(word);
        for (const Include& include : source.includes) {
            const std::string target = resolver.Resolve(path, include);
            if (target.starts_with("plugins/")) mentions.push_back({path, target, "includes " + target});
            if (target.empty()) prose.insert(include.name);
        }
        for (const Text name : names) {
            const Text inXg = name.starts_with("xg::") ? name.substr(4) : name;
            const auto type = types.find(inXg.substr(0, inXg.find(':')));
            if (type == types.end()) {
                prose.insert(name);
                continue;
            }
            const xg::String complaint = xg::Format("uses {}, a type of {}", type->first, type->second);
            mentions.push_back({path, std::string(name), complaint.c_str()});
        }
        for (const Text word : prose)
            if (HasFeatureWord(word)) mentions.push_back({path, std::string(word), "names " + std::string(word)});
    }
    return mentions;
}

bool Excuses(const Exception& exception, const Mention& mention) {
    return MatchesAny(mention.path, exception.paths) && MatchesAny(mention.name, exception.names);
}

} // namespace

std::string CheckFeatureNames(const Tree& tree) {
    std::string breaches;
    for (const Mention& mention : FindMentions(tree))
        if (std::ranges::none_of(kExceptions, [&](const Exception& each) { return Excuses(each, mention); }))
            breaches += std::string(mention.path) + " " + mention.complaint + "\n";
    return breaches;
}

std::string CheckFeatureExceptions(const Tree& tree) {
    const std::vector<Mention> mentions = FindMentions(tree);
    std::string breaches;
    for (const Exception& exception : kExceptions)
        if (std::ranges::none_of(mentions, [&](const Mention& each) { return Excuses(exception, each); }))
            breaches += "this exception excuses nothing: " + std::string(exception.reason) + "\n";
    return breaches;
}

} // namespace structure
