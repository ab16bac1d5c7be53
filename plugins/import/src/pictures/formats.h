// One decoder for each format of picture, and what they share.
#pragma once

#include "../pictures.h"

namespace xg::importer {

/// Checks the size first, with CheckPictureSize.
Picture AllocatePicture(Job& job, uint32_t width, uint32_t height, size_t fileSize);

/// Makes a picture opaque if all of it is clear. Programs that have no alpha leave those bits zero.
void IgnoreEmptyAlpha(Picture& picture);

/// EXIF's numbers, by what must be done to the stored picture.
enum class Orientation : uint16_t { Upright = 1, Mirror, HalfTurn, Flip, Transpose, TurnRight, Transverse, TurnLeft };

/// Upright if the data does not say, or is damaged.
Orientation OrientationOf(Bytes exif);
Picture Oriented(Picture stored, Orientation orientation);

Picture DecodePng(Job& job, Bytes file);
Picture DecodeJpeg(Job& job, Bytes file);
Picture DecodeWebp(Job& job, Bytes file);
Picture DecodeBmp(Job& job, Bytes file);
Picture DecodeKtx2(Job& job, Bytes file);

/// TGA has no mark, only a header that may make sense.
bool MayBeTga(Bytes file);
Picture DecodeTga(Job& job, Bytes file);

} // namespace xg::importer
