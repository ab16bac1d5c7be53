// Copies textures to the device, so much in each frame.
#pragma once

#include "resources/held.h"

#include <assets/internal/texture_forms.h>
#include <xg/assets/resource_manager.h>

#include <deque>
#include <memory>

namespace xg::render {

/// One form of a texture, on the device.
struct TextureCopy {
    HeldTexture texture;
    uint32_t firstMip = 0; ///< the larger ones have not arrived yet
    uint64_t bytes = 0;
};

class TextureUploads {
public:
    /// A gigabyte a second at 60 frames.
    static constexpr uint64_t kBytesInAFrame = 16 << 20;

    /// With no budget, every copy is whole at once.
    TextureUploads(gpu::DeviceRef owner, bool keepsToBudget);

    /// Spends the new frame's budget on the copies that are not whole.
    void BeginFrame();

    /// With `mayWait`, the copy may have only its smallest mips, and gains the rest as the budget allows.
    std::shared_ptr<TextureCopy> Start(const Handle<const Texture>& source, internal::TextureForm form, AssetId name,
                                       bool mayWait);
    /// Makes a copy whole, whatever that does to the budget: a 2D picture would look wrong in a smaller mip.
    void Finish(TextureCopy& copy);

private:
    struct Upload {
        std::weak_ptr<TextureCopy> copy;
        Handle<const Texture> source;
        uint32_t version = 0;
        internal::TextureForm form{};
        std::vector<uint8_t> spread; ///< the bytes of that one form, which is not stored
        uint32_t nextRow = 0;        ///< of blocks, in the mip before the copy's first

        bool IsCurrent() const { return source.Status().version == version; }
    };

    std::shared_ptr<TextureCopy> CopyWhole(const Texture& texture, internal::TextureForm form, AssetId name);
    /// Sends rows until the copy is whole or `allowed` is spent.
    void Send(Upload& upload, TextureCopy& copy, uint64_t allowed);

    gpu::DeviceRef device;
    bool hasBudget;
    uint64_t bytesLeft = kBytesInAFrame;
    std::deque<Upload> unfinished;
};

} // namespace xg::render
