// Tile maps: Tiled's TMX and JSON, and LDtk's projects.
#pragma once

#include "../job.h"

namespace xg::importer::maps {

class Builder;
class Element;

/// Tells the format by the contents.
void ImportMap(Job& job);

void ReadTiled(Builder& builder, const Element& root);
void ReadLdtk(Builder& builder, const Element& root);

} // namespace xg::importer::maps
