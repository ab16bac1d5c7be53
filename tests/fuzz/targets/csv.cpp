#include "fuzz.h"

#include <xg/base/utf8.h>
#include <xg/data/csv.h>
#include <xg/reflect/json_walk.h>

namespace fuzz {

void FuzzCsv(Bytes input) {
    const Pools pools;
    const auto ignore = [](StringView) {};
    const CsvOptions options{.pools = pools.Id(), .warn = ignore};
    const auto skip = [](JsonPart, StringView) {};
    if (const Result<String> json = CsvToJson(AsText(input), options))
        XG_ASSERT(IsUtf8(*json) && WalkJson(*json, skip), "a table gave something other than JSON");
    (void)FromCsv<keepsake::Ledger>(AsText(input), options);
    (void)FromCsv<ProjectConfig>(AsText(input), options);
    (void)WalkJson(AsText(input), skip, {.report = ignore});
}

} // namespace fuzz
