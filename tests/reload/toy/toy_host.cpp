// A script host for a language of one statement a line, in the file game.toy:
//
//     component NAME | system NAME | module NAME    begins a type
//     field NAME TYPE DEFAULT [FORMER_NAME]
//     child TYPE NAME                               a module that this one's Init adds
//     step N                                        what a module adds to its `count` each tick
//     fail init | fail update | fail link
//     fail before:MODULE | fail after:MODULE        only that type's Init, before or after its work
//
// A module's Init makes an entity with every component, and registers every system. A system's Fill(n) adds n times
// the step to its first field.
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/runtime/script_host.h>

#include <deque>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

using namespace xg;

namespace {

struct Program {
    struct Field {
        std::string name, type, value, formerly;
    };
    struct Type {
        std::string kind, name;
        std::vector<Field> fields;
        std::vector<Field> children;
        const TypeSchema* schema = nullptr;
    };

    std::vector<Type> types;
    int32_t step = 1;
    std::string failure;
};

struct Toy {
    HostContext context;
    std::unique_ptr<Program> running, spare;
    struct ModuleType {
        Toy* toy;
        ScriptType table;
    };
    std::deque<ModuleType> moduleTypes;

    Code Build() {
        XG_TRY_ASSIGN(const String text, ReadTextFile(JoinPath(context.folder, "game.toy")));
        auto program = std::make_unique<Program>();
        std::istringstream lines(text.c_str());
        int number = 0;
        for (std::string line, word; ++number, std::getline(lines, line); word.clear()) {
            std::istringstream words(line);
            words >> word;
            if (word == "component" || word == "system" || word == "module") {
                words >> program->types.emplace_back(Program::Type{word}).name;
            } else if (word == "field") {
                Program::Field& field = program->types.back().fields.emplace_back();
                words >> field.name >> field.type >> field.value >> field.formerly;
            } else if (word == "child") {
                Program::Field& child = program->types.back().children.emplace_back();
                words >> child.type >> child.name;
            } else if (word == "step") {
                words >> program->step;
            } else if (word == "fail") {
                words >> program->failure;
            } else if (!word.empty()) {
                return Fail(Code::InvalidData, "game.toy:{}: unknown word \"{}\"", number, word);
            }
        }
        spare = std::move(program);
        return Code::Ok;
    }

    Code Declare();
};

struct Instance {
    Toy& toy;
    DynamicObject fields;

    Code Init(ScriptId id) const {
        const auto fails = [&](const char* when) {
            return toy.running->failure == when + std::string(fields.Type().name);
        };
        if (toy.running->failure == "init" || fails("before:"))
            return Fail(Code::Failed, "game.toy: init fails on purpose");
        ecs::World world(toy.context.world);
        const Entity entity = world.Get<ecs::Entities>().Create();
        for (const Program::Type& type : toy.running->types) {
            if (type.kind == "component")
                XG_TRY(xg_ecs_add(world.Id(), entity, &type.schema->info, type.schema->desc->prototype));
            if (type.kind == "system") XG_TRY(Register(id, *type.schema));
            if (type.schema->desc != &fields.Type()) continue;
            for (const Program::Field& child : type.children)
                XG_TRY(ScriptEngine(toy.context.scripts).Add({id, child.name, child.type}));
        }
        return fails("after:") ? Fail(Code::Failed, "game.toy: init fails on purpose") : Code::Ok;
    }

    Code Register(ScriptId id, const TypeSchema& type) const {
        struct Tank {
            int32_t step;
            void* fields;
        };
        auto* tank = new Tank{toy.running->step, nullptr};
        HostSystem system{.self = tank, .destroy = [](void* self) { delete static_cast<Tank*>(self); }};
        system.call = [](void* self, uint32_t method, void* const* arguments, void* result) {
            const auto [step, memory] = *static_cast<Tank*>(self);
            int32_t& level = *static_cast<int32_t*>(memory);
            *static_cast<int32_t*>(result) = method == 0 ? level : level += step * *static_cast<int32_t*>(arguments[0]);
            return Code::Ok;
        };
        return xg_host_register_system(toy.context.id, id, &type, &system, &tank->fields);
    }

    Code Update() {
        if (toy.running->failure == "update") return Fail(Code::Failed, "game.toy: update fails on purpose");
        *fields.Find<int32_t>("count") += toy.running->step;
        return Code::Ok;
    }
};

Code Toy::Declare() {
    moduleTypes.clear();
    const TypeDesc* const amount[] = {DescOf<int32_t>()};
    const MethodDef methods[] = {{"Level", amount[0]}, {"Fill", amount[0], amount, "amount"}};
    for (Program::Type& type : running->types) {
        std::vector<FieldDef> fields;
        for (const auto& [name, typeName, value, formerly] : type.fields)
            fields.push_back({name, xg_host_find_type(context.id, typeName), value, {.formerNames = formerly}});
        const TypeDef def{type.name, fields};
        XG_TRY(xg_host_define(context.id, &def, {methods, type.kind == "system" ? 2u : 0u}, &type.schema));
        if (type.kind != "module") continue;

        ModuleType& module = moduleTypes.emplace_back(ModuleType{this, {.name = type.name}});
        ScriptType& table = module.table;
        table.fieldsType = type.schema->info;
        table.context = &module;
        table.create = [](void* self, void** instance) {
            const auto& [toy, own] = *static_cast<ModuleType*>(self);
            *instance = new Instance{*toy, DynamicObject(*own.fieldsType.described)};
            return Code::Ok;
        };
        table.destroy = [](void* self) { delete static_cast<Instance*>(self); };
        table.fields = [](void* self) { return static_cast<Instance*>(self)->fields.Data(); };
        table.init = [](void* self, ScriptEngineId, ScriptId id) { return static_cast<Instance*>(self)->Init(id); };
        table.update = [](void* self, float) { return static_cast<Instance*>(self)->Update(); };
    }
    return Code::Ok;
}

Toy& As(void* self) { return *static_cast<Toy*>(self); }

Code Create(const HostContext* context, CodeHost* host) {
    struct Settings {
        int32_t step = 0;
    } settings;
    static const StructDesc<Settings> kSettings({Field<int32_t>("step", 0)});
    xg_host_read_settings(context->id, &kSettings, &settings);

    auto toy = std::make_unique<Toy>(Toy{*context});
    XG_TRY(toy->Build());
    toy->running = std::move(toy->spare);
    if (settings.step) toy->running->step = settings.step;

    host->self = toy.release();
    host->destroy = [](void* self) { delete &As(self); };
    host->declare = [](void* self) { return As(self).Declare(); };
    host->link = [](void* self) -> Code {
        return As(self).running->failure == "link" ? Fail(Code::Failed, "game.toy: link fails on purpose") : Code::Ok;
    };
    host->forEachType = [](void* self, FunctionRef<void(const ScriptType*)> visit) {
        for (const Toy::ModuleType& type : As(self).moduleTypes) visit(&type.table);
    };
    host->isSource = [](void*, StringView path) { return path == "game.toy"; };
    host->build = [](void* self) { return As(self).Build(); };
    host->swap = [](void* self) { As(self).running.swap(As(self).spare); };
    host->discard = [](void* self) { As(self).spare.reset(); };
    return Code::Ok;
}

constexpr ScriptHostLibrary kLibrary{.create = Create};

} // namespace

XG_MODULE(toy, kLibrary)
