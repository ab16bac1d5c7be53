// Describes what compiled programs depend on, a fact a line, from the debug information that the compiler writes.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace compatibility {

using Facts = std::set<std::string>;

/// How a fact "room STRUCT from OFFSET" ends when the room is Reserved or ReservedOwning bytes.
inline constexpr const char* kPlainZeros = ", for plain data that starts as zeros";
inline constexpr const char* kOwningZeros = ", for anything that starts as zeros";

/// The structs that neither carry a size nor reserve bytes, as struct_kinds.txt lists them.
struct StructKinds {
    std::set<std::string> fixed, lent;
};
StructKinds ReadStructKinds(const std::string& text);

struct Interface {
    Facts facts;
    /// What stops a struct from growing safely.
    Facts flaws;
};

/// Every XG_API function of the headers below these folders, every type of the namespace xg, and all that they reach.
Interface DescribeInterface(const std::vector<std::string>& includeFolders, const StructKinds& kinds);

/// Each difference that would break a program compiled against what was promised, one a line. `present` describes the
/// headers in these folders.
std::string Breaks(const Facts& promised, const Facts& present, const std::vector<std::string>& includeFolders);

/// An #include line for every header below these folders.
std::string IncludeAll(const std::vector<std::string>& includeFolders);

/// Compiles one source into a shared library, which finds libxge in the program that loads it.
void BuildLibrary(const std::string& source, const std::string& library, const std::vector<std::string>& includeFolders,
                  const std::vector<std::string>& options = {});

/// Those of `facts` that `other` lacks, one a line.
std::string Lacking(const Facts& facts, const Facts& other);

} // namespace compatibility
