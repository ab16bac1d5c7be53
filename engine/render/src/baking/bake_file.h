#pragma once

#include "baking/bake.h"

#include <xg/base/result.h>

namespace xg::render::baking {

Array<uint8_t> EncodeBake(const Bake& bake);
/// Whatever it accepts is safe to draw with.
Result<Bake> DecodeBake(Bytes file);

} // namespace xg::render::baking
