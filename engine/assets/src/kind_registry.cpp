#include "kind_registry.h"

#include "asset_kinds.h"
#include "names.h"

#include <algorithm>

namespace xg::assets {
namespace {

using Route = SourceFormat::Route;

Result<std::vector<std::string>> ParseExtensions(StringView owner, StringView list) {
    std::vector<std::string> extensions;
    for (StringView rest = list; !rest.empty();) {
        const StringView word = rest.Slice(0, rest.Find(" "));
        rest = rest.Slice(word.size() + 1);
        if (word.empty()) continue;
        const std::string extension = LowerCase(word);
        const bool isPlain = extension.find_first_of("/\\#*,;") == std::string::npos;
        if (!word.StartsWith(".") || word.EndsWith(".") || !isPlain)
            return Fail(Code::InvalidArgument, "{}: \"{}\" is not an extension; list them as \".one .two\"", owner,
                        word);
        if (extension.ends_with(".cooked") || extension.ends_with(".scene.json"))
            return Fail(Code::AlreadyExists, "{}: the extension {} belongs to the engine", owner, word);
        extensions.push_back(extension);
    }
    return extensions;
}

String Title(const SourceFormat& format) {
    return Format("the {} \"{}\"", format.route == Route::Importer ? "importer" : "asset kind", format.name);
}

/// Plugins could claim these before the engine read them, and still may.
bool GivesWay(const SourceFormat& known, const std::string& extension) {
    constexpr std::string_view kLater[] = {".webp", ".tga", ".bmp", ".ktx2"};
    return known.route == Route::ImportModule && std::ranges::count(kLater, extension) > 0;
}

Result<> CheckApart(const SourceFormat& added, const SourceFormat& known) {
    if (added.name == known.name)
        return Fail(Code::AlreadyExists, "{}: {} has that name already", Title(added), Title(known));
    for (const std::string& extension : added.extensions)
        if (std::ranges::count(known.extensions, extension) > 0 && !GivesWay(known, extension))
            return Fail(Code::AlreadyExists, "{}: the extension {} belongs to {}", Title(added), StringView(extension),
                        Title(known));
    return {};
}

} // namespace

KindRegistry::KindRegistry() {
    for (const EngineKind& own : kEngineKinds) {
        const auto kind = std::make_shared<KindEntry>(KindEntry{AssetKindOfType(own.typeName), own.name, own.typeName});
        entries.kinds.push_back(kind);
        entries.formats.push_back(
            std::make_shared<SourceFormat>(SourceFormat{own.name, *ParseExtensions(own.name, own.extensions), kind}));
    }
}

Result<> KindRegistry::AddKind(const AssetKindDesc& desc, const AssetKindTable& table) {
    if (desc.name.empty()) return Fail(Code::InvalidArgument, "the asset kind of {} needs a name", table.typeName);
    if (table.typeName.empty() || !table.load || !table.makePlaceholder || !table.destroy)
        return Fail(Code::InvalidArgument, "the asset kind \"{}\" needs a type, load, makePlaceholder and destroy",
                    desc.name);
    const auto kind = std::make_shared<KindEntry>(
        KindEntry{AssetKindOfType(table.typeName), desc.name, table.typeName, desc.version, table});
    const auto format = std::make_shared<SourceFormat>(
        SourceFormat{desc.name, {}, kind, desc.version, table.cook ? Route::KindCook : Route::AsItIs});
    XG_TRY_ASSIGN(format->extensions, ParseExtensions(Title(*format), desc.extensions));
    return Merge({.kinds = {kind}, .formats = {format}});
}

Result<> KindRegistry::AddImporter(AssetKind kind, const ImporterDesc& desc, ImportFunction import) {
    if (desc.name.empty() || !import) return Fail(Code::InvalidArgument, "an importer needs a name and a function");
    const auto format = std::make_shared<SourceFormat>(
        SourceFormat{desc.name, {}, nullptr, desc.version, Route::Importer, std::move(import)});
    XG_TRY_ASSIGN(format->extensions, ParseExtensions(Title(*format), desc.extensions));
    if (format->extensions.empty()) return Fail(Code::InvalidArgument, "{} needs an extension", Title(*format));
    {
        const std::lock_guard lock(mutex);
        for (const auto& known : entries.kinds)
            if (known->id == kind) format->kind = known;
    }
    if (!format->kind)
        return Fail(Code::NotFound, "{} makes a type that is not a kind of asset; add that kind first", Title(*format));
    return Merge({.formats = {format}});
}

Result<> KindRegistry::AddRecognizer(StringView format, StringView ending, Recognizer recognize) {
    if (ending.empty() || !recognize) return Fail(Code::InvalidArgument, "a recognizer needs an ending and a function");
    const std::lock_guard lock(mutex);
    for (const auto& known : entries.formats) {
        if (known->name.View() != format) continue;
        entries.recognitions.push_back({LowerCase(ending), recognize, known});
        return {};
    }
    return Fail(Code::NotFound, "no kind of asset or importer is named \"{}\"; add it before its recognizer", format);
}

bool KindRegistry::MayRecognize(StringView file) const {
    const std::string name = LowerCase(file);
    const std::lock_guard lock(mutex);
    return std::ranges::any_of(entries.recognitions,
                               [&](const Recognition& known) { return name.ends_with(known.ending); });
}

const SourceFormat* KindRegistry::Recognize(StringView file, Bytes contents) const {
    const std::string name = LowerCase(file);
    const std::lock_guard lock(mutex);
    for (const Recognition& known : entries.recognitions)
        if (name.ends_with(known.ending) && known.recognize(contents)) return known.format.get();
    return nullptr;
}

Result<> KindRegistry::KeepLoaded(Module code) { return Merge({.code = {std::make_shared<Module>(std::move(code))}}); }

Result<> KindRegistry::AddAllOf(const KindRegistry& other) {
    Entries added;
    {
        const std::lock_guard lock(other.mutex);
        added = other.entries;
    }
    std::erase_if(added.kinds, [](const auto& kind) { return kind->IsEngines(); });
    std::erase_if(added.formats, [](const auto& format) { return format->route == Route::ImportModule; });
    return Merge(added);
}

Result<> KindRegistry::Merge(const Entries& added) {
    const std::lock_guard lock(mutex);
    Entries merged = entries;
    for (const auto& code : added.code)
        if (std::ranges::count(merged.code, code) == 0) merged.code.push_back(code);
    for (const auto& kind : added.kinds) {
        if (std::ranges::count(merged.kinds, kind) > 0) continue;
        for (const auto& known : merged.kinds)
            if (known->id == kind->id)
                return Fail(Code::AlreadyExists, "the asset kind \"{}\": {} is the asset kind \"{}\" already",
                            kind->name, kind->typeName, known->name);
        merged.kinds.push_back(kind);
    }
    // Every kind has a format of its own name, so this also keeps the kinds' names apart.
    for (const auto& format : added.formats) {
        if (std::ranges::count(merged.formats, format) > 0) continue;
        for (const auto& known : merged.formats) XG_TRY(CheckApart(*format, *known));
        merged.formats.push_back(format);
    }
    for (const Recognition& recognition : added.recognitions)
        if (std::ranges::count(merged.recognitions, recognition) == 0) merged.recognitions.push_back(recognition);
    entries = std::move(merged);
    return {};
}

std::vector<const KindEntry*> KindRegistry::All() const {
    const std::lock_guard lock(mutex);
    std::vector<const KindEntry*> all;
    for (const auto& kind : entries.kinds) all.push_back(kind.get());
    return all;
}

const KindEntry* KindRegistry::Find(AssetKind kind) const {
    const std::lock_guard lock(mutex);
    for (const auto& known : entries.kinds)
        if (known->id == kind) return known.get();
    return nullptr;
}

Result<const KindEntry*> KindRegistry::Expect(AssetKind kind) const {
    if (const KindEntry* found = Find(kind)) return found;
    return Fail(Code::InvalidArgument, "its type is not a kind of asset here; is the plugin that declares it listed?");
}

Result<const KindEntry*> KindRegistry::ExpectCooked(StringView name, uint32_t version) const {
    const std::lock_guard lock(mutex);
    for (const auto& kind : entries.kinds) {
        if (kind->name.View() != name) continue;
        if (kind->version == version) return kind.get();
        return Fail(Code::VersionMismatch, "its {} was cooked as version {}, and version {} is needed; cook it again",
                    name, version, kind->version);
    }
    return Fail(Code::Unsupported, "it holds an asset of the kind \"{}\", which no plugin here declares", name);
}

const SourceFormat* KindRegistry::FormatOf(StringView file) const {
    const std::string name = LowerCase(file);
    const SourceFormat* best = nullptr;
    size_t longest = 0;
    const std::lock_guard lock(mutex);
    for (const auto& format : entries.formats) {
        for (const std::string& extension : format->extensions) {
            if (extension.size() < longest || !name.ends_with(extension)) continue;
            best = format.get();
            longest = extension.size();
        }
    }
    return best;
}

} // namespace xg::assets
