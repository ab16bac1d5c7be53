// Writes files one after another, off the thread that ticks. Only that thread uses the queue.
#pragma once

#include <xg/base/function.h>
#include <xg/base/result.h>

#include <deque>
#include <future>

namespace xg::runtime {

class WriteQueue {
public:
    using Done = Function<void(const Error& outcome)>;

    WriteQueue() = default;
    WriteQueue(const WriteQueue&) = delete;
    WriteQueue& operator=(const WriteQueue&) = delete;
    ~WriteQueue() { Wait(); }

    /// Collect calls `done`, and destroys both. It first waits if the disk has fallen far behind.
    void Add(Function<Code()> work, Done done);
    /// Afterwards nothing is being written.
    void Wait() const;
    /// Reports the work that has finished, in order.
    void Collect();
    bool empty() const { return jobs.empty(); }

private:
    struct Job {
        std::unique_ptr<Function<Code()>> work;
        Done done;
        std::shared_future<Error> outcome;
    };

    std::deque<Job> jobs;
};

} // namespace xg::runtime
