#include "posix.h"

#include <xg/platform/path.h>
#include <xg/platform/termination.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>

using namespace xg;

namespace {

constexpr uint64_t kSecond = 1'000'000'000;
constexpr size_t kMaxThreadName = 15;
std::atomic<bool> interrupted, defersTermination, isTerminating;

std::string XdgFolder(StringView variable, StringView inHome) {
    if (const String chosen = GetEnvironment(variable); IsAbsolutePath(chosen)) return JoinPath(chosen, "xge").c_str();
    const String home = GetEnvironment("HOME");
    if (home.empty()) return Format("{}/xge-{}/{}", os::UserFolder(KnownFolder::Temporary), getuid(), inHome).c_str();
    return Format("{}/{}/xge", home, inHome).c_str();
}

} // namespace

uint64_t xg_clock_nanoseconds() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<uint64_t>(now.tv_sec) * kSecond + static_cast<uint64_t>(now.tv_nsec);
}

void xg_thread_sleep(uint64_t nanoseconds) {
    timespec left{static_cast<time_t>(nanoseconds / kSecond), static_cast<long>(nanoseconds % kSecond)};
    os::Retry([&] { return nanosleep(&left, &left); });
}

void xg_thread_set_name(StringView name) {
    pthread_setname_np(pthread_self(), String(name.Slice(0, kMaxThreadName)).c_str());
}

void xg_thread_name(String* name) {
    char text[kMaxThreadName + 1] = {};
    pthread_getname_np(pthread_self(), text, sizeof(text));
    *name = static_cast<const char*>(text);
}

uint32_t xg_system_core_count() {
    cpu_set_t allowed;
    const long count =
        sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? static_cast<uint32_t>(count) : 1;
}

uint64_t xg_system_resident_bytes() {
    const Result<String> sizes = ReadTextFile("/proc/self/statm");
    unsigned long long pages = 0;
    if (!sizes || std::sscanf(sizes->c_str(), "%*u %llu", &pages) != 1) return 0;
    return pages * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
}

void xg_system_program_path(String* path) { *path = StringView(os::FollowLinks("/proc/self/exe")); }

void xg_system_arguments(int argc, const char* const* argv, Array<String>* arguments) {
    arguments->Clear();
    for (int index = 1; index < argc; ++index) arguments->Push(argv[index]);
}

void xg_environment_get(StringView name, String* value) { *value = std::getenv(String(name).c_str()); }

void xg_environment_set(StringView name, StringView value) {
    if (value.empty())
        unsetenv(String(name).c_str());
    else
        setenv(String(name).c_str(), String(value).c_str(), 1);
}

void xg_interrupt_catch() {
    struct sigaction action = {};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = SA_RESTART | SA_RESETHAND;
    sigaction(SIGINT, &action, nullptr);
    if (defersTermination) {
        action.sa_flags = SA_RESTART;
        action.sa_handler = [](int) {
            if (!isTerminating.exchange(true)) return;
            interrupted = true;
            signal(SIGTERM, SIG_DFL);
        };
    }
    sigaction(SIGTERM, &action, nullptr);
}

void xg_termination_defer() {
    defersTermination = true;
    xg_interrupt_catch();
}

bool xg_termination_requested() { return isTerminating; }

bool xg_interrupt_requested() { return interrupted; }

namespace xg::os {

uint32_t ProcessNumber() { return static_cast<uint32_t>(getpid()); }

std::string WorkingFolder() {
    char path[PATH_MAX];
    return getcwd(path, sizeof(path)) ? path : "/";
}

std::string EnginePath() {
    Dl_info info;
    link_map* object = nullptr;
    dladdr1(&interrupted, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    const bool inLibrary = object && object->l_name[0] != 0; // the program's own entry has no name
    return inLibrary ? FollowLinks(object->l_name) : ProgramPath().c_str();
}

std::string UserFolder(KnownFolder folder) {
    if (folder == KnownFolder::Cache) return XdgFolder("XDG_CACHE_HOME", ".cache");
    if (folder == KnownFolder::Data) return XdgFolder("XDG_DATA_HOME", ".local/share");
    const String chosen = GetEnvironment("TMPDIR");
    return chosen.empty() ? "/tmp" : chosen.c_str();
}

std::vector<std::string> Environment() {
    std::vector<std::string> variables;
    for (char** variable = environ; variable && *variable; ++variable) variables.emplace_back(*variable);
    return variables;
}

} // namespace xg::os
