#include "workshop.h"

#include <xg/runtime/timeline.h>

using namespace xg;
using test::Workshop;

namespace {

/// Each module has a Tank of its own.
const std::string kFamily = R"(
    system toy::Tank
    field level int32 5
    module toy::Top
    field count int32 0
    child toy::Middle a
    child toy::Middle b
    module toy::Middle
    field count int32 0
    child toy::Leaf leaf
    module toy::Leaf
    field count int32 0
)";
const char* const kPaths[] = {"/Top", "/Top/a", "/Top/a/leaf", "/Top/b", "/Top/b/leaf", "/Top/listed"};

/// State that only Save and Load keep.
template <int kWhich>
struct Ledger : System {
    XG_DECLARE_BASE_SYSTEM(Ledger)
    Result<> Save(Array<uint8_t>& bytes) const override {
        bytes.Append(AsBytes(notes));
        return {};
    }
    Result<> Load(Bytes bytes) override {
        notes = AsText(bytes);
        return {};
    }
    std::string notes;
};

/// Needs an argument, so only its parent's Init can make it.
struct Clerk : ScriptModule {
    explicit Clerk(int) {}
    Result<> Init(ScriptEngine* scripts) override { return scripts->RegisterSystem<Ledger<0>>(this); }
};

/// Fails for a reason that no version of the code escapes, as when a file is missing.
struct Office : ScriptModule {
    static inline bool fails = false;
    Result<> Init(ScriptEngine* scripts) override {
        if (fails) return Fail(Code::NotFound, "the office is shut");
        XG_TRY(scripts->RegisterSystem<Ledger<1>>(scripts->ParentOf(this)));
        return Check(AddChild<Clerk>("clerk", 1).GetError());
    }
};

struct Family : Workshop {
    Family() {
        WriteToy(kFamily);
        Start(R"("modules": [{"type": "toy::Top", "children": [{"type": "toy::Leaf", "name": "listed"}]}])");
        for (int32_t level = 100; const char* path : kPaths) Level(path) = level++;
        Tick();
    }

    ScriptId At(const char* path) const { return engine->Scripts().Find(path); }
    int32_t& Level(const char* path) const {
        return *static_cast<int32_t*>(xg_system_get(engine->Scripts().Id(), At(path), Type("toy::Tank").key));
    }
    Result<> Edit(const std::string& more) {
        WriteToy(kFamily + more);
        return engine->Reload("toy");
    }
    void CheckLevels() const {
        for (int32_t level = 100; const char* path : kPaths) {
            REQUIRE_MESSAGE(IsEnabled(path), path);
            CHECK_MESSAGE(Level(path) == level++, path);
        }
    }
};

} // namespace

TEST_CASE_FIXTURE(Family, "no series of failed Inits loses the state of a module, its systems or those below it") {
    const char* const kFailures[] = {"init",
                                     "before:toy::Top",
                                     "after:toy::Top",
                                     "before:toy::Middle",
                                     "after:toy::Middle",
                                     "before:toy::Leaf",
                                     "after:toy::Leaf"};
    Random random{17};
    for (int round = 0; round < 20; ++round) {
        const uint64_t before = UNWRAP(engine->StateHash());
        for (uint32_t failures = 1 + random.Below(4); failures > 0; --failures) {
            REQUIRE_OK(Edit(std::string("fail ") + kFailures[random.Below(7)]));
            CHECK(!IsEnabled("/Top/a/leaf"));
            if (random.Chance(0.3f)) CHECK(!Edit("nonsense"));
        }
        REQUIRE_OK(Edit(""));
        CheckLevels();
        CHECK(UNWRAP(engine->StateHash()) == before);
        Tick();
    }
}

TEST_CASE_FIXTURE(Family, "the state that waits for an Init survives a save and a rewind") {
    REQUIRE_OK(Edit("fail before:toy::Top"));
    Tick(5);
    const uint64_t broken = UNWRAP(engine->StateHash());
    REQUIRE_OK(engine->SaveGame(folder / "broken.save"));
    const uint64_t tick = Root<Timeline>().State().now;
    Tick();
    REQUIRE_OK(Edit(""));
    Level("/Top/a") = 0;
    Tick();

    SUBCASE("rewound") { REQUIRE_OK(Root<Timeline>().Seek(tick)); }
    SUBCASE("loaded") { REQUIRE_OK(engine->LoadGame(folder / "broken.save")); }
    SUBCASE("loaded by a new engine") {
        engine.reset();
        WriteToy(kFamily + "fail init");
        Start();
        REQUIRE_OK(engine->LoadGame(folder / "broken.save"));
    }
    CHECK(UNWRAP(engine->StateHash()) == broken);
    REQUIRE_OK(Edit(""));
    CheckLevels();
}

TEST_CASE_FIXTURE(Family, "a C++ Init that fails in old and new code alike loses nothing") {
    Office::fails = false;
    REQUIRE_OK(engine->Scripts().Add<Office>(At("/Top"), "office"));
    engine->Scripts().GetSystem<Ledger<0>>(At("/Top/office/clerk"))->notes = "the clerk's";
    engine->Scripts().GetSystem<Ledger<1>>(At("/Top"))->notes = "on the parent";
    Office::fails = true;
    for (int reload = 0; reload < 3; ++reload) {
        (void)Edit("");
        Tick();
        CHECK(!IsEnabled("/Top/office"));
    }
    Office::fails = false;
    REQUIRE_OK(Edit(""));
    REQUIRE(IsEnabled("/Top/office/clerk"));
    CHECK(engine->Scripts().GetSystem<Ledger<0>>(At("/Top/office/clerk"))->notes == "the clerk's");
    CHECK(engine->Scripts().GetSystem<Ledger<1>>(At("/Top"))->notes == "on the parent");
    CheckLevels();
}

TEST_CASE_FIXTURE(Family,
                  "an edit that makes Inits recurse is stopped with one error, and leaves nothing once mended") {
    REQUIRE_OK(Edit("child toy::Leaf left\nchild toy::Leaf right"));
    CHECK(engine->Scripts().ErrorCount() == 1);
    CHECK(log.Contains("Inits add modules without end (toy::Leaf -> toy::Leaf"));
    REQUIRE_OK(Edit(""));
    CheckLevels();
    for (const char* path : {"/Top/a/leaf", "/Top/b/leaf", "/Top/listed"})
        CHECK(engine->Scripts().Info(At(path)).firstChild == ScriptId());
}
