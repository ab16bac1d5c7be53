#pragma once

#include <xg/base/result.h>

#include <vector>

namespace xg::tool {

/// A new export, built in a hidden folder so that a failure leaves the previous one as it was.
class StagedFolder {
public:
    explicit StagedFolder(StringView destination);
    StagedFolder(const StagedFolder&) = delete;
    StagedFolder& operator=(const StagedFolder&) = delete;
    ~StagedFolder();

    /// Refuses a destination that holds anything but an earlier export.
    Result<> Open();
    StringView Path() const { return staging; }
    /// The name of a folder for other work, which goes when this object does.
    String Scratch(StringView name) const;
    /// Replaces the earlier export's own files. The user's stay, under another name if they are in the way.
    Result<> Commit();

private:
    struct Move {
        String from, to;
    };

    Result<std::vector<Move>> PlanMoves() const;

    String target, work, staging;
};

} // namespace xg::tool
