#pragma once

#include "native.h"
#include "test.h"

#include <optional>

/// A project in a folder of its own. Its script main.lua has a module `Main`, under the C++ module native::Parent.
class Project {
public:
    /// The settings are JSON, as under "scripting": {"lua": ...}.
    explicit Project(const std::string& script, const std::string& settings = "{}", const std::string& moreKeys = "");

    /// In the script, `fails(text, function)` asserts that the function raises an error with that text.
    void Write(const std::string& script);
    xg::Result<> Open(xg::RunOptions options = {});
    /// Opens it if need be.
    void Tick(int count = 1);
    /// Ticks, and requires that no module has failed.
    void Play(int ticks = 1);

    bool Logged(const std::string& text) const { return log.Contains(text); }
    std::string Log() const;
    xg::ScriptId Main() const { return engine->Scripts().Find("/parent/main"); }

    /// The value of a field of Main, or else of another module.
    template <class T>
    T& Field(xg::StringView path, xg::ScriptId module = {}) {
        return *static_cast<T*>(FindField(path, module == xg::ScriptId() ? Main() : module, xg::DescOf<T>()));
    }
    const xg::TypeDesc& Type(xg::StringView name) const;

    test::LogCapture log;
    test::TempDir folder;
    std::optional<xg::Engine> engine;

private:
    void* FindField(xg::StringView path, xg::ScriptId module, const xg::TypeDesc* wanted);
};

/// Runs Lua in the Init of a module, and requires that it ends without an error.
void RunLua(const std::string& declarations, const std::string& init, const std::string& settings = "{}");

#define CHECK_LOGGED(project, text) CHECK_MESSAGE((project).Logged(text), (project).Log())
