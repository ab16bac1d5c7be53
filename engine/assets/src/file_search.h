// Finds a file that a source names by a path from its author's machine.
#pragma once

#include <xg/base/function.h>
#include <xg/base/span.h>

#include <optional>
#include <string>

namespace xg::assets {

/// Told of each file before it is read, or found missing; and of a folder in which a missing file may appear.
using InputSink = FunctionRef<void(StringView path)>;

/// Lowers Latin, Greek and Cyrillic letters, so that names which differ only in case compare equal.
std::string FoldCase(std::string_view name);

/// `source` is the name of the file that holds `written`, and `folder` is where that lies on the disk. The result is
/// relative to the folder.
std::optional<std::string> SearchForFile(StringView source, StringView folder, StringView written, InputSink noteInput);

} // namespace xg::assets
