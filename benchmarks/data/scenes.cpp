#include "level_types.h"
#include "rows.h"

#include <bench.h>
#include <rapidjson/document.h>
#include <xg/platform.h>
#include <xg/reflect.h>
#include <xg/scene.h>

#include <vector>

namespace {

using namespace xg;

struct Stage {
    Stage() { XG_ASSERT((types.Add<level::Prop, level::Enemy>()), "the types are registered"); }

    TypeRegistry types;
    ecs::World world;
    Scenes scenes{world, types};
};

String OnOneLine(StringView text) {
    std::string line;
    bool inIndent = false;
    for (const char c : text) {
        inIndent = c == '\n' || (inIndent && c == ' ');
        if (!inIndent) line += c;
    }
    return StringView(line);
}

class SceneFile {
public:
    SceneFile(StringView name, String contents, uint32_t entities)
        : path(JoinPath(GetFolder(KnownFolder::Temporary), Format("xge-bench-{}.scene.json", name))),
          text(std::move(contents)), count(entities) {
        XG_ASSERT(WriteTextFile(path, text, WriteMode::Cache), "the temporary folder is writable");
    }
    ~SceneFile() { (void)RemovePath(path); }

    /// From the file to entities in a new world.
    double Load() const {
        Stage stage;
        const double seconds = bench::Seconds([&] { *stage.scenes.Load(path); });
        XG_ASSERT(stage.world.Get<ecs::Entities>().Count() == count, "every entity is loaded");
        return seconds;
    }

    /// From text already in memory to a document, with RapidJSON's defaults.
    double Parse() const {
        rapidjson::Document document;
        const double seconds = bench::Seconds([&] { document.Parse(text.c_str()); });
        XG_ASSERT(document["entities"].Size() == count, "every entity is parsed");
        return seconds;
    }

private:
    String path;
    String text;
    uint32_t count;
};

} // namespace

String MakeScene(uint32_t count) {
    Stage stage;
    const SceneId scene = *stage.scenes.Create("level.scene.json");
    auto& entities = stage.world.Get<ecs::Entities>();
    Random random{count};
    std::vector<Entity> all;
    for (uint32_t i = 0; i < count; ++i) {
        const Transform pose{random.Between(Vec3{-500, 0, -500}, Vec3{500, 20, 500}),
                             Quat::FromAxisAngle({0, 1, 0}, random.Between(0, 6))};
        const Entity entity =
            entities.Create(SceneMember{scene}, Name{stage.world.Get<Pools>().Intern(Format("Thing {}", i))}, pose);
        if (i % 4 != 0) entities.Add(entity, Parent{all[i - i % 4]});
        if (i % 8 == 7)
            entities.Add(entity, level::Enemy{static_cast<int32_t>(random.Below(100)), all[random.Below(i)]});
        else
            entities.Add(entity, level::Prop{StringView(Format("models/prop{}.glb", random.Below(50))), i % 3 != 0});
        all.push_back(entity);
    }
    return *stage.scenes.ToJson(scene);
}

void SceneRows() {
    const char* saved = "load a scene of 100,000 entities";
    const char* minified = "load that scene from one line";
    const char* scaling = "load ten times the entities";
    if (!bench::Selected(saved) && !bench::Selected(minified) && !bench::Selected(scaling)) return;

    const String text = MakeScene(100'000);
    const SceneFile large("large", text, 100'000), small("small", MakeScene(10'000), 10'000);
    const SceneFile oneLine("line", OnOneLine(text), 100'000);
    bench::Compare(
        saved, "RapidJSON parse", bench::AtMost(2), [&] { return large.Load(); }, [&] { return large.Parse(); });
    bench::Compare(
        minified, "RapidJSON parse", bench::AtMost(2), [&] { return oneLine.Load(); }, [&] { return oneLine.Parse(); });
    bench::Compare(
        scaling, "10,000 entities", bench::AtMost(12), [&] { return large.Load(); }, [&] { return small.Load(); });
}
