#include "delta.h"

namespace xg::net {
namespace {

/// A velocity is not trusted for longer than this many times the gap that it was measured over.
constexpr uint32_t kMaxReach = 32;
constexpr size_t kMaxRepeatableBlobs = 64;
/// Repeats and hashes stand for more bytes than they take, and this bounds what a packet can grow to.
constexpr size_t kMaxBlobBytes = 32 * kMaxValueBytes;

uint64_t Difference(int64_t a, int64_t b) { return static_cast<uint64_t>(a) - static_cast<uint64_t>(b); }
int64_t Sum(int64_t a, uint64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) + b); }
int LengthOf(uint64_t difference) {
    return static_cast<int>(std::bit_width(difference >> 63 ? 0 - difference : difference));
}

int64_t Extrapolate(int64_t latest, int64_t earlier, int64_t reach) {
    const uint64_t travel = Difference(latest, earlier);
    return LengthOf(travel) > 32 ? latest : Sum(latest, (static_cast<int64_t>(travel) * reach + 32768) >> 16);
}

template <class Target, class Value>
void Store(Target& target, const Value& value) {
    if constexpr (!std::is_const_v<Target>) target = value;
}

} // namespace

template <class Stream>
auto DeltaCoder<Stream>::OddsAt(uint32_t index) -> FieldOdds& {
    if (index >= fieldOdds.size()) fieldOdds.resize(index + 1);
    return fieldOdds[index];
}

template <class Stream>
void DeltaCoder<Stream>::CodeBlob(Ref<std::string> blob, const std::string& latest) {
    if (!stream.Bit(blobChanged, blob != latest)) return Store(blob, latest);
    const auto seen = static_cast<size_t>(std::ranges::find(blobsSeen, blob) - blobsSeen.begin());
    const uint32_t hash = strings.empty() ? 0 : KnownStrings::HashOf(blob);
    if (stream.Bit(blobRepeated, seen < blobsSeen.size())) {
        const uint64_t index = stream.Number(blobIndex, seen);
        if (index >= blobsSeen.size()) return stream.Reject();
        return Store(blob, blobsSeen[index]);
    }
    if (!strings.empty() && stream.Bit(blobKnown, strings.contains(hash) && strings.at(hash) == blob)) {
        const auto known = strings.find(static_cast<uint32_t>(stream.Bits(32, hash)));
        if (known == strings.end()) return stream.Reject();
        Store(blob, known->second);
    } else {
        const uint64_t length = stream.Number(blobLength, blob.size());
        if constexpr (Stream::kReads) {
            if (length > stream.BytesLeft()) return stream.Reject();
            blob.resize(length);
        }
        for (auto& byte : blob) Store(byte, static_cast<char>(stream.Few(8, static_cast<uint8_t>(byte))));
    }
    if (blobsSeen.size() < kMaxRepeatableBlobs && blob.size() <= 256) blobsSeen.push_back(blob);
}

template <class Stream>
void DeltaCoder<Stream>::CodeLanes(const Part& part, const Layout::Field& field, FieldOdds& odds) {
    auto* lanes = part.values.lanes.data() + part.firstLane;
    const int64_t* latest = (part.latest ? part.latest : part.layout.defaults.At()).lanes;
    const uint32_t first = field.firstLane, last = first + field.laneCount;
    const auto predict = [&](uint32_t at) {
        return part.layout.lanes[at].smooth ? Extrapolate(latest[at], part.earlier.lanes[at], part.reach) : latest[at];
    };

    bool predicts = false;
    if (part.earlier && !std::equal(latest + first, latest + last, part.earlier.lanes + first)) {
        int saving = 0;
        if constexpr (!Stream::kReads)
            for (uint32_t at = first; at < last; ++at)
                saving += LengthOf(Difference(lanes[at], latest[at])) - LengthOf(Difference(lanes[at], predict(at)));
        predicts = stream.Bit(odds.predicted, saving >= 0);
    }
    for (uint32_t at = first; at < last; ++at) {
        const Layout::Lane& lane = part.layout.lanes[at];
        if (lane.bits < 64 && (!lane.smooth || !part.latest)) {
            const bool changed = field.laneCount == 1 || stream.Bit(odds.laneChanged, lanes[at] != latest[at]);
            Store(lanes[at],
                  changed ? Sum(lane.low, stream.Bits(lane.bits, Difference(lanes[at], lane.low))) : latest[at]);
        } else {
            const int64_t expected = predicts ? predict(at) : latest[at];
            const uint64_t error = stream.Signed(odds.errors[lastError], Difference(lanes[at], expected));
            Store(lanes[at], Sum(expected, error));
            lastError = std::min((LengthOf(error) + 1) / 2, 3);
        }
    }
}

template <class Stream>
void DeltaCoder<Stream>::CodePart(const Part& part) {
    const Layout& layout = part.layout;
    const View latest = part.latest ? part.latest : layout.defaults.At();
    if constexpr (Stream::kReads) {
        part.values.lanes.insert(part.values.lanes.end(), latest.lanes, latest.lanes + layout.lanes.size());
        part.values.blobs.insert(part.values.blobs.end(), latest.blobs, latest.blobs + layout.blobCount);
    }
    if (layout.fields.empty()) return;
    const View now = part.values.At(part.firstLane, part.firstBlob);
    if (!stream.Bit(OddsAt(part.firstOdds).changed, !Stream::kReads && !layout.AreEqual(now, latest))) return;

    uint32_t index = part.firstOdds;
    for (const Layout::Field& field : layout.fields) {
        FieldOdds& odds = OddsAt(++index);
        const auto same = [](const auto* a, const auto* b, uint32_t first, uint32_t count) {
            return std::equal(a + first, a + first + count, b + first);
        };
        const bool changed = !Stream::kReads && !(same(now.lanes, latest.lanes, field.firstLane, field.laneCount) &&
                                                  same(now.blobs, latest.blobs, field.firstBlob, field.blobCount));
        if (layout.fields.size() > 1 && !stream.Bit(odds.changed, changed)) continue;
        CodeLanes(part, field, odds);
        for (uint32_t blob = field.firstBlob; blob < field.firstBlob + field.blobCount; ++blob) {
            CodeBlob(part.values.blobs[part.firstBlob + blob], latest.blobs[blob]);
            if ((blobBytes += now.blobs[blob].size()) > kMaxBlobBytes && Stream::kReads) return stream.Reject();
        }
    }
}

template <class Stream>
void DeltaCoder<Stream>::CodeValues(const Layout& layout, Ref<Values> values, View baseline) {
    CodePart({layout, values, values.lanes.size() - (Stream::kReads ? 0 : layout.lanes.size()),
              values.blobs.size() - (Stream::kReads ? 0 : layout.blobCount), baseline});
}

template <class Stream>
void DeltaCoder<Stream>::CodeTypes(const Schema& schema, Ref<State> state, const State* latest) {
    if (latest && !stream.Bit(typesChanged, state.types != latest->types)) return Store(state.types, latest->types);
    const uint64_t count = stream.Number(typeCount, state.types.size());
    if (count > schema.types.size()) return stream.Reject();
    if constexpr (Stream::kReads) state.types.resize(count);
    size_t next = 0;
    for (auto& type : state.types) {
        const uint64_t gap = stream.Number(typeGap, type - next);
        if (gap >= schema.types.size() - next) return stream.Reject();
        if (state.form == Form::Input && schema.types[next + gap].In(Form::Input).fields.empty())
            return stream.Reject();
        Store(type, static_cast<TypeIndex>(next + gap));
        next += gap + 1;
    }
}

template <class Stream>
void DeltaCoder<Stream>::CodeState(const Schema& schema, Ref<State> state, const Baseline& baseline,
                                   uint64_t* bitsByType) {
    CodeTypes(schema, state, baseline.latest);
    if constexpr (Stream::kReads) {
        if (stream.Failed()) return;
        if (baseline.latest) state.lanes.reserve(baseline.latest->lanes.size());
    }
    Store(state.afterRest, stream.Bit(afterRest, state.afterRest));
    const bool hasVelocity = baseline.earlier && baseline.age <= uint64_t{baseline.gap} * kMaxReach;
    const int64_t reach = hasVelocity ? (int64_t{baseline.age} << 16) / baseline.gap : 0;
    const bool latestMatches = baseline.latest && baseline.latest->types == state.types;
    const bool earlierMatches = hasVelocity && latestMatches && baseline.earlier->types == state.types;

    size_t lane = 0, blob = 0;
    lastError = 0;
    for (const TypeIndex index : state.types) {
        const ReplicatedType& type = schema.types[index];
        const Layout& layout = type.In(state.form);
        const View latest = latestMatches ? baseline.latest->At(lane, blob) : schema.PartOf(baseline.latest, index);
        const View earlier = earlierMatches ? baseline.earlier->At(lane, blob) : View();
        const size_t start = stream.BitCount();
        CodePart({layout, state, lane, blob, latest, earlier, reach, type.firstOdds});
        if (bitsByType) bitsByType[index] += stream.BitCount() - start;
        lane += layout.lanes.size();
        blob += layout.blobCount;
    }
}

template class DeltaCoder<Encoder>;
template class DeltaCoder<Decoder>;

void Pack(const TypeDesc& type, const void* value, Buffer& out) {
    const Layout layout = *Layout::OfValue(type);
    Values values;
    layout.Read(value, {}, values);
    Encoder encoder(out);
    DeltaCoder(encoder, KnownStrings()).CodeValues(layout, values);
    encoder.Finish();
}

bool Unpack(const TypeDesc& type, Bytes bytes, void* value) {
    const Layout layout = *Layout::OfValue(type);
    Values values;
    Decoder decoder(bytes);
    DeltaCoder(decoder, KnownStrings()).CodeValues(layout, values);
    if (!decoder.IsComplete() || !layout.IsValid(values.At(), true)) return false;
    layout.Write(values.At(), {}, value);
    return true;
}

} // namespace xg::net
