// The game whose files are kept in ../stored. It stands for a user's code, so it gains things and changes none.
#pragma once

#include <xg/assets/material.h>
#include <xg/math.h>
#include <xg/net.h>
#include <xg/runtime/engine.h>

namespace keepsake {

XG_ENUM() enum class Rarity : int8_t { Cursed = -1, Common, Rare };

XG_STRUCT() struct Coin {
    XG_FIELD() xg::Text mint;
    XG_FIELD(range=(0, 99)) int32_t worth = 1;
};

XG_STRUCT() struct Chest {
    XG_FIELD(meta=Replicated) xg::Text label;
    XG_FIELD(meta=Replicated) xg::List<Coin> coins;
    XG_FIELD(meta=Replicated) xg::Entity key;
    XG_FIELD(meta=Replicated) xg::AssetRef<xg::Material> look;
    XG_FIELD(meta=Replicated, range=(0, 500)) float weight = 1;
};

XG_STRUCT() struct Lever {
    XG_FIELD(meta=FromOwner, range=(-1, 1)) float push = 0;

    XG_METHOD(meta=ToServer) void Pull(float to) { push = xg::Clamp(to, -1.0f, 1.0f); }
};

XG_STRUCT() struct Purse {
    XG_FIELD() uint32_t gold = 0;
};

/// One of every kind of field.
XG_STRUCT() struct Ledger {
    XG_FIELD(meta=Replicated) bool isOpen = false;
    XG_FIELD(meta=Replicated) int16_t debt = 0;
    XG_FIELD(meta=Replicated) uint64_t serial = 0;
    XG_FIELD(meta=Replicated) Rarity rarity = Rarity::Common;
    XG_FIELD(meta=Replicated) double rate = 0;
    XG_FIELD(meta=Replicated, range=(-100, 100), quantize=0.01) xg::Vec3 place;
    XG_FIELD(meta=Replicated) xg::Quat turn;
    XG_FIELD(meta=Replicated) uint8_t seal[3] = {};
    XG_FIELD(meta=Replicated) xg::String owner;
    XG_FIELD(meta=Replicated) xg::Array<xg::String> notes;
    XG_FIELD(meta=Replicated) xg::Array<Chest> chests;
    XG_FIELD() xg::Color ink;
    XG_FIELD() xg::RawJson extra;
};

XG_STRUCT() struct Knock {
    XG_FIELD() uint32_t times = 0;
};

/// Hires a Porter in its tenth tick, and earns gold while "dig" is down.
XG_STRUCT() class Keeper : public xg::ScriptModule {
public:
    XG_FIELD(meta=Replicated) xg::String motto;
    XG_FIELD() uint32_t ticks = 0;

    void Update(float) override;

    XG_METHOD(meta=ToServer | FromAnyone) void Suggest(xg::StringView text) { motto = text; }
    XG_METHOD(meta=ToAll) void Point(xg::Entity, const xg::String&) {}
};

XG_STRUCT() class Porter : public xg::ScriptModule {
public:
    XG_FIELD() uint32_t knocks = 0;

    xg::Result<> Init(xg::ScriptEngine*) override;
};

xg::Result<> RegisterTypes(xg::TypeRegistry& types);

/// With no renderer, on one thread.
xg::Result<xg::Engine> Open(xg::StringView folder, xg::RunOptions options = {.headless = true});

/// The folder that has a folder for each release.
xg::String StoredFolder();
/// The first release's project, for tests that only need a game to play.
xg::String ProjectFolder();

} // namespace keepsake

#include "keepsake.generated.h"
