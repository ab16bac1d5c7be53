#include "typesetter.h"

#include <algorithm>

namespace xg::render {
namespace {

/// A game that only measures has no frames, so there is a limit too.
constexpr size_t kMostRememberedBytes = 16 << 20;

size_t BytesOf(const std::string& key, const SetText& text) {
    constexpr size_t kOverhead = 256;
    return kOverhead + key.size() + text.glyphs.size() * sizeof(SetGlyph);
}

template <class T>
void AppendBytes(std::string& key, const T& value) {
    key.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

} // namespace

std::shared_ptr<Typeface> Typesetter::FaceAt(AssetRef<Font> font, size_t index) {
    if (index == 0) return typefaces.Get(font);
    if (index <= fallbacks.size()) return typefaces.Get(fallbacks[index - 1]);
    return index == fallbacks.size() + 1 ? typefaces.Get({}) : nullptr;
}

bool Typesetter::IsCurrent(const SetText& text, AssetRef<Font> font) {
    for (size_t index = 0; index < text.faces.size(); ++index)
        if (FaceAt(font, index) != text.faces[index]) return false;
    return true;
}

Result<SetText> Typesetter::LayOut(const MarkedText& marked, const TextStyle& style, TextMap* map) {
    SetText set;
    const auto face = [&](uint32_t index) -> void* {
        while (set.faces.size() <= index) set.faces.push_back(FaceAt(style.font, set.faces.size()));
        return set.faces[index] ? set.faces[index]->Native() : nullptr;
    };
    if (!face(0)) return Fail(Code::Unsupported, "there is no text module");
    const TextRequest request{.text = marked.text,
                              .wrapWidth = style.wrapWidth / style.size,
                              .align = style.pivot.x,
                              .language = language,
                              .boldEdges = marked.boldEdges,
                              .face = face,
                              .map = map};
    XG_TRY(Check(set.faces[0]->Shaper().layOut(&request, &layout)));

    set.size = layout.size;
    for (size_t index = 0; index < layout.glyphs.size(); ++index) {
        const auto [faceIndex, offset] = layout.sources[index];
        const bool isIcon = faceIndex == GlyphSource::kIcon;
        set.glyphs.push_back({isIcon ? nullptr : set.faces[faceIndex].get(), layout.glyphs[index].glyph,
                              layout.glyphs[index].position, marked.ColorAt(offset),
                              isIcon ? marked.IconAt(offset) : AssetRef<Texture>()});
    }
    return set;
}

Result<std::shared_ptr<const SetText>> Typesetter::Set(StringView text, const TextStyle& style,
                                                       const TextEffects& effects) {
    key.assign(text.data(), text.size());
    AppendBytes(key, style.font.id);
    AppendBytes(key, Vec2{style.wrapWidth / style.size, style.pivot.x});
    AppendBytes(key, effects.markup);
    AppendBytes(key, effects.bold);
    if (const auto found = remembered.find(key); found != remembered.end()) {
        found->second.isInUse = true;
        if (IsCurrent(*found->second.text, style.font)) return found->second.text;
    }

    MarkedText marked = effects.markup ? ParseMarkup(text) : MarkedText{.text = std::string(text)};
    if (effects.bold) marked.boldEdges = {0};
    XG_TRY_ASSIGN(SetText laidOut, LayOut(marked, style, nullptr));
    auto set = std::make_shared<const SetText>(std::move(laidOut));
    if (rememberedBytes > kMostRememberedBytes) Forget();
    rememberedBytes += BytesOf(key, *set);
    remembered[key] = {set};
    return set;
}

Result<> Typesetter::Map(StringView text, const TextStyle& style, TextMap& map) {
    XG_TRY(LayOut({.text = std::string(text)}, style, &map));
    map.size *= style.size;
    map.lineHeight *= style.size;
    for (TextCell& cell : map.cells)
        for (float* length : {&cell.before, &cell.after, &cell.top}) *length *= style.size;
    return {};
}

bool Typesetter::CanDraw(StringView text, AssetRef<Font> font) {
    const Result<SetText> set = LayOut({.text = std::string(text)}, {.font = font}, nullptr);
    return set && std::ranges::none_of(set->glyphs, [](const SetGlyph& one) { return one.face && one.glyph == 0; });
}

void Typesetter::SetFallbacks(Span<const AssetRef<Font>> fonts) {
    if (std::ranges::equal(fonts, fallbacks)) return;
    fallbacks.assign(fonts.begin(), fonts.end());
    Forget();
}

void Typesetter::SetLanguage(StringView name) {
    if (name == language.View()) return;
    language = name;
    Forget();
}

void Typesetter::EndFrame() {
    std::erase_if(remembered, [](const auto& entry) { return !entry.second.isInUse; });
    rememberedBytes = 0;
    for (auto& [text, entry] : remembered) {
        entry.isInUse = false;
        rememberedBytes += BytesOf(text, *entry.text);
    }
}

void Typesetter::Forget() {
    remembered.clear();
    rememberedBytes = 0;
}

} // namespace xg::render
