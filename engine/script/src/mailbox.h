// Messages and deferred work, in the order they were posted.
#pragma once

#include <xg/runtime/codecs.h>
#include <xg/runtime/route.h>

#include <algorithm>
#include <cstring>
#include <vector>

namespace xg::runtime {

/// A route, with everything that was relative to the sender worked out. Stored data depends on these values.
enum class Reach : uint8_t {
    Direct,      ///< the target, which must have a handler
    Offered,     ///< the target, if it has a handler
    Children,    ///< of the target, apart from `except`
    Descendants, ///< of the target
    Upwards,     ///< the target, then its ancestors
    Domain,
    Work, ///< no message: the mailbox's next piece of deferred work
};

/// In a mailbox, its encoded value follows it.
struct Letter {
    const TypeInfo* type = nullptr;
    ScriptId sender{}, target{}, except{};
    uint32_t size = 0;
    Reach reach = Reach::Direct;
    uint8_t encoding = 0;
    uint8_t domain = 0;

    const uint8_t* Contents() const { return reinterpret_cast<const uint8_t*>(this + 1); }
    Payload Open() const { return {type, Encoding(encoding), {Contents(), size}}; }
    /// For errors.
    String HandlerName() const { return Format("the handler of {}", type->name); }
    /// In 64-bit words, contents included.
    size_t Length() const { return (sizeof(Letter) + size + 7) / 8; }
};

class Mailbox {
public:
    using Work = Function<Code()>;

    bool empty() const { return used == 0; }
    size_t ByteCount() const { return used * 8; }

    /// False if it would then hold more than `limit` bytes.
    XG_INLINE bool Post(const Letter& letter, const uint8_t* contents, size_t limit) {
        const size_t end = used + letter.Length();
        if (end * 8 > limit) return false;
        if (end > words.size()) Grow(end);
        // Copied field by field: one wide load would have to wait for the caller's narrow stores to finish.
        Letter* stored = new (&words[used]) Letter{letter.type, letter.sender, letter.target,   letter.except,
                                                   letter.size, letter.reach,  letter.encoding, letter.domain};
        CopyContents(reinterpret_cast<uint8_t*>(stored + 1), contents, letter.size);
        used = end;
        return true;
    }

    void Post(Work deferred) {
        Post({.reach = Reach::Work}, nullptr, SIZE_MAX);
        work.push_back(std::move(deferred));
    }

    /// The visitor must not post to this mailbox.
    template <class Visit>
    void ForEach(Visit&& visit) const {
        for (const uint64_t *at = words.data(), *end = at + used; at < end;) {
            const Letter& letter = *std::launder(reinterpret_cast<const Letter*>(at));
            at += letter.Length();
            visit(letter);
        }
    }

    /// The work of the next letter whose reach is Work.
    Work TakeWork() { return std::move(work[workTaken++]); }

    /// Keeps the memory.
    void Clear() {
        used = workTaken = 0;
        overflowed = false;
        work.clear();
    }

    /// Set once a message has been dropped for lack of room, so that this is reported only once.
    bool overflowed = false;
    /// For encoding what is about to be posted.
    Array<uint8_t> scratch;
    /// Chains the mailboxes of one batch of jobs.
    Mailbox* nextJob = nullptr;
    uint32_t jobIndex = 0;

private:
    XG_NOINLINE void Grow(size_t size) { words.resize(std::max(size, words.size() * 2)); }

    /// Most messages are small. For those, two overlapping copies of 8 bytes are faster than a call to memcpy.
    static XG_INLINE void CopyContents(uint8_t* to, const uint8_t* from, size_t size) {
        if (size >= 8 && size <= 16) {
            std::memcpy(to, from, 8);
            std::memcpy(to + size - 8, from + size - 8, 8);
        } else if (size) {
            std::memcpy(to, from, size);
        }
    }

    std::vector<uint64_t> words;
    size_t used = 0;
    std::vector<Work> work;
    size_t workTaken = 0;
};

} // namespace xg::runtime
