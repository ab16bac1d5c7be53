#pragma once

#include "raw_input_watch.h"

#include <xg/gameplay/settings.h>
#include <xg/runtime/together.h>

#include <map>
#include <mutex>
#include <optional>
#include <vector>

namespace xg::runtime {

class Game;

/// What a Game does differently in ticks that it shares with other machines. It hides this machine from the shared
/// modules, and keeps what they cause outside the state from happening twice.
class Together {
public:
    explicit Together(Game& running) : game(running) {}

    bool IsAlone() const { return stage == TogetherStage::Alone; }
    bool IsPlaying() const { return stage == TogetherStage::Playing; }
    /// While this holds, whatever shared modules can read must be the same on every machine.
    bool IsHidingMachine() const { return isHiding; }
    bool IsInLiveTick() const { return running.has_value(); }
    bool TellsSharedModules() const { return !IsPlaying() || isLead; }
    /// Which of this machine's gamepads that player of a tick holds, if any.
    std::optional<uint32_t> PadOf(uint32_t player) const;

    // Around a tick's phases, and around Inits.
    void BeginTick();
    void EndTick();
    void StartModules(FunctionRef<void()> work);

    bool IsNew(uint64_t key, bool otherwise);
    void WhenConfirmed(Function<void()> effect, bool needsState);

    void SetStage(TogetherStage next);
    Code Tick(const TogetherTick& tick);
    bool NeedsState(uint64_t tick) const;
    void Confirm(uint64_t tick);

    TogetherDriver driver;
    std::vector<Function<Code()>> readers;

private:
    struct Waiting {
        std::vector<Function<void()>> effects;
        bool needsState = false;
    };
    /// A prompt effect. It is an orphan from when its tick is discarded until a later run causes the same.
    struct Caused {
        uint64_t tick = 0;
        bool isOrphan = false;
    };

    void Hide();
    void Show();
    /// Shows shared modules the things below in place of this machine's, or the other way round.
    void Exchange();

    Game& game;
    TogetherStage stage = TogetherStage::Alone;
    std::optional<TogetherTick> running;
    bool isHiding = false, isLead = false;

    RawInputWatch rawInput;
    PlayerSettings otherSettings;
    bool otherHeadless = false, otherAutoplay = false;

    std::mutex effectsLock;
    std::map<uint64_t, Waiting> waiting;    ///< by tick
    std::multimap<uint64_t, Caused> caused; ///< by key
    uint64_t confirmed = 0;
};

} // namespace xg::runtime
