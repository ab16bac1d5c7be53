// Look-ups that have an index, against the scans that they stand for.
#include "probe.h"

#include <xg/gameplay/ui.h>
#include <xg/reflect/json.h>
#include <xg/runtime/scene_graphs.h>
#include <xg/runtime/timeline.h>

#include <algorithm>
#include <deque>

using namespace xg;
using namespace fixture;

TEST_CASE("a path finds the first child of that name, whatever has been added, moved and removed") {
    Random random{3};
    ScriptEngine engine;
    const ScriptId homes[] = {AddProbe(engine, "left"), AddProbe(engine, "right")};
    const auto someName = [&] { return Format("n{}", random.Below(12)); };
    for (int step = 0; step < 3000; ++step) {
        const ScriptId home = homes[random.Below(2)];
        const String name = someName();
        ScriptId expected{};
        for (const ScriptId child : engine.ChildrenOf(home))
            if (expected == ScriptId() && engine.Info(child).name == name.View()) expected = child;
        REQUIRE(engine.Find(name, home) == expected);

        const ScriptId last = expected == ScriptId() ? expected : engine.Info(expected).nextSibling;
        const ScriptId chosen = random.Chance(0.5f) ? expected : last;
        if (chosen == ScriptId() || random.Chance(0.5f)) {
            AddProbe(engine, someName(), {}, {home});
        } else {
            REQUIRE_OK(random.Chance(0.6f) ? engine.Remove(chosen) : engine.Move(chosen, homes[random.Below(2)]));
        }
    }
}

TEST_CASE("a host's types are listed once, however many modules are added by name") {
    struct Language {
        std::deque<String> names;
        std::deque<ScriptType> types;
        size_t visits = 0;

        void Declare() {
            types.push_back({.name = names.emplace_back(Format("T{}", names.size())),
                             .create = [](void*, void**) { return Code::Ok; },
                             .destroy = [](void*) {},
                             .init = [](void*, ScriptEngineId, ScriptId) { return Code::Ok; }});
        }
    } language;
    const ScriptHost host{
        .name = "many", .self = &language, .forEachType = [](void* self, FunctionRef<void(const ScriptType*)> visit) {
            Language& own = *static_cast<Language*>(self);
            own.visits += own.types.size();
            for (const ScriptType& type : own.types) visit(&type);
        }};
    ScriptEngine engine;
    REQUIRE_OK(Check(xg_scripts_add_host(engine.Id(), &host)));
    for (int count = 0; count < 500; ++count) language.Declare();
    for (const String& name : language.names) REQUIRE_OK(engine.Add({.typeName = name}));
    CHECK(language.visits == 500);

    language.Declare();
    REQUIRE_OK(engine.Add({.typeName = "T500"}));
}

TEST_CASE("a module with many handlers gives each message to its own") {
    ScriptEngine engine;
    const ScriptId module = AddProbe(engine, "busy");
    std::vector<int> heard;
    for (int type = 0; type < 40; ++type) {
        MessageHandler handler = [&heard, type](const Payload*, Delivery*) {
            heard.push_back(type);
            return Code::Ok;
        };
        REQUIRE_OK(Check(xg_message_handle(engine.Id(), module,
                                           type == 30 ? String(TypeName<Ping>()) : Format("M{}", type), &handler)));
    }
    engine.Send(Ping{}, Route::Direct(module));
    REQUIRE_OK(engine.Tick(1));
    CHECK(heard == std::vector{30});
}

TEST_CASE("a StringTable translates rightly however a game changes it") {
    Random random{5};
    const auto someKey = [&] { return Format("k{}", random.Below(60)); };
    const auto someEntry = [&] {
        return Translation{someKey(),
                           random.Chance(0.1f) ? Array<String>() : Array<String>{Format("{}", random.Next())}};
    };
    StringTable table{.languages = {"en"}};
    for (int step = 0; step < 5000; ++step) {
        Array<Translation>& all = table.strings;
        const auto any = [&]() -> Translation& { return all[random.Below(static_cast<uint32_t>(all.size()))]; };
        switch (all.empty() ? 0 : random.Below(all.size() < 50 ? 14 : 9) % 9) {
        case 1: any().key = someKey(); break;
        case 2: any() = someEntry(); break;
        case 3: all.RemoveAt(static_cast<size_t>(&any() - all.data())); break;
        case 4: std::swap(any(), any()); break;
        case 5: all.Pop(); break;
        case 6: table = StringTable(table); break;
        case 7: any().key += "1"; break;
        case 8: REQUIRE_OK(ReadJson(UNWRAP(ToJson(table)), table)); break;
        default:
            for (int count = 0; count < 2; ++count) all.Push(someEntry());
        }
        for (int probe = 0; probe < 8; ++probe) {
            const String key = someKey();
            const Translation* first = std::find_if(all.begin(), all.end(), [&](const Translation& entry) {
                return entry.key == key && !entry.texts.empty();
            });
            REQUIRE(table.Translate(key, "en") == (first == all.end() ? key : first->texts[0]).View());
        }
    }
}

TEST_CASE("actors are found by name and by tag as a search of them all would find them") {
    Random random{6};
    ecs::World world;
    ActorRegistry registry;
    EcsGraph base(registry, world);
    MetadataGraph metadata(registry, base);
    const auto someWord = [&] { return Format("w{}", random.Below(10)); };
    for (int step = 0; step < 1500; ++step) {
        const Array<ActorID> actors = base.Actors();
        const uint32_t pick = random.Below(40);
        const ActorID actor = pick < actors.size() ? actors[pick] : registry.Create();
        switch (random.Below(6)) {
        case 0: registry.Destroy(actor); break;
        case 1: metadata.RemoveTag(actor, someWord()); break;
        case 2: metadata.Remove(actor); break;
        case 3: REQUIRE_OK(metadata.SetName(actor, someWord())); break;
        default: REQUIRE_OK(metadata.AddTag(actor, someWord()));
        }
        const String word = someWord();
        ActorID oldest;
        std::vector<ActorID> tagged;
        for (const ActorID each : metadata.Actors()) {
            if (!oldest && metadata.NameOf(each) == word.View()) oldest = each;
            if (metadata.HasTag(each, word)) tagged.push_back(each);
        }
        REQUIRE(metadata.FindByName(word) == oldest);
        REQUIRE(std::ranges::equal(metadata.FindByTag(word), tagged));
    }
}

namespace {

/// Has many children, each with a step of its own, and counts how often the game is hashed.
struct Crowd : ScriptModule {
    static inline int size = 0, spoiler = -1;
    static inline uint64_t hashes = 0;

    struct Counter : System {
        XG_DECLARE_BASE_SYSTEM(Counter)
        Result<> Save(Array<uint8_t>& bytes) const override {
            ++hashes;
            bytes.Push(total);
            return {};
        }
        Result<> Load(Bytes bytes) override {
            total = bytes[0];
            return {};
        }
        uint8_t total = 0;
    };
    struct Member : ScriptModule {
        explicit Member(bool hasHiddenState) : spoils(hasHiddenState) {}
        void Update(float) override { GetSystem<Counter>()->total += spoils ? ++hidden : 1; }
        bool spoils;
        uint8_t hidden = 0;
    };

    Result<> Init(ScriptEngine* scripts) override {
        XG_TRY(scripts->RegisterSystem<Counter>(this));
        for (int index = 0; index < size; ++index) XG_TRY(AddChild<Member>(Format("m{}", index), index == spoiler));
        return {};
    }

    static String CheckDeterminism(int members, int spoilingMember = -1) {
        size = members;
        spoiler = spoilingMember;
        hashes = 0;
        const GameLibrary game{
            .forEachModuleType = [](FunctionRef<void(const ScriptType*)> visit) { visit(&ScriptTypeOf<Crowd>()); }};
        const ProjectConfig config{.modules = {{.type = TypeName<Crowd>()}}};
        const EngineDesc desc{.config = &config, .game = &game, .options = {.ticks = 4, .threads = 2}};
        uint64_t ticks = 0;
        String finding;
        REQUIRE_OK(Check(xg_engine_check_determinism(&desc, &ticks, &finding)));
        return finding;
    }
};

} // namespace

TEST_CASE("the determinism check hashes a game of ten times the modules hardly more often") {
    CHECK(Crowd::CheckDeterminism(100) == "");
    const uint64_t small = Crowd::hashes;
    CHECK(Crowd::CheckDeterminism(1000) == "");
    CHECK(Crowd::hashes < small * 5 / 4);
}

TEST_CASE("the determinism check names the one module among many that has hidden state") {
    for (const int spoiler : {3, 20, 300, 599}) {
        const String finding = Crowd::CheckDeterminism(600, spoiler);
        CHECK_MESSAGE(finding.View().Contains(Format("written by the Update of the module /Crowd/m{} (", spoiler)),
                      finding);
        CHECK_MESSAGE(finding.View().EndsWith("Member)"), finding);
    }
}
