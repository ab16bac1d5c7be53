#include "service.h"

#include "layout.h"

#include <xg/base/replace.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>
#include <xg/platform/system.h>

#include <string>

namespace xg::tool {
namespace {

/// What Kubernetes takes as a name, and what is plain text in YAML and HCL.
std::string AsLabel(StringView name) {
    constexpr size_t kLongest = 40;
    std::string label;
    for (const char c : name) {
        const char lower = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
        if ((lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9')) {
            label += lower;
        } else if (!label.empty() && !label.ends_with('-')) {
            label += '-';
        }
    }
    label = label.substr(0, kLongest);
    if (label.ends_with('-')) label.pop_back();
    return label.empty() ? "game" : label;
}

} // namespace

ExportedService ExportedService::OfServer(StringView gameName) {
    return {"serve", Format("{}-server", AsLabel(gameName)), 27800};
}

ExportedService ExportedService::OfRelay() { return {"relay", "xge-relay", 27900}; }

Result<> ExportedService::WriteCommand(StringView unpacked) const {
    XG_TRY(CreateFolders(unpacked));
    return WriteTextFile(JoinPath(unpacked, kPackedCommand), Format("{}{}", kCommandHeading, command));
}

Result<> ExportedService::WriteManifests(StringView folder) const {
    const String templates = JoinPath(GetFolder(KnownFolder::Install), "share/xge/templates/fleet");
    const String target = JoinPath(folder, "fleet");
    XG_TRY_ASSIGN(const Array<String> files, ListFolder(templates));
    XG_TRY(CreateFolders(target));
    for (const String& file : files) {
        XG_TRY_ASSIGN(String text, ReadTextFile(JoinPath(templates, file)));
        text = Replace(text, "@NAME@", name);
        text = Replace(text, "@PORT@", Format("{}", port));
        text = Replace(text, "@STATUS_PORT@", Format("{}", kImageStatusPort));
        XG_TRY(WriteTextFile(JoinPath(target, file), text));
    }
    return {};
}

} // namespace xg::tool
