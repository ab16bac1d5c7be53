#include "native_code.h"

#include "native_build.h"

#include <platform/internal/cache_limit.h>
#include <reflect/internal/snapshot_tools.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

namespace xg::runtime {
namespace {

/// As MakeCopy names them: NAME-TIME.so.
bool IsCopy(StringView path) {
    const std::string_view stem = FileStem(path);
    const size_t dash = stem.rfind('-');
    return dash != stem.npos && internal::IsHashName(stem.substr(dash + 1)) &&
           FileExtension(path) == kModuleExtension && IsFile(path);
}

/// A game that was killed leaves its copy behind.
void RemoveOldCopies(StringView newest) {
    constexpr int64_t kDay = int64_t{24} * 60 * 60 * 1'000'000'000;
    const int64_t now = GetFileInfo(newest).modified;
    const Result<Array<String>> names = ListFolder(ParentPath(newest));
    for (const String& name : names ? Span<const String>(*names) : Span<const String>())
        if (const String path = JoinPath(ParentPath(newest), name);
            IsCopy(path) && GetFileInfo(path).modified < now - kDay)
            (void)RemovePath(path);
}

/// Windows locks a loaded file against the linker, and no system loads one path twice.
Result<String> MakeCopy(StringView library) {
    const String folder = JoinPath(GetFolder(KnownFolder::Cache), "games/loaded");
    const String copy = JoinPath(folder, Format("{}-{:x}{}", FileStem(library), NowNanoseconds(), kModuleExtension));
    XG_TRY(CreateFolders(folder));
    XG_TRY_ASSIGN(const Array<uint8_t> contents, ReadFile(library));
    XG_TRY(WriteFile(copy, contents, WriteMode::Cache));
    RemoveOldCopies(copy);
    return copy;
}

NativeCode& As(void* self) { return *static_cast<NativeCode*>(self); }

} // namespace

NativeCode::Version::~Version() {
    module = {};
    if (game && !copy.empty() && os::ImageAround(game).begin == image.begin)
        LogWarning("an old version of the game's C++ stays in memory: something in it, such as a thread_local object "
                   "with a destructor, keeps it from unloading");
    if (!copy.empty()) (void)RemovePath(copy);
}

Result<std::unique_ptr<NativeCode::Version>> NativeCode::Load(StringView path, bool fromCopy) {
    auto version = std::make_unique<Version>();
    if (fromCopy) {
        XG_TRY_ASSIGN(version->copy, MakeCopy(path));
    }
    version->file = fromCopy ? version->copy.View() : path;
    XG_TRY_ASSIGN(version->module, Module::Load(version->file));
    XG_TRY_ASSIGN(version->game, version->module.Find<GameLibrary>());
    version->image = os::ImageAround(version->game);
    return version;
}

Code NativeCode::Open(const EngineDesc& desc) {
    if (desc.game) {
        running = std::make_unique<Version>();
        running->game = desc.game;
        running->file = ProgramPath();
    } else if (!desc.gameLibrary.empty()) {
        folder = AbsolutePath(desc.folder);
        library = AbsolutePath(desc.gameLibrary);
        isBuiltHere = IsBuiltFrom(library, folder);
        hasNewInputs = isBuiltHere;
        XG_TRY_ASSIGN(running, Load(library, desc.options.watch));
    }
    return Code::Ok;
}

Code NativeCode::Declare() const {
    Result<> status;
    if (running->game->forEachReflectedType)
        running->game->forEachReflectedType([&](const TypeInfo* type) {
            if (status) status = Check(xg_types_add(context.types, type, owner, nullptr));
        });
    if (running->game->forEachModuleType)
        running->game->forEachModuleType([&](const ScriptType* type) {
            if (status) status = Check(xg_scripts_add_type(context.scripts, type));
        });
    return status.GetError();
}

uint64_t NativeCode::Fingerprint() const {
    if (!running->fingerprint) {
        const Result<MappedFile> file = MappedFile::Open(running->file);
        running->fingerprint = file ? internal::Checksum(file->Contents()) : 0;
    }
    return *running->fingerprint;
}

bool NativeCode::IsSource(StringView path) const {
    if (!isBuiltHere) return JoinPath(folder, path) == library;
    // A build that fails does not tell what it read, so the mistake may be in any file.
    const bool mayBeRead = path.StartsWith("code/") || hasFailed;
    if (!mayBeRead || FileName(path).StartsWith(".")) return path == "CMakeLists.txt";
    for (const StringView extension : {".cpp", ".cc", ".h", ".hpp", ".inl"})
        if (FileExtension(path) == extension) return true;
    return false;
}

bool NativeCode::PollOtherInputs() {
    constexpr double kSecondsBetweenPolls = 0.2;
    if (!isBuiltHere || NowSeconds() < nextPoll) return false;
    nextPoll = NowSeconds() + kSecondsBetweenPolls;
    if (hasNewInputs.exchange(false))
        for (const auto& [file, state] : InputsOfNativeCode(folder)) otherInputs.emplace(file, state);

    const String inside = Format("{}/", folder);
    bool hasChanged = false;
    for (auto& [file, state] : otherInputs) {
        const StringView path = file;
        const FileState now = FileState::Of(path);
        const bool isWatched = path.StartsWith(inside) && IsSource(path.Slice(inside.size()));
        hasChanged = hasChanged || (now != state && !isWatched);
        state = now;
    }
    return hasChanged;
}

Code NativeCode::Build() {
    String path = library;
    if (isBuiltHere) {
        String messages;
        const auto collect = [&](StringView line) { (messages += line) += "\n"; };
        const Result<String> built = BuildNativeCode(folder, collect, [&] { return xg_host_is_closing(context.id); });
        hasNewInputs = true;
        hasFailed = !built;
        if (!built) return Fail(built.GetCode(), "{}{}", messages, built.Message());
        if (!messages.empty()) LogWarning("{}", messages);
        if (built->empty()) return Fail(Code::NotFound, "{}/code has no C++ left", folder);
        path = *built;
    }
    XG_TRY_ASSIGN(spare, Load(path, true));
    return Code::Ok;
}

CodeHost NativeCode::MakeTable(const HostContext& hostContext, uint64_t typeOwner) {
    context = hostContext;
    owner = typeOwner;
    CodeHost table{.self = this};
    table.declare = [](void* self) { return Guard([&] { return As(self).Declare(); }); };
    table.forEachType = [](void* self, FunctionRef<void(const ScriptType*)> visit) {
        if (const GameLibrary* game = As(self).running->game; game->forEachModuleType) game->forEachModuleType(visit);
    };
    table.fingerprint = [](void* self) { return As(self).Fingerprint(); };
    if (library.empty()) return table;
    table.isSource = [](void* self, StringView path) { return As(self).IsSource(path); };
    table.build = [](void* self) { return Guard([&] { return As(self).Build(); }); };
    table.swap = [](void* self) { As(self).running.swap(As(self).spare); };
    table.discard = [](void* self) { As(self).spare.reset(); };
    return table;
}

} // namespace xg::runtime
