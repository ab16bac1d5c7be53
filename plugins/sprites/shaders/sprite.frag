#version 450
#include <xg/sprite.glsl>

void main() { WriteSprite(SpriteColor()); }
