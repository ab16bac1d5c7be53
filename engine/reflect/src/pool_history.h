// The past of a pool entry that has been changed in place. Nothing counts the copies of an id, so each older version
// must stay readable until a sweep shows that nothing names it.
#pragma once

#include <xg/base/span.h>

#include <map>
#include <vector>

namespace xg::internal {

/// `removed` bytes at `offset` give way to `inserted`.
struct Splice {
    size_t offset = 0;
    size_t removed = 0;
    Bytes inserted;
};

class PoolHistory {
public:
    /// Its bytes are followed by a zero.
    struct Version {
        std::vector<uint8_t> bytes;
        bool isMarked = false;

        Bytes View() const { return {bytes.data(), bytes.size() - 1}; }
    };

    /// The bytes that recording it takes.
    static size_t CostOf(const Splice& splice) { return sizeof(Change) + splice.removed; }
    size_t RecordedBytes() const { return changes.size() * sizeof(Change) + removedBytes.size(); }
    size_t VersionCount() const { return versionCount; }

    /// Before the splice is made to `current`, which has that stamp.
    void Record(uint32_t stamp, Bytes current, const Splice& splice);
    bool Has(uint32_t stamp) const { return kept.contains(stamp) || FindChange(stamp) != changes.end(); }
    /// These two take a stamp that it has. The first makes a copy, and the second keeps one.
    Version Rebuild(uint32_t stamp, Bytes current) const;
    Version& Keep(uint32_t stamp, Bytes current, uint64_t& keptBytes);
    /// Forgets all but the marked versions, and returns the size of those.
    size_t Sweep();

private:
    struct Change {
        uint32_t stamp, offset, removed, inserted;
    };

    std::vector<Change>::const_iterator FindChange(uint32_t stamp) const;

    std::vector<Change> changes;
    std::vector<uint8_t> removedBytes;
    std::map<uint32_t, Version> kept;
    size_t versionCount = 0;
};

} // namespace xg::internal
