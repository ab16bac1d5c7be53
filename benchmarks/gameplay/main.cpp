#include "rows.h"

int main(int argc, char** argv) {
    bench::Begin("Gameplay", argc, argv);
    PhysicsRows();
    NavigationRows();
    AnimationRows();
    CharacterRows();
    UiRows();
}
