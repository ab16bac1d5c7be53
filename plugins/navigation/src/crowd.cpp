#include "crowd.h"

#include <algorithm>

namespace xg::navigation {
namespace {

constexpr size_t kWalkersOfJob = 64;
constexpr int kMostWalls = 8;
/// Those of Detour's demonstration, at its "good" quality.
constexpr dtObstacleAvoidanceParams kAvoidance{.velBias = 0.5f,
                                               .weightDesVel = 2,
                                               .weightCurVel = 0.75f,
                                               .weightSide = 0.75f,
                                               .weightToi = 2.5f,
                                               .horizTime = 2.5f,
                                               .gridSize = 33,
                                               .adaptiveDivs = 7,
                                               .adaptiveRings = 2,
                                               .adaptiveDepth = 3};
/// An agent that has been held up for this many seconds stops giving way, and shoves.
constexpr float kPatience = 0.75f;
/// Bodies must begin to make room for each other before physics stops them.
constexpr float kRoomOfBody = 1.12f;

bool Yields(const Walker& walker) {
    return walker.orders.agent.avoids && walker.orders.drive != Drive::Nothing && walker.IsOnMesh();
}

/// Those that have come to rest are only nudged, or else a gathering would scatter.
bool TakesTurns(const Walker& walker) {
    return walker.orders.drive != Drive::Transform && Yields(walker) && !walker.rests;
}

/// Backs away from one that is coming, unless it is going that way itself.
void MakeWay(Walker& walker, const Walker& coming) {
    const Vec3 away = Normalize(Flat(walker.feet - coming.feet));
    const float closing = Dot(coming.velocity, away);
    if (closing > 0 && Dot(walker.wish, away) <= Length(walker.wish) / 2) walker.velocity = away * closing;
}

Disc DiscOf(const Walker& walker) {
    const Orders& orders = walker.orders;
    if (!orders.surface || !IsInWorld(orders.feet) || walker.isJumping) return {};
    const bool isCarried = orders.drive == Drive::Transform;
    return {.position = isCarried && walker.IsOnMesh() ? walker.position : walker.feet,
            .velocity = walker.velocity,
            .wish = walker.wish,
            .radius = isCarried ? orders.radius : orders.radius * kRoomOfBody,
            .height = orders.surface->kind.height,
            .isSolid = true};
}

bool IsSane(const WalkerState& state) {
    const auto isSmall = [](Vec3 v) { return IsInWorld(v / 4); };
    const Vec3 vectors[] = {state.feet, state.position, state.velocity, state.wish,      state.restingPlace,
                            state.end,  state.landing,  state.takeOff,  state.wallCenter};
    const float amounts[] = {state.stalled, state.stopDistance, state.sinceSearch, state.jumpHeight, state.jumpTime};
    return std::ranges::all_of(vectors, isSmall) && IsFinite(state.goal) &&
           std::ranges::all_of(amounts, [](float amount) { return amount >= 0 && amount <= kWorldReach; }) &&
           (state.corridorLength > 0 ? !state.isJumping : !state.hasPath);
}

} // namespace

Crowd::Tools::Tools() {
    const bool isReady = avoidance.init(Neighbours::kMost, kMostWalls);
    XG_ASSERT(isReady, "out of memory");
}

template <class Work>
void Crowd::ForEachWalker(const Executor& executor, Work work) {
    ParallelRanges(executor, walkers.size(), kWalkersOfJob, [&](size_t begin, size_t end) {
        Tools& tools = toolsOfJobs[begin / kWalkersOfJob];
        for (size_t index = begin; index < end; ++index) work(static_cast<uint32_t>(index), tools);
    });
}

// Those with no path to their goal come first, and then those that have waited longest.
void Crowd::RunSearches(uint32_t budget) {
    constexpr size_t kCostOfStarting = 32;
    queue.clear();
    for (uint32_t index = 0; index < walkers.size(); ++index)
        if (walkers[index].IsSearchDue()) queue.push_back(index);
    const auto urgency = [&](uint32_t index) {
        constexpr uint64_t kHeadStart = 30; // in steps, so that the others still get a turn
        return walkers[index].waited + (walkers[index].needsSearch ? kHeadStart : 0);
    };
    std::ranges::stable_sort(queue, std::greater(), urgency);
    size_t spent = 0;
    for (const uint32_t index : queue) {
        if (spent < budget) {
            spent += kCostOfStarting + walkers[index].Plan(toolsOfJobs.front().probe, search);
        } else {
            ++walkers[index].waited;
        }
    }
}

Vec3 Crowd::Avoid(uint32_t index, Tools& tools) {
    Walker& walker = walkers[index];
    dtObstacleAvoidanceQuery& query = tools.avoidance;
    query.reset();
    for (const uint32_t nearby : neighbours[index].All()) {
        const Disc& other = discs[nearby];
        query.addCircle(Floats(other.position), other.radius, Floats(other.velocity), Floats(other.wish));
    }
    const dtLocalBoundary& walls = walker.Walls(tools.probe);
    for (int wall = 0; wall < walls.getSegmentCount(); ++wall) {
        const float* ends = walls.getSegment(wall);
        if (Side(walker.position, VectorAt(ends), VectorAt(ends + 3)) >= 0) query.addSegment(ends, ends + 3);
    }
    Vec3 chosen;
    query.sampleVelocityAdaptive(Floats(walker.position), discs[index].radius, Length(walker.wish),
                                 Floats(walker.velocity), Floats(walker.wish), Floats(chosen), &kAvoidance);
    return chosen;
}

void Crowd::ChooseVelocity(uint32_t index, Tools& tools, float seconds) {
    Walker& walker = walkers[index];
    neighbours[index] = walker.IsOnMesh() ? grid.Near(index) : Neighbours();
    if (!walker.IsOnMesh()) return;
    const bool avoids = walker.orders.agent.avoids && neighbours[index].count > 0 && walker.stalled < kPatience;
    const Vec3 chosen = avoids && Length(walker.wish) > 0.01f ? Avoid(index, tools) : walker.wish;
    const float most = walker.orders.agent.acceleration * seconds;
    const Vec3 change = chosen - walker.velocity;
    walker.velocity = Length(change) <= most ? chosen : walker.velocity + Limit(change, most);
}

// Not everybody fits on one spot. An agent that is held up by one that has come to rest at the same goal stops too.
void Crowd::SettleQueues() {
    for (uint32_t index = 0; index < walkers.size(); ++index) {
        Walker& walker = walkers[index];
        if (!walker.hasPath || walker.link || walker.needsSearch || walker.stalled < kPatience / 2) continue;
        const Neighbours& nearby = neighbours[index];
        for (uint32_t at = 0; at < nearby.count && nearby.gaps[at] < walker.orders.radius / 4; ++at) {
            const Walker& other = walkers[nearby.indices[at]];
            if (!other.rests || Distance(other.end, walker.end) > walker.orders.radius + other.orders.radius) continue;
            walker.Rest();
            break;
        }
    }
}

template <class Visit>
void Crowd::ForEachBodyBeside(uint32_t index, Visit visit) const {
    const Neighbours& nearby = neighbours[index];
    for (uint32_t at = 0; at < nearby.count && nearby.gaps[at] < 2 * walkers[index].orders.radius; ++at)
        if (TakesTurns(walkers[nearby.indices[at]])) visit(nearby.indices[at]);
}

/// Those that are stalled beside another, and all that are beside those in turn.
std::vector<uint32_t> Crowd::FindJammed() const {
    std::vector<uint32_t> jammed;
    std::vector<bool> isJammed(walkers.size());
    const auto join = [&](uint32_t index) {
        if (!isJammed[index]) jammed.push_back(index);
        isJammed[index] = true;
    };
    for (uint32_t index = 0; index < walkers.size(); ++index)
        if (walkers[index].stalled >= kPatience && TakesTurns(walkers[index])) ForEachBodyBeside(index, join);
    size_t next = 0;
    while (next < jammed.size()) ForEachBodyBeside(jammed[next++], join);
    return jammed;
}

// Bodies cannot squeeze past each other, so a doorway would stay jammed for good. In each jam one agent goes first,
// those beside it make way for it, and so on outward.
void Crowd::ClearJams() {
    ranks.assign(walkers.size(), 0);
    queue.clear();
    const auto enlist = [&](uint32_t index) {
        queue.push_back(index);
        ranks[index] = static_cast<uint32_t>(queue.size());
    };
    // A corridor only gets shorter as its agent goes on, so the shortest keeps the right of way.
    std::vector<uint32_t> jammed = FindJammed();
    std::ranges::sort(jammed, {}, [&](uint32_t index) { return std::pair(walkers[index].corridor.size(), index); });
    size_t next = 0;
    for (const uint32_t leader : jammed) {
        if (ranks[leader] != 0 || !walkers[leader].hasPath) continue;
        walkers[leader].velocity = walkers[leader].wish;
        enlist(leader);
        for (; next < queue.size(); ++next) {
            const uint32_t index = queue[next];
            ForEachBodyBeside(index, [&](uint32_t other) {
                if (ranks[other] != 0) return;
                MakeWay(walkers[other], walkers[index]);
                enlist(other);
            });
        }
    }
}

/// One that stands makes way for one that walks. Of two that are stuck, the later entity backs off.
float Crowd::ShareOfPush(uint32_t pushed, uint32_t other) const {
    constexpr float kMost = 0.9f;
    const Walker &a = walkers[pushed], &b = walkers[other];
    if (!Yields(a)) return 0;
    if (!Yields(b)) return 1;
    if (ranks[pushed] != 0 && ranks[other] != 0) return ranks[pushed] > ranks[other] ? 1 : 0;
    if (a.hasPath != b.hasPath) return a.hasPath ? 1 - kMost : kMost;
    if (Max(a.stalled, b.stalled) < kPatience / 2 || Dot(a.wish, b.wish) >= 0) return 0.5f;
    return pushed > other ? kMost : 1 - kMost;
}

void Crowd::Separate(float seconds) {
    constexpr int kPasses = 4;
    constexpr float kSlack = 0.002f, kGoldenAngle = 2.39996f;
    ahead.resize(walkers.size());
    for (size_t index = 0; index < walkers.size(); ++index)
        ahead[index] = Flat(discs[index].position) + walkers[index].velocity * seconds;

    for (int pass = 0; pass < kPasses; ++pass) {
        for (uint32_t index = 0; index < walkers.size(); ++index) {
            for (const uint32_t other : neighbours[index].All()) {
                const Vec3 apart = ahead[index] - ahead[other];
                const float wanted = discs[index].radius + discs[other].radius;
                if (LengthSquared(apart) >= (wanted - kSlack) * (wanted - kSlack)) continue;
                const float distance = Length(apart);
                const Vec3 away = distance > 1e-4f
                                      ? apart / distance
                                      : Quat::FromAxisAngle(kUp, kGoldenAngle * static_cast<float>(index)) * kRight;
                const Vec3 own = away * ((wanted - distance) * ShareOfPush(index, other));
                const Vec3 others = away * ((distance - wanted) * ShareOfPush(other, index));
                ahead[index] += own;
                ahead[other] += others;
                walkers[index].push += own;
                walkers[other].push += others;
            }
        }
    }
    for (Walker& walker : walkers) walker.push = Limit(walker.push, 2 * Max(walker.orders.agent.speed, 2.0f) * seconds);
}

void Crowd::Step(float seconds, uint32_t searchBudget, const Executor& executor) {
    while (toolsOfJobs.size() * kWalkersOfJob < walkers.size()) toolsOfJobs.emplace_back();
    discs.resize(walkers.size());
    neighbours.resize(walkers.size());

    ForEachWalker(executor, [&](uint32_t index, Tools& tools) { walkers[index].Prepare(tools.probe, seconds); });
    RunSearches(searchBudget);
    ForEachWalker(executor, [&](uint32_t index, Tools& tools) {
        walkers[index].Steer(tools.probe, seconds);
        discs[index] = DiscOf(walkers[index]);
    });
    grid.Fill(discs);
    ForEachWalker(executor, [&](uint32_t index, Tools& tools) { ChooseVelocity(index, tools, seconds); });
    SettleQueues();
    ClearJams();
    Separate(seconds);
    ForEachWalker(executor, [&](uint32_t index, Tools& tools) { walkers[index].Move(tools.probe, seconds); });
}

Result<> Crowd::Capture(const SnapshotWriter& writer) {
    states.Clear();
    polygons.Clear();
    for (const Walker& walker : walkers) {
        states.Push(walker).corridorLength = static_cast<uint32_t>(walker.corridor.size());
        polygons.Append(walker.corridor);
    }
    XG_TRY(writer.WriteAll<WalkerState>("agents", states));
    return writer.WriteAll<uint64_t>("corridors", polygons);
}

// Detour checks the names of polygons wherever it meets them, and a step checks them against a changed surface.
Result<> Crowd::Prepare(const SnapshotReader& reader) {
    staged.clear();
    if (reader.recordCount == 0) return {};
    XG_TRY(reader.ReadAll("agents", states));
    XG_TRY(reader.ReadAll("corridors", polygons));
    Span<const uint64_t> rest = polygons;
    for (const WalkerState& state : states) {
        const bool isInOrder = staged.empty() || staged.back().entity.index < state.entity.index;
        if (!isInOrder || state.corridorLength > rest.size() || !IsSane(state))
            return Fail(Code::InvalidData, "the navigation of entity {} is damaged", state.entity);
        Walker& walker = staged.emplace_back();
        static_cast<WalkerState&>(walker) = state;
        walker.corridor.assign(rest.begin(), rest.begin() + state.corridorLength);
        rest = rest.Slice(state.corridorLength);
    }
    return {};
}

} // namespace xg::navigation
