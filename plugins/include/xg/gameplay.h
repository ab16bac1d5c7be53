#pragma once

#include <xg/gameplay/actions.h>
#include <xg/gameplay/animation.h>
#include <xg/gameplay/bots.h>
#include <xg/gameplay/field_clip.h>
#include <xg/gameplay/settings.h>
#include <xg/gameplay/time_scale.h>
#include <xg/gameplay/translate.h>
#include <xg/gameplay/ui.h>
#include <xg/render/particles.h>
