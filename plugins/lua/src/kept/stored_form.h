// The snapshot section "lua", and its reader, which trusts nothing and needs no Lua.
//
// The state is a graph of numbered nodes. Its records are:
//   MODULE#ID.KEY  bytes: the owner, the key, its cell, and then the nodes that are first met from there
//   values TYPE    the structs of one type, for the Value nodes in their order
//   places         bytes: the origins that nodes refer to
//   ages           bytes: the numbers of nodes, the oldest first
//   content        bytes, not hashed: the hashes of the scripts and data files, and KeyFlags for each key
//   observers      bytes, not hashed: for each observer of a module with keys, that module, and the entities it knows
// A number is in LEB128, and a text is its length and its bytes.
#pragma once

#include "origins.h"

#include <xg/reflect/snapshot_section.h>

#include <deque>
#include <map>

namespace xg::lua::stored {

// Stored data depends on all of these values.

inline constexpr StringView kSection = "lua", kValues = "values ", kPlaces = "places", kAges = "ages",
                            kContent = "content", kObservers = "observers";
inline constexpr uint32_t kVersion = 1;

/// An Integer is followed by a number with its sign in the lowest bit, a Float by 8 bytes, a Text by a text, and a Node
/// by its number. The next number that is unused brings in a new node.
enum class Tag : uint8_t { Nil, False, True, Integer, Float, Text, Node };

struct Cell {
    Tag tag = Tag::Nil;
    uint64_t bits = 0;
    StringView text;
};

enum class Sort : uint8_t {
    Table,     ///< link: its metatable. cells: keys and values
    Value,     ///< name: its type. link: the other keys, for a module that has gone
    Named,     ///< whatever is at its place
    Module,    ///< number: its id. name: its type
    System,    ///< number: the scope. name: its type
    Component, ///< number: the entity. name: its type
    Resource,  ///< name: its type
    Type,      ///< name
    Part,      ///< link: the whole. cells: the names of fields and the numbers of items that lead to it
    Coroutine, ///< number: CoroutineFlags
    LeftOut,   ///< name: what it was, and where. Only a reload has these
};

inline constexpr uint64_t kIsWrapped = 1, kHasEnded = 2; ///< CoroutineFlags
/// KeyFlags. The last marks a key that had the former name of a field, and so is not that field's value.
inline constexpr uint8_t kIsConstant = 1, kAwaitsMerge = 2, kIsBesideField = 4;

/// Stored as its sort, number, place, name and link, and then its cells up to a Nil.
struct Node {
    Sort sort = Sort::Table;
    uint64_t number = 0;
    size_t place = 0; ///< from 1, or zero for none
    StringView name;
    Cell link;
    std::vector<Cell> cells;
};

/// Stored as its parent and step. One with no parent is the root of a maker, has that maker's name for a step, and is
/// followed by the Maker and the module.
struct Place {
    size_t parent = 0;
    StringView step;
    Maker maker = Maker::Scripts;
    ScriptId module{};
};

/// Stored as the module, the system's name, the key and the cell. A Nil is a key that Init set and play removed.
struct Key {
    OwnerId owner;
    StringView name;
    Cell value;
    uint8_t flags = 0;
};

struct State {
    std::vector<Key> keys;
    std::vector<Node> nodes;
    std::vector<Place> places;
    std::vector<size_t> ages;
    std::vector<std::pair<StringView, uint64_t>> content;
    /// Those of one module are in the order that it made them.
    std::multimap<ScriptId, Array<Entity>> observers;
    /// The names of types, with the numbers of their records.
    std::vector<std::pair<StringView, size_t>> values;
    /// What the texts above point into.
    std::deque<Array<uint8_t>> records;
};

/// In the result, every number of a node or place is in range, a table's cells are pairs whose keys Lua accepts, and
/// the link of a Part is a node of another sort.
Result<State> Read(const SnapshotReader& reader);

} // namespace xg::lua::stored
