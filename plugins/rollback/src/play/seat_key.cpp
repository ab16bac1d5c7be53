#include "seat_key.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <random>

namespace xg::rollback {

SeatKey::SeatKey(StringView folder, StringView place) {
    std::random_device source;
    for (uint64_t& word : token) {
        const uint64_t high = source();
        word = high << 32 | source() | 1;
    }
    if (folder.empty() || !CreateFolders(folder) || Claim(folder, place, true)) return;
    if (Claim(folder, place, false)) (void)WriteFile(path, AsBytes(token), WriteMode::Cache);
}

/// A file that exists and is not locked was left by a game that did not end.
bool SeatKey::Claim(StringView folder, StringView place, bool wantsUsed) {
    constexpr uint32_t kMostOnOneMachine = 24;
    constexpr StringView kSystem = XG_WINDOWS ? "-windows" : ""; // Wine and Linux do not see each other's locks
    for (uint32_t index = 0; index < kMostOnOneMachine; ++index) {
        const String candidate = JoinPath(folder, Format("{:x}-{}{}", HashName(place), index, kSystem));
        if (IsFile(candidate) != wantsUsed) continue;
        Result<FileLock> taken = FileLock::TryTake(Format("{}.lock", candidate));
        if (!taken) continue;
        const Result<Array<uint8_t>> stored = ReadFile(candidate);
        if (wantsUsed && (!stored || stored->size() != sizeof(token))) continue;
        if (wantsUsed) token = ByteReader(*stored).Fixed<SeatToken>();
        lock.emplace(std::move(*taken));
        path = candidate;
        return true;
    }
    return false;
}

void SeatKey::Discard() {
    if (!lock) return;
    (void)RemovePath(path);
    (void)RemovePath(Format("{}.lock", path));
    lock.reset();
}

} // namespace xg::rollback
