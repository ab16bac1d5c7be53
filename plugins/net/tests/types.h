#pragma once

#include <xg/assets/mesh.h>
#include <xg/math.h>
#include <xg/net.h>
#include <xg/runtime/script_module.h>
#include <xg/scene/components.h>

#include <string>
#include <vector>

namespace game {

XG_ENUM() enum class Mood : int8_t { Grim = -1, Calm, Glad, Wild };

XG_STRUCT() struct Item {
    XG_FIELD() xg::Text label;
    XG_FIELD(range=(0, 99)) int32_t count = 0;
    XG_FIELD() xg::Entity maker;
};

/// One of every kind of field.
XG_STRUCT() struct Everything {
    XG_FIELD(meta=Replicated) bool flag = false;
    XG_FIELD(meta=Replicated, range=(-3, 4)) int32_t small = 0;
    XG_FIELD(meta=Replicated) int16_t medium = 0;
    XG_FIELD(meta=Replicated) uint64_t large = 0;
    XG_FIELD(meta=Replicated) Mood mood = Mood::Calm;
    XG_FIELD(meta=Replicated) float exact = 0;
    XG_FIELD(meta=Replicated) double precise = 0;
    XG_FIELD(meta=Replicated, range=(-100, 100), quantize=0.01) xg::Vec3 place;
    XG_FIELD(meta=Replicated) xg::Quat turn;
    XG_FIELD(meta=Replicated) uint8_t bytes[3] = {};
    XG_FIELD(meta=Replicated) xg::Entity target;
    XG_FIELD(meta=Replicated) xg::AssetRef<xg::Mesh> mesh;
    XG_FIELD(meta=Replicated) xg::String name;
    XG_FIELD(meta=Replicated) xg::List<Item> items;
    XG_FIELD(meta=Replicated) xg::Array<xg::String> words;
    XG_FIELD() int32_t secret = 0;
};

XG_STRUCT() struct Health {
    XG_FIELD(meta=Replicated) int32_t value = 100;
    XG_FIELD() int32_t secret = 0;

    XG_METHOD(meta=ToServer) void Heal(float by) { value += static_cast<int32_t>(by); }
    XG_METHOD(meta=ToOwner) void Whisper(int32_t word) { secret = word; }
};

/// Where the machine that is ticking notes the bells that ring.
inline std::vector<int32_t>* rungHere = nullptr;

XG_STRUCT() struct Bell {
    XG_FIELD(meta=Replicated) int32_t note = 0;

    XG_METHOD(meta=ToAll) void Ring() {
        if (rungHere) rungHere->push_back(note);
    }
};

XG_STRUCT() struct Follows {
    XG_FIELD(meta=Replicated) xg::Entity leader;
};

XG_STRUCT() struct Bag {
    XG_FIELD(meta=Replicated) xg::Text note;
    XG_FIELD(meta=Replicated) xg::List<int32_t> numbers;
};

/// It holds marked fields, but they are the engine's.
XG_STRUCT() struct Waypoint {
    XG_FIELD() xg::Transform place;
};

XG_STRUCT() struct Stick {
    XG_FIELD(meta=FromOwner, range=(-1, 1)) float push = 0;
};

XG_STRUCT() class Chat : public xg::ScriptModule {
public:
    XG_FIELD(meta=Replicated) xg::String topic;

    XG_METHOD(meta=ToServer | FromAnyone) void Say(xg::StringView text) {
        heard.push_back(xg::Format("{}: {}", network->Caller(), text).c_str());
    }
    XG_METHOD(meta=ToAll) void Announce(const xg::String& text) { heard.emplace_back(text.c_str()); }
    XG_METHOD(meta=ToAll | Unreliable) void Tick(int32_t) { ++ticks; }
    XG_METHOD(meta=ToOwner) void Point(xg::Entity subject) { pointedAt = subject; }

    xg::Network* network = nullptr;
    std::vector<std::string> heard;
    int ticks = 0;
    xg::Entity pointedAt;
};

} // namespace game

#include "types.generated.h"
