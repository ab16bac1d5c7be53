#include "test.h"

#include <xg/platform.h>
#include <xg/platform/build_cache.h>
#include <xg/platform/file_lock.h>

#include <filesystem>

using namespace xg;

namespace {

struct Builds {
    test::TempDir cache;
    ~Builds() { SetEnvironment("XGE_CACHE_MEGABYTES", ""); }

    void Write(const std::string& file, int daysAgo, size_t bytes = 0) const {
        cache.Write(file, std::string(bytes, 'x'));
        const auto then = std::filesystem::file_time_type::clock::now() - std::chrono::days(daysAgo);
        std::filesystem::last_write_time(cache / file, then);
    }
    /// As a process that has ended left it.
    void Leave(const std::string& name, int daysAgo, size_t bytes = 0) const {
        Write(name + "/.xge-used", daysAgo);
        Write(name + "/build/game.o", 0, bytes);
    }
    bool Has(const std::string& name) const { return PathExists(cache / name); }
};

} // namespace

TEST_CASE_FIXTURE(Builds, "build folders go after a month unused, unless they are in use or not the engine's") {
    Leave("aaaaaaaaaaaaaaa1", 31);
    Leave("aaaaaaaaaaaaaaa2", 29);
    Leave("aaaaaaaaaaaaaaa3", 90);
    const FileLock running = UNWRAP(FileLock::TryTake(cache / "aaaaaaaaaaaaaaa3/.xge-used", LockMode::Shared));
    for (const char* file : {"aaaaaaaaaaaaaaa4/lock", "aaaaaaaaaaaaaaa4/managed.stamp"}) Write(file, 90); // of 0.1
    const char* others[] = {"aaaaaaaaaaaaaaa5/notes", "aaaaaaaaaaaaaaa6", "2048/lock", "2048/stamp", "mine/.xge-used"};
    for (const char* file : others) Write(file, 90);
#if !XG_WINDOWS
    std::filesystem::create_symlink(cache / "mine", cache / "aaaaaaaaaaaaaaa1/project");
    std::filesystem::create_symlink(cache / "mine", cache / "aaaaaaaaaaaaaaa7");
#endif

    UseBuildFolder(cache / "bbbbbbbbbbbbbbbb");
    CHECK_FALSE(Has("aaaaaaaaaaaaaaa1"));
    CHECK(Has("aaaaaaaaaaaaaaa2/build/game.o"));
    CHECK(Has("aaaaaaaaaaaaaaa3/build/game.o"));
    CHECK_FALSE(Has("aaaaaaaaaaaaaaa4"));
    for (const char* file : others) CHECK_MESSAGE(Has(file), file);
    CHECK_ERROR(FileLock::TryTake(cache / "bbbbbbbbbbbbbbbb/.xge-used"), Code::InvalidState, "in use");

    // Using a folder again reads no other, until a day has passed.
    Leave("aaaaaaaaaaaaaaa1", 31);
    UseBuildFolder(cache / "bbbbbbbbbbbbbbbb");
    CHECK(Has("aaaaaaaaaaaaaaa1"));
    Write(".xge-trimmed", 2);
    UseBuildFolder(cache / "bbbbbbbbbbbbbbbb");
    CHECK_FALSE(Has("aaaaaaaaaaaaaaa1"));
}

TEST_CASE_FIXTURE(Builds, "past the size, the least recently used build folders go") {
    SetEnvironment("XGE_CACHE_MEGABYTES", "1");
    Leave("aaaaaaaaaaaaaaa1", 2, 400'000);
    Leave("aaaaaaaaaaaaaaa2", 3, 400'000);
    Leave("aaaaaaaaaaaaaaa3", 1, 400'000);
    Leave("aaaaaaaaaaaaaaa4", 9, 400'000);
    UseBuildFolder(cache / "aaaaaaaaaaaaaaa4");
    CHECK_FALSE(Has("aaaaaaaaaaaaaaa1"));
    CHECK_FALSE(Has("aaaaaaaaaaaaaaa2"));
    CHECK(Has("aaaaaaaaaaaaaaa3"));
    CHECK(Has("aaaaaaaaaaaaaaa4"));
}
