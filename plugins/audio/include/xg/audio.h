#pragma once

#include <xg/audio/audio.h>
