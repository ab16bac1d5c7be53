// The script tree, scoped systems, messages, scene graphs, and the Engine that plays a project.
#pragma once

#include <xg/runtime/actors.h>
#include <xg/runtime/codecs.h>
#include <xg/runtime/engine.h>
#include <xg/runtime/game_library.h>
#include <xg/runtime/outcomes.h>
#include <xg/runtime/project.h>
#include <xg/runtime/project_check.h>
#include <xg/runtime/route.h>
#include <xg/runtime/scene_graphs.h>
#include <xg/runtime/script_engine.h>
#include <xg/runtime/script_module.h>
#include <xg/runtime/script_type.h>
#include <xg/runtime/system.h>
