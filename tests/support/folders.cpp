#include "test.h"

#include <cstdlib>
#include <xg/platform/file.h>

#include <filesystem>
#include <fstream>
#include <random>

namespace fs = std::filesystem;

namespace test {
namespace {
fs::path Native(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string FolderNamedBy(const char* variable) {
    const char* folder = std::getenv(variable);
    return folder ? folder : "";
}
} // namespace

std::string SourceDir() { return XGE_SOURCE_DIR; }
std::string BuildDir() { return XGE_BUILD_DIR; }

std::string CorpusDir() { return FolderNamedBy("XGE_TEST_CORPUS"); }
std::string MoreFilesDir() { return FolderNamedBy("XGE_TEST_MORE_FILES"); }

std::string ReadFile(const std::string& path) {
    std::ifstream file(Native(path), std::ios::binary);
    REQUIRE_MESSAGE(file.is_open(), "cannot open ", path);
    return {std::istreambuf_iterator<char>(file), {}};
}

TempDir::TempDir() {
    std::random_device random;
    do {
        path = (fs::temp_directory_path() / ("xge-test-" + std::to_string(random()))).generic_string();
    } while (!fs::create_directory(path));
}

TempDir::~TempDir() {
    (void)xg::RemovePath(path); // remove_all loops on Windows, at a file that is still open
}

std::string TempDir::Write(const std::string& name, const std::string& contents) const {
    const fs::path file = Native(*this / name);
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return *this / name;
}

} // namespace test
