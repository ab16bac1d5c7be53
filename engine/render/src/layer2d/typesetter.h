// Lays out the texts of a canvas, and remembers them: most are drawn again in the next frame.
#pragma once

#include "markup.h"
#include "typefaces.h"

#include <xg/render/canvas.h>

namespace xg::render {

struct SetGlyph {
    const Typeface* face = nullptr; ///< null for an icon
    uint32_t glyph = 0;
    Vec2 position; ///< in ems from the top left
    std::optional<Color> color;
    AssetRef<Texture> icon;
};

struct SetText {
    std::vector<SetGlyph> glyphs;
    Vec2 size; ///< in ems
    /// Those that the layout looked at, in the order of the search.
    std::vector<std::shared_ptr<Typeface>> faces;
};

class Typesetter {
public:
    explicit Typesetter(AssetLibraryRef library) : typefaces(library) {}

    Result<std::shared_ptr<const SetText>> Set(StringView text, const TextStyle& style, const TextEffects& effects);
    Result<> Map(StringView text, const TextStyle& style, TextMap& map);
    bool CanDraw(StringView text, AssetRef<Font> font);

    void SetFallbacks(Span<const AssetRef<Font>> fonts);
    void SetLanguage(StringView name);
    /// Forgets the texts that have not been asked for since the call before.
    void EndFrame();

private:
    struct Remembered {
        std::shared_ptr<const SetText> text;
        bool isInUse = true;
    };

    /// The text's own font, the fallbacks, the built-in font, and then null.
    std::shared_ptr<Typeface> FaceAt(AssetRef<Font> font, size_t index);
    bool IsCurrent(const SetText& text, AssetRef<Font> font);
    Result<SetText> LayOut(const MarkedText& marked, const TextStyle& style, TextMap* map);
    void Forget();

    Typefaces typefaces;
    std::vector<AssetRef<Font>> fallbacks;
    String language;

    std::unordered_map<std::string, Remembered> remembered;
    size_t rememberedBytes = 0;
    std::string key;   ///< kept for its memory
    TextLayout layout; ///< likewise
};

} // namespace xg::render
