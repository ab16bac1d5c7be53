#include "save_store.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <set>

namespace xg::runtime {
namespace {

using internal::SaveFile;

String PreviousOf(StringView path) { return Format("{}.previous", path); }
std::string KeyOf(StringView path) { return std::string(AbsolutePath(path).View()); }

/// Empty when there is nothing worth keeping. A file from a later release is kept.
Array<uint8_t> ReadUndamaged(StringView path) {
    Result<Array<uint8_t>> bytes = ReadFile(path);
    if (!bytes) return {};
    const Result<SaveFile> file = SaveFile::Open(*bytes);
    if ((file ? file->Verify().GetCode() : file.GetCode()) == Code::InvalidData) return {};
    return std::move(*bytes);
}

} // namespace

Result<> SaveStore::Write(StringView path, Array<uint8_t> file, bool keepsPrevious) {
    if (leavesDiskAlone) {
        inMemory[KeyOf(path)] = std::move(file);
        return {};
    }
    XG_TRY(CreateFolders(ParentPath(AbsolutePath(path))));
    // A copy, made afterwards: the slot is never missing, and a save that fails changes neither file.
    const Array<uint8_t> replaced = keepsPrevious ? ReadUndamaged(path) : Array<uint8_t>();
    XG_TRY(WriteFile(path, file));
    if (replaced.empty()) return {};
    if (const Result<> kept = WriteFile(PreviousOf(path), replaced); !kept)
        LogWarning("the game is saved, but the save before it is not kept: {}", kept.Message());
    return {};
}

Result<> SaveStore::Delete(StringView path) {
    if (leavesDiskAlone) {
        inMemory[KeyOf(path)] = std::nullopt;
        return {};
    }
    // The previous file goes first, so that it cannot outlive its slot.
    for (const String& file : {PreviousOf(path), String(path)}) {
        if (IsFolder(file)) return Fail(Code::Io, "cannot remove {}: it is a folder", file);
        XG_TRY(RemovePath(file));
    }
    return {};
}

Result<> SaveStore::ReadOne(StringView path, Reader read) const {
    const auto show = [&](Bytes bytes) -> Result<> {
        const Result<SaveFile> file = SaveFile::Open(bytes);
        const Result<> shown = file ? read(*file) : Result<>(file.GetError());
        return shown ? shown : Fail(shown.GetCode(), "{}: {}", path, shown.Message());
    };
    if (const auto kept = inMemory.find(KeyOf(path)); kept != inMemory.end())
        return kept->second ? show(*kept->second) : Fail(Code::NotFound, "cannot read {}: it was deleted", path);
    XG_TRY_ASSIGN(const MappedFile mapped, MappedFile::Open(path));
    return show(mapped.Contents());
}

Result<String> SaveStore::Read(StringView path, Reader read) const {
    const Result<> latest = ReadOne(path, read);
    if (latest) return String();
    const bool isDamaged = latest.GetCode() == Code::InvalidData || latest.GetCode() == Code::Io;
    if (!isDamaged || !IsFile(PreviousOf(path))) return latest.GetError();
    const Result<> previous = ReadOne(PreviousOf(path), read);
    if (!previous) return Fail(latest.GetCode(), "{}; {}", latest.Message(), previous.Message());
    return String(latest.Message());
}

bool SaveStore::Exists(StringView path) const {
    const auto kept = inMemory.find(KeyOf(path));
    return kept == inMemory.end() ? PathExists(path) : kept->second.has_value();
}

Array<String> SaveStore::List(StringView folder) const {
    std::set<std::string> names;
    if (const Result<Array<String>> found = ListFolder(folder))
        for (const String& name : *found)
            if (IsFile(JoinPath(folder, name))) names.emplace(name.View());
    for (const auto& [path, file] : inMemory) {
        const std::string name(FileName(path));
        if (KeyOf(JoinPath(folder, name)) != path) continue;
        names.erase(name);
        if (file) names.insert(name);
    }
    Array<String> sorted;
    for (const std::string& name : names) sorted.Push(StringView(name));
    return sorted;
}

} // namespace xg::runtime
