// The keys and values of a table, in the same order in every run. Unlike `pairs`, it takes any key.
#pragma once

#include "kept.h"

namespace xg::lua {

/// It keeps some slots of Lua's stack, and drops those with all above them at its end.
class Entries {
public:
    Entries(const Kept& kept, lua_State* thread, int table);
    Entries(const Entries&) = delete;
    Entries& operator=(const Entries&) = delete;
    ~Entries() { lua_settop(L, list - 1); }

    size_t size() const { return order.size(); }
    /// Pushes the key, and then the value.
    void Push(size_t at) const;

private:
    enum class Rank : uint8_t { Number, Text, Boolean, Module, Type, Named, Other };
    struct Key {
        Rank rank = Rank::Other;
        double number = 0;
        int64_t whole = 0;
        std::string_view text;
        lua_Integer found = 0;

        friend auto operator<=>(const Key&, const Key&) = default;
    };

    Key KeyAt(const Kept& kept, int index) const;

    lua_State* L;
    /// The place on the stack of a list of the keys and values. Those of the first entries are above it instead.
    int list;
    std::vector<Key> order;
};

/// As it follows a table in a path: ".name" or "[3]". Empty for a key that has no name.
String StepFor(lua_State* L, int key);

} // namespace xg::lua
