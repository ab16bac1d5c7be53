#include "key_index.h"

#include "bytes.h"

#include <algorithm>

namespace xg::internal {
namespace {

/// Nothing can see the order of the buckets, so the seed may differ between runs. A file then cannot choose keys that
/// collide.
uint32_t HashOf(Bytes key) {
    static const char kAnchor = 0;
    return static_cast<uint32_t>(HashBytes(key.data(), key.size(), reinterpret_cast<uintptr_t>(&kAnchor)));
}

} // namespace

size_t KeyedItems::Scan(Bytes key) const {
    for (size_t at = 0; at < count; ++at)
        if (Has(at, key)) return at;
    return kNoEntry;
}

size_t KeyIndex::Find(const KeyedItems& items, Bytes key) const {
    if (links.empty()) return kNoEntry;
    const uint32_t hash = HashOf(key);
    size_t found = kNoEntry;
    for (uint32_t at = heads[BucketOf(hash)]; at != kEnd; at = links[at].next)
        if (links[at].hash == hash && at < found && items.Has(at, key)) found = at;
    return found;
}

void KeyIndex::Extend(const KeyedItems& items) {
    if (items.count > heads.size()) {
        const size_t buckets = std::bit_ceil(items.count);
        links.reserve(buckets);
        heads.assign(buckets, kEnd);
        for (size_t at = 0; at < links.size(); ++at) Attach(at);
    }
    for (size_t at = links.size(); at < items.count; ++at) {
        links.push_back({HashOf(items.KeyAt(at)), kEnd});
        Attach(at);
    }
}

void KeyIndex::Truncate(size_t count) {
    for (; links.size() > count; links.pop_back()) Detach(links.size() - 1);
}

void KeyIndex::Replace(const KeyedItems& items, size_t at) {
    if (at >= links.size()) return;
    const uint32_t hash = HashOf(items.KeyAt(at));
    if (hash == links[at].hash) return;
    Detach(at);
    links[at].hash = hash;
    Attach(at);
}

void KeyIndex::Attach(size_t at) {
    links[at].next = std::exchange(heads[BucketOf(links[at].hash)], static_cast<uint32_t>(at));
}

void KeyIndex::Detach(size_t at) {
    uint32_t* link = &heads[BucketOf(links[at].hash)];
    while (*link != at) link = &links[*link].next;
    *link = links[at].next;
}

} // namespace xg::internal
