// An export that serves players: a game's dedicated server, or the relay.
#pragma once

#include <xg/base/array.h>
#include <xg/base/result.h>

namespace xg::tool {

/// In an export's folder.
inline constexpr StringView kExportedImage = "image.tar";
/// In an image and its manifests.
inline constexpr uint32_t kImageStatusPort = 9090;

struct ExportedService {
    static ExportedService OfServer(StringView gameName);
    static ExportedService OfRelay();

    /// What it loads, whatever the project says.
    static Array<StringView> Modules(bool isForLinux) {
        if (isForLinux) return {"net", "fleet"};
        return {"net"};
    }

    /// Into the folder that is about to be packed.
    Result<> WriteCommand(StringView unpacked) const;
    /// A Nomad job, and manifests for Kubernetes and Agones, into the export's folder `fleet`.
    Result<> WriteManifests(StringView folder) const;

    /// The plugin's command that its program runs.
    StringView command;
    /// Of the image, the job and the pods. It has only lower-case letters, digits and hyphens.
    String name;
    /// The one that its image listens on.
    uint32_t port = 0;
};

} // namespace xg::tool
