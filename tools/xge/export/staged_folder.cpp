#include "staged_folder.h"

#include "layout.h"
#include "manifest.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

#include <algorithm>

namespace xg::tool {
namespace {

/// It holds only what an export made, so one that was left by an interrupted export is safe to remove.
constexpr StringView kWorkFolder = ".xge-exporting";

/// A link that leads nowhere counts.
bool IsTaken(StringView path) {
    const Result<Array<String>> names = ListFolder(ParentPath(path));
    return names && std::ranges::count(*names, String(FileName(path))) > 0;
}

bool HaveSameContents(StringView first, StringView second) {
    const Result<MappedFile> one = MappedFile::Open(first), other = MappedFile::Open(second);
    return one && other && AsText(one->Contents()) == AsText(other->Contents());
}

String FreeNameBeside(StringView path) {
    String name = Format("{}.kept", path);
    for (int number = 2; IsTaken(name); ++number) name = Format("{}.kept{}", path, number);
    return name;
}

} // namespace

StagedFolder::StagedFolder(StringView destination) : target(AbsolutePath(destination)) {
    // Inside a folder that exists, since that may be a link to another disk, where nothing could be renamed to.
    work = IsFolder(target) ? JoinPath(target, kWorkFolder)
                            : Format("{}/.{}-{:x}.new", ParentPath(target), FileName(target), NowNanoseconds());
    staging = Scratch("new");
}

StagedFolder::~StagedFolder() { (void)RemovePath(work); }

String StagedFolder::Scratch(StringView name) const { return JoinPath(work, name); }

Result<> StagedFolder::Open() {
    XG_TRY(RemovePath(work));
    if (PathExists(target) && !IsFile(JoinPath(target, kExportedPack)) && !IsFile(JoinPath(target, kManifest))) {
        XG_TRY_ASSIGN(const Array<String> names, ListFolder(target));
        if (!names.empty()) return Fail(Code::AlreadyExists, "{} is neither empty nor an exported game", target);
    }
    return CreateFolders(staging);
}

Result<std::vector<StagedFolder::Move>> StagedFolder::PlanMoves() const {
    XG_TRY_ASSIGN(std::set<std::string> replaced, UnchangedExportFiles(target));
    XG_TRY_ASSIGN(const Array<String> names, ListFilesBelow(staging));
    std::vector<Move> moves;
    for (const String& name : names) {
        const String path = JoinPath(target, name);
        if (replaced.contains(name.c_str()) || !IsTaken(path)) continue;
        if (HaveSameContents(path, JoinPath(staging, name))) {
            replaced.emplace(name.View());
            continue;
        }
        moves.push_back({path, FreeNameBeside(path)});
        LogWarning("{} is not as an export wrote it, so it is kept as {}", path, FileName(moves.back().to));
    }
    // The old manifest is removed last and the new one added first, so that an interrupted export is still recognised.
    for (auto name = replaced.rbegin(); name != replaced.rend(); ++name)
        moves.push_back({JoinPath(target, *name), JoinPath(Scratch("old"), *name)});
    for (const String& name : names) moves.push_back({JoinPath(staging, name), JoinPath(target, name)});
    return moves;
}

Result<> StagedFolder::Commit() {
    XG_TRY(WriteManifest(staging));
    if (!PathExists(target)) return RenamePath(staging, target);
    XG_TRY_ASSIGN(const std::vector<Move> moves, PlanMoves());
    for (size_t done = 0; done < moves.size(); ++done) {
        Result<> moved = CreateFolders(ParentPath(moves[done].to));
        if (moved) moved = RenamePath(moves[done].from, moves[done].to);
        if (moved) continue;
        while (done-- > 0) XG_TRY(RenamePath(moves[done].to, moves[done].from));
        return moved;
    }
    return {};
}

} // namespace xg::tool
