#include "fuzz.h"

#include <export/pe_file.h>
#include <export/pe_resources.h>
#include <export/windows_names.h>

namespace fuzz {

void FuzzWindows(Bytes input) {
    const StringView text = AsText(input);
    (void)tool::CheckWindowsPaths({String(text.Slice(0, 40)), String(text.Slice(40, 40))});

    tool::GameDetails game{.name = text.Slice(0, 2000)};
    if (text.StartsWith(StringView("\0\0\1\0", 4)))
        if (auto icon = tool::ReadIcon(Scratch("icon.ico", input))) game.icon = std::move(*icon);
    const auto layOut = [&](uint32_t address) { return tool::LayOutResources(game, "game.exe", address); };
    (void)layOut(0x1000);

    Result<tool::PeFile> file = tool::PeFile::Parse(text, "game.exe");
    if (!file) return;
    (void)file->Imports();
    (void)file->Exports();
    file->Strip();
    XG_ASSERT(file->Contents().size() <= text.size(), "stripping made a file larger");
    (void)file->SetResources(layOut);
    (void)file->Imports();
}

} // namespace fuzz
