#include "probe.h"

using namespace xg;
using namespace fixture;

namespace {

struct Plan {
    int width = 2;
    bool swallows = false, addsToRoot = false;
    /// As a script does whose own stack overflows first. Zero for no end.
    int givesUpAt = 0;
    bool failsThere = false;
};

template <int kTurn>
struct Breeder : ScriptModule {
    Breeder(const Plan& how, int level, int& count) : plan(how), depth(level), inits(count) {}

    Result<> Init(ScriptEngine* scripts) override {
        ++inits;
        if (depth == plan.givesUpAt) return plan.failsThere ? Fail(Code::Failed, "stack overflow") : Result<>();
        for (int child = 0; child < plan.width; ++child) {
            const ScriptId parent = plan.addsToRoot ? ScriptId::Root : Id();
            const Result<ScriptId> added = scripts->Add<Breeder<1 - kTurn>>(parent, {}, plan, depth + 1, inits);
            if (!plan.swallows) XG_TRY(added);
        }
        return {};
    }

    Plan plan;
    int depth;
    int& inits;
};

size_t CountBelow(const ScriptEngine& engine, ScriptId top) {
    size_t count = 0;
    for (const ScriptId child : engine.ChildrenOf(top)) count += 1 + CountBelow(engine, child);
    return count;
}

} // namespace

TEST_CASE("any runaway recursion of Inits is stopped soon, with one error, and the rest of the game runs on") {
    const Plan plans[] = {{},
                          {.swallows = true},
                          {.width = 50, .swallows = true},
                          {.swallows = true, .addsToRoot = true},
                          {.givesUpAt = 90, .failsThere = true},
                          {.givesUpAt = 90}};
    for (const Plan& plan : plans) {
        CAPTURE(&plan - plans);
        const test::LogCapture log;
        ScriptEngine engine;
        int inits = 0;
        const auto init = [&](Probe& self) {
            return Check(self.AddChild<Breeder<0>>("first", plan, 1, inits).GetError());
        };
        const ScriptId game = AddProbe(engine, "game", {init});
        CHECK(inits < 11'000);
        REQUIRE(log.lines.size() == 1);
        CHECK(log.lines[0].starts_with("module /game/first "));
        CHECK(log.Contains("Inits add modules without end"));
        CHECK(engine.IsEnabled(game));
        CHECK(!engine.IsEnabled(engine.Find("/game/first")));
        CHECK(CountBelow(engine, ScriptId::Root) == 2);
        CHECK(engine.IsEnabled(AddProbe(engine, "later")));
    }
}

TEST_CASE("a recursion of Inits that ends is left alone") {
    for (const Plan& plan : {Plan{.width = 1, .givesUpAt = 256}, Plan{.givesUpAt = 14}}) {
        ScriptEngine engine;
        int inits = 0;
        REQUIRE_OK(engine.Add<Breeder<0>>(ScriptId::Root, {}, plan, 1, inits));
        CHECK(engine.ErrorCount() == 0);
        CHECK(CountBelow(engine, ScriptId::Root) == (plan.width == 1 ? 256 : 16'383));
    }
}
