// SDL's windows live on a thread of their own. An event loop can be held up for any time, as it is on Windows while a
// title bar is dragged, and a game must tick meanwhile.
#pragma once

#include <xg/base/function.h>
#include <xg/base/result.h>

#include <functional>

namespace xg::sdl {

/// Whether a job may run in the middle of a drag, from inside the event loop.
enum class Timing { AnyTime, AfterDrag };

/// Queues a job, and gives its number. Jobs run in order.
uint64_t Post(std::function<void()> job, Timing timing = Timing::AnyTime);
/// Whether the job has finished, after waiting at most this long for it.
bool Await(uint64_t job, double seconds);
/// Runs the work there, and waits for it.
void Run(FunctionRef<void()> work, Timing timing = Timing::AnyTime);

/// The same, for work that can fail.
template <class Work>
Code Call(Work&& work, Timing timing = Timing::AnyTime) {
    Result<> outcome;
    Run([&] { outcome = Check(Guard(work)); }, timing);
    return outcome.GetError();
}

// For the thread itself.

/// From inside the event loop: runs the jobs that may run there.
void RunJobsDuringDrag();
/// While this holds, a job must not enter the event loop.
bool IsDuringDrag();

} // namespace xg::sdl
