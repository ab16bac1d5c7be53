/* libsndfile reads MP3 only when it is built to write it too, with LAME. Games only read, so writing is refused. */
#include "sfconfig.h"

#include "common.h"

int mpeg_l3_encoder_init(SF_PRIVATE* file, int withTag) { return SFE_UNIMPLEMENTED; }
int mpeg_l3_encoder_write_id3tag(SF_PRIVATE* file) { return SFE_UNIMPLEMENTED; }
int mpeg_l3_encoder_set_quality(SF_PRIVATE* file, double quality) { return SF_FALSE; }
int mpeg_l3_encoder_set_bitrate_mode(SF_PRIVATE* file, int mode) { return SF_FALSE; }
int mpeg_l3_encoder_get_bitrate_mode(SF_PRIVATE* file) { return -1; }
