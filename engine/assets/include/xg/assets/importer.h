// What importers, and the import module, offer the engine: source files in, assets out.
// The engine cooks and caches them.
#pragma once

#include <xg/assets/kinds.h>
#include <xg/base/array.h>
#include <xg/base/function.h>
#include <xg/base/result.h>

namespace xg {

/// Of cooked files, and part of every cache key. It rises when a cooked layout changes.
inline constexpr uint32_t kCookedVersion = 3;

/// Before a path given to ImportJob::read, it means the engine's own shader headers.
inline constexpr StringView kEngineShaderPrefix = "engine:";

/// The result may depend only on what is given here: it is cached by the hashes of these contents.
struct ImportJob {
    uint32_t size = sizeof(ImportJob);
    StringView fileName;  ///< without its folder
    StringView extension; ///< with its dot, in lower case
    Bytes source;
    bool linear = false; ///< a picture is wanted as data, not as colour

    /// Another file, relative to the source's folder. The bytes last as long as the job. The source is imported again
    /// when that file changes, or appears after a NotFound.
    FunctionRef<Code(StringView path, Bytes* contents)> read;
    /// Copies an asset, which becomes "FILE#part"; the file's main asset has no part name. The names inside it are
    /// relative to the source: "#mesh0", "../textures/wall.png#linear".
    FunctionRef<Code(StringView part, AssetKind kind, const void* asset)> emit;
    /// Logged on every load, cached or not.
    FunctionRef<void(StringView text)> warn;

    Result<Bytes> Read(StringView path) const {
        Bytes contents;
        XG_TRY(read(path, &contents));
        return contents;
    }
    template <class T>
    Result<> Emit(const T& asset, StringView part = {}) const {
        return Check(emit(part, kAssetKind<T>, &asset));
    }
};

struct ModelSummary {
    uint64_t triangles = 0; ///< once for each mesh, however many nodes use it
    uint32_t meshes = 0, materials = 0, animations = 0, skins = 0, nodes = 0, cameras = 0;
    bool morphTargets = false;
    Array<String> missingExtensions; ///< required by the file, and not supported
};

struct Importer {
    static constexpr const char* kInterfaceName = "xg.Importer";
    uint32_t size = sizeof(Importer);
    /// Called from any thread. An error need not name the source file.
    Code (*import)(const ImportJob* job) = nullptr;
    /// Counts what a glTF or GLB file declares without decoding it, so it serves for files that cannot be imported.
    Code (*summarizeGltf)(Bytes source, Sized<ModelSummary> summary) = nullptr;
    /// Fills `blocks` with rows of RGBA8 `pixels` as BC7, or as BC5 for normals. Null where this build has no encoder.
    void (*compress)(Bytes pixels, uint32_t width, bool asNormals, bool carefully, Span<uint8_t> blocks) = nullptr;
};

} // namespace xg
