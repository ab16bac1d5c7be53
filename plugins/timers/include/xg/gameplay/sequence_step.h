// What timers, tweens and sequences are made of. It is all names and values, so it can be saved, and outlasts a patch.
#pragma once

#include <xg/base/growth.h>
#include <xg/gameplay/easing.h>
#include <xg/runtime/script_type.h>

namespace xg {

/// Names a timer, tween or sequence. Zero is none, and an id is never given out again. Keep it in a reflected field.
XG_ENUM(unregistered) enum class TimerId : uint64_t {};

/// As a number of loops.
inline constexpr int32_t kForever = -1;

/// What a field belongs to.
XG_ENUM(unregistered) enum class FieldHome : uint32_t { Module, Component, Resource };

/// Names a reflected field. FieldOf makes one.
XG_STRUCT(unregistered) struct FieldRef {
    /// What it belongs to.
    XG_FIELD() FieldHome home = FieldHome::Module;
    /// For a component's field.
    XG_FIELD() Entity entity;
    /// For a module's field. None is the module that owns the sequence.
    XG_FIELD() ScriptId module{};
    /// The qualified name of the component or resource.
    XG_FIELD() String type;
    /// Such as "position.y" or "waves[0].delay". Empty is the whole component or resource.
    XG_FIELD() String path;
    ReservedOwning<32> reserved{};
};

/// How a tween moves.
XG_STRUCT(unregistered) struct TweenOptions {
    /// How it gathers and loses speed.
    XG_FIELD() Easing easing = Easing::Linear;
    /// Seconds before it begins, which is when it reads the value to start from.
    XG_FIELD() float delay = 0;
    /// How many times it plays, each from the same start. -1 is for ever.
    XG_FIELD() int32_t loops = 1;
    /// Each loop goes there and back, and so takes twice as long.
    XG_FIELD() bool pingPong = false;
    Reserved<16> reserved{};
};

/// For a whole timer, tween or sequence.
XG_STRUCT(unregistered) struct TimerOptions {
    /// Starting it cancels the owner's other one of this name. Find takes the name, and the editor shows it.
    XG_FIELD() String name;
    /// It ends when this entity is destroyed.
    XG_FIELD() Entity entity;
    /// It ignores the TimeScale, and so runs on while the game is paused.
    XG_FIELD() bool unscaled = false;
    ReservedOwning<32> reserved{};
};

/// What a step of a sequence does.
XG_ENUM(unregistered) enum class StepKind : uint32_t {
    InOrder,
    Together,
    Wait,
    WaitFor,
    Send,
    SendToAll,
    Call,
    Set,
    Tween,
};

/// One step. Each language has a Sequence that makes a list of these.
XG_STRUCT(unregistered) struct SequenceStep {
    /// What it does.
    XG_FIELD() StepKind kind = StepKind::Wait;
    /// Of InOrder and Together: how many of the steps that follow are inside it, at any depth.
    XG_FIELD() uint32_t inside = 0;
    /// Of InOrder: how many times it plays. -1 is for ever.
    XG_FIELD() int32_t loops = 1;
    /// How long a Wait or a Tween takes.
    XG_FIELD() float seconds = 0;
    /// The qualified name of a message's type, or the name of the method to Call.
    XG_FIELD() String name;
    /// As JSON: the message, or the value for the field.
    XG_FIELD() String value;
    /// Of Send: the path from the owner to the recipient. Empty is the owner.
    XG_FIELD() String recipient;
    /// Of Set and Tween.
    XG_FIELD() FieldRef field;
    /// Of Tween.
    XG_FIELD() TweenOptions motion;
    ReservedOwning<32> reserved{};
};

} // namespace xg

#include <xg/gameplay/sequence_step.generated.h>
