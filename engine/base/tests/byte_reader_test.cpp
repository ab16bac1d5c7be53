#include "test.h"

#include <xg/base/byte_reader.h>

using namespace xg;

TEST_CASE("a reader takes values, numbers and names in turn") {
    const uint8_t bytes[] = {7, 0x78, 0x56, 0x34, 0x12, 0xAC, 0x02, 2, 'h', 'i', 9};
    ByteReader in(bytes);
    CHECK(in.Fixed<uint8_t>() == 7);
    CHECK(in.Fixed<uint32_t>() == 0x12345678);
    CHECK(in.Number() == 300);
    CHECK((in.Name() == "hi"));
    CHECK((in.Ok() && in.Remaining() == 1 && in.Rest()[0] == 9));

    const uint8_t largest[] = {255, 255, 255, 255, 255, 255, 255, 255, 255, 1};
    CHECK(ByteReader(largest).Number() == UINT64_MAX);
}

TEST_CASE("a reader that has failed gives nothing more") {
    const uint8_t bytes[] = {200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 5, 1, 1};
    ByteReader in(Bytes(bytes).Slice(10));
    SUBCASE("a value past the end") { CHECK(in.Fixed<uint32_t>() == 0); }
    SUBCASE("a size that would overflow") { CHECK(in.Raw(UINT64_MAX).empty()); }
    SUBCASE("a block longer than the data") { CHECK(in.Block().empty()); }
    SUBCASE("more things than bytes") { CHECK(in.Length() == 0); }
    SUBCASE("a count above its limit") { CHECK(in.CountUpTo(4) == 0); }
    SUBCASE("a number of more than ten bytes") {
        in = ByteReader(bytes);
        CHECK(in.Number() == 0);
    }
    CHECK(in.Fixed<uint8_t>() == 0);
    CHECK((!in.Ok() && in.Remaining() == 0));
}
