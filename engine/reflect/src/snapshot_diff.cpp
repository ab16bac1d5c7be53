// Compares two snapshots by name, so their types may differ.
#include "snapshot_data.h"

#include <reflect/internal/json_writer.h>
#include <reflect/internal/snapshot_tools.h>
#include <xg/reflect/keyed.h>

#include <map>
#include <string>

using namespace xg;
using namespace xg::internal;

namespace {

/// A number, a reference or a text inside a packed value.
struct ComparedLeaf {
    std::string path;
    const TypeDesc* type;
    Bytes bytes;

    String Json() const {
        JsonWriter writer({.compact = true});
        ByteReader in(bytes);
        if (IsTextual(type->kind)) {
            const PackedText stored(type->kind, in);
            stored.isNull ? writer.Raw("null") : writer.WriteString(stored.text);
        } else {
            writer.Write(*type, bytes.data());
        }
        return *writer.Finish();
    }

    bool Matches(const ComparedLeaf& other) const {
        if (type->kind != other.type->kind) return Json() == other.Json();
        if (type->kind == Kind::Actor)
            return Load<ActorID>(bytes.data()).Counter() == Load<ActorID>(other.bytes.data()).Counter();
        return type->kind == Kind::Enum ? Json() == other.Json() : AsText(bytes) == AsText(other.bytes);
    }
};

/// How a path names an entry of a map or a set.
enum class Naming { ByKey, ByPlace };

/// The value has been checked, by the capture or by the decoder.
void Flatten(const TypeDesc& type, Bytes& rest, const std::string& path, Naming naming,
             std::vector<ComparedLeaf>& leaves) {
    ByteReader in(rest);
    const auto consume = [&] { return std::exchange(rest, rest.Slice(rest.size() - in.Remaining())); };
    if (type.kind == Kind::Struct) {
        if (type.fields.empty()) rest = rest.Slice(1);
        for (const FieldDesc& field : type.fields)
            Flatten(*field.type, rest, (path.empty() ? path : path + '.') + std::string(field.name), naming, leaves);
    } else if (naming == Naming::ByKey && IsKeyed(type) && HasNamedKeys(type)) {
        size_t left = in.Length();
        for (consume(); left > 0; --left) {
            Flatten(KeyTypeOf(type), rest, {}, naming, leaves);
            const std::string entry = leaves.back().path = path + '[' + leaves.back().Json().c_str() + ']';
            if (!IsMap(type)) continue;
            leaves.pop_back();
            Flatten(*ValueFieldOf(type).type, rest, entry, naming, leaves);
        }
    } else if (IsSequence(type.kind)) {
        const size_t count = type.kind == Kind::FixedArray ? type.count : in.Length();
        consume();
        for (size_t index = 0; index < count; ++index)
            Flatten(*type.element, rest, path + '[' + std::to_string(index) + ']', naming, leaves);
    } else {
        SkipPacked(type, in);
        const Bytes from = consume();
        leaves.push_back({path, &type, from.Slice(0, from.size() - rest.size())});
    }
}

/// One of the two snapshots, with its section's records found by row.
class Side {
public:
    struct Row {
        Entity entity;
        const SnapshotRecord* rows;
        size_t index;

        std::pair<uint32_t, uint32_t> Key() const { return {entity.index, entity.generation}; }
    };
    /// By name, and how many of that name came before.
    using Named = std::map<std::pair<std::string_view, size_t>, const SnapshotRecord*>;

    Side(const SnapshotData& from, const SectionData& section) : snapshot(from) {
        std::map<std::string_view, size_t> seen;
        const SnapshotRecord* latestRows = nullptr;
        for (const SnapshotRecord& record : snapshot.RecordsOf(section)) {
            const std::string_view name = snapshot.TextAt(record.name);
            if (record.isTransient || record.role == RecordRole::Unhashed) continue;
            if (record.role == RecordRole::Rows) {
                latestRows = &record;
                for (size_t index = 0; index < record.count; ++index)
                    rows.push_back({Load<Entity>(Stored(record, index).data()), &record, index});
            } else if (record.role == RecordRole::Column) {
                columns[latestRows][{name, 0}] = &record;
            } else {
                (record.role == RecordRole::Internal ? internals : values)[{name, seen[name]++}] = &record;
            }
        }
        std::ranges::stable_sort(rows, {}, &Row::Key);
    }

    Bytes Stored(const SnapshotRecord& record, size_t row) {
        const Bytes data = snapshot.At(record.data);
        const TypeDesc& type = *record.schema->type;
        if (record.schema->isImage || data.empty()) return data.Slice(row * type.size, type.size);
        std::vector<size_t>& starts = packedStarts[&record];
        for (ByteReader in(data); starts.size() <= record.count; SkipPacked(type, in))
            starts.push_back(data.size() - in.Remaining());
        return data.Slice(starts[row], starts[row + 1] - starts[row]);
    }

    /// Valid until the next call.
    std::vector<ComparedLeaf> Leaves(const SnapshotRecord& record, size_t row, const std::string& path, Naming naming) {
        std::vector<ComparedLeaf> leaves;
        if (!record.HoldsValues() || row >= record.count) return leaves;
        Bytes packed = Stored(record, row);
        if (record.schema->isImage) {
            scratch.Clear();
            PackImage(*record.schema->type, packed.data(), scratch);
            packed = scratch;
        }
        Flatten(*record.schema->type, packed, path, naming, leaves);
        return leaves;
    }

    const SnapshotData& snapshot;
    Named values, internals;
    std::vector<Row> rows;
    std::map<const SnapshotRecord*, Named> columns;

private:
    std::map<const SnapshotRecord*, std::vector<size_t>> packedStarts;
    Array<uint8_t> scratch;
};

constexpr const char* kPresent = "present";

class SectionComparer {
public:
    SectionComparer(Side left, Side right, StringView name, Array<Difference>& to, size_t fullSize)
        : before(std::move(left)), after(std::move(right)), section(name), out(to), limit(fullSize) {}

    void Run() {
        const size_t start = out.size();
        Pair(before.values, after.values, [&](const SnapshotRecord& a, const SnapshotRecord& b) {
            for (size_t row = 0; row < std::max(a.count, b.count) && !IsFull(); ++row)
                CompareValues(a, row, b, row, a.count == 1 && b.count == 1 ? "" : '[' + std::to_string(row) + ']');
        });
        CompareEntities();
        if (out.size() > start) return;

        entity = {};
        Pair(before.internals, after.internals, [&](const SnapshotRecord& a, const SnapshotRecord& b) {
            const uint64_t first = before.snapshot.HashValues(a), second = after.snapshot.HashValues(b);
            if (first != second) Add({}, Format("\"{:x}\"", first), Format("\"{:x}\"", second));
        });
        if (out.size() > start) return;

        record = "iteration order";
        const auto [a, b] = FirstMoved();
        if (a != b) Add({}, Format("\"{}\"", a), Format("\"{}\"", b));
    }

private:
    bool IsFull() const { return out.size() >= limit; }

    void Add(StringView field, StringView was, StringView now) {
        if (!IsFull()) out.Push({section, entity, record, field, was, now});
    }

    template <class Compare>
    void Pair(const Side::Named& left, const Side::Named& right, Compare&& compare) {
        for (const auto& [key, stored] : left) {
            record = key.first;
            const auto other = right.find(key);
            if (other != right.end()) compare(*stored, *other->second);
            if (other == right.end() && stored->role != RecordRole::Default) Add({}, kPresent, {});
        }
        for (const auto& [key, stored] : right)
            if (!left.contains(key) && stored->role != RecordRole::Default) {
                record = key.first;
                Add({}, {}, kPresent);
            }
    }

    void CompareEntities() {
        auto a = before.rows.begin(), b = after.rows.begin();
        while ((a != before.rows.end() || b != after.rows.end()) && !IsFull()) {
            record = {};
            if (b == after.rows.end() || (a != before.rows.end() && a->Key() < b->Key())) {
                entity = a->entity;
                Add({}, kPresent, {});
                ++a;
            } else if (a == before.rows.end() || b->Key() < a->Key()) {
                entity = b->entity;
                Add({}, {}, kPresent);
                ++b;
            } else {
                entity = a->entity;
                Pair(before.columns[a->rows], after.columns[b->rows],
                     [&](const auto& left, const auto& right) { CompareValues(left, a->index, right, b->index, {}); });
                ++a;
                ++b;
            }
        }
    }

    void CompareValues(const SnapshotRecord& a, size_t rowA, const SnapshotRecord& b, size_t rowB,
                       const std::string& path) {
        if (rowA < a.count && rowB < b.count && a.schema->hash == b.schema->hash &&
            std::string_view(AsText(before.Stored(a, rowA))) == std::string_view(AsText(after.Stored(b, rowB))))
            return;
        // The order of a map is state too, and shows only by place.
        const size_t start = out.size();
        for (const Naming naming : {Naming::ByKey, Naming::ByPlace})
            if (out.size() == start)
                CompareLeaves(before.Leaves(a, rowA, path, naming), after.Leaves(b, rowB, path, naming));
    }

    void CompareLeaves(const std::vector<ComparedLeaf>& left, const std::vector<ComparedLeaf>& right) {
        std::map<std::string_view, const ComparedLeaf*> unmatched;
        for (const ComparedLeaf& leaf : right) unmatched[leaf.path] = &leaf;
        for (const ComparedLeaf& leaf : left) {
            const auto other = unmatched.extract(leaf.path);
            if (!other || !leaf.Matches(*other.mapped()))
                Add(leaf.path, leaf.Json(), other ? other.mapped()->Json() : "");
        }
        for (const ComparedLeaf& leaf : right)
            if (unmatched.contains(leaf.path)) Add(leaf.path, {}, leaf.Json());
    }

    /// The entities that the two sides visit at the first place where their orders part.
    std::pair<Entity, Entity> FirstMoved() {
        for (Side* side : {&before, &after})
            std::ranges::sort(side->rows, {}, [](const Side::Row& row) { return std::pair(row.rows, row.index); });
        const auto [a, b] = std::ranges::mismatch(before.rows, after.rows, {}, &Side::Row::entity, &Side::Row::entity);
        return a != before.rows.end() && b != after.rows.end() ? std::pair(a->entity, b->entity)
                                                               : std::pair<Entity, Entity>();
    }

    Side before, after;
    StringView section;
    Array<Difference>& out;
    size_t limit;
    Entity entity;
    StringView record;
};

void Compare(const SnapshotData& before, const SnapshotData& after, size_t limit, Array<Difference>& out) {
    const size_t fullSize = out.size() + std::min(limit, SIZE_MAX - out.size());
    for (const SectionData& section : before.sections) {
        const StringView name = before.TextAt(section.name);
        const SectionData* other = after.FindSection(name);
        if (out.size() == fullSize) return;
        if (!other) out.Push({.section = name, .before = kPresent});
        if (other) SectionComparer(Side(before, section), Side(after, *other), name, out, fullSize).Run();
    }
    for (const SectionData& section : after.sections) {
        const StringView name = after.TextAt(section.name);
        if (out.size() < fullSize && !before.FindSection(name)) out.Push({.section = name, .after = kPresent});
    }
}

String PlaceOf(const Difference& difference) {
    String place = difference.section;
    if (difference.entity) place += Format(": entity {}", difference.entity);
    if (!difference.record.empty()) place += Format(": {}", difference.record);
    if (!difference.field.empty())
        place += Format("{}{}", difference.field.View().StartsWith("[") ? "" : ".", difference.field);
    return place;
}

void ListSection(Side side, StringView section, String& out) {
    const auto list = [&](Entity entity, const SnapshotRecord& record, size_t row, const std::string& path) {
        const StringView name = side.snapshot.TextAt(record.name);
        if (!record.HoldsValues()) out += Format("{}: {}\n", PlaceOf({section, entity, name}), kPresent);
        for (const ComparedLeaf& leaf : side.Leaves(record, row, path, Naming::ByKey))
            out += Format("{}: {}\n", PlaceOf({section, entity, name, StringView(leaf.path)}), leaf.Json());
    };
    for (const auto& [key, record] : side.values)
        for (size_t row = 0; row < record->count; ++row)
            list({}, *record, row, record->count == 1 ? "" : '[' + std::to_string(row) + ']');
    for (const Side::Row& row : side.rows)
        for (const auto& [key, column] : side.columns[row.rows]) list(row.entity, *column, row.index, {});
}

} // namespace

Code internal::ListValues(SnapshotId snapshot, String& out) {
    return Snapshots::With(snapshot, [&](const SnapshotData& data) {
        for (const SectionData& section : data.sections)
            ListSection(Side(data, section), data.TextAt(section.name), out);
    });
}

Code xg_snapshot_diff(SnapshotId before, SnapshotId after, size_t limit, Array<Difference>* out) {
    const SnapshotData* second = Snapshots::Find(after);
    if (!second) return Snapshots::Invalid();
    return Snapshots::With(before, [&](const SnapshotData& first) { Compare(first, *second, limit, *out); });
}

void xg_difference_describe(const Difference* difference, String* out) {
    const auto shown = [](const String& value) { return value.empty() ? "absent" : value.c_str(); };
    *out += Format("{}: {} -> {}", PlaceOf(*difference), shown(difference->before), shown(difference->after));
}
