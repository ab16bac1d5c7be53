// The sounds in use: loaded through the asset library, and decoded in the background.
#pragma once

#include "decoder.h"

#include <xg/audio/audio.h>

#include <future>
#include <map>
#include <optional>
#include <vector>

namespace xg::audio {

using SharedBytes = std::shared_ptr<const std::vector<uint8_t>>;
using SharedSamples = std::shared_ptr<const std::vector<float>>;

/// What a voice reads. It is shared, so that a reload frees nothing that the device's thread is reading.
struct Recording {
    int rate = 0, channels = 0;
    int64_t frames = 0;
    SharedBytes file;
    SharedSamples decoded; ///< null for a stream
};

/// It lasts as long as the asset does.
struct Clip {
    /// For a new voice. The first ones are streams, while the whole is decoded on another thread.
    Recording Open(bool stream);

    double seconds = 0; ///< zero when it cannot be read
    Loop loop;          ///< the file's own
    Recording recording;
    std::future<SharedSamples> decoding;

    Handle<const Sound> held; ///< while it plays, and for a while after
    ResourceId resource{};
    uint32_t version = 0;
    double lastUsed = 0;
    bool wasReloaded = false; ///< since the last update
};

class Clips {
public:
    explicit Clips(const AudioDesc& desc);

    /// It waits for the sound, since a source's state depends on its length.
    Clip& Get(AssetId sound);
    void FollowReloads();
    /// Ends an update, and lets go of those that have not been asked for lately.
    void ReleaseIdle();

    AssetLibraryRef library;
    double now = 0; ///< the sum of the updates' seconds

private:
    std::optional<AssetLibrary> ownLibrary;
    uint64_t libraryRevision = 0;
    std::map<AssetId, Clip> clips;
};

} // namespace xg::audio
