// What is known of the displays and the keyboard. It is asked of SDL once, and again after it has changed.
#pragma once

#include "desktop_thread.h"

#include <platform/internal/machine.h>

#include <SDL3/SDL_video.h>

#include <atomic>
#include <mutex>

namespace xg::sdl {

template <class T>
class DesktopFact {
public:
    explicit DesktopFact(T (*reader)()) : read(reader) {}

    void Forget() { isStale = true; }

    /// Returns what use(fact) does. Not for the desktop's thread.
    template <class Use>
    auto With(Use use) {
        const std::lock_guard lock(mutex);
        if (isStale.exchange(false)) Run([&] { value = read(); });
        return use(value);
    }

private:
    T (*read)();
    std::atomic<bool> isStale = true;
    std::mutex mutex;
    T value;
};

// On the desktop's thread.

void ForgetDisplays();
void ForgetKeyboard();
Result<> Place(SDL_Window* window, const internal::Placement& placement);

} // namespace xg::sdl
