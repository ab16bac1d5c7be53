// A client plays its own input at once, keeps a snapshot of what it owns after each tick, and compares that with the
// server's state when the server has played the same input. Where they differ, it goes back and repeats the ticks
// since.
#pragma once

#include "replicas.h"

#include <xg/scene/smoothing.h>

namespace xg::net {

class Prediction {
public:
    Prediction(Home& game, const Schema& types, Replicas& source) : home(game), schema(types), replicas(source) {}

    void NoteMoves(float seconds);

    void EndTick();
    /// Appends the latest frames of input, if it owns anything.
    void WriteInput(Buffer& packet);
    /// The newest states of what it owns are those after the server played this frame.
    void Reconcile(uint32_t played);
    void Clear();

    uint64_t corrections = 0;

private:
    /// What a physics step was asked to do with a Character.
    struct Move {
        Vec3 velocity;
        float jump = 0;
        bool crouch = false;
        bool drop = false;      ///< of a Character2D
        float gravityScale = 1; ///< likewise
    };
    /// One predicted entity in one tick.
    struct Moment {
        State input{.form = Form::Input};
        Move move;
        /// Afterwards: its replicated fields, and the whole of each component that has any.
        State result;
        Buffer snapshot;
    };
    struct Frame {
        uint32_t number = 0;
        float stepSeconds = 0;
        std::map<uint32_t, Moment> moments;
    };

    void Capture(Entity entity, Moment& moment) const;
    void Restore(Entity entity, const Moment& moment) const;
    bool Agrees(const State& predicted, const State& actual) const;
    void Repeat(Entity entity, float stepSeconds, Moment& moment) const;
    void Smooth(Span<const PoseBeforeCorrection> before) const;

    Home& home;
    const Schema& schema;
    Replicas& replicas;
    Frame current;
    std::deque<Frame> frames;
    std::deque<InputFrame> inputs;
    uint32_t lastNumber = 0;
    bool hasLostInput = false; ///< logged once, since it would recur on every tick
};

} // namespace xg::net
