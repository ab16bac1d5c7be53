#pragma once

#include "bench.h"

void PhysicsRows();
void AnimationRows();
void CharacterRows();
