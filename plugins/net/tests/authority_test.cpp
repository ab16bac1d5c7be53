// Smoothed corrections, shots as their shooter saw them, replicated systems, and a server's recording.
#include "party.h"

#include <xg/runtime/timeline.h>
#include <xg/scene/smoothing.h>
#include <xg/scene/teleport.h>

#include <algorithm>

using namespace test;

namespace {

struct Corrected {
    explicit Corrected(const NetConfig& config = {})
        : party({.config = config, .hasPhysics = true}), client(party.Join({.delay = 0.05f})) {
        for (Machine* machine : {&party.server, &client})
            machine->entities.Create(Transform{{0, -0.5f, 0}}, Collider{.size = {80, 1, 80}});
        real = party.server.entities.Create(Transform{}, Character{}, Stick{}, Networked{client.Player()});
        party.Run(120);
        hat = client.entities.Create(Transform{{0, 2, 0}}, Parent{client.Only<Stick>()});
    }

    float RealZ() const { return client.entities.Get<const Transform>(client.Only<Stick>())->position.z; }
    float DrawnZ(Entity entity) const {
        return SmoothedPose(client.entities, entity, UNWRAP(ComputeWorldMatrix(client.entities, entity))).Position().z;
    }
    /// The longest step of the picture in one tick, until all is over.
    float LongestStep() {
        float longest = 0;
        for (int tick = 0; tick < 40; ++tick) {
            const float before = DrawnZ(client.Only<Stick>());
            FadeCorrections(client.entities, kTick);
            party.Run(1);
            const float drawn = DrawnZ(client.Only<Stick>());
            longest = Max(longest, Abs(drawn - before));
            CHECK(DrawnZ(hat) == doctest::Approx(drawn));
            CHECK(RealZ() + client.network->CorrectionOf(client.Only<Stick>()).z == doctest::Approx(drawn));
            CHECK((RealZ() == 0 || RealZ() == party.server.entities.Get<const Transform>(real)->position.z));
        }
        CHECK(DrawnZ(client.Only<Stick>()) == party.server.entities.Get<const Transform>(real)->position.z);
        CHECK(SmoothedEntities(client.entities).empty());
        return longest;
    }
    float AfterPush(float z) {
        party.server.entities.Get<Transform>(real)->position.z = z;
        return LongestStep();
    }

    Party party;
    Machine& client;
    Entity real, hat;
};

/// A target that crosses in front of the shooter, along x at z = -10.
struct Range {
    explicit Range(LinkConditions link, const NetConfig& config = {})
        : party({.config = config, .hasPhysics = true}), shooter(party.Join(link)) {}

    void Launch(Entity moved, float metresASecond) {
        party.server.play = [=, this] {
            party.server.entities.Get<Transform>(moved)->position.x += metresASecond * kTick;
        };
        party.Run(90);
    }
    /// Aims at that point of the target as the client has it now. The shot takes a while to arrive.
    PhysicsHit Shoot(Vec3 offset, int ticksLater = 8) {
        const Transform& seen = *shooter.entities.Get<const Transform>(shooter.Only<Health>());
        aim = seen.position + offset;
        const int32_t stamp = shooter.network->ViewStamp();
        party.Run(ticksLater);
        return UNWRAP(party.server.network->CastRayAsSeen(shooter.Player(), stamp, From(), kForward));
    }
    Vec3 From() const { return aim - kForward / 2; }

    static constexpr Vec3 kForward{0, 0, -20};
    Party party;
    Machine& shooter;
    Vec3 aim;
};

constexpr const char* kLuaRange = R"(
    local Gun = xg.Component("Gun", { turn = xg.Field { 0.0, fromOwner = true }, total = xg.Field { 0.0, replicated = true } })
    local Duck = xg.Component("Duck", { hits = xg.Field { 0, replicated = true } })
    local Fire = xg.Rpc("Fire", { stamp = 0, x = 0.0, cry = "" }, { toServer = true })
    local Cheer = xg.Rpc("Cheer", { loudness = 0 }, { toAll = true })
    local Score = xg.System("Score", { hits = xg.Field { 0, replicated = true }, cry = xg.Field { "", replicated = true } })
    local Main = xg.Module("Main", { ticks = 0, armed = 0, misses = 0, cheers = 0, bytes = 0.0, said = false })
    local guns, ducks = xg.entities:Query(Gun), xg.entities:Query(Duck, xg.Transform)

    function Main:Init()
        self.network, self.score = self:Require(xg.Network), self:RegisterSystem(Score)
        self:On(Cheer, function() self.cheers = self.cheers + 1 end)
        self:On(Fire, function(_, call)
            local hit = self.network:CastRayAsSeen(call.caller, call.stamp, xg.Vec3(call.x, 0, 0), xg.Vec3(0, 0, -20))
            if not hit.entity then self.misses = self.misses + 1 return end
            self.score.hits, self.score.cry = self.score.hits + 1, call.cry
            self:SendRpc(Cheer { loudness = self.score.hits })
        end)
    end

    function Main:Update(dt)
        self.ticks = self.ticks + 1
        if self.network:HasAuthority() then
            if self.ticks == 3 and self.network:State() == "Offline" then self.network:Host() end
            if xg.entities:Count(Duck) == 0 then
                xg.entities:Create(Duck, xg.Transform { position = xg.Vec3(0, 0, -10) },
                    xg.Collider { size = xg.Vec3(0.2, 1, 1) }, xg.RigidBody { motion = "Kinematic" })
            end
            for _, player in ipairs(self.network:Players()) do
                if player.id > self.armed then
                    self.armed = player.id
                    xg.entities:Create(Gun, xg.Networked { owner = player.id })
                end
            end
            for _, link in ipairs(self.network:Statistics().links) do self.bytes = link.bytesReceived end
            ducks:Each(function(_, place) place.position.x = place.position.x + 12 * dt end)
            guns:Each(function(gun) gun.total = gun.total + gun.turn end)
            return
        end
        guns:Each(function(gun, entity)
            gun.turn = self.ticks % 7
            if self.ticks % 20 ~= 0 then return end
            ducks:Each(function(_, place)
                self:SendRpc(Fire { subject = entity, stamp = self.network:ViewStamp(), x = place.position.x, cry = "pull" })
            end)
        end)
        if self.score.hits >= 10 and self.score.cry == "pull" and not self.said then
            self.said = true
            print("the client has ten hits")
        end
    end
)";

Engine StartRange(const TempDir& folder, RunOptions options) {
    options.renderer = "none";
    options.headless = true;
    options.threads = 1;
    options.discardSaves = true;
    return UNWRAP(Engine::Create({.folder = folder.Path(), .options = options}));
}

Network& NetworkIn(Engine& engine) { return *engine.Scripts().GetSystem<Network>(ScriptId::Root); }

} // namespace

TEST_CASE("a correction changes the state at once, and the picture by degrees") {
    CHECK(Corrected().AfterPush(1) == doctest::Approx(1 / 9.0).epsilon(0.02));
    CHECK(Corrected({.smoothingSeconds = 0.4f}).AfterPush(1) < 0.05f);
    CHECK(Corrected({.snapDistance = 10}).AfterPush(5) < 0.6f);
}

TEST_CASE("a long correction, a teleport, and one with smoothing off are drawn as jumps") {
    CHECK(Corrected().AfterPush(5) == 5);
    CHECK(Corrected({.snapCorrections = true}).AfterPush(1) == 1);
    Corrected game;
    REQUIRE_OK(Teleport(game.party.server.entities, game.real, {0, 0, 1}));
    CHECK(game.LongestStep() == 1);
}

TEST_CASE("a shot hits what its shooter saw, whatever kind of body that is, and misses beside it") {
    for (const std::string kind : {"kinematic", "dynamic", "character", "child"}) {
        INFO(kind);
        Range range({.delay = 0.075f, .jitter = 0.01f, .loss = 0.05f});
        ecs::Entities& entities = range.party.server.entities;
        const Entity root = entities.Create(Transform{{0, 0, -10}}, Health{});
        Entity body = root;
        const Collider ball{.shape = Shape::Sphere, .radius = 0.2f, .offset = {0, 1, 0}};
        if (kind == "character") {
            entities.Add(root, Character{.radius = 0.2f, .gravityScale = 0});
        } else {
            if (kind == "child") body = entities.Create(Transform{}, Parent{root});
            entities.Add(body, ball);
            entities.Add(body, RigidBody{kind == "dynamic" ? Motion::Dynamic : Motion::Kinematic, 1, 0});
        }
        range.Launch(root, 12);
        for (int shot = 0; shot < 10; ++shot) {
            const PhysicsHit hit = range.Shoot({0, 1, 0});
            CHECK(hit.entity == body);
            CHECK(Distance(hit.point, range.aim + Vec3{0, 0, 0.2f}) < 0.03f);
            CHECK(hit.normal.z > 0.95f);
            CHECK_FALSE(range.party.server.physics->CastRay(range.From(), Range::kForward));
            CHECK_FALSE(range.Shoot({0.25f, 1, 0}));
            CHECK_FALSE(range.Shoot({-0.25f, 1, 0}));
        }
    }
}

TEST_CASE("a shot meets a turning target as it was turned, and a wall still stops it") {
    Range range({.delay = 0.075f});
    ecs::Entities& entities = range.party.server.entities;
    const Entity blade = entities.Create(Transform{{0, 0, -10}}, Health{}, Collider{.size = {6, 0.2f, 0.2f}},
                                         RigidBody{Motion::Kinematic});
    range.party.server.play = [&] {
        Quat& turn = entities.Get<Transform>(blade)->rotation;
        turn = Normalize(Quat::FromAxisAngle({0, 0, 1}, 0.05f) * turn);
    };
    range.party.Run(90);
    const auto tip = [&] {
        return range.shooter.entities.Get<const Transform>(range.shooter.Only<Health>())->rotation * Vec3{2.8f, 0, 0};
    };
    CHECK(range.Shoot(tip()).entity == blade);
    const Entity wall = entities.Create(Transform{{0, 0, -5}}, Collider{.size = {20, 20, 1}});
    CHECK(range.Shoot(tip()).entity == wall);
}

TEST_CASE("a stamp reaches back no further than hindsightSeconds, and zero or nonsense is safe") {
    Range range({.delay = 0.02f}, {.hindsightSeconds = 0.5f});
    Machine& server = range.party.server;
    const Entity target =
        server.entities.Create(Transform{{0, 0, -10}}, Health{}, Collider{}, RigidBody{Motion::Kinematic});
    range.Launch(target, 12);
    CHECK(range.Shoot({}, 15).entity == target);
    CHECK_FALSE(range.Shoot({}, 40));

    // Where the target is found, in metres behind its present place.
    const Vec3 now = server.entities.Get<const Transform>(target)->position;
    const auto lag = [&](int32_t stamp) {
        const PhysicsHit hit =
            UNWRAP(server.network->CastRayAsSeen(range.shooter.Player(), stamp, now - Vec3{100, 0, 0}, {200, 0, 0}));
        return now.x - 0.5f - hit.point.x;
    };
    CHECK(Abs(lag(0)) < 0.01f);
    CHECK(lag(1) == doctest::Approx(6).epsilon(0.01));
    for (const int32_t stamp : {-1, INT32_MIN, INT32_MAX, 1 << 21, 1 << 22})
        CHECK((lag(stamp) > -0.01f && lag(stamp) < 6.01f));
    CHECK(server.network->ViewStamp() == 0);
    CHECK_ERROR(Party().server.network->CastRayAsSeen(0, 0, {}, {}), Code::InvalidState, "physics");
}

TEST_CASE("each scope's system is replicated, takes RPCs, and has a client's writes undone") {
    Party party({.addTypes = [](TypeRegistry& types) { REQUIRE_OK(types.Add<Scoreboard>()); }});
    Machine& client = party.Join(kBadLink);
    const auto install = [](Machine& machine) {
        const std::pair boards(new Scoreboard, new Scoreboard);
        REQUIRE_OK(machine.scripts.RegisterSystem(ScriptId::Root, boards.first));
        REQUIRE_OK(machine.scripts.RegisterSystem(machine.chat, boards.second));
        return boards;
    };
    const auto [outer, inner] = install(party.server);
    outer->goals = outer->notes = 3;
    inner->goals = 7;
    party.Run(60);
    const auto [outerCopy, innerCopy] = install(client); // after its state has arrived
    party.Settle();
    CHECK((outerCopy->goals == 3 && outerCopy->notes == 0 && innerCopy->goals == 7));

    innerCopy->goals = 99;
    party.Run(1);
    CHECK(innerCopy->goals == 7);
    REQUIRE_OK(ScoreboardRpc::Claim(*client.network, 10));
    CHECK(party.RunUntil([&, copy = innerCopy] { return copy->goals == 17; }));
    party.Settle();
    CHECK(party.Agrees(client));
}

TEST_CASE("a server that drains refuses new players, and lets its own come back") {
    Party party({.config = {.timeoutSeconds = 1}});
    Machine& regular = party.Join();
    CHECK_ERROR(regular.network->Drain(), Code::InvalidState, "only a server");
    REQUIRE_OK(party.server.network->Drain());
    Machine& late = party.Connect(party.setup);
    party.Run(30);
    CHECK(late.network->Status().problem.View().Contains("the server is shutting down"));
    regular.isFrozen = true;
    party.Run(120);
    regular.isFrozen = false;
    party.Await(regular);
    CHECK(regular.Player() == 1);
}

TEST_CASE("a Lua server's recording replays with no clients, from its start and from any tick") {
    if (!Module::Load("lua")) SKIP("this build has no Lua");
    const TempDir folder;
    folder.Write("project.json", R"({"hosts": ["lua"], "modules": [{"type": "Main"}], "physics": {"enabled": true},
        "network": {"enabled": true, "timeoutSeconds": 1, "rejoinSeconds": 1}})");
    folder.Write("scripts/main.lua", kLuaRange);
    const String file = (folder / "server.xrec").c_str();
    for (const bool isDedicated : {true, false}) {
        INFO(isDedicated);
        const LogCapture log;
        std::vector<uint64_t> hashes;
        {
            // One hosts from the start, and the other when its game says so.
            Engine server =
                StartRange(folder, {.net = {.host = isDedicated, .dedicated = isDedicated, .port = 0}, .record = file});
            while (NetworkIn(server).State() != NetState::Serving) {
                hashes.push_back(UNWRAP(server.StateHash()));
                REQUIRE_OK(server.Tick());
            }
            const String address = Format("127.0.0.1:{}", NetworkIn(server).Status().port);
            Engine client = StartRange(folder, {.net = {.connect = address, .link = {.delay = 0.05f, .loss = 0.05f}}});
            for (int tick = 0; tick < 700; ++tick) {
                hashes.push_back(UNWRAP(server.StateHash()));
                REQUIRE_OK(server.Tick());
                if (tick < 500) REQUIRE_OK(client.Tick()); // then it times out, and loses its place
            }
            CHECK_ERROR(Timeline(server.Id()).Rewind(1), Code::InvalidState, "cannot be rewound");
            REQUIRE(server.Scripts().ErrorCount() + client.Scripts().ErrorCount() == 0);
            CHECK(log.Contains("the client has ten hits"));
        }
        Engine replay = StartRange(folder, {.replay = file, .verify = true});
        CHECK(replay.Options().net.dedicated == isDedicated);
        for (size_t tick = 0; tick < hashes.size(); ++tick) REQUIRE_OK(replay.Tick());
        for (const uint64_t tick : {350, 1, 699, 220}) {
            REQUIRE_OK(Timeline(replay.Id()).Seek(tick));
            CHECK(UNWRAP(replay.StateHash()) == hashes[tick]);
        }
        const auto listens = [](const std::string& line) { return line.find("listening") != std::string::npos; };
        CHECK(std::ranges::count_if(log.lines, listens) == 1);
    }
}
