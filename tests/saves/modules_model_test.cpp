// Random play and random patches of a tree of modules, against a model of the merge.
#include "scripted.h"

#include <algorithm>
#include <array>

using namespace xg;

namespace {

constexpr uint32_t kTypes = 3, kFields = 3, kValues = 4;
using Values = std::array<int32_t, kFields>;

/// Names are never used twice. The root's is empty.
struct Module {
    std::string name, parent;
    uint32_t type = 0;
    /// In the content, what project.json sets, or -1.
    Values values{-1, -1, -1};
};

struct Modules : std::vector<Module> {
    Module* Find(const std::string& name) {
        const auto found = std::ranges::find(*this, name, &Module::name);
        return found == end() ? nullptr : &*found;
    }
    bool Has(const std::string& name) { return name.empty() || Find(name); }
    bool IsWithin(std::string name, const std::string& top) {
        while (!name.empty() && name != top) name = Find(name)->parent;
        return name == top;
    }
    void Remove(const std::string& top) {
        Modules staying;
        for (const Module& module : *this)
            if (!IsWithin(module.name, top)) staying.push_back(module);
        *this = staying;
    }
    void InTreeOrder(const std::string& parent, Modules& ordered) const {
        for (const Module& module : *this) {
            if (module.parent != parent) continue;
            ordered.push_back(module);
            InTreeOrder(module.name, ordered);
        }
    }
};

struct Content {
    Values defaults[kTypes] = {};
    uint32_t renamings[kTypes] = {};
    Modules listed;

    std::string TypeName(uint32_t type) const { return Format("T{}v{}", type, renamings[type]).c_str(); }
    Values ValuesOf(const Module& module) {
        Values values = defaults[module.type];
        if (const Module* own = listed.Find(module.name))
            for (uint32_t field = 0; field < kFields; ++field)
                if (own->values[field] >= 0) values[field] = own->values[field];
        return values;
    }
    std::string Script() const {
        std::string script;
        for (uint32_t type = 0; type < kTypes; ++type) {
            std::string former = "None" + std::to_string(type);
            for (uint32_t version = 0; version < renamings[type]; ++version)
                former += Format(",T{}v{}", type, version).c_str();
            script += Format("xg.Module('{}', {{ f0 = {}, f1 = {}, f2 = {} }}, {{ formerly = '{}' }}).Init =\n"
                             "    function() xg.entities:Create(xg.Transform) end\n",
                             TypeName(type), defaults[type][0], defaults[type][1], defaults[type][2], former)
                          .c_str();
        }
        return script;
    }
    std::string Json(const std::string& parent = "") const {
        std::string json;
        for (const Module& module : listed) {
            if (module.parent != parent) continue;
            std::string fields;
            for (uint32_t field = 0; field < kFields; ++field)
                if (module.values[field] >= 0) fields += Format("\"f{}\": {},", field, module.values[field]).c_str();
            json += Format(R"({{"type": "{}", "name": "{}", "fields": {{{}}}, "children": [{}]}},)",
                           TypeName(module.type), module.name, fields, Json(module.name))
                        .c_str();
        }
        return json;
    }
};

struct Trial : test::Scripted {
    explicit Trial(uint64_t seed) : random{seed} {
        // Two of each type always stay, since a type's only module is followed through a change of name.
        for (uint32_t fixed = 0; fixed < 2 * kTypes; ++fixed)
            content.listed.push_back({Name("fixed"), "", fixed % kTypes});
        for (int edit = 0; edit < 12; ++edit) Edit();
        Publish();
        Begin();
        for (const Module& module : content.listed)
            game.push_back({module.name, module.parent, module.type, content.ValuesOf(module)});
        started = game.size();
    }

    std::string Name(const char* kind) { return kind + std::to_string(names++); }
    Module& Any(Modules& modules) { return modules[random.Below(static_cast<uint32_t>(modules.size()))]; }
    std::string AnyParent(Modules& modules) { return modules.empty() || random.Chance(0.3f) ? "" : Any(modules).name; }
    int32_t AnyValue() { return static_cast<int32_t>(random.Below(kValues)); }
    ScriptId IdOf(const std::string& name) {
        return name.empty() ? ScriptId::Root : engine->Scripts().Find(name, IdOf(game.Find(name)->parent));
    }
    void Publish() const {
        Code(content.Script());
        List(content.Json());
    }

    void Edit() {
        Module& module = Any(content.listed);
        const bool isFixed = module.name.starts_with("fixed");
        const std::string parent = AnyParent(content.listed);
        switch (random.Below(8)) {
        case 0: content.defaults[random.Below(kTypes)][random.Below(kFields)] = AnyValue(); break;
        case 1: module.values[random.Below(kFields)] = AnyValue() - 1; break;
        case 2: ++content.renamings[random.Below(kTypes)]; break;
        case 3:
            if (!isFixed) content.listed.Remove(std::string(module.name));
            break;
        case 4:
            if (!isFixed && !content.listed.IsWithin(parent, module.name)) module.parent = parent;
            break;
        case 5: std::swap(module, Any(content.listed)); break;
        default: content.listed.push_back({Name("listed"), parent, random.Below(kTypes)});
        }
    }

    void Play() {
        ScriptEngine scripts = engine->Scripts();
        const std::string parent = AnyParent(game);
        const uint32_t action = game.empty() ? 0 : random.Below(8);
        if (action == 0) {
            Module added{Name("hired"), parent, random.Below(kTypes)};
            added.values = content.ValuesOf(added);
            REQUIRE_OK(scripts.Add({IdOf(parent), StringView(added.name), StringView(content.TypeName(added.type))}));
            game.push_back(added);
            ++started;
            return;
        }
        Module& module = Any(game);
        if (action == 1) {
            REQUIRE_OK(scripts.Remove(IdOf(module.name)));
            game.Remove(std::string(module.name));
        } else if (action == 2 && !game.IsWithin(parent, module.name)) {
            REQUIRE_OK(scripts.Move(IdOf(module.name), IdOf(parent)));
            module.parent = parent;
        } else {
            const uint32_t field = random.Below(kFields);
            Int(IdOf(module.name), Format("f{}", field)) = module.values[field] = AnyValue();
        }
    }

    /// Returns how many saved modules it leaves out.
    size_t MergeModel(Content& base) {
        for (Module& module : game) {
            const Values was = base.ValuesOf(module), is = content.ValuesOf(module);
            for (uint32_t field = 0; field < kFields; ++field)
                if (module.values[field] == was[field]) module.values[field] = is[field];
        }
        Modules saved = game, ordered;
        content.listed.InTreeOrder("", ordered);
        for (const Module& listed : ordered) {
            const Module* old = base.listed.Find(listed.name);
            Module* module = game.Find(listed.name);
            if (!game.Has(listed.parent)) continue;
            if (!old) game.push_back({listed.name, listed.parent, listed.type, content.ValuesOf(listed)});
            if (old && module && module->parent == old->parent && !game.IsWithin(listed.parent, listed.name))
                module->parent = listed.parent;
        }
        for (const Module& old : base.listed)
            if (!content.listed.Find(old.name) && game.Find(old.name)) game.Remove(old.name);
        for (const Module& module : game) started += !saved.Find(module.name);
        return static_cast<size_t>(
            std::ranges::count_if(saved, [&](const Module& module) { return !game.Find(module.name); }));
    }

    size_t Count(ScriptId top) const {
        size_t count = 0;
        for (const ScriptId child : engine->Scripts().ChildrenOf(top)) count += 1 + Count(child);
        return count;
    }

    void Compare() {
        const std::string shown = Tree() + "\n" + Log();
        INFO(shown);
        REQUIRE(engine->Scripts().ErrorCount() == 0);
        REQUIRE(Count(ScriptId::Root) == game.size());
        REQUIRE(Entities().Count() == started);
        for (const Module& module : game) {
            CAPTURE(module.name);
            const ScriptId id = IdOf(module.name);
            REQUIRE(engine->Scripts().IsEnabled(id));
            REQUIRE(std::string(engine->Scripts().Info(id).type) == content.TypeName(module.type));
            for (uint32_t field = 0; field < kFields; ++field)
                REQUIRE(Int(id, Format("f{}", field)) == module.values[field]);
        }
    }

    void Round() {
        log.lines.clear();
        for (uint32_t actions = random.Below(10); actions > 0; --actions) Play();
        Tick();
        Content base = content;
        const uint64_t hash = Hash();
        const bool isPatched = random.Chance(0.8f), isLive = random.Chance(0.3f);
        if (!isLive) Save();
        for (uint32_t edits = isPatched ? 1 + random.Below(8) : 0; edits > 0; --edits) Edit();
        Publish();
        const size_t leftOut = MergeModel(base);
        if (isLive) {
            REQUIRE_OK(engine->Reload("lua"));
        } else {
            Load();
            REQUIRE_MESSAGE(LastLoad(engine->Id()).leftOut.size() == leftOut, LeftOut());
            if (random.Chance(0.3f)) REQUIRE_OK(engine->LoadGame(SaveFile()));
        }
        Compare();
        if (!isPatched) REQUIRE(Hash() == hash);
    }

    Random random;
    Content content;
    Modules game;
    size_t names = 0, started = 0;
};

} // namespace

TEST_CASE("any series of play, patches, loads and reloads gives the modules that the model does") {
    for (uint64_t seed = 1; seed <= 12; ++seed) {
        Trial trial(seed);
        for (int round = 0; round < 10; ++round) {
            INFO("seed ", seed, ", round ", round);
            trial.Round();
        }
    }
}
