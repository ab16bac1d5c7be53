// The format of deltas, written once for both directions. Where a Decoder fills a value in, an Encoder only reads it.
#pragma once

#include "range_coder.h"
#include "schema.h"

namespace xg::net {

/// The most that one state or message may take.
inline constexpr size_t kMaxValueBytes = 32768;

/// What both sides have: the latest acknowledged state, `age` ticks ago, and perhaps one from `gap` ticks before that.
/// The two give a velocity to predict with.
struct Baseline {
    const State* latest = nullptr;
    const State* earlier = nullptr;
    uint32_t age = 0, gap = 0;
};

/// One packet's or message's odds, around its coder.
template <class Stream>
class DeltaCoder {
public:
    template <class T>
    using Ref = std::conditional_t<Stream::kReads, T&, const T&>;

    DeltaCoder(Stream& coder, const KnownStrings& known) : stream(coder), strings(known) {}

    /// A decoder appends to the values. With no baseline it is the layout's defaults.
    void CodeValues(const Layout& layout, Ref<Values> values, View baseline = {});
    /// The baseline has the state's form. `bitsByType` may be null, and otherwise is added to.
    void CodeState(const Schema& schema, Ref<State> state, const Baseline& baseline, uint64_t* bitsByType = nullptr);

private:
    struct FieldOdds {
        Odds changed, predicted, laneChanged;
        /// By how large the error before was, since a body that is hit changes course on every axis.
        NumberOdds errors[4];
    };
    /// One layout's values, and what they are coded against.
    struct Part {
        const Layout& layout;
        Ref<Values> values;
        size_t firstLane, firstBlob;
        View latest, earlier;
        int64_t reach = 0; ///< age over gap, in 65,536ths
        uint32_t firstOdds = 0;
    };

    void CodeTypes(const Schema& schema, Ref<State> state, const State* latest);
    void CodePart(const Part& part);
    void CodeLanes(const Part& part, const Layout::Field& field, FieldOdds& odds);
    void CodeBlob(Ref<std::string> blob, const std::string& latest);
    FieldOdds& OddsAt(uint32_t index);

    Stream& stream;
    const KnownStrings& strings;
    std::vector<FieldOdds> fieldOdds;
    Odds typesChanged, afterRest, blobChanged, blobRepeated, blobKnown;
    NumberOdds typeCount, typeGap, blobLength, blobIndex;
    int lastError = 0;
    std::vector<std::string> blobsSeen;
    size_t blobBytes = 0;
};

/// A whole value of a reflected type, appended to a message.
void Pack(const TypeDesc& type, const void* value, Buffer& out);
bool Unpack(const TypeDesc& type, Bytes bytes, void* value);

} // namespace xg::net
