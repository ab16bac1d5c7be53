// project.json. Every key is optional.
#pragma once

#include <xg/reflect/annotations.h>

namespace xg {

inline constexpr uint32_t kProjectVersion = 1;

XG_STRUCT(unregistered) struct WindowConfig {
    /// Empty means the project's name.
    XG_FIELD() String title;
    /// With the height, the size at 96 dots an inch. A denser display gets a window of more pixels.
    XG_FIELD(range=(1, 16384)) uint32_t width = 1280;
    XG_FIELD(range=(1, 16384)) uint32_t height = 720;
    XG_FIELD() bool fullscreen = false;
    XG_FIELD() bool vsync = true;
    ReservedOwning<64> reserved{};
};

XG_STRUCT(unregistered) struct RewindConfig {
    /// How much of its past a running game keeps. Zero keeps none.
    XG_FIELD(range=(0, 3600)) float seconds = 60;
    XG_FIELD(range=(1, 65536)) uint32_t megabytes = 256;
    Reserved<16> reserved{};
};

XG_STRUCT(unregistered) struct ModuleConfig {
    /// As a script host knows it: for C++, the class's qualified name.
    XG_FIELD() String type;
    /// Defaults to the type's name without its namespace.
    XG_FIELD() String name;
    /// Values for the module's reflected fields, set before its Init.
    XG_FIELD() RawJson fields;
    XG_FIELD() Array<ModuleConfig> children;
    ReservedOwning<32> reserved{};
};

struct PluginSettings {
    String key;
    String json;
};

XG_STRUCT(unregistered) struct ProjectConfig {
    XG_FIELD() uint32_t version = kProjectVersion;
    XG_FIELD() String name = "XGE";
    XG_FIELD() WindowConfig window;
    XG_FIELD(range=(1, 1000)) float tickRate = 60;
    /// The most ticks that one frame runs to catch up.
    XG_FIELD(range=(1, 1000)) uint32_t maxCatchUp = 5;
    XG_FIELD() uint64_t seed = 1;
    /// vulkan, opengl, d3d12 or none. Empty means the first that works.
    XG_FIELD() String renderer;
    /// low, integrated, medium or high. Empty chooses by the kind of GPU and its memory.
    XG_FIELD() String quality;
    /// Script hosts to load. "native" is the project's C++, and is implied by a code folder.
    XG_FIELD() Array<String> hosts;
    /// Each host's own settings, under its name.
    XG_FIELD() RawJson scripting;
    /// A scene file, relative to the project, loaded before any module starts.
    XG_FIELD() String startScene;
    XG_FIELD() Array<ModuleConfig> modules;
    /// The type of the module that --autoplay adds.
    XG_FIELD() String bot;
    /// Plugins to load beside the engine's own: each is the name of an installed one, or a path from the project.
    XG_FIELD() Array<String> plugins;
    XG_FIELD() RewindConfig rewind;
    /// More files and folders of the project for an export to pack.
    XG_FIELD() Array<String> include;
    /// Leaves the debug keys, such as F7 to rewind, on in an export.
    XG_FIELD() bool debugKeys = false;
    /// The other keys, which belong to plugins: `{{"physics", R"({"enabled": true})"}}`.
    Array<PluginSettings> settings;
};

} // namespace xg

#include <xg/runtime/project.generated.h>
