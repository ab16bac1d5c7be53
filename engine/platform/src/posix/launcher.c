// The program of a game that was exported for Linux. It links to no C++ library, so that it can choose one.
//
// A process has one libstdc++ and one libgcc, and the player's graphics driver may need later ones than the game ships.
// Each release has all that the earlier ones had. So this loads the newest of each, and then runs lib/xge/player.so.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *begin, *end;
} Mapping;

typedef struct {
    const char* name;
    /// What the names of its versions start with, such as GLIBCXX_ in GLIBCXX_3.4.33.
    const char* prefix;
    unsigned long newest;
    char path[PATH_MAX];
} Choice;

/// Empty if the file cannot be read.
static Mapping Map(const char* path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return (Mapping){0};
    struct stat info;
    const char* bytes = fstat(file, &info) == 0 ? mmap(NULL, info.st_size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    return bytes == MAP_FAILED ? (Mapping){0} : (Mapping){bytes, bytes + info.st_size};
}

static void Unmap(Mapping file) {
    if (file.begin) munmap((void*)file.begin, file.end - file.begin);
}

/// The highest version that the library names, as one number. Zero if it is no library for this machine.
static unsigned long VersionOf(Mapping file, const char* prefix) {
    const Elf64_Ehdr* header = (const Elf64_Ehdr*)file.begin;
    if (file.end - file.begin < (long)sizeof *header) return 0;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_X86_64) return 0;

    const size_t length = strlen(prefix);
    unsigned long highest = 0;
    for (const char* at = file.begin; (at = memmem(at, file.end - at, prefix, length));) {
        at += length;
        char text[16] = "";
        memcpy(text, at, file.end - at < 15 ? file.end - at : 15);
        unsigned parts[3] = {0};
        if (sscanf(text, "%4u.%4u.%4u", &parts[0], &parts[1], &parts[2]) < 2) continue;
        const unsigned long version = (parts[0] * 10000ul + parts[1]) * 10000 + parts[2];
        if (version > highest) highest = version;
    }
    return highest;
}

static void Consider(Choice* choice, const char* path) {
    const Mapping file = Map(path);
    const unsigned long version = VersionOf(file, choice->prefix);
    Unmap(file);
    if (version <= choice->newest) return;
    choice->newest = version;
    snprintf(choice->path, sizeof choice->path, "%s", path);
}

/// The loader's cache holds the whole path of each of the system's libraries, wherever they lie.
static void ConsiderCached(Choice* choice) {
    const Mapping cache = Map("/etc/ld.so.cache");
    if (!cache.begin) return;
    char ending[32];
    const size_t length = snprintf(ending, sizeof ending, "/%s", choice->name) + 1;
    for (const char* at = cache.begin; (at = memmem(at, cache.end - at, ending, length)); at += length) {
        const char* before = memrchr(cache.begin, 0, at - cache.begin);
        if (before && before[1] == '/') Consider(choice, before + 1);
    }
    Unmap(cache);
}

/// Whatever asks for this library later gets the one that is loaded. If none is, the usual search finds the game's.
static void LoadNewest(const char* name, const char* prefix, const Dl_serinfo* folders) {
    Choice choice = {.name = name, .prefix = prefix};
    for (unsigned index = 0; index < folders->dls_cnt; ++index) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folders->dls_serpath[index].dls_name, name);
        Consider(&choice, path);
    }
    ConsiderCached(&choice);
    if (choice.newest > 0) dlopen(choice.path, RTLD_LAZY | RTLD_GLOBAL);
}

/// Those of LD_LIBRARY_PATH, then the game's own lib folder, then the system's.
static Dl_serinfo* SearchFolders(void) {
    void* self = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    if (dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0) return NULL;
    Dl_serinfo* folders = malloc(size.dls_size);
    if (!folders) return NULL;
    *folders = size;
    if (dlinfo(self, RTLD_DI_SERINFO, folders) == 0) return folders;
    free(folders);
    return NULL;
}

/// Null if it is in none of the folders, or does not load.
static void* LoadPlayer(const Dl_serinfo* folders) {
    for (unsigned index = 0; index < folders->dls_cnt; ++index) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/xge/player.so", folders->dls_serpath[index].dls_name);
        // Global, because a game's C# calls the engine without linking to it.
        if (access(path, F_OK) == 0) return dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    }
    return NULL;
}

int main(int argc, char** argv) {
    Dl_serinfo* folders = SearchFolders();
    void* player = NULL;
    if (folders) {
        LoadNewest("libgcc_s.so.1", "GCC_", folders);
        LoadNewest("libstdc++.so.6", "GLIBCXX_", folders);
        dlerror(); // forgets their failures
        player = LoadPlayer(folders);
        free(folders);
    }
    int (*const play)(int, char**) = player ? (int (*)(int, char**))dlsym(player, "main") : NULL;
    if (play) return play(argc, argv);
    const char* cause = dlerror();
    fprintf(stderr, "game: cannot start: %s\n", cause ? cause : "lib/xge/player.so is missing");
    return 1;
}
