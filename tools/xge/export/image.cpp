#include "image.h"

#include "image_system.h"
#include "layout.h"

#include <xg/base/log.h>
#include <xg/platform/file.h>
#include <xg/platform/path.h>

#include <filesystem>

namespace xg::tool {
namespace {

struct ImageBlob {
    /// Inside the archive.
    String Name() const { return Format("blobs/sha256/{}", digest); }
    /// The fields by which other parts refer to it.
    String Descriptor() const {
        return Format(R"("mediaType":"application/vnd.oci.image.{}","digest":"sha256:{}","size":{})", type, digest,
                      size);
    }

    StringView type;
    String digest;
    uint64_t size = 0;
    /// For a layer, the digest before it was compressed.
    String contentDigest;
};

class ImageBuilder {
public:
    explicit ImageBuilder(StringView scratchFolder) : scratch(scratchFolder) {}

    Result<ImageBlob> AddLayer(const TarEntries& entries) {
        const String plain = NewFile(), compressed = NewFile();
        XG_TRY(WriteTar(plain, entries));
        XG_TRY(WriteGzip(compressed, plain));
        XG_TRY_ASSIGN(ImageBlob layer, AddFile("layer.v1.tar+gzip", compressed));
        XG_TRY_ASSIGN(layer.contentDigest, Sha256OfFile(plain));
        XG_TRY(RemovePath(plain));
        return layer;
    }

    Result<ImageBlob> AddJson(StringView type, StringView json) {
        const String file = NewFile();
        XG_TRY(WriteTextFile(file, json, WriteMode::Cache));
        return AddFile(type, file);
    }

    TarEntries archive;

private:
    String NewFile() { return JoinPath(scratch, Format("{}", ++fileCount)); }

    Result<ImageBlob> AddFile(StringView type, StringView file) {
        XG_TRY_ASSIGN(const String digest, Sha256OfFile(file));
        const ImageBlob blob{type, digest, GetFileInfo(file).size};
        archive[blob.Name().c_str()] = {.source = file};
        return blob;
    }

    const String scratch;
    uint32_t fileCount = 0;
};

/// They belong to root, so the server cannot change its own code. Whatever the maker's umask, it can read them.
Result<TarEntries> GameLayer(StringView folder) {
    using std::filesystem::perms;
    XG_TRY_ASSIGN(const Array<String> files, ListFilesBelow(folder));
    TarEntries entries;
    for (const String& file : files) {
        const String source = JoinPath(folder, file);
        std::error_code unknown;
        const perms mode = std::filesystem::status(source.c_str(), unknown).permissions();
        const bool isProgram = (mode & perms::owner_exec) != perms::none;
        entries[JoinPath(kImageGameFolder, file).c_str()] = {.mode = isProgram ? 0755u : 0644u, .source = source};
    }
    return entries;
}

/// A container has addresses of its own, which nobody reaches until its port is published. Of an option that is given
/// twice the last counts, so a container's own arguments can change each of these.
String ImageConfig(const ExportedService& service, const ImageBlob& system, const ImageBlob& game) {
    const String entrypoint =
        Format(R"(["/{}/{}","--listen","0.0.0.0","--port","{}","--status-port","{}","--log-format","json"])",
               kImageGameFolder, kExportedProgram, service.port, kImageStatusPort);
    const String environment = Format(R"(["HOME=/{}","XGE_DATA=/{}"])", kImageDataFolder, kImageDataFolder);
    const String run = Format(R"({{"User":"{}:{}","Entrypoint":{},"Env":{},"WorkingDir":"/{}",)"
                              R"("ExposedPorts":{{"{}/udp":{{}}}},"StopSignal":"SIGTERM"}})",
                              kImageUser, kImageUser, entrypoint, environment, kImageDataFolder, service.port);
    return Format(R"({{"created":"1970-01-01T00:00:00Z","architecture":"amd64","os":"linux","config":{},)"
                  R"("rootfs":{{"type":"layers","diff_ids":["sha256:{}","sha256:{}"]}}}})",
                  run, system.contentDigest, game.contentDigest);
}

String ImageManifest(const ImageBlob& config, const ImageBlob& system, const ImageBlob& game) {
    return Format(R"({{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json",)"
                  R"("config":{{{}}},"layers":[{{{}}},{{{}}}]}})",
                  config.Descriptor(), system.Descriptor(), game.Descriptor());
}

String ImageIndex(const ImageBlob& manifest, StringView tag) {
    return Format(
        R"({{"schemaVersion":2,"mediaType":"application/vnd.oci.image.index.v1+json","manifests":[{{{},)"
        R"("platform":{{"architecture":"amd64","os":"linux"}},)"
        R"("annotations":{{"org.opencontainers.image.ref.name":"latest","io.containerd.image.name":"{}"}}}}]}})",
        manifest.Descriptor(), tag);
}

} // namespace

Result<> WriteImage(StringView folder, const ExportedService& service, StringView scratch) {
    const String path = JoinPath(folder, kExportedImage), tag = Format("localhost/{}:latest", service.name);
    if (PathExists(path)) return Fail(Code::AlreadyExists, "the export would have two files named {}", kExportedImage);
    LogInfo("writing the image {}", tag);
    XG_TRY(CreateFolders(scratch));
    ImageBuilder image(scratch);
    XG_TRY_ASSIGN(const TarEntries systemFiles, ImageSystem());
    XG_TRY_ASSIGN(const TarEntries gameFiles, GameLayer(folder));
    XG_TRY_ASSIGN(const ImageBlob system, image.AddLayer(systemFiles));
    XG_TRY_ASSIGN(const ImageBlob game, image.AddLayer(gameFiles));
    XG_TRY_ASSIGN(const ImageBlob config, image.AddJson("config.v1+json", ImageConfig(service, system, game)));
    XG_TRY_ASSIGN(const ImageBlob manifest, image.AddJson("manifest.v1+json", ImageManifest(config, system, game)));

    image.archive["oci-layout"] = {.text = R"({"imageLayoutVersion":"1.0.0"})"};
    image.archive["index.json"] = {.text = ImageIndex(manifest, tag)};
    // `docker load` reads this in place of the index.
    image.archive["manifest.json"] = {.text = Format(R"([{{"Config":"{}","RepoTags":["{}"],"Layers":["{}","{}"]}}])",
                                                     config.Name(), tag, system.Name(), game.Name())};
    return WriteTar(path, image.archive);
}

} // namespace xg::tool
