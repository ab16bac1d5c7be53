#pragma once

#include <xg/physics/physics2d.h>
#include <xg/physics/terrain2d.h>
