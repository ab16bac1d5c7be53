#include "background.h"

namespace xg::runtime {

void BackgroundTask::Finish() {
    const std::lock_guard lock(working);
    if (isDone) return;
    failure = Check(Guard([&] { return Work(); })).GetError();
    isDone = true;
}

void Background::Start(const std::shared_ptr<BackgroundTask>& task) {
    if (!gate) gate = std::make_shared<Gate>();
    const auto job = [entrance = gate, weak = std::weak_ptr(task)] {
        const std::shared_lock lock(entrance->running);
        if (const std::shared_ptr<BackgroundTask> wanted = weak.lock(); wanted && !entrance->isClosed) wanted->Finish();
    };
    if (!pool.Submit(job, {.background = true})) task->Finish();
}

void Background::Stop() {
    const std::shared_ptr<Gate> closing = std::exchange(gate, nullptr);
    if (!closing) return;
    closing->isClosed = true;
    const std::lock_guard lock(closing->running);
}

Result<> AssetTask::Work() {
    const StringView name = xg_asset_id_name(asset);
    if (name.Find(":") < name.Find("/")) return {}; // such as "builtin:cube", which has no file

    // A file lists its main asset first, and that is what a name with no part means.
    const StringView part = name.Contains("#") ? name.Slice(name.Find("#")) : StringView();
    Result<> loaded = Fail(Code::NotFound, "{}: the file has no such part", name);
    bool isFound = false;
    XG_TRY(library.List(name, [&](AssetId listed, auto kind) {
        if (isFound || !StringView(xg_asset_id_name(listed)).EndsWith(part)) return;
        isFound = true;
        ResourceId resource{};
        loaded = Check(xg_assets_acquire(library.Id(), kind, asset, true, &resource));
        held = Handle<const char>(resource);
    }));
    return loaded;
}

} // namespace xg::runtime
