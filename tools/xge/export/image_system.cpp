#include "image_system.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>

namespace xg::tool {
namespace {

/// Where every program for x86-64 Linux asks for the loader.
constexpr const char* kImageLoader = "lib64/ld-linux-x86-64.so.2";
/// All that an export leaves to the system, and what looking up a name loads. Not every release has each.
constexpr StringView kGlibcParts[] = {"libc.so.6",   "libm.so.6",       "libmvec.so.1",     "libdl.so.2",
                                      "librt.so.1",  "libpthread.so.0", "libresolv.so.2",   "libutil.so.1",
                                      "libanl.so.1", "libnss_dns.so.2", "libnss_files.so.2"};
/// Where Debian and Fedora, and their relatives, keep its terms.
constexpr StringView kGlibcTerms[] = {"/usr/share/doc/libc6/copyright", "/usr/share/common-licenses/LGPL-2.1",
                                      "/usr/share/licenses/glibc/LICENSES", "/usr/share/licenses/glibc/COPYING.LIB"};

/// That of the C library that this program is running with. Its loader searches there without being told to.
Result<String> FindGlibcFolder() {
    XG_TRY_ASSIGN(const String maps, ReadTextFile("/proc/self/maps"));
    for (StringView rest = maps; !rest.empty();) {
        const StringView line = rest.Slice(0, rest.Find("\n")), path = line.Slice(line.Find("/"));
        rest = rest.Slice(line.size() + 1);
        if (FileName(path) == "libc.so.6" || FileName(path).StartsWith("libc-2.")) return String(ParentPath(path));
    }
    return Fail(Code::NotFound, "an image needs a copy of glibc, and this machine's was not found");
}

String GlibcNotice() {
    String notice = "This image holds unchanged files of the GNU C Library, from the system on which it was made.\n"
                    "They are under the GNU Lesser General Public License, version 2.1 or later.\n";
    for (const StringView path : kGlibcTerms)
        if (const Result<String> terms = ReadTextFile(path)) notice += Format("\n{}", *terms);
    return notice;
}

} // namespace

Result<TarEntries> ImageSystem() {
    using Kind = TarEntry::Kind;
    XG_TRY_ASSIGN(const String glibc, FindGlibcFolder());
    const auto besideGlibc = [&](StringView name) { return std::string(JoinPath(glibc, name).View().Slice(1)); };
    TarEntries entries;
    entries[kImageLoader] = {.mode = 0755, .source = Format("/{}", kImageLoader)};
    for (const StringView part : kGlibcParts)
        if (const String source = JoinPath(glibc, part); IsFile(source))
            entries[besideGlibc(part)] = {.mode = 0755, .source = source};
    // Without /proc the loader cannot tell where a program lies, and the program then finds its player here.
    entries[besideGlibc("xge")] = {.kind = Kind::Link, .mode = 0777, .text = Format("/{}/lib/xge", kImageGameFolder)};
    entries["usr/share/licenses/glibc.txt"] = {.text = GlibcNotice()};

    entries["etc/passwd"] = {.text =
                                 Format("game:x:{}:{}::/{}:/sbin/nologin\n", kImageUser, kImageUser, kImageDataFolder)};
    entries["etc/group"] = {.text = Format("game:x:{}:\n", kImageUser)};
    entries["etc/nsswitch.conf"] = {.text = "passwd: files\ngroup: files\nhosts: files dns\n"};
    entries["tmp"] = {Kind::Folder, 01777};
    entries[std::string(kImageDataFolder)] = {Kind::Folder, 0755, kImageUser};
    for (const char* mountPoint : {"dev", "proc", "sys"}) entries[mountPoint] = {Kind::Folder, 0755};
    return entries;
}

} // namespace xg::tool
