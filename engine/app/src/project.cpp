#include "project.h"

#include "scene_exists.h"

#include <script/internal/for_engine.h>
#include <script/internal/module_merge.h>
#include <script/internal/tables.h>

#include <reflect/internal/json_reader.h>
#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/reflect/json.h>
#include <xg/runtime/project_check.h>
#include <xg/runtime/publisher.h>
#include <xge_app_types.generated.h>
#include <xge_render_types.generated.h>
#include <xge_scene_types.generated.h>

namespace xg::runtime {

Result<Quality> ParseQuality(StringView name) {
    if (name.empty()) return Quality::Auto;
    if (name == "low") return Quality::Low;
    if (name == "integrated") return Quality::Integrated;
    if (name == "medium") return Quality::Medium;
    if (name == "high") return Quality::High;
    return Fail(Code::InvalidData, "the quality is low, integrated, medium or high, not \"{}\"", name);
}

String Project::PlaceOf(StringView path) const {
    const RawJson& place = text.At(path);
    return place.line ? Format("{}:{}:{}", file, place.line, place.column) : file;
}

void Project::Complain(StringView path, const Error& error) {
    problems.Push({error.code, Format("{}: {}: {}", PlaceOf(path), path, error.message)});
}

Code Project::TakeProblems() {
    Error first;
    for (const SceneProblem& problem : std::exchange(problems, {})) {
        if (problem.code == Code::Ok) LogWarning("{}", problem.message);
        if (first.code == Code::Ok) first = {problem.code, problem.message};
    }
    return first;
}

void Project::ReadValue(const TypeDesc* type, void* object, const RawJson& json, StringView path) {
    bool reported = false;
    const auto warn = [&](StringView message) { problems.Push({Code::Ok, message}); };
    const auto report = [&](StringView message) {
        problems.Push({Code::InvalidData, message});
        reported = true;
    };
    const JsonOptions options{
        .file = file, .line = json.line, .column = json.column, .pools = pools, .warn = warn, .report = report};
    internal::JsonReader reader(json.text, options);
    reader.pathPrefix = path;
    reader.Read(*type, object);
    if (const Result<> read = reader.Finish(); !read && !reported) problems.Push({read.GetCode(), read.Message()});
}

Code Project::Read(StringView projectFolder, Sized<const ProjectConfig> given) {
    folder = projectFolder;
    XG_TRY(RegisterXgeSceneTypes(types));
    XG_TRY(RegisterXgeRenderTypes(types));
    XG_TRY(RegisterXgeAppTypes(types));
    if (given) config = given.Read();
    XG_TRY(given ? DeclarePlugins(config.plugins) : ReadConfig());
    for (const PluginSettings& settings : config.settings)
        if (std::ranges::count(plugins.settings, settings.key, &Catalog::Settings::key) == 0)
            problems.Push({Code::Ok, Format("no plugin reads the settings \"{}\"", settings.key)});
    CheckSettings();
    return Code::Ok;
}

Code Project::Open(const EngineDesc& desc) {
    XG_TRY(Read(desc.folder, desc.config));
    return native.Open(desc);
}

Code Project::DeclarePlugins(Span<const String> listed) {
    const Result<> declared = Check(plugins.DeclareAll(listed));
    if (declared) return Code::Ok;
    return Fail(declared.GetCode(), "{}: plugins: {}", PlaceOf("plugins"), declared.Message());
}

void Project::ReadPluginSettings(StringView key, const TypeDesc* type, void* object) {
    if (const RawJson& written = text.At(key); written.line) {
        config.settings.Push({key, written.text});
        return ReadValue(type, object, written, key);
    }
    for (const PluginSettings& given : config.settings)
        if (given.key.View() == key) ReadValue(type, object, {.text = given.json}, key);
}

/// The plugins' keys are read as fields too, and thrown away, so that a misspelt one gets its suggestion.
void Project::ReadEngineKeys(const RawJson& whole) {
    struct Keys {
        ProjectConfig engine;
        RawJson plugin;
    } keys{std::move(config)};
    TypeDesc type = *DescOf<ProjectConfig>();
    std::vector<FieldDesc> fields(type.fields.begin(), type.fields.end());
    for (const Catalog::Settings& settings : plugins.settings)
        fields.push_back({settings.key, DescOf<RawJson>(), offsetof(Keys, plugin)});
    type.fields = {fields.data(), fields.size()};
    const size_t earlier = problems.size();
    ReadValue(&type, &keys, whole, {});
    for (const SceneProblem& problem : Span<const SceneProblem>(problems).Slice(earlier))
        if (unreadable.code == Code::Ok) unreadable = {problem.code, problem.message};
    config = std::move(keys.engine);
}

Code Project::ReadConfig() {
    file = JoinPath(folder, "project.json");
    isFromFile = true;
    if (!folder.empty() && !IsFolder(folder))
        return Fail(Code::NotFound, "there is no project at {}: it is not a folder", folder);
    if (!IsFile(file)) return Fail(Code::NotFound, "{} is not a project: it has no project.json", folder);
    if (GetFileInfo(file).size > kMaxProjectBytes)
        return Fail(Code::LimitExceeded, "{} is larger than {} bytes", file, kMaxProjectBytes);
    RawJson whole;
    XG_TRY_ASSIGN(whole.text, ReadTextFile(file));

    // A later format may differ anywhere, so its number comes first.
    text = ProjectText(whole.text);
    const Result<uint64_t> version = FromJson<uint64_t>(text.At("version").text);
    if (version && *version > kProjectVersion) {
        Complain("version", Fail(Code::VersionMismatch, "this engine reads projects of version {}, not {}",
                                 kProjectVersion, *version));
        unreadable = {problems.Last().code, problems.Last().message};
        return DeclarePlugins({});
    }
    // A mistake in this list is reported with the other keys.
    const Result<Array<String>> listed = FromJson<Array<String>>(text.At("plugins").text);
    XG_TRY(DeclarePlugins(listed ? Span<const String>(*listed) : Span<const String>()));
    ReadEngineKeys(whole);
    return Code::Ok;
}

void Project::CheckSettings() {
    if (const Result<Quality> quality = ParseQuality(config.quality); !quality) Complain("quality", quality.GetError());
    if (config.renderer.View().Contains("/") || config.renderer.View().Contains("."))
        Complain("renderer", Fail(Code::InvalidData, "\"{}\" is not a renderer's name", config.renderer));
    if (!config.startScene.empty() && !SceneExists(types.Id(), folder, config.startScene))
        Complain("startScene", Fail(Code::NotFound, "there is no file {}", config.startScene));
    if (!local.scene.empty() && !IsFile(JoinPath(folder, local.scene)))
        Complain("local.scene", Fail(Code::NotFound, "there is no file {}", local.scene));
}

Host& Project::AddHost(StringView name, const HostContext& context) {
    const HostId id = HostHandles::Adopt(std::make_unique<Host>(name, context, declared, plugins.api));
    Host& host = *hosts.emplace_back(HostHandles::Find(id));
    host.context.id = id;
    host.findAssetType = [this](StringView type) { return plugins.FindAssetType(type); };
    host.readSettings = [this, &host](const TypeDesc* type, void* object) {
        const RawJson& written = text.At("scripting");
        const RawJson& all = written.line ? written : config.scripting;
        if (RawJson own = ProjectText(all.text).At(host.name); own.line) {
            own.column += own.line == 1 && all.column ? all.column - 1 : 0;
            own.line += all.line ? all.line - 1 : 0;
            ReadValue(type, object, own, Format("scripting.{}", host.name));
        }
    };
    return host;
}

Code Project::LoadHost(StringView nameOrPath, const HostContext& context) {
    XG_TRY_ASSIGN(Module library,
                  Module::Load(nameOrPath.Contains(".") ? ListedLibraryPath(folder, nameOrPath).View() : nameOrPath));
    XG_TRY_ASSIGN(const ScriptHostLibrary* offered, library.Find<ScriptHostLibrary>());
    for (const OwnedHost& other : hosts)
        if (other->name.View() == library.Name()) return Fail(Code::AlreadyExists, "{} is listed twice", other->name);
    Host& host = AddHost(library.Name(), context);
    host.library = std::move(library);
    CodeHost table;
    XG_TRY(offered->create(&host.context, &table));
    return host.Attach(table);
}

void Project::LoadHosts(const HostContext& context) {
    const auto note = [&](Code code) {
        if (code != Code::Ok) Complain("hosts", {code, xg_error_message()});
    };
    if (native.Exists()) {
        Host& host = AddHost("native", context);
        note(host.Attach(native.MakeTable(host.context, host.Owner())));
    }
    for (const String& listed : config.hosts) {
        const bool isReplaced = (listed == "coreclr" || listed == "nativeaot") && !context.options->scripts.empty();
        if (listed != "native") note(LoadHost(isReplaced ? context.options->scripts : listed, context));
    }
    for (const OwnedHost& host : hosts) note(host->Declare());
    for (const OwnedHost& host : hosts) note(host->Link());
}

void Project::CloseHosts() {
    for (size_t index = hosts.size(); index-- > 0;) hosts[index]->Close();
}

Code Project::Instantiate(HostContext context, bool withBot) {
    ScriptEngine scripts(context.scripts);
    pools = context.pools;
    context.folder = absoluteFolder = AbsolutePath(folder);
    context.types = types.Id();
    context.catalog = plugins.id;
    LoadHosts(context);

    Plan(scripts, local.modules, SIZE_MAX, "local.modules"); // only to find their mistakes
    DropModules();
    Plan(scripts, config.modules, SIZE_MAX, "modules");
    if (withBot && config.bot.empty())
        Complain("bot", Fail(Code::NotFound, "--autoplay needs the project to name its bot's module type"));
    if (withBot && !config.bot.empty() && Construct(scripts, config.bot, "bot")) planned.back().isBot = true;
    return Code::Ok;
}

bool Project::Construct(ScriptEngine& scripts, StringView typeName, StringView path) {
    const auto construct = [&]() -> Result<> {
        XG_TRY_ASSIGN(const ScriptType* type, FindCreatableType(scripts.Id(), typeName));
        void* instance = nullptr;
        XG_TRY(type->create(type->context, &instance));
        NoteDefaults(scripts.Id(), *type, instance);
        planned.push_back({SIZE_MAX, {}, type, {instance, type->destroy}});
        return {};
    };
    const Result<> made = construct();
    if (!made) Complain(path, made.GetError());
    return static_cast<bool>(made);
}

void Project::SetFields(const Planned& module, const RawJson& fields, StringView path) {
    if (fields.text.empty() || fields.text == "{}") return;
    const TypeDesc* type = module.type->fields ? DescIn(module.type->fieldsType) : nullptr;
    if (!type)
        return Complain(path,
                        Fail(Code::Unsupported, "{} has no reflected fields; mark it XG_STRUCT", module.type->name));
    const RawJson& written = text.At(path); // with its own line breaks, so that errors point to the right place
    ReadValue(type, module.type->fields(module.instance.get()), written.line ? written : fields, path);
}

void Project::Plan(ScriptEngine& scripts, Span<const ModuleConfig> modules, size_t parent, StringView path) {
    for (const ModuleConfig& module : modules) {
        const auto key = [&](StringView name) { return Format("{}[{}].{}", path, &module - modules.data(), name); };
        if (const Result<> named = CheckModuleName(module.name); !named) Complain(key("name"), named.GetError());

        const size_t self = planned.size();
        if (Construct(scripts, module.type, key("type"))) {
            planned.back().parent = parent;
            planned.back().name = module.name;
            planned.back().fields = module.fields.text;
            SetFields(planned.back(), module.fields, key("fields"));
        }
        Plan(scripts, module.children, self, key("children"));
    }
}

Code Project::StartModules(ScriptEngine& scripts, ScriptId& bot) {
    const StartOfGame start(scripts.Id());
    std::vector<ScriptId> ids;
    for (Planned& module : planned) {
        const ScriptId parent = module.parent == SIZE_MAX ? ScriptId::Root : ids[module.parent];
        ids.emplace_back();
        if (scripts.Info(parent).state == ScriptState::Missing) continue; // an Init has removed it
        if (module.isBot) start.End();                                    // an option adds it, and not the project
        XG_TRY_ASSIGN(ids.back(), scripts.Add({parent, module.name, {}, module.type, module.instance.release()}));
        start.NoteFields(ids.back(), module.fields);
        if (module.isBot) bot = ids.back();
    }
    DropModules();
    return Code::Ok;
}

} // namespace xg::runtime

using namespace xg;

Code xg_project_check(StringView folder, StringView gameLibrary, Array<SceneProblem>* problems,
                      FunctionRef<Code(PluginCatalogId)> checkMore) {
    return Guard([&]() -> Code {
        runtime::Project project;
        XG_TRY(project.Open({.folder = folder, .gameLibrary = gameLibrary}));
        const Pools pools;
        ScriptEngine scripts;
        const RunOptions options;
        const Result<> checked = Check(Guard([&]() -> Code {
            XG_TRY(project.Instantiate({.options = &options, .scripts = scripts.Id(), .pools = pools.Id()},
                                       !project.config.bot.empty()));
            problems->Append(project.problems);
            return checkMore ? checkMore(project.plugins.id) : Code::Ok;
        }));
        project.DropModules();
        project.CloseHosts();
        return checked.GetError();
    });
}
