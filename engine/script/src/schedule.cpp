// A tick: the groups in order, each with its Main modules first and then the rest together.
#include <script/internal/scripts.h>

#include <base/internal/log_repeats.h>
#include <ecs/internal/steps.h>
#include <xg/tasks/profile.h>

#include <string_view>

namespace xg::runtime {
namespace {

using internal::Steps;

Code Update(Node& node, float dt) {
    XG_ZONE(node.name);
    Code code = node.type.update ? node.type.update(node.instance, dt) : Code::Ok;
    const auto author = [&](StringView) { return Format("the Update of {}", node.Describe()); };
    Steps::End(author);
    for (size_t index = 0; index < node.steps.size() && code == Code::Ok; ++index) {
        code = node.steps[index].run(dt);
        Steps::End(author);
    }
    return code == Code::Ok ? node.CheckValid() : code;
}

/// Gives each module the first wave after those of the earlier modules that it would collide with.
class WavePlanner {
public:
    uint32_t Place(const Node& node) {
        uint32_t wave = 0;
        for (const Node::Access& access : node.accesses) {
            const Use& use = uses[access.what.View()];
            wave = std::max(wave, access.writes ? use.firstToWrite : use.firstToRead);
        }
        for (const Node::Access& access : node.accesses) {
            Use& use = uses[access.what.View()];
            use.firstToWrite = std::max(use.firstToWrite, wave + 1);
            if (access.writes) use.firstToRead = wave + 1;
        }
        return wave;
    }

private:
    struct Use {
        uint32_t firstToRead = 0, firstToWrite = 0;
    };

    std::unordered_map<std::string_view, Use> uses;
};

} // namespace

Result<Group*> Scripts::PlaceGroup(StringView name, StringView after) {
    const auto named = [&](StringView wanted) {
        return std::find_if(groups.begin(), groups.end(),
                            [&](const Group& group) { return group.name.View() == wanted; });
    };
    if (const auto known = named(name); known != groups.end()) {
        if (after.empty() || known->follows.View() == after) return &*known;
        return Fail(Code::AlreadyExists, "the dispatch group {} already has another place than after {}", name, after);
    }
    if (name.empty() || after.empty())
        return Fail(Code::NotFound, "there is no dispatch group \"{}\"; place it with XG_DISPATCH_GROUP_AFTER", name);
    auto place = named(after);
    if (place == groups.end())
        return Fail(Code::NotFound, "there is no dispatch group \"{}\" for {} to follow", after, name);

    const uint32_t depth = place->depth + 1;
    for (++place; place != groups.end() && place->depth >= depth;) ++place;
    return &*groups.insert(place, {.name = name, .follows = after, .depth = depth});
}

void Scripts::RefreshSchedule() {
    if (!std::exchange(scheduleStale, false)) return;
    for (Group& group : groups) group.onMain.clear(), group.together.clear(), group.free.clear();
    drawing.clear();
    WavePlanner waves;
    uint32_t order = 0;
    root->ForSubtree([&](Node& node) {
        node.order = order++;
        if (&node == root || !node.IsEnabled()) return;
        if (node.type.draw) drawing.push_back(&node);
        if (node.runsFree) {
            node.group->free.push_back(&node);
        } else if (node.domain == ThreadDomain::Main) {
            if (node.Updates()) node.group->onMain.push_back(&node);
        } else {
            node.wave = waves.Place(node);
            if (node.Updates()) node.group->together.push_back(&node);
        }
    });
}

Code Scripts::Tick(float dt) {
    XG_ZONE("Scripts");
    if (!holdOutside) RunOutsideWork();
    DeliverAll();
    for (Group& group : groups) RunGroup(group, dt);
    ++tickCount;
    internal::LogDueRepeats();

    const std::lock_guard lock(structure);
    return std::exchange(firstError, {});
}

void Scripts::RunGroup(Group& group, float dt) {
    RefreshSchedule();
    if (group.onMain.empty() && group.together.empty() && group.free.empty()) return;
    XG_ZONE(group.name);

    // Removed modules live until Settle, and the lists change only in RefreshSchedule, so these pointers hold.
    for (Node* node : group.onMain)
        if (node->IsEnabled())
            if (const Code code = Update(*node, dt); code != Code::Ok)
                Disable(*node, "Update", {code, xg_error_message()});
    for (Node* node : group.together) node->updateDue = true, node->dt = dt;
    RunTogether(group.together);
    for (Node* node : group.free) LaunchIfIdle(*node, dt);
    DeliverAll();
}

Code Scripts::Draw(float blend) {
    RefreshSchedule();
    Error first;
    for (Node* node : drawing) {
        const Code code = node->IsEnabled() ? node->type.draw(node->instance, blend) : Code::Ok;
        if (code == Code::Ok) continue;
        const Error error{code, xg_error_message()};
        Disable(*node, "Draw", error);
        if (first.code == Code::Ok) first = error;
    }
    return first;
}

void Scripts::RunTogether(Span<Node* const> modules) {
    if (modules.empty()) return;
    const internal::StepProbe probe = std::exchange(Steps::probe, {}); // this thread takes some of their turns
    byWave.clear();
    for (Node* node : modules)
        if (node->IsEnabled()) byWave.push_back(node);
    std::sort(byWave.begin(), byWave.end(), [](const Node* a, const Node* b) {
        return a->wave != b->wave ? a->wave < b->wave : a->order < b->order;
    });
    for (size_t first = 0, last = 0; first < byWave.size(); first = last) {
        while (last < byWave.size() && byWave[last]->wave == byWave[first]->wave) ++last;
        RunWave({&byWave[first], last - first});
    }
    for (Node* node : modules) {
        node->updateDue = false;
        node->reading.Clear();
        Forward(node->outbox);
        FinishTurn(*node);
    }
    Steps::probe = probe;
    Steps::End([&](StringView record) { return Node::DescribeSuspects(modules, record); });
}

void Scripts::RunWave(Span<Node* const> wave) {
    workers.clear();
    for (Node* node : wave) {
        const bool hasPool = settings.pool != WorkerPoolId();
        if (node->domain == ThreadDomain::Dedicated || (node->domain == ThreadDomain::Pinned && hasPool)) {
            StartTurn(*node);
        } else {
            workers.push_back(node);
        }
    }
    poolExecutor.Run(static_cast<uint32_t>(workers.size()), [&](uint32_t index) { TakeTurn(workers[index]); });
    if (workers.size() < wave.size())
        for (Node* node : wave) WaitForTurn(*node);
}

void Scripts::LaunchIfIdle(Node& node, float dt) {
    if (holdFreeModules) return node.inbox.Clear();
    node.idleSeconds += dt;
    if (node.thread ? !node.thread->IsIdle() : node.job != JobId() && !xg_pool_is_done(settings.pool, node.job)) return;
    WaitForTurn(node);
    lostFreeModule |= node.failure.code != Code::Ok;
    FinishTurn(node);
    if (!node.IsEnabled() || (!node.Updates() && node.inbox.empty())) return;
    node.reading.Clear();
    std::swap(node.inbox, node.reading);
    node.updateDue = node.Updates();
    node.dt = std::exchange(node.idleSeconds, 0);
    StartTurn(node);
}

void Scripts::StartTurn(Node& node) {
    const FunctionRef<void()> turn(TakeTurn, &node);
    // A module that runs free may block, so it must not hold one of the pool's workers.
    const ThreadDomain pooled = node.runsFree ? ThreadDomain::Worker : ThreadDomain::Pinned;
    const Code code = Guard([&] {
        if (node.domain == pooled && settings.pool != WorkerPoolId()) {
            const JobOptions options{.pinnedTo = node.runsFree ? kAnyWorker : static_cast<uint32_t>(node.id),
                                     .background = node.runsFree};
            return xg_pool_submit(settings.pool, turn, nullptr, &options, &node.job);
        }
        if (!node.thread) node.thread = std::make_unique<DedicatedThread>(node.name, turn);
        node.thread->Start();
        return Code::Ok;
    });
    if (code != Code::Ok) node.Fail("starting its thread", code);
}

void Scripts::WaitForTurn(Node& node) {
    if (node.thread) node.thread->Wait();
    if (node.job != JobId()) (void)xg_pool_wait(settings.pool, std::exchange(node.job, {}));
}

void Scripts::FinishTurn(Node& node) {
    if (node.failure.code != Code::Ok) Disable(node, node.failedIn, std::exchange(node.failure, {}));
}

void Scripts::TakeTurn(void* user) {
    Node& node = *static_cast<Node*>(user);
    Scripts& engine = *node.engine;
    const ContextScope scope(node.runsFree ? Context{.freeFrom = &engine} : Context{&engine, false, &node.outbox});
    engine.ReadMail(node);
    if (!node.updateDue || node.failure.code != Code::Ok) return;
    if (const Code code = Update(node, node.dt); code != Code::Ok) node.Fail("Update", code);
}

} // namespace xg::runtime
