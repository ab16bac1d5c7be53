// Loading assets and scenes while the game plays on. See docs/first-person.md.
#pragma once

#include <xg/scene/membership.h>

namespace xg {

enum class AssetLoaderId : uint64_t {};
enum class SceneLoaderId : uint64_t {};

/// Where a load in the background stands.
XG_ENUM(unregistered) enum class LoadState : uint8_t { Unrequested, Loading, Ready, Failed };

/// How far a load in the background has come.
XG_STRUCT(unregistered) struct LoadStatus {
    /// Where it stands.
    XG_FIELD() LoadState state = LoadState::Unrequested;
    /// From 0 to 1. It is 1 once the load is ready or has failed.
    XG_FIELD() float progress = 0;
    /// Why it failed.
    XG_FIELD() String error;
    ReservedOwning<32> reserved{};
};

/// Goes to every module in the tick that SceneLoader.EnterAt named.
XG_STRUCT() struct SceneEntered {
    /// Whether the scene is now in the world.
    XG_FIELD() bool ok = false;
    /// Why it failed. The world is then as it was.
    XG_FIELD() String error;
    /// The scene's file, from the project's folder.
    XG_FIELD() String file;
    /// For Scenes.Find and Scenes.Unload.
    XG_FIELD() SceneId scene;
    ReservedOwning<32> reserved{};
};

} // namespace xg

XG_API xg::Code xg_asset_loader_request(xg::AssetLoaderId loader, xg::StringView name);
XG_API xg::Code xg_asset_loader_release(xg::AssetLoaderId loader, xg::StringView name);
XG_API xg::Code xg_asset_loader_release_all(xg::AssetLoaderId loader);
XG_API xg::Code xg_asset_loader_status(xg::AssetLoaderId loader, xg::StringView name, xg::LoadState* state,
                                       float* progress, xg::String* error);
XG_API xg::Code xg_asset_loader_progress(xg::AssetLoaderId loader, float* progress);
XG_API xg::Code xg_asset_loader_wait(xg::AssetLoaderId loader);

XG_API xg::Code xg_scene_loader_request(xg::SceneLoaderId loader, xg::StringView file);
XG_API xg::Code xg_scene_loader_cancel(xg::SceneLoaderId loader, xg::StringView file);
XG_API xg::Code xg_scene_loader_status(xg::SceneLoaderId loader, xg::StringView file, xg::LoadState* state,
                                       float* progress, xg::String* error);
XG_API xg::Code xg_scene_loader_enter(xg::SceneLoaderId loader, xg::StringView file, xg::SceneId* scene);
XG_API xg::Code xg_scene_loader_enter_at(xg::SceneLoaderId loader, xg::StringView file, uint64_t tick);

namespace xg {

/// Loads assets before anything needs them. Saves and rewinds keep the list of those requested.
XG_STRUCT(unregistered) class AssetLoader {
public:
    explicit AssetLoader(AssetLoaderId loader) : id(loader) {}

    /// Loads an asset of any kind, with all that it names, in the background, and keeps it until Release.
    XG_METHOD() Result<> Request(StringView file) { return Check(xg_asset_loader_request(id, file)); }
    /// Lets the asset unload once nothing else names it.
    XG_METHOD() Result<> Release(StringView file) { return Check(xg_asset_loader_release(id, file)); }
    /// Releases every asset that was requested.
    XG_METHOD() Result<> ReleaseAll() { return Check(xg_asset_loader_release_all(id)); }

    /// How one request stands. It is recorded input.
    XG_METHOD() Result<LoadStatus> Status(StringView file) const {
        LoadStatus status;
        XG_TRY(xg_asset_loader_status(id, file, &status.state, &status.progress, &status.error));
        return status;
    }
    /// The share of the requested assets that have loaded or failed, from 0 to 1. It is recorded input.
    XG_METHOD() Result<float> Progress() const {
        float progress = 0;
        XG_TRY(xg_asset_loader_progress(id, &progress));
        return progress;
    }
    /// Returns once every requested asset has loaded or failed.
    XG_METHOD() Result<> Wait() { return Check(xg_asset_loader_wait(id)); }

private:
    AssetLoaderId id;
};

/// Reads scenes in the background, and adds each to the world in the tick that the game chooses.
XG_STRUCT(unregistered) class SceneLoader {
public:
    explicit SceneLoader(SceneLoaderId loader) : id(loader) {}

    /// Starts to read the scene, its prefabs and their assets. Saves and rewinds keep the request.
    XG_METHOD() Result<> Request(StringView file) { return Check(xg_scene_loader_request(id, file)); }
    /// Drops the request, and the tick that EnterAt named.
    XG_METHOD() Result<> Cancel(StringView file) { return Check(xg_scene_loader_cancel(id, file)); }
    /// How the request stands. It is recorded input.
    XG_METHOD() Result<LoadStatus> Status(StringView file) const {
        LoadStatus status;
        XG_TRY(xg_scene_loader_status(id, file, &status.state, &status.progress, &status.error));
        return status;
    }

    /// Adds the scene to the world now, waiting for its file if need be, and ends the request.
    XG_METHOD() Result<SceneId> Enter(StringView file) {
        SceneId scene;
        XG_TRY(xg_scene_loader_enter(id, file, &scene));
        return scene;
    }
    /// Requests the scene, and adds it at the start of the tick in which Engine.TickCount is `tick`, waiting if need
    /// be. A tick that has begun means the next. A SceneEntered message says how it went.
    XG_METHOD() Result<> EnterAt(StringView file, uint64_t tick) {
        return Check(xg_scene_loader_enter_at(id, file, tick));
    }

private:
    SceneLoaderId id;
};

} // namespace xg

#include <xg/runtime/loading.generated.h>
