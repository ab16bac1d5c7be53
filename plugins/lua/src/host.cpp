// The table that the engine calls. A build only compiles; `declare` runs the result in a new Vm.
#include "kept/section.h"
#include "systems.h"
#include "vm.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <memory>
#include <optional>

namespace xg::lua {
namespace {

class Host {
public:
    explicit Host(const HostContext& given) : folder(given.folder), context(given) {
        context.folder = folder;
        xg_host_read_settings(context.id, DescOf<Settings>(), &settings);
    }

    /// For local modules: a Vm of its own, so that they share no variable with the simulation.
    Host(const HostContext& given, const Host& original) : Host(given) {
        settings = original.settings;
        settings.annotations.Clear();
        running = original.running;
    }

    Result<> AddSection() { return section.AddTo(context); }

    Result<> KeepPooledValues() { return section.KeepPooledValues(context); }

    Result<> Build() {
        XG_TRY_ASSIGN(spare, CompileScripts(folder));
        return {};
    }
    void Swap() {
        std::swap(running, spare);
        fingerprint = 0;
        for (const Chunk& chunk : running) fingerprint = fingerprint * 31 + HashName(chunk.bytecode);
    }
    void Discard() { spare.clear(); }

    Result<> Declare() {
        Result<> loaded = vm.emplace(context, settings).Load(running);
        if (!loaded) vm.reset();
        return loaded;
    }

    void Link() {
        const bool isDeveloping = context.engine == EngineId() || context.options->watch;
        if (!vm || !isDeveloping || settings.annotations.empty()) return;
        if (const Result<> written = WriteAnnotations(); !written)
            LogWarning("the annotations for Lua are not written: {}", written.Message());
    }

    void ForEachType(FunctionRef<void(const ScriptType*)> visit) const {
        if (!vm) return;
        for (const ModuleType& module : vm->moduleTypes) visit(&module.table);
    }

    Result<> RegisterSystem(ScriptId module, const TypeSchema& type) {
        return vm ? RegisterSystemAgain(*vm, module, type) : Fail(Code::InvalidState, "the scripts are not loaded");
    }

    uint64_t fingerprint = 0; ///< of the running version

private:
    Result<> WriteAnnotations() {
        const String name = NormalizePath(settings.annotations), file = JoinPath(folder, name);
        if (IsAbsolutePath(name) || name.View().StartsWith("..") || IsScript(name))
            return Fail(Code::InvalidArgument, "{} must be in the project, and not among its scripts", name);
        const String text = DescribeForEditors(*vm);
        if (const Result<String> old = ReadTextFile(file); old && !old->empty()) {
            if (*old == text) return {};
            if (!old->View().StartsWith("---@meta")) return Fail(Code::AlreadyExists, "{} holds something else", name);
        }
        XG_TRY(CreateFolders(ParentPath(file)));
        return WriteTextFile(file, text, WriteMode::Cache);
    }

    String folder;
    HostContext context;
    Settings settings;
    std::vector<Chunk> running, spare;
    std::optional<Vm> vm;
    StateSection section{vm};
};

template <auto kMethod>
Code Guarded(void* self) {
    return Guard([&] { return (static_cast<Host*>(self)->*kMethod)(); });
}

Code Fork(void* self, const HostContext* context, CodeHost* table);

CodeHost TableOf(std::unique_ptr<Host> host) {
    return {
        .self = host.release(),
        .destroy = [](void* self) { delete static_cast<Host*>(self); },
        .declare = Guarded<&Host::Declare>,
        .link = Guarded<&Host::Link>,
        .forEachType = [](void* self,
                          FunctionRef<void(const ScriptType*)> visit) { static_cast<Host*>(self)->ForEachType(visit); },
        .isSource = [](void*, StringView path) { return IsScript(path); },
        .build = Guarded<&Host::Build>,
        .swap = [](void* self) { static_cast<Host*>(self)->Swap(); },
        .discard = [](void* self) { static_cast<Host*>(self)->Discard(); },
        .fingerprint = [](void* self) { return static_cast<Host*>(self)->fingerprint; },
        .registerSystem =
            [](void* self, ScriptId module, const TypeSchema* type) {
                return Guard([&] { return static_cast<Host*>(self)->RegisterSystem(module, *type); });
            },
        .fork = Fork};
}

Code Fork(void* self, const HostContext* context, CodeHost* table) {
    return Guard([&]() -> Result<> {
        auto twin = std::make_unique<Host>(*context, *static_cast<const Host*>(self));
        XG_TRY(twin->KeepPooledValues());
        *table = TableOf(std::move(twin));
        return {};
    });
}

Code CreateHost(const HostContext* context, CodeHost* table) {
    return Guard([&]() -> Result<> {
        auto host = std::make_unique<Host>(*context);
        XG_TRY(host->Build());
        host->Swap();
        XG_TRY(host->AddSection());
        *table = TableOf(std::move(host));
        return {};
    });
}

constexpr ScriptHostLibrary kLibrary{.create = CreateHost};

} // namespace
} // namespace xg::lua

XG_MODULE(lua, xg::lua::kLibrary)
