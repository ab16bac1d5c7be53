// One editor's unsaved edits, kept in the user's data folder in case it is killed. Each editor locks a journal of its
// own, so one that can be locked is an orphan: its editor has ended.
#pragma once

#include <xg/platform/file_lock.h>

#include <optional>
#include <set>
#include <string>

namespace xg::editor {

struct UnsavedScene {
    std::string scene, text;
};

class Journal {
public:
    Journal() = default;
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    /// What was written stays, as an orphan.
    ~Journal();

    void Open(StringView project);

    Result<> Write(const UnsavedScene& unsaved);
    void Clear() const;
    /// Where this editor puts an unsaved scene for its game to load.
    String PlayedSceneFile() const;

    /// The newest orphan that no other editor has claimed. Until it is adopted or discarded, it stays on the disk.
    std::optional<UnsavedScene> ClaimOrphan();
    /// Makes it this editor's journal.
    void AdoptOrphan();
    void DiscardOrphan();

private:
    /// A journal's files differ only in their endings.
    struct Claim {
        String stem;
        std::optional<FileLock> lock;
    };

    Result<> LockOwn();
    static std::optional<Claim> TryClaim(const String& stem);
    static void Release(Claim& claim);

    String folder;
    Claim own, orphan;
    std::set<std::string> discarded; ///< not offered again, even if they could not be removed
};

} // namespace xg::editor
