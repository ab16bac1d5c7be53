#include "catalog.h"

#include "plugin_build.h"
#include "project.h"

#include <app/internal/linked_plugins.h>
#include <assets/internal/kind_code.h>
#include <script/internal/tables.h>
#include <xg/runtime/publisher.h>

#include <algorithm>

namespace xg::runtime {
namespace {

/// The table of the first release with plugins ends with `create`.
constexpr uint32_t kOldestPluginSize = offsetof(Plugin, create) + sizeof(Plugin::create);

StringView OriginOf(const Catalog::Entry& plugin) {
    if (plugin.library.empty()) return "the engine's own";
    return plugin.listedPath.empty() ? StringView("the installed one") : plugin.listedPath.View();
}

} // namespace

Catalog::Catalog(Project& owner) : project(owner), id(PluginCatalogId{xg_handle_create(Catalogs::kKind, this)}) {}

Catalog::~Catalog() {
    DestroyInstances();
    xg_handle_destroy(Catalogs::kKind, static_cast<uint64_t>(id));
}

void Catalog::DestroyInstances() {
    const auto destroy = [](Entry& plugin) {
        if (void* instance = std::exchange(plugin.instance, nullptr)) plugin.table.destroy(instance);
    };
    for (size_t index = order.size(); index-- > 0;) destroy(*order[index]);
    for (Entry& plugin : entries) destroy(plugin); // any whose `declare` failed
}

Catalog::Entry* Catalog::Find(StringView name) {
    const auto found = std::ranges::find_if(entries, [&](const Entry& entry) { return name == entry.table.name; });
    return found == entries.end() ? nullptr : &*found;
}

Result<Catalog::Entry> Catalog::Open(StringView nameOrPath) const {
    Entry plugin{.library = nameOrPath};
    if (IsPluginPath(nameOrPath)) {
        plugin.listedPath = nameOrPath;
        plugin.library = ListedLibraryPath(project.folder, nameOrPath);
        if (!PathExists(plugin.library)) return Fail(Code::NotFound, "there is no file or folder {}", plugin.library);
        if (IsFolder(plugin.library)) {
            XG_TRY_ASSIGN(plugin.build, UsePluginBuild(plugin.library));
            plugin.library = *plugin.build;
        }
    }
    XG_TRY_ASSIGN(plugin.module, Module::Load(plugin.library));
    XG_TRY_ASSIGN(const Plugin* table, plugin.module.Find<Plugin>(kOldestPluginSize));
    plugin.table = CopyTable(*table);
    if (!table->name || !table->make || !table->destroy || !table->declare)
        return Fail(Code::InvalidData, "its table lacks a name, make, destroy or declare");
    if (plugin.listedPath.empty() && nameOrPath != table->name)
        return Fail(Code::InvalidData, "that library holds the plugin {}", table->name);
    return plugin;
}

Result<Catalog::Entry*> Catalog::Load(StringView nameOrPath) {
    const bool isPath = IsPluginPath(nameOrPath);
    if (Entry* known = isPath ? nullptr : Find(nameOrPath)) return known;
    if (nameOrPath.empty()) return Fail(Code::InvalidData, "a plugin's name is empty");

    Result<Entry> plugin = Open(nameOrPath);
    if (!plugin) {
        const bool mayMeanFolder = !isPath && IsFolder(JoinPath(project.folder, nameOrPath));
        const String hint = mayMeanFolder ? Format("; for the project's folder, write \"./{}\"", nameOrPath) : String();
        return Fail(plugin.GetCode(), "cannot load the plugin {}: {}{}", nameOrPath, plugin.Message(), hint);
    }
    if (const Entry* other = Find(plugin->table.name))
        return Fail(Code::AlreadyExists, "two plugins are named {}: {} and {}", other->table.name, OriginOf(*other),
                    nameOrPath);
    return &entries.emplace_back(std::move(*plugin));
}

Code Catalog::Declare(Entry& plugin) {
    if (failure.code != Code::Ok) return failure;
    if (plugin.isDeclared) return Code::Ok;
    if (const auto first = std::ranges::find(running, &plugin); first != running.end()) {
        String ring;
        for (auto link = first; link != running.end(); ++link) ring += Format("{} -> ", (*link)->table.name);
        failure = Fail(Code::Cycle, "plugins need each other: {}{}", ring, plugin.table.name);
        return failure;
    }
    running.push_back(&plugin);
    const Result<> declared = Check(Guard([&] {
        plugin.instance = plugin.table.make();
        return plugin.table.declare(plugin.instance, id);
    }));
    running.pop_back();
    if (!declared && failure.code == Code::Ok)
        failure = Fail(declared.GetCode(), "the plugin {}: {}", plugin.table.name, declared.Message());
    if (failure.code != Code::Ok) return failure;
    plugin.isDeclared = true;
    order.push_back(&plugin);
    return Code::Ok;
}

Code Catalog::DeclareAll(Span<const String> listed) {
    for (const Plugin* linked : internal::LinkedPlugins()) entries.push_back({.table = *linked});
    // All are loaded first, so that one can need another that the project lists later, by a path.
    for (const String& nameOrPath : listed) XG_TRY(Load(nameOrPath));
    XG_TRY(AddCoreSystems(api));
    isDeclaring = true;
    Result<> declared;
    for (size_t index = 0; declared && index < entries.size(); ++index) declared = Check(Declare(entries[index]));
    isDeclaring = false;
    api.Index();
    ListAssetTypes();
    return declared.GetError();
}

Code Catalog::KeepCodeForAssets() {
    const String& library = running.back()->library;
    return library.empty() ? Code::Ok : internal::KeepKindCodeLoaded(assetKinds.Id(), library);
}

void Catalog::ListAssetTypes() {
    assetKinds.ForEachKind([&](const AssetKindInfo& kind) {
        TypeDesc& reference = assetTypes.emplace_back(*DescOf<AssetRef<void>>());
        reference.name = kind.typeName;
    });
}

const TypeDesc* Catalog::FindAssetType(StringView name) const {
    if (!name.StartsWith("asset<")) return nullptr;
    for (const TypeDesc& type : assetTypes)
        if (Format("asset<{}>", type.name).View() == name) return &type;
    return nullptr;
}

Code Catalog::ExpectDeclaring() const {
    return isDeclaring ? Code::Ok : Fail(Code::InvalidState, "this can be declared only in a plugin's Declare");
}

Code Catalog::Need(StringView name, uint32_t leastVersion) {
    const Result<Entry*> needed = Load(name);
    if (!needed && needed.GetCode() == Code::NotFound)
        return Fail(Code::NotFound,
                    "it needs the plugin {}, which is not installed and which \"plugins\" does not list", name);
    XG_TRY(needed);
    if (const uint32_t version = (*needed)->table.version; version < leastVersion)
        return Fail(Code::VersionMismatch, "it needs version {} of {}, and this is version {}", leastVersion, name,
                    version);
    return Declare(**needed);
}

Code Catalog::AddSettings(StringView key, const TypeDesc* type, void* object) {
    const auto taken = std::ranges::find(settings, String(key), &Settings::key);
    if (taken != settings.end() || DescOf<ProjectConfig>()->FindField(key))
        return Fail(Code::AlreadyExists, "the key \"{}\" of project.json belongs to {}", key,
                    taken == settings.end() ? String("the engine") : Format("the plugin {}", taken->owner));
    settings.push_back({key, type, Current()});
    running.back()->keys.Push(key);
    project.ReadPluginSettings(key, type, object);
    return Code::Ok;
}

Code Catalog::AddType(const TypeInfo& type) {
    const std::string name(type.name);
    const TypeSchema* added = nullptr;
    const Code code = xg_types_add(project.types.Id(), &type, 0, &added);
    if (code == Code::Ok) {
        typeOwners.try_emplace(name, Current());
        api.NoteType(FromCurrent(added->desc));
    }
    if (code != Code::AlreadyExists) return code;
    const auto owner = typeOwners.find(name);
    return Fail(code, "{} has a different type named {}",
                owner == typeOwners.end() ? String("the engine") : Format("the plugin {}", owner->second), type.name);
}

void Catalog::AddLicense(StringView text) {
    String& licenses = running.back()->licenses;
    licenses += Format("{}{}\n", licenses.empty() ? "" : "\n", text);
}

Array<String> Catalog::ListedFiles() const {
    Array<String> listed;
    for (const Entry& plugin : entries) {
        if (plugin.build) {
            for (const StringView part : {"include", "src"}) listed.Push(JoinPath(plugin.listedPath, part));
        } else if (!plugin.listedPath.empty()) {
            listed.Push(plugin.listedPath);
        }
    }
    return listed;
}

Code Catalog::CreateAll(EngineId engine) {
    for (Entry* plugin : order) {
        running.push_back(plugin);
        const Code code = plugin->table.create ? plugin->table.create(plugin->instance, engine) : Code::Ok;
        running.pop_back();
        if (code != Code::Ok) return Fail(code, "the plugin {}: {}", plugin->table.name, xg_error_message());
    }
    return Code::Ok;
}

} // namespace xg::runtime
