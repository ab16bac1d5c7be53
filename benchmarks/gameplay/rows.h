#pragma once

#include "bench.h"

void PhysicsRows();
void AnimationRows();
void UiRows();
