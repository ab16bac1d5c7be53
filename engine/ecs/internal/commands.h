// Structural changes that wait for a query or a job to end.
#pragma once

#include <ecs/internal/storage.h>
#include <xg/ecs/api.h>
#include <xg/ecs/pending.h>

#include <memory>

namespace xg::ecs::internal {

struct Query;
struct World;

/// Generations from here up name entities that a job has asked for; the offset is how deeply that job is nested.
inline constexpr uint32_t kProvisionalGeneration = 0xffff0000;

struct Command {
    enum class Kind { Create, Destroy, Add, Remove, AddToAll, RemoveFromAll, DestroyAll, Call };

    Kind kind;
    Entity entity;
    const TypeInfo* type = nullptr;
    const void* value = nullptr;
    Query* query = nullptr;
    LateCall call = nullptr;
    // Create:
    Types types;
    void** values = nullptr;
    Span<Entity> created;
};

class CommandBuffer {
public:
    /// Depth zero is the world's own buffer, and the rest belong to jobs.
    CommandBuffer(World& owner, uint32_t nesting) : world(owner), depth(nesting) {}

    bool empty() const { return commands.empty(); }
    /// Copies the command's value.
    void Push(Command command);
    const Entity* PushCreate(Types types, uint32_t count, void** slots);
    void PushCall(Entity entity, LateCall call, Bytes arguments);

    /// Buffers for the jobs that this buffer's user starts, kept for their memory.
    void PrepareJobs(uint32_t count);
    CommandBuffer& Job(uint32_t index) { return *jobs[index]; }
    /// Takes over a job's commands, renaming what it created.
    void Absorb(CommandBuffer& job);

    void Apply();

    Error failure; ///< of the job that last used this buffer

private:
    Entity NewName();
    void* Allocate(size_t size, size_t align);
    void Run(const Command& command);
    void ReleaseValues();

    World& world;
    uint32_t depth;
    uint32_t provisionalCount = 0;
    bool isApplying = false;
    std::vector<Command> commands;
    std::vector<Entity> renamed;
    std::vector<std::unique_ptr<CommandBuffer>> jobs;

    // Values stay where they are until Apply, since callers write them after the call.
    std::vector<Buffer> pages;
    size_t page = 0, pageUsed = 0;
};

} // namespace xg::ecs::internal
