// Every pipeline of a device, each made once, on a thread of its own if the backend allows that.
#pragma once

#include "job_thread.h"
#include "pipeline_file.h"
#include "pipeline_recipe.h"

#include <condition_variable>
#include <deque>
#include <optional>
#include <unordered_map>

namespace xg::gpu {

/// Its methods are for the device's thread.
class PipelineLibrary {
public:
    struct Entry {
        std::unique_ptr<PipelineRecipe> recipe;
        // Only the thread that makes it touches these three, until it is done.
        backend::Pipeline* native = nullptr;
        PipelineNeeds needs;
        Error failure;
        bool isDone = false; ///< under the mutex

        uint32_t users = 0;
        uint64_t lastWanted = 0; ///< zero for one that only an earlier run asked for
    };

    /// With an identity, it starts on the pipelines that earlier runs of that identity asked for.
    PipelineLibrary(const backend::Table& table, const DeviceAbilities& deviceAbilities, StringView identity);
    /// Releases every pipeline, so the GPU must be idle.
    ~PipelineLibrary();
    PipelineLibrary(const PipelineLibrary&) = delete;
    PipelineLibrary& operator=(const PipelineLibrary&) = delete;

    void Prepare(const PipelineDesc& desc) { Want(desc); }
    /// Puts it first in the queue, and says whether it is done.
    bool Hurry(const PipelineDesc& desc);
    /// Waits for it. The entry lasts while it has users.
    Result<Entry*> Acquire(const PipelineDesc& desc);
    void WaitForAll();
    /// When many have no user, forgets the oldest, and gives them to be released.
    std::vector<backend::Pipeline*> TakeSurplus();

    uint64_t MadeCount() const { return madeCount; }
    uint64_t StoredCodeUsed() const { return file ? file->CodeFound() : 0; }

private:
    Entry& Want(const PipelineDesc& desc);
    void Start(Entry& entry);
    void PutFirst(Entry& entry); ///< under the mutex
    bool HasCompiler();
    void Make(Entry& entry) const;
    void Serve();

    const backend::Table& api;
    const DeviceAbilities abilities;
    std::unique_ptr<PipelineFile> file;
    std::unordered_map<uint64_t, Entry> entries;
    uint64_t madeCount = 0, wantCount = 0;

    std::mutex mutex;
    std::condition_variable changed;
    std::deque<Entry*> queue;
    size_t unfinished = 0;
    std::optional<bool> compilerWorks; ///< unknown until its thread has started
    bool isStopping = false;
    std::unique_ptr<JobThread> compiler;
};

} // namespace xg::gpu
