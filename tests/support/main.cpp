#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "after_all.h"

#include <xg/platform/system.h>

#include <cstdio>
#include <vector>

namespace {
bool skipped = false;
std::vector<void (*)()> releases;
} // namespace

namespace test {
void AfterAllTests(void (*release)()) { releases.push_back(release); }

void NoteSkip(const char* reason) {
    std::printf("SKIPPED: %s\n", reason);
    skipped = true;
}
} // namespace test

int main(int argc, char** argv) {
    constexpr int kSkipStatus = 77;
    xg::SetEnvironment("XGE_NO_DIALOGS", "1"); // for the games that tests start
    const int status = doctest::Context(argc, argv).run();
    for (const auto release : releases) release();
    return status == 0 && skipped ? kSkipStatus : status;
}
