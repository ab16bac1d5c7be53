#include "player_store.h"

#include <xg/base/log.h>
#include <xg/platform/system.h>

namespace xg::runtime {

void PlayerStore::Open(StringView file, bool leaveDiskAlone) {
    path = file;
    leavesDiskAlone = leaveDiskAlone;
}

const PlayerValues& PlayerStore::Values() {
    if (std::exchange(isRead, true)) return values;
    PlayerFile file = PlayerFile::Read(path);
    values = std::move(file.values);
    if (file.state == PlayerFile::State::Recovered) {
        LogWarning("the player's data is taken from its copy: {}", file.problem.message);
        hasChanged = !leavesDiskAlone; // so that there are two again
    } else if (file.problem.code != Code::Ok) {
        LogWarning("the player's data cannot be read, and is kept as it is: {}", file.problem.message);
    }
    return values;
}

void PlayerStore::Set(StringView key, StringView json) {
    const std::string name(key);
    const auto found = Values().find(name);
    if ((found == values.end() ? StringView() : StringView(found->second)) == json) return;
    values.erase(name);
    if (!json.empty()) values.emplace(name, std::string(json));
    if (leavesDiskAlone) return;
    unwritten.insert(name);
    hasChanged = true;
}

bool PlayerStore::IsDue() const { return hasChanged && NowSeconds() >= nextWrite; }

void PlayerStore::Write(WriteQueue& queue, WriteQueue::Done done) {
    constexpr double kSecondsBetweenWrites = 1;
    nextWrite = NowSeconds() + kSecondsBetweenWrites;
    hasChanged = false;
    const std::set<std::string> keys = std::exchange(unwritten, {});
    queue.Add([file = path, all = values, keys]() -> Code { return UpdatePlayerFile(file, all, keys).GetError(); },
              [this, keys, tell = std::move(done)](const Error& outcome) {
                  if (outcome.code != Code::Ok) unwritten.insert(keys.begin(), keys.end());
                  tell(outcome);
              });
}

} // namespace xg::runtime
