// One line here gives a method to every language. Name a parameter `path` if it may lead out of the project, since
// sandboxes look for that name.
#include "bind.h"
#include "plain_types.h"

#include <ecs/internal/pending.h>
#include <scene/internal/scenes_world.h>
#include <xg/audio/audio.h>
#include <xg/gameplay/actions.h>
#include <xg/gameplay/animation.h>
#include <xg/gameplay/settings.h>
#include <xg/net/network.h>
#include <xg/physics/graph.h>
#include <xg/render/debug_draw.h>
#include <xg/runtime/plugin.h>
#include <xg/runtime/timeline.h>
#include <xg/scene/octree.h>

#include <deque>

namespace xg {
struct Math {};
} // namespace xg

namespace xg::runtime {
namespace {

class Systems {
public:
    template <class T>
    SystemDesc& Add(StringView purpose) {
        SystemDesc& system = descs.emplace_back(detail::TypeTag<T>{}, purpose);
        list.Push(&system);
        return system;
    }

    Array<const TypeDesc*> list;

private:
    std::deque<SystemDesc> descs;
};

template <class T>
T& RootSystem(const Engine& engine) {
    return *engine.Scripts().GetSystem<T>(ScriptId::Root);
}

/// Scripts pass any number where C++ would index an array.
Result<const Gamepad*> PadOf(const Input& input, uint32_t pad) {
    if (pad < kMaxGamepads) return &input.gamepads[pad];
    return Fail(Code::InvalidArgument, "there is no gamepad {}: the last is {}", pad, kMaxGamepads - 1);
}

Result<> CheckControl(PadControl control) {
    if (uint32_t(control) < kPadControlCount) return {};
    return Fail(Code::InvalidArgument, "{} is not a PadControl", control);
}

template <auto kRead>
auto ReadPad(const Input& input, PadControl control, uint32_t pad) -> Result<decltype((Gamepad().*kRead)(control))> {
    XG_TRY(CheckControl(control));
    XG_TRY_ASSIGN(const Gamepad* gamepad, PadOf(input, pad));
    return (gamepad->*kRead)(control);
}

PlayOptions ToPlayOptions(const SoundOptions& options, StringView bus) {
    return {bus.empty() ? PlayOptions().bus : bus, options.volume, options.pitch, options.radius};
}

void AddEngine(Systems& systems) {
    systems.list.Push(DescOf<Network>());
    SystemDesc& engine = systems.Add<Engine>("The running game.");
    engine.Add("Quit()", "Ends the game after this tick.", [](Engine& self) { self.Quit(); });
    engine.Add("SaveGame(path)", "Saves once this tick has ended. A GameSaved message says how it went.",
               [](Engine& self, StringView path) { return self.SaveGame(path); });
    engine.Add("LoadGame(path)", "Loads once this tick has ended. A GameLoaded message says how it went.",
               [](Engine& self, StringView path) { return self.LoadGame(path); });
    engine.Add(
        "SavePath(slot?)", "A file in the player's data folder; by default the quick save.",
        [](const Engine& self, StringView slot) { return slot.empty() ? self.SavePath() : self.SavePath(slot); });
    engine.Add("SaveSettings()", "Applies and writes the PlayerSettings.",
               [](Engine& self) { return self.SaveSettings(); });
    engine.Add("SwitchRenderer(name?)", "With no name, to the next one that works.",
               [](Engine& self, StringView name) { return self.SwitchRenderer(name); });
    engine.Add("IsHeadless()", "Whether nobody is watching, so that menus should be skipped.",
               [](const Engine& self) { return self.Options().headless; });
    engine.Add("IsAutoplay()", "Whether the project's bot is playing.",
               [](const Engine& self) { return self.Options().autoplay; });
    engine.Add("TickRate()", "Ticks a second.", [](const Engine& self) { return self.Config().tickRate; });
    engine.Add("TickCount()", "How many ticks have finished.",
               [](const Engine& self) { return self.Scripts().TickCount(); });
    engine.Add("HoldAction(action,down,player?)", "For bots: holds or lets go of the action's first key or button.",
               [](const Engine& self, StringView action, bool down, uint32_t player) {
                   RootSystem<Actions>(self).Hold(RootSystem<InputQueue>(self), action, down, player);
               });
    engine.Add("Translate(key)", "From the string table, in the player's language.",
               [](const Engine& self, StringView key) {
                   return RootSystem<StringTable>(self).Translate(key, RootSystem<PlayerSettings>(self).language);
               });

    SystemDesc& settings = systems.Add<PlayerSettings>("What belongs to the player. Engine.SaveSettings applies it.");
    settings.Add("Language()", "Empty for the string table's first.",
                 [](const PlayerSettings& self) { return self.language; });
    settings.Add("SetLanguage(language)", "", [](PlayerSettings& self, StringView name) { self.language = name; });
    settings.Add("Quality()", "low, medium, high, or empty.", [](const PlayerSettings& self) { return self.quality; });
    settings.Add("SetQuality(quality)", "", [](PlayerSettings& self, StringView name) { self.quality = name; });
    settings.Add("Volume(bus)", "", [](PlayerSettings& self, StringView bus) -> float { return self.Volume(bus); });
    settings.Add(
        "SetVolume(bus,volume)", "1 is as recorded. It is clamped to between 0 and 4.",
        [](PlayerSettings& self, StringView bus, float volume) { self.Volume(bus) = BusVolume{{}, volume}.Clamped(); });
}

void AddTimeline(Systems& systems) {
    SystemDesc& timeline = systems.Add<Timeline>("The game's recent past.");
    timeline.Add("Rewind(seconds)", "Goes back once this tick has ended, or as far as there is. Play branches there.",
                 [](Timeline& self, float seconds) { return self.Rewind(seconds); });
    timeline.Add("Export(path)", "Writes the recent past as a recording, once this tick has ended.",
                 [](Timeline& self, StringView path) { return self.Export(path); });
}

void AddInput(Systems& systems) {
    SystemDesc& input = systems.Add<Input>("Keyboard, mouse and gamepads in this tick.");
    input.Add("IsDown(key)", "", [](const Input& self, Key key) { return self.IsDown(key); });
    input.Add("WasPressed(key)", "True in exactly one tick for each press.",
              [](const Input& self, Key key) { return self.WasPressed(key); });
    input.Add("WasReleased(key)", "", [](const Input& self, Key key) { return self.WasReleased(key); });
    input.Add("Axis(negative,positive)", "-1, 0 or 1.",
              [](const Input& self, Key negative, Key positive) { return self.Axis(negative, positive); });
    input.Add("MousePosition()", "In pixels, from the top left.", [](const Input& self) { return self.mousePosition; });
    input.Add("MouseDelta()", "", [](const Input& self) { return self.mouseDelta; });
    input.Add("Wheel()", "In notches.", [](const Input& self) { return self.wheel; });
    input.Add("ScreenSize()", "In pixels.", [](const Input& self) { return self.screenSize; });
    input.Add("Typed()", "The code points typed in this tick.", [](const Input& self) {
        Array<uint32_t> typed;
        for (const char32_t character : self.Typed()) typed.Push(character);
        return typed;
    });
    input.Add("PadValue(control,pad?)", "From 0 to 1.", [](const Input& self, PadControl control, uint32_t pad) {
        return ReadPad<&Gamepad::Value>(self, control, pad);
    });
    input.Add("PadIsDown(control,pad?)", "", [](const Input& self, PadControl control, uint32_t pad) {
        return ReadPad<&Gamepad::IsDown>(self, control, pad);
    });
    input.Add("PadWasPressed(control,pad?)", "", [](const Input& self, PadControl control, uint32_t pad) {
        return ReadPad<&Gamepad::WasPressed>(self, control, pad);
    });

    SystemDesc& queue = systems.Add<InputQueue>("For bots: what is put here is the next tick's input.");
    queue.Add("Hold(key,down)", "", [](InputQueue& self, Key key, bool down) { self.Hold(key, down); });
    queue.Add("Tap(key)", "", [](InputQueue& self, Key key) { self.Tap(key); });
    queue.Add("MoveMouse(position,delta?)", "",
              [](InputQueue& self, Vec2 position, Vec2 delta) { self.Push(Event::MouseMove(position, delta)); });

    SystemDesc& actions = systems.Add<Actions>("The named actions and axes of the project's input map.");
    actions.Add("IsDown(action,player?)", "",
                [](const Actions& self, StringView action, uint32_t player) { return self.IsDown(action, player); });
    actions.Add("WasPressed(action,player?)", "True in exactly one tick for each press.",
                [](const Actions& self, StringView name, uint32_t player) { return self.WasPressed(name, player); });
    actions.Add("WasReleased(action,player?)", "",
                [](const Actions& self, StringView name, uint32_t player) { return self.WasReleased(name, player); });
    actions.Add("Value(action,player?)", "From 0 to 1; for the mouse, pixels or notches.",
                [](const Actions& self, StringView name, uint32_t player) { return self.State(name, player).value; });
    actions.Add("Axis(axis,player?)", "From -1 to 1.",
                [](const Actions& self, StringView axis, uint32_t player) { return self.Axis(axis, player); });
    actions.Add(
        "Stick(x,y,player?)", "Two axes, no longer together than 1.",
        [](const Actions& self, StringView x, StringView y, uint32_t player) { return self.Stick(x, y, player); });
    actions.Add("Controls(action,player?)", "",
                [](const Actions& self, StringView action, uint32_t player) { return self.Controls(action, player); });
    actions.Add("PressedControl()", "A key or button pressed in this tick, or nothing.",
                [](const Actions& self) { return self.PressedControl(); });
    actions.Add("Rebind(action,control)", "Replaces the action's controls on the same kind of device.",
                [](Actions& self, StringView action, StringView control) { return self.Rebind(action, control); });
}

struct CrossFade {
    Playback next;
    float seconds;
};

Code StartClip(ecs::WorldId world, Entity root, const CrossFade& fade) {
    if (ecs::internal::IsPending(world, root)) return ecs::internal::CallAfterQuery<StartClip>(world, root, fade);
    ecs::Entities entities(world);
    if (!entities.IsAlive(root)) return Fail(Code::InvalidHandle, "the entity {} is dead", root);
    if (Animator* animator = entities.Get<Animator>(root)) {
        animator->Play(fade.next, fade.seconds);
    } else {
        entities.Add(root, Animator{.now = fade.next});
    }
    return Code::Ok;
}

void AddWorld(Systems& systems) {
    using ecs::World;
    SystemDesc& world = systems.Add<World>("The hierarchy, models, animation and searches.");
    world.Add("SetParent(child,parent,keep?)", "A null parent makes the child a root.",
              [](World& self, Entity child, Entity parent, Keep keep) { return SetParent(self, child, parent, keep); });
    world.Add("Children(parent)", "By rising index.", [](World& self, Entity parent) -> Result<Array<Entity>> {
        Array<Entity> children;
        XG_TRY(GetChildren(self, parent, children));
        return children;
    });
    world.Add("DestroyRecursive(root)", "Destroys the entity and everything below it.",
              [](World& self, Entity root) { return DestroyRecursive(self, root); });
    world.Add("WorldMatrix(entity)", "The pose at this moment.",
              [](World& self, Entity entity) { return ComputeWorldMatrix(self, entity); });
    world.Add("FindByName(name)", "The first entity with this Name, or null.",
              [](World& self, StringView wanted) { return FindByName(self, wanted); });
    world.Add("FindInSphere(sphere)", "The entities whose bounds touched it at the end of the last tick.",
              [](World& self, Sphere sphere) {
                  Array<Entity> found;
                  self.Get<Octree>().Query(sphere, found);
                  return found;
              });
    world.Add(
        "SpawnModel(model,options?)", "Returns a root, under which each node has an entity.",
        [](World& self, AssetRef<Model> model, ModelOptions options) { return SpawnModel(self, model, options); });
    world.Add("PoseModel(root,clip,time)", "Holds the clip's pose at that time.",
              [](World& self, Entity root, StringView clip, float time) { return PoseModel(self, root, clip, time); });
    world.Add("PlayAnimation(root,clip,options?)", "Cross-fades to the clip. A model with no Animator gets one.",
              [](World& self, Entity root, StringView clip, ClipOptions options) -> Result<> {
                  const Playback next{self.Get<Pools>().Intern(clip), {}, options.speed, options.loop};
                  return Check(StartClip(self.Id(), root, {next, options.fadeSeconds}));
              });
    world.Add("UiRect(element)", "Where an element that shows is, in pixels.",
              [](World& self, Entity element) { return FindUiRect(self, self.Get<Input>().screenSize, element); });

    SystemDesc& scenes = systems.Add<Scenes>("Scenes and prefabs. Paths start at the project.");
    scenes.Add("Load(file)", "Adds the scene to the world.",
               [](Scenes& self, StringView path) { return self.Load(path); });
    scenes.Add("Unload(scene)", "Destroys its members.",
               [](Scenes& self, SceneId scene) { return self.Unload(scene); });
    scenes.Add("Spawn(prefab,options?)", "Returns the root of a new instance.",
               [](Scenes& self, StringView prefab, SpawnOptions options) { return self.Spawn(prefab, options); });
    scenes.Add("SpawnAt(prefab,transform,options?)", "",
               [](Scenes& self, StringView prefab, const Transform& transform, SpawnOptions options) {
                   return self.SpawnAt(prefab, transform, options);
               });
    scenes.Add("Find(scene,id)", "By its id in the file, or null. The start scene is the first, with value 1.",
               [](const Scenes& self, SceneId scene, StringView id) { return self.Find(scene, id); });
    scenes.Add("FindInInstance(root,id)", "", [](const Scenes& self, Entity root, StringView id) -> Result<Entity> {
        const ecs::WorldId home = scene::WorldOf(self.Id());
        if (ecs::internal::IsPending(home, root)) XG_TRY(ecs::internal::NotAlive(home, root));
        return self.FindInInstance(root, id);
    });
    scenes.Add("Save(scene,path?)", "By default to the file that it came from.",
               [](Scenes& self, SceneId scene, StringView path) { return self.Save(scene, path); });
}

void AddPhysicsAndAudio(Systems& systems) {
    SystemDesc& physics = systems.Add<Physics>("Queries see the bodies as the latest step left them.");
    physics.Add("CastRay(from,travel,filter?)", "The first thing along the way. The entity is null for a miss.",
                [](const Physics& self, Vec3 from, Vec3 travel, PhysicsFilter filter) {
                    return self.CastRay(from, travel, filter);
                });
    physics.Add("CastShape(shape,from,travel,filter?)", "",
                [](const Physics& self, const Collider& shape, const Transform& from, Vec3 travel,
                   PhysicsFilter filter) { return self.CastShape(shape, from, travel, filter); });
    physics.Add("Overlap(shape,place,filter?)", "By rising index.",
                [](const Physics& self, const Collider& shape, const Transform& place,
                   PhysicsFilter filter) -> Result<Array<Entity>> {
                    Array<Entity> found;
                    XG_TRY(self.Overlap(shape, place, found, filter));
                    return found;
                });
    physics.Add("IsAwake(entity)", "", [](const Physics& self, Entity entity) { return self.IsAwake(entity); });
    physics.Add("Contacts()", "What began and ended in the latest step.", [](const Physics& self) {
        Array<Contact> contacts;
        contacts.Append(self.Contacts());
        return contacts;
    });
    physics.Add("ContactCount()", "With ContactAt, it reads the contacts without making an array.",
                [](const Physics& self) { return static_cast<int32_t>(self.Contacts().size()); });
    physics.Add("ContactAt(index)", "From zero.", [](const Physics& self, int32_t index) -> Result<Contact> {
        const Span<const Contact> contacts = self.Contacts();
        if (static_cast<uint32_t>(index) < contacts.size()) return contacts[index];
        return Fail(Code::InvalidArgument, "there is no contact {}: the step had {}", index, contacts.size());
    });

    SystemDesc& audio = systems.Add<Audio>("Sounds that play once, and are no part of the simulation.");
    audio.Add("Play(sound,options?,bus?)", "False when the sound cannot be read.",
              [](Audio& self, AssetRef<Sound> sound, SoundOptions options, StringView bus) {
                  return self.Play(sound, ToPlayOptions(options, bus));
              });
    audio.Add("PlayAt(sound,position,options?,bus?)", "",
              [](Audio& self, AssetRef<Sound> sound, Vec3 position, SoundOptions options, StringView bus) {
                  return self.PlayAt(sound, position, ToPlayOptions(options, bus));
              });
    audio.Add("SetVolume(bus,volume)", "", [](Audio& self, StringView bus, float to) { self.SetVolume(bus, to); });
    audio.Add("Volume(bus)", "", [](const Audio& self, StringView bus) { return self.Volume(bus); });
}

void AddDrawing(Systems& systems) {
    SystemDesc& canvas = systems.Add<Canvas>("2D drawing, from a module's Draw. X runs right and Y runs down.");
    canvas.Add("SetView(view)", "For what is added from now on.",
               [](Canvas& self, const CanvasView& view) { self.SetView(view); });
    canvas.Add("AddRect(topLeft,size,color)", "",
               [](Canvas& self, Vec2 topLeft, Vec2 size, Color color) { self.AddRect(topLeft, size, color); });
    canvas.Add("AddSprite(sprite)", "", [](Canvas& self, const Sprite& sprite) { self.AddSprite(sprite); });
    canvas.Add("AddText(text,position,style?)", "Returns the size of its block.",
               [](Canvas& self, StringView text, Vec2 at, TextStyle style) { return self.AddText(text, at, style); });
    canvas.Add("MeasureText(text,style?)", "",
               [](Canvas& self, StringView text, TextStyle style) { return self.MeasureText(text, style); });

    SystemDesc& debug = systems.Add<DebugDraw>("Lines in the world. Draw them on every tick that should show them.");
    debug.Add("Line(from,to,color?)", "",
              [](DebugDraw& self, Vec3 from, Vec3 to, Color color) { self.Line(from, to, color); });
    debug.Add("Box(box,color?)", "", [](DebugDraw& self, Box box, Color color) { self.Outline(box, color); });
    debug.Add("Sphere(sphere,color?)", "",
              [](DebugDraw& self, Sphere ball, Color color) { self.Outline(ball, color); });
    debug.Add("Axes(transform,length)", "X, Y and Z in red, green and blue.",
              [](DebugDraw& self, const Transform& place, float length) { self.Axes(place.ToMatrix(), length); });
}

template <class Graph, class Component>
SystemDesc& AddGraph(Systems& systems, StringView purpose) {
    SystemDesc& graph = systems.Add<Graph>(purpose);
    graph.Add("Contains(actor)", "", [](const Graph& self, ActorID actor) { return self.Contains(actor); });
    graph.Add("Remove(actor)", "The actor lives on.", [](Graph& self, ActorID actor) { self.Remove(actor); });
    graph.Add("Actors()", "Oldest first.", [](const Graph& self) { return self.Actors(); });
    if constexpr (!std::is_void_v<Component>) {
        graph.Add("Add(actor,value?)", "Replaces what the actor had here.",
                  [](Graph& self, ActorID actor, const Component& value) { return self.Add(actor, value); });
        graph.Add("Read(actor)", "A copy.", [](const Graph& self, ActorID actor) -> Result<Component> {
            if (const Component* value = self.Read(actor)) return *value;
            return Fail(Code::NotFound, "the actor {} is not in the {}", actor, TypeName<Graph>());
        });
    }
    return graph;
}

void AddGraphs(Systems& systems) {
    SystemDesc& actors = systems.Add<ActorRegistry>("Identities that no scene graph owns.");
    actors.Add("Create()", "", [](ActorRegistry& self) { return self.Create(); });
    actors.Add("Destroy(actor)", "Removes it from every graph. False if it was dead already.",
               [](ActorRegistry& self, ActorID actor) { return self.Destroy(actor); });
    actors.Add("IsAlive(actor)", "", [](const ActorRegistry& self, ActorID actor) { return self.IsAlive(actor); });
    actors.Add("Count()", "", [](const ActorRegistry& self) { return self.Count(); });

    SystemDesc& entities = AddGraph<EcsGraph, void>(systems, "Actors as entities.");
    entities.Add("Add(actor)", "The actor's entity, which is created if it has none.",
                 [](EcsGraph& self, ActorID actor) { return self.Add(actor); });
    entities.Add("Adopt(actor,entity)", "Lets an entity that exists stand for the actor.",
                 [](EcsGraph& self, ActorID actor, Entity entity) { return self.Adopt(actor, entity); });
    entities.Add("EntityOf(actor)", "", [](const EcsGraph& self, ActorID actor) { return self.EntityOf(actor); });
    entities.Add("ActorOf(entity)", "", [](const EcsGraph& self, Entity entity) { return self.ActorOf(entity); });

    SystemDesc& transforms = AddGraph<TransformGraph, Transform>(systems, "Where actors are.");
    transforms.Add("SetParent(child,parent,keep?)", "A null parent makes the child a root.",
                   [](TransformGraph& self, ActorID child, ActorID parent, Keep keep) {
                       return self.SetParent(child, parent, keep);
                   });
    transforms.Add("ParentOf(child)", "",
                   [](const TransformGraph& self, ActorID child) { return self.ParentOf(child); });
    transforms.Add("ChildrenOf(parent)", "",
                   [](const TransformGraph& self, ActorID of) { return self.ChildrenOf(of); });
    transforms.Add("WorldMatrix(actor)", "",
                   [](const TransformGraph& self, ActorID of) { return self.WorldMatrix(of); });

    AddGraph<RenderGraph, MeshRenderer>(systems, "What is drawn. An actor also needs a place in the TransformGraph.");

    SystemDesc& metadata = AddGraph<MetadataGraph, void>(systems, "Names and tags. Searches visit every actor.");
    metadata.Add("SetName(actor,name)", "",
                 [](MetadataGraph& self, ActorID actor, StringView name) { return self.SetName(actor, name); });
    metadata.Add("NameOf(actor)", "", [](const MetadataGraph& self, ActorID actor) { return self.NameOf(actor); });
    metadata.Add("FindByName(name)", "The oldest of that name, or null.",
                 [](const MetadataGraph& self, StringView name) { return self.FindByName(name); });
    metadata.Add("AddTag(actor,tag)", "",
                 [](MetadataGraph& self, ActorID actor, StringView tag) { return self.AddTag(actor, tag); });
    metadata.Add("RemoveTag(actor,tag)", "",
                 [](MetadataGraph& self, ActorID actor, StringView tag) { self.RemoveTag(actor, tag); });
    metadata.Add("HasTag(actor,tag)", "",
                 [](const MetadataGraph& self, ActorID actor, StringView tag) { return self.HasTag(actor, tag); });
    metadata.Add("FindByTag(tag)", "", [](const MetadataGraph& self, StringView tag) { return self.FindByTag(tag); });

    SystemDesc& bodies = AddGraph<PhysicsGraph, Collider>(systems, "Actors as bodies.");
    bodies.Add("AddBody(actor,collider,body?)", "A collider that moves.",
               [](PhysicsGraph& self, ActorID actor, const Collider& collider, const RigidBody& body) {
                   return self.Add(actor, collider, body);
               });
    bodies.Add("CastRay(from,travel,filter?)", "Null unless the first thing hit is an actor's.",
               [](const PhysicsGraph& self, Vec3 from, Vec3 travel, PhysicsFilter filter) {
                   return self.CastRay(from, travel, filter);
               });
}

void AddMath(Systems& systems) {
    SystemDesc& math = systems.Add<Math>("Gives the same bits in every language and on every machine.");
    math.Add("Sin(angle)", "", [](Static, float angle) { return Sin(angle); });
    math.Add("Cos(angle)", "", [](Static, float angle) { return Cos(angle); });
    math.Add("Tan(angle)", "", [](Static, float angle) { return Tan(angle); });
    math.Add("Atan2(y,x)", "", [](Static, float y, float x) { return Atan2(y, x); });
    math.Add("Asin(value)", "", [](Static, float value) { return Asin(value); });
    math.Add("Acos(value)", "", [](Static, float value) { return Acos(value); });
    math.Add("Exp(value)", "", [](Static, float value) { return Exp(value); });
    math.Add("Log(value)", "", [](Static, float value) { return Log(value); });
    math.Add("Pow(value,exponent)", "", [](Static, float value, float exponent) { return Pow(value, exponent); });
    math.Add("FromAxisAngle(axis,angle)", "",
             [](Static, Vec3 axis, float angle) { return Quat::FromAxisAngle(axis, angle); });
    math.Add("FromEuler(yaw,pitch,roll?)", "",
             [](Static, float yaw, float pitch, float roll) { return Quat::FromEuler(yaw, pitch, roll); });
    math.Add("LookAlong(direction)", "With Y up.", [](Static, Vec3 direction) { return Quat::LookAlong(direction); });
    math.Add("Rotate(rotation,vector)", "", [](Static, Quat rotation, Vec3 vector) { return rotation * vector; });
    math.Add("Multiply(a,b)", "Rotates by b, then by a.", [](Static, Quat a, Quat b) { return a * b; });
    math.Add("Slerp(from,to,amount)", "Takes the shorter way round, at constant speed.",
             [](Static, Quat from, Quat to, float amount) { return Slerp(from, to, amount); });
    math.Add("TransformPoint(matrix,point)", "",
             [](Static, const Mat4& matrix, Vec3 point) { return TransformPoint(matrix, point); });
}

struct BindingsPlugin {
    Result<> Declare(Declarations& declare) {
        static const Systems kSystems = [] {
            Systems systems;
            for (const auto add :
                 {AddEngine, AddTimeline, AddInput, AddWorld, AddPhysicsAndAudio, AddDrawing, AddGraphs, AddMath})
                add(systems);
            return systems;
        }();
        for (const TypeDesc* system : kSystems.list) XG_TRY(xg_declare_system(declare.Id(), system));
        return {};
    }
};

} // namespace
} // namespace xg::runtime

XG_PLUGIN(bindings, xg::runtime::BindingsPlugin)
