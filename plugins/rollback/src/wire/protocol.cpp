#include "protocol.h"

#include <xg/base/utf8.h>

namespace xg::rollback {

bool IsPlainName(StringView text) {
    if (text.size() > kMaxTextBytes || !IsUtf8(text)) return false;
    for (size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<uint8_t>(text[at]);
        const bool isHighControl = byte == 0xC2 && static_cast<uint8_t>(text[at + 1]) < 0xA0;
        if (byte < 0x20 || byte == 0x7F || isHighControl) return false;
    }
    return true;
}

String ReadPlainName(ByteReader& reader) {
    const StringView text = reader.Name();
    if (IsPlainName(text)) return text;
    reader.Invalidate();
    return {};
}

void WriteChanges(Writer& writer, Bytes before, Bytes after) {
    const auto differs = [&](size_t at) { return after[at] != (before.empty() ? 0 : before[at]); };
    size_t count = 0;
    for (size_t at = 0; at < after.size(); ++at) count += differs(at);
    writer.Number(count);
    for (size_t at = 0, next = 0; count > 0; ++at) {
        if (!differs(at)) continue;
        writer.Number(at - next).Fixed(after[at]);
        next = at + 1;
        --count;
    }
}

void ReadChanges(ByteReader& reader, Span<uint8_t> row, bool applies) {
    size_t at = 0;
    for (uint64_t count = reader.CountUpTo(row.size()); count > 0; --count, ++at) {
        at += reader.CountUpTo(row.size());
        const auto value = reader.Fixed<uint8_t>();
        if (at >= row.size() || !reader.Ok()) return reader.Invalidate();
        if (applies) row[at] = value;
    }
}

uint64_t Widen(uint64_t low, uint32_t bits, uint64_t close) {
    const uint64_t period = uint64_t{1} << bits, ahead = (low - close) & (period - 1);
    const bool isBehind = ahead >= period / 2 && close + ahead >= period;
    return isBehind ? close + ahead - period : close + ahead;
}

void JoinRequest::Write(Writer& writer) const {
    writer.Number(version).Name(room).Name(password).Name(name);
    writer.Fixed(token).Fixed(game).Fixed(sources).Fixed(stateHash).Fixed(tickRate);
    for (const uint32_t number : {frameBytes, seats, playersToStart, capacity}) writer.Number(number);
    for (const bool flag : {isReady, isHeadless, hasBot, returns}) writer.Number(flag);
}

std::optional<JoinRequest> JoinRequest::Read(ByteReader& reader) {
    JoinRequest request;
    request.version = static_cast<uint32_t>(reader.CountUpTo(UINT32_MAX));
    if (request.version != kProtocolVersion) return request;
    for (String* text : {&request.room, &request.password, &request.name}) *text = ReadPlainName(reader);
    request.token = reader.Fixed<SeatToken>();
    for (uint64_t* hash : {&request.game, &request.sources, &request.stateHash}) *hash = reader.Fixed<uint64_t>();
    request.tickRate = reader.Fixed<float>();
    request.frameBytes = static_cast<uint32_t>(reader.CountUpTo(kMaxFrameBytes));
    for (uint32_t* count : {&request.seats, &request.playersToStart, &request.capacity})
        *count = static_cast<uint32_t>(reader.CountUpTo(kSeats));
    for (bool* flag : {&request.isReady, &request.isHeadless, &request.hasBot, &request.returns})
        *flag = ReadFlag(reader);
    const bool isSound = reader.Ok() && !request.room.empty() && request.token != SeatToken() &&
                         request.tickRate >= 1 && request.tickRate <= 1000 && request.frameBytes > 0 &&
                         request.playersToStart > 0 && request.playersToStart <= request.capacity;
    return isSound ? std::optional(std::move(request)) : std::nullopt;
}

} // namespace xg::rollback
