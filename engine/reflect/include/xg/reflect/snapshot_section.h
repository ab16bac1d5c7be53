// What a part implements to have its state in snapshots. A section is a list of records, each some values of one
// reflected type, so hashing, comparing, saving and migrating need no code from the part.
#pragma once

#include <xg/base/function.h>
#include <xg/reflect/describe.h>
#include <xg/reflect/pools.h>
#include <xg/reflect/type_registry.h>

namespace xg {

enum class SnapshotId : uint64_t {};

/// Stored data depends on these values.
enum class RecordRole : uint8_t {
    Values,
    Unhashed, ///< restored, but left out of hashes and comparisons
    Rows,     ///< entities, which name the rows of the columns that follow
    Column,   ///< one value for each of the latest rows
    Internal, ///< hashed, but named by a comparison only when nothing else differs
    Default,  ///< values whose absence is the same state: not hashed, and compared only with other values
};

struct RecordDef {
    StringView name;
    const TypeDesc* type = nullptr;
    const void* values = nullptr;
    size_t count = 1;
    PoolsId pools{}; ///< where its Text and List fields point
    RecordRole role = RecordRole::Values;
    Reserved<8> reserved{};
};

struct RecordInfo {
    StringView name;
    StringView typeName;
    size_t count = 0;
    RecordRole role = RecordRole::Values;
    uint64_t layoutHash = 0;
    bool isTransient = false; ///< its type was transient, so it holds no values and is not hashed
    Reserved<16> reserved{};
};

struct RestoreOptions {
    /// Finds the component types that the world has not met yet.
    TypeRegistryId types{};
    /// When not zero, every ActorID that is not null gets this prefix.
    uint16_t actorPrefix = 0;
    /// Leaves out, with a warning, the sections and components that nobody knows. Otherwise they are an error.
    bool dropUnknown = false;
    Reserved<16> reserved{};
};

struct SnapshotWriter;
struct SnapshotReader;

} // namespace xg

XG_API xg::Code xg_snapshot_write(xg::SnapshotId snapshot, const xg::RecordDef* record);
/// Moves from kept, and destroys it when the snapshot is destroyed or captured again. It is never called.
XG_API xg::Code xg_snapshot_retain(xg::SnapshotId snapshot, xg::Function<void()>* kept);
XG_API xg::Code xg_snapshot_record_info(const xg::SnapshotReader* reader, size_t record, xg::RecordInfo* info);
/// The first record of that name, or SIZE_MAX.
XG_API size_t xg_snapshot_record_find(const xg::SnapshotReader* reader, xg::StringView name);
/// Reads a record into as many constructed objects as it holds values, migrating if their type has changed. Fields that
/// it does not hold keep their values. A failure may leave the objects partly set.
XG_API xg::Code xg_snapshot_read(const xg::SnapshotReader* reader, size_t record, const xg::TypeDesc* type,
                                 void* objects, xg::PoolsId pools);
/// The same into bare memory, for a trivially copyable type. What the record does not hold gets its default.
XG_API xg::Code xg_snapshot_read_new(const xg::SnapshotReader* reader, size_t record, const xg::TypeDesc* type,
                                     void* memory, xg::PoolsId pools);
/// Ok when reading the record as this type will succeed. It needs no object.
XG_API xg::Code xg_snapshot_check(const xg::SnapshotReader* reader, size_t record, const xg::TypeDesc* type);
/// A record's values in place, valid during the restore. Null unless they have this layout, and no padding or pointers.
XG_API const void* xg_snapshot_view(const xg::SnapshotReader* reader, size_t record, const xg::TypeDesc* type);

namespace xg {

struct SnapshotWriter {
    SnapshotId snapshot{};
    /// When set, nothing is kept: the section may skip its Unhashed records and Retain.
    bool hashOnly = false;

    Result<> Write(const RecordDef& record) const { return Check(xg_snapshot_write(snapshot, &record)); }
    template <class T>
    Result<> Write(StringView name, const T& value, PoolsId pools = {}) const {
        return Write({name, DescOf<T>(), &value, 1, pools});
    }
    /// For opaque state, write Bytes.
    template <class T>
    Result<> WriteAll(StringView name, Span<const T> values, PoolsId pools = {}) const {
        return Write({name, DescOf<T>(), values.data(), values.size(), pools});
    }
    /// Keeps something, such as an asset's Handle, for as long as the snapshot holds this state.
    template <class T>
    Result<> Retain(T kept) const {
        Function<void()> holder = [kept = std::move(kept)] {};
        return Check(xg_snapshot_retain(snapshot, &holder));
    }
};

struct SnapshotReader {
    SnapshotId snapshot{};
    uint32_t section = 0;
    uint32_t version = 0; ///< the section's, when it was captured
    size_t recordCount = 0;
    /// It came from bytes, not from a capture, so check what a damaged one could get wrong.
    bool wasDecoded = false;
    RestoreOptions options;
    Reserved<16> reserved{};

    RecordInfo Record(size_t index) const {
        RecordInfo info;
        XG_ASSERT(xg_snapshot_record_info(this, index, &info) == Code::Ok, xg_error_message());
        return info;
    }
    bool Has(StringView name) const { return xg_snapshot_record_find(this, name) != SIZE_MAX; }

    /// The index of a record that must exist, and hold one value unless any number will do.
    Result<size_t> Find(StringView name, bool anyCount = false) const {
        const size_t index = xg_snapshot_record_find(this, name);
        if (index == SIZE_MAX) return Fail(Code::NotFound, "no record is named \"{}\"", name);
        if (!anyCount && Record(index).count != 1) return Fail(Code::InvalidData, "\"{}\" is not one value", name);
        return index;
    }
    template <class T>
    Result<> Read(StringView name, T& value, PoolsId pools = {}) const {
        XG_TRY_ASSIGN(const size_t index, Find(name));
        return Check(xg_snapshot_read(this, index, DescOf<T>(), &value, pools));
    }
    template <class T>
    Result<> ReadAll(StringView name, Array<T>& values, PoolsId pools = {}) const {
        XG_TRY_ASSIGN(const size_t index, Find(name, true));
        XG_TRY(xg_snapshot_check(this, index, DescOf<T>()));
        values.Clear();
        values.Resize(Record(index).count);
        return Check(xg_snapshot_read(this, index, DescOf<T>(), values.data(), pools));
    }
};

/// A restore prepares every section, and commits them only if all succeeded, so a failed one changes nothing.
struct SnapshotSection {
    uint32_t size = sizeof(SnapshotSection);
    uint32_t version = 1; ///< a snapshot with a higher one is refused
    StringView name;
    uint64_t owner = 0;
    void* self = nullptr;
    void (*destroy)(void* self) = nullptr;
    Code (*capture)(void* self, const SnapshotWriter* writer) = nullptr;
    /// Does everything that can fail, and changes no state that others see. A commit may not follow.
    Code (*prepare)(void* self, const SnapshotReader* reader) = nullptr;
    Code (*commit)(void* self, const SnapshotReader* reader) = nullptr;
};

/// Takes an object with Capture(const SnapshotWriter&), Prepare(const SnapshotReader&) and
/// Commit(const SnapshotReader&), each of which returns nothing or a Result.
template <class Part>
SnapshotSection MakeSection(StringView name, uint32_t version, Part part, uint64_t owner = 0) {
    SnapshotSection section{.version = version, .name = name, .owner = owner, .self = new Part(std::move(part))};
    section.destroy = [](void* self) { delete static_cast<Part*>(self); };
    section.capture = [](void* self, const SnapshotWriter* writer) {
        return Guard([&] { return static_cast<Part*>(self)->Capture(*writer); });
    };
    section.prepare = [](void* self, const SnapshotReader* reader) {
        return Guard([&] { return static_cast<Part*>(self)->Prepare(*reader); });
    };
    section.commit = [](void* self, const SnapshotReader* reader) {
        return Guard([&] { return static_cast<Part*>(self)->Commit(*reader); });
    };
    return section;
}

} // namespace xg
