// The functions by which the kernel and the panels call each other. Link.cs is the same in C#.
#pragma once

#include <xg/base/span.h>
#include <xg/math/vector.h>

namespace xg::editor {

/// As ImGui lays it out.
struct UiVertex {
    Vec2 position, uv;
    uint32_t color = 0;
};

struct UiCommand {
    Vec4 clip; ///< left, top, right and bottom, on the desktop
    uint32_t picture = 0, firstIndex = 0, baseVertex = 0, indexCount = 0;
};

struct UiList {
    Vec2 origin; ///< of the window, on the desktop
    Span<const UiVertex> vertices;
    Span<const uint16_t> indices;
    Span<const UiCommand> commands;
};

struct KernelTable {
    void* self = nullptr;
    /// Calls a reflected method, such as "Session.Undo", with a JSON array of arguments. The reply is its result as
    /// JSON or, if it returns zero, the error. It lasts until the next call.
    int32_t (*call)(void* self, StringView method, StringView arguments, StringView* reply) = nullptr;
    /// Copies RGBA pixels, and returns the number by which commands name them.
    uint32_t (*addPicture)(void* self, uint32_t width, uint32_t height, const uint8_t* pixels) = nullptr;
    void (*draw)(void* self, uint32_t window, const UiList* list) = nullptr;
};

/// Those that return a number give zero for a failure, which they have logged.
struct PanelsTable {
    int32_t (*frame)(float seconds) = nullptr;
    void (*close)() = nullptr;
};

using OpenPanels = int32_t (*)(const KernelTable* kernel, PanelsTable* panels, StringView dotnet, StringView sdkFolder);

} // namespace xg::editor
