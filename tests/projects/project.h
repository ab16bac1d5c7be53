#pragma once

#include "programs.h"

#include <algorithm>

namespace test {

inline std::string Spinner() { return SourceDir() + "/tests/projects/spinner"; }

/// The value of a key in a report, without quotes.
inline std::string ValueIn(const std::string& json, const std::string& key) {
    const size_t found = json.find('"' + key + "\": ");
    REQUIRE_MESSAGE(found != std::string::npos, key, " is not in ", json);
    const size_t start = json.find_first_not_of('"', found + key.size() + 4);
    return json.substr(start, json.find_first_of("\",}\n", start) - start);
}

/// Waits until the program has logged the text.
inline void AwaitLog(xg::Process& process, xg::StringView text) {
    for (int tries = 0; tries < 6000; ++tries) {
        const xg::ProcessResult so = UNWRAP(process.Wait(0.05));
        if (so.errors.View().Contains(text)) return;
        REQUIRE_MESSAGE(!so.finished, so.errors);
    }
    FAIL("it never logged ", text);
}

/// The port that the server says it has.
inline std::string AwaitAddress(xg::Process& server) {
    const std::string before = "listening on 127.0.0.1 port ";
    AwaitLog(server, before);
    const std::string log = UNWRAP(server.Wait(0.05)).errors.c_str();
    return "127.0.0.1:" + std::to_string(std::stoi(log.substr(log.find(before) + before.size())));
}

inline void CheckOneLine(const Run& run, const std::string& expected) {
    CHECK_STATUS(run, 1);
    CHECK_MESSAGE(run.Said(expected), run.err);
    CHECK_MESSAGE(std::count(run.err.begin(), run.err.end(), '\n') == 1, run.err);
}

} // namespace test
