// xge check --saves: what the project, as it is now, will do to games that were saved before.
#pragma once

#include "command.h"

namespace xg::tool {

Option SavesOption();
Outcome CheckSaves(StringView folder, const Arguments& arguments);

} // namespace xg::tool
