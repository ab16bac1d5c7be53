#include "formats.h"

#include <algorithm>
#include <memory>

#ifdef XGE_HAS_STB
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition) ((void)0) // a damaged file must not stop the program
#include <stb_image.h>
#endif

namespace xg::importer {
namespace {

constexpr size_t kTgaHeaderSize = 18;

} // namespace

bool MayBeTga(Bytes file) {
    if (file.size() < kTgaHeaderSize) return false;
    const int hasPalette = file[1], kind = file[2] & ~8; // 8 means run lengths
    return hasPalette <= 1 && kind >= 1 && kind <= 3;
}

#ifdef XGE_HAS_STB
namespace {

/// stb takes the bytes past a file's end for zeros. Feeding it by hand shows when it asks for them.
struct Feed {
    Bytes rest;
    const char* readAhead = nullptr; ///< stb's own buffer, which it may fill only in part
    bool ranOut = false;

    static int Read(void* user, char* out, int wanted) {
        Feed& feed = *static_cast<Feed*>(user);
        if (!feed.readAhead) feed.readAhead = out;
        const Bytes given = feed.rest.Slice(0, static_cast<size_t>(wanted));
        const auto size = static_cast<int>(given.size());
        feed.ranOut |= size < wanted && (size == 0 || out != feed.readAhead);
        std::copy(given.begin(), given.end(), out);
        feed.rest = feed.rest.Slice(given.size());
        return size;
    }
    static void Skip(void* user, int count) {
        Feed& feed = *static_cast<Feed*>(user);
        feed.rest = feed.rest.Slice(static_cast<size_t>(count));
    }
    static int IsAtEnd(void* user) { return static_cast<Feed*>(user)->rest.empty(); }
};

/// Does what the header's last byte asks and stb does not.
Picture FinishTga(Picture picture, uint8_t descriptor) {
    constexpr uint8_t kAlphaBits = 0x0F, kRightToLeft = 0x10;
    if ((descriptor & kAlphaBits) == 0) IgnoreEmptyAlpha(picture);
    return Oriented(std::move(picture), descriptor & kRightToLeft ? Orientation::Mirror : Orientation::Upright);
}

} // namespace

Picture DecodeTga(Job& job, Bytes file) {
    int width = 0, height = 0, channels = 0;
    if (!stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, &channels))
        Refuse(Code::InvalidData, "not a valid TGA picture: its header is damaged");
    Picture picture = AllocatePicture(job, static_cast<uint32_t>(width), static_cast<uint32_t>(height), file.size());

    Feed feed{file};
    const stbi_io_callbacks callbacks{Feed::Read, Feed::Skip, Feed::IsAtEnd};
    const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&callbacks, &feed, &width, &height, &channels, 4), stbi_image_free);
    if (!pixels) Refuse(Code::InvalidData, "not a valid TGA picture: {}", stbi_failure_reason());
    if (feed.ranOut) Refuse(Code::InvalidData, "not a valid TGA picture: the file is cut short");
    std::copy_n(pixels.get(), picture.rgba.size(), picture.rgba.data());
    return FinishTga(std::move(picture), file[kTgaHeaderSize - 1]);
}
#else
Picture DecodeTga(Job&, Bytes) {
    Refuse(Code::Unsupported, "this engine was built without stb, so it reads no TGA pictures");
}
#endif

} // namespace xg::importer
