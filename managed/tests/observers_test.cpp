#include "live_game.h"

using namespace test;

namespace {

/// Its fields are the sizes of the last batch.
const std::string kWatcher = R"(
    [Component] public partial record struct Heat(int Value);

    public sealed partial class Watcher : ScriptModule
    {
        [Field] private int removed, added;
        private Observer observer = null!;

        protected override void Init()
        {
            if (Entities.CountOf(Term.With<Heat>()) == 0) Entities.CreateMany(3, new Heat(1));
            observer = Observe<Heat>();
        }

        protected override void Update(float dt)
        {
            Changes changes = observer.Poll();
            (removed, added) = (changes.Removed.Length, changes.Added.Length);
        }
    })";

} // namespace

TEST_CASE("a C# observer hears of everything again after a load and after a reload") {
    LiveGame game(R"([{"type": "Watcher"}])");
    game.WriteCode(kWatcher);
    REQUIRE_OK(game.Start());
    const auto nextBatch = [&] {
        game.Tick();
        return game.Fields("Watcher");
    };
    CHECK(nextBatch() == R"({"removed": 0, "added": 3})");
    CHECK(nextBatch() == R"({"removed": 0, "added": 0})");

    const std::string save = game.root / "game.save";
    REQUIRE_OK(game.engine->SaveGame(save));
    REQUIRE_OK(game.engine->LoadGame(save));
    CHECK(nextBatch() == R"({"removed": 3, "added": 3})");

    REQUIRE_OK(game.Reload(Replaced(kWatcher, "(int Value)", "(int Value, int Peak = 0)")));
    CHECK(nextBatch() == R"({"removed": 0, "added": 3})");
    CHECK(nextBatch() == R"({"removed": 0, "added": 0})");
}
