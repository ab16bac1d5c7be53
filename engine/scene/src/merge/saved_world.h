// The stored form of a world's entities, decoded. In order it has: the names of types, the tables of entities, the
// free records, the files that entities came from, the values that differ from those files, and some poses.
#pragma once

#include "content.h"

#include <ecs/internal/world.h>
#include <reflect/internal/stored_values.h>

namespace xg::scene {

/// Entities' indices mostly follow one another, so each is stored as its distance from the one before.
class IndexCoder {
public:
    void Write(internal::ByteWriter out, uint32_t index) {
        if (index == kNone) return out.Count(0);
        const int64_t step = int64_t{index} - std::exchange(previous, index);
        out.Count(static_cast<uint64_t>(step < 0 ? -2 * step : 2 * step + 1));
    }
    /// Any number may come of damaged bytes.
    uint32_t Read(ByteReader& in) {
        const uint64_t code = in.Number();
        if (code == 0) return kNone;
        const auto step = static_cast<uint32_t>(code / 2);
        return previous += code % 2 ? step : 0 - step;
    }

private:
    uint32_t previous = 0;
};

/// An entity is named by its index, which is always that of a living one. Texts and bytes point into the input.
struct SavedWorld {
    struct Type {
        StringView name;
        bool holdsState = false; ///< it was not transient
        std::set<std::string_view> paths;
    };
    struct Table {
        std::vector<uint32_t> types;
        std::vector<Entity> entities;
    };
    struct Node {
        Key key = 0;
        uint32_t digest = 0;
        uint32_t shape = 0;
        StringView id, name; ///< for messages; a large file may lack them
    };
    /// A scene with each of its loads, or a prefab with each of its instances.
    struct Source {
        StringView path;
        bool isPrefab = false;
        uint64_t digest = 0;
        uint32_t root = kNone;                     ///< of a prefab; every instance has that entity
        std::vector<std::vector<uint32_t>> shapes; ///< the types that the file gave to nodes
        LargeVector<Node> nodes;
        std::vector<SceneId> uses;
        std::vector<uint32_t> entities; ///< for each use, for each node; kNone where play destroyed it
    };
    /// One leaf of one type, in each entity where it differs from content or has none.
    struct Values {
        uint32_t type = 0;
        StringView path;
        bool isDriven = false;
        Bytes storedType, packed;
        std::vector<uint32_t> entities;
    };
    /// Of a child that play has placed under an entity that a patch could remove.
    struct Pose {
        static constexpr uint8_t kPosition = 1, kRotation = 2, kScale = 4, kAll = 7;
        uint32_t child = 0, parent = 0;
        uint8_t fields = 0; ///< those that play set
        Transform inWorld;
    };

    /// False when the bytes are malformed.
    bool Decode(ByteReader& in);

    std::vector<Type> types;
    LargeVector<ecs::internal::Record> records; ///< a living one has its table and row
    uint32_t firstFree = ecs::internal::World::kNoIndex;
    std::vector<Table> tables;
    std::vector<Source> sources;
    std::vector<Values> values;
    std::vector<Pose> poses;
};

} // namespace xg::scene
