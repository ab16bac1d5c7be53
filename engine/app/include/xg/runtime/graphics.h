// The renderer's settings as a game's modules use them. See docs/first-person.md.
#pragma once

#include <xg/reflect/binary.h>
#include <xg/render/settings.h>

namespace xg {
enum class GraphicsId : uint64_t {};
} // namespace xg

// RenderSettings cross in the binary form, so either side may know more fields than the other.
XG_API xg::Code xg_graphics_settings(xg::GraphicsId graphics, xg::Array<uint8_t>* settings);
XG_API xg::Code xg_graphics_set_settings(xg::GraphicsId graphics, xg::Bytes settings);
XG_API xg::Code xg_graphics_set_quality(xg::GraphicsId graphics, xg::Quality quality);
XG_API xg::Code xg_graphics_backend(xg::GraphicsId graphics, xg::String* name);
XG_API xg::Code xg_graphics_set_layer_opacity(xg::GraphicsId graphics, xg::StringView layer, float opacity);

namespace xg {

/// How this machine draws the game. Loading, rewinding and replaying change none of it.
XG_STRUCT(unregistered) class Graphics {
public:
    explicit Graphics(GraphicsId graphics) : id(graphics) {}

    /// The settings in use. They are recorded input.
    XG_METHOD() Result<RenderSettings> Settings() const {
        Array<uint8_t> bytes;
        XG_TRY(xg_graphics_settings(id, &bytes));
        return FromBinary<RenderSettings>(bytes);
    }
    /// Draws with these from the next frame on. Values out of range are clamped.
    XG_METHOD() Result<> SetSettings(const RenderSettings& settings) {
        XG_TRY_ASSIGN(const Array<uint8_t> bytes, ToBinary(settings));
        return Check(xg_graphics_set_settings(id, bytes));
    }
    /// Replaces all the settings with those that the quality stands for.
    XG_METHOD() Result<> SetQuality(Quality quality) { return Check(xg_graphics_set_quality(id, quality)); }

    /// The renderer's name, such as "vulkan" or "none". It is recorded input.
    XG_METHOD() Result<String> Backend() const {
        String name;
        XG_TRY(xg_graphics_backend(id, &name));
        return name;
    }
    /// Fades a render layer, such as "sky" or "2d": 0 hides it, and 1 shows it whole.
    XG_METHOD() Result<> SetLayerOpacity(StringView layer, float opacity) {
        return Check(xg_graphics_set_layer_opacity(id, layer, opacity));
    }

private:
    GraphicsId id;
};

} // namespace xg

#include <xg/runtime/graphics.generated.h>
