// A game in this process whose level can be patched between a save and its load.
#pragma once

#include "../services/stage.h"

#include <xg/platform/file.h>
#include <xg/scene.h>

namespace test {

struct Level : Stage {
    static constexpr const char* kStart = "scenes/start.scene.json";

    explicit Level(const std::string& keys = "") { Configure(keys); }

    void Configure(const std::string& keys, const std::string& start = kStart) const {
        Write("project.json", "{" + keys + R"( "name": "level", "startScene": ")" + start + "\"}");
    }
    void WriteScene(const std::string& entries, const std::string& file = kStart) const {
        Write(file, R"({"version": 1, "entities": [)" + entries + "]}");
    }
    void Remove(const std::string& file) const { REQUIRE_OK(xg::RemovePath(folder / ("game/" + file))); }

    void Save() { REQUIRE_OK(engine->SaveGame(folder / "game.save")); }
    /// In a new Engine.
    void Load() { Start({.headless = true, .threads = 1, .load = xg::StringView(folder / "game.save")}); }

    xg::Entity Find(xg::StringView id) const { return Get<xg::Scenes>().Find({1}, id); }
    template <class T>
    T& Of(xg::Entity entity) const {
        T* component = Entities().Get<T>(entity);
        REQUIRE(component);
        return *component;
    }
    template <class T>
    T& Of(xg::StringView id) const {
        return Of<T>(Find(id));
    }
    xg::Vec3& PlaceOf(xg::StringView id) const { return Of<xg::Transform>(id).position; }
};

/// An entry with a position, and any more components and keys.
inline std::string Thing(const std::string& id, xg::Vec3 at, const std::string& components = "",
                         const std::string& keys = "") {
    return xg::Format(R"({{"id": "{}", {} "components": {{{} "Transform": {{"position": [{}, {}, {}]}}}}}})", id, keys,
                      components, at.x, at.y, at.z)
        .c_str();
}

inline std::string Join(std::initializer_list<std::string> entries) {
    std::string text;
    for (const std::string& entry : entries) text += (text.empty() ? "" : ",") + entry;
    return text;
}

} // namespace test
