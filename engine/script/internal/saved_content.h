// What a saved game knows of the code and the project that it was made with: the base of the modules' merge.
#pragma once

#include <xg/reflect/annotations.h>

namespace xg::runtime {

inline constexpr uint32_t kSavedContentVersion = 1;

/// A module that a new game begins with.
XG_STRUCT(unregistered) struct GivenModule {
    /// Places in the list, which begins with the root. The adder is the module whose Init adds it, or for one that the
    /// project lists, the root.
    XG_FIELD() uint32_t parent = 0;
    XG_FIELD() uint32_t adder = 0;
    XG_FIELD() String name;
    XG_FIELD() String type;
    /// Zero once play has removed it.
    XG_FIELD() uint64_t id = 0;
    /// Whether the project sets any field. If so, `values` takes the place of the type's defaults.
    XG_FIELD() bool isTuned = false;
    XG_FIELD() Array<uint8_t> values;
};

XG_STRUCT(unregistered) struct GivenDefaults {
    XG_FIELD() String type;
    XG_FIELD() Array<uint8_t> values;
};

/// A system that its type's defaults do not describe.
XG_STRUCT(unregistered) struct GivenSystem {
    XG_FIELD() uint64_t owner = 0;
    XG_FIELD() String type;
    /// No Init registered it.
    XG_FIELD() bool isLate = false;
    /// What a constructor in C++ left in its fields.
    XG_FIELD() Array<uint8_t> values;
};

/// Each `values` is an encoded PackedValue, or empty when they were not known.
XG_STRUCT(unregistered) struct SavedContent {
    XG_FIELD() uint32_t version = kSavedContentVersion;
    /// The game's own number.
    XG_FIELD() uint32_t saveVersion = 0;
    /// Of the code and the project's list of modules.
    XG_FIELD() uint64_t fingerprint = 0;
    /// That the modules started with.
    XG_FIELD() uint64_t seed = 0;
    XG_FIELD() Array<GivenModule> modules;
    XG_FIELD() Array<GivenDefaults> defaults;
    XG_FIELD() Array<GivenSystem> systems;
    XG_FIELD() Array<String> moduleTypes;
    /// Modules whose Init has never succeeded.
    XG_FIELD() Array<uint64_t> neverStarted;
};

} // namespace xg::runtime

#include "saved_content.generated.h"
