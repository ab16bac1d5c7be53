#include "chatter.h"

#include "test.h"

namespace fixture {

using namespace xg;

namespace {

constexpr const char* kGroups[] = {"Input", "Gameplay", "Animation"};
constexpr const char* kTypeNames[] = {"InputMain", "InputWorker", "InputPinned", "InputDedicated",
                                      "PlayMain",  "PlayWorker",  "PlayPinned",  "PlayDedicated",
                                      "PoseMain",  "PoseWorker",  "PosePinned",  "PoseDedicated"};

} // namespace

void AddChatterTypes(ScriptEngine& engine) {
    for (uint32_t index = 0; index < 12; ++index) {
        ScriptType type = ScriptTypeOf<Chatter>();
        type.name = kTypeNames[index];
        type.group = kGroups[index / 4];
        type.domain = ThreadDomain(index % 4);
        REQUIRE_OK(Check(xg_scripts_add_type(engine.Id(), &type)));
    }
}

ScriptId AddChatter(ScriptEngine& engine, ScriptId parent, Random& random) {
    // Few get a thread of their own, since those are slow to wake on a busy machine.
    const uint32_t domain = random.Chance(0.1f) ? 3 : random.Below(3);
    const Result<ScriptId> added = engine.Add({parent, {}, kTypeNames[random.Below(3) * 4 + domain]});
    return added ? *added : parent;
}

void GrowChatterTree(ScriptEngine& engine, uint64_t seed, int count) {
    Random random{seed};
    std::vector<ScriptId> all{ScriptId::Root};
    while (count-- > 0) all.push_back(AddChatter(engine, all[random.Below(uint32_t(all.size()))], random));
}

Result<> Chatter::Init(ScriptEngine*) {
    On(&Chatter::OnRumour);
    return Require(deliveries);
}

/// Sometimes one that has gone, or is yet to come.
ScriptId Chatter::Anyone() { return ScriptId{2 + GetRandom().Below(40)}; }

void Chatter::Update(float) {
    Random& random = GetRandom();
    if (random.Chance(0.5f)) Spread({static_cast<uint32_t>(digest ^ random.Next()), 2});
    switch (random.Below(60)) {
    case 0: AddChatter(Scripts(), Id(), random); break;
    case 1: Scripts().Move(this, Anyone()); break;
    case 2:
        if (Scripts().Info(this).firstChild == ScriptId::None) Scripts().Remove(this);
        break;
    default: break;
    }
}

void Chatter::OnRumour(const Rumour& rumour, Delivery& delivery) {
    digest = Random{digest ^ rumour.value ^ static_cast<uint64_t>(delivery.sender) << 32}.Next();
    Defer([log = deliveries, line = Format("{}>{} {}", delivery.sender, Id(), rumour.value)] {
        log->lines.emplace_back(line.c_str());
    });
    if (digest % 3 == 0) delivery.Consume();
    if (rumour.hops > 0 && digest % 7 == 0) Spread({static_cast<uint32_t>(digest), uint8_t(rumour.hops - 1)});
}

void Chatter::Spread(Rumour rumour) {
    switch (GetRandom().Below(12)) {
    case 0: Send(rumour, Route::Direct(Anyone())); break;
    case 1: Send(rumour, Route::ChildrenOf(Anyone())); break;
    case 2: Send(rumour, Route::ParentOf(Anyone())); break;
    case 3: Send(rumour, Route::SiblingsOf(Anyone())); break;
    case 4: Send(rumour, Route::Filtered([&](ScriptId id) { return (uint64_t(id) ^ rumour.value) % 5 == 0; })); break;
    case 5: Send(rumour, Route::ToParent()); break;
    case 6: Send(rumour, Route::ToChildren()); break;
    case 7: Send(rumour, Route::ToSiblings()); break;
    case 8: Send(rumour, Route::ToDomain(ThreadDomain(rumour.value % 4))); break;
    case 9: Send(rumour, Route::ToSpecificNode("../PlayWorker")); break;
    case 10: Broadcast(rumour); break;
    default: SendToAll(rumour); break;
    }
}

} // namespace fixture
