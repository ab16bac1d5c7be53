#include "markup.h"

#include <xg/render/text_shaper.h>

#include <algorithm>
#include <charconv>

namespace xg::render {
namespace {

/// Keeps a text of nothing but brackets cheap.
constexpr size_t kLongestTag = 256;

/// #rgb, #rrggbb, #rrggbbaa, or one of a few names.
std::optional<Color> ParseColor(std::string_view text) {
    constexpr std::pair<std::string_view, uint32_t> kNamed[] = {
        {"white", 0xffffff}, {"black", 0x000000},  {"grey", 0x9e9e9e},   {"gray", 0x9e9e9e},
        {"red", 0xff5252},   {"orange", 0xffa040}, {"yellow", 0xffe040}, {"green", 0x60d060},
        {"cyan", 0x40e0e0},  {"blue", 0x5090ff},   {"purple", 0xb070ff}, {"pink", 0xff80c0}};
    for (const auto& [name, rgb] : kNamed)
        if (name == text) return Color::FromSrgb(rgb);

    if (!text.starts_with('#')) return {};
    text.remove_prefix(1);
    uint32_t value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value, 16).ptr != text.data() + text.size()) return {};
    switch (text.size()) {
    case 3: return Color::FromSrgb(((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf)) * 0x11);
    case 6: return Color::FromSrgb(value);
    case 8: return Color::FromSrgb(value >> 8, float(value & 0xff) / 255);
    default: return {};
    }
}

class Parser {
public:
    MarkedText Parse(std::string_view rest) {
        while (!rest.empty()) {
            const size_t close = rest[0] == '[' ? rest.substr(0, kLongestTag).find(']') : rest.npos;
            if (rest.starts_with("[[")) {
                marked.text += '[';
                rest.remove_prefix(2);
            } else if (close != rest.npos && Apply(rest.substr(1, close - 1))) {
                rest.remove_prefix(close + 1);
            } else {
                marked.text += rest[0];
                rest.remove_prefix(1);
            }
        }
        return std::move(marked);
    }

private:
    /// False when it is no tag.
    bool Apply(std::string_view tag) {
        constexpr std::string_view kColor = "color=", kIcon = "icon=";
        const auto here = static_cast<uint32_t>(marked.text.size());
        if (tag == "b") {
            if (++boldDepth == 1) marked.boldEdges.push_back(here);
        } else if (tag == "/b" && boldDepth > 0) {
            if (--boldDepth == 0) marked.boldEdges.push_back(here);
        } else if (const auto color = tag.starts_with(kColor) ? ParseColor(tag.substr(kColor.size())) : std::nullopt) {
            colors.push_back(color);
            marked.tints.push_back({here, color});
        } else if (tag == "/color" && colors.size() > 1) {
            colors.pop_back();
            marked.tints.push_back({here, colors.back()});
        } else if (tag.starts_with(kIcon) && tag.size() > kIcon.size() && tag.find('[') == tag.npos) {
            marked.icons.push_back({here, AssetRef<Texture>(StringView(tag.substr(kIcon.size())))});
            marked.text += std::string_view(kIconCharacter);
        } else {
            return false;
        }
        return true;
    }

    MarkedText marked;
    size_t boldDepth = 0;
    std::vector<std::optional<Color>> colors{std::nullopt};
};

} // namespace

std::optional<Color> MarkedText::ColorAt(uint32_t offset) const {
    const auto after = std::ranges::upper_bound(tints, offset, {}, &Tint::offset);
    return after == tints.begin() ? std::nullopt : after[-1].color;
}

AssetRef<Texture> MarkedText::IconAt(uint32_t offset) const {
    const auto found = std::ranges::lower_bound(icons, offset, {}, &Icon::offset);
    return found != icons.end() && found->offset == offset ? found->picture : AssetRef<Texture>();
}

MarkedText ParseMarkup(StringView markup) { return Parser().Parse(markup); }

} // namespace xg::render
