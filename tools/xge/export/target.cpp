#include "target.h"

#include <xg/platform/file.h>
#include <xg/platform/path.h>

namespace xg::tool {

Result<> Target::AddInstalledModule(StringView name) {
    const String stem = Format("libxge_{}", name);
    const String source = Format("{}/lib/xge/{}{}", traits.engineFolder, stem, traits.libraryExtension);
    if (!IsFile(source))
        return Fail(Code::NotFound, "the module or plugin {} has not been built for {}: there is no {}", name,
                    traits.name, source);
    return AddModule(source, stem);
}

Result<> Target::AddBundle(StringView bundle) {
    XG_TRY_ASSIGN(const Array<String> names, ListFilesBelow(bundle));
    for (const String& name : names) {
        if (ParentPath(name) != "licenses") {
            XG_TRY(AddBundledFile(bundle, name));
            continue;
        }
        XG_TRY_ASSIGN(const String notice, ReadTextFile(JoinPath(bundle, name)));
        AddNotice(FileStem(name), notice);
    }
    return {};
}

Result<> Target::AddLooseFile(StringView source, StringView name) { return Copy(source, name); }

Result<> Target::Write(StringView name, StringView contents) {
    const String path = JoinPath(folder, name);
    if (PathExists(path)) {
        XG_TRY_ASSIGN(const MappedFile earlier, MappedFile::Open(path));
        if (AsText(earlier.Contents()) == contents) return {};
        return Fail(Code::AlreadyExists, "the export would have two files named {}", name);
    }
    written.emplace(FileName(name));
    XG_TRY(CreateFolders(ParentPath(path)));
    return WriteTextFile(path, contents);
}

Result<> Target::Copy(StringView source, StringView name) {
    XG_TRY_ASSIGN(const MappedFile file, MappedFile::Open(source));
    return Write(name, AsText(file.Contents()));
}

Result<> Target::WriteLicenses() {
    const String known = JoinPath(traits.engineFolder, "share/xge/licenses");
    XG_TRY_ASSIGN(const String index, ReadTextFile(JoinPath(known, "index.txt")));
    String used;
    for (StringView rest = index; !rest.empty();) {
        const StringView line = rest.Slice(0, rest.Find("\n")), file = line.Slice(0, line.Find(" "));
        rest = rest.Slice(line.size() + 1);
        if (!written.contains(std::string(file))) continue;
        const String notice = Format("{}.txt", line.Slice(file.size() + 1));
        XG_TRY(Copy(JoinPath(known, notice), JoinPath("licenses", notice)));
        used += Format("{}: see {}\n", file, notice);
    }
    for (const auto& [name, text] : notices) {
        XG_TRY(Write(Format("licenses/{}.txt", StringView(name)), text));
        used += Format("{}: see {}.txt\n", StringView(name), StringView(name));
    }
    return Write("licenses/index.txt", used);
}

} // namespace xg::tool
