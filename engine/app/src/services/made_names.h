// A made material is the asset "made:NAME", and a made mesh "made:NAME@HASH".
#pragma once

#include <xg/assets/library.h>

namespace xg::runtime {

inline constexpr StringView kMadePrefix = "made:";

inline Result<> CheckMadeName(StringView name) {
    constexpr size_t kLongest = 200;
    if (!name.empty() && name.size() <= kLongest && !name.Contains("@") && !name.Contains({"", 1})) return {};
    return Fail(Code::InvalidArgument, "\"{}\" cannot name a made asset: use 1 to {} bytes, and no @",
                name.Slice(0, kLongest), kLongest);
}

/// Handles to it may linger for any length of time, so they are given an empty asset first. What a tick finds under
/// the name then does not depend on who held it.
template <class Asset>
void Withdraw(AssetLibraryRef library, StringView asset) {
    (void)library.Add(asset, Asset());
    (void)library.Remove(asset);
}

} // namespace xg::runtime
