// Turns a take into a clip, by sampling it at each key and frame and keeping the samples that matter.
#pragma once

#include "../model_parts.h"
#include "deformers.h"

namespace xg::importer::fbx {

/// `deformersOfNode` is null for a node that has none.
Clip ReadClip(Job& job, const Document& document, const Hierarchy& hierarchy,
              const std::vector<const Deformers*>& deformersOfNode, const Object& stack, StringView name, Keeper& kept);

} // namespace xg::importer::fbx
