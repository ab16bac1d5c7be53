// A game's icon, in the form that a Windows program holds.
#pragma once

#include <xg/base/result.h>

#include <string>
#include <vector>

namespace xg::tool {

/// The icon at one size.
struct IconPicture {
    /// Its size, colours and length in bytes: how an entry of an ICO file's directory starts.
    std::string description;
    std::string contents;
};

/// An ICO file's pictures are taken as they are. A PNG file is centred in a square, and scaled to each usual size.
Result<std::vector<IconPicture>> ReadIcon(StringView path);

} // namespace xg::tool
