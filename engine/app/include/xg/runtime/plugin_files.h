// For a plugin that reads files of the project by itself: checking them, and reloading them. See docs/plugins.md.
#pragma once

#include <xg/runtime/plugin_catalog.h>

namespace xg {

/// What `xge check` or `xge export` asks of a plugin.
struct FileCheck {
    uint32_t size = sizeof(FileCheck);
    /// The one file to check, which may lie anywhere. Empty for all of the project's.
    StringView file;
    /// The game's C++, for EngineDesc::gameLibrary.
    StringView gameLibrary;
    /// An error will stop an export.
    bool isForExport = false;
    /// Call it for each file that you check.
    FunctionRef<void(StringView path)> count;
    /// The message starts "FILE:LINE:COLUMN: " where it can. With Code::Ok it is a warning.
    FunctionRef<void(Code code, StringView message)> report;
};

using FileChecker = Function<Code(const FileCheck* check)>;

/// Files that modules read as they start. When some change, the engine restarts the game's code as a reload does.
struct FileReloader {
    uint32_t size = sizeof(FileReloader);
    void* self = nullptr;
    /// Called between ticks. It reads the files that have changed into a spare, and names them in `changed`. What it
    /// leaves in `errors` is drawn over the game, and is there again at the next call.
    Code (*poll)(void* self, String* changed, String* errors) = nullptr;
    /// Exchanges the spare with what the game reads. If the game cannot restart with that, the engine swaps back.
    void (*swap)(void* self) = nullptr;
};

} // namespace xg

/// While a plugin's `declare` runs.
XG_API xg::Code xg_declare_file_checker(xg::PluginCatalogId catalog, xg::FileChecker* check);
/// While its `create` runs. Without RunOptions::watch, the reloader is never called.
XG_API xg::Code xg_setup_file_reloader(xg::EngineId engine, const xg::FileReloader* reloader);

/// Calls every plugin's checker.
XG_API xg::Code xg_catalog_check_files(xg::PluginCatalogId catalog, const xg::FileCheck* check);
/// The object of a plugin, for its own C functions, which scripts may call before its `create`. Null if there is none.
XG_API void* xg_catalog_plugin_object(xg::PluginCatalogId catalog, xg::StringView plugin);
