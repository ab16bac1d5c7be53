// The packed form: fields in order, with no names or padding. Every value takes at least one byte.
#pragma once

#include "bytes.h"

#include <xg/base/ids.h>

namespace xg::internal {

struct PackedActor {
    size_t offset;
    ActorID actor;
};

/// What was met while packing.
struct PackNotes {
    Array<PackedActor> actors; ///< where in the output each ActorID went
    /// A C string, or a List that Pools::Edit has handed out: either can change while the value's memory does not.
    bool mayChange = false;
};

/// Whether Pools::Edit has given out the list's items. That view can be written for as long as the list lasts.
bool IsOpenToEdits(PoolsId pools, ListId list);

/// Appends count values.
Code Pack(const TypeDesc& type, const void* values, size_t count, PoolsId pools, Array<uint8_t>& out,
          PackNotes* notes = nullptr);

/// Appends one value of a stored schema that is an image.
void PackImage(const TypeDesc& type, const void* value, Array<uint8_t>& out);

struct UnpackOptions {
    PoolsId pools{};
    uint16_t actorPrefix = 0;
};

/// Reads count values that were packed as `from` over constructed objects. With null objects it only checks.
Code Unpack(const TypeDesc& from, Bytes bytes, size_t count, const TypeDesc& type, void* objects,
            const UnpackOptions& options);

/// Moves past one value, and returns whether it was well-formed.
bool SkipPacked(const TypeDesc& from, ByteReader& in);

/// A packed value of a textual kind. The name of an asset is empty when only its id was known.
struct PackedText {
    StringView text;
    uint64_t assetId = 0;
    bool isNull = false;

    PackedText(Kind kind, ByteReader& in) {
        isNull = kind == Kind::CString && in.Fixed<uint8_t>() == 0;
        text = in.Name();
        if (kind == Kind::Asset && text.empty()) assetId = in.Fixed<uint64_t>();
    }
};

inline ActorID WithPrefix(ActorID actor, uint16_t prefix) {
    return actor && prefix ? ActorID{uint64_t{prefix} << ActorID::kCounterBits | actor.Counter()} : actor;
}

} // namespace xg::internal
