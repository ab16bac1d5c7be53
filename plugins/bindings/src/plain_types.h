// Descriptions of the parameters that are not reflected in C++, being in a layer below reflection or never stored.
#pragma once

#include <xg/gameplay/ui.h>
#include <xg/physics/physics.h>
#include <xg/render/canvas.h>
#include <xg/render/spawn_model.h>
#include <xg/scene/scenes.h>
#include <xg/scene/transforms.h>

namespace xg {

/// PlayOptions, less the bus, which a struct of plain values cannot name.
struct SoundOptions {
    float volume = 1, pitch = 1, radius = 4;
};

/// A Playback of one clip.
struct ClipOptions {
    float fadeSeconds = 0.2f, speed = 1;
    bool loop = true;
};

const TypeDesc* XgDescribe(detail::TypeTag<Key>);
const TypeDesc* XgDescribe(detail::TypeTag<PadControl>);
const TypeDesc* XgDescribe(detail::TypeTag<Keep>);
const TypeDesc* XgDescribe(detail::TypeTag<TextureFilter>);
const TypeDesc* XgDescribe(detail::TypeTag<SpawnOptions>);
const TypeDesc* XgDescribe(detail::TypeTag<ModelOptions>);
const TypeDesc* XgDescribe(detail::TypeTag<PhysicsFilter>);
const TypeDesc* XgDescribe(detail::TypeTag<PhysicsHit>);
const TypeDesc* XgDescribe(detail::TypeTag<SoundOptions>);
const TypeDesc* XgDescribe(detail::TypeTag<ClipOptions>);
const TypeDesc* XgDescribe(detail::TypeTag<CanvasView>);
const TypeDesc* XgDescribe(detail::TypeTag<Sprite>);
const TypeDesc* XgDescribe(detail::TypeTag<TextStyle>);
const TypeDesc* XgDescribe(detail::TypeTag<UiRect>);

} // namespace xg
