#include "../../../plugins/navigation/tests/damaged_mesh.h"
#include "fuzz.h"

#include <xg/platform/path.h>

namespace fuzz {

void FuzzNavmesh(Bytes input) {
    static const Array<uint8_t> sound = test::CookYard();
    const String path = Scratch("yard.navmesh", test::Damage(sound, input));
    (void)test::WalkYard(ParentPath(path));
}

} // namespace fuzz
