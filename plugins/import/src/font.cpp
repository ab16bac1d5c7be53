#include "job.h"

#include <freetype/freetype.h>
#include <freetype/tttables.h>

#include <memory>

namespace xg::importer {
namespace {

/// The COLR table starts with its version, and then how many glyphs have flat layers.
bool HasOnlyGradientColors(FT_Face face) {
    FT_Byte header[4] = {};
    FT_ULong size = sizeof(header);
    if (FT_Load_Sfnt_Table(face, FT_MAKE_TAG('C', 'O', 'L', 'R'), 0, header, &size) != 0) return false;
    return header[1] > 0 && header[2] == 0 && header[3] == 0;
}

} // namespace

void ImportFont(Job& job) {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) Refuse(Code::Failed, "FreeType did not start");
    const std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> owner(library, FT_Done_FreeType);

    const Bytes file = job.host.source;
    FT_Face face = nullptr; // freed along with the library
    if (FT_New_Memory_Face(library, file.data(), static_cast<FT_Long>(file.size()), 0, &face) != 0 || !FT_IS_SFNT(face))
        Refuse(Code::InvalidData, "not a valid TrueType or OpenType font");
    if (!FT_IS_SCALABLE(face) && !FT_HAS_COLOR(face))
        Refuse(Code::Unsupported, "the font has only bitmaps, and outlines are needed");
    if (HasOnlyGradientColors(face))
        Refuse(Code::Unsupported,
               "its colours are COLR version 1, which is not drawn; use the font's CBDT or COLR version 0 form");
    job.Emit("", Font{face->family_name, file});
}

} // namespace xg::importer
