#pragma once

#include <xg/assets/model.h>

#include <string_view>
#include <unordered_map>

namespace xg::gameplay {

/// Finds a model's clips by name. "Armature|Run", as FBX files have it, is also "Run".
class ClipNames {
public:
    explicit ClipNames(const Model& model) {
        for (uint32_t clip = 0; clip < model.clips.size(); ++clip) places.try_emplace(model.clips[clip].name, clip);
        for (uint32_t clip = 0; clip < model.clips.size(); ++clip) {
            const std::string_view name = model.clips[clip].name;
            places.try_emplace(name.substr(name.rfind('|') + 1), clip);
        }
    }

    /// The clip's index, or kNoIndex.
    uint32_t Find(StringView name) const {
        const auto found = places.find(name);
        return found == places.end() ? kNoIndex : found->second;
    }

private:
    std::unordered_map<std::string_view, uint32_t> places;
};

/// A name such as "moves.glb#Run". For any other, the file is empty.
struct QualifiedClip {
    StringView file, clip;

    explicit QualifiedClip(StringView name) {
        const size_t mark = name.Find("#");
        if (mark == StringView::kNotFound || !name.Slice(0, mark).Contains(".")) return;
        file = name.Slice(0, mark);
        clip = name.Slice(mark + 1);
    }
};

} // namespace xg::gameplay
