// Input, for scripts.
#pragma once

#include "../together/raw_input_watch.h"

#include <xg/base/result.h>
#include <xg/base/utf8.h>
#include <xg/platform/event.generated.h>
#include <xg/platform/input.h>

namespace xg {

/// Keyboard, mouse and gamepads in this tick.
XG_STRUCT(extends=Input) struct InputMethods {
    /// Whether the key or mouse button is held.
    XG_METHOD() static bool IsDown(const Input& input, Key key) { return Raw(input, "IsDown").IsDown(key); }
    /// True in exactly one tick for each press, however short.
    XG_METHOD() static bool WasPressed(const Input& input, Key key) { return Raw(input, "WasPressed").WasPressed(key); }
    /// True in exactly one tick for each release.
    XG_METHOD() static bool WasReleased(const Input& input, Key key) {
        return Raw(input, "WasReleased").WasReleased(key);
    }
    /// -1 while the first key is held, 1 while the second is, and 0 for neither or both.
    XG_METHOD() static float Axis(const Input& input, Key negative, Key positive) {
        return Raw(input, "Axis").Axis(negative, positive);
    }
    /// Where the pointer is, in pixels from the top left.
    XG_METHOD() static Vec2 MousePosition(const Input& input) { return Raw(input, "MousePosition").mousePosition; }
    /// How far the mouse moved in this tick, in pixels.
    XG_METHOD() static Vec2 MouseDelta(const Input& input) { return Raw(input, "MouseDelta").mouseDelta; }
    /// How far the wheel turned in this tick, in notches. Positive is right, and away from the player.
    XG_METHOD() static Vec2 Wheel(const Input& input) { return Raw(input, "Wheel").wheel; }
    /// The size of the picture, in pixels.
    XG_METHOD() static Vec2 ScreenSize(const Input& input) { return input.screenSize; }
    /// The code points typed in this tick.
    XG_METHOD() static Array<uint32_t> Typed(const Input& input) {
        Array<uint32_t> typed;
        for (const char32_t character : Raw(input, "Typed").Typed()) typed.Push(character);
        return typed;
    }
    /// How far a gamepad's button, trigger or stick is pushed, from 0 to 1. Gamepads count from 0.
    XG_METHOD() static Result<float> PadValue(const Input& input, PadControl control, uint32_t pad = 0) {
        XG_TRY(CheckPad(control, pad));
        return input.gamepads[pad].Value(control);
    }
    /// Whether a gamepad's control is pushed past halfway.
    XG_METHOD() static Result<bool> PadIsDown(const Input& input, PadControl control, uint32_t pad = 0) {
        XG_TRY(CheckPad(control, pad));
        return input.gamepads[pad].IsDown(control);
    }
    /// True in exactly one tick for each press of a gamepad's control.
    XG_METHOD() static Result<bool> PadWasPressed(const Input& input, PadControl control, uint32_t pad = 0) {
        XG_TRY(CheckPad(control, pad));
        return input.gamepads[pad].WasPressed(control);
    }

private:
    /// For a read of the keys or the mouse.
    static const Input& Raw(const Input& input, StringView method) {
        runtime::RawInputWatch::NoteRead(input, method);
        return input;
    }
    /// Scripts pass any number where C++ would index an array.
    static Result<> CheckPad(PadControl control, uint32_t pad) {
        if (uint32_t(control) >= kPadControlCount)
            return Fail(Code::InvalidArgument, "{} is not a PadControl", control);
        if (pad < kMaxGamepads) return {};
        return Fail(Code::InvalidArgument, "there is no gamepad {}: the last is {}", pad, kMaxGamepads - 1);
    }
};

/// For bots: what is put here is the next tick's input.
XG_STRUCT(extends=InputQueue) struct InputQueueMethods {
    /// Presses the key and keeps it down, or lets go of it.
    XG_METHOD() static void Hold(InputQueue& queue, Key key, bool down) { queue.Hold(key, down); }
    /// Presses the key and lets go of it.
    XG_METHOD() static void Tap(InputQueue& queue, Key key) { queue.Tap(key); }
    /// Puts the pointer at this position. `delta` is what the tick's MouseDelta gains.
    XG_METHOD() static void MoveMouse(InputQueue& queue, Vec2 position, Vec2 delta = {}) {
        queue.Push(Event::MouseMove(position, delta));
    }
    /// Turns the wheel. A positive y is away from the player.
    XG_METHOD() static void TurnWheel(InputQueue& queue, Vec2 notches) { queue.Push(Event::Wheel(notches)); }
    /// Types the text, as into a field. It presses no key.
    XG_METHOD() static Result<> TypeText(InputQueue& queue, StringView text) {
        if (!IsUtf8(text)) return Fail(Code::InvalidArgument, "the text is not UTF-8");
        for (; const size_t size = FirstCharacterSize(text); text = text.Slice(size)) {
            char32_t character = static_cast<uint8_t>(text[0]) & (size == 1 ? 0x7FU : 0x7FU >> size);
            for (const char byte : text.Slice(1, size - 1)) character = character << 6 | (byte & 0x3F);
            queue.Push(Event::Text(character));
        }
        return {};
    }
};

} // namespace xg

#include "input_methods.generated.h"
