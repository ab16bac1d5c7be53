// A Lua game in this process whose code and project.json can be patched.
#pragma once

#include "../services/stage.h"

#include <xg/reflect/json.h>
#include <xg/reflect/snapshot.h>
#include <xg/runtime/patching.h>
#include <xg/runtime/reload.h>

namespace test {

struct Scripted : Stage {
    void Code(const std::string& script) const { Write("scripts/game.lua", script); }
    void List(const std::string& modules, const std::string& keys = "") const {
        Write("project.json", "{" + keys + R"( "name": "patched", "hosts": ["lua"], "modules": [)" + modules + "]}");
    }

    void Begin(bool watch = false) { Start({.headless = true, .watch = watch, .threads = 1}); }
    std::string SaveFile() const { return folder / "saves/game.save"; }
    void Save() { REQUIRE_OK(engine->SaveGame(SaveFile())); }
    /// In a new Engine.
    void Load() {
        Begin();
        REQUIRE_OK(engine->LoadGame(SaveFile()));
    }

    xg::ScriptId At(xg::StringView path) const { return engine->Scripts().Find(path); }
    const xg::TypeSchema& TypeOf(xg::ScriptId module) const {
        const xg::TypeSchema* type = Get<xg::TypeRegistry>().Find(engine->Scripts().Info(module).type);
        REQUIRE(type);
        return *type;
    }
    int32_t& Int(xg::ScriptId module, xg::StringView field) const {
        const xg::TypeDesc* type = TypeOf(module).desc;
        void* value =
            xg_object_find(&type, xg_script_fields(engine->Scripts().Id(), module, TypeOf(module).info.key), field);
        REQUIRE(value);
        return *static_cast<int32_t*>(value);
    }

    /// As compact JSON with no quotes.
    static std::string Json(const xg::TypeDesc* type, const void* object) {
        REQUIRE(object);
        xg::String json;
        const xg::JsonOptions options{.compact = true};
        REQUIRE_OK(xg::Check(xg_json_write(type, object, &json, &options)));
        std::string text = json.c_str();
        std::erase_if(text, [](char c) { return c == '"' || c == ' '; });
        return text;
    }
    std::string Fields(xg::StringView path) const {
        const xg::TypeSchema& type = TypeOf(At(path));
        return Json(type.desc, xg_script_fields(engine->Scripts().Id(), At(path), type.info.key));
    }
    std::string System(xg::StringView path, xg::StringView name) const {
        const xg::TypeSchema* type = Get<xg::TypeRegistry>().Find(name);
        REQUIRE(type);
        return Json(type->desc, xg_system_get(engine->Scripts().Id(), At(path), type->info.key));
    }
    /// Such as "a(b c) d". A module that is disabled ends in "!".
    std::string Tree(xg::ScriptId top = xg::ScriptId::Root) const {
        std::string text;
        for (const xg::ScriptId child : engine->Scripts().ChildrenOf(top)) {
            const std::string below = Tree(child);
            text += (text.empty() ? "" : " ") + std::string(engine->Scripts().Info(child).name) +
                    (engine->Scripts().IsEnabled(child) ? "" : "!") + (below.empty() ? "" : "(" + below + ")");
        }
        return text;
    }

    static std::string Lines(const xg::Array<xg::String>& lines) {
        std::string text;
        for (const xg::String& line : lines) text += std::string(line.View()) + "\n";
        return text;
    }
    std::string LeftOut() const { return Lines(xg::LastLoad(engine->Id()).leftOut); }
    std::string Taken() const { return Lines(xg::LastLoad(engine->Id()).taken); }
    std::string Log() const {
        std::string text;
        for (const std::string& line : log.lines) text += line + "\n";
        return text;
    }

    LogCapture log;
};

inline bool Has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

inline std::string Edited(std::string text, const std::string& from, const std::string& to) {
    REQUIRE_MESSAGE(Has(text, from), from);
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

} // namespace test

#define CHECK_HAS(text, part)                                                                                          \
    do {                                                                                                               \
        const std::string& whole = text;                                                                               \
        CHECK_MESSAGE(test::Has(whole, part), whole);                                                                  \
    } while (false)
