// What every test includes: doctest, and the helpers that suites share.
#pragma once

#include <doctest/doctest.h>
#include <xg/base/log.h>
#include <xg/base/result.h>

#include <cstdint>
#include <string>
#include <vector>

/// Ends the test case, and makes ctest show its file as skipped.
#define SKIP(reason) return ::test::NoteSkip(reason)

/// Stops the test case with the error's message unless the Result is a success.
#define REQUIRE_OK(...) ::test::RequireOk(__VA_ARGS__, __FILE__, __LINE__)

/// The value of a Result that must be a success.
#define UNWRAP(...) ::test::Unwrap(__VA_ARGS__, __FILE__, __LINE__)

/// Checks that the Result failed with this code and a message that contains the text.
#define CHECK_ERROR(result, code, text) ::test::CheckError(result, code, text, __FILE__, __LINE__)

namespace test {

void NoteSkip(const char* reason);
void RequireOk(const xg::ResultBase& result, const char* file, int line);
void CheckError(const xg::ResultBase& result, xg::Code code, xg::StringView text, const char* file, int line);

template <class T>
T Unwrap(xg::Result<T> result, const char* file, int line) {
    RequireOk(result, file, line);
    return std::move(*result);
}

std::string SourceDir();
std::string BuildDir();
/// The folder named by XGE_TEST_CORPUS; empty when it is unset, and the test should SKIP.
std::string CorpusDir();
/// The same for XGE_TEST_MORE_FILES: maps, FBX characters, navigation levels and compressed models.
std::string MoreFilesDir();

std::string ReadFile(const std::string& path);

/// A new empty folder, removed with its contents at the end of the scope.
class TempDir {
public:
    TempDir();
    ~TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;

    const std::string& Path() const { return path; }
    std::string operator/(const std::string& name) const { return path + "/" + name; }
    /// Makes parent folders too. Returns the file's path.
    std::string Write(const std::string& name, const std::string& contents) const;

private:
    std::string path;
};

/// Collects the log, in place of printing it, until the end of the scope.
class LogCapture {
public:
    LogCapture();
    ~LogCapture();
    LogCapture(const LogCapture&) = delete;
    LogCapture& operator=(const LogCapture&) = delete;

    bool Contains(xg::StringView text) const;
    std::vector<std::string> lines;
};

/// How often libxge, a module or the test has called operator new, on any thread.
uint64_t AllocationCount();

} // namespace test

namespace xg {
inline doctest::String toString(StringView text) { return {text.data(), static_cast<unsigned>(text.size())}; }
inline doctest::String toString(const String& text) { return text.c_str(); }
} // namespace xg
