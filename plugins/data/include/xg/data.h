// JSON and CSV files under assets/, as reflected values. See docs/data.md.
#pragma once

#include <xg/data/csv.h>
#include <xg/runtime/plugin_catalog.h>
#include <xg/runtime/script_module.h>

namespace xg {

struct DataRequest {
    uint32_t size = sizeof(DataRequest);
    EngineId engine{};
    /// Only for a script host that has no Engine, as when a project is checked.
    PluginCatalogId catalog{};
    /// From the folder of assets.
    StringView file;
    /// RawJson gives any file as JSON.
    const TypeDesc* type = nullptr;
    /// Needed for Text and List fields.
    PoolsId pools{};
    /// The type is that of each row of a table, or each item of a JSON array.
    bool asRows = false;
};

} // namespace xg

/// Once the whole file has been read, it gives the value or each row to `take`, which may move from it.
XG_API xg::Code xg_data_load(const xg::DataRequest* request, xg::FunctionRef<void(void* value)> take);
/// Whether the file is a table or a JSON array. The request needs no type.
XG_API bool xg_data_has_rows(const xg::DataRequest* request);

namespace xg {

/// A JSON file under assets/, as a T. Call it in Init, and keep the result in a member that is no XG_FIELD: it is then
/// in no save, and Init runs again when --watch sees the file change. Any thread may call it.
template <class T>
Result<T> LoadData(const Engine& engine, StringView file) {
    T loaded{};
    const DataRequest request{.engine = engine.Id(), .file = file, .type = DescOf<T>()};
    XG_TRY(xg_data_load(&request, [&](void* value) { loaded = std::move(*static_cast<T*>(value)); }));
    return loaded;
}

/// The same for the rows of a CSV or TSV file, or the items of a JSON array.
template <class Row>
Result<Array<Row>> LoadRows(const Engine& engine, StringView file) {
    Array<Row> rows;
    const DataRequest request{.engine = engine.Id(), .file = file, .type = DescOf<Row>(), .asRows = true};
    XG_TRY(xg_data_load(&request, [&](void* row) { rows.Push(std::move(*static_cast<Row*>(row))); }));
    return rows;
}

template <class T>
Result<T> LoadData(const ScriptModule& module, StringView file) {
    const Engine* engine = module.GetSystem<Engine>();
    return LoadData<T>(Engine(engine ? engine->Id() : EngineId()), file);
}

template <class Row>
Result<Array<Row>> LoadRows(const ScriptModule& module, StringView file) {
    const Engine* engine = module.GetSystem<Engine>();
    return LoadRows<Row>(Engine(engine ? engine->Id() : EngineId()), file);
}

} // namespace xg
