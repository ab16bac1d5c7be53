// The rules of the source tree. Each returns its breaches, one a line, so that tests can try it on a faulty tree too.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace structure {

/// Each file's text, by its path from the root.
using Tree = std::map<std::string, std::string>;

Tree ReadRepository();

/// A layer includes only itself and the layers before it; a plugin, and all else in the product, only public
/// headers and its own.
std::string CheckIncludeGraph(const Tree& tree);
/// Only the platform layer, a module for one system, and tests include a system's headers or SDL's.
std::string CheckSystemHeaders(const Tree& tree);
/// Public headers include seven standard headers at most, and name no standard type.
std::string CheckPublicHeaders(const Tree& tree);
/// GCC's extensions appear only in the headers that wrap them.
std::string CheckPortability(const Tree& tree);
/// A class makes friends only within its own layer or plugin.
std::string CheckFriends(const Tree& tree);
/// The core and the xge tool include no plugin's header, use none of its types, and name no feature.
std::string CheckFeatureNames(const Tree& tree);
/// Each exception to that rule still excuses something.
std::string CheckFeatureExceptions(const Tree& tree);

/// The names of the XG_API functions that public headers declare.
std::vector<std::string> DeclaredFunctions(const Tree& tree);

} // namespace structure
