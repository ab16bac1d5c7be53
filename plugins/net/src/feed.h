// What one client has of the server's objects, and what it is owed.
#pragma once

#include "connection.h"
#include "objects.h"
#include "packet_contents.h"

namespace xg::net {

class Feed {
public:
    Feed(const Home& game, const Schema& types, Objects& source, uint32_t owner);

    /// Decides, once a tick, what the client should have.
    void Reconcile(uint32_t now);
    /// Sends the most urgent changes that the budget allows, and any messages that wait.
    void Send(Connection& connection, uint32_t inputPlayed);
    void OnFate(uint32_t packet, bool arrived);

    /// For a call about an entity: it is sent at once, and stays on the client until as many releases have followed.
    void Hold(const Portrait& subject);
    void Release(const Portrait& subject);

    /// It has yet to decide what the client should have.
    bool IsNew() const { return isNew; }
    bool Shows(uint32_t id) const;
    /// The ids that it shows, rising.
    std::vector<uint32_t> Shown() const;
    /// Also true until the client has acknowledged the object's removal.
    bool Has(uint32_t id) const { return records.contains(id); }
    size_t Count() const { return records.size(); }
    bool IsSettled() const;

    std::vector<uint64_t> bitsByType;
    uint64_t withheld = 0;

private:
    struct Acknowledged {
        SharedState state;
        uint32_t tick = 0;
    };
    struct Record {
        uint32_t id = 0;
        const Object* object = nullptr; ///< null once it has gone, or is out of view
        Acknowledged baselines[3];      ///< the latest first
        /// While calls about it have not run: how many, and what to send if there is no object.
        uint32_t holds = 0;
        SharedState held;
        /// When it was last shown or hidden. What was sent before then no longer counts.
        uint32_t since = 0;
        uint32_t sentAt = 0, seenAt = 0, unanswered = 0;
        float urgency = 0, nearness = 1;
        bool isQueued = false, isKnown = false, isInitial = false;
    };
    struct SentEntry {
        uint32_t id;
        SharedState state; ///< null for a removal
    };
    struct SentPacket {
        uint32_t number = 0, tick = 0;
        std::vector<SentEntry> entries;
    };

    Record& Show(const Object& object);
    void Hide(Record& record);
    void Withdraw(Record& record);
    void Enqueue(Record& record);
    void Confirm(Record& record);
    void ShowFamily(const Object& member, float nearness);
    void LookAround();
    void ChooseWhatToSend();
    size_t SendPacket(Connection& connection, const UpdateHeader& header, size_t next);
    void WriteEntry(EntryCoder<Encoder>& coder, const Record& record, const State* state);

    const Home& home;
    const Schema& schema;
    Objects& objects;
    uint32_t player, tick = 0;
    bool isNew = true;
    size_t initialLeft = 0;

    std::unordered_map<uint32_t, Record> records;
    std::vector<Record*> queue, chosen, inView, wasInView;
    std::vector<uint32_t> released;
    std::deque<SentPacket> inFlight;
    Allowance budget;
    double bytesPerEntry = 24;
    Array<Entity> found;
};

} // namespace xg::net
