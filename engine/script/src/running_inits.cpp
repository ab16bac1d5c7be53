#include "running_inits.h"

#include <set>
#include <string_view>

namespace xg::runtime {
namespace {

constexpr size_t kMaxDepth = 256;
/// A script's own stack may overflow before kMaxDepth, and the script may even swallow that error. So past this depth,
/// one failed Init or very many new modules also count as a runaway.
constexpr size_t kSuspiciousDepth = 24;
constexpr size_t kMostAddedWhileDeep = 10'000;

} // namespace

Code RunningInits::Admit(StringView name) {
    if (Depth() == kMaxDepth) RunAway(Format("{} Inits are running, one inside another", kMaxDepth));
    if (Depth() >= kSuspiciousDepth && ++addedWhileDeep > kMostAddedWhileDeep)
        RunAway(Format("over {} were added more than {} Inits deep", kMostAddedWhileDeep, kSuspiciousDepth));
    return runaway ? Fail(Code::LimitExceeded, "cannot add {}: {}", name, runaway->message) : Code::Ok;
}

void RunningInits::NoteLimit(StringView cause) {
    if (Depth() > 1) RunAway(cause);
}

void RunningInits::Begin(const Node& node, uint64_t nextId) {
    if (Depth() < kSuspiciousDepth) addedWhileDeep = 0;
    frames.push_back({&node, nextId});
}

std::optional<RunningInits::Runaway> RunningInits::End(const Error& failure) {
    if (failure.code != Code::Ok && Depth() > kSuspiciousDepth)
        RunAway(Format("{} Inits deep, one failed: {}", Depth(),
                       failure.message.View().Slice(0, failure.message.View().Find("\n"))));
    const Node* ended = frames.back().node;
    frames.pop_back();
    return runaway && runaway->culprit == ended ? std::exchange(runaway, {}) : std::nullopt;
}

void RunningInits::RunAway(StringView cause) {
    if (runaway) return;
    // The types in the deeper half of the stack are the ones that recur. Blame the outermost Init of such a type.
    std::set<std::string_view> recurring;
    for (size_t depth = Depth() / 2; depth < Depth(); ++depth) recurring.insert(frames[depth].node->type.name);
    size_t first = 0;
    while (!recurring.contains(frames[first].node->type.name)) ++first;

    constexpr size_t kMostNamed = 4;
    String chain;
    for (size_t depth = first; depth < std::min(Depth(), first + kMostNamed); ++depth)
        chain += Format("{} -> ", frames[depth].node->type.name);
    runaway = Runaway{frames[first].node, frames[first].nextId,
                      Format("Inits add modules without end ({}...): {}", chain, cause)};
}

} // namespace xg::runtime
