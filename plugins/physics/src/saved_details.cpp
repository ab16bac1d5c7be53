// A snapshot holds the details of all bodies in flat lists, which are left out when they are empty.
#include "saved_state.h"

namespace xg::physics {
namespace {

template <class T>
Result<> ReadIfPresent(const SnapshotReader& reader, StringView name, Array<T>& values) {
    return xg_snapshot_record_find(&reader, name) == SIZE_MAX ? Result<>() : reader.ReadAll(name, values);
}

} // namespace

Result<> WriteDetails(const SnapshotWriter& writer, Span<const SharedDetails> details) {
    Array<PartRecord> parts;
    Array<FieldRecord> fields;
    Array<float> heights;
    Array<CornerRecord> corners;
    for (uint32_t slot = 0; slot < details.size(); ++slot) {
        const Details* body = details[slot].get();
        if (!body) continue;
        for (const PartRecord& part : body->parts) parts.Push(part).slot = slot;
        for (const CornerRecord& corner : body->corners) corners.Push(corner).slot = slot;
        if (!body->parts.empty() || !body->corners.empty()) continue;
        fields.Push({slot, body->picture, body->columns, static_cast<uint32_t>(body->heights.size())});
        heights.Append(body->heights);
    }
    if (!parts.empty()) XG_TRY(writer.WriteAll<PartRecord>("parts", parts));
    if (!fields.empty()) XG_TRY(writer.WriteAll<FieldRecord>("fields", fields));
    if (!heights.empty()) XG_TRY(writer.WriteAll<float>("heights", heights));
    if (!corners.empty()) XG_TRY(writer.WriteAll<CornerRecord>("corners", corners));
    return {};
}

Result<> ReadDetails(const SnapshotReader& reader, SavedState& saved) {
    Array<PartRecord> parts;
    Array<FieldRecord> fields;
    Array<float> heights;
    XG_TRY(ReadIfPresent(reader, "parts", parts));
    XG_TRY(ReadIfPresent(reader, "fields", fields));
    XG_TRY(ReadIfPresent(reader, "heights", heights));
    saved.details.resize(saved.bodies.size());
    const auto isUnclaimed = [&](uint32_t slot) {
        return slot < saved.bodies.size() && saved.bodies[slot].entity && !saved.details[slot];
    };

    for (size_t at = 0; at < parts.size();) {
        const uint32_t slot = parts[at].slot;
        if (!isUnclaimed(slot) || saved.bodies[slot].kind != BodyKind::Dynamic)
            return Damaged("the part {} belongs to no dynamic body", parts[at].entity);
        Details details;
        for (; at < parts.size() && parts[at].slot == slot; ++at) details.parts.Push(parts[at]);
        saved.details[slot] = std::make_shared<Details>(std::move(details));
    }

    Span<const float> unread = heights;
    for (const FieldRecord& field : fields) {
        if (!isUnclaimed(field.slot) || field.heightCount > unread.size())
            return Damaged("a height field lacks its body or its heights");
        Details details{.picture = field.picture, .columns = field.columns};
        details.heights.Append(unread.Slice(0, field.heightCount));
        unread = unread.Slice(field.heightCount);
        saved.details[field.slot] = std::make_shared<Details>(std::move(details));
    }

    Array<CornerRecord> corners;
    XG_TRY(ReadIfPresent(reader, "corners", corners));
    for (size_t at = 0; at < corners.size();) {
        const uint32_t slot = corners[at].slot;
        const bool isInOrder = at == 0 || corners[at - 1].slot < slot;
        if (!isInOrder || slot >= saved.bodies.size() || !saved.bodies[slot].entity)
            return Damaged("a polygon lacks its body");
        Details details = saved.details[slot] ? *saved.details[slot] : Details();
        for (; at < corners.size() && corners[at].slot == slot; ++at) details.corners.Push(corners[at]);
        saved.details[slot] = std::make_shared<Details>(std::move(details));
    }
    return {};
}

} // namespace xg::physics
