#pragma once

#include "bench.h"

void PhysicsRows();
void NavigationRows();
void AnimationRows();
void CharacterRows();
void UiRows();
