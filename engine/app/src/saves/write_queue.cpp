#include "write_queue.h"

#include <xg/platform/system.h>

namespace xg::runtime {

void WriteQueue::Add(Function<Code()> work, Done done) {
    constexpr size_t kMostUnfinished = 4; // each may hold a copy of the game
    if (jobs.size() >= kMostUnfinished) jobs[jobs.size() - kMostUnfinished].outcome.wait();

    const std::shared_future<Error> earlier = jobs.empty() ? std::shared_future<Error>() : jobs.back().outcome;
    auto owned = std::make_unique<Function<Code()>>(std::move(work));
    std::shared_future<Error> outcome =
        std::async(std::launch::async, [run = owned.get(), before = earlier]() mutable -> Error {
            SetThreadName("xge saves");
            if (before.valid()) std::exchange(before, {}).wait(); // kept, it would keep every earlier one too
            return Check(Guard(*run)).GetError();
        });
    jobs.push_back({std::move(owned), std::move(done), std::move(outcome)});
}

void WriteQueue::Wait() const {
    if (!jobs.empty()) jobs.back().outcome.wait();
}

void WriteQueue::Collect() {
    while (!jobs.empty() && jobs.front().outcome.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        const Job job = std::move(jobs.front());
        jobs.pop_front();
        job.done(job.outcome.get());
    }
}

} // namespace xg::runtime
