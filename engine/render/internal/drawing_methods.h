// Models, the canvas and debug lines, for scripts.
#pragma once

#include <xg/ecs/world.h>
#include <xg/render/canvas.h>
#include <xg/render/debug_draw.h>
#include <xg/render/spawn_model.h>

namespace xg {

XG_STRUCT(extends=ecs::World) struct ModelMethods {
    /// Waits for the model to load. Returns a root, under which each node has an entity.
    XG_METHOD() static Result<Entity> SpawnModel(ecs::World& world, AssetRef<Model> model,
                                                 const ModelOptions& options = {}) {
        return xg::SpawnModel(world, model, options);
    }
    /// Gives a spawned model the clip's pose at that time, in seconds.
    XG_METHOD() static Result<> PoseModel(ecs::World& world, Entity root, StringView clip, float time) {
        return xg::PoseModel(world, root, clip, time);
    }
};

/// 2D drawing, from a module's Draw. X runs right and Y runs down.
XG_STRUCT(extends=Canvas) struct CanvasMethods {
    /// Chooses the coordinates of what is added from now on.
    XG_METHOD() static void SetView(Canvas& canvas, const CanvasView& view) { canvas.SetView(view); }
    /// Draws a rectangle of one colour, over what was added before.
    XG_METHOD() static void AddRect(Canvas& canvas, Vec2 topLeft, Vec2 size, Color color) {
        canvas.AddRect(topLeft, size, color);
    }
    /// Draws a texture, or a part of one, over what was added before.
    XG_METHOD() static void AddSprite(Canvas& canvas, const Sprite& sprite) { canvas.AddSprite(sprite); }
    /// Draws a straight line with smooth edges.
    XG_METHOD() static void AddLine(Canvas& canvas, Vec2 from, Vec2 to, Color color, float width = 1) {
        canvas.AddLine(from, to, color, width);
    }
    /// Draws joined lines through the points, and back to the first if it is closed.
    XG_METHOD() static Result<> AddPath(Canvas& canvas, Span<const Vec2> points, Color color, float width = 1,
                                        bool closed = false) {
        return canvas.AddPath(points, color, width, closed);
    }
    /// Fills a polygon. It may be concave, and wound either way, but its sides must not cross.
    XG_METHOD() static Result<> AddPolygon(Canvas& canvas, Span<const Vec2> points, Color color) {
        return canvas.AddPolygon(points, color);
    }
    /// Fills a circle. With an outline above zero, it draws a ring of that width.
    XG_METHOD() static void AddCircle(Canvas& canvas, Vec2 center, float radius, Color color, float outline = 0) {
        canvas.AddCircle(center, radius, color, outline);
    }
    /// Draws triangles. Each three indices name the corners of one, and the first vertex is 0 in every language.
    XG_METHOD() static Result<> AddMesh(Canvas& canvas, Span<const CanvasVertex> vertices, Span<const uint32_t> indices,
                                        AssetRef<Texture> texture = {}) {
        return canvas.AddMesh(vertices, indices, texture);
    }
    /// The size of a picture, or of one of this canvas's targets, in pixels. It waits for the picture to load.
    XG_METHOD() static Result<Vec2> TextureSize(Canvas& canvas, AssetRef<Texture> texture) {
        return canvas.TextureSize(texture);
    }
    /// Until PopShader, a fragment shader of your own colours what is added. It reads up to eight parameters, and one
    /// extra picture.
    XG_METHOD() static Result<> PushShader(Canvas& canvas, AssetRef<Shader> shader, Span<const Vec4> parameters = {},
                                           AssetRef<Texture> extra = {}) {
        return canvas.PushShader(shader, parameters, extra);
    }
    /// Ends the latest PushShader.
    XG_METHOD() static void PopShader(Canvas& canvas) { canvas.PopShader(); }
    /// Until PopTarget, what is added goes into a texture, such as "target:map", which starts as one colour. Sprites
    /// and materials can show it from this frame on.
    XG_METHOD() static Result<> PushTarget(Canvas& canvas, AssetRef<Texture> target, uint32_t width, uint32_t height,
                                           Color clear = {0, 0, 0, 0}) {
        return canvas.PushTarget(target, width, height, clear);
    }
    /// As PushTarget, but over what the target holds already.
    XG_METHOD() static Result<> PushTargetAgain(Canvas& canvas, AssetRef<Texture> target) {
        return canvas.PushTargetAgain(target);
    }
    /// Ends the latest PushTarget or PushTargetAgain.
    XG_METHOD() static void PopTarget(Canvas& canvas) { canvas.PopTarget(); }
    /// Frees a target. Until then it keeps its picture.
    XG_METHOD() static void RemoveTarget(Canvas& canvas, AssetRef<Texture> target) { canvas.RemoveTarget(target); }
    /// Draws text, and returns the size of its block. The effects add markup, an outline or a shadow.
    XG_METHOD() static Vec2 AddText(Canvas& canvas, StringView text, Vec2 position, const TextStyle& style = {},
                                    const TextEffects& effects = {}) {
        return canvas.AddText(text, position, style, effects);
    }
    /// The size that AddText would return. It draws nothing.
    XG_METHOD() static Vec2
        MeasureText(Canvas& canvas, StringView text, const TextStyle& style = {}, const TextEffects& effects = {}) {
        return canvas.MeasureText(text, style, effects);
    }
    /// Makes markup that shows the text as it is. Use it on whatever a player has typed.
    XG_METHOD() static String EscapeMarkup([[maybe_unused]] Canvas& canvas, StringView text) {
        return xg::EscapeMarkup(text);
    }
    /// Whether the font and the project's fallback fonts have every character of the text between them.
    XG_METHOD() static bool CanDraw(Canvas& canvas, StringView text, AssetRef<Font> font = {}) {
        return canvas.CanDraw(text, font);
    }
    /// Until PopClip, hides what is added outside this rectangle, and outside those of earlier clips.
    XG_METHOD() static void PushClip(Canvas& canvas, Vec2 topLeft, Vec2 size) { canvas.PushClip(topLeft, size); }
    /// Ends the latest PushClip.
    XG_METHOD() static void PopClip(Canvas& canvas) { canvas.PopClip(); }
};

/// Lines in the world. Draw them on every tick that should show them.
XG_STRUCT(extends=DebugDraw) struct DebugDrawMethods {
    /// Draws a line between two points. The default colour is white.
    XG_METHOD() static void Line(DebugDraw& lines, Vec3 from, Vec3 to, Color color = {}) {
        lines.Line(from, to, color);
    }
    /// Draws the box's twelve edges.
    XG_METHOD(name="Box") static void OutlineBox(DebugDraw& lines, Box box, Color color = {}) {
        lines.Outline(box, color);
    }
    /// Draws the sphere as three circles.
    XG_METHOD(name="Sphere") static void OutlineSphere(DebugDraw& lines, Sphere sphere, Color color = {}) {
        lines.Outline(sphere, color);
    }
    /// Draws the transform's X, Y and Z in red, green and blue.
    XG_METHOD() static void Axes(DebugDraw& lines, const Transform& transform, float length) {
        lines.Axes(transform.ToMatrix(), length);
    }
};

} // namespace xg

#include "drawing_methods.generated.h"
