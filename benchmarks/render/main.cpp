#include "bench.h"
#include "rows.h"

int main(int argc, char** argv) {
    if (const int status = RunIfLoadingChild(argc, argv); status >= 0) return status;
    bench::Begin("Rendering (CPU side, on the device that draws nothing)", argc, argv);
    InstanceRows();
    CullingRows();
    SpriteRows();
    MovingSpriteRows();
    LoadingRows();
    TileMapRows();
}
