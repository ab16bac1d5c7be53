// What the kernel and the panels tell each other. views.h is the same in C++, and says what each field means.
namespace Xge.Editor;

public enum Mode { Editing, Playing, Paused }

public sealed record SessionState(string Project, string Scene, Mode Mode, ulong Revision, bool IsDirty, string Undo, string Redo,
    string Primary, int Selected, int Entities, string Recoverable, bool HasConflict, bool IsBuilding, string BuildErrors);

public enum FieldKind { Bool, Integer, Number, Text, Choice, Flags, Vector, Rotation, Color, Entity, Asset, Struct, Array, List, Other }

/// <summary>A component, or a value inside one. <c>Json</c> is the value, and <c>Type</c> the engine's name for its type.</summary>
public sealed record FieldView(string Name, string Path, FieldKind Kind, string Type, string Tooltip, double Minimum, double Maximum,
    string Json, string NewItem, bool IsMixed, bool IsOverridden, string[] Choices, FieldView[] Children);

public enum Presence { Present, Missing, Removed }

public sealed record ComponentView(Presence Presence, FieldView Value);

public sealed record PropertiesView(string Label, string Prefab, ComponentView[] Components);

internal sealed record OutlineRow(string Id, string Label, int Depth, bool HasChildren, bool IsOpen, bool IsSelected, bool IsPrefab);

internal sealed record OutlineSize(int Rows, int Reveal);

internal enum Tool { Move, Rotate, Scale }

internal sealed record ViewportInput(Vector2 Origin, Vector2 Size, Vector2 Pointer, float Wheel, Vector3 Fly, float Seconds, bool IsHovered,
    bool IsFocused, bool Left, bool Middle, bool Right, bool Shift, bool Control, bool Alt, bool Escape);

internal sealed class ViewportSettings
{
    public Tool Tool;
    public bool Local, Snap, Grid = true, Colliders, Lights = true, Octree;
    public Vector3 Steps = new(0.5f, 15, 0.1f);
    public float Scale = 1;
}

internal enum Stroke { Line, Fill, Dot }

internal sealed record Figure(Stroke Stroke, uint Color, float Width, Vector2[] Points, string Name);

internal sealed record TimelineMark(long Tick, string Messages);

internal sealed record TimelineView(long First, long Now, long Last, float TickRate, TimelineMark[] Marks);

internal sealed record TrackView(string Component, string Field, float[] Times);

internal sealed record ClipView(string Name, float Length, TrackView[] Tracks);

internal enum FileType { Folder, Scene, Model, Material, Texture, Environment, Font, Asset, Recording, Other }

internal sealed record FileView(string Path, FileType Type);

internal sealed record FilesState(ulong Revision, int Importing, float Progress);

public enum LogLevel { Debug, Info, Warning, Error }

internal sealed record LogLine(int Level, string Text);

internal enum UiEventKind { KeyDown, KeyUp, Pointer, Wheel, Text, Close }

internal sealed record UiEvent(UiEventKind Kind, uint Window, uint Code, Vector2 Value);

internal sealed record Area(Vector2 Position, Vector2 Size);

internal sealed record WindowView(Area Area, bool IsFocused, bool IsMinimized);

internal sealed record DesktopView(float Scale, bool CanPlaceWindows, Area[] Monitors, string SettingsFolder, string Probe);
