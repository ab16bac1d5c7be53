#include "store.h"

#include <xg/base/log.h>
#include <xg/platform/path.h>

#include <algorithm>

namespace xg::data {
namespace {

/// No description is kept, since a reload of the game's code may free it.
std::string KeyOf(const DataRequest& request) {
    String key = request.asRows ? "rows" : "one";
    for (const TypeDesc* type = request.type; type; type = type->element ? &*type->element : nullptr)
        key += Format(" {} {}", type->kind, type->name);
    return std::string(key.View());
}

bool NeedsPools(const TypeDesc& type, std::vector<const TypeDesc*>& seen) {
    if (type.kind == Kind::Text || type.kind == Kind::List) return true;
    if (std::ranges::count(seen, &type) > 0) return false;
    seen.push_back(&type);
    if (type.element && NeedsPools(*type.element, seen)) return true;
    return std::ranges::any_of(type.fields, [&](const FieldDesc& field) { return NeedsPools(*field.type, seen); });
}

Result<FileWatcher> Watch(StringView folder) {
    XG_TRY_ASSIGN(FileWatcher watcher, FileWatcher::Create());
    XG_TRY(watcher.Add(folder));
    return watcher;
}

} // namespace

void Store::Open(StringView folder, bool watch) {
    const std::lock_guard lock(mutex);
    if (std::exchange(isOpen, true)) return;
    root = folder;
    shouldWatch = watch;
}

Result<Store::File*> Store::Find(StringView name) {
    const String inside = NormalizePath(name);
    // Backslashes and drives are refused everywhere, so that a name means the same on every system.
    const bool isPlain = !name.Contains("\\") && !name.Contains(":") && !name.Contains({"", 1});
    if (!isPlain || IsAbsolutePath(inside) || inside.View().StartsWith("../"))
        return Fail(Code::InvalidArgument, "\"{}\" is not a path inside assets/, with forward slashes", name);
    if (!IsDataFile(inside)) return Fail(Code::Unsupported, "\"{}\" is not a .json, .csv or .tsv file", name);

    // Watching starts before reading, so that no change falls between the two.
    if (std::exchange(shouldWatch, false)) {
        if (Result<FileWatcher> started = Watch(root)) {
            watcher = std::move(*started);
        } else {
            LogWarning("data files will not reload: {}", started.Message());
        }
    }
    const String path = JoinPath(root, inside);
    File& file = files[AbsolutePath(path).c_str()];
    if (!file.current) file.current = std::make_shared<Document>(path, settings);
    return &file;
}

void Store::Note(File& file, const Problems& problems) {
    for (const Error& problem : problems.list) {
        if (!file.told.emplace(problem.message.c_str()).second) continue;
        file.noted.push_back(problem);
        if (problem.code == Code::Ok) LogWarning("{}", problem.message);
    }
}

void Store::Refuse(File& file, const std::string& key, StringView why) {
    if (std::exchange(file.refusals[key], why).View() == why) return;
    LogError("{}; keeping what was loaded", why);
    refusalsChanged = true;
}

Result<std::vector<DynamicObject>> Store::Load(const DataRequest& request) {
    if (std::vector<const TypeDesc*> seen; request.pools == PoolsId() && NeedsPools(*request.type, seen))
        return Fail(Code::InvalidArgument,
                    "{}: {} has a Text or a List, which last only while a component or a field holds them; give data "
                    "strings and arrays",
                    request.file, request.type->name);
    const std::lock_guard lock(mutex);
    XG_TRY_ASSIGN(File * file, Find(request.file));
    Problems problems = file->current->syntax;
    std::vector<DynamicObject> values = file->current->Read(request, problems);
    Note(*file, problems);
    const std::string key = KeyOf(request);
    if (!problems.HasErrors()) {
        if (watcher) file->lastGood[key] = file->current;
        refusalsChanged |= file->refusals.erase(key) > 0;
        return values;
    }

    const auto good = file->lastGood.find(key);
    if (good == file->lastGood.end()) return problems.Failure();
    Problems earlier = good->second->syntax;
    values = good->second->Read(request, earlier);
    if (earlier.HasErrors()) return problems.Failure();
    Refuse(*file, key, problems.Failure().message);
    return values;
}

bool Store::HasRows(StringView name) {
    const std::lock_guard lock(mutex);
    const Result<File*> file = Find(name);
    return file && (*file)->current->HasRows();
}

std::vector<Error> Store::Findings() {
    const std::lock_guard lock(mutex);
    std::vector<Error> all;
    for (const auto& [path, file] : files) all.insert(all.end(), file.noted.begin(), file.noted.end());
    return all;
}

void Store::Poll(String& changed, String& errors) {
    const std::lock_guard lock(mutex);
    if (!watcher) return;
    const Result<> polled = watcher->Poll([&](StringView path) {
        const auto found = files.find(std::string(path));
        if (found == files.end()) return;
        File& file = found->second;
        Version read = std::make_shared<Document>(file.current->syntax.file, settings);
        const bool wasSound = !file.current->syntax.HasErrors();
        if (read->syntax.HasErrors()) return Refuse(file, {}, read->syntax.Failure().message);
        refusalsChanged = true;
        file.refusals.erase(std::string());
        if (wasSound && read->HasSameBytes(*file.current)) return;

        if (changed.empty())
            for (auto& [name, other] : files) other.spare.reset();
        file.spare = std::move(read);
        file.refusals.clear();
        file.told.clear();
        file.noted.clear();
        (changed += changed.empty() ? "" : ", ") += path.Slice(AbsolutePath(root).size() + 1);
    });
    if (!polled) LogWarning("changes to data files may be missed: {}", polled.Message());

    if (!std::exchange(refusalsChanged, false)) return;
    errors.Clear();
    for (const auto& [path, file] : files)
        for (const auto& [key, why] : file.refusals) (errors += errors.empty() ? "" : "\n") += why;
}

void Store::Swap() {
    const std::lock_guard lock(mutex);
    for (auto& [path, file] : files)
        if (file.spare) std::swap(file.current, file.spare);
}

} // namespace xg::data
