#include "feed.h"

#include <xg/base/log.h>

#include <algorithm>
#include <cmath>

namespace xg::net {
namespace {

/// What has come into view stays until it is this much further, so that the edge does not flicker.
constexpr float kLeavingMargin = 1.2f;
/// Past this many updates without an answer, the client may have forgotten the baseline.
constexpr uint32_t kMaxUnanswered = 200;
constexpr size_t kMaxEntriesInPacket = 2000, kMaxAncestors = 256;

} // namespace

Feed::Feed(const Home& game, const Schema& types, Objects& source, uint32_t owner)
    : bitsByType(types.types.size()), home(game), schema(types), objects(source), player(owner),
      budget{home.config.bytesPerSecond / home.tickRate, 4 * home.config.bytesPerSecond / home.tickRate} {}

void Feed::Enqueue(Record& record) {
    if (!std::exchange(record.isQueued, true)) queue.push_back(&record);
}

void Feed::Confirm(Record& record) { initialLeft -= std::exchange(record.isInitial, false); }

Feed::Record& Feed::Show(const Object& object) {
    Record& record = records[object.id];
    if (!record.object) {
        record.id = object.id;
        record.object = &object;
        record.since = tick;
        record.sentAt = 0;
        initialLeft += record.isInitial = isNew;
    }
    if (object.For(player).since > record.sentAt) Enqueue(record);
    return record;
}

void Feed::Hide(Record& record) {
    if (!std::exchange(record.object, nullptr)) return;
    Confirm(record);
    if (record.holds == 0) Withdraw(record);
}

void Feed::Withdraw(Record& record) {
    std::ranges::fill(record.baselines, Acknowledged());
    record.since = tick;
    Enqueue(record);
}

void Feed::Hold(const Portrait& subject) {
    Record& record = records[subject.id];
    record.id = subject.id;
    if (!record.object && record.holds == 0) record.since = tick;
    if (!record.held) record.held = subject.For(player);
    ++record.holds;
    Enqueue(record); // even if it has not changed: the client runs the call once it has a state as late as the call
    if (subject.instance) Hold(*subject.instance);
}

void Feed::Release(const Portrait& subject) {
    released.push_back(subject.id);
    if (subject.instance) Release(*subject.instance);
}

bool Feed::Shows(uint32_t id) const {
    const auto known = records.find(id);
    return known != records.end() && known->second.object;
}

std::vector<uint32_t> Feed::Shown() const {
    std::vector<uint32_t> ids;
    for (const auto& [id, record] : records)
        if (record.object) ids.push_back(id);
    std::ranges::sort(ids);
    return ids;
}

/// A child's Transform means nothing without its parent's, so a hierarchy is in view as a whole.
void Feed::ShowFamily(const Object& member, float nearness) {
    const Object* root = &member;
    for (size_t climbed = 0; root->above && climbed < kMaxAncestors; ++climbed) root = root->above;
    std::vector<const Object*> waiting;
    for (const Object* object = root;; object = waiting.back(), waiting.pop_back()) {
        if (Record& record = Show(*object); std::exchange(record.seenAt, tick) != tick) {
            record.nearness = nearness;
            inView.push_back(&record);
            waiting.insert(waiting.end(), object->below.begin(), object->below.end());
        }
        if (waiting.empty()) return;
    }
}

void Feed::LookAround() {
    std::swap(inView, wasInView);
    inView.clear();
    const float radius = home.config.interestRadius;
    std::vector<Vec3> viewpoints;
    for (const Object* object : objects.OwnedBy(player)) {
        ShowFamily(*object, 1);
        for (size_t climbed = 0; object->above && climbed < kMaxAncestors; ++climbed) object = object->above;
        if (object->hasPlace) viewpoints.push_back(object->position);
    }
    if (viewpoints.empty()) viewpoints.emplace_back();
    for (const Object* object : objects.everywhere) ShowFamily(*object, 1);
    for (const Vec3 center : viewpoints) {
        objects.places.Query(Sphere{center, radius * kLeavingMargin}, found, QueryOrder::Any);
        for (const Entity entity : found) {
            const Object& object = *objects.Find(entity);
            const float distance = Distance(object.position, center) / radius;
            const auto known = distance > 1 ? records.find(object.id) : records.end();
            if (distance <= 1 || (known != records.end() && known->second.object)) ShowFamily(object, 1 - distance / 2);
        }
    }
    for (Record* record : wasInView)
        if (record->seenAt != tick && record->object && !record->object->isFixture) Hide(*record);
}

void Feed::Reconcile(uint32_t now) {
    tick = now;
    const bool seesAll = home.config.interestRadius == 0;
    for (const uint32_t id : std::exchange(released, {})) {
        Record& record = records.at(id);
        if (--record.holds > 0) continue;
        record.held = nullptr;
        if (!record.object) Withdraw(record);
    }
    for (const uint32_t id : objects.removed)
        if (const auto known = records.find(id); known != records.end()) Hide(known->second);
    if (isNew)
        for (const auto& [id, object] : objects.all)
            if (seesAll || object.isFixture) Show(object);
    for (const Object* object : objects.changed)
        if (seesAll || (object->isFixture && object->addedAt == tick)) Show(*object);
    if (!seesAll) LookAround();
    // Objects that the client predicts are sent in every tick until acknowledged, so that it never compares its
    // prediction with a stale state.
    for (const Object* object : objects.OwnedBy(player))
        if (Record& record = Show(*object); object->exact.since > record.baselines[0].tick) Enqueue(record);
    isNew = false;
}

void Feed::ChooseWhatToSend() {
    chosen.clear();
    budget.Tick();
    std::erase_if(queue, [&](Record* record) {
        if (record->holds > 0) {
            chosen.push_back(record);
            return true;
        }
        if (!record->object && !record->isKnown) {
            records.erase(uint32_t{record->id});
            return true;
        }
        const bool isOwned = record->object && record->object->settings.owner == player;
        if (isOwned) chosen.push_back(record);
        record->urgency +=
            record->object ? Clamp(record->object->settings.priority, 1e-3f, 1e3f) * record->nearness : 4;
        return isOwned;
    });
    const size_t owned = chosen.size();
    const auto affordable = static_cast<size_t>(std::max(std::ceil(budget.left / bytesPerEntry), 0.0));
    const auto firstSent = queue.end() - static_cast<ptrdiff_t>(std::min(affordable, queue.size()));
    if (firstSent != queue.begin() && firstSent != queue.end())
        std::ranges::nth_element(queue, firstSent, {}, [](const Record* r) { return std::pair(r->urgency, ~r->id); });
    chosen.insert(chosen.end(), firstSent, queue.end());
    queue.erase(firstSent, queue.end());
    withheld += queue.size();
    std::ranges::sort(chosen.begin() + static_cast<ptrdiff_t>(owned), chosen.end(), {}, &Record::id);
}

void Feed::WriteEntry(EntryCoder<Encoder>& coder, const Record& record, const State* state) {
    Baseline baseline;
    const auto suits = [&](const Acknowledged& known) {
        return state && known.state && known.state->form == state->form;
    };
    if (const Acknowledged& latest = record.baselines[0]; suits(latest) && record.unanswered < kMaxUnanswered) {
        baseline = {.latest = latest.state.get(), .age = tick - latest.tick};
        // The wider gap measures a velocity with less of the rounding in it.
        const Acknowledged& earlier = record.baselines[suits(record.baselines[2]) ? 2 : 1];
        if (suits(earlier)) {
            baseline.earlier = earlier.state.get();
            baseline.gap = latest.tick - earlier.tick;
        }
    }
    coder.CodeMore(true);
    coder.CodeHeader({record.id, !state, state && state->form == Form::Exact, baseline.age, baseline.gap});
    if (state) coder.states.CodeState(schema, *state, baseline, bitsByType.data());
}

size_t Feed::SendPacket(Connection& connection, const UpdateHeader& header, size_t next) {
    constexpr size_t kLongestBareHeader = 32, kEnding = 4;
    Buffer& packet = connection.Begin();
    header.Write(packet);
    const size_t start = packet.size();
    Encoder encoder(packet);
    EntryCoder coder(encoder, schema.strings);
    const auto size = [&] { return start + encoder.BitCount() / 8 + kEnding; };
    SentPacket sent{.tick = tick};
    for (; next < chosen.size() && sent.entries.size() < kMaxEntriesInPacket; ++next) {
        Record& record = *chosen[next];
        SharedState state = record.object ? record.object->For(player).state : record.held;
        if (record.holds > 0) record.held = state;
        const Encoder before = encoder;
        const Odds moreBefore = coder.moreOdds;
        WriteEntry(coder, record, state.get());
        // One that cannot fit any packet goes alone, in fragments.
        const bool isAlone = sent.entries.empty() && start <= kLongestBareHeader;
        const bool fits = size() <= (isAlone ? kMaxValueBytes : kMaxPacketBytes);
        if (!fits) {
            encoder.GoBackTo(before);
            coder.moreOdds = moreBefore;
        }
        if (!fits && !isAlone) break;
        record.isQueued = false;
        record.urgency = 0;
        record.sentAt = tick;
        if (!fits) {
            if (record.object)
                LogError("entity {} is not sent: its replicated fields take over {} bytes", record.object->entity,
                         kMaxValueBytes);
            Confirm(record);
            ++next;
            break;
        }
        record.isKnown = true;
        ++record.unanswered;
        sent.entries.push_back({record.id, std::move(state)});
    }
    coder.CodeMore(false);
    encoder.Finish();

    // Data that is sent whatever the budget may overdraw it, but by no more than one second's worth.
    constexpr size_t kUsualHeader = 12;
    budget.left = Max(budget.left - static_cast<double>(packet.size() - start + kUsualHeader),
                      -double(home.config.bytesPerSecond));
    if (const auto count = static_cast<double>(sent.entries.size()); count > 0)
        bytesPerEntry += (static_cast<double>(packet.size() - start) / count - bytesPerEntry) * count / (count + 16);
    sent.number = connection.Finish();
    inFlight.push_back(std::move(sent));
    if (inFlight.size() > Connection::kHistory) inFlight.pop_front();
    return next;
}

void Feed::Send(Connection& connection, uint32_t inputPlayed) {
    ChooseWhatToSend();
    UpdateHeader header{tick, inputPlayed, initialLeft == 0};
    for (size_t next = 0;
         next < chosen.size() || connection.HasMessagesDue() || connection.TicksIdle() >= Connection::kIdleTicks;
         header.input = 0)
        next = SendPacket(connection, header, next);
}

void Feed::OnFate(uint32_t packet, bool arrived) {
    const auto sent = std::ranges::lower_bound(inFlight, packet, {}, &SentPacket::number);
    if (sent == inFlight.end() || sent->number != packet) return;
    for (SentEntry& entry : sent->entries) {
        const auto known = records.find(entry.id);
        if (known == records.end() || sent->tick < known->second.since) continue;
        Record& record = known->second;
        if (!arrived) {
            if (record.sentAt == sent->tick) Enqueue(record);
        } else if (!entry.state) {
            record.isKnown = false;
            if (!record.isQueued) records.erase(known);
        } else {
            Acknowledged arrival{std::move(entry.state), sent->tick};
            for (Acknowledged& held : record.baselines)
                if (arrival.tick > held.tick) std::swap(arrival, held);
            record.unanswered = 0;
            Confirm(record);
        }
    }
    if (arrived) sent->entries = {};
    // A packet that was given up for lost a while ago is of no more use.
    while (arrived && !inFlight.empty() && (inFlight.front().entries.empty() || inFlight.front().number + 600 < packet))
        inFlight.pop_front();
}

bool Feed::IsSettled() const {
    return !isNew && queue.empty() && std::ranges::all_of(records, [](const auto& entry) {
        return entry.second.object && entry.second.baselines[0].tick >= entry.second.sentAt;
    });
}

} // namespace xg::net
