#include "check.h"
#include "store.h"

#include <xg/runtime/plugin.h>

namespace xg::data {
namespace {

struct DataPlugin {
    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.ReadSettings("data", store.settings));
        if (String& mark = store.settings.decimalMark; !mark.empty() && mark != "." && mark != ",") {
            declare.Complain(Fail(Code::InvalidData, R"({}: data.decimalMark: it is "." or ",", not "{}")",
                                  JoinPath(declare.Folder(), "project.json"), mark));
            mark.Clear();
        }
        FileChecker checker([this, catalog = declare.Id()](const FileCheck* check) {
            return Guard([&] { return CheckFiles(*check, catalog, store.settings); });
        });
        return Check(xg_declare_file_checker(declare.Id(), &checker));
    }

    Result<> Create(PluginSetup& setup) {
        FileReloader reloader{.self = &store};
        reloader.poll = [](void* self, String* changed, String* errors) {
            return Guard([&] { static_cast<Store*>(self)->Poll(*changed, *errors); });
        };
        reloader.swap = [](void* self) { static_cast<Store*>(self)->Swap(); };
        return Check(xg_setup_file_reloader(setup.GetEngine().Id(), &reloader));
    }

    Store store;
};

} // namespace

// The top level of a script runs before Create, so the store opens at its first use.
Store* FindStore(const DataRequest& request) {
    const EngineId engine = request.engine;
    const PluginCatalogId catalog = engine == EngineId() ? request.catalog : xg_engine_catalog(engine);
    auto* plugin = static_cast<DataPlugin*>(xg_catalog_plugin_object(catalog, "data"));
    if (!plugin) return nullptr;
    if (engine == EngineId()) {
        plugin->store.Open(JoinPath(xg_catalog_folder(catalog), "assets"), false);
    } else {
        plugin->store.Open(xg_engine_asset_folder(engine), xg_engine_launch_options(engine)->watch);
    }
    return &plugin->store;
}

} // namespace xg::data

XG_PLUGIN(data, xg::data::DataPlugin)

using namespace xg;

Code xg_data_load(const DataRequest* request, FunctionRef<void(void*)> take) {
    return Guard([&]() -> Code {
        if (!request || !request->type) return Fail(Code::InvalidArgument, "loading data needs a type");
        data::Store* store = data::FindStore(*request);
        if (!store) return Fail(Code::InvalidState, "{}: data is loaded in an Engine, from Init on", request->file);
        XG_TRY_ASSIGN(std::vector<DynamicObject> values, store->Load(*request));
        for (DynamicObject& value : values) take(value.Data());
        return Code::Ok;
    });
}

bool xg_data_has_rows(const DataRequest* request) {
    bool hasRows = false;
    Guard([&] {
        data::Store* store = request ? data::FindStore(*request) : nullptr;
        hasRows = store && store->HasRows(request->file);
    });
    return hasRows;
}
