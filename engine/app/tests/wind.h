#pragma once

#include <xg/assets/kind_table.h>
#include <xg/reflect.h>

namespace fixture {

struct WindMap {
    size_t strength = 0;

    static WindMap Load(const xg::CookedAsset& cooked) { return {cooked.bytes.size()}; }
};

XG_STRUCT() struct Windy {
    XG_FIELD() xg::AssetRef<WindMap> map;
};

} // namespace fixture

#include "wind.generated.h"
