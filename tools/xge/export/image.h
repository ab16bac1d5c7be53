// An export as a container image, in the archive form of the Open Container Initiative.
#pragma once

#include "service.h"

namespace xg::tool {

/// Adds kExportedImage to the folder. It holds the files that are there now, and the same files give the same bytes.
Result<> WriteImage(StringView folder, const ExportedService& service, StringView scratch);

} // namespace xg::tool
