#pragma once

#include <xg/physics/physics.h>
