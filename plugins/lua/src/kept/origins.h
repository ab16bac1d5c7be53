// Names for the things that code made, such as functions. A snapshot holds the name, and the code makes the thing
// again.
#pragma once

#include "../state.h"

#include <xg/runtime/script_type.h>

#include <string>
#include <unordered_map>
#include <vector>

namespace xg::lua {

/// What made a thing. Stored data depends on these values.
enum class Maker : uint8_t {
    Scripts, ///< their top level
    File,    ///< a data file
    Init,
};

/// A module, or the system of that name which the module has.
struct OwnerId {
    ScriptId module{};
    std::string name;

    friend auto operator<=>(const OwnerId&, const OwnerId&) = default;
};

class Origins;

struct Origin {
    Origins* list = nullptr;
    uint32_t place = 0;

    explicit operator bool() const { return list != nullptr; }
};

/// The one origin of each thing that has any, by its address.
using OriginMap = std::unordered_map<const void*, Origin>;

/// What one maker made, as a tree of places. A thing that can be reached in several ways is at each of those places,
/// so that a patch may take some away.
class Origins {
public:
    static constexpr uint32_t kRoot = 0, kNone = UINT32_MAX;

    /// For a file, `id.name` is its name.
    Origins(OriginMap& everything, Maker madeBy, OwnerId makerId)
        : maker(madeBy), id(std::move(makerId)), all(everything) {}
    Origins(const Origins&) = delete;
    Origins& operator=(const Origins&) = delete;

    /// Forgets every place, and lets the things go.
    void Clear(lua_State* L);

    uint32_t Find(uint32_t parent, StringView step) const;
    uint32_t FindOrAdd(uint32_t parent, StringView step);
    /// Puts the thing at that index in the place, which becomes its origin unless it has one.
    void Put(lua_State* L, uint32_t place, int index);
    /// Pushes what is in the place, or nil, and returns its type.
    int Push(lua_State* L, uint32_t place) const;

    uint32_t LastPlace() const { return static_cast<uint32_t>(keys.size()); }
    uint32_t ParentOf(uint32_t place) const;
    StringView StepTo(uint32_t place) const;
    /// For messages, such as "scripts/game.lua:levels[2]".
    String Describe(uint32_t place) const;

    const Maker maker;
    const OwnerId id;

private:
    OriginMap& all;
    /// A key is the bytes of the parent's number, and then the step.
    std::unordered_map<std::string, uint32_t> places;
    std::vector<const std::string*> keys; ///< from place 1
    int things = LUA_NOREF;
};

} // namespace xg::lua
