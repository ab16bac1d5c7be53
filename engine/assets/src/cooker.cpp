#include "cooker.h"

#include "codec.h"
#include "names.h"

#include <xg/assets/find_file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

#include <algorithm>
#include <list>
#include <map>
#include <set>

namespace xg::assets {
namespace {

using Route = SourceFormat::Route;

/// Rises when the import module makes something else of a source, so that cached results are made again.
constexpr uint32_t kImportRevision = 3;

constexpr uint64_t kMaxSourceBytes = uint64_t{1} << 30;
constexpr uint64_t kMaxCookedBytes = uint64_t{2} << 30;

/// Sources are copied, not mapped: an editor may be rewriting one at this moment.
Result<Array<uint8_t>> ReadSource(StringView path, InputSink noteInput) {
    noteInput(path);
    if (const uint64_t size = GetFileInfo(path).size; size > kMaxSourceBytes)
        return Fail(Code::LimitExceeded, "{}: its {} bytes are past the limit of 1 GiB", path, size);
    return ReadFile(path);
}

/// Reads the other files that one source names.
struct Dependencies {
    StringView source, folder;
    InputSink noteInput;

    Result<Array<uint8_t>> Read(StringView path) const {
        if (path.StartsWith(kFindFilePrefix)) return Find(path.Slice(kFindFilePrefix.size()));
        if (path.StartsWith(kListFolderPrefix)) return ListFolder(path.Slice(kListFolderPrefix.size()));
        const bool isEngines = path.StartsWith(kEngineShaderPrefix);
        if (isEngines) path = path.Slice(kEngineShaderPrefix.size());
        if (!MayReach(isEngines ? StringView() : source, path))
            return Fail(Code::InvalidData, "{} is outside its folder, and is not read", path);
        const String shaders = JoinPath(GetFolder(KnownFolder::Install), "share/xge/shaders");
        return ReadSource(JoinPath(isEngines ? shaders.View() : folder, path), noteInput);
    }

    Result<Array<uint8_t>> ListFolder(StringView path) const {
        if (!MayReach(source, path)) return Fail(Code::InvalidData, "{} is outside its folder, and is not read", path);
        XG_TRY_ASSIGN(const Array<String> found, ListFilesBelow(JoinPath(folder, path)));
        std::vector<std::string_view> names;
        for (const String& name : found) names.emplace_back(name.View());
        std::ranges::sort(names);
        Array<uint8_t> lines;
        for (const std::string_view name : names) {
            for (const char c : name) lines.Push(static_cast<uint8_t>(c));
            lines.Push('\n');
        }
        return lines;
    }

    /// The answer stands for the contents, so the cache notices when it changes.
    Result<Array<uint8_t>> Find(StringView written) const {
        const std::optional<std::string> found = SearchForFile(source, folder, written, noteInput);
        if (!found) return Fail(Code::NotFound, "{} is not there, nor is a file of that name nearby", written);
        Array<uint8_t> path;
        for (const char c : *found) path.Push(static_cast<uint8_t>(c));
        return path;
    }
};

/// A model's material overrides sit beside it under its own name, so its import depends on more than its contents.
uint64_t KeyOf(Bytes contents, const SourceName& source) {
    const std::string extension = ExtensionOf(source.file);
    const bool isModel = extension == ".gltf" || extension == ".glb" || extension == ".obj" || extension == ".fbx";
    const StringView identity = isModel ? FileName(source.file) : StringView(extension);
    const String recipe = Format("{}.{} {} {}", kCookedVersion, kImportRevision, identity, source.linear);
    return HashContents(contents, HashName(recipe));
}

/// A plugin's importer is told the file's name, and may use it.
uint64_t KeyOf(Bytes contents, const SourceName& source, const SourceFormat& format) {
    const String identity =
        Format("{} {} {} {} {}", kCookedVersion, format.name, format.version, FileName(source.file), source.linear);
    return HashContents(contents, HashName(identity));
}

/// Collects what an importer reads and makes.
class ImportSession {
public:
    ImportSession(const KindRegistry& known, const Dependencies& named) : kinds(known), dependencies(named) {}

    /// With the import module if that is given, and otherwise as the format says.
    Result<CookedFile::Pointer> Run(const Importer* module, const SourceFormat* format, ImportJob job, uint64_t key) {
        const auto read = [&](StringView path, Bytes* bytes) { return Guard([&] { return Read(path, *bytes); }); };
        const auto emit = [&](StringView part, AssetKind kind, const void* asset) {
            return Guard([&] { return Emit(part, kind, asset); });
        };
        const auto warn = [&](StringView text) { contents.warnings.emplace_back(texts.emplace_back(text)); };
        compressor = module;
        job.read = read;
        job.emit = emit;
        job.warn = warn;
        XG_TRY(module ? Check(module->import(&job)) : Import(*format, job));
        contents.sourceKey = key;
        return CookedFile::Make(contents);
    }

private:
    Result<> Import(const SourceFormat& format, const ImportJob& job) {
        if (format.route == Route::KindCook) {
            Array<uint8_t> cooked;
            XG_TRY(format.kind->table.cook(&job, &cooked));
            return AddPart({}, *format.kind, std::vector<uint8_t>(cooked.begin(), cooked.end()));
        }
        XG_TRY(format.import(&job));
        std::set<std::string_view> names;
        bool hasMain = false;
        for (const CookedContents::Part& part : contents.parts) {
            if (!names.emplace(part.name).second)
                return Fail(Code::Failed, "the importer \"{}\" emitted \"#{}\" twice", format.name, part.name);
            hasMain |= part.name.empty() && part.kind == format.kind->name.View();
        }
        if (hasMain) return {};
        return Fail(Code::Failed, "the importer \"{}\" emitted no {} as the file's main asset", format.name,
                    format.kind->name);
    }

    Result<> Read(StringView path, Bytes& bytes) {
        auto known = files.find(std::string(path));
        if (known == files.end()) {
            known = files.emplace(path, dependencies.Read(path)).first;
            contents.dependencies.push_back({known->first, known->second ? HashContents(*known->second) : 0});
            XG_TRY(Spend(known->second ? known->second->size() : 0));
        }
        XG_TRY(known->second);
        bytes = *known->second;
        return {};
    }

    Result<> Emit(StringView part, AssetKind kind, const void* asset) {
        XG_TRY_ASSIGN(const KindEntry* entry, kinds.Expect(kind));
        XG_TRY_ASSIGN(std::vector<uint8_t> bytes, Encode(*entry, asset));
        if (compressor && kind == kAssetKind<Texture>) {
            XG_TRY_ASSIGN(bytes, WithLikelyForms(*entry, bytes, *compressor));
        }
        return AddPart(part, *entry, std::move(bytes));
    }

    Result<> AddPart(StringView part, const KindEntry& kind, std::vector<uint8_t> bytes) {
        encoded.push_back(std::move(bytes));
        contents.parts.push_back({texts.emplace_back(part), kind.name, kind.version, encoded.back()});
        return Spend(encoded.back().size());
    }

    Result<> Spend(size_t bytes) {
        spent += bytes;
        if (spent <= kMaxCookedBytes) return {};
        return Fail(Code::LimitExceeded, "what it reads and makes is past the limit of 2 GiB");
    }

    const KindRegistry& kinds;
    const Dependencies& dependencies;
    const Importer* compressor = nullptr;
    std::map<std::string, Result<Array<uint8_t>>> files;
    std::list<String> texts;
    std::list<std::vector<uint8_t>> encoded;
    uint64_t spent = 0;
    CookedContents contents;
};

} // namespace

String Cooker::PathOf(StringView file) const { return JoinPath(root, file); }

Result<CookedFile::Pointer> Cooker::Cook(const SourceName& source, InputSink noteInput) {
    const String path = PathOf(source.file), shipped = PathOf(source.CookedName());
    if (!PathExists(path) && PathExists(shipped)) {
        noteInput(shipped);
        return CookedFile::Open(shipped);
    }

    XG_TRY_ASSIGN(Array<uint8_t> contents, ReadSource(path, noteInput));
    // The import module is also offered what nothing claims, since it knows a picture by its contents.
    const SourceFormat* named = kinds.FormatOf(source.file);
    const SourceFormat* format = named ? named : kinds.Recognize(source.file, contents);
    const Route route = format ? format->route : Route::ImportModule;
    if (route == Route::AsItIs) return CookedFile::OfSource(std::move(contents), format->kind->name, format->version);

    const uint64_t key = route == Route::ImportModule ? KeyOf(contents, source) : KeyOf(contents, source, *format);
    // An export has a recognized file in both forms, but not the sources that it names.
    if (format && !named && PathExists(shipped)) {
        Result<CookedFile::Pointer> exported = CookedFile::Open(shipped);
        if (exported && (*exported)->sourceKey == key) return exported;
    }
    const Dependencies dependencies{source.file, ParentPath(path), noteInput};
    const auto hashOf = [&](StringView dependency) {
        const Result<Array<uint8_t>> bytes = dependencies.Read(dependency);
        return bytes ? HashContents(*bytes) : 0;
    };
    if (CookedFile::Pointer cached = FindInCache(key, hashOf)) return cached;

    const Result<const Importer*> importer = route == Route::ImportModule ? GetImporter() : nullptr;
    if (!importer) {
        if (PathExists(shipped)) return CookedFile::Open(shipped);
        return Fail(Code::Unsupported, "{}: not cooked, and there is no importer ({})", path, importer.Message());
    }
    const std::string extension = ExtensionOf(source.file);
    const ImportJob job{
        .fileName = FileName(path), .extension = extension, .source = contents, .linear = source.linear};
    Result<CookedFile::Pointer> cooked = ImportSession(kinds, dependencies).Run(*importer, format, job, key);
    if (!cooked) return Fail(cooked.GetCode(), "{}: {}", path, cooked.Message());
    return cache.Store(*cooked);
}

Result<CookedFile::Pointer> Cooker::KeepForms(const CookedFile::Pointer& file, const FormsOfParts& wanted) {
    const Result<const Importer*> importer = GetImporter();
    if (!importer) return file;
    String recipe = Format("forms {}.{}", kCookedVersion, kImportRevision);
    for (const auto& [part, forms] : wanted) {
        recipe += Format(" #{}", StringView(part));
        for (const internal::TextureForm form : forms) recipe += Format(" {}", static_cast<int>(form));
    }
    CookedContents contents = *file;
    contents.sourceKey = HashContents(file->Stored(), HashName(recipe));
    // An exported game matches a recognized file to its cooked form by the source's key.
    const auto withSourcesKey = [&](const CookedFile& made) {
        CookedContents shipped = made;
        shipped.sourceKey = file->sourceKey;
        return CookedFile::Make(shipped);
    };
    if (const CookedFile::Pointer cached = cache.Find(contents.sourceKey)) return withSourcesKey(*cached);

    XG_TRY_ASSIGN(const KindEntry* textureKind, kinds.Expect(kAssetKind<Texture>));
    std::list<std::vector<uint8_t>> textures;
    for (CookedContents::Part& part : contents.parts) {
        const auto found = wanted.find(std::string(part.name));
        if (found == wanted.end()) continue;
        XG_TRY_ASSIGN(textures.emplace_back(), WithForms(*textureKind, part.bytes, found->second, **importer));
        part.bytes = textures.back();
    }
    return withSourcesKey(*cache.Store(CookedFile::Make(contents)));
}

Result<const Importer*> Cooker::GetImporter() {
    if (importModule.empty()) return Fail(Code::Unsupported, "importing is turned off");
    const std::lock_guard lock(mutex);
    if (!module) {
        XG_TRY_ASSIGN(module, Module::Load(importModule));
    }
    return module.Find<Importer>();
}

CookedFile::Pointer Cooker::FindInCache(uint64_t key, FunctionRef<uint64_t(StringView)> hashOf) {
    CookedFile::Pointer cached = cache.Find(key);
    if (!cached) return nullptr;
    for (const CookedContents::Part& part : cached->parts)
        if (!kinds.ExpectCooked(part.kind, part.kindVersion)) return nullptr;
    for (const CookedContents::Dependency& dependency : cached->dependencies)
        if (hashOf(dependency.path) != dependency.hash) return nullptr;
    return cached;
}

} // namespace xg::assets
