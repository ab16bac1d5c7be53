// Fonts, opened in the text module.
#pragma once

#include <xg/assets/library.h>
#include <xg/platform/module.h>
#include <xg/render/text_shaper.h>

#include <memory>
#include <unordered_map>

namespace xg::render {

class Typeface {
public:
    static Result<std::shared_ptr<Typeface>> Open(Bytes file);
    ~Typeface();

    const TextShaper& Shaper() const { return *shaper; }
    void* Native() const { return face; }
    Result<> Rasterize(uint32_t glyph, uint32_t pixelsPerEm, float shift, GlyphBitmap& bitmap) const {
        return Check(shaper->rasterize(face, glyph, pixelsPerEm, shift, &bitmap));
    }

    /// Unlike an address, it is never used again for another face.
    uint32_t serial = 0;

private:
    Module module;
    const TextShaper* shaper = nullptr;
    void* face = nullptr;
};

class Typefaces {
public:
    explicit Typefaces(AssetLibraryRef fonts) : library(fonts) {}

    /// Follows reloads. Null where there is no text module, which is logged once.
    const std::shared_ptr<Typeface>& Get(AssetRef<Font> font);

private:
    struct Entry {
        Handle<const Font> source;
        uint32_t version = 0;
        std::shared_ptr<Typeface> face;
    };

    AssetLibraryRef library;
    std::unordered_map<AssetId, Entry> entries;
};

} // namespace xg::render
