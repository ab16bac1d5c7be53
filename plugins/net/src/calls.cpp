#include "calls.h"

namespace xg::net {
namespace {

/// A long call goes in pieces that each fit a packet. In fragments, one lost would lose them all.
constexpr size_t kPieceBytes = 960;

} // namespace

void CallOutbox::Push(SharedCall call) {
    backlog += CostOfCall(call->bytes.size());
    calls.push_back(std::move(call));
}

void CallOutbox::Post(Connection& connection, CallVisitor onPosted) {
    for (; posted < calls.size(); ++posted) {
        const OutgoingCall& call = *calls[posted];
        const size_t cost = CostOfCall(call.bytes.size());
        // A call's pieces take less than twice its cost, so checking for that much ensures that all of them fit.
        if (postedBytes + cost > kCallWindowBytes || !connection.HasRoomFor(2 * cost)) return;
        postedBytes += cost;
        for (Bytes rest = call.bytes; !rest.empty(); rest = rest.Slice(kPieceBytes)) {
            Buffer message = StartMessage(rest.size() > kPieceBytes ? MessageKind::CallPiece : MessageKind::CallEnd);
            PutBytes(message, rest.Slice(0, kPieceBytes));
            connection.Post(message, true);
        }
        if (onPosted) onPosted(call);
    }
}

uint64_t CallOutbox::Confirm(const Receipt& receipt, CallVisitor onDone) {
    uint64_t confirmed = 0;
    for (; past < receipt.finished && !calls.empty(); ++past, ++confirmed) {
        const OutgoingCall& call = *calls.front();
        const size_t cost = CostOfCall(call.bytes.size());
        backlog -= cost;
        if (posted > 0) {
            --posted;
            postedBytes -= cost;
            if (onDone) onDone(call);
        }
        calls.pop_front();
    }
    if (receipt.rejected <= rejected) return 0;
    return std::min(receipt.rejected - std::exchange(rejected, receipt.rejected), confirmed);
}

void CallOutbox::Rewind() { posted = postedBytes = 0; }

size_t CallOutbox::Abandon() {
    Rewind();
    backlog = 0;
    past += calls.size();
    return std::exchange(calls, {}).size();
}

bool CallInbox::Take(Bytes message, uint32_t now) {
    const Bytes piece = message.Slice(1);
    const size_t size = unfinished.size() + piece.size();
    if (size > kMaxMessageBytes || waitingBytes + CostOfCall(size) > kCallWindowBytes) return false;
    PutBytes(unfinished, piece);
    if (static_cast<MessageKind>(message[0]) == MessageKind::CallPiece) return true;
    waitingBytes += CostOfCall(size);
    waiting.push_back({std::exchange(unfinished, {}), now});
    return true;
}

void CallInbox::Finish(Rejection why, uint32_t rpc) {
    waitingBytes -= CostOfCall(waiting.front().bytes.size());
    waiting.pop_front();
    isReceiptDue = true;
    ++receipt.finished;
    if (why == Rejection::None) return;
    ++receipt.rejected;
    receipt.why = why;
    receipt.rpc = rpc;
}

void CallInbox::DropWaiting() {
    waiting.clear();
    unfinished.clear();
    waitingBytes = 0;
}

bool CallInbox::PostReceipt(Connection& connection) {
    if (!std::exchange(isReceiptDue, false)) return true;
    Buffer message = StartMessage(MessageKind::Receipt);
    PutNumber(message, receipt.finished);
    PutNumber(message, receipt.rejected);
    PutNumber(message, receipt.rpc);
    message.push_back(static_cast<uint8_t>(receipt.why));
    return connection.Post(message, true);
}

std::optional<Receipt> ReadReceipt(Bytes message) {
    ByteReader reader{message.Slice(1)};
    const Receipt receipt{.finished = reader.Number(),
                          .rejected = reader.Number(),
                          .rpc = static_cast<uint32_t>(reader.Number()),
                          .why = static_cast<Rejection>(reader.Fixed<uint8_t>())};
    if (!reader.Ok() || reader.Remaining() > 0 || receipt.why > Rejection::NoRoom) return {};
    return receipt;
}

} // namespace xg::net
