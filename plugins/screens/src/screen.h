// What every screen is made of.
#pragma once

#include "config.h"

#include <xg/gameplay/screens.h>
#include <xg/gameplay/ui_controls.h>
#include <xg/net/room_types.h>
#include <xg/runtime/local.h>
#include <xg/runtime/outcomes.h>
#include <xg/scene/scenes.h>

#include <memory>
#include <vector>

namespace xg::screens {

class Screen;

/// The local side, and the screens that are open on it.
class Context {
public:
    Context(EngineId id, const ScreensConfig& settings);

    /// A system of the local root, or null.
    template <class T>
    T* Find() const {
        return scripts.GetSystem<T>(ScriptId::Root);
    }
    template <class T>
    T& Get() const {
        return *Find<T>();
    }

    UiState& Ui() const { return Get<ecs::World>().Get<UiState>(); }
    ScreenRules Rules() const;
    bool IsInSession() const;
    bool Hides(StringView id) const;
    StringView Language() const;
    String Translate(StringView key) const { return Get<StringTable>().Translate(key, Language()); }

    /// Opens it over the others. After a failure they are as they were.
    Result<> Open(std::unique_ptr<Screen> screen);
    /// Closes those that are done, from the top down.
    void CloseFinished();

    Engine engine;
    const ScreensConfig& config;
    const ScriptEngine scripts;
    std::vector<std::unique_ptr<Screen>> stack;
    /// How the player came into the present room.
    struct Entry {
        bool isFromLobby = false, isPublic = false;
    } entry;
};

/// A loaded prefab. Its parts go by id, and one that the project's copy lacks is passed over.
class Prefab {
public:
    explicit Prefab(Context& of) : context(of) {}
    Prefab(const Prefab&) = delete;
    Prefab& operator=(const Prefab&) = delete;
    ~Prefab();

    Result<> Load(StringView name);
    /// As a child of that entity.
    Result<> LoadRow(StringView name, Entity parent, int32_t order);

    Entity operator[](StringView id) const { return context.Get<Scenes>().Find(scene, id); }
    template <class T>
    T* Get(StringView id) const {
        return context.Get<ecs::Entities>().Get<T>((*this)[id]);
    }
    /// Whether the event is a press of that button.
    bool IsPressed(StringView id, const UiEvent& event) const;

    void Show(StringView id, bool isShown) const;
    void Enable(StringView id, bool isEnabled) const;
    void SetStyle(StringView id, StringView style) const;
    /// A key, with what takes the place of its {name}.
    void SetText(StringView id, StringView key, StringView name = {}) const;
    /// A text that is never translated.
    void SetLiteral(StringView id, StringView text) const;

private:
    UiText* TextOptions(StringView id) const;

    Context& context;
    SceneId scene;
};

class Screen {
public:
    explicit Screen(Context& of) : context(of), prefab(of) {}
    virtual ~Screen() = default;

    /// Loads the prefab.
    virtual Result<> Start() = 0;
    /// While it is on top.
    virtual Result<> Handle(const UiEvent& /*event*/) { return {}; }
    /// Once a frame, after the events, whether or not it is on top.
    virtual Result<> Update(float /*seconds*/) { return {}; }
    /// Escape or East.
    virtual void Cancel() { isDone = true; }
    virtual void NoteSaved(const GameSaved& /*saved*/) {}
    virtual void NoteFailure(StringView /*what*/, StringView /*why*/) {}
    virtual Result<> NoteRoom(const RoomEvent& /*event*/) { return {}; }

    Context& context;
    Prefab prefab;
    /// It is small, so the screen below stays in sight.
    bool isDialog = false;
    bool isLobby = false;
    /// The pause key leaves it open, since closing it would cost too much.
    bool ignoresPauseKey = false;
    bool isDone = false;
    /// Where the focus was when another screen covered it.
    Entity focus;
};

} // namespace xg::screens
