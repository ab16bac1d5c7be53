#include "game.h"

using namespace xg;

namespace play {
namespace {

void ForEachType(FunctionRef<void(const TypeInfo*)> visit) { (void)detail::TypeVisitor{visit}.Add<Dials, Ping>(0); }

constexpr GameLibrary kGame{.forEachModuleType = detail::ForEachScriptType<Owner>, .forEachReflectedType = ForEachType};

} // namespace

Game::Game(float ticksASecond) {
    config.tickRate = ticksASecond;
    Start();
}

void Game::Start() {
    engine.reset();
    const RunOptions options{.renderer = "none", .headless = true, .threads = 1};
    engine = UNWRAP(Engine::Create({.config = &config, .game = &kGame, .options = options}));
    owner = UNWRAP(engine->Scripts().Add<Owner>(ScriptId::Root, "owner"));
}

void Game::SaveAndRestart() {
    const uint64_t hash = Hash();
    REQUIRE_OK(engine->SaveGame(folder / "game.save"));
    Start();
    REQUIRE_OK(engine->LoadGame(folder / "game.save"));
    REQUIRE(Hash() == hash);
}

} // namespace play
