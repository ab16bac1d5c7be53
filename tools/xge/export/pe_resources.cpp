#include "pe_resources.h"

#include "little_endian.h"

#include <xg/base/utf8.h>

#include <algorithm>
#include <map>

namespace xg::tool {
namespace {

enum class Type : uint32_t { Icon = 3, IconGroup = 14, Version = 16, Manifest = 24 };
/// Those of one type are numbered from 1.
using Resources = std::map<Type, std::vector<std::string>>;

constexpr uint16_t kEnglish = 0x409, kUtf16 = 1200;
constexpr size_t kMaxTextBytes = 1024;

/// It asks for no administrator's rights, UTF-8 in every function that takes narrow text, and unscaled pixels on each
/// monitor. The long number stands for Windows 10 and 11.
constexpr StringView kManifest = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <trustInfo xmlns="urn:schemas-microsoft-com:asm.v3">
    <security>
      <requestedPrivileges><requestedExecutionLevel level="asInvoker" uiAccess="false"/></requestedPrivileges>
    </security>
  </trustInfo>
  <compatibility xmlns="urn:schemas-microsoft-com:compatibility.v1">
    <application><supportedOS Id="{8e0f7a12-bfb3-4fe8-b9a5-48fd50a15a9a}"/></application>
  </compatibility>
  <application xmlns="urn:schemas-microsoft-com:asm.v3">
    <windowsSettings>
      <activeCodePage xmlns="http://schemas.microsoft.com/SMI/2019/WindowsSettings">UTF-8</activeCodePage>
      <dpiAware xmlns="http://schemas.microsoft.com/SMI/2005/WindowsSettings">true/pm</dpiAware>
      <dpiAwareness xmlns="http://schemas.microsoft.com/SMI/2016/WindowsSettings">PerMonitorV2, PerMonitor</dpiAwareness>
      <longPathAware xmlns="http://schemas.microsoft.com/SMI/2016/WindowsSettings">true</longPathAware>
    </windowsSettings>
  </application>
</assembly>
)";

/// With a zero at its end. A byte that is not UTF-8 becomes the replacement character.
std::string Utf16(StringView text) {
    std::string units;
    while (!text.empty()) {
        const size_t size = FirstCharacterSize(text);
        uint32_t point = size == 0 ? 0xFFFD : static_cast<uint8_t>(text[0]) & (size == 1 ? 0x7Fu : 0x7Fu >> size);
        for (size_t at = 1; at < size; ++at) point = point << 6 | (text[at] & 0x3F);
        if (point < 0x10000) {
            AppendAs<uint16_t>(units, point);
        } else {
            AppendAs<uint16_t>(units, 0xD800 + ((point - 0x10000) >> 10), 0xDC00 + (point & 0x3FF));
        }
        text = text.Slice(std::max<size_t>(size, 1));
    }
    AppendAs<uint16_t>(units, 0);
    return units;
}

enum class Holds : uint16_t { Numbers, Text };

/// A version resource is a tree of these.
std::string Block(StringView key, Holds holds, const std::string& value,
                  const std::vector<std::string>& children = {}) {
    std::string rest;
    AppendAs<uint16_t>(rest, 0, holds == Holds::Text ? value.size() / 2 : value.size(), holds);
    rest += Utf16(key);
    PadTo(rest, 4);
    rest += value;
    for (const std::string& child : children) {
        PadTo(rest, 4);
        rest += child;
    }
    std::string length;
    AppendAs<uint16_t>(length, rest.size());
    return rest.replace(0, length.size(), length);
}

std::string VersionOf(const GameDetails& game, StringView programName) {
    constexpr uint32_t kSignature = 0xFEEF04BD, kFormat = 0x10000, kAllFlags = 0x3F, kWindows = 0x40004, kProgram = 1;
    const auto [first, second, third, fourth] = game.versionNumbers;
    std::string numbers;
    AppendAs<uint32_t>(numbers, kSignature, kFormat);
    AppendAs<uint16_t>(numbers, second, first, fourth, third); // the file's
    AppendAs<uint16_t>(numbers, second, first, fourth, third); // the product's
    AppendAs<uint32_t>(numbers, kAllFlags, 0, kWindows, kProgram, 0, 0, 0);

    std::vector<std::string> texts;
    const auto add = [&](StringView key, StringView text) {
        if (!text.empty()) texts.push_back(Block(key, Holds::Text, Utf16(TruncateUtf8(text, kMaxTextBytes))));
    };
    add("CompanyName", game.author);
    add("FileDescription", game.name); // what Task Manager shows
    add("FileVersion", game.version);
    add("OriginalFilename", programName);
    add("ProductName", game.name);
    add("ProductVersion", game.version);

    std::string language;
    AppendAs<uint16_t>(language, kEnglish, kUtf16);
    return Block("VS_VERSION_INFO", Holds::Numbers, numbers,
                 {Block("StringFileInfo", Holds::Text, "", {Block("040904B0", Holds::Text, "", texts)}),
                  Block("VarFileInfo", Holds::Text, "", {Block("Translation", Holds::Numbers, language)})});
}

void AddIcon(Resources& resources, const std::vector<IconPicture>& pictures) {
    if (pictures.empty()) return;
    std::string group;
    AppendAs<uint16_t>(group, 0, 1, pictures.size());
    for (const IconPicture& picture : pictures) {
        resources[Type::Icon].push_back(picture.contents);
        group += picture.description;
        AppendAs<uint16_t>(group, resources[Type::Icon].size());
    }
    resources[Type::IconGroup] = {group};
}

/// A folder of types leads to folders of numbers, each of those to a folder of one language, and that to a record of
/// where the contents lie.
std::string LayOut(const Resources& resources, uint32_t address) {
    constexpr size_t kFolderSize = 16, kEntrySize = 8, kRecordSize = 16;
    constexpr uint32_t kLeadsToFolder = 0x80000000;
    const auto openFolder = [](std::string& bytes, size_t entries) {
        AppendAs<uint32_t>(bytes, 0, 0, 0);
        AppendAs<uint16_t>(bytes, 0, entries);
    };
    size_t count = 0;
    for (const auto& [type, items] : resources) count += items.size();
    const size_t numbersStart = kFolderSize + resources.size() * kEntrySize;
    const size_t languagesStart = numbersStart + resources.size() * kFolderSize + count * kEntrySize;
    const size_t recordsStart = languagesStart + count * (kFolderSize + kEntrySize);
    const size_t contentsStart = recordsStart + count * kRecordSize;

    std::string types, numbers, languages, records, contents;
    openFolder(types, resources.size());
    for (const auto& [type, items] : resources) {
        AppendAs<uint32_t>(types, type, kLeadsToFolder | (numbersStart + numbers.size()));
        openFolder(numbers, items.size());
        for (size_t index = 0; index < items.size(); ++index) {
            AppendAs<uint32_t>(numbers, index + 1, kLeadsToFolder | (languagesStart + languages.size()));
            openFolder(languages, 1);
            AppendAs<uint32_t>(languages, kEnglish, recordsStart + records.size());
            AppendAs<uint32_t>(records, address + contentsStart + contents.size(), items[index].size(), 0, 0);
            contents += items[index];
            PadTo(contents, 8);
        }
    }
    return types + numbers + languages + records + contents;
}

} // namespace

std::string LayOutResources(const GameDetails& game, StringView programName, uint32_t address) {
    Resources resources;
    resources[Type::Version] = {VersionOf(game, programName)};
    resources[Type::Manifest] = {std::string(kManifest)};
    AddIcon(resources, game.icon);
    return LayOut(resources, address);
}

} // namespace xg::tool
