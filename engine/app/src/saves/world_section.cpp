#include "world_section.h"

#include "../game.h"
#include "saved_state.h"

#include <xg/base/log.h>
#include <xg/reflect/optional_section.h>

namespace xg::runtime {
namespace {

constexpr StringView kSection = "world changes", kRecord = "changes";
constexpr uint32_t kVersion = 1;

Result<Array<uint8_t>> ReadChanges(const SnapshotReader& reader) {
    Array<uint8_t> changes;
    if (reader.section == UINT32_MAX) return changes;
    if (reader.version > kVersion)
        return Fail(Code::VersionMismatch, "the saved world has version {}, and this engine reads up to {}",
                    reader.version, kVersion);
    XG_TRY(reader.ReadAll(kRecord, changes));
    if (changes.empty()) return Fail(Code::InvalidData, "the saved world is malformed");
    return changes;
}

struct ChangesSection {
    Game& game;
    /// For a program that restores a save as a plain snapshot.
    std::unique_ptr<WorldLoad> own;

    static void Capture(const SnapshotWriter&) {}

    Result<> Prepare(const SnapshotReader& reader) {
        own.reset();
        if (game.waitingLoad) return {};
        XG_TRY_ASSIGN(Array<uint8_t> changes, ReadChanges(reader));
        if (changes.empty()) return {};
        own = std::make_unique<WorldLoad>(game);
        return Check(own->Plan(std::move(changes), false));
    }

    Code Commit(const SnapshotReader&) {
        if (WorldLoad* waiting = std::exchange(game.waitingLoad, nullptr)) return waiting->Commit();
        const std::unique_ptr<WorldLoad> load = std::move(own);
        if (!load) return Code::Ok;
        XG_TRY(load->Commit());
        PatchReport report;
        load->AddTo(report);
        for (const String& line : report.leftOut) LogWarning("left out: {}", line);
        return Code::Ok;
    }
};

} // namespace

Code AddChangesSection(Game& game) {
    const SnapshotSection section = MakeSection(kSection, kVersion, ChangesSection{game});
    return xg_snapshotter_add_optional(game.snapshotter.Id(), &section, [](const void*) { return true; });
}

Result<Array<uint8_t>> EncodeWithChanges(const Snapshot& snapshot, Bytes changes) {
    const RecordDef record{kRecord, DescOf<uint8_t>(), changes.data(), changes.size(), {}, RecordRole::Internal};
    return internal::EncodeReplacing(snapshot, kWorldSection, {kSection, kVersion, record});
}

Result<Array<uint8_t>> ChangesIn(const Snapshot& snapshot) {
    return ReadChanges(internal::ReaderOf(snapshot, kSection));
}

} // namespace xg::runtime
