#include "raw_input_watch.h"

#include <xg/base/log.h>

#include <atomic>
#include <utility>

namespace xg::runtime {
namespace {

/// An Input does not know its Engine. Engines that tick at the same time take turns here.
std::atomic<const Input*> watchedInput = nullptr;

bool ReplaceWatchedInput(const Input* from, const Input* to) { return watchedInput.compare_exchange_strong(from, to); }

} // namespace

void RawInputWatch::BeginTick(const Input& ofTick) {
    if (!hasTold && ReplaceWatchedInput(nullptr, &ofTick)) watching = &ofTick;
}

void RawInputWatch::EndTick() {
    if (watching) hasTold = !ReplaceWatchedInput(std::exchange(watching, nullptr), nullptr);
}

void RawInputWatch::NoteRead(const Input& input, StringView method) {
    if (watchedInput.load(std::memory_order_relaxed) != &input || !ReplaceWatchedInput(&input, nullptr)) return;
    LogWarning("a shared module calls Input's {}, but online the keys and the mouse are always idle there, since only "
               "actions are exchanged; bind an action, or read them in a local module and send a message",
               method);
}

} // namespace xg::runtime
