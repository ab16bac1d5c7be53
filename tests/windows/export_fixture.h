// A maker who has only an installation, and a player on Windows.
#pragma once

#include "../projects/project.h"

#include <xg/platform.h>

namespace exports {

using Words = std::vector<std::string>;
Words operator+(Words first, const Words& second);

/// Installed once, and then moved.
const std::string& Prefix();
bool Holds(const std::string& text, const std::string& part);

struct Shipment {
    /// With nothing on the PATH unless `withCompilers`.
    test::Run Xge(const Words& words, bool withCompilers = false) const;
    /// Exports into `game`, and checks its DLLs and licences.
    void Export(const std::string& project, bool withCompilers = false) const;
    xg::Process Start(const Words& options, const Words& environment = {}) const;
    test::Run Play(const Words& options, const Words& environment = {}) const;
    /// The files in the player's folder whose names end so.
    Words UsersFiles(const std::string& ending) const;
    double Megabytes() const;

    test::TempDir home;
    /// Its last part is one that the engine gives a meaning to in an installation.
    const std::string game = home / "Mes jeux (été) 游戏/bin";
    const std::string user = home / "Zoë Ж 李";
};

inline const Words kUnseen = {"--headless", "--renderer", "none"};

} // namespace exports
