#include "ticker.h"

#include "update.h"

#include <base/internal/log_repeats.h>

namespace xg::runtime {

void Ticker::Begin(float dt) {
    XG_ZONE("Scripts");
    deliverer.DeliverAll();
    RunGroups(TickHalf::Early, dt);
}

Code Ticker::Finish(float dt) {
    RunGroups(TickHalf::Late, dt);
    ++count;
    internal::LogDueRepeats();
    return errors.TakeFirst();
}

void Ticker::RunGroups(TickHalf half, float dt) {
    for (const Group& group : schedule.Groups())
        if (group.half == half) RunGroup(group, dt);
}

XG_INLINE void Ticker::Update(Node& node, float dt) {
    if (!node.IsEnabled()) return;
    if (const Code code = UpdateModule(node, dt); code != Code::Ok)
        tree.Disable(node, "Update", {code, xg_error_message()});
}

void Ticker::RunGroup(const Group& group, float dt) {
    schedule.Refresh();
    if (group.onMain.empty() && group.together.empty() && group.free.empty()) return;
    XG_ZONE(group.name);

    // Until DeliverAll, no module is destroyed and the lists do not change, so these pointers stay good.
    if (!isPaused) {
        for (Node* node : group.onMain) Update(*node, dt);
        turns.UpdateTogether(group.together, dt);
        for (Node* node : group.free) turns.LaunchIfIdle(*node, dt);
    } else if (const Node* top = tree.Find(unpaused)) {
        for (Node* node : group.onMain)
            if (node->IsWithin(*top)) Update(*node, dt);
    }
    deliverer.DeliverAll();
}

Code Ticker::Draw(float blend) {
    schedule.Refresh();
    Error first;
    for (Node* node : schedule.Drawing()) {
        const Code code = node->IsEnabled() ? node->type.draw(node->instance, blend) : Code::Ok;
        if (code == Code::Ok) continue;
        const Error error{code, xg_error_message()};
        tree.Disable(*node, "Draw", error);
        if (first.code == Code::Ok) first = error;
    }
    return first;
}

} // namespace xg::runtime
