#include "clips.h"

#include <xg/base/log.h>

namespace xg::audio {
namespace {

/// Longer sounds are streamed whether they ask or not: this many frames are 32 MB in stereo.
constexpr int64_t kLongestWhole = 4 << 20;
/// So that a sound that comes and goes is not read and decoded each time.
constexpr double kSecondsHeld = 5;

SharedSamples DecodeWhole(const SharedBytes& file) {
    Result<Decoder> decoder = Decoder::Open(*file);
    if (!decoder) return nullptr;
    std::vector<float> samples(static_cast<size_t>(decoder->Frames() * decoder->Channels()));
    decoder->Read(samples.data(), decoder->Frames());
    return std::make_shared<const std::vector<float>>(std::move(samples));
}

void Read(AssetId sound, Clip& clip) {
    clip.recording = {};
    clip.decoding = {};
    clip.seconds = 0;
    clip.version = clip.held.Version();
    if (clip.version == 0) return;
    const Result<Decoder> decoder = Decoder::Open(clip.held->file);
    if (!decoder) return LogError("{}: {}", xg_asset_id_name(sound), decoder.Message());
    clip.seconds = decoder->Seconds();
    clip.loop = decoder->FindLoop();
    clip.recording = {decoder->Rate(), decoder->Channels(), decoder->Frames()};
}

} // namespace

Recording Clip::Open(bool stream) {
    if (!recording.file)
        recording.file = std::make_shared<const std::vector<uint8_t>>(held->file.begin(), held->file.end());
    if (stream || recording.decoded || recording.frames > kLongestWhole) return recording;
    if (!decoding.valid()) {
        decoding = std::async(std::launch::async, DecodeWhole, recording.file);
    } else if (decoding.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        recording.decoded = decoding.get();
    }
    return recording;
}

Clips::Clips(const AudioDesc& desc) : library(desc.library) {
    if (desc.library != AssetLibraryId()) return;
    library = ownLibrary.emplace(AssetLibraryDesc{.root = desc.root, .useCache = false});
}

Clip& Clips::Get(AssetId sound) {
    Clip& clip = clips[sound];
    clip.lastUsed = now;
    if (clip.held) return clip;
    clip.held = library.Request(AssetRef<Sound>(sound));
    (void)clip.held.Wait(); // the library logs a failure
    const bool isSameAsset = std::exchange(clip.resource, clip.held.Id()) == clip.held.Id();
    if (!isSameAsset || clip.version != clip.held.Version()) Read(sound, clip);
    return clip;
}

void Clips::FollowReloads() {
    const uint64_t revision = library.Revision();
    if (std::exchange(libraryRevision, revision) == revision) return;
    for (auto& [sound, clip] : clips) {
        if (!clip.held || clip.held.Version() == clip.version) continue;
        Read(sound, clip);
        clip.wasReloaded = true;
    }
}

void Clips::ReleaseIdle() {
    for (auto& [sound, clip] : clips) {
        clip.wasReloaded = false;
        // A broken one stays, so that it is logged once and mending its file reloads it.
        if (clip.seconds > 0 && now - clip.lastUsed > kSecondsHeld) clip.held = {};
    }
    std::erase_if(clips, [](const auto& entry) {
        if (entry.second.held) return false;
        ResourceStatus status;
        xg_resource_status(entry.second.resource, &status);
        return status.version == 0;
    });
}

} // namespace xg::audio
