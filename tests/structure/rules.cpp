#include "rules.h"

#include "source.h"
#include "test.h"

#include <xg/platform.h>

#include <algorithm>
#include <set>

namespace structure {
namespace {

/// A layer's place in the order; kNone for a file outside the engine.
size_t LayerOf(Text path) {
    if (!path.starts_with("engine/")) return kNone;
    const std::vector<Text> layers = Split(XGE_LAYERS, ' ');
    return static_cast<size_t>(std::find(layers.begin(), layers.end(), Split(path, '/')[1]) - layers.begin());
}

/// Why one file may not include another, or null.
const char* Objection(Text from, Text to) {
    const size_t user = LayerOf(from), used = LayerOf(to);
    if (used == kNone) {
        if (user != kNone) return "which is outside the engine";
        if (IsPublic(to)) return nullptr;
        if (IsPublic(from)) return "which is not public";
        if (PartOf(to) == PartOf(from)) return nullptr;
        if (to.starts_with("plugins/")) return "which is private to its plugin";
        return from.starts_with("plugins/") ? "which is not public" : nullptr;
    }
    if (user == kNone || IsPublic(from))
        if (!IsPublic(to)) return "which is not public";
    if (used > user) return "of a later layer";
    return used != user && !IsPublic(to) && !Contains(to, "/internal/") ? "which is private to its layer" : nullptr;
}

bool IsSystemHeader(Text name) {
    return MatchesAny(name,
                      "sys/* linux/* X11/* xcb/* wayland* SDL* unistd.h fcntl.h dlfcn.h dirent.h pthread.h sched.h "
                      "poll.h spawn.h link.h signal.h csignal netinet/* arpa/* netdb.h windows.h winsock* psapi.h "
                      "shellapi.h shlobj.h io.h direct.h process.h d3d* dxgi* wrl*");
}

/// A linked plugin's folder of sources has a plugin.cpp.
bool IsInLinkedPlugin(const Tree& tree, Text path) {
    const Text folder = path.substr(0, path.find('/', PartOf(path).size() + 1));
    return path.starts_with("plugins/") && tree.contains(std::string(folder) + "/plugin.cpp");
}

/// Traits, concepts and functions, none of which has a layout.
bool IsHarmlessStandardName(Text name) {
    return MatchesAny(name,
                      "is_* has_* remove_* add_* make_* *_t *_as *_to *_from *_with *able *integral floating_point "
                      "*_v move forward swap exchange as_const declval launder *_sequence *_sequence_for "
                      "initializer_list *_type *_constant type_identity in_range cmp_* tuple_size tuple_element");
}

} // namespace

Tree ReadRepository() {
    Tree tree;
    for (const std::string top : {"engine", "plugins", "editor", "tools", "samples", "benchmarks", "tests"})
        for (const xg::String& name : UNWRAP(xg::ListFilesBelow(test::SourceDir() + "/" + top))) {
            const std::string path = top + "/" + name.c_str();
            if (MatchesAny(path, "*.h *.cpp *.inl") && !Contains(path, "/.") && !Contains(path, "/build/"))
                tree[path] = test::ReadFile(test::SourceDir() + "/" + path);
        }
    return tree;
}

std::string CheckIncludeGraph(const Tree& tree) {
    const Resolver resolver(tree);
    std::string breaches;
    for (const auto& [path, text] : tree) {
        if (IsTest(path)) continue;
        if (LayerOf(path) == Split(XGE_LAYERS, ' ').size()) breaches += path + " is in no layer\n";
        for (const Include& include : Source(text).includes) {
            const std::string target = resolver.Resolve(path, include);
            if (const char* why = target.empty() ? nullptr : Objection(path, target))
                breaches += path + " includes " + target + ", " + why + "\n";
        }
    }
    return breaches;
}

std::string CheckSystemHeaders(const Tree& tree) {
    const Resolver resolver(tree);
    std::string breaches;
    for (const auto& [path, text] : tree) {
        const Text allowed = "engine/platform/src/posix/* engine/platform/src/win32/* engine/platform/src/sdl/* "
                             "plugins/d3d12/* benchmarks/* engine/base/src/pages.cpp"; // the ECS needs only base
        if (IsTest(path) || MatchesAny(path, allowed)) continue;
        for (const Include& include : Source(text).includes)
            if (IsSystemHeader(include.name) && resolver.Resolve(path, include).empty())
                breaches += path + " includes " + include.name + "\n";
    }
    return breaches;
}

std::string CheckPublicHeaders(const Tree& tree) {
    const Resolver resolver(tree);
    std::string breaches;
    for (const auto& [path, text] : tree) {
        if (!IsPublic(path)) continue;
        const Source source(text);
        for (const Include& include : source.includes) {
            const bool isIntrinsics =
                path.ends_with("/intrinsics.h") && MatchesAny(include.name, "*intrin.h arm_neon.h");
            if (!isIntrinsics && resolver.Resolve(path, include).empty() &&
                !MatchesAny(include.name, "cstdint cstddef type_traits concepts utility new initializer_list"))
                breaches += path + " includes " + include.name + "\n";
        }
        for (const Text word : source.words)
            if (word == "std" || (word.starts_with("std::") && !IsHarmlessStandardName(Split(word, ':')[2])))
                breaches += path + " names " + std::string(word) + "\n";
    }
    return breaches;
}

std::string CheckPortability(const Tree& tree) {
    std::string breaches;
    for (const auto& [path, text] : tree) {
        const bool isBuiltForWindows = MatchesAny(path, "engine/* editor/* plugins/d3d12/* tools/xge/* samples/*") ||
                                       IsPublic(path) || IsInLinkedPlugin(tree, path);
        if (!isBuiltForWindows || IsTest(path)) continue;
        const Source source(text);
        const auto mentions = [&](Text patterns) {
            return std::find_if(source.words.begin(), source.words.end(),
                                [&](Text word) { return MatchesAny(word, patterns); });
        };
        if (mentions("XG_MSVC _MSC_VER __GNUC__") != source.words.end()) continue; // it has an alternative
        for (const Text word : source.words)
            if (MatchesAny(word, "__attribute__ __builtin_* __int128* __uint128_t __typeof__ typeof __asm__ asm "
                                 "__restrict__ __PRETTY_FUNCTION__ gnu::*") &&
                !MatchesAny(word, "__builtin_bit_cast __builtin_offsetof __builtin_launder __builtin_addressof"))
                breaches += path + " uses " + std::string(word) + "\n";
    }
    return breaches;
}

std::string CheckFriends(const Tree& tree) {
    std::set<std::pair<Text, Text>> defined;    // parts, and what each defines
    std::vector<std::pair<Text, Text>> friends; // files, and their friends
    for (const auto& [path, text] : tree) {
        if (IsTest(path) || !MatchesAny(path, "engine/* plugins/*")) continue;
        const Source source(text);
        for (const Text name : source.DefinedTypes()) defined.emplace(PartOf(path), name);
        for (const Text name : source.DefinedFunctions()) defined.emplace(PartOf(path), name);
        for (const Text name : source.Friends()) friends.emplace_back(path, name);
    }
    std::string breaches;
    for (const auto& [path, name] : friends)
        if (!defined.contains({PartOf(path), name}))
            breaches +=
                xg::Format("{} makes a friend of {}, which {} does not define\n", path, name, PartOf(path)).c_str();
    return breaches;
}

std::vector<std::string> DeclaredFunctions(const Tree& tree) {
    std::vector<std::string> names;
    for (const auto& [path, text] : tree) {
        if (!IsPublic(path)) continue;
        const Source source(text);
        bool declaring = false;
        for (const Text word : source.words) {
            if (declaring && word.starts_with("xg_")) names.emplace_back(word);
            declaring = word == "XG_API" || (declaring && !word.starts_with("xg_"));
        }
    }
    return names;
}

} // namespace structure
