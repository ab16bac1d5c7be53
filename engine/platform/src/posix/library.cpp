#include "posix.h"

#include <platform/internal/images.h>

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

namespace xg::os {
namespace {

/// The system's loader maps a file that was cut short without complaint, and dies on touching the missing part.
bool IsTruncated(Bytes file) {
    ElfW(Ehdr) header;
    if (file.size() < sizeof(header)) return false;
    std::memcpy(&header, file.data(), sizeof(header));
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return false;
    for (size_t index = 0; index < header.e_phnum; ++index) {
        ElfW(Phdr) segment;
        const Bytes stored = file.Slice(header.e_phoff).Slice(index * sizeof(segment));
        if (stored.size() < sizeof(segment)) return true;
        std::memcpy(&segment, stored.data(), sizeof(segment));
        if (file.Slice(segment.p_offset).size() < segment.p_filesz) return true;
    }
    return false;
}

} // namespace

Result<void*> OpenLibrary(const std::string& nameOrPath) {
    const bool isPath = nameOrPath.find('/') != std::string::npos;
    if (isPath) {
        const Result<MappedFile> file = MappedFile::Open(nameOrPath);
        if (file && IsTruncated(file->Contents())) return Fail(Code::InvalidData, "the file is cut short");
    }
    if (void* library = dlopen(nameOrPath.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
    StringView cause = dlerror();
    if (cause.StartsWith(nameOrPath + ": ")) cause = cause.Slice(nameOrPath.size() + 2);
    return Error{isPath && IsFile(nameOrPath) ? Code::InvalidData : Code::NotFound, cause};
}

void* FindSymbol(void* library, const char* name) { return dlsym(library, name); }

void CloseLibrary(void* library) { dlclose(library); }

Image ImageAround(const void* address) {
    struct Search {
        const void* address;
        Image found;
    } search{address};
    const auto examine = [](dl_phdr_info* library, size_t, void* user) {
        Image image{UINTPTR_MAX, 0};
        for (const ElfW(Phdr) & segment : Span<const ElfW(Phdr)>(library->dlpi_phdr, library->dlpi_phnum)) {
            if (segment.p_type != PT_LOAD) continue;
            image.begin = std::min<uintptr_t>(image.begin, library->dlpi_addr + segment.p_vaddr);
            image.end = std::max<uintptr_t>(image.end, library->dlpi_addr + segment.p_vaddr + segment.p_memsz);
        }
        auto& [wanted, found] = *static_cast<Search*>(user);
        if (image.end == 0 || !image.Holds(wanted)) return 0;
        found = image;
        return 1;
    };
    dl_iterate_phdr(examine, &search);
    return search.found;
}

} // namespace xg::os
