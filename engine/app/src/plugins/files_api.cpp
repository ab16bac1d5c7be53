// The C functions of <xg/runtime/plugin_files.h>.
#include "during_create.h"

#include <script/internal/tables.h>

using namespace xg;
using namespace xg::runtime;

Code xg_declare_file_checker(PluginCatalogId id, FileChecker* check) {
    return Catalogs::With(id, [&](Catalog& catalog) -> Code {
        XG_TRY(catalog.ExpectDeclaring());
        catalog.fileCheckers.push_back(std::move(*check));
        return Code::Ok;
    });
}

Code xg_setup_file_reloader(EngineId engine, const FileReloader* given) {
    const FileReloader table = CopyTable(*given);
    return DuringCreate(engine, [&](Game& game) -> Code {
        if (!table.poll || !table.swap) return Fail(Code::InvalidArgument, "a FileReloader needs poll and swap");
        if (game.options.watch) game.reloader.AddFiles(table);
        return Code::Ok;
    });
}

Code xg_catalog_check_files(PluginCatalogId id, const FileCheck* given) {
    const FileCheck check = CopyTable(*given);
    return Catalogs::With(id, [&](const Catalog& catalog) -> Code {
        if (!check.count || !check.report) return Fail(Code::InvalidArgument, "a FileCheck needs count and report");
        for (const FileChecker& checker : catalog.fileCheckers) XG_TRY(checker(&check));
        return Code::Ok;
    });
}

void* xg_catalog_plugin_object(PluginCatalogId id, StringView plugin) {
    const Catalog* catalog = Catalogs::Find(id);
    if (!catalog) return nullptr;
    for (const Catalog::Entry* entry : catalog->order)
        if (plugin == entry->table.name) return entry->instance;
    return nullptr;
}
