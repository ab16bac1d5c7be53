#include "catalog.h"

#include "project.h"

#include <app/internal/linked_plugins.h>
#include <assets/internal/kind_code.h>
#include <script/internal/tables.h>

#include <algorithm>

namespace xg::runtime {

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

Result<Catalog::Entry*> Catalog::Load(StringView nameOrPath) {
    const bool isPath = nameOrPath.Contains("/") || nameOrPath.Contains(".");
    if (Entry* known = isPath ? nullptr : Find(nameOrPath)) return known;

    const String library = isPath ? AbsolutePath(JoinPath(project.folder, nameOrPath)) : String(nameOrPath);
    Result<Module> module = Module::Load(library);
    const Result<const Plugin*> table = module ? module->Find<Plugin>() : module.GetError();
    if (!table) return Fail(table.GetCode(), "cannot load the plugin {}: {}", nameOrPath, table.Message());
    if (const Entry* other = Find((*table)->name))
        return Fail(Code::AlreadyExists, "two plugins are named {}: {} and {}", other->table.name,
                    other->library.empty() ? "the engine's own" : other->library.View(), library);
    return &entries.emplace_back(library, std::move(*module), CopyTable(**table));
}

Code Catalog::Declare(Entry& plugin) {
    if (plugin.isDeclared) return Code::Ok;
    if (const auto first = std::ranges::find(running, &plugin); first != running.end()) {
        String ring;
        for (auto link = first; link != running.end(); ++link) ring += Format("{} -> ", (*link)->table.name);
        return Fail(Code::Cycle, "plugins need each other: {}{}", ring, plugin.table.name);
    }
    running.push_back(&plugin);
    const Result<> declared = Check(Guard([&] {
        plugin.instance = plugin.table.make();
        return plugin.table.declare(plugin.instance, id);
    }));
    running.pop_back();
    // A cycle's message names every plugin in it already.
    if (!declared && declared.GetCode() == Code::Cycle) return declared.GetError();
    if (!declared) return Fail(declared.GetCode(), "the plugin {}: {}", plugin.table.name, declared.Message());
    plugin.isDeclared = true;
    order.push_back(&plugin);
    return Code::Ok;
}

Code Catalog::DeclareAll(Span<const String> listed) {
    for (const Plugin* linked : internal::LinkedPlugins()) entries.push_back({.table = *linked});
    // All are loaded first, so that one can need another that the project lists later, by a path.
    for (const String& nameOrPath : listed) XG_TRY(Load(nameOrPath));
    isDeclaring = true;
    Result<> declared;
    for (size_t index = 0; declared && index < entries.size(); ++index) declared = Check(Declare(entries[index]));
    isDeclaring = false;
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
    if (!needed)
        return Fail(needed.GetCode(), "it needs {}, which \"plugins\" does not list; {}", name, needed.Message());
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
    project.ReadPluginSettings(key, type, object);
    return Code::Ok;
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
