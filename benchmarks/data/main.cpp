#include "rows.h"

#include <bench.h>

int main(int argc, char** argv) {
    bench::Begin("Scenes, snapshots and saves", argc, argv);
    SceneRows();
    SnapshotRows();
    SaveRows();
}
