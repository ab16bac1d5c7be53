#pragma once

#include "input/router.h"

#include <xg/runtime/engine.h>

namespace xg::ui {

/// All that the UI keeps for one world. It is a resource that no snapshot holds.
class WorldUi {
public:
    explicit WorldUi(ecs::World& world);

    /// Refreshes the surface for a screen of this size, with the latest strings and language that it was given.
    void Refresh(Vec2 pixels);
    /// For a world with no Engine. The table is copied when it has changed, so that hit tests measure the same texts.
    void Draw(Vec2 pixels, const StringTable& table, StringView inLanguage);
    /// Resolves a tick's Input and applies the result at once.
    Array<UiEvent> Update(const Input& input);

    Surface surface;
    Controller controller{surface};
    /// An Engine sets these. Its shared world's rectangles are recorded when a tick reads them.
    EngineId engine{};
    const StringTable* strings = &ownStrings;
    String language;
    float scale = 1;

private:
    Router router;
    StringTable ownStrings;
    String copied;
    Clipboard ownClipboard;
};

} // namespace xg::ui
