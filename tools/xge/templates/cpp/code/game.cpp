#include "game.h"

namespace Game {

using xg::Transform, xg::Vec3, xg::ecs::Entities;

void Mover::Update(float dt) {
    const xg::Actions& actions = *GetSystem<xg::Actions>();
    Entities& entities = *GetSystem<Entities>();
    Vec3 ball;
    entities.ForEach([&](Transform& place, const Ball&) {
        place.position += Vec3{actions.Axis("across"), 0, actions.Axis("along")} * (speed * dt);
        ball = place.position;
    });
    entities.ForEach([&](xg::Entity entity, Transform& place, const Coin& coin) {
        place.rotation = xg::Quat::FromEuler(3 * dt, 0) * place.rotation;
        if (xg::Distance(place.position, ball) > 0.8f) return;
        Send(Collected{coin.points}, xg::Route::ToParent());
        entities.Destroy(entity);
    });
}

xg::Result<> Score::Init(xg::ScriptEngine*) {
    return On<Collected>([this](const Collected& collected) { points += collected.points; });
}

void Score::Draw(float) { GetSystem<xg::Canvas>()->AddText(xg::Format("Score {}", points), {20, 20}, {.size = 32}); }

// What --autoplay adds. It presses keys, as a player would.
void Bot::Update(float) {
    Entities& entities = *GetSystem<Entities>();
    Vec3 ball, way;
    entities.ForEach([&](const Transform& place, const Ball&) { ball = place.position; });
    entities.ForEach([&](const Transform& place, const Coin&) { way = place.position - ball; });
    xg::InputQueue& keys = *GetSystem<xg::InputQueue>();
    keys.Hold(xg::Key::A, way.x < -0.2f);
    keys.Hold(xg::Key::D, way.x > 0.2f);
    keys.Hold(xg::Key::W, way.z < -0.2f);
    keys.Hold(xg::Key::S, way.z > 0.2f);
}

} // namespace Game

XG_GAME(Game::Score, Game::Mover, Game::Bot)
