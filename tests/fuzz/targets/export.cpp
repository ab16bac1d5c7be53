#include "fuzz.h"

#include <export/glibc.h>
#include <export/includes.h>
#include <export/literals.h>

namespace fuzz {

void FuzzExport(Bytes input) {
    const StringView text = AsText(input);
    for (const tool::Syntax syntax : {tool::Syntax::C, tool::Syntax::Lua})
        tool::ForEachLiteral(text, syntax, [&](StringView literal, size_t offset) {
            XG_ASSERT(offset < text.size(), "a string starts outside its file");
            Touch(AsBytes(literal));
        });
    (void)tool::MatchesPattern(text.Slice(0, 64), text.Slice(64, 256));

    const String library = Format("\177ELF\2\1{}", text.Slice(text.StartsWith("\177ELF\2\1") ? 6 : 0));
    if (Result<tool::ElfFile> file = tool::ElfFile::Read(Scratch("library.so", AsBytes(library)))) {
        (void)tool::FitToGlibc(*file, "library.so", tool::kOldestGlibc);
        file->DropFoldersOfNeeded();
        (void)file->SearchFolders();
    }
}

} // namespace fuzz
