#include "test.h"

#include <xg/assets.h>

#include <filesystem>

using namespace xg;

TEST_CASE("a side of a texture or a PNG file is at most 16,384") {
    const std::vector<uint8_t> past(size_t{16'385} * 4);
    const Bytes within = Bytes(past).Slice(4);
    constexpr const char* kRefusal = "16385x1 is past the limit of 16384 a side";
    const AssetLibrary library;
    REQUIRE_OK(library.Add("within", Texture{.width = 16'384, .height = 1, .pixels = within}));
    CHECK_ERROR(library.Add("past", Texture{.width = 16'385, .height = 1, .pixels = past}), Code::LimitExceeded,
                kRefusal);

    const test::TempDir folder;
    CHECK_ERROR(WritePng(folder / "a.png", {16'385, 1, past}), Code::LimitExceeded, kRefusal);
    REQUIRE_OK(WritePng(folder / "a.png", {16'384, 1, within}));
    REQUIRE_OK(ReadPng(folder / "a.png"));
}

TEST_CASE("a primitive has at most 4 levels of detail of its own, and 16 in all") {
    const AssetLibrary library;
    const Vertex vertices[3] = {};
    const uint32_t indices[] = {0, 1, 2};
    Primitive primitives[] = {{.lodCount = 4, .lods = {{0, 3}, {0, 3}, {0, 3}, {0, 3}}}};
    Mesh mesh{.vertices = vertices, .indices = indices, .primitives = primitives};
    REQUIRE_OK(library.Add("four", mesh));

    std::vector<FurtherLod> further(13, {0, {0, 3}});
    mesh.furtherLods = further;
    CHECK_ERROR(library.Add("seventeen", mesh), Code::InvalidData, "more than 16 levels of detail");
    further.pop_back();
    mesh.furtherLods = further;
    CHECK(UNWRAP(library.Add("sixteen", mesh))->furtherLods.size() == 12);
    further.back() = {0, {3, 3}};
    CHECK_ERROR(library.Add("past", mesh), Code::InvalidData, "runs past the mesh's 3 indices");
    further.back() = {1, {0, 3}};
    CHECK_ERROR(library.Add("stray", mesh), Code::InvalidData, "names primitive 1");

    primitives[0].lodCount = 5;
    CHECK_ERROR(library.Add("five", mesh), Code::InvalidData, "5 levels of detail, not 1 to 4");
}

#if !XG_WINDOWS // which has no sparse files by default
TEST_CASE("a source file is at most 1 GiB") {
    const test::TempDir folder;
    std::filesystem::resize_file(folder.Write("a.png", ""), (1 << 30) + 1);
    CHECK_ERROR(AssetLibrary({.root = folder.Path()}).Load<Texture>("a.png"), Code::LimitExceeded,
                "its 1073741825 bytes are past the limit of 1 GiB");
}
#endif
