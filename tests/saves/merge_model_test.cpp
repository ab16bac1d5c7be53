// Random play and random patches, against the table of the manual applied to plain maps.
#include "level.h"

#include <xg/math/random.h>
#include <xg/physics/components.h>
#include <xg/reflect/dynamic_object.h>

#include <algorithm>
#include <map>

using namespace xg;

namespace {

/// A field's value is a small number. For the one reference, it is an id in a file and an entity's bits in the world.
using Fields = std::map<std::string, uint64_t>;
using Components = std::map<std::string, Fields>;
using File = std::map<uint64_t, Components>; ///< by id; the first of the prefab is its root

constexpr const char* kPrefab = "scenes/thing.scene.json";
constexpr uint64_t kRoot = 1, kMostIds = 9;
constexpr int kNoFile = -1, kScene = 0; // instances count from 1

struct Kind {
    std::string name;
    const TypeInfo* type;
    std::vector<std::string> fields;
};
const Kind kKinds[] = {{"Transform", &TypeOf<Transform>(), {"position", "scale"}},
                       {"Collider", &TypeOf<Collider>(), {"size", "radius", "height"}},
                       {"RigidBody", &TypeOf<RigidBody>(), {"mass", "drag"}},
                       {"Joint", &TypeOf<Joint>(), {"body", "max"}}};

bool IsVector(const std::string& field) { return field == "position" || field == "scale" || field == "size"; }

struct Modelled {
    Entity entity;
    int use = kNoFile;
    uint64_t id = 0;
    Components now;
};

class Trial : test::Level {
public:
    explicit Trial(uint64_t seed) : random{seed} {
        prefab[kRoot] = SomeComponents(true);
        for (int step = 0; step < 25; ++step) Patch();
        WriteFiles();
        Start({.headless = true, .threads = 1});
        Instantiate(kScene, {});
    }

    void Round() {
        for (int step = 0; step < 14; ++step) Play();
        Tick();
        Compare();
        const uint64_t hash = Hash();
        Save();
        Load();
        REQUIRE(Hash() == hash);

        const File oldScene = scene, oldPrefab = prefab;
        const std::vector<Modelled> before = entities;
        const std::vector<Entity> order = Order();
        for (uint32_t steps = random.Below(7); steps > 0; --steps) Patch();
        WriteFiles();
        if (random.Below(2)) {
            Load();
        } else {
            REQUIRE_OK(engine->LoadGame(folder / "game.save"));
        }
        Merge(oldScene, oldPrefab);
        Compare();
        CompareOrder(before, order);
    }

private:
    template <class Items>
    auto& Any(Items& items) {
        return *std::next(std::begin(items), random.Below(static_cast<uint32_t>(std::size(items))));
    }
    uint64_t SomeNumber() { return 1 + random.Below(3); }
    uint64_t SomeId() { return 1 + random.Below(kMostIds); }

    Fields SomeFields(const Kind& kind, bool isContent) {
        Fields fields;
        for (const std::string& field : kind.fields) fields[field] = SomeValue(field, isContent);
        return fields;
    }
    uint64_t SomeValue(const std::string& field, bool isContent) {
        if (field != "body") return SomeNumber();
        return isContent ? SomeId() : entities.empty() ? 0 : BitCast<uint64_t>(Any(entities).entity);
    }
    Components SomeComponents(bool isContent) {
        Components components;
        for (const Kind& kind : kKinds)
            if (random.Below(2)) components[kind.name] = SomeFields(kind, isContent);
        return components;
    }
    void Change(Components& components, bool isContent) {
        const Kind& kind = Any(kKinds);
        if (!components.contains(kind.name)) {
            components[kind.name] = SomeFields(kind, isContent);
        } else if (random.Below(4) == 0) {
            components.erase(kind.name);
        } else {
            const std::string& field = Any(kind.fields);
            components[kind.name][field] = SomeValue(field, isContent);
        }
    }

    // Content.

    void Patch() {
        File& file = random.Below(3) ? scene : prefab;
        const uint64_t id = SomeId();
        if (!file.contains(id)) {
            file[id] = SomeComponents(true);
        } else if (random.Below(4) == 0 && (id != kRoot || &file == &scene)) {
            file.erase(id);
        } else {
            Change(file[id], true);
        }
    }

    static std::string ToJson(const Components& components) {
        std::string text;
        for (const auto& [name, fields] : components) {
            text += Format("{}\"{}\": {{", text.empty() ? "" : ",", name).c_str();
            for (const auto& [field, value] : fields) {
                const char* form = field == "body"   ? "\"{}\": \"e{}\","
                                   : IsVector(field) ? "\"{}\": [{},1,1],"
                                                     : "\"{}\": {},";
                text += Format(form, field, value).c_str();
            }
            text.back() = '}';
        }
        return text;
    }

    /// In a new order each time, which must not matter.
    void WriteFiles() {
        for (const File* file : {&scene, &prefab}) {
            std::string text;
            for (const auto& [id, components] : *file) {
                const char* parent = file == &prefab && id != kRoot ? R"("parent": "e1",)" : "";
                const std::string entry =
                    Format(R"({{"id": "e{}", {} "components": {{{}}}}})", id, parent, ToJson(components)).c_str();
                text = text.empty() ? entry : random.Below(2) ? test::Join({text, entry}) : test::Join({entry, text});
            }
            WriteScene(text, file == &scene ? kStart : kPrefab);
        }
    }

    // The world.

    Entity EntityIn(int use, uint64_t id) const {
        for (const Modelled& one : entities)
            if (one.use == use && one.id == id) return one.entity;
        return {};
    }
    Components Resolved(Components components, int use) const {
        if (const auto joint = components.find("Joint"); joint != components.end())
            joint->second["body"] = BitCast<uint64_t>(EntityIn(use, joint->second["body"]));
        return components;
    }
    /// A dead reference is as good as null.
    Components Living(Components components) const {
        const auto joint = components.find("Joint");
        if (joint != components.end() &&
            std::ranges::count(entities, BitCast<Entity>(joint->second["body"]), &Modelled::entity) == 0)
            joint->second["body"] = 0;
        return components;
    }
    Entity Lookup(int use, uint64_t id, Entity root) const {
        const String name = Format("e{}", id);
        return use == kScene ? Find(name) : id == kRoot ? root : Get<Scenes>().FindInInstance(root, name);
    }
    void Instantiate(int use, Entity root) {
        const File& file = use == kScene ? scene : prefab;
        for (const auto& [id, components] : file) entities.push_back({Lookup(use, id, root), use, id});
        for (Modelled& one : entities)
            if (one.use == use) one.now = Resolved(file.at(one.id), use);
    }

    void* FieldOf(Entity entity, const Kind& kind, const std::string& field) const {
        const TypeDesc* type = kind.type->describe();
        return xg_object_find(&type, xg_ecs_write(Entities().Id(), entity, kind.type), field);
    }
    void Apply(const Modelled& one) const {
        const ecs::WorldId world = Entities().Id();
        for (const Kind& kind : kKinds) {
            if (!one.now.contains(kind.name)) {
                xg_ecs_remove(world, one.entity, kind.type);
                continue;
            }
            if (!xg_ecs_has(world, one.entity, kind.type))
                xg_ecs_add(world, one.entity, kind.type, DynamicObject(*kind.type->describe()).Data());
            for (const auto& [field, value] : one.now.at(kind.name)) {
                void* to = FieldOf(one.entity, kind, field);
                if (field == "body") {
                    *static_cast<Entity*>(to) = BitCast<Entity>(value);
                } else if (IsVector(field)) {
                    *static_cast<Vec3*>(to) = {float(value), 1, 1};
                } else {
                    *static_cast<float*>(to) = float(value);
                }
            }
        }
    }
    Components Read(Entity entity) const {
        Components found;
        for (const Kind& kind : kKinds)
            for (const std::string& field : kind.fields)
                if (const void* value = FieldOf(entity, kind, field))
                    found[kind.name][field] = field == "body" ? BitCast<uint64_t>(*static_cast<const Entity*>(value))
                                                              : uint64_t(*static_cast<const float*>(value));
        return found;
    }

    void Play() {
        const uint32_t choice = entities.empty() ? 0 : random.Below(12);
        if (choice == 0) {
            Instantiate(++instances, UNWRAP(Get<Scenes>().Spawn(kPrefab)));
        } else if (choice == 1) {
            entities.push_back({Entities().Create(), kNoFile, 0, SomeComponents(false)});
            Apply(entities.back());
        } else if (choice <= 3) {
            const Modelled victim = Any(entities);
            Entities().Destroy(victim.entity);
            std::erase_if(entities, [&](const Modelled& one) { return one.entity == victim.entity; });
            for (Modelled& one : entities) // without its root, an instance is ordinary entities
                if (victim.use > kScene && victim.id == kRoot && one.use == victim.use) one.use = kNoFile;
        } else {
            Modelled& one = Any(entities);
            Change(one.now, false);
            Apply(one);
        }
    }

    // The merge.

    static Components Merged(const Components& base, const Components& played, const Components& patched) {
        Components result = patched;
        for (const auto& [name, fields] : base)
            if (!played.contains(name)) result.erase(name);
        for (const auto& [name, fields] : played) {
            if (!base.contains(name)) result[name] = fields;
            if (!base.contains(name) || !patched.contains(name)) continue;
            for (const auto& [field, value] : fields)
                if (value != base.at(name).at(field)) result[name][field] = value;
        }
        return result;
    }

    void Merge(const File& oldScene, const File& oldPrefab) {
        const auto oldOf = [&](int use) -> const File& { return use == kScene ? oldScene : oldPrefab; };
        const auto newOf = [&](int use) -> const File& { return use == kScene ? scene : prefab; };
        std::map<uint64_t, Components> bases;
        for (Modelled& one : entities) {
            one.now = Living(one.now);
            if (one.use != kNoFile) bases[BitCast<uint64_t>(one.entity)] = Resolved(oldOf(one.use).at(one.id), one.use);
        }
        std::erase_if(entities,
                      [&](const Modelled& one) { return one.use != kNoFile && !newOf(one.use).contains(one.id); });
        for (int use = kScene; use <= instances; ++use) {
            const Entity root = EntityIn(use, kRoot);
            for (const auto& [id, components] : newOf(use))
                if ((use == kScene || root) && !oldOf(use).contains(id))
                    entities.push_back({Lookup(use, id, root), use, id});
        }
        for (Modelled& one : entities)
            if (one.use != kNoFile)
                one.now =
                    Merged(bases[BitCast<uint64_t>(one.entity)], one.now, Resolved(newOf(one.use).at(one.id), one.use));
    }

    void Compare() const {
        REQUIRE(Entities().Count() == entities.size());
        for (const Modelled& one : entities) {
            INFO("id ", one.id, " of use ", one.use);
            REQUIRE(Entities().IsAlive(one.entity));
            REQUIRE(ToJson(Living(Read(one.entity))) == ToJson(Living(one.now)));
        }
    }

    std::vector<Entity> Order() const {
        std::vector<Entity> order;
        Entities().ForEach([&](Entity entity) { order.push_back(entity); });
        return order;
    }

    /// Those that kept their set of components keep their order.
    void CompareOrder(const std::vector<Modelled>& before, std::vector<Entity> order) const {
        const auto hasMoved = [&](Entity entity) {
            const auto was = std::ranges::find(before, entity, &Modelled::entity);
            const auto is = std::ranges::find(entities, entity, &Modelled::entity);
            return was == before.end() || is == entities.end() ||
                   !std::ranges::equal(was->now, is->now,
                                       [](const auto& a, const auto& b) { return a.first == b.first; });
        };
        std::vector<Entity> after = Order();
        std::erase_if(order, hasMoved);
        std::erase_if(after, hasMoved);
        REQUIRE(order == after);
    }

    Random random;
    File scene, prefab;
    std::vector<Modelled> entities;
    int instances = 0;
};

} // namespace

TEST_CASE("random play and random patches merge as the model says") {
    const test::LogCapture log;
    for (uint64_t seed = 1; seed <= 16; ++seed) {
        Trial trial(seed);
        for (int round = 0; round < 5; ++round) {
            INFO("seed ", seed, ", round ", round);
            trial.Round();
        }
    }
}
