#include "test.h"

#include <xg/platform/file_lock.h>

using namespace xg;

TEST_CASE("a lock has one exclusive holder or many shared ones, until they let go") {
    const test::TempDir folder;
    const std::string path = folder / "lock é";
    {
        const FileLock only = UNWRAP(FileLock::TryTake(path));
        CHECK_ERROR(FileLock::TryTake(path), Code::InvalidState, "lock é: it is in use");
        CHECK_ERROR(FileLock::TryTake(path, LockMode::Shared), Code::InvalidState, "in use");
    }
    {
        const FileLock first = UNWRAP(FileLock::TryTake(path, LockMode::Shared));
        const FileLock second = UNWRAP(FileLock::TryTake(path, LockMode::Shared));
        CHECK_ERROR(FileLock::TryTake(path), Code::InvalidState, "in use");
    }
    REQUIRE_OK(FileLock::TryTake(path));
    CHECK_ERROR(FileLock::TryTake(folder / "absent/lock"), Code::NotFound, "absent/lock");
}
