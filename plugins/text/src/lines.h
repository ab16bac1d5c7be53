// Cuts a text into lines, and shapes them.
#pragma once

#include <xg/render/text_shaper.h>

namespace xg::text {

Result<> LayOut(const TextRequest& request, TextLayout& layout);

} // namespace xg::text
