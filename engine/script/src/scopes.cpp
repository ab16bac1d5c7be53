#include "scopes.h"

#include "record_names.h"

#include <script/internal/tables.h>

namespace xg::runtime {
namespace {

using State = SystemEntry::State;

String Extend(StringView chain, StringView name) {
    return chain.empty() ? String(name) : Format("{} -> {}", chain, name);
}

} // namespace

Result<std::unique_ptr<SystemEntry>> Scopes::Adopt(const SystemTable& offered) {
    auto entry = std::make_unique<SystemEntry>();
    entry->table = CopyTable(offered);
    entry->typeName = entry->table.type.name;
    entry->implementationName = entry->table.implementation.name;
    for (const TypeInfo& need : entry->table.needs) entry->needs.push_back({need.key, need.name});
    if (!entry->table.system && !entry->table.create)
        return Fail(Code::InvalidArgument, "the {} is null", entry->typeName);
    return entry;
}

Code Scopes::Register(Node& owner, std::unique_ptr<SystemEntry>& made) {
    SystemEntry& entry = *made;
    entry.owner = &owner;
    if (owner.state == ScriptState::Stopping) return Fail(Code::InvalidState, "{} has been removed", owner.Path());
    const SystemEntry* closest = owner.scope->Find(entry.table.type.key);
    if (closest && closest->owner == &owner)
        return Fail(Code::AlreadyExists, "{} already has a {}", owner.Path(), entry.typeName);
    {
        const auto lock = threads.LockToWrite();
        if (entry.table.system) {
            entry.state = State::Ready;
            NoteBuilt(entry);
        }
        owner.systems.push_back(std::move(made));
        AddToScopes(entry);
    }
    // The new system does not inherit state that was held for it. A restore that is running has its own copy.
    std::erase_if(owner.heldState, [&](const internal::HeldRecord& held) { return IsRecordOf(held.Name(), entry); });
    if (entry.state == State::Ready || owner.state == ScriptState::Starting) return Code::Ok;

    const Result<> built = Check(Build(entry, {}));
    if (!built) {
        const auto lock = threads.LockToWrite();
        std::erase_if(owner.systems, [&](const auto& system) { return system.get() == &entry; });
        Refresh(owner);
    }
    return built.GetError();
}

void Scopes::NoteBuilt(SystemEntry& entry) const {
    entry.owner->builtSystems.push_back(&entry);
    const TypeDesc* type = entry.table.self ? DescIn(entry.table.implementation) : nullptr;
    if (type && !type->prototype && !type->fields.empty())
        entry.given = internal::PackedValue::Of(*type, entry.table.self, pools);
}

void Scopes::AddToScopes(SystemEntry& added) {
    Node& owner = *added.owner;
    if (owner.systems.size() == 1) return Refresh(owner); // until now it has shared its parent's scope
    const uint64_t key = added.table.type.key;
    const SystemEntry* hidden = owner.scope->Find(key);
    owner.ForSubtree([&](Node& node) {
        if (node.scope->Find(key) == hidden) node.scope->Set(key, &added);
    });
}

void Scopes::Refresh(Node& top) {
    const auto lock = threads.LockToWrite();
    top.ForSubtree([](Node& node) {
        if (node.parent && node.systems.empty()) {
            node.scope = node.parent->scope;
            return;
        }
        node.scope = std::make_shared<Scope>(node.parent ? *node.parent->scope : Scope());
        for (const auto& system : node.systems) node.scope->Set(system->table.type.key, system.get());
    });
}

Code Scopes::Require(Node& user, StringView asker, Span<const TypeInfo> needs, void** systems) {
    for (const TypeInfo& need : needs) {
        XG_TRY_ASSIGN(*systems++, Resolve(user, &user, {need.key, need.name}, asker));
    }
    return Code::Ok;
}

Result<void*> Scopes::Resolve(Node& user, const Node* from, const SystemEntry::Need& need, StringView chain) {
    SystemEntry* entry = from ? from->scope->Find(need.key) : nullptr;
    if (entry && entry->state == State::Building)
        return Fail(Code::Cycle, "systems need each other: {}", Extend(chain, need.name));
    if (entry && entry->state == State::Pending && threads.OnMain()) XG_TRY(Build(*entry, chain));
    if (!entry || entry->state != State::Ready)
        return Fail(Code::NotFound, "no {} is in the scope of {}{}", need.name, user.Path(),
                    chain.empty() ? String() : Format(": {}", Extend(chain, need.name)));

    const auto lock = threads.LockToWrite();
    auto& held = user.requiredSystems;
    if (std::find(held.begin(), held.end(), entry) == held.end()) held.push_back(entry);
    return entry->table.system;
}

void Scopes::SetState(SystemEntry& entry, State state) {
    const auto lock = threads.LockToWrite();
    entry.state = state;
}

Code Scopes::Build(SystemEntry& entry, StringView chain) {
    Node& owner = *entry.owner;
    const auto construct = [&]() -> Code {
        const String longer = Extend(chain, entry.implementationName);
        std::vector<void*> found;
        for (const SystemEntry::Need& need : entry.needs) {
            // A system that needs its own type wraps the outer scope's.
            const Node* from = need.key == entry.table.type.key ? owner.parent : &owner;
            XG_TRY_ASSIGN(found.emplace_back(), Resolve(owner, from, need, longer));
        }
        const Code code = entry.table.create(found.data(), &entry.table.system, &entry.table.self);
        return code == Code::Ok ? code : Fail(code, "constructing {}: {}", longer, xg_error_message());
    };

    SetState(entry, State::Building);
    const Code code = construct();
    SetState(entry, code == Code::Ok ? State::Ready : State::Pending);
    if (code == Code::Ok) NoteBuilt(entry);
    return code;
}

void Scopes::BuildIfOnMain(SystemEntry& entry) {
    if (threads.OnMain()) (void)Guard([&] { return Build(entry, {}); });
}

Code Scopes::BuildPending(Node& owner) {
    // By index, since a constructor may register more.
    for (size_t index = 0; index < owner.systems.size(); ++index)
        if (owner.systems[index]->state == State::Pending) XG_TRY(Build(*owner.systems[index], {}));
    return Code::Ok;
}

void Scopes::DestroySystems(Node& owner) {
    for (const auto& system : owner.systems)
        if (system->state == State::Pending) system->state = State::Gone;
    for (; !owner.builtSystems.empty(); owner.builtSystems.pop_back()) {
        SystemEntry& entry = *owner.builtSystems.back();
        SetState(entry, State::Gone);
        if (entry.table.destroy) entry.table.destroy(std::exchange(entry.table.self, nullptr));
    }
}

void Scopes::DropOrphan(Node& owner, uint64_t key) {
    const SystemEntry* orphan = owner.scope->Find(key);
    if (!orphan || orphan->owner != &owner || !orphan->isOrphan) return;
    for (const Node* node = &owner; node; node = node->NextWithin(owner))
        if (node->parent && std::ranges::count(node->requiredSystems, orphan) > 0) return;
    DropSystems(owner, [&](const SystemEntry& system) { return &system == orphan; });
}

void Scopes::DropSystems(Node& owner, FunctionRef<bool(const SystemEntry&)> isLeaving) {
    const auto leaves = [&](const SystemEntry* system) { return system->owner == &owner && isLeaving(*system); };
    const auto lock = threads.LockToWrite();
    std::erase_if(owner.builtSystems, leaves);
    owner.ForSubtree([&](Node& node) { std::erase_if(node.requiredSystems, leaves); });
    for (size_t index = owner.systems.size(); index-- > 0;) {
        if (!leaves(owner.systems[index].get())) continue;
        // Its destructor runs once the scopes no longer list it.
        const std::unique_ptr<SystemEntry> dropped = std::move(owner.systems[index]);
        owner.systems.erase(owner.systems.begin() + static_cast<ptrdiff_t>(index));
        Refresh(owner);
    }
}

} // namespace xg::runtime
