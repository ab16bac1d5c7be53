// A module that sends random traffic and reshapes the tree, with all of its state reflected.
#pragma once

#include <xg/runtime/script_module.h>

#include <string>
#include <vector>

namespace fixture {

XG_STRUCT() struct Rumour {
    XG_FIELD() uint32_t value = 0;
    XG_FIELD() uint8_t hops = 0;
};

/// Every delivery, in the order that the engine applied them.
struct Deliveries {
    std::vector<std::string> lines;
};

XG_STRUCT() class Chatter : public xg::ScriptModule {
public:
    XG_FIELD() uint64_t digest = 0;

    xg::Result<> Init(xg::ScriptEngine* engine) override;
    void Update(float dt) override;

private:
    void OnRumour(const Rumour& rumour, xg::Delivery& delivery);
    void Spread(Rumour rumour);
    xg::ScriptId Anyone();

    Deliveries* deliveries = nullptr;
};

/// Gives the engine a Chatter type for each domain in each of three groups.
void AddChatterTypes(xg::ScriptEngine& engine);
xg::ScriptId AddChatter(xg::ScriptEngine& engine, xg::ScriptId parent, xg::Random& random);
void GrowChatterTree(xg::ScriptEngine& engine, uint64_t seed, int count);

} // namespace fixture

#include "chatter.generated.h"
