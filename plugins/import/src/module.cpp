#include "job.h"
#include "maps/maps.h"
#include "pictures.h"
#include "pictures/basis.h"

#include <xg/platform/module.h>

namespace xg::importer {
namespace {

template <class Work>
Code Catch(Work&& work) {
    try {
        work();
        return Code::Ok;
    } catch (const Error& error) {
        return error;
    } catch (...) {
        return xg_error_from_exception();
    }
}

void Import(const ImportJob& host) {
    Job job(host);
    const StringView extension = host.extension;
    if (host.source.empty()) Refuse(Code::InvalidData, "the file is empty");
    if (extension == ".tilemap") return maps::ImportMap(job);
    if (extension == ".gltf" || extension == ".glb") return ImportGltf(job, host.source);
    if (extension == ".obj") return ImportObj(job);
    if (extension == ".fbx") return ImportFbx(job);
    if (extension == ".hdr") return ImportEnvironment(job);
    if (extension == ".json") return ImportMaterial(job);
    if (extension == ".frag" || extension == ".vert" || extension == ".comp") return ImportShader(job);
    if (extension == ".ttf" || extension == ".otf" || extension == ".ttc") return ImportFont(job);
    if (IsPictureExtension(extension) || IsPicture(host.source)) return ImportPicture(job);
    Refuse(Code::Unsupported, "not a kind of file that can be imported (gltf, glb, obj, fbx, png, jpg, webp, tga, bmp, "
                              "ktx2, hdr, ttf, otf, frag, vert or material.json)");
}

constexpr Importer kImporter{
    .import = [](const ImportJob* job) { return Catch([&] { Import(*job); }); },
    .summarizeGltf =
        [](Bytes source, Sized<ModelSummary> result) {
            ModelSummary summary;
            const Code code = Catch([&] { SummarizeGltf(source, summary); });
            result.Write(std::move(summary));
            return code;
        },
#ifdef XGE_HAS_BASIS
    .compress = CompressBlocks,
#endif
};

} // namespace
} // namespace xg::importer

XG_MODULE(import, xg::importer::kImporter)
