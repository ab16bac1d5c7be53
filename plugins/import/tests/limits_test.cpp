#include "fixture.h"
#include "repeated.h"

using namespace xg;
using namespace fixture;
using test::Repeated;

TEST_CASE_FIXTURE(Project, "a glTF accessor has at most 2^26 items, or 2^22 with no buffer view") {
    Gltf gltf;
    const std::string valid = gltf.Text(gltf.Triangle());
    CHECK_ERROR(Import<Model>("a.gltf", Replaced(valid, R"("count":3)", R"("count":67108865)")), Code::LimitExceeded,
                "accessors[0]: 67108865 items are past the limit of 67108864");
    const std::string unbacked = Replaced(valid, R"("bufferView":0,)", "");
    CHECK_ERROR(Import<Model>("a.gltf", Replaced(unbacked, R"("count":3)", R"("count":4194305)")), Code::LimitExceeded,
                "accessors[0]: 4194305 items are past the limit of 4194304");
}

TEST_CASE_FIXTURE(Project, "a glTF list has at most 2^20 items") {
    CHECK_ERROR(Import<Model>("a.gltf", Gltf().Text(R"("meshes":[)" + Repeated("{}", (1 << 20) + 1) + "]")),
                Code::LimitExceeded, "meshes: 1048577 items are past the limit of 1048576");
}

TEST_CASE_FIXTURE(Project, "a mesh has at most 1,024 morph targets") {
    const auto import = [&](int count) {
        Gltf gltf;
        const std::string members = gltf.Triangle("", R"(,"targets":[)" + Repeated("{}", count) + "]");
        return Import<Model>(std::to_string(count) + ".gltf", gltf.Text(members));
    };
    REQUIRE_OK(import(1024));
    CHECK_ERROR(import(1025), Code::LimitExceeded, "1025 morph targets are past the limit of 1024");
}

TEST_CASE_FIXTURE(Project, "a side of an imported picture is at most 16,384") {
    CHECK_ERROR(Import<Environment>("a.hdr", "#?RADIANCE\n\n-Y 1 +X 16385\nabcd"), Code::LimitExceeded,
                "16385x1 is past the limit of 16384 a side");
}

TEST_CASE_FIXTURE(Project, "a material has at most 8 parameters") {
    REQUIRE_OK(Import<Material>("a.material.json", R"({"parameters": [)" + Repeated("[1]", 8) + "]}"));
    CHECK_ERROR(Import<Material>("b.material.json", R"({"parameters": [)" + Repeated("[1]", 9) + "]}"),
                Code::InvalidData, "parameters: expected at most 8");
}

TEST_CASE_FIXTURE(Project, "a model has at most 4,096 material overrides") {
    std::string overrides = R"("m0": "a.material.json")";
    for (int index = 1; index <= 4096; ++index)
        overrides += ", \"m" + std::to_string(index) + R"(": "a.material.json")";
    Write("a.gltf.overrides.json", R"({"materials": {)" + overrides + "}}");
    Gltf gltf;
    const std::string members = gltf.Triangle();
    CHECK_ERROR(Import<Model>("a.gltf", gltf.Text(members)), Code::InvalidData,
                "materials: expected at most 4096 overrides");
}

TEST_CASE_FIXTURE(Project, "a shader's includes go 32 deep, and number 1,024") {
    const auto include = [](int depth) { return "#include \"" + std::to_string(depth) + ".glsl\"\n"; };
    const auto shader = [](const std::string& includes) { return "#version 450\n" + includes + "void main() {}\n"; };
    Write("1.glsl", "\n");
    for (int depth = 2; depth <= 33; ++depth) Write(std::to_string(depth) + ".glsl", include(depth - 1));
    constexpr const char* kRefusal = "includes are limited to 32 deep and 1024 in all";
    REQUIRE_OK(Import<Shader>("a.frag", shader(include(32))));
    CHECK_ERROR(Import<Shader>("b.frag", shader(include(33))), Code::InvalidData, kRefusal);
    REQUIRE_OK(Import<Shader>("c.frag", shader(Repeated(include(1), 1024, ""))));
    CHECK_ERROR(Import<Shader>("d.frag", shader(Repeated(include(1), 1025, ""))), Code::InvalidData, kRefusal);
}
