// Reading C++ files just well enough for the rules.
#pragma once

#include "rules.h"

#include <string_view>

namespace structure {

using Text = std::string_view;
inline constexpr size_t kNone = Text::npos;

inline bool Contains(Text text, Text part) { return text.find(part) != kNone; }
std::vector<Text> Split(Text text, char separator);
/// Patterns are separated by spaces, and may begin or end with a '*'.
bool MatchesAny(Text text, Text patterns);

bool IsTest(Text path);
/// In the include/ of a layer or a plugin, or in that which the plugins share.
bool IsPublic(Text path);
/// The layer, plugin or tool that a file belongs to, such as "engine/ecs".
Text PartOf(Text path);

struct Include {
    std::string name;
    bool quoted;
};

struct Source {
    explicit Source(Text text);

    /// The types, and the functions with a body, without their qualifiers.
    std::vector<Text> DefinedTypes() const;
    std::vector<Text> DefinedFunctions() const;
    /// What it makes a friend without defining it there.
    std::vector<Text> Friends() const;

    std::vector<Include> includes;
    /// Outside comments and literals: words with their qualifiers, such as "std::move", and each of "(){};:=".
    std::vector<Text> words;
    std::vector<Text> literals;
};

/// Finds the file of the tree that an include means.
class Resolver {
public:
    explicit Resolver(const Tree& files);
    /// Empty for a header that is not in the tree.
    std::string Resolve(const std::string& from, const Include& include) const;

private:
    const Tree& tree;
    std::map<std::string, std::string> publicHeaders; ///< paths, by the name that includes them
};

} // namespace structure
