// One file, since the kernel's headers are most of the cost of compiling it.
#include "workshop.h"

#include <algorithm>
#include <xg/gameplay/field_clip.h>
#include <xg/physics/components.h>
#include <xg/physics/physics.h>
#include <xg/runtime/plugin.h>
#include <xg/runtime/scene_graphs.h>

using namespace test;

namespace {

/// Every value of every entity, by id.
std::map<std::string, std::string> Contents(const Workshop& shop) {
    std::map<std::string, std::string> contents;
    const Session& session = shop->session;
    for (const Hierarchy::Node& node : session.Tree().Nodes()) {
        std::string& text = contents[node.id] = session.LabelOf(node);
        if (const Hierarchy::Node* parent = session.Tree().ParentOf(node)) text += " below " + parent->id;
        session.Types().ForEach([&](const TypeSchema& type) {
            if (shop->properties.TypeNamed(type.info.name)) text += shop->properties.Read(node.entity, type);
        });
    }
    return contents;
}

/// It may be refused, which must then change nothing.
Result<> EditAtRandom(const Workshop& shop, Random& random) {
    const auto anyId = [&] {
        const std::vector<Hierarchy::Node>& nodes = shop->session.Tree().Nodes();
        return nodes.empty() ? String() : String(nodes[random.Below(uint32_t(nodes.size()))].id);
    };
    const Vec3 place = random.Between(Vec3{-5, -5, -5}, Vec3{5, 5, 5});
    const String id = anyId(), other = anyId();
    shop.Select(random.Chance(0.3f) ? Array<String>{other, id} : Array<String>{id});
    switch (random.Below(15)) {
    case 0: return shop->edits.Create("Box \"%s\"", R"({"MeshRenderer": {"mesh": "builtin:cube"}})", place);
    case 1: return shop->edits.Place("scenes/gate.scene.json", place);
    case 2: return shop->edits.Delete();
    case 3: return shop->edits.Duplicate();
    case 4: return shop->edits.Reparent(random.Chance(0.3f) ? String() : anyId());
    case 5: return shop->edits.Rename(id, Format("n\\é{}", place.x));
    case 6: return shop->properties.AddComponent(random.Chance(0.5f) ? "Light" : "Joint");
    case 7: return shop->properties.RemoveComponent(random.Chance(0.5f) ? "Light" : "MeshRenderer");
    case 8: return shop->properties.Set("Light", "innerAngle", Format("{}", place.x));
    case 9: return shop->properties.Set("Joint", "other", json::Quote(other.View()));
    case 10: return shop->properties.Revert("Transform", "position");
    case 11: return shop->clips.AddKey("Transform", "position", Abs(place.y));
    case 12: return shop->edits.MakePrefab(Format("scenes/made{}.scene.json", random.Next()));
    default: return shop->properties.Set("Transform", Format("position[{}]", random.Below(3)), Format("{}", place.z));
    }
}

const FieldView& FieldOf(const PropertiesView& view, StringView component, StringView name) {
    for (const ComponentView& shown : view.components)
        for (const FieldView& field : shown.value.children)
            if (shown.value.name.View() == component && field.name.View() == name) return field;
    throw std::runtime_error("no such field is shown");
}

/// Works the viewport as the panel does.
struct Pointer {
    Array<Figure> At(Vec2 pixel, bool left = false, bool escape = false) const {
        return shop->view.Update(
            {.size = {400, 300}, .pointer = pixel, .isHovered = true, .left = left, .escape = escape}, settings);
    }
    Vec2 Handle(StringView name) const {
        for (Figure& figure : At({}))
            if (figure.name.View() == name) return figure.points.Last();
        throw std::runtime_error("there is no such handle");
    }
    Vec2 PixelOf(Vec3 point) const { return *shop->view.GetLens().Project(point); }
    void Drag(Vec2 from, Vec2 to) const {
        At(from);
        At(from, true);
        At(Lerp(from, to, 0.5f), true);
        At(to, true);
        At(to);
    }

    const Workshop& shop;
    ViewportSettings settings;
};

} // namespace

TEST_CASE("random edits, all undone, give back the file byte for byte") {
    std::string windows, wide = "\xFF\xFE";
    for (const char c : kLevel) {
        windows += c == '\n' ? "\r\n" : std::string(1, c);
        wide += {c, '\0'};
    }
    const std::string files[] = {kLevel, "\xEF\xBB\xBF" + windows, wide, R"({"version":1,"entities":[]})"};
    for (uint64_t seed = 0; seed < 8; ++seed) {
        INFO("seed ", seed);
        const std::string& original = files[seed % std::size(files)];
        const Workshop shop(original);
        Session& session = shop->session;
        Random random{seed};
        std::vector<std::string> texts{session.Doc().Text()};
        for (int count = 0; count < 70; ++count) {
            const bool succeeded = static_cast<bool>(EditAtRandom(shop, random));
            if (session.Doc().Text() != texts.back()) {
                texts.push_back(session.Doc().Text());
                CHECK(succeeded);
            }
            if (count % 10 != 0) continue;
            const auto shown = Contents(shop);
            REQUIRE_OK(session.ShowDocument());
            CHECK(shown == Contents(shop)); // the world shows what the text says
        }
        REQUIRE(texts.size() > 15);
        for (size_t step = texts.size() - 1; step-- > 0;) {
            REQUIRE_OK(session.Undo());
            REQUIRE(session.Doc().Text() == texts[step]);
        }
        CHECK(session.State().undo.empty());
        CHECK(!session.State().isDirty);
        CHECK(shop.Saved() == original);
        for (size_t step = 1; step < texts.size(); ++step) REQUIRE_OK(session.Redo());
        CHECK(session.Doc().Text() == texts.back());
    }
}

TEST_CASE("an edit keeps the comments, unknown fields and missing components around it") {
    const Workshop shop;
    shop.Select({"tower"});
    const PropertiesView view = shop->properties.Describe();
    REQUIRE(view.components.size() == 3);
    CHECK(view.components[2].presence == Presence::Missing);
    CHECK(view.components[2].value.name == "gone::Turret");
    REQUIRE_OK(shop->properties.Set("Transform", "position[1]", "4"));
    REQUIRE_OK(shop->properties.Set("MeshRenderer", "visible", "false"));
    const std::string saved = shop.Saved();
    for (const char* kept :
         {R"("xg::Transform": {"position": [2, 4, 0]}, // as an object)", R"("shine": 3, "visible": false})",
          "/* tall */", R"("gone::Turret": {"range": 7.50})", "// Two that", "\"author\""})
        CHECK_MESSAGE(Has(saved, kept), saved);
}

TEST_CASE("a bad edit is refused, and changes nothing") {
    const Workshop shop;
    const std::string before = shop->session.Doc().Text();
    shop.Select({"gate/left/bulb"});
    CHECK_ERROR(shop->properties.Set("Light", "innerAngle", "9"), Code::InvalidData, "range");
    CHECK(!shop->properties.Set("Light", "range", "1, \"kind\": \"Spot\""));
    CHECK_ERROR(shop->properties.AddComponent("Nothing"), Code::NotFound, "Nothing");
    CHECK_ERROR(shop->edits.Duplicate(), Code::Unsupported, "part of a prefab");
    shop.Select({"tower"});
    CHECK_ERROR(shop->edits.Reparent("flag"), Code::Cycle, "below itself");
    CHECK_ERROR(shop->edits.MakePrefab("scenes/tower.scene.json"), Code::InvalidData, "floor");
    CHECK_ERROR(shop->edits.MakePrefab("../tower.scene.json"), Code::InvalidArgument, "inside the project");
    CHECK_ERROR(shop->edits.MovePath("assets/knight.glb", "assets/stone.material.json"), Code::AlreadyExists, "exists");
    CHECK(!shop->edits.Place("assets/absent.glb", {}));
    CHECK(!shop->edits.Create("Bad", R"({"Light": {"kind": 1.5}})", {}));
    CHECK(shop->session.Doc().Text() == before);
    CHECK(shop->session.State().undo.empty());
}

TEST_CASE("an override inside a nested prefab is shown and reverted") {
    const Workshop shop;
    shop.Select({"gate/left/bulb"});
    REQUIRE_OK(shop->properties.Set("Light", "intensity", "9"));
    CHECK(FieldOf(shop->properties.Describe(), "xg::Light", "intensity").isOverridden);
    CHECK(!FieldOf(shop->properties.Describe(), "xg::Light", "range").isOverridden);
    REQUIRE_OK(shop->properties.Revert("Light", "intensity"));
    CHECK(shop.Get<Light>("gate/left/bulb").intensity == 5);
}

TEST_CASE("several entities are edited at once, and a copy refers to its own parts") {
    const Workshop shop;
    shop.Select({"tower", "gate"});
    CHECK(FieldOf(shop->properties.Describe(), "xg::Transform", "position").isMixed);
    REQUIRE_OK(shop->properties.Set("Transform", "position[2]", "6"));
    CHECK(shop.Get<Transform>("tower").position == Vec3{2, 0, 6});
    CHECK(shop.Get<Transform>("gate").position == Vec3{-3, 0, 6});

    shop.Select({"tower"});
    REQUIRE_OK(shop->edits.Duplicate());
    const Hierarchy& tree = shop->session.Tree();
    const std::vector<const Hierarchy::Node*> copy = tree.Subtree(*tree.Find(shop->session.Selection()[0]));
    REQUIRE(copy.size() == 2);
    CHECK(shop.Get<Joint>(copy[1]->id).body == copy[0]->entity);
    CHECK(shop.Get<Joint>(copy[1]->id).other == tree.EntityOf("floor"));
    CHECK(shop->session.LabelOf(*copy[1]) == "tower"); // a name, though it looks like an id

    shop.Select({"flag"});
    REQUIRE_OK(shop->edits.Reparent("gate"));
    CHECK(shop.Get<Transform>("flag").position == Vec3{5, 1, 0});
}

TEST_CASE("the pointer selects, and a drag of each gizmo is one step") {
    const Workshop shop;
    Pointer pointer{shop};
    pointer.At({});
    shop->session.World().Get<AssetLibrary>().WaitForAll();
    const Vec2 tower = pointer.PixelOf({2, 0.2f, 0.5f});
    pointer.Drag(tower, tower);
    CHECK(shop->session.State().primary == "tower");

    pointer.settings.snap = true;
    pointer.Drag(pointer.Handle("x"), pointer.Handle("x") + pointer.PixelOf({3.1f, 0, 0}) - pointer.PixelOf({2, 0, 0}));
    CHECK(shop.Get<Transform>("tower").position == Vec3{3, 0, 0});
    pointer.settings.tool = Tool::Scale;
    const Vec2 centre = pointer.PixelOf({3, 0, 0});
    pointer.Drag(pointer.Handle("y"), pointer.Handle("y") * 2 - centre);
    CHECK(shop.Get<Transform>("tower").scale == Vec3{1, 2, 1});
    pointer.settings.tool = Tool::Rotate;
    const Vec2 arm = pointer.Handle("z") - centre;
    pointer.Drag(centre + arm, centre + Vec2{arm.y, -arm.x});
    CHECK(Length(shop.Get<Transform>("tower").rotation * kRight - kUp) < 1e-4f);
    for (int step = 0; step < 3; ++step) REQUIRE_OK(shop->session.Undo());
    CHECK(!shop->session.State().isDirty);

    pointer.settings.tool = Tool::Move;
    const Vec2 handle = pointer.Handle("y");
    pointer.At(handle, true);
    pointer.At(handle - Vec2{0, 60}, true);
    pointer.At(handle, true, true);
    pointer.At(handle);
    CHECK(!shop->session.State().isDirty);
    pointer.Drag({1, 1}, pointer.PixelOf({-2, -1, 0}));
    CHECK(shop->session.Selection() == std::vector<std::string>{"gate"});
}

TEST_CASE("the outliner folds, searches and reveals") {
    const Workshop shop;
    CHECK(shop->outline.Measure("").rows == 4);
    shop.Select({"gate/left/bulb"});
    CHECK(shop->outline.Measure("").reveal == 4);
    CHECK(shop->outline.Rows(4, 1)[0].depth == 2);
    CHECK(shop->outline.Measure("TOW").rows == 2);
}

TEST_CASE("unsaved edits are offered after a kill, until they are saved or discarded") {
    Workshop shop;
    REQUIRE_OK(shop->edits.Rename("tower", "keep"));
    const std::string edited = shop->session.Doc().Text();
    for (int start = 0; start < 2; ++start) shop.Reopen();
    CHECK(shop->session.State().recoverable == "scenes/level.scene.json");
    CHECK_ERROR(shop->edits.Rename("tower", "other"), Code::InvalidState, "restore or discard");
    REQUIRE_OK(shop->session.Recover(true));
    CHECK(shop->session.State().isDirty);
    CHECK(shop.Saved() == edited);
    shop.Reopen();
    CHECK(shop->session.State().recoverable.empty());

    REQUIRE_OK(shop->edits.Rename("tower", "drop"));
    shop.Reopen();
    REQUIRE_OK(shop->session.Recover(false));
    shop.Reopen();
    CHECK(shop->session.State().recoverable.empty());
    CHECK(shop->outline.LabelOf("tower") == "keep");
}

TEST_CASE("unsaved edits that release 0.1 left are offered") {
    Workshop shop;
    shop.home.Write(Format("editor/{:x}/unsaved.txt", HashName(shop.project.Path())).c_str(),
                    test::ReadFile(SourceDir() + "/tests/compatibility/stored/0.1/unsaved.txt"));
    shop.Reopen();
    REQUIRE_OK(shop->session.Recover(true));
    CHECK(shop->outline.LabelOf("tower") == "Unsaved");
    shop.Saved();
    shop.Reopen();
    CHECK(shop->session.State().recoverable.empty());
}

TEST_CASE("each of several editors keeps its own unsaved edits, which one editor is offered once it has ended") {
    Workshop shop;
    const auto start = [&] {
        auto editor = std::make_unique<Workspace>();
        REQUIRE_OK(editor->session.Open(
            {.folder = StringView(shop.project.Path()), .options = {.headless = true, .threads = 1}}));
        return editor;
    };
    const auto isOffered = [](const auto& editor) { return !editor->session.State().recoverable.empty(); };
    REQUIRE_OK(shop->edits.Rename("tower", "first"));
    auto second = start();
    CHECK_FALSE(isOffered(second));
    REQUIRE_OK(second->edits.Rename("tower", "second"));
    start()->session.Abandon();
    second.reset();
    shop.work.reset();

    auto one = start(), other = start();
    CHECK_FALSE(isOffered(start()));
    std::set<std::string> restored;
    for (Workspace* editor : {one.get(), other.get()}) {
        REQUIRE_OK(editor->session.Recover(true));
        restored.emplace(StringView(editor->outline.LabelOf("tower")));
    }
    CHECK(restored == std::set<std::string>{"first", "second"});
    CHECK_FALSE(isOffered(start()));

    one.reset();
    other.reset();
    shop.Reopen();
    for (int offer = 0; offer < 2; ++offer) {
        CHECK(isOffered(shop));
        REQUIRE_OK(shop->session.Recover(false));
    }
    CHECK_FALSE(isOffered(shop));
    shop.work.reset();
    CHECK(UNWRAP(ListFilesBelow(shop.home / "editor")).empty());
}

TEST_CASE("a change on disk is loaded, or else asked about") {
    const Workshop shop;
    Session& session = shop->session;
    const auto write = [&](const std::string& id) {
        shop.project.Write("scenes/level.scene.json", R"({"version": 1, "entities": [{"id": ")" + id + "\"}]}");
    };
    shop.project.Write("scenes/lamp.scene.json",
                       R"({"version": 1, "entities": [{"id": "lamp"}, {"id": "wick", "parent": "lamp"}]})");
    session.Update(0);
    CHECK(session.Tree().Find("gate/left/wick"));
    write("first");
    session.Update(0);
    CHECK(session.Tree().Find("first"));

    REQUIRE_OK(shop->edits.Rename("first", "mine"));
    write("second");
    CHECK_ERROR(session.Save(), Code::InvalidState, "changed on disk");
    CHECK(session.State().hasConflict);
    REQUIRE_OK(session.ResolveConflict(true));
    CHECK(Has(shop.Saved(), "mine"));

    write("\"broken");
    session.Update(0);
    CHECK(shop.log.Contains("level.scene.json:1:"));
    CHECK(session.State().hasConflict);
    CHECK(session.Tree().Find("first"));
}

TEST_CASE("a keyed field plays in the game, which can be scrubbed and branched, and Stop restores the scene") {
    const Workshop shop;
    Session& session = shop->session;
    shop.Select({"tower"});
    REQUIRE_OK(shop->clips.AddKey("Transform", "position", 0));
    REQUIRE_OK(shop->properties.Set("Transform", "position[1]", "6"));
    REQUIRE_OK(shop->clips.AddKey("Transform", "position", 1));
    const auto edited = Contents(shop);
    const auto height = [&] { return doctest::Approx(shop.Get<Transform>("tower").position.y); };
    REQUIRE_OK(shop->clips.Preview("", 0.5f));
    CHECK(height() == 3);
    REQUIRE_OK(shop->clips.EndPreview());

    struct Knock {};
    for (int tick = 0; tick < 30; ++tick) {
        if (tick == 4) session.ShownEngine().Scripts().SendToAll(Knock{});
        REQUIRE_OK(session.Step());
    }
    CHECK(height() == 3);
    REQUIRE(session.GetTimeline().marks.size() == 1);
    CHECK(session.GetTimeline().marks[0].tick == 5);
    CHECK_ERROR(shop->edits.Delete(), Code::InvalidState, "stop the game");
    REQUIRE_OK(session.Seek(10));
    CHECK(height() == 1);
    REQUIRE_OK(shop->properties.Set("FieldClip", "speed", "2"));
    REQUIRE_OK(session.Step());
    CHECK(height() == 1.2);
    CHECK(session.GetTimeline().last == 11);
    REQUIRE_OK(session.SaveRecording("recordings/run.xrec"));
    session.Stop();
    CHECK(Contents(shop) == edited);

    shop.Saved();
    REQUIRE_OK(session.OpenRecording("recordings/run.xrec"));
    REQUIRE_OK(session.Seek(5));
    CHECK(height() == 0.5);
}

TEST_CASE("a model is placed, previewed and made a prefab, and references follow the files that move") {
    const Workshop shop;
    shop.project.Write("code/notes.lua", "spawn('knight.glb') -- don't touch knight.glb here");
    REQUIRE_OK(shop->edits.Place("assets/knight.glb", {1, 0, 2}));
    const std::string knight = shop->session.Selection()[0];
    REQUIRE_OK(shop->edits.UnpackModel());
    const auto atRest = Contents(shop);
    const Array<ClipView> clips = shop->clips.Describe();
    REQUIRE(clips.size() > 1);
    REQUIRE_OK(shop->clips.Preview(clips[1].name, 0.2f));
    CHECK(Contents(shop) != atRest);
    REQUIRE_OK(shop->clips.EndPreview());
    REQUIRE_OK(shop->edits.MakePrefab("scenes/knight.scene.json"));
    CHECK(Contents(shop).size() == atRest.size());
    CHECK(shop.Get<Transform>(knight).position == Vec3{1, 0, 2});

    const std::string saved = shop.Saved();
    REQUIRE_OK(shop->edits.MovePath("assets/knight.glb", "assets/people/hero.glb"));
    REQUIRE_OK(shop->edits.MovePath("assets/stone.material.json", "assets/looks/rock.material.json"));
    REQUIRE_OK(shop->edits.MovePath("assets/textures", "assets/pictures"));
    REQUIRE_OK(shop->edits.MovePath("scenes/knight.scene.json", "scenes/hero.scene.json"));
    shop->session.Update(0);
    CHECK(!shop->session.State().isDirty);
    CHECK(!shop->session.State().hasConflict);
    CHECK(shop.Get<ModelInstance>(knight).model.Name() == "people/hero.glb");
    CHECK(shop.Get<MeshRenderer>("tower").material.Name() == "looks/rock.material.json");
    CHECK(Has(ReadFile(shop.project / "assets/looks/rock.material.json"), "\"../pictures/stone.png\""));
    CHECK(ReadFile(shop.project / "code/notes.lua") == "spawn('people/hero.glb') -- don't touch knight.glb here");
    for (int step = 0; step < 4; ++step) REQUIRE_OK(shop->session.Undo());
    CHECK(ReadFile(shop.project / "scenes/level.scene.json") == saved);
    CHECK(ReadFile(shop.project / "assets/stone.material.json") == R"({"baseColorMap": "textures/stone.png"})");
}

TEST_CASE("a placed model follows its field, holds what is attached to a bone, and can be unpacked") {
    const Workshop shop;
    shop.project.Write("assets/stick.gltf",
                       R"({"asset": {"version": "2.0"}, "nodes": [{"name": "tip", "translation": [0, 7, 0]}]})");
    const size_t before = Contents(shop).size();
    REQUIRE_OK(shop->edits.Place("assets/knight.glb", {1, 0, 2}));
    const std::string model = shop->session.Selection()[0];
    CHECK(Contents(shop).size() == before + 1);
    CHECK(shop.Get<ModelInstance>(model).nodes.size() > 1);
    REQUIRE_OK(shop->properties.Set("PlacedModel", "model", R"("stick.gltf")"));
    shop->session.Settle();
    CHECK(shop.Get<ModelInstance>(model).nodes.size() == 1);

    REQUIRE_OK(shop->edits.Create("flag", R"({"BoneAttachment": {"bone": "tip"}})", {1, 0, 2}));
    const std::string flag = shop->session.Selection()[0];
    REQUIRE_OK(shop->edits.Reparent(model));
    shop->session.Settle();
    CHECK(shop.Get<WorldTransform>(flag).matrix.Position() == Vec3{1, 7, 2});
    CHECK(shop->session.Tree().ParentOf(*shop->session.Tree().Find(flag))->id == model);
    CHECK(!Has(shop.Saved(), "ModelInstance"));

    shop.Select({StringView(model)});
    REQUIRE_OK(shop->edits.UnpackModel());
    shop->session.Settle();
    CHECK(Contents(shop).size() == before + 3);
    CHECK(shop.Get<WorldTransform>(flag).matrix.Position() == Vec3{1, 7, 2});
    CHECK(!Has(shop.Saved(), "PlacedModel"));
}

TEST_CASE("code reloads while editing and playing, and undo outlives it") {
    Workshop shop;
    const auto declare = [&](const std::string& fields) {
        shop.project.Write("scripts/types.lua", fields.empty() ? "" : "xg.Component('gone.Turret', {" + fields + "})");
    };
    const auto awaitFields = [&](size_t count) {
        for (const double end = NowSeconds() + 60; NowSeconds() < end; SleepSeconds(0.01)) {
            shop->session.Update(0);
            for (const ComponentView& shown : shop->properties.Describe().components)
                if (shown.value.name == "gone::Turret" && shown.value.children.size() == count) return;
        }
        FAIL("the code was not reloaded");
    };
    shop.project.Write("project.json", R"({"hosts": ["lua"], "startScene": "scenes/level.scene.json"})");
    declare("");
    shop.Reopen();
    shop.Select({"tower"});
    declare("range = xg.Field { 1.0, range = {0, 20}, tooltip = 'How far' }");
    awaitFields(1);
    const FieldView range = FieldOf(shop->properties.Describe(), "gone::Turret", "range");
    CHECK((range.json == "7.5" && range.maximum == 20 && range.tooltip == "How far"));
    REQUIRE_OK(shop->properties.Set("Turret", "range", "9"));

    REQUIRE_OK(shop->session.Step());
    declare("range = 1.0, heat = 2");
    awaitFields(2);
    shop->session.Stop();
    awaitFields(2);
    declare("");
    awaitFields(0);
    CHECK(Has(shop.Saved(), R"("gone::Turret": {"range": 9})"));
    REQUIRE_OK(shop->session.Undo());
    CHECK(Has(shop.Saved(), R"("gone::Turret": {"range": 7.50})"));
}

TEST_CASE("a clip whose field is gone is logged and stopped") {
    const Workshop shop;
    shop.Select({"tower"});
    REQUIRE_OK(shop->clips.AddKey("MeshRenderer", "visible", 1));
    REQUIRE_OK(shop->properties.RemoveComponent("MeshRenderer"));
    REQUIRE_OK(shop->session.Step());
    CHECK(shop.log.Contains("it has no xg::MeshRenderer with a field visible"));
    CHECK(!shop.Get<FieldClip>("tower").playing);
}

TEST_CASE("the panels' calls are checked") {
    const Workshop shop;
    Services services;
    services.Add(shop->session, shop->outline);
    CHECK(UNWRAP(services.Call("Outline.LabelOf", R"(["flag"])")) == "\"tower\"");
    CHECK_ERROR(services.Call("Session.Fly", "[]"), Code::NotFound, "Session.Fly");
    CHECK_ERROR(services.Call("Session.Seek", "[]"), Code::InvalidArgument, "tick");
    CHECK(!services.Call("Session.Seek", R"(["soon"])"));
}

TEST_CASE("undo keeps 10,000 steps") {
    Document document(R"({"version": 1, "entities": [{"id": "a"}]})");
    for (int step = 0; step <= 10'000; ++step) {
        document.Set(0, R"({"id": "a", "name": ")" + std::to_string(step) + "\"}");
        document.Keep("rename");
        document.EndStep();
    }
    while (document.NextUndo()) document.Undo();
    CHECK(document.Entry(0) == R"({"id": "a", "name": "0"})");
}

TEST_CASE("a picker offers 200 entities, and the latest 100 selected are compared") {
    std::string entries = R"({"id": "odd", "components": {"Transform": {"position": [1, 0, 0]}}})";
    Array<String> ids{"odd"};
    for (int index = 0; index < 201; ++index) {
        entries += R"(, {"id": "twin)" + std::to_string(index) + R"(", "components": {"Transform": {}}})";
        if (index < 99) ids.Push(Format("twin{}", index));
    }
    const Workshop shop(R"({"version": 1, "entities": [)" + entries + "]}");
    CHECK(shop->outline.Search("twin").size() == 200);
    shop.Select(ids);
    CHECK(shop->properties.Describe().components[0].value.isMixed);
    ids.Push("twin99");
    shop.Select(ids);
    CHECK_FALSE(shop->properties.Describe().components[0].value.isMixed);
}

TEST_CASE("the inspector shows 500 items of a list") {
    std::string weights = "0";
    for (int index = 0; index < 500; ++index) weights += ", 0";
    const Workshop shop(R"({"version": 1, "entities": [{"id": "a", "components": {"MorphWeights": {"weights": [)" +
                        weights + "]}}}]}");
    shop.Select({"a"});
    CHECK(shop->properties.Describe().components[0].value.children[0].children.size() == 500);
}

TEST_CASE("the inspector edits the keys and values of a map, which the file keeps as an object") {
    if (!Module::Load("lua")) SKIP("this build has no Lua");
    Workshop shop(R"({"version": 1, "entities": [{"id": "a", "components": {"Bag":
        {"stock": {"a.b[0]": 1, "key 1": 2}, "owners": {"7": "a"}, "floors": [0]}}}]})");
    shop.project.Write("project.json", R"({"hosts": ["lua"], "startScene": "scenes/level.scene.json"})");
    shop.project.Write("scripts/bag.lua", R"(xg.Component("Bag", { floors = xg.Set("uint8"),
        stock = xg.Field { xg.Map("string", "int32"), range = { 0, 9 } }, owners = xg.Map("int32", "entity") }))");
    shop.Reopen();
    shop.Select({"a"});
    const PropertiesView view = shop->properties.Describe();
    const FieldView& stock = FieldOf(view, "Bag", "stock");
    REQUIRE((stock.kind == FieldKind::List && stock.children.size() == 2));
    const FieldView &key = stock.children[0].children[0], &value = stock.children[0].children[1];
    CHECK((key.json == "\"a.b[0]\"" && key.kind == FieldKind::Text && value.maximum == 9));
    CHECK(stock.newItem == R"({"key": "key 2", "value": 0})");
    CHECK(FieldOf(view, "Bag", "floors").newItem == "1");

    REQUIRE_OK(shop->properties.Set("Bag", value.path, "5"));
    CHECK_ERROR(shop->properties.Set("Bag", key.path, "\"key 1\""), Code::InvalidData, "duplicate key");
    REQUIRE_OK(shop->properties.Set("Bag", "stock[1].key", "\"gold\""));
    CHECK(Has(shop.Saved(), R"("stock": {"a.b[0]": 5, "gold": 2})"));
    REQUIRE_OK(shop->properties.Set("Bag", "stock", Format("[{}]", stock.newItem)));
    CHECK(Has(shop.Saved(), R"("stock": {"key 2": 0})"));

    REQUIRE_OK(shop->edits.Duplicate());
    CHECK(Has(shop.Saved(), R"("owners": {"7": ")" + shop->session.Selection()[0] + "\"}"));
}

namespace {

/// Stands for a user's plugin. Its settings are a Transform, and it draws a line from each selected mesh to there.
struct Tether {
    static inline int steps = 0;
    Transform anchor;

    Result<> Declare(Declarations& declare) {
        XG_TRY(declare.ReadSettings("tether", anchor));
        XG_TRY(declare.AddInspector([](const Engine&, Entity, Array<String>& lines) { lines.Push("Tied"); }));
        return declare.AddOverlay({.name = "Tethers"}, [this](const OverlayFrame& frame) {
            frame.ForEach<MeshRenderer>(
                [&](const MeshRenderer&, const Mat4& place) { frame.lines->Line(place.Position(), anchor.position); });
        });
    }
    Result<> Create(PluginSetup& setup) {
        return setup.AddStep({.name = "tether"}, [](const Step&) { ++steps; });
    }
};

/// The ends of the lines that the viewport would show with these switches flipped.
Array<DebugVertex> LinesShown(const Workshop& shop, const Array<String>& flipped) {
    shop->view.Update({.size = {64, 64}}, {.grid = false, .flippedOverlays = flipped});
    REQUIRE_OK(shop->view.AddOverlays());
    return std::exchange(shop->session.World().Get<DebugDraw>().vertices, {});
}

} // namespace

constexpr Plugin kTether = xg::detail::PluginOf<Tether>("tether");
XG_DECLARE_MODULE(tether) {
    static const ModuleInterface interfaces[] = {kTether};
    static const ModuleInfo info{.name = "tether", .interfaces = interfaces};
    return &info;
}

TEST_CASE("the stage has a plugin's settings, overlay and inspector, and runs none of its steps") {
    REQUIRE_OK(LinkModule(xg_module_entry_tether));
    Workshop shop;
    shop.project.Write("project.json", R"({"startScene": "scenes/level.scene.json", "plugins": ["tether"],
        "tether": {"position": [7, 8, 9]}, "physics": {"enabled": true}})");
    shop.Reopen();
    CHECK_FALSE(shop->session.Stage().Scripts().GetSystem<Physics>(ScriptId::Root));
    CHECK(shop->view.Overlays().Last().name == "Tethers");

    const auto tethers = [&](const Array<String>& flipped) {
        return std::ranges::count(LinesShown(shop, flipped), Vec3{7, 8, 9}, &DebugVertex::position);
    };
    CHECK(tethers({}) == 0);
    CHECK(tethers({"Tethers"}) == 2);
    shop.Select({"tower"});
    CHECK(tethers({}) == 1);
    CHECK(shop->outline.Representations().Last() == "Tied");

    shop->session.Update(1);
    CHECK(Tether::steps == 0);
    REQUIRE_OK(shop->session.Step());
    CHECK(Tether::steps == 1);
}

TEST_CASE("colliders and scene graphs are shown by their own plugins") {
    const Workshop shop(
        R"({"version": 1, "entities": [{"id": "box", "components": {"Transform": {}, "Collider": {}}}]})");
    constexpr size_t kEndsOfABox = 24;
    CHECK(LinesShown(shop, {}).empty());
    CHECK(LinesShown(shop, {"Colliders"}).size() == kEndsOfABox);
    shop.Select({"box"});
    CHECK(LinesShown(shop, {}).size() == kEndsOfABox);

    CHECK(shop->outline.Representations().empty());
    const Engine& stage = shop->session.Stage();
    REQUIRE_OK(
        SystemOf<EcsGraph>(stage).Adopt(SystemOf<ActorRegistry>(stage).Create(), shop->session.Tree().EntityOf("box")));
    const Array<String> lines = shop->outline.Representations();
    REQUIRE(lines.size() >= 3);
    CHECK(lines[0].View().StartsWith("Actor "));
    CHECK(lines[2].View().StartsWith("  xg::TransformGraph of "));
}

TEST_CASE("a 2D scene opens face on at its camera, and a click selects the topmost sprite") {
    const Workshop shop(R"({"version": 1, "entities": [
        {"id": "hero", "components": {"Transform": {"position": [500, 0, 0]},
                                      "SpriteRenderer": {"region": {"width": 16, "height": 16}, "layer": 1}}},
        {"id": "wall", "components": {"Transform": {"position": [500, 0, 0]},
                                      "SpriteRenderer": {"region": {"width": 200, "height": 200}}}},
        {"id": "camera", "components": {"Transform": {}, "Camera2D": {"size": [320, 180], "follow": "hero"}}}]})");
    const auto click = [&](Vec2 pixel) {
        for (const bool isDown : {false, true, false}) {
            ViewportInput input;
            input.size = {400, 400};
            input.pointer = pixel;
            input.left = isDown;
            (void)shop->view.Update(input, {});
        }
    };
    click({200, 200});
    CHECK(shop->session.IsSelected("hero"));
    click({120, 280});
    CHECK(shop->session.IsSelected("wall"));
}
