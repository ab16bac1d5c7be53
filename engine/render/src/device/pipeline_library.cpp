#include "pipeline_library.h"

#include <xg/tasks/profile.h>

#include <algorithm>
#include <chrono>

namespace xg::gpu {
namespace {

/// A device takes over the thread of one that has closed. With a new thread each time, the drivers' threads would move
/// from one of glibc's heaps to the next, and leave each at its largest.
class IdleCompilers {
public:
    /// Never destroyed, since threads cannot be joined safely while a program exits.
    static IdleCompilers& Get() {
        static IdleCompilers& all = *new IdleCompilers;
        return all;
    }

    std::unique_ptr<JobThread> Take() {
        const std::lock_guard lock(mutex);
        if (idle.empty()) return std::make_unique<JobThread>("xge pipelines");
        std::unique_ptr<JobThread> taken = std::move(idle.back());
        idle.pop_back();
        return taken;
    }

    void Return(std::unique_ptr<JobThread> thread) {
        const std::lock_guard lock(mutex);
        idle.push_back(std::move(thread));
    }

private:
    std::mutex mutex;
    std::vector<std::unique_ptr<JobThread>> idle;
};

} // namespace

PipelineLibrary::PipelineLibrary(const backend::Table& table, const DeviceAbilities& deviceAbilities,
                                 StringView identity)
    : api(table), abilities(deviceAbilities) {
    if (identity.empty()) return;
    file = std::make_unique<PipelineFile>(identity);
    for (const std::vector<uint8_t>& stored : file->Recipes()) {
        std::unique_ptr<PipelineRecipe> recipe = PipelineRecipe::Decode(stored, file->Shaders());
        if (!recipe) continue;
        Entry& entry = entries[PipelineRecipe::KeyOf(recipe->Desc())];
        if (entry.recipe) continue;
        entry.recipe = std::move(recipe);
        Start(entry);
    }
}

PipelineLibrary::~PipelineLibrary() {
    {
        const std::lock_guard lock(mutex);
        isStopping = true;
    }
    changed.notify_all();
    if (compiler) {
        (void)compiler->Finish();
        IdleCompilers::Get().Return(std::move(compiler));
    }
    for (const auto& [key, entry] : entries)
        if (entry.native) api.release(api.self, backend::ObjectKind::Pipeline, entry.native);
    if (file) file->Write();
}

PipelineLibrary::Entry& PipelineLibrary::Want(const PipelineDesc& desc) {
    const uint64_t key = PipelineRecipe::KeyOf(desc);
    Entry& entry = entries[key];
    const bool isNew = !entry.recipe;
    if (isNew) entry.recipe = std::make_unique<PipelineRecipe>(desc);
    if (file && entry.lastWanted == 0) file->SaveRecipe(key, entry.recipe->Encode(file->Shaders()));
    entry.lastWanted = ++wantCount;
    if (isNew) Start(entry);
    return entry;
}

void PipelineLibrary::Start(Entry& entry) {
    ++madeCount;
    const bool isElsewhere = HasCompiler();
    if (!isElsewhere) Make(entry);
    const std::lock_guard lock(mutex);
    entry.isDone = !isElsewhere;
    if (!isElsewhere) return;
    queue.push_back(&entry);
    ++unfinished;
    changed.notify_all();
}

bool PipelineLibrary::HasCompiler() {
    if (!api.enterCompiler) return false;
    if (!compiler) {
        compiler = IdleCompilers::Get().Take();
        compiler->Start([this] {
            Serve();
            return Code::Ok;
        });
    }
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return compilerWorks.has_value(); });
    return compilerWorks == true;
}

void PipelineLibrary::PutFirst(Entry& entry) {
    if (const auto waiting = std::ranges::find(queue, &entry); waiting != queue.end()) {
        queue.erase(waiting);
        queue.push_front(&entry);
    }
}

bool PipelineLibrary::Hurry(const PipelineDesc& desc) {
    Entry& entry = Want(desc);
    const std::lock_guard lock(mutex);
    PutFirst(entry);
    return entry.isDone;
}

Result<PipelineLibrary::Entry*> PipelineLibrary::Acquire(const PipelineDesc& desc) {
    Entry& entry = Want(desc);
    std::unique_lock lock(mutex);
    PutFirst(entry);
    changed.wait(lock, [&] { return entry.isDone; });
    if (!entry.native) {
        // It is forgotten, since the cause may pass, as a lack of memory does.
        const Error failure = Fail(entry.failure.code, "pipeline '{}': {}", desc.name, entry.failure.message);
        entries.erase(PipelineRecipe::KeyOf(desc));
        return failure;
    }
    ++entry.users;
    return &entry;
}

void PipelineLibrary::WaitForAll() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return unfinished == 0; });
}

std::vector<backend::Pipeline*> PipelineLibrary::TakeSurplus() {
    constexpr size_t kMostUnused = 1024;
    if (entries.size() <= kMostUnused) return {};
    std::vector<std::pair<uint64_t, uint64_t>> agesAndKeys;
    const std::lock_guard lock(mutex);
    for (const auto& [key, entry] : entries)
        if (entry.users == 0 && entry.isDone) agesAndKeys.emplace_back(entry.lastWanted, key);
    if (agesAndKeys.size() <= kMostUnused) return {};
    std::ranges::sort(agesAndKeys);
    agesAndKeys.resize(agesAndKeys.size() - kMostUnused / 2);
    std::vector<backend::Pipeline*> surplus;
    for (const auto& [age, key] : agesAndKeys) {
        if (backend::Pipeline* native = entries[key].native) surplus.push_back(native);
        entries.erase(key);
    }
    return surplus;
}

void PipelineLibrary::Make(Entry& entry) const {
    XG_ZONE("Make a pipeline");
    const auto make = [&]() -> Result<> {
        XG_TRY_ASSIGN(entry.native, entry.recipe->Make(api, abilities, file ? &file->Code() : nullptr, entry.needs));
        return {};
    };
    entry.failure = Check(Guard(make)).GetError();
}

void PipelineLibrary::Serve() {
    // A game that crashes or is killed still keeps what it made, once it has made nothing for this long.
    constexpr std::chrono::seconds kQuiet{2};
    xg_profile_name_thread("Pipelines");
    const bool works = api.enterCompiler(api.self) == Code::Ok;
    std::unique_lock lock(mutex);
    compilerWorks = works;
    changed.notify_all();
    if (!works) return;

    const auto isWanted = [&] { return isStopping || !queue.empty(); };
    for (changed.wait(lock, isWanted); !isStopping; changed.wait(lock, isWanted)) {
        Entry& entry = *queue.front();
        queue.pop_front();
        lock.unlock();
        Make(entry);
        lock.lock();
        entry.isDone = true;
        --unfinished;
        changed.notify_all();
        if (!file || changed.wait_for(lock, kQuiet, isWanted)) continue;
        lock.unlock();
        file->Write();
        lock.lock();
    }
    lock.unlock();
    api.leaveCompiler(api.self);
}

} // namespace xg::gpu
