// What players call keys and buttons.
#pragma once

#include <platform/internal/machine.h>

namespace xg::runtime {

/// As on a US keyboard. Empty for a number that is no Key.
String UsualLabel(Key key);
String LabelOn(internal::PadModel model, PadControl control);

} // namespace xg::runtime
