#pragma once

#include "programs.h"

#include <xg/platform.h>

inline const test::RunOptions kNoToolchain{
    .environment = {"XGE_TOOLCHAIN", "CMAKE_PREFIX_PATH", "LD_LIBRARY_PATH", "CXX"}};

inline std::string Succeed(const std::vector<std::string>& arguments) {
    const test::Run run = test::RunProgram(arguments, kNoToolchain);
    REQUIRE_STATUS(run, 0);
    return run.out;
}

/// Installed once, then moved to a name with a space, as a user might.
inline const std::string& Prefix() {
    static const test::TempDir folder;
    static const std::string prefix = folder / "moved é sdk";
    if (!xg::IsFolder(prefix)) {
        Succeed({XGE_CMAKE, "--install", test::BuildDir(), "--prefix", folder / "first"});
        REQUIRE_OK(xg::RenamePath(folder / "first", prefix));
    }
    return prefix;
}

/// The toolchain has a whole glibc 2.28, whose loader can start a program as an old system would.
inline std::string OldestLibraries() {
    return xg::JoinPath(xg::ParentPath(xg::ParentPath(XGE_CXX)), "x86_64-conda-linux-gnu/sysroot/lib64").c_str();
}
inline std::string OldestLoader() { return OldestLibraries() + "/ld-linux-x86-64.so.2"; }
