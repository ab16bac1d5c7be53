#pragma once

void InstanceRows();
void CullingRows();
void SpriteRows();
void MovingSpriteRows();
void LoadingRows();
void TileMapRows();
/// LoadingRows runs this program again to do the loading. Returns the exit status then, and otherwise -1.
int RunIfLoadingChild(int argc, char** argv);
