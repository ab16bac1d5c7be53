// A ScriptEngine's records in a snapshot.
#pragma once

#include <xg/math/random.h>
#include <xg/reflect/annotations.h>

namespace xg::runtime {

XG_STRUCT() struct SavedGroup {
    XG_FIELD() String name;
    XG_FIELD() String follows;
};

XG_STRUCT() struct SavedEngine {
    XG_FIELD() uint64_t ticks = 0;
    XG_FIELD() uint64_t nextId = 0;
    XG_FIELD() uint64_t seed = 0;
    XG_FIELD() Random random;
    XG_FIELD() Array<SavedGroup> groups;
};

/// They come in tree order.
XG_STRUCT() struct SavedModule {
    XG_FIELD() uint64_t id = 0;
    XG_FIELD() uint64_t parent = 0;
    XG_FIELD() String name;
    XG_FIELD() String type;
    XG_FIELD() bool enabled = true;
    XG_FIELD() Random random;
};

XG_STRUCT() struct SavedMessage {
    XG_FIELD() String type;
    XG_FIELD() uint64_t sender = 0;
    XG_FIELD() uint64_t target = 0;
    XG_FIELD() uint64_t except = 0;
    XG_FIELD() uint8_t reach = 0;
    XG_FIELD() uint8_t domain = 0;
    /// As JSON, so that it outlasts changes to its type. Empty if a registered encoder made `encoded` instead.
    XG_FIELD() String json;
    XG_FIELD() Array<uint8_t> encoded;
};

} // namespace xg::runtime

#include "saved_state.generated.h"
