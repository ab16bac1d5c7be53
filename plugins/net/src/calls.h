// Reliable calls in one direction. They outlast a connection: the sender keeps each until the receiver has run it, and
// sends no more than a window ahead of that, so a receiver that is slow holds the sender back and never drops one.
#pragma once

#include "connection.h"
#include "messages.h"

#include <optional>

namespace xg::net {

struct Portrait;

/// What a call counts for, towards the limits below.
inline size_t CostOfCall(size_t bytes) { return bytes + 32; }
/// Sent and not yet run.
inline constexpr size_t kCallWindowBytes = 256 << 10;
/// Made and not yet run. Past this, further calls are refused.
inline constexpr size_t kMaxBacklogBytes = 1 << 20;

struct OutgoingCall {
    Buffer bytes;
    /// Only from a server, for a call about an entity.
    std::shared_ptr<const Portrait> subject;
};
using SharedCall = std::shared_ptr<const OutgoingCall>;
using CallVisitor = FunctionRef<void(const OutgoingCall&)>;

class CallOutbox {
public:
    void Push(SharedCall call);
    /// Posts as many as the window has room for.
    void Post(Connection& connection, CallVisitor onPosted = {});
    /// Forgets the calls that the receipt covers. Returns how many more of them did not run than it said before.
    uint64_t Confirm(const Receipt& receipt, CallVisitor onDone = {});
    /// The connection has gone, so what is not confirmed must be posted again.
    void Rewind();
    /// Gives up on all that are not confirmed, and returns how many that is.
    size_t Abandon();

    bool IsEmpty() const { return calls.empty(); }
    size_t Backlog() const { return backlog; }
    /// How many came before those that it holds.
    uint64_t Past() const { return past; }

private:
    std::deque<SharedCall> calls;
    size_t backlog = 0, posted = 0, postedBytes = 0;
    uint64_t past = 0, rejected = 0;
};

class CallInbox {
public:
    struct Call {
        Buffer bytes;
        uint32_t arrivedAt = 0;
    };

    /// Takes a CallPiece or CallEnd. False when the sender has ignored the window or the largest size.
    bool Take(Bytes message, uint32_t now);
    /// Null when none is waiting.
    const Call* Next() const { return waiting.empty() ? nullptr : &waiting.front(); }
    /// The next call has run, or never will.
    void Finish(Rejection why = Rejection::None, uint32_t rpc = 0);
    /// The connection has gone, and the sender will repeat what has not run.
    void DropWaiting();
    /// Posts the receipt, if it has changed. False when the peer is too far behind to be owed more.
    bool PostReceipt(Connection& connection);

    Receipt receipt;

private:
    std::deque<Call> waiting;
    Buffer unfinished;
    size_t waitingBytes = 0;
    bool isReceiptDue = false;
};

/// Of a message that PostReceipt made.
std::optional<Receipt> ReadReceipt(Bytes message);

} // namespace xg::net
