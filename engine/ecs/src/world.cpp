// A world's life, its types and archetypes, and its resources.
#include "access.h"
#include "query.h"

#include <algorithm>

namespace xg::ecs::internal {
namespace {

uint64_t KeyOf(Span<Component* const> sorted) {
    uint64_t key = kEmptyKey;
    for (const Component* component : sorted) key = ExtendKey(key, component->type.key);
    return key;
}

std::vector<Component*> MembersOf(const Archetype& archetype) {
    std::vector<Component*> members;
    for (const Column& column : archetype.columns) members.push_back(column.component);
    std::ranges::sort(members, {}, &Component::index);
    return members;
}

Result<Component*> RegisterStorable(World& world, const TypeInfo& type) {
    if (type.key == TypeOf<Entity>().key) return Fail(Code::InvalidArgument, "Entity cannot be a component");
    if (type.align == 0 || type.align > kColumnAlignment || type.size % type.align)
        return Fail(Code::InvalidArgument,
                    "{} has size {} and alignment {}: the alignment must divide the size and be at most {}", type.name,
                    type.size, type.align, kColumnAlignment);
    return world.Register(type);
}

void DestroyResource(World& world, size_t place) {
    const Resource resource = world.resources[place];
    world.resources.erase(world.resources.begin() + static_cast<ptrdiff_t>(place));
    world.resourceByKey.Clear();
    for (uint32_t index = 0; index < world.resources.size(); ++index)
        world.resourceByKey.Insert(world.resources[index].component->type.key, index);
    resource.destroy(resource.object);
}

std::nullptr_t Refuse(const Error& error) {
    xg_error_set(error.code, error.message);
    return nullptr;
}

} // namespace

World::World() { (void)Register(TypeOf<Entity>()); }

World::~World() {
    for (const QueryId query : sharedQueries) Queries::Take(query);
}

Component* World::FindComponent(uint64_t key) const {
    Component* const* found = componentByKey.Find(key);
    return found && !(*found)->isForgotten ? *found : nullptr;
}

Result<Component*> World::Register(const TypeInfo& type) {
    const std::lock_guard lock(cacheMutex);
    if (type.key == 0) return Fail(Code::InvalidArgument, "the type '{}' has no key", type.name);
    if (Component* known = FindComponent(type.key)) {
        if (known->type.size == type.size && known->type.align == type.align) return known;
        return Fail(Code::InvalidArgument, "two different types are named {}: one of {} bytes and one of {}", type.name,
                    known->type.size, type.size);
    }
    Component* const* forgotten = componentByKey.Find(type.key);
    Component& component = forgotten ? **forgotten : *components.emplace_back(std::make_unique<Component>());
    component.name = type.name;
    component.type = type;
    component.type.name = component.name;
    if (std::exchange(component.isForgotten, false)) {
        ++typesVersion;
        return &component;
    }
    component.index = static_cast<uint32_t>(components.size() - 1);
    return componentByKey.Insert(type.key, &component);
}

Archetype& World::ArchetypeFor(std::vector<Component*> members) {
    std::ranges::sort(members, {}, &Component::index);
    const uint64_t key = KeyOf(members);
    if (Archetype* const* known = archetypeByKey.Find(key)) return **known;
    Archetype& archetype = *archetypes.emplace_back(std::make_unique<Archetype>(members));
    archetype.index = static_cast<uint32_t>(archetypes.size() - 1);
    return *archetypeByKey.Insert(key, &archetype);
}

const World::Bundle* World::NewBundle(uint64_t key, Types types) {
    std::vector<Component*> members;
    for (const TypeInfo* type : types) {
        const Result<Component*> component = RegisterStorable(*this, *type);
        if (!component) return Refuse(component.GetError());
        if (std::ranges::count(members, *component))
            return Refuse(Fail(Code::InvalidArgument, "an entity cannot have two of {}", type->name));
        members.push_back(*component);
    }
    Bundle bundle{&ArchetypeFor(members), {}};
    for (const TypeInfo* type : types) bundle.columns.push_back(bundle.archetype->Find(type->key));
    return &bundles.Insert(key, std::move(bundle));
}

const Archetype::Edge* World::NewEdge(Archetype& from, const TypeInfo& type) {
    const Result<Component*> component = RegisterStorable(*this, type);
    if (!component) return Refuse(component.GetError());
    std::vector<Component*> members = MembersOf(from);
    const bool adds = std::erase(members, *component) == 0;
    if (adds) members.push_back(*component);
    Archetype& target = ArchetypeFor(std::move(members));
    return &from.edges.Insert(type.key, {&target, (adds ? target : from).Find(type.key), adds});
}

void World::EndDefer() {
    if (deferDepth.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    deferralsEnded.store(deferralsEnded.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    if (!commands.empty()) commands.Apply();
}

void World::Watch(Component& component) {
    if (component.watchers++) return;
    ++watchedComponents;
    for (const auto& archetype : archetypes) {
        if (Column* column = archetype->Find(component.type.key)) {
            column->stamps = std::make_unique<Stamps>();
            column->stamps->Reserve(archetype->capacity);
        }
    }
}

void World::Unwatch(Component& component) {
    if (--component.watchers) return;
    --watchedComponents;
    for (const auto& archetype : archetypes)
        if (Column* column = archetype->Find(component.type.key)) column->stamps.reset();
}

void World::BeginRestore(Span<Archetype* const> order) {
    XG_ASSERT(!IsDeferring(), "a world cannot be restored while a query runs");
    for (const auto& archetype : archetypes) {
        Report(*archetype, 0, archetype->count, Events::Removed);
        archetype->count = 0;
        archetype->hasNewRows = true;
    }
    recordCount = 0;
    firstFree = kNoIndex;
    ++rowsVersion;
    ++restoreCount;
    SetOrder(order);
}

void World::SetOrder(Span<Archetype* const> order) {
    // A rewind usually finds the archetypes as they were, and then all that points to them still holds.
    if (std::ranges::equal(order, archetypes, {}, {}, [](const auto& each) { return each.get(); })) return;

    std::vector<std::unique_ptr<Archetype>> kept;
    archetypeByKey.Clear();
    for (Archetype* archetype : order) {
        archetype->edges.Clear();
        kept.push_back(std::move(archetypes[archetype->index]));
        archetypeByKey.Insert(KeyOf(MembersOf(*archetype)), archetype);
    }
    archetypes = std::move(kept);
    for (uint32_t index = 0; index < archetypes.size(); ++index) archetypes[index]->index = index;
    bundles.Clear();
    ++orderVersion;
}

void World::EndRestore() {
    for (const auto& archetype : archetypes) Announce(*archetype, 0);
}

void World::ForgetTypes(FunctionRef<bool(const void* address)> isLeaving) {
    const auto typeIsLeaving = [&](const TypeInfo& type) {
        return isLeaving(type.describe ? reinterpret_cast<const void*>(type.describe) : type.described);
    };
    for (size_t place = resources.size(); place-- > 0;) {
        const Resource& resource = resources[place];
        if (typeIsLeaving(resource.component->type) || isLeaving(reinterpret_cast<const void*>(resource.destroy)))
            DestroyResource(*this, place);
    }
    BeginRestore({});
    // Queries and observers point to components, so each stays where it is.
    for (const auto& component : components) {
        if (!typeIsLeaving(component->type)) continue;
        component->type.describe = nullptr;
        component->type.described = nullptr;
        component->isForgotten = true;
    }
    ++typesVersion;
}

} // namespace xg::ecs::internal

using namespace xg;
using namespace xg::ecs::internal;
using xg::ecs::WorldId;

WorldId xg_ecs_world_create() {
    const WorldId id = Worlds::Adopt(std::make_unique<World>());
    return Worlds::Find(id)->id = id;
}

void xg_ecs_world_destroy(WorldId id) {
    World* world = Worlds::Find(id);
    if (!world) return;
    XG_ASSERT(!world->IsDeferring(), "a world cannot be destroyed while a query runs");
    // The handle stays good meanwhile, since a resource's destructor may use the world.
    while (!world->resources.empty()) DestroyResource(*world, world->resources.size() - 1);
    Worlds::Take(id);
}

void xg_ecs_world_set_executor(WorldId id, const Executor* executor) {
    if (World* world = Worlds::Find(id)) world->executor = executor ? *executor : Executor();
}

const Executor* xg_ecs_world_executor(WorldId id) {
    const World* world = Worlds::Find(id);
    return world ? &world->executor : nullptr;
}

uint64_t xg_ecs_world_memory(WorldId id) {
    const World* world = Worlds::Find(id);
    if (!world) return 0;
    uint64_t bytes = world->records.Capacity();
    for (const auto& archetype : world->archetypes) {
        bytes += sizeof(Archetype) + archetype->entities.Capacity();
        for (const Column& column : archetype->columns)
            bytes += sizeof(Column) + column.values.Capacity() +
                     (column.stamps ? archetype->capacity * sizeof(uint32_t) : 0);
    }
    return bytes;
}

void* xg_ecs_resource_find(WorldId id, const TypeInfo* type) {
    World* world = Worlds::Find(id);
    if (!world) return nullptr;
    CheckAccess(*world, *type, Touch::Resource);
    const std::lock_guard lock(world->cacheMutex);
    const uint32_t* index = world->resourceByKey.Find(type->key);
    const Resource* resource = index ? &world->resources[*index] : nullptr;
    return resource && resource->component->type.size == type->size ? resource->object : nullptr;
}

Code xg_ecs_resource_insert(WorldId id, const TypeInfo* type, void* object, void (*destroy)(void*)) {
    const Code code = Worlds::With(id, [&](World& world) -> Code {
        const std::lock_guard lock(world.cacheMutex);
        XG_TRY_ASSIGN(const Component* component, world.Register(*type));
        if (world.resourceByKey.Find(type->key))
            return Fail(Code::AlreadyExists, "the world already has a {}", type->name);
        world.resourceByKey.Insert(type->key, static_cast<uint32_t>(world.resources.size()));
        world.resources.push_back({component, object, destroy});
        return Code::Ok;
    });
    if (code != Code::Ok) destroy(object);
    return code;
}

void xg_ecs_defer_begin(WorldId id) {
    if (World* world = Worlds::Find(id)) world->BeginDefer();
}

void xg_ecs_defer_end(WorldId id) {
    if (World* world = Worlds::Find(id); world && world->IsDeferring()) world->EndDefer();
}
