// From source files to SpriteSheets.
#pragma once

#include "sheet_files.h"

#include <xg/assets/image.h>
#include <xg/assets/kind_table.h>
#include <xg/runtime/plugin_files.h>
#include <xg/sprites/sheet.h>

namespace xg::sprites {

inline constexpr size_t kMaxSheetSteps = size_t{1} << 20;

struct SheetCodec {
    static Result<SpriteSheet> Load(const CookedAsset& cooked);
    static Array<uint8_t> Encode(const SpriteSheet& sheet);
    static Result<> Inspect(const SpriteSheet& sheet, const AssetFacts& facts);
};

Result<> ImportSheetFile(const ImportJob& job);
Result<> ImportAseprite(const ImportJob& job);
bool IsAsepriteJson(Bytes contents);
Result<> CheckSheets(const FileCheck& check, PluginCatalogId catalog);

/// Decodes a picture that the job's source names.
Result<Image> ReadPicture(const ImportJob& job, StringView path);
/// Packs the pictures and folders into one picture, and gives the sheet a frame for each.
Result<Image> PackPictures(const ImportJob& job, Span<const String> entries, SpriteSheet& sheet);
/// Takes steps in forward order.
Result<> AddClip(SpriteSheet& sheet, SheetClip clip, ClipDirection direction);
/// "'a', 'b'", for a message.
String ClipNames(const SpriteSheet& sheet);

} // namespace xg::sprites
