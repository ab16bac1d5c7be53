// Saving a game, and all else that is written while it plays on.
#include "../game.h"
#include "saved_state.h"
#include "thumbnail.h"

#include <xg/base/log.h>
#include <xg/runtime/outcomes.h>
#include <xg/tasks/profile.h>

#include <chrono>

namespace xg::runtime {
namespace {

int64_t NanosecondsSince1970() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return Max<int64_t>(std::chrono::duration_cast<std::chrono::nanoseconds>(now).count(), 0);
}

/// Empty when nothing has been drawn, which is no reason not to save.
Image LatestFrame(const Renderer& renderer) {
    constexpr double kPatienceSeconds = 0.25; // a covered window may keep the device for any time
    if (renderer.Backend() == "none" || !renderer.WaitForFrame(kPatienceSeconds)) return {};
    Result<Image> frame = renderer.Screenshot();
    return frame ? std::move(*frame) : Image();
}

} // namespace

Result<Function<Code()>> Game::BeginSave(const SaveRequest& request) {
    XG_ZONE("Save");
    XG_TRY_ASSIGN(CapturedState captured, CaptureState(*this));
    internal::SaveHeader header{.playTime = static_cast<double>(scripts->TickCount()) / project.config.tickRate,
                                .summary = request.summary};
    // Any other file has only what follows from the state, so that equal states give equal files.
    const String path = request.path.empty() ? request.path : AbsolutePath(request.path);
    const bool isSlot = data.SlotOf(path) != path;
    if (isSlot) header.time = latestSaveTime = Max(NanosecondsSince1970(), latestSaveTime + 1);
    Image frame = !isSlot || !request.thumbnail ? Image() : heldFrame ? *heldFrame : LatestFrame(renderer);
    ++saveCount;

    return Function<Code()>([store = &saves, path, isSlot, header, state = std::move(captured),
                             frame = std::move(frame)]() mutable -> Code {
        XG_TRY_ASSIGN(const Array<uint8_t> encoded, EncodeState(state));
        const Thumbnail picture = Shrink(frame);
        header.thumbnailWidth = picture.width;
        header.thumbnailHeight = picture.height;
        XG_TRY_ASSIGN(Array<uint8_t> file, internal::PackSave(header, picture.rgb, encoded));
        return store->Write(path, std::move(file), isSlot).GetError();
    });
}

Code Game::Save(const SaveRequest& request) {
    XG_TRY_ASSIGN(const Function<Code()> write, BeginSave(request));
    FinishWrites();
    XG_TRY(write());
    data.NoteOrigin();
    return Code::Ok;
}

Code Game::RequestSave(const SaveRequest& request) {
    std::unique_lock lock(waitingLock);
    const bool isFromModule = runningModules;
    lock.unlock();
    if (!isFromModule) return Save(request);

    const auto announce = [this, slot = data.SlotOf(request.path)](const Error& outcome) {
        if (!isClosing) TellModules(GameSaved{outcome.code == Code::Ok, outcome.message, slot});
    };
    const auto begin = [this, request, announce]() -> Code {
        XG_TRY_ASSIGN(Function<Code()> write, BeginSave(request));
        writes.Add(std::move(write), [this, announce](const Error& outcome) {
            if (outcome.code != Code::Ok) LogError("{}", outcome.message);
            data.NoteOrigin();
            announce(outcome);
        });
        return Code::Ok;
    };
    return WhenIdle(begin, [this, announce](const Error& outcome) {
        if (outcome.code == Code::Ok) return;
        FinishWrites(); // so that the outcomes come in the order of the requests
        announce(outcome);
    });
}

void Game::HoldThumbnail(bool held) {
    if (!held) heldFrame.reset();
    if (held && !IsReplaying()) heldFrame = LatestFrame(renderer);
}

SaveStore& Game::Saves() {
    writes.Wait();
    return saves;
}

void Game::WritePlayerData() {
    if (IsReplaying()) return;
    playerData.Write(writes, [this](const Error& outcome) {
        data.NoteOrigin();
        if (outcome.code == Code::Ok) return;
        LogError("the player's data is not written: {}", outcome.message);
        if (!isClosing) TellModules(RequestFailed{"PlayerData", outcome.message});
    });
}

void Game::CollectWrites() {
    if (IsReplaying()) return;
    // A run that keeps to no clock must go the same way each time, and a last tick is the last chance to hear.
    const bool hurries = options.headless && hooks.GetPacing().tiedTo.empty();
    if (hurries || ticksRun + 1 == options.ticks) writes.Wait();
    writes.Collect();
}

void Game::FinishWrites() {
    writes.Wait();
    writes.Collect();
}

void Game::FinishAllWrites() {
    FinishWrites();
    if (playerData.HasUnwritten()) WritePlayerData();
    FinishWrites();
}

} // namespace xg::runtime
