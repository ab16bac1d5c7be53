#include "live_game.h"
#include "native_side.h"
#include "programs.h"

#include <xg/math.h>
#include <xg/platform/input.h>

using namespace test;
using namespace xg;

namespace mine {

struct Referee : ScriptModule {
    Result<> Init(ScriptEngine* engine) override {
        On<Order>([this](const Order& order) { heard = Format("{} {}", order.words, order.targets[1]); });
        return engine->RegisterSystem(this, new Dice);
    }
    String heard;
};

struct Client : ScriptModule {
    Result<> Init(ScriptEngine*) override {
        XG_TRY_ASSIGN(const DynamicSystem bank, DynamicSystem::Require(*this, "Bank"));
        XG_TRY_ASSIGN(receipt, bank.Call<String>("Pay", String("Ada"), int32_t{7}));
        Send(Order{"march", {1, 2}}, Route::ToParent());
        return {};
    }
    String receipt;
};

} // namespace mine

namespace {

constexpr GameLibrary kNative{.forEachModuleType = xg::detail::ForEachScriptType<mine::Referee, mine::Client>,
                              .forEachReflectedType = [](FunctionRef<void(const TypeInfo*)> visit) {
                                  for (const TypeInfo* type :
                                       {&TypeOf<mine::Health>(), &TypeOf<mine::Order>(), &TypeOf<mine::Dice>()})
                                      visit(type);
                              }};

const std::string kDeclaredByHand = R"(
[EngineName("mine::Team")] enum Team : byte { Red, Blue }
[Component, EngineName("mine::Health")] partial struct Health { public Team Team = Team.Blue; public float Value = 100; }
[Message, EngineName("mine::Order")] partial struct Order { public string Words; public int[] Targets; }
[EngineName("mine::Dice")] sealed partial class Dice : ForeignSystem
{
    [Method] public partial int Roll(string name, int sides);
    [Method] public partial int Weigh(Dictionary<string, int> loads, string name);
}
)";

const std::string kBank = R"(
sealed partial class Bank : ScopedSystem { [Method] public string Pay(string name, int coins) => $"{coins} to {name}"; }
)";

const std::string kGame = kBank + R"(
sealed partial class Game : ScriptModule
{
    protected override void Init() => RegisterSystem(new Bank());
    [OnMessage] void OnOrder(Order order, Delivery delivery)
    {
        delivery.Consume();
        int sides = Require<Dice>().Weigh(Enumerable.Range(0, 20).ToDictionary(number => $"d{number}"), "d6");
        Entities.Create(new Health { Value = Require<Dice>().Roll("abc", sides) });
        Send(new Order { Words = order.Words + "ing", Targets = [.. order.Targets.Select(target => target * 2)] }, Route.ToParent);
    }
})";

void CheckMathsGivesTheSameBits(LiveGame& game) {
    REQUIRE_OK(game.Reload(kDeclaredByHand + kBank + R"(sealed partial class Game : ScriptModule
    {
        [Field] Vec4 sum;
        protected override void Init() => RegisterSystem(new Bank());
        protected override void Update(float dt)
        {
            var random = new RandomStream { State = 5 };
            for (int step = 0; step < 500; step++)
            {
                Quat look = Quat.LookAlong(random.Direction());
                Quat turn = Quat.Slerp(look, Quat.FromEuler(step, 1, 2), random.Unit()) * look.Inverse;
                Vec3 point = (turn * random.Between(new Vec3(-1, -1, -1), new Vec3(3, 3, 3))).Normalized;
                sum += new Vec4(point.X, point.Y, point.Z, Color.FromSrgb(random.Below(1 << 24)).G + Maths.Tan(point.X));
            }
        }
    })"));
    game.Tick();

    Random random{5};
    Vec4 sum;
    for (int step = 0; step < 500; ++step) {
        const Quat look = Quat::LookAlong(random.Direction());
        const Quat turn = Slerp(look, Quat::FromEuler(float(step), 1, 2), random.Unit()) * Inverse(look);
        const Vec3 point = Normalize(turn * random.Between(Vec3{-1, -1, -1}, Vec3{3, 3, 3}));
        sum += Vec4{point.x, point.y, point.z, Color::FromSrgb(random.Below(1 << 24)).g + Tan(point.x)};
    }
    const std::string fields = game.Fields("/Referee/Game");
    CHECK(UNWRAP(FromJson<Vec4>(fields.substr(fields.find('['), fields.find(']') - fields.find('[') + 1))) == sum);
}

} // namespace

TEST_CASE("C# and C++ share components, messages and systems, and a difference is refused") {
    LiveGame game(
        R"([{"type": "mine::Referee", "children": [{"type": "Game", "children": [{"type": "mine::Client"}]}]}])");
    game.WriteCode(kDeclaredByHand + kGame);
    REQUIRE_OK(game.Start({.game = &kNative}));
    game.Tick();
    ScriptEngine scripts = game.engine->Scripts();
    CHECK(scripts.Get<mine::Client>(scripts.Find("/Referee/Game/Client"))->receipt == "7 to Ada");
    CHECK(scripts.Get<mine::Referee>(scripts.Find("/Referee"))->heard == "marching 4");
    float total = 0;
    scripts.GetSystem<ecs::Entities>(ScriptId::Root)->ForEach([&](const mine::Health& health) {
        total += health.team == mine::Team::Blue ? health.value : 0;
    });
    CHECK(total == 9);

    const LogCapture quiet;
    const Result<> wider = game.Reload(Replaced(kDeclaredByHand, "float Value", "double Value") + kGame);
    CHECK_MESSAGE(wider.Message().Contains("mine::Health"), wider.Message());
    CHECK_ERROR(game.Reload(Replaced(kDeclaredByHand, "int sides", "long sides") + kGame), Code::VersionMismatch,
                "no method Roll(string, int64)");
    CheckMathsGivesTheSameBits(game);
}

TEST_CASE("the manual's examples load, beside a package and the generated bindings of a C++ game") {
    LiveGame game(
        R"([{"type": "UsesPackage"}, {"type": "Mine::Spinner"}, {"type": "Mine::Dust"}, {"type": "Mine::Town"}])");
    const std::string page = ReadFile(SourceDir() + "/docs/csharp.md");
    const auto blocks = [&](const std::string& language) {
        std::vector<std::string> found;
        for (size_t at = 0; (at = page.find("```" + language + "\n", at)) != std::string::npos;) {
            at = page.find('\n', at);
            found.push_back(page.substr(at, page.find("```", at) - at));
        }
        REQUIRE(!found.empty());
        return found;
    };
    for (int index = 0; const std::string& example : blocks("csharp"))
        game.Write("code/Example" + std::to_string(index++) + ".cs", example);
    game.Write("Mine.csproj", blocks("xml")[0]);

    const Run described = RunXge({"describe", SourceDir() + "/samples/swarm"});
    REQUIRE_STATUS(described, 0);
    game.Write("code/swarm.api.json", described.out);
    game.WriteCode(R"(sealed class UsesPackage : ScriptModule
    {
        protected override void Init()
        {
            Entity bird = Entities.Create(new Swarm.Flight { Speed = Newtonsoft.Json.Linq.JArray.Parse("[1, 2, 3]").Count });
            Log.Info($"speed {Entities.Read<Swarm.Flight>(bird).Speed}");
        }
    })");
    const LogCapture log;
    REQUIRE_OK(game.Start({.gameLibrary = BuildDir() + "/lib/xge/games/swarm.so"}));
    game.Tick(3);
    CHECK(log.Contains("speed 3"));
    CHECK(game.engine->Scripts().ErrorCount() == 0);

    const auto reloadWith = [&](const std::string& description) {
        game.Write("code/swarm.api.json", description);
        return game.engine->Reload("coreclr");
    };
    std::string stale = described.out;
    const std::string key = "\"layoutHash\": \"";
    stale.replace(stale.find(key, stale.find("\"swarm::Flight\"")) + key.size(), 16, 16, '0');
    CHECK_ERROR(reloadWith(stale), Code::VersionMismatch, "swarm::Flight is not as C# knows it");
    CHECK_ERROR(reloadWith("{\n\"version\": 1,\n]"), Code::InvalidData, "code/swarm.api.json:3:1: error XG0002");
}

TEST_CASE("a local C# module works a UI, reads the simulation and sends to it, also after a reload") {
    const std::string code = R"(
        [Component] public partial record struct Purse(int Gold);
        [Message] public partial record struct Pay(int Amount);

        public sealed partial class Shop : ScriptModule
        {
            [Field] private int gold;

            [OnMessage]
            private void OnPay(Pay pay) => gold = Entities.Resource<Purse>().Gold += pay.Amount;
        }

        public sealed partial class Till : ScriptModule
        {
            protected override void Init() => Entities.Create(new UiElement(), new UiButton());

            [OnMessage]
            private void OnUi(UiEvent used)
            {
                if (used.Kind == UiEventKind.Activated)
                    SendToSimulation(new Pay(SharedEntities.TryReadResource(out Purse purse) ? purse.Gold * 10 : 1));
            }
        })";
    test::LiveGame game("[]");
    game.Write("project.json",
               R"({"hosts": ["coreclr"], "modules": [{"type": "Shop"}], "local": {"modules": [{"type": "Till"}]}})");
    game.WriteCode(code);
    REQUIRE_OK(game.Start());
    const auto press = [&] {
        game.Tick();
        game.engine->Scripts().GetSystem<xg::InputQueue>(xg::ScriptId::Root)->Tap(xg::Key::Enter);
        game.Tick(2);
        return game.Fields("Shop");
    };
    CHECK(press() == R"({"gold": 1})");
    CHECK(press() == R"({"gold": 11})");
    REQUIRE_OK(game.Reload(test::Replaced(code, "* 10", "* 100")));
    CHECK(press() == R"({"gold": 1111})");
    CHECK(game.engine->Scripts().GetSystem<xg::ecs::Entities>(xg::ScriptId::Root)->Count() == 0);
}
