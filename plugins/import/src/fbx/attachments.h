// Cameras and lights, from their NodeAttribute objects.
#pragma once

#include "document.h"

#include <xg/assets/model.h>

namespace xg::importer::fbx {

ModelCamera ReadCamera(const Document& document, const Properties& camera);
ModelLight ReadLight(const Document& document, const Properties& light);

} // namespace xg::importer::fbx
