#include "track.h"

#include <reflect/internal/snapshot_series.h>

#include <algorithm>
#include <array>
#include <bit>

namespace xg::runtime {
namespace {

using InputWords = std::array<uint32_t, 160>;
static_assert(sizeof(Input) == sizeof(InputWords), "recordings hold Input by its layout: raise their version with it");

Span<const uint32_t> WordsOf(const TickLog& log, size_t tick) {
    return {&log.words[log.inputs[tick]], 1 + 2 * size_t{log.words[log.inputs[tick]]}};
}

template <class Arrival>
void AppendArrivals(Array<Arrival>& to, const Array<Arrival>& from, size_t first, size_t count, size_t shift) {
    const Arrival* at = std::ranges::lower_bound(from, first, {}, &Arrival::tick);
    for (; at != from.end() && at->tick < first + count; ++at)
        to.Push(*at).tick = static_cast<uint32_t>(at->tick - first + shift);
}

template <class Arrival>
bool AreWithin(const Array<Arrival>& arrivals, size_t ticks) {
    return std::ranges::is_sorted(arrivals, {}, &Arrival::tick) &&
           (arrivals.empty() || arrivals[arrivals.size() - 1].tick < ticks);
}

size_t ByteCount(const Segment& segment) { return segment.snapshotBytes + segment.log.ByteCount(); }

} // namespace

void TickLog::Begin(uint64_t hash, const Input& input) {
    Truncate(0);
    hashes.Push(hash);
    inputs.Push(0);
    words.Push(0);
    const auto all = std::bit_cast<InputWords>(input);
    for (uint32_t place = 0; place < all.size(); ++place)
        if (all[place] != 0) {
            words.Append({place, all[place]});
            ++words[0];
        }
}

Input TickLog::InputAt(size_t tick) const {
    const Span<const uint32_t> stored = WordsOf(*this, tick);
    InputWords all{};
    for (size_t at = 1; at < stored.size(); at += 2) all[stored[at]] = stored[at + 1];
    return std::bit_cast<Input>(all);
}

void TickLog::Append(const TickLog& from, size_t first, size_t count) {
    AppendArrivals(messages, from.messages, first, count, size());
    AppendArrivals(values, from.values, first, count, size());
    for (size_t tick = first; tick < first + count; ++tick) {
        const Span<const uint32_t> input = WordsOf(from, tick);
        const bool repeats = !empty() && std::ranges::equal(input, WordsOf(*this, size() - 1));
        inputs.Push(repeats ? inputs.Last() : static_cast<uint32_t>(words.size()));
        if (!repeats) words.Append(input);
        hashes.Push(from.hashes[tick]);
    }
}

void TickLog::Truncate(size_t ticks) {
    hashes.Resize(ticks);
    inputs.Resize(ticks);
    words.Resize(ticks == 0 ? 0 : inputs.Last() + WordsOf(*this, ticks - 1).size());
    while (!messages.empty() && messages.Last().tick >= ticks) messages.Pop();
    while (!values.empty() && values.Last().tick >= ticks) values.Pop();
}

size_t TickLog::ByteCount() const {
    size_t bytes = AsBytes(hashes).size() + AsBytes(inputs).size() + AsBytes(words).size();
    for (const ArrivedMessage& arrived : messages)
        bytes += sizeof(arrived) + arrived.message.json.size() + arrived.message.encoded.size();
    for (const ArrivedValue& arrived : values) bytes += sizeof(arrived) + arrived.bytes.size();
    return bytes;
}

bool TickLog::IsWellFormed() const {
    if (inputs.size() != size() || !AreWithin(messages, size()) || !AreWithin(values, size())) return false;
    for (size_t tick = 0; tick < size(); ++tick) {
        const size_t start = inputs[tick];
        if (start >= words.size() || words[start] > InputWords().size()) return false;
        const Span<const uint32_t> stored = WordsOf(*this, tick);
        if (start + stored.size() > words.size()) return false;
        for (size_t at = 1; at < stored.size(); at += 2)
            if (stored[at] >= InputWords().size()) return false;
        if (InputAt(tick).typedCount > Input::kMaxTyped) return false;
    }
    return true;
}

size_t Keyframe::BytesBeyond(const Keyframe* previous) const {
    if (!captured) return snapshot.stored.size();
    return internal::BytesBeyond(*captured, previous ? previous->captured.get() : nullptr);
}

const Segment& Track::At(uint64_t tick) const {
    return *--std::ranges::upper_bound(segments, tick, {}, [](const Segment& segment) { return segment.start.tick; });
}

const Keyframe* Track::NextKeyframe(uint64_t tick) const {
    const Segment& holder = At(tick);
    if (holder.start.tick == tick) return &holder.start;
    return &holder == &segments.back() ? nullptr : &At(holder.End()).start;
}

uint64_t Track::HashAt(uint64_t tick) const {
    const Segment& segment = At(tick);
    if (tick == segment.start.tick) return segment.start.hash;
    return tick < segment.End() ? segment.log.hashes[tick - segment.start.tick] : 0;
}

void Track::Add(Keyframe keyframe) {
    if (!empty() && segments.back().log.empty()) {
        if (!keyframe.IsCut()) keyframe.cause = segments.back().start.cause;
        segments.pop_back();
    }
    segments.push_back({std::move(keyframe)});
    CountBytes(segments.size() - 1);
}

void Track::CountBytes(size_t index) {
    segments[index].snapshotBytes = segments[index].start.BytesBeyond(index > 0 ? &segments[index - 1].start : nullptr);
}

void Track::Erase(size_t index) {
    segments.erase(segments.begin() + static_cast<ptrdiff_t>(index));
    if (index < segments.size()) CountBytes(index);
}

void Track::DropAfter(uint64_t tick) {
    while (!empty() && segments.back().start.tick > tick) segments.pop_back();
    if (!empty() && Last() > tick) segments.back().log.Truncate(tick - segments.back().start.tick);
}

void Track::DropBefore(uint64_t tick) {
    while (segments.size() > 1 && segments[1].start.tick <= tick) Erase(0);
}

void Track::Shrink(size_t bytes) {
    const auto held = [&] {
        size_t sum = 0;
        for (const Segment& segment : segments) sum += ByteCount(segment);
        return sum;
    };
    while (held() > bytes) {
        // The snapshot whose loss leaves the shortest gap. The newest stays, since rewinds are mostly short.
        size_t chosen = 0, shortest = SIZE_MAX;
        for (size_t index = 1; index + 1 < segments.size(); ++index) {
            const size_t gap = segments[index - 1].log.size() + segments[index].log.size();
            if (!segments[index].start.IsCut() && gap < shortest) {
                chosen = index;
                shortest = gap;
            }
        }
        if (chosen > 0) segments[chosen - 1].log.Append(segments[chosen].log);
        Erase(chosen);
    }
}

} // namespace xg::runtime
