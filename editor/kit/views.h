// What the kernel and the panels tell each other. Views.cs is the same in C#.
//
// An entity goes by its id in the scene file, such as "door" or "door/hinge". One that a running game has made is "@"
// and its handle.
#pragma once

#include <xg/math.h>
#include <xg/reflect/annotations.h>

namespace xg::editor {

XG_ENUM() enum class Mode : uint8_t { Editing, Playing, Paused };

XG_STRUCT() struct SessionState {
    XG_FIELD() String project;
    XG_FIELD() String scene;
    XG_FIELD() Mode mode = Mode::Editing;
    /// Rises whenever anything that a panel shows of the world or the selection may have changed.
    XG_FIELD() uint64_t revision = 0;
    XG_FIELD() bool isDirty = false;
    XG_FIELD() String undo; ///< what would be undone
    XG_FIELD() String redo;
    XG_FIELD() String primary; ///< the entity that was selected last
    XG_FIELD() uint32_t selected = 0;
    XG_FIELD() uint32_t entities = 0;
    XG_FIELD() String recoverable; ///< the scene whose unsaved edits an earlier run left
    XG_FIELD() bool hasConflict = false;
    XG_FIELD() bool isBuilding = false;
    XG_FIELD() String buildErrors;
};

XG_STRUCT() struct OutlineRow {
    XG_FIELD() String id;
    XG_FIELD() String label;
    XG_FIELD() uint32_t depth = 0;
    XG_FIELD() bool hasChildren = false;
    XG_FIELD() bool isOpen = false;
    XG_FIELD() bool isSelected = false;
    XG_FIELD() bool isPrefab = false; ///< an instance, or a part of one
};

XG_STRUCT() struct OutlineSize {
    XG_FIELD() uint32_t rows = 0;
    XG_FIELD() int32_t reveal = -1; ///< a row to scroll to
};

XG_ENUM() enum class FieldKind : uint8_t {
    Bool,
    Integer,
    Number,
    Text,
    Choice,
    Flags,
    Vector,
    Rotation,
    Color,
    Entity,
    Asset,
    Struct,
    Array,
    List,
    Other,
};

XG_STRUCT() struct FieldView {
    XG_FIELD() String name;
    XG_FIELD() String path; ///< inside the component, such as "keys[2].time"
    XG_FIELD() FieldKind kind = FieldKind::Other;
    XG_FIELD() String type;
    XG_FIELD() String tooltip;
    XG_FIELD() double minimum = 0;
    XG_FIELD() double maximum = 0;
    XG_FIELD() String json;    ///< the primary entity's value
    XG_FIELD() String newItem; ///< the JSON that a List grows by
    XG_FIELD() bool isMixed = false;
    XG_FIELD() bool isOverridden = false;
    XG_FIELD() Array<String> choices;
    XG_FIELD() Array<FieldView> children;
};

XG_ENUM() enum class Presence : uint8_t {
    Present,
    Missing, ///< the file has it, and no code declares it
    Removed, ///< from this instance of a prefab
};

XG_STRUCT() struct ComponentView {
    XG_FIELD() Presence presence = Presence::Present;
    XG_FIELD() FieldView value;
};

XG_STRUCT() struct PropertiesView {
    XG_FIELD() String label;
    XG_FIELD() String prefab;
    XG_FIELD() Array<ComponentView> components;
};

XG_ENUM() enum class Tool : uint8_t { Move, Rotate, Scale };

XG_STRUCT() struct ViewportInput {
    XG_FIELD() Vec2 origin; ///< on the desktop
    XG_FIELD() Vec2 size;
    XG_FIELD() Vec2 pointer; ///< from the origin
    XG_FIELD() float wheel = 0;
    XG_FIELD() Vec3 fly; ///< right, up and back
    XG_FIELD() float seconds = 0;
    XG_FIELD() bool isHovered = false;
    XG_FIELD() bool isFocused = false;
    // Buttons that went down over the viewport, and keys.
    XG_FIELD() bool left = false;
    XG_FIELD() bool middle = false;
    XG_FIELD() bool right = false;
    XG_FIELD() bool shift = false;
    XG_FIELD() bool control = false;
    XG_FIELD() bool alt = false;
    XG_FIELD() bool escape = false;
};

XG_STRUCT() struct ViewportSettings {
    XG_FIELD() Tool tool = Tool::Move;
    XG_FIELD() bool local = false;
    XG_FIELD() bool snap = false;
    XG_FIELD() Vec3 steps = {0.5f, 15, 0.1f}; ///< metres, degrees and factor
    XG_FIELD() bool grid = true;
    XG_FIELD() bool colliders = false;
    XG_FIELD() bool lights = true;
    XG_FIELD() bool octree = false;
    XG_FIELD() float scale = 1; ///< of handles
};

XG_ENUM() enum class Stroke : uint8_t { Line, Fill, Dot };

/// Drawn over the picture, in its pixels.
XG_STRUCT() struct Figure {
    XG_FIELD() Stroke stroke = Stroke::Line;
    XG_FIELD() uint32_t color = 0; ///< 0xAABBGGRR
    XG_FIELD() float width = 1;
    XG_FIELD() Array<Vec2> points;
    XG_FIELD() String name; ///< of a handle, which is at the last point
};

XG_STRUCT() struct TimelineMark {
    XG_FIELD() uint64_t tick = 0;
    XG_FIELD() String messages;
};

XG_STRUCT() struct TimelineView {
    XG_FIELD() uint64_t first = 0;
    XG_FIELD() uint64_t now = 0;
    XG_FIELD() uint64_t last = 0;
    XG_FIELD() float tickRate = 60;
    XG_FIELD() Array<TimelineMark> marks;
};

XG_STRUCT() struct TrackView {
    XG_FIELD() String component;
    XG_FIELD() String field;
    XG_FIELD() Array<float> times;
};

XG_STRUCT() struct ClipView {
    XG_FIELD() String name; ///< empty for the entity's FieldClip
    XG_FIELD() float length = 0;
    XG_FIELD() Array<TrackView> tracks;
};

XG_ENUM() enum class FileType : uint8_t {
    Folder,
    Scene,
    Model,
    Material,
    Texture,
    Environment,
    Font,
    Asset, ///< of any other kind
    Recording,
    Other
};

XG_STRUCT() struct FileView {
    XG_FIELD() String path; ///< from the project's folder
    XG_FIELD() FileType type = FileType::Other;
};

XG_STRUCT() struct FilesState {
    XG_FIELD() uint64_t revision = 0;
    XG_FIELD() uint32_t importing = 0;
    XG_FIELD() float progress = 1;
};

XG_STRUCT() struct LogLine {
    XG_FIELD() uint32_t level = 0;
    XG_FIELD() String text;
};

XG_ENUM() enum class UiEventKind : uint8_t { KeyDown, KeyUp, Pointer, Wheel, Text, Close };

XG_STRUCT() struct UiEvent {
    XG_FIELD() UiEventKind kind = UiEventKind::Pointer;
    XG_FIELD() uint32_t window = 0;
    XG_FIELD() uint32_t code = 0; ///< a Key, or a character
    XG_FIELD() Vec2 value;        ///< a place on the desktop, or notches
};

XG_STRUCT() struct Area {
    XG_FIELD() Vec2 position;
    XG_FIELD() Vec2 size;
};

XG_STRUCT() struct WindowView {
    XG_FIELD() Area area;
    XG_FIELD() bool isFocused = false;
    XG_FIELD() bool isMinimized = false;
};

XG_STRUCT() struct DesktopView {
    XG_FIELD() float scale = 1;
    XG_FIELD() bool canPlaceWindows = false;
    XG_FIELD() Array<Area> monitors;
    XG_FIELD() String settingsFolder; ///< the user's
    XG_FIELD() String probe;
};

} // namespace xg::editor

#include "views.generated.h"
