#include "fixture.h"

using namespace xg;

namespace {

void ForEachType(FunctionRef<void(const TypeInfo*)> visit) {
    (void)detail::TypeVisitor{visit}.Add<native::Health, native::Greeting, native::Hit, native::Bank, native::Parent>(
        0);
}

constexpr GameLibrary kGame{.forEachModuleType = detail::ForEachScriptType<native::Parent>,
                            .forEachReflectedType = ForEachType};

} // namespace

Project::Project(const std::string& script, const std::string& settings, const std::string& moreKeys) {
    folder.Write("project.json", "{" + moreKeys + R"("hosts": ["lua"], "scripting": {"lua": )" + settings + R"(},
        "modules": [{"type": "native::Parent", "name": "parent", "children": [{"type": "Main", "name": "main"}]}]})");
    folder.Write("scripts/checks.lua", R"(
        function fails(text, work)
            local succeeded, message = pcall(work)
            if succeeded then error("no error, where one should say: " .. text, 2) end
            if not message:find(text, 1, true) then error("the error does not say '" .. text .. "': " .. message, 2) end
        end)");
    Write(script);
}

void Project::Write(const std::string& script) { folder.Write("scripts/main.lua", script); }

Result<> Project::Open(RunOptions options) {
    options.renderer = "none";
    options.headless = true;
    options.threads = Max(options.threads, 1u);
    XG_TRY_ASSIGN(Engine opened, Engine::Create({.folder = folder.Path(), .game = &kGame, .options = options}));
    engine.emplace(std::move(opened));
    return {};
}

void Project::Tick(int count) {
    if (!engine) REQUIRE_OK(Open());
    for (; count > 0; --count) REQUIRE_OK(engine->Tick());
}

void Project::Play(int ticks) {
    const uint64_t errors = engine ? engine->Scripts().ErrorCount() : 0;
    Tick(ticks);
    REQUIRE_MESSAGE(engine->Scripts().ErrorCount() == errors, Log());
}

std::string Project::Log() const {
    std::string text;
    for (const std::string& line : log.lines) text += line + "\n";
    return text;
}

const TypeDesc& Project::Type(StringView name) const {
    const TypeSchema* schema = engine->Scripts().GetSystem<TypeRegistry>(ScriptId::Root)->Find(name);
    REQUIRE(schema);
    return *schema->desc;
}

void* Project::FindField(StringView path, ScriptId module, const TypeDesc* wanted) {
    const TypeDesc* type = &Type(engine->Scripts().Info(module).type);
    void* field = xg_object_find(&type, xg_script_fields(engine->Scripts().Id(), module, HashName(type->name)), path);
    REQUIRE_MESSAGE((field && xg_type_same(type, wanted)), path);
    return field;
}

void RunLua(const std::string& declarations, const std::string& init, const std::string& settings) {
    Project project(
        declarations + " local Main = xg.Module('Main') function Main:Init() " + init + "\nprint('ran') end", settings);
    project.Play();
    CHECK_LOGGED(project, "ran");
}
