#include "resources/texture_uploads.h"

#include <platform/internal/mapped_pages.h>

namespace xg::render {
namespace {

using internal::TextureForm;

gpu::Format FormatOf(const Texture& texture, TextureForm form) {
    const bool isColor = texture.format == PixelFormat::Rgba8Srgb;
    if (form == TextureForm::Bc5) return gpu::Format::Bc5;
    if (IsCompressed(form)) return isColor ? gpu::Format::Bc7Srgb : gpu::Format::Bc7;
    return isColor ? gpu::Format::Rgba8Srgb : gpu::Format::Rgba8;
}

gpu::TextureDesc DescribeCopy(const Texture& texture, TextureForm form, AssetId name) {
    return {.format = FormatOf(texture, form),
            .width = texture.width,
            .height = texture.height,
            .mips = texture.mipCount,
            .name = xg_asset_id_name(name)};
}

std::vector<uint8_t> SpreadIfWanted(const Texture& texture, TextureForm form) {
    return form == TextureForm::Spread ? internal::SpreadColors(texture) : std::vector<uint8_t>();
}

} // namespace

TextureUploads::TextureUploads(gpu::DeviceRef owner, bool keepsToBudget)
    : device(owner), hasBudget(keepsToBudget && owner.Abilities().mipStates) {}

void TextureUploads::BeginFrame() {
    bytesLeft = kBytesInAFrame;
    while (!unfinished.empty() && bytesLeft > 0) {
        Upload& upload = unfinished.front();
        const std::shared_ptr<TextureCopy> copy = upload.copy.lock();
        const bool isWanted = copy && upload.IsCurrent();
        if (isWanted) Send(upload, *copy, bytesLeft);
        if (!isWanted || copy->firstMip == 0) unfinished.pop_front();
    }
}

void TextureUploads::Finish(TextureCopy& copy) {
    for (Upload& upload : unfinished)
        if (upload.copy.lock().get() == &copy && upload.IsCurrent()) Send(upload, copy, UINT64_MAX);
}

std::shared_ptr<TextureCopy> TextureUploads::CopyWhole(const Texture& texture, TextureForm form, AssetId name) {
    const std::vector<uint8_t> spread = SpreadIfWanted(texture, form);
    gpu::TextureDesc desc = DescribeCopy(texture, form, name);
    desc.data = spread.empty() ? StoredBytes(texture, form) : Bytes(spread);
    auto copy = std::make_shared<TextureCopy>(TextureCopy{MakeTexture(device, desc), 0, desc.data.size()});
    bytesLeft -= Min(bytesLeft, copy->bytes);
    internal::ReleaseMappedPages(StoredBytes(texture, form));
    return copy;
}

std::shared_ptr<TextureCopy> TextureUploads::Start(const Handle<const Texture>& source, TextureForm form, AssetId name,
                                                   bool mayWait) {
    constexpr uint32_t kLargestSideAtOnce = 64;
    const Texture& texture = *source;
    const uint64_t bytes = StoredBytes(texture, form).size();
    uint32_t smallMip = 0;
    while (Max(texture.MipWidth(smallMip), texture.MipHeight(smallMip)) > kLargestSideAtOnce) ++smallMip;
    if (!hasBudget || !mayWait || bytes <= bytesLeft || smallMip == 0 || smallMip >= texture.mipCount)
        return CopyWhole(texture, form, name);

    gpu::TextureDesc desc = DescribeCopy(texture, form, name);
    desc.unfilled = true;
    auto copy = std::make_shared<TextureCopy>(TextureCopy{MakeTexture(device, desc), texture.mipCount, bytes});
    if (!copy->texture) return copy;
    unfinished.push_back({copy, source, source.Status().version, form, SpreadIfWanted(texture, form)});
    Send(unfinished.back(), *copy, bytes - MipOffset(texture, form, smallMip));
    return copy;
}

void TextureUploads::Send(Upload& upload, TextureCopy& copy, uint64_t allowed) {
    const Texture& texture = *upload.source;
    const Bytes stored = StoredBytes(texture, upload.form),
                bytes = upload.spread.empty() ? stored : Bytes(upload.spread);
    const gpu::Format format = FormatOf(texture, upload.form);
    const uint32_t side = gpu::BlockSide(format);
    while (copy.firstMip > 0 && allowed > 0) {
        const uint32_t mip = copy.firstMip - 1, width = texture.MipWidth(mip), height = texture.MipHeight(mip);
        const uint64_t rowBytes = gpu::PackedBytes(format, width, 1);
        const uint32_t rowsLeft = gpu::BlocksAcross(format, height) - upload.nextRow;
        const auto rows = static_cast<uint32_t>(Clamp<uint64_t>(allowed / rowBytes, 1, rowsLeft));
        const uint32_t top = upload.nextRow * side;
        const Bytes strip =
            bytes.Slice(MipOffset(texture, upload.form, mip) + upload.nextRow * rowBytes, rows * rowBytes);
        device.Update(copy.texture.Get(), {0, top, width, Min(rows * side, height - top), mip}, strip);

        allowed -= Min<uint64_t>(allowed, strip.size());
        bytesLeft -= Min<uint64_t>(bytesLeft, strip.size());
        upload.nextRow = rows == rowsLeft ? 0 : upload.nextRow + rows;
        if (rows == rowsLeft) --copy.firstMip;
    }
    if (copy.firstMip == 0) internal::ReleaseMappedPages(stored);
}

} // namespace xg::render
