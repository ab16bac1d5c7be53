// What the editor shows of physics.
#pragma once

#include <xg/runtime/plugin.h>

namespace xg {

Result<> DeclarePhysicsToEditor(Declarations& declare);

} // namespace xg
