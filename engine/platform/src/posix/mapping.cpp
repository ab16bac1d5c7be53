#include "posix.h"

#include <platform/internal/mapped_pages.h>

#include <fcntl.h>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <sys/stat.h>

namespace xg {
namespace {

/// Dropping the pages of anything but a file would lose what they hold.
struct MappedRanges {
    std::mutex mutex;
    std::map<uintptr_t, uintptr_t> startsByEnd;
};

/// Never destroyed, since files are still unmapped as the program ends.
MappedRanges& GetMappedRanges() {
    static MappedRanges& ranges = *new MappedRanges;
    return ranges;
}

uintptr_t AddressOf(const uint8_t* byte) { return reinterpret_cast<uintptr_t>(byte); }

} // namespace

Result<Bytes> os::Map(const std::string& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status;
    if (!file || fstat(file.Get(), &status) != 0) return SystemError();
    const auto size = static_cast<size_t>(status.st_size);
    if (size == 0) return Bytes();
    const void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.Get(), 0);
    if (memory == MAP_FAILED) return SystemError();
    const Bytes contents(static_cast<const uint8_t*>(memory), size);
    MappedRanges& ranges = GetMappedRanges();
    const std::lock_guard lock(ranges.mutex);
    ranges.startsByEnd[AddressOf(contents.end())] = AddressOf(contents.begin());
    return contents;
}

void os::Unmap(Bytes contents) {
    if (contents.empty()) return;
    MappedRanges& ranges = GetMappedRanges();
    const std::lock_guard lock(ranges.mutex);
    ranges.startsByEnd.erase(AddressOf(contents.end()));
    munmap(const_cast<uint8_t*>(contents.data()), contents.size());
}

void internal::ReleaseMappedPages(Bytes part) {
    MappedRanges& ranges = GetMappedRanges();
    const std::lock_guard lock(ranges.mutex);
    const auto range = ranges.startsByEnd.lower_bound(AddressOf(part.end()));
    if (part.empty() || range == ranges.startsByEnd.end() || range->second > AddressOf(part.begin())) return;
    const size_t intoPage = AddressOf(part.begin()) % static_cast<size_t>(sysconf(_SC_PAGESIZE));
    madvise(const_cast<uint8_t*>(part.data() - intoPage), part.size() + intoPage, MADV_DONTNEED);
}

} // namespace xg
