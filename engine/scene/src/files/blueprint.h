// A scene file after reading: every entity and component value, with prefabs expanded, ready to copy into a world.
#pragma once

#include "large_memory.h"

#include <reflect/internal/json_reader.h>
#include <xg/scene/scenes.h>

#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace xg::scene {

inline constexpr uint32_t kNone = UINT32_MAX;

/// The hash of an id, or of a path of ids.
using Key = uint64_t;
Key KeyOf(StringView path);
Key JoinKeys(Key instance, Key inside);

/// Rewrites the ids in a value for another home.
struct Translation {
    PoolsId from{};
    PoolsId to{};
    FunctionRef<Entity(Entity)> entity;

    void Apply(const TypeDesc& type, void* value) const;
};

/// Memory that never moves.
class Arena {
public:
    void* Allocate(size_t size, size_t align);

private:
    std::vector<std::unique_ptr<void, LargeDeleter>> blocks;
    void* next = nullptr;
    size_t left = 0;
};

struct ComponentType {
    const TypeSchema* schema = nullptr;
    std::string name; ///< outlives the schema's module
    const void* defaults = nullptr;
    bool holdsIds = false; ///< an Entity, Text or List somewhere in it
};

/// One component of one node. An Entity in its value is a reference: see Blueprint::Refer.
struct Part {
    uint32_t type;
    void* value;
};

struct Blueprint;

/// One entity to be.
struct Node {
    /// Of its id, or of its path inside `instance`.
    Key key = 0;
    StringView name;
    /// Set on the root of an instance.
    const Blueprint* prefab = nullptr;
    /// The node of the entry whose prefab it came from.
    uint32_t instance = kNone;
    /// Its entry; or, inside an instance, its node in the prefab.
    uint32_t source = 0;
    uint32_t parent = kNone; ///< a reference
    uint32_t firstPart = 0;
    uint16_t partCount = 0;
    bool removed = false;
};

/// An item of "entities". Places are offsets in the text.
struct Entry {
    StringView id; ///< empty when it has none
    uint32_t node = 0;
    uint32_t begin = 0;
    uint32_t idPlace = 0;
};

/// What the file says about a node that no type explains. It is written back.
struct Unknowns {
    Array<UnknownField> keys;
    Array<UnknownField> components;
    Array<UnknownField> overrides;
    std::map<uint32_t, Array<UnknownField>> fieldsByType;
};

/// Nodes that have the same components, and so are created together.
struct Group {
    std::vector<uint32_t> nodes;
};

struct Blueprint {
    String path;      ///< from the folder of the Scenes
    String file;      ///< as messages name it
    StringView bytes; ///< of the file, kept in `values`
    /// Owns the decoded text that names and ids point into.
    std::unique_ptr<internal::JsonReader> reader;
    uint32_t listBegin = 0; ///< just after the bracket of "entities"
    LargeVector<Entry> entries;
    std::map<uint32_t, Unknowns> unknowns; ///< by node

    LargeVector<Node> nodes;
    LargeVector<Part> parts;
    std::vector<ComponentType> types;
    /// The node that each reference leads to, or kNone.
    std::vector<uint32_t> references;
    std::vector<Group> groups;
    std::vector<std::shared_ptr<const Blueprint>> prefabs;
    /// The only node with no parent, if there is just one.
    uint32_t root = kNone;
    /// How many prefabs lie inside one another here.
    uint32_t depth = 0;
    Arena values;
    Pools pools;

    static Entity Refer(uint32_t reference) { return {reference, 1}; }
    uint32_t Follow(uint32_t reference) const { return reference == kNone ? kNone : references[reference]; }

    std::span<const Part> PartsOf(const Node& node) const { return {parts.data() + node.firstPart, node.partCount}; }
    Key FullKey(const Node& node) const {
        return node.instance == kNone ? node.key : JoinKeys(nodes[node.instance].key, node.key);
    }
    /// Such as "door/hinge". An entry with no id is "#" and its position.
    std::string PathOf(uint32_t node) const;
    /// Where a node of an instance's prefab is in this blueprint.
    uint32_t Inside(uint32_t instance, uint32_t prefabNode) const;
    /// Whether each type is still the one that the registry has under its name.
    bool IsCurrent(TypeRegistryId registry) const;

    uint32_t TypeIndex(const TypeSchema& schema);
    /// Makes the last node, which has no parts yet, the root of a copy of the prefab.
    void Expand(std::shared_ptr<const Blueprint> prefab);

    /// Makes Find work. Calls back with two nodes that have one key.
    void Index(FunctionRef<void(uint32_t first, uint32_t second)> duplicate);
    uint32_t Find(Key key) const;
    /// Starts fetching what Find will read. Call it kLookAhead searches early.
    void Anticipate(Key key) const;
    static constexpr size_t kLookAhead = 16;
    void FormGroups();

private:
    struct Slot {
        Key key = 0;
        uint32_t node = kNone;
    };
    size_t SlotOf(Key key) const;

    LargeVector<Slot> slots;
    std::unordered_map<const TypeSchema*, uint32_t> typeIndexOf;
    std::unordered_set<const Blueprint*> prefabsListed;
};

} // namespace xg::scene
