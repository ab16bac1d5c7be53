#pragma once

#include "tree.h"

#include <xg/render/canvas.h>

#include <unordered_map>

namespace xg::ui {

/// A text that is ready for the Canvas.
struct Caption {
    String text;
    TextStyle style;
    TextEffects effects;
};

/// What elements show: their texts in the player's language, their pictures, and the theme's parts.
class Content {
public:
    explicit Content(ecs::World& home) : world(home) {}

    Canvas& GetCanvas() { return world.Get<Canvas>(); }
    const Pools& GetPools() const { return pools; }

    /// With no text: the font, size and colour of the node's label, or else of the look.
    Caption Blank(const Node& node, const Look& look) const;
    Caption Label(const Node& node, const Look& look);
    /// An option, a title, a row, a placeholder or a tooltip.
    Caption Other(const Node& node, const Look& look, Text key);
    Caption Item(const Node& node, const Look& look, List<Text> items, size_t index) {
        return Other(node, look, index < items.size() ? pools.At(items, index) : Text());
    }
    Vec2 Measure(const Caption& caption, float wrapWidth = 0);
    /// In pixels. Zero for one that does not load.
    Vec2 SizeOf(AssetRef<Texture> picture);

    /// The style named "STYLE.part" after the node's own, or else `usual`, which is "CONTROL.part".
    const Style& Part(const Node& node, StringView usual) const;

    /// A game may change its table at any time. Each call looks some of the texts in use up again.
    bool NoticeNewTranslations();
    /// As layout begins, or with `keepsLayout` as a picture does.
    void ForgetTranslations(bool keepsLayout);
    void NoteLayoutDone() { lookedUpForLayout = lookedUp.size(); }

    std::shared_ptr<const Theme> theme = Theme::Default();
    const StringTable* strings = nullptr;
    String language;

private:
    struct LookUp {
        Text key;
        uint64_t result;
    };

    StringView Translate(Text key);
    String Fill(const Node& node, Text key, Text value);

    ecs::World& world;
    const Pools& pools = world.Get<Pools>();
    std::unordered_map<AssetId, Handle<const Texture>> pictures;
    std::vector<LookUp> lookedUp;
    size_t lookedUpForLayout = 0, nextToCheck = 0, tableSize = 0;
};

} // namespace xg::ui
