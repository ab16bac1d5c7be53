// Ticks on guessed input: giving them that input, and noting them once they are confirmed.
#include "history.h"
#include "recorder.h"
#include "reports.h"

#include <xg/base/byte_reader.h>
#include <xg/base/log.h>
#include <xg/runtime/kept_ticks.h>
#include <xg/runtime/provisional_ticks.h>

#include <algorithm>

namespace xg::runtime {
namespace {

constexpr uint32_t kConfirmedTicksBetweenSnapshots = 100;

void AppendLeb128(Array<uint8_t>& bytes, uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes.Push(static_cast<uint8_t>(value | 0x80));
    bytes.Push(static_cast<uint8_t>(value));
}

/// The binary form would carry its schema, which is many times the size of most messages.
Array<uint8_t> PackMessage(const SavedMessage& message) {
    Array<uint8_t> bytes{message.reach, message.domain};
    for (const uint64_t id : {message.sender, message.target, message.except}) AppendLeb128(bytes, id);
    for (const Bytes& block : {AsBytes(message.type), AsBytes(message.json), Bytes(message.encoded)}) {
        AppendLeb128(bytes, block.size());
        bytes.Append(block);
    }
    return bytes;
}

std::optional<SavedMessage> UnpackMessage(Bytes bytes) {
    ByteReader reader(bytes);
    SavedMessage message;
    message.reach = reader.Fixed<uint8_t>();
    message.domain = reader.Fixed<uint8_t>();
    for (uint64_t* id : {&message.sender, &message.target, &message.except}) *id = reader.Number();
    message.type = reader.Name();
    message.json = reader.Name();
    message.encoded.Append(reader.Block());
    return reader.Ok() ? std::optional(std::move(message)) : std::nullopt;
}

} // namespace

Code History::ResumeProvisional(uint64_t tick, StringView cause) {
    if (playsFile) return Fail(Code::InvalidState, "a replay cannot be played with others");
    const std::lock_guard lock(trackLock);
    if (!provisional || tick > now) {
        track = {};
        now = nextKeyframe = tick;
    }
    if (!provisional) provisional.emplace();
    provisional->logs.clear();
    change = cause;
    return Code::Ok;
}

Code History::BeginProvisionalTick() {
    XG_TRY(scripts->AdmitWork());
    const std::lock_guard lock(trackLock);
    game.world->Get<Input>() = provisional->input;
    current.Begin(0, provisional->input);
    for (const ArrivedValue& value : provisional->given) {
        std::optional<SavedMessage> message = value.name.empty() ? UnpackMessage(value.bytes) : std::nullopt;
        if (!message || !scripts->QueueRecorded(*message, Encoding::Custom)) continue;
        current.messages.Push({0, std::move(*message), static_cast<uint8_t>(Encoding::Custom)});
    }
    isTicking = true;
    return Code::Ok;
}

void History::EndProvisionalTick() {
    const std::lock_guard lock(trackLock);
    isTicking = false;
    provisional->logs[provisional->tick] = current;
}

void History::ExchangeProvisionalInput(StringView name, Array<uint8_t>& bytes) {
    if (!bytes.empty()) provisional->own.push_back({0, name, std::exchange(bytes, {})});
    std::vector<ArrivedValue>& given = provisional->given;
    const auto found = std::ranges::find(given, String(name), &ArrivedValue::name);
    if (found == given.end()) return;
    bytes = std::move(found->bytes);
    given.erase(found);
}

void History::TakeOwnInput(FunctionRef<void(StringView name, Bytes bytes)> take) {
    for (const ArrivedValue& value : std::exchange(provisional->own, {})) take(value.name, value.bytes);
    scripts->TakeMessages([&](const SavedMessage& message, Encoding ofBytes) {
        if (!message.json.empty() || ofBytes == Encoding::Custom) return take({}, PackMessage(message));
        LogWarning("a {} is dropped: it is not reflected, so it cannot be sent to other machines", message.type);
    });
}

Result<Keyframe> History::ConfirmedKeyframe(StringView cause) {
    const KeptTicks states(game.engine.Id());
    XG_TRY_ASSIGN(Array<uint8_t> bytes, states.Encode(now));
    XG_TRY_ASSIGN(const uint64_t hash, states.Hash(now));
    return Keyframe{{now, hash, cause}, Blob::Of(std::move(bytes))};
}

Code History::ConfirmProvisional(uint64_t tick, uint64_t hash) {
    auto log = provisional->logs.extract(tick);
    if (!log || tick > now) return Fail(Code::InvalidState, "tick {} is not the next to confirm", tick);
    if (tick < now) return Code::Ok; // it was noted before the state was replaced

    const String cause = std::exchange(change, {});
    const uint32_t asked = game.options->snapshotEvery, spacing = asked ? asked : kConfirmedTicksBetweenSnapshots;
    const bool forBuffer = !cause.empty() || now >= nextKeyframe;
    const bool forFile = recorder && (!cause.empty() || recorder->TicksSinceKeyframe() >= spacing);
    if (forBuffer || forFile) {
        const Result<Keyframe> keyframe = ConfirmedKeyframe(cause);
        if (forBuffer) Keep(keyframe);
        if (forFile) XG_TRY(NoteRecorderOutcome(keyframe ? recorder->Add(*keyframe) : keyframe.GetError()));
    }

    log.mapped().hashes[0] = hash;
    std::unique_lock lock(trackLock);
    ++now;
    if (!track.empty()) track.segments.back().log.Append(log.mapped());
    lock.unlock();
    return recorder ? Code(NoteRecorderOutcome(recorder->Add(log.mapped())).GetError()) : Code::Ok;
}

Result<String> History::WriteDifferenceReport(uint32_t machine) {
    String path = Format("{}-{}{}", NewReportPath(game.DataFolder(), kDifferenceReport), machine, kRecordingExtension);
    if (const Result<Keyframe> last = ConfirmedKeyframe(change)) Keep(last); // so that a replay can name the field
    XG_TRY(WriteTrack(path));
    TrimReports(game.DataFolder());
    return path;
}

void History::EndProvisional() {
    provisional.reset();
    const String cause = change;
    NoticeRestores();
    change = cause;
}

} // namespace xg::runtime

using namespace xg;
using namespace xg::runtime;

namespace {

template <class Work>
Code WithProvisional(EngineId engine, Work work) {
    History* history = FindHistory(engine);
    if (!history) return Fail(Code::InvalidHandle, "the Engine is null or destroyed");
    if (!history->provisional) return Fail(Code::InvalidState, "the Engine's ticks are not provisional");
    return Guard([&] { return work(*history); });
}

} // namespace

Code xg_provisional_resume(EngineId engine, uint64_t tick, StringView cause) {
    History* history = FindHistory(engine);
    if (!history) return Fail(Code::InvalidHandle, "the Engine is null or destroyed");
    return Guard([&] { return history->ResumeProvisional(tick, cause); });
}

Code xg_provisional_give(EngineId engine, uint64_t tick, const Input* input, Span<const TickValue> values) {
    return WithProvisional(engine, [&](History& history) {
        Provisional& next = *history.provisional;
        next.tick = tick;
        next.input = *input;
        next.given.clear();
        for (const TickValue& value : values) next.given.push_back({0, value.name, Array<uint8_t>(value.bytes)});
    });
}

Code xg_provisional_take_own(EngineId engine, FunctionRef<void(const TickValue*)> take) {
    return WithProvisional(engine, [&](History& history) {
        history.TakeOwnInput([&](StringView name, Bytes bytes) {
            const TickValue value{name, bytes};
            take(&value);
        });
    });
}

Code xg_provisional_confirm(EngineId engine, uint64_t tick, uint64_t hash) {
    return WithProvisional(engine, [&](History& history) { return history.ConfirmProvisional(tick, hash); });
}

Code xg_provisional_report(EngineId engine, uint32_t machine, String* path) {
    return WithProvisional(engine, [&](History& history) -> Code {
        XG_TRY_ASSIGN(*path, history.WriteDifferenceReport(machine));
        return Code::Ok;
    });
}

Code xg_provisional_end(EngineId engine) {
    return WithProvisional(engine, [](History& history) { history.EndProvisional(); });
}
