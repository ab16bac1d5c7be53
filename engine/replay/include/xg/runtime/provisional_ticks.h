// For a plugin that runs ticks on guessed input. Such a tick enters the rewind buffer and the recording only once it is
// confirmed. The states are those of <xg/runtime/kept_ticks.h>, under the same numbers.
#pragma once

#include <xg/platform/input.h>
#include <xg/runtime/engine.h>

namespace xg {

/// What xg_engine_add_input gives under that name or, with no name, a message from outside.
struct TickValue {
    StringView name;
    Bytes bytes;
};

} // namespace xg

/// The kept state of this tick is confirmed, and does not follow from the ticks before it, for that cause.
XG_API xg::Code xg_provisional_resume(xg::EngineId engine, uint64_t tick, xg::StringView cause);
/// All that will enter the next tick to be run, which has this number. A message that is damaged is left out.
XG_API xg::Code xg_provisional_give(xg::EngineId engine, uint64_t tick, const xg::Input* input,
                                    xg::Span<const xg::TickValue> values);
/// Takes what would have entered the ticks from this machine, so that every machine can be given it.
XG_API xg::Code xg_provisional_take_own(xg::EngineId engine, xg::FunctionRef<void(const xg::TickValue*)> take);
/// The latest run of the tick was right. The hash is of the state that it began from, which must still be kept.
XG_API xg::Code xg_provisional_confirm(xg::EngineId engine, uint64_t tick, uint64_t hash);
/// Writes the latest confirmed ticks as a recording among the reports. The number tells the machines' files apart.
XG_API xg::Code xg_provisional_report(xg::EngineId engine, uint32_t machine, xg::String* path);
/// Ticks are live again. Put the game back to the latest confirmed state first.
XG_API xg::Code xg_provisional_end(xg::EngineId engine);
