// Makes the textures of a metallic-roughness material out of the pictures that OBJ and FBX name.
#pragma once

#include "pictures.h"

namespace xg::importer {

struct ChannelSource {
    const Picture* picture; ///< an empty one gives 255
    size_t channel;
    bool inverted = false;
};

/// Red, green, blue and alpha from four sources, stretched to the size of the largest.
Picture MergeChannels(Job& job, const ChannelSource (&sources)[4]);

/// Where the picture has no alpha of its own, its brightness becomes its alpha.
void MakeOpacityMap(Picture& picture);

/// Mask for a cut-out, whose pixels are nearly all either there or not.
AlphaMode AlphaModeOf(const Picture& picture);

bool IsGrey(const Picture& picture);

/// White stands above black by a sixty-fourth of the picture's side.
Picture NormalsOfHeights(Job& job, const Picture& heights);

} // namespace xg::importer
