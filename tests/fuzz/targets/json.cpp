#include "fuzz.h"

#include <xg/gameplay/actions.h>
#include <xg/reflect.h>
#include <xg/reflect/map.h>

namespace fuzz {

/// What was read can be written, and reads back as the same.
template <class T>
static void ReadAs(StringView text) {
    const Pools pools;
    Array<UnknownField> unknown, again;
    const Result<T> value = FromJson<T>(text, {.pools = pools.Id(), .unknown = &unknown});
    if (!value) {
        (void)FromJson<T>(text, {.pools = pools.Id(), .report = [](StringView) {}});
        return;
    }
    const String first = *ToJson(*value, {.pools = pools.Id(), .unknown = &unknown});
    const T reread = *FromJson<T>(first, {.pools = pools.Id(), .unknown = &again});
    XG_ASSERT(*ToJson(reread, {.pools = pools.Id(), .unknown = &again}) == first, "a second reading differs");
}

void FuzzJson(Bytes input) {
    ReadAs<keepsake::Ledger>(AsText(input));
    ReadAs<ProjectConfig>(AsText(input));
    ReadAs<RawJson>(AsText(input));
    ReadAs<Map<String, Map<int16_t, PoolSet<Text>>>>(AsText(input));
    ReadAs<Map<Entity, Set<bool>>>(AsText(input));
    if (const Result<InputMap> map = FromJson<InputMap>(AsText(input))) (void)Actions::Create(*map, {});
}

} // namespace fuzz
