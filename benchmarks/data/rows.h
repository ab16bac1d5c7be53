#pragma once

#include <xg/base/string.h>

/// As the engine saves a level: every entity has a random id, a name and a pose, and three in four have a parent.
xg::String MakeScene(uint32_t count);

void SceneRows();
void SaveRows();
void SnapshotRows();
