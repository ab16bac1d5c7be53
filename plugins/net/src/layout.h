// A reflected type as the network sees it: a row of integers, called lanes, and some strings of bytes, called blobs.
// Rounding happens once, on the way in. Everything after it is exact, which is why deltas apply alike everywhere.
#pragma once

#include <xg/net/delta_codec.h>

#include <memory>
#include <string>
#include <vector>

namespace xg::net {

enum class Form : uint8_t {
    Rounded, ///< the Replicated fields
    Exact,   ///< the same with floats as they are, for the owner, who predicts from them
    Input,   ///< the FromOwner fields. Floats are exact, and left for the receiver to check
};

/// The values of one layout.
struct View {
    const int64_t* lanes = nullptr;
    const std::string* blobs = nullptr;

    explicit operator bool() const { return lanes != nullptr; }
};

/// The values of some layouts, one after another.
struct Values {
    std::vector<int64_t> lanes;
    std::vector<std::string> blobs;

    View At(size_t lane = 0, size_t blob = 0) const {
        static constexpr int64_t kNoLanes = 0;
        return {lanes.empty() ? &kNoLanes : lanes.data() + lane, blobs.data() + blob};
    }
};

struct Context : DeltaContext {
    /// A client's values may name only assets that the server knows, and must be UTF-8.
    bool fromClient = false;
    /// Hears of each number that reading has to clamp, or to count as zero.
    FunctionRef<void()> onClamped;
};

class Layout {
public:
    struct Lane {
        int64_t low = INT64_MIN, high = INT64_MAX;
        /// What the range takes, or 64 when it is not worth packing.
        uint8_t bits = 64;
        /// It changes by degrees, and so may be predicted.
        bool smooth = true;
    };
    /// A marked field, which is left out of a delta if it has not changed.
    struct Field {
        uint32_t firstLane = 0, laneCount = 0, firstBlob = 0, blobCount = 0;
    };

    /// Of the fields that the form picks.
    static Result<Layout> OfFields(const TypeDesc& type, Form form, const NetConfig& config);
    /// Of all that a value holds, as for an RPC's argument.
    static Result<Layout> OfValue(const TypeDesc& type);
    /// Whether any field, at any depth, has one of the flags.
    static bool Marks(const TypeDesc& type, FieldFlags flags);

    /// Appends. A number outside its range is clamped, and one that is not finite counts as zero.
    void Read(const void* object, const Context& context, Values& out) const;
    /// What came from a peer must pass this before it is written.
    bool IsValid(View values, bool fromClient) const;
    void Write(View values, const Context& context, void* object) const;
    /// Writes only the Interpolated fields.
    void Blend(View from, View to, float amount, const Context& context, void* object) const;
    bool AreEqual(View a, View b) const;

    std::vector<Lane> lanes;
    uint32_t blobCount = 0;
    std::vector<Field> fields;
    Values defaults;
    /// Covers all that two peers must agree on.
    uint64_t hash = 0;
    bool interpolates = false, refersToEntities = false;

private:
    friend class LayoutBuilder;

    struct Leaf {
        Kind kind; ///< Struct stands for a Quat
        uint32_t offset = 0;
        uint32_t slot = 0; ///< its first lane, or its blob
        double step = 0;
        bool interpolated = false;
        const TypeDesc* type = nullptr;
        std::shared_ptr<const Layout> items;
    };

    int64_t ReadReal(const Leaf& leaf, double value, uint32_t lane) const;
    bool IsClamped(const Leaf& leaf, double value) const;
    void ReadRotation(const Leaf& leaf, const void* field, int64_t* out) const;
    void WriteLeaf(const Leaf& leaf, View values, const Context& context, void* field) const;
    std::string ReadItems(const void* first, size_t count, size_t size, const Context& context) const;
    /// False if the blob is not a list of this layout's values, or as soon as a visit is.
    bool ForEachItem(const std::string& blob, FunctionRef<bool(View)> visit) const;
    void WriteItems(const TypeDesc& container, const std::string& blob, const Context& context, void* field) const;

    std::vector<Leaf> leaves;
    bool clampsReals = true;
};

inline uint64_t Mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}
uint64_t Mix(uint64_t hash, const Values& values);

} // namespace xg::net
