#include "game.h"

#include <xg/base/log.h>

namespace Game {

using xg::Character2D, xg::Entity, xg::ecs::Entities;

void Mover::Update(float) {
    const xg::Actions& actions = *GetSystem<xg::Actions>();
    Entities& entities = *GetSystem<Entities>();
    entities.ForEach([&](Entity hero, Character2D& body, xg::SpriteRenderer& sprite, const Hero&) {
        body.move.x = actions.Axis("across") * speed;
        if (body.grounded && actions.WasPressed("jump")) body.jump = jumpSpeed;
        if (body.move.x != 0) sprite.flipX = body.move.x < 0;
        const char* clip = !body.grounded ? "jump" : body.move.x != 0 ? "run" : "idle";
        const xg::Result<> played = xg::PlaySprite(*GetSystem<xg::ecs::World>(), hero, clip);
        if (!played) xg::LogError("{}", played.Message());
    });

    for (const xg::Contact2D& contact : GetSystem<xg::Physics2D>()->Contacts()) {
        if (contact.kind != xg::ContactKind::Began) continue;
        Collect(contact.a, contact.b);
        Collect(contact.b, contact.a);
    }

    // The camera shows nothing outside the map.
    entities.ForEach([&](const xg::TileMap& map) {
        entities.ForEach([&](xg::Camera2D& camera) {
            camera.limitMin = map.min;
            camera.limitMax = map.max;
        });
    });
}

void Mover::Collect(Entity hero, Entity other) {
    Entities& entities = *GetSystem<Entities>();
    if (!entities.Has<Hero>(hero) || !entities.Has<Coin>(other)) return;
    Send(Collected{entities.Get<const Coin>(other)->points}, xg::Route::ToParent());
    entities.Destroy(other);
}

xg::Result<> Score::Init(xg::ScriptEngine*) {
    return On<Collected>([this](const Collected& collected) { points += collected.points; });
}

void Score::Draw(float) {
    xg::Canvas& canvas = *GetSystem<xg::Canvas>();
    if (const xg::Result<xg::CanvasView> view = GetSystem<xg::Cameras2D>()->HudView()) canvas.SetView(*view);
    canvas.AddText(xg::Format("Score {}", points), {20, 4}, {.size = 10});
}

static xg::Result<bool> IsSolid(const xg::Tiles& tiles, xg::Vec2 point) {
    XG_TRY_ASSIGN(const Entity ground, tiles.Layer("Ground"));
    XG_TRY_ASSIGN(const xg::TileCell cell, tiles.CellAt(ground, point));
    XG_TRY_ASSIGN(const xg::TileInfo tile, tiles.Describe(ground, cell.x, cell.y));
    return tile.solid;
}

// What --autoplay adds. It presses keys, as a player would: it runs right, and jumps at each step.
void Bot::Update(float) {
    xg::InputQueue& keys = *GetSystem<xg::InputQueue>();
    GetSystem<Entities>()->ForEach([&](const xg::Transform& place, const Character2D& body, const Hero&) {
        const xg::Result<bool> seesStep =
            IsSolid(*GetSystem<xg::Tiles>(), {place.position.x + 12, place.position.y + 24});
        keys.Hold(xg::Key::D, true);
        keys.Hold(xg::Key::Space, body.grounded && seesStep && *seesStep);
    });
}

} // namespace Game

XG_GAME(Game::Score, Game::Mover, Game::Bot)
