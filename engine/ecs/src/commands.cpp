#include <ecs/internal/world.h>
#include <xg/base/log.h>

#include <algorithm>

namespace xg::ecs::internal {

void* CommandBuffer::Allocate(size_t size, size_t align) {
    constexpr size_t kFirstPageSize = 1024;
    for (;; ++page, pageUsed = 0) {
        if (page == pages.size())
            pages.emplace_back().Reserve(std::max(size, kFirstPageSize << std::min<size_t>(page, 16)));
        const size_t start = (pageUsed + align - 1) / align * align;
        if (start + size > pages[page].Capacity()) continue;
        pageUsed = start + size;
        return pages[page].Data() + start;
    }
}

Entity CommandBuffer::NewName() {
    return depth == 0 ? world.Reserve() : Entity{provisionalCount++, kProvisionalGeneration + depth};
}

void CommandBuffer::Push(Command command) {
    if (command.value) command.value = std::memcpy(Allocate(command.type->size, 1), command.value, command.type->size);
    commands.push_back(command);
}

const Entity* CommandBuffer::PushCreate(Types types, uint32_t count, void** slots) {
    auto* typesCopy = static_cast<const TypeInfo**>(Allocate(types.size() * sizeof(void*), alignof(void*)));
    auto* values = static_cast<void**>(Allocate(types.size() * sizeof(void*), alignof(void*)));
    for (size_t i = 0; i < types.size(); ++i) {
        typesCopy[i] = types[i];
        slots[i] = values[i] = Allocate(size_t{types[i]->size} * count, std::max(types[i]->align, 1u));
    }
    const Span<Entity> created(static_cast<Entity*>(Allocate(count * sizeof(Entity), alignof(Entity))), count);
    for (Entity& entity : created) entity = NewName();
    commands.push_back(
        {.kind = Command::Kind::Create, .types = {typesCopy, types.size()}, .values = values, .created = created});
    return created.data();
}

void CommandBuffer::PushCall(Entity entity, LateCall call, Bytes arguments) {
    void* copy = Allocate(arguments.size(), alignof(std::max_align_t));
    std::memcpy(copy, arguments.data(), arguments.size());
    commands.push_back({.kind = Command::Kind::Call, .entity = entity, .value = copy, .call = call});
}

void CommandBuffer::PrepareJobs(uint32_t count) {
    while (jobs.size() < count) jobs.push_back(std::make_unique<CommandBuffer>(world, depth + 1));
}

void CommandBuffer::Absorb(CommandBuffer& job) {
    renamed.clear();
    for (Command command : job.commands) {
        for (Entity& entity : command.created) renamed.push_back(entity = NewName());
        if (command.entity.generation == kProvisionalGeneration + job.depth && command.entity.index < renamed.size())
            command.entity = renamed[command.entity.index];
        commands.push_back(command);
    }
    job.commands.clear();
    job.provisionalCount = 0;
}

void CommandBuffer::Run(const Command& command) {
    Code code = Code::Ok;
    switch (command.kind) {
    case Command::Kind::Create:
        if (const World::Bundle* bundle = world.BundleFor(command.types)) {
            const uint32_t first = bundle->archetype->count;
            world.Place(*bundle, command.created);
            void** value = command.values;
            for (Column* column : bundle->columns)
                if (const void* from = *value++; !command.created.empty())
                    std::memcpy(column->At(first), from, command.created.size() * column->size);
        } else {
            for (const Entity entity : command.created) world.Release(entity.index);
            ++world.rowsVersion; // the records have changed
            code = Code::InvalidArgument;
        }
        break;
    // Removing something that is gone already is no error: two systems may both have asked for it.
    case Command::Kind::Destroy: world.Destroy(command.entity); break;
    case Command::Kind::Remove: world.Remove(command.entity, *command.type); break;
    case Command::Kind::Add: code = world.Add(command.entity, *command.type, command.value); break;
    case Command::Kind::AddToAll: code = world.AddToAll(*command.query, *command.type, command.value); break;
    case Command::Kind::RemoveFromAll: code = world.RemoveFromAll(*command.query, *command.type); break;
    case Command::Kind::DestroyAll: world.DestroyAll(*command.query); break;
    case Command::Kind::Call:
        if (world.Find(command.entity)) code = command.call(world.id, command.entity, command.value);
        break;
    }
    if (code != Code::Ok) LogWarning("skipped a deferred change: {}", xg_error_message());
}

void CommandBuffer::Apply() {
    // A call may run a query of its own, whose changes then join the end of the list.
    if (std::exchange(isApplying, true)) return;
    for (size_t next = 0; next < commands.size(); ++next) Run(Command(commands[next]));
    isApplying = false;
    commands.clear();
    ReleaseValues();
}

void CommandBuffer::ReleaseValues() {
    page = pageUsed = 0;
    for (const auto& job : jobs) job->ReleaseValues();
}

} // namespace xg::ecs::internal
