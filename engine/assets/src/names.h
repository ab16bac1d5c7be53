// An asset's name is "FILE" or "FILE#PART", with FILE relative to the library's root.
#pragma once

#include <string>
#include <string_view>

namespace xg::assets {

inline constexpr std::string_view kBuiltinPrefix = "builtin:";

struct SplitName {
    std::string_view file, part;
};

/// A # that is followed by a dot or a slash belongs to the file's name.
SplitName Split(std::string_view name);

/// Only ASCII letters change.
std::string LowerCase(std::string_view text);

/// With its dot, in lower case; "a.material.json" gives ".json".
std::string ExtensionOf(std::string_view file);

/// What `name` means when written inside `file`: "#mesh0" is a part of that file, and a path starts at its folder.
/// A name with a prefix, such as "builtin:" or one of a game's own, means the same everywhere.
std::string ResolveName(std::string_view file, std::string_view name);

/// Whether `file` may name `name`. A file under the library's root reaches all that is under the root, and any other
/// file only what is in its own folder or below.
bool MayReach(std::string_view file, std::string_view name);

} // namespace xg::assets
