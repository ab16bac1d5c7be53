#include "windows_names.h"

#include <xg/base/utf8.h>

#include <algorithm>
#include <map>

namespace xg::tool {
namespace {

/// Without Media Foundation, which the N editions lack.
constexpr StringView kSystemLibraries =
    " advapi32 avrt bcrypt bcryptprimitives cabinet cfgmgr32 combase comctl32 comdlg32 credui crypt32 cryptui d2d1 d3d9"
    " d3d10 d3d11 d3d12 d3dcompiler_47 dbghelp dcomp dhcpcsvc dinput8 dnsapi dsound dwmapi dwrite dxgi fontsub gdi32"
    " gdiplus glu32 hid httpapi imagehlp imm32 iphlpapi kernel32 kernelbase mmdevapi mpr msacm32 mscoree msimg32 msvcrt"
    " mswsock ncrypt netapi32 normaliz ntdll ole32 oleacc oleaut32 opengl32 pdh powrprof propsys psapi rpcrt4 secur32"
    " setupapi shcore shell32 shlwapi sspicli ucrtbase uiautomationcore urlmon user32 userenv usp10 uxtheme version"
    " windowscodecs winhttp wininet winmm wintrust winusb wldap32 ws2_32 wsock32 wtsapi32 xaudio2_8 xaudio2_9"
    " xinput1_4 xinput9_1_0 ";

/// For those of one or two bytes in UTF-8.
uint32_t SmallLetter(uint32_t point) {
    const auto isIn = [&](uint32_t first, uint32_t last) { return point >= first && point <= last; };
    if (isIn('A', 'Z') || (isIn(0xC0, 0xDE) && point != 0xD7) || isIn(0x391, 0x3AB) || isIn(0x410, 0x42F))
        return point + 0x20;
    if (isIn(0x400, 0x40F)) return point + 0x50;
    if (isIn(0x100, 0x12F) || isIn(0x132, 0x137) || isIn(0x14A, 0x177)) return point | 1;
    if (isIn(0x139, 0x148) || isIn(0x179, 0x17E)) return point + point % 2;
    return point;
}

bool IsDevice(StringView name) {
    std::string stem = FoldCase(name.Slice(0, name.Find(".")));
    stem.erase(stem.find_last_not_of(' ') + 1);
    const bool isPort =
        stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] >= '0' && stem[3] <= '9';
    return isPort || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
}

/// Empty if Windows can hold a file or folder of this name.
StringView Objection(StringView name) {
    const auto isForbidden = [](char c) {
        return static_cast<uint8_t>(c) < ' ' || StringView("<>:\"\\|?*").Contains({&c, 1});
    };
    if (!IsUtf8(name)) return "its name is not UTF-8";
    if (std::ranges::any_of(name, isForbidden))
        return "a name there holds no control character, nor any of < > : \" \\ | ? *";
    if (name.EndsWith(".") || name.EndsWith(" ")) return "a name there does not end in a dot or a space";
    return IsDevice(name) ? "that name belongs to a device there" : "";
}

} // namespace

std::string FoldCase(StringView name) {
    std::string folded;
    while (!name.empty()) {
        const size_t size = FirstCharacterSize(name);
        if (size == 1 || size == 2) {
            AppendUtf8(folded, SmallLetter(size == 1 ? name[0] : (name[0] & 0x1F) << 6 | (name[1] & 0x3F)));
        } else {
            folded += name.Slice(0, std::max<size_t>(size, 1));
        }
        name = name.Slice(std::max<size_t>(size, 1));
    }
    return folded;
}

bool IsPartOfWindows(StringView library) {
    const std::string name = FoldCase(library);
    if (name.starts_with("api-ms-win-") || name == "winspool.drv") return true;
    const StringView stem = StringView(name).Slice(0, name.size() - 4);
    return name.ends_with(".dll") && !stem.Contains(" ") && kSystemLibraries.Contains(Format(" {} ", stem));
}

Result<> CheckWindowsPaths(Span<const String> paths) {
    std::map<std::string, StringView> spellings; // of each file and folder
    for (const StringView path : paths) {
        for (size_t start = 0; start < path.size();) {
            const StringView upToHere = path.Slice(0, path.Find("/", start));
            if (const StringView why = Objection(upToHere.Slice(start)); !why.empty())
                return Fail(Code::InvalidData, "Windows cannot hold {}: {}", upToHere, why);
            const StringView known = spellings.emplace(FoldCase(upToHere), upToHere).first->second;
            if (known != upToHere)
                return Fail(Code::InvalidData, "Windows cannot hold both {} and {}, which differ only in case", known,
                            upToHere);
            start = upToHere.size() + 1;
        }
    }
    return {};
}

Result<> CheckPackedPath(StringView path) {
    if (!path.Contains("\\") && !path.Contains(":")) return {};
    return Fail(Code::InvalidData, "a game for Windows cannot hold {}: there, \\ and : divide a path. Rename it", path);
}

} // namespace xg::tool
