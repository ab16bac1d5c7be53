// OBJ and its materials, finding the files that a model names, pictures, and compressed glTF.
#include "corpus.h"
#include "fixture.h"

#include <xg/platform.h>

#include <meshoptimizer.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <array>
#include <memory>

using namespace xg;
using namespace fixture;

namespace {

const std::string kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3\n";

/// The material of a triangle in "m/a.obj", whose library has these statements.
Handle<const Material> Paint(const Project& project, const std::string& statements) {
    project.Write("m/a.mtl", "newmtl paint\n" + statements + "\n");
    return UNWRAP(project.Import<Material>("m/a.obj#material0", "mtllib a.mtl\n" + kTriangle));
}

/// Pixels as 0xRRGGBBAA.
std::vector<uint8_t> Rgba(const std::vector<uint32_t>& pixels) {
    std::vector<uint8_t> bytes;
    for (const uint32_t pixel : pixels)
        for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<uint8_t>(pixel >> shift));
    return bytes;
}

std::string RowPng(const std::vector<uint32_t>& pixels) {
    const test::TempDir folder;
    REQUIRE_OK(WritePng(folder / "a.png", {static_cast<uint32_t>(pixels.size()), 1, Rgba(pixels)}));
    return test::ReadFile(folder / "a.png");
}

bool Shows(const Texture& texture, const std::vector<uint32_t>& pixels) {
    return AsText(texture.Mip(0)) == AsText(Rgba(pixels));
}

std::string Jpeg(const std::vector<uint8_t>& pixels, int width, int format) {
    const std::unique_ptr<void, void (*)(void*)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
    tj3Set(encoder.get(), TJPARAM_QUALITY, 100);
    tj3Set(encoder.get(), TJPARAM_SUBSAMP, TJSAMP_444);
    uint8_t* encoded = nullptr;
    size_t size = 0;
    const int height = static_cast<int>(pixels.size()) / 4 / width;
    REQUIRE(tj3Compress8(encoder.get(), pixels.data(), width, 0, height, format, &encoded, &size) == 0);
    const std::string file(AsText({encoded, size}));
    tj3Free(encoded);
    return file;
}

} // namespace

TEST_CASE("OBJ as other programs write it") {
    const std::string plain = "v 0 0 0\nv 2 0 0\nv 0 0.5 0\nvt 0.25 0\nf 1/1 2/1 3/1\n";
    std::string utf16 = "\xFF\xFE";
    for (const char c : plain) utf16 += std::string{c, 0};
    for (const std::string& text :
         {plain, utf16, "\xEF\xBB\xBF" + plain, Replaced(plain, "0.25 0", "0.25 0 0"),
          Replaced(plain, "0.25 0", "0.25"), Replaced(plain, "v 2 0 0", "\t v 2 0 0 1 1 1 1 # far"),
          Replaced(plain, "0.5", ".5"), Replaced(plain, "2/1 ", "\\\r\n2/1 "), Replaced(plain, "\nv 2", "\rv 2")}) {
        CAPTURE(text);
        const Project project;
        const auto mesh = UNWRAP(project.Import<Mesh>("a.obj#mesh0", text));
        CHECK((mesh->indices.size() == 3 && mesh->bounds.max == Vec3{2, 0.5f, 0}));
        CHECK(mesh->vertices[0].uv[0] == Vec2{0.25f, 1});
    }
    CHECK_ERROR(Project().Import<Model>("a.obj", Replaced(plain, "2 0 0", "2 0")), Code::InvalidData,
                "line 2: v needs");
}

TEST_CASE("OBJ with what exporters leave behind keeps its faces") {
    const std::string points = "v 0 0 0\nv 2 0 0\nv 0 1 0\n";
    for (const std::string& text : {points + "vn -1.#IND00 -1.#IND00 -1.#IND00 # none\nf 1//1 2//1 3//1\n",
                                    points + "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1\n", "f 1 2 3\n" + points,
                                    Replaced(points, "2 0 0", "2 0 0 0") + "f -3 -2 -1\n"}) {
        CAPTURE(text);
        const auto mesh = UNWRAP(Project().Import<Mesh>("a.obj#mesh0", text));
        REQUIRE((mesh->indices.size() == 3 && mesh->primitives[0].topology == Topology::Triangles));
        CHECK((mesh->bounds.max == Vec3{2, 1, 0} && mesh->vertices[0].normal == Vec3{0, 0, 1}));
    }
    const auto cloud = UNWRAP(Project().Import<Mesh>("a.obj#mesh0", points));
    CHECK((cloud->vertices.size() == 3 && cloud->primitives[0].topology == Topology::Points));
    for (const std::string vertex : {"4", "0", "-4"})
        CHECK_ERROR(Project().Import<Model>("a.obj", points + "f 1 2 " + vertex + "\nf 1 2 3\n"), Code::InvalidData,
                    "line 4: there is no vertex");
}

TEST_CASE("OBJ's parts are numbered by object, and by the library's order") {
    const Project project;
    project.Write("a.mtl", "newmtl unused\nnewmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    const auto model = UNWRAP(project.Import<Model>("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\no first\n"
                                                             "usemtl blue\nf 1 2 3\nusemtl red\nf 3 2 1\no second\n"
                                                             "usemtl blue\nf 1 2 3\nl 1 2\n"));
    CHECK((model->nodes[0].name == "a.obj" && model->nodes[2].name == "second"));
    CHECK(model->nodes[2].mesh.Name() == "a.obj#mesh1");
    CHECK(UNWRAP(project.Load<Mesh>("a.obj#mesh0"))->primitives[0].material.Name() == "a.obj#material1");
    CHECK(UNWRAP(project.Load<Mesh>("a.obj#mesh1"))->primitives[1].topology == Topology::Lines);
    CHECK(UNWRAP(project.Load<Material>("a.obj#material0"))->baseColor == Color{1, 0, 0, 1});
}

TEST_CASE("too many libraries or materials are refused") {
    std::string libraries, materials;
    for (int count = 0; count <= 256; ++count) libraries += "mtllib " + std::to_string(count) + "\n";
    for (int count = 0; count <= 65536; ++count) materials += "newmtl m\n";
    const Project project;
    project.Write("b.mtl", materials);
    CHECK_ERROR(project.Import<Model>("a.obj", libraries + kTriangle), Code::LimitExceeded, "256");
    CHECK_ERROR(project.Import<Model>("b.obj", "mtllib b.mtl\n" + kTriangle), Code::LimitExceeded, "65536");
}

TEST_CASE("an OBJ material keeps its look") {
    const Project project;
    project.Write("m/color.png", RowPng({0x102030ff, 0x405060ff}));
    project.Write("m/grey.png", RowPng({0x000000ff, 0xffffffff}));
    project.Write("m/ramp.png", RowPng({0x000000ff, 0x404040ff, 0x808080ff, 0xc0c0c0ff}));
    project.Write("m/normal.png", SolidPng(0x8080ffff));
    const auto textureOf = [&](const TextureBinding& map) { return UNWRAP(project.library.Load(map.texture)); };

    SUBCASE("a map with no colour is at full brightness, and is scaled and moved") {
        const auto material = Paint(project, "Ks 0.5 0.5 0.5\nNs 250\nmap_Kd -s 4 2 -o 0.5 0.25 0 -clamp on color.png");
        CHECK((material->baseColor == Color{1, 1, 1, 1} && material->roughness == 0.5f));
        const Vec3 corner{1, 1 - 1.0f, 1}; // the file's (1, 1)
        CHECK(Dot(material->baseColorMap.RowU(), corner) == 4.5f);
        CHECK(Dot(material->baseColorMap.RowV(), corner) == 1 - 2.25f);
        CHECK(material->baseColorMap.sampler.wrapU == TextureWrap::Clamp);
    }
    SUBCASE("map_d cuts holes") {
        const auto material = Paint(project, "map_Kd color.png\nmap_d grey.png");
        CHECK(material->alphaMode == AlphaMode::Mask);
        CHECK(Shows(*textureOf(material->baseColorMap), {0x10203000, 0x405060ff}));
    }
    SUBCASE("a soft map_d blends") { CHECK(Paint(project, "map_d ramp.png")->alphaMode == AlphaMode::Blend); }
    SUBCASE("a bump map may hold normals") {
        const auto material = Paint(project, "map_Bump -bm 0.5 normal.png");
        CHECK((material->normalMap.texture.Name() == "m/normal.png#linear" && material->normalScale == 0.5f));
    }
    SUBCASE("or heights") {
        const auto material = Paint(project, "bump ramp.png");
        const auto normals = textureOf(material->normalMap);
        CHECK((normals->pixels[4] < 127 && normals->pixels[6] > 250)); // rising to the right, it faces left
    }
    SUBCASE("roughness and metal become one texture") {
        const auto material = Paint(project, "map_Pr grey.png\nmap_Pm color.png");
        CHECK((material->roughness == 1 && material->metallic == 1));
        CHECK(Shows(*textureOf(material->metallicRoughnessMap), {0xff0030ff, 0xffff60ff}));
    }
}

TEST_CASE("a texture is found however the artist's machine named it") {
    const std::array<std::string, 2> cases[] = {
        {"C:\\Art\\Crate\\wood.png", "m/wood.png"},
        {"/home/artist/wood.png", "m/Textures/wood.png"},
        {"..\\..\\..\\art\\old\\wood.png", "m/old/wood.png"},
        {"D:/Wood.PNG", "textures/wood.png"},
        {"Tex\\Old Wood.png", "m/tex/old wood.PNG"},
        {"\"wood.psd\"", "m/wood.png"},
        {"\xC4ste.png", "m/äste.png"},
        {"C:\\\x95\x5C.png", "m/表.png"}, // Shift JIS, with a backslash for its second byte
    };
    for (const auto& [written, lies] : cases) {
        const Project project;
        project.Write(lies, SolidPng(0x00ff00ff));
        CHECK(Paint(project, "map_Kd " + written)->baseColorMap.texture.Name() == StringView(lies));
    }
}

TEST_CASE("a working file that came along gives way to its copy") {
    const Project project;
    project.Write("m/wood.psd", "8BPS");
    project.Write("m/wood.png", SolidPng(0x00ff00ff));
    CHECK(Paint(project, "map_Kd wood.psd")->baseColorMap.texture.Name() == "m/wood.png");
}

TEST_CASE("the search prefers the name as written, and never leaves the root") {
    const Project project;
    const test::LogCapture log;
    const std::string outside = project.folder.Write("secret.png", SolidPng(0xff0000ff));
    for (const std::string& written : {outside, std::string("../../secret.png"), std::string("..\\..\\SECRET.png")}) {
        CHECK(Paint(project, "map_Kd " + written)->baseColorMap.texture.Name() == "builtin:missing");
        CHECK_FALSE(Paint(project, "bump " + written)->normalMap.texture);
    }
    for (const char* name : {"m/a.png", "m/Sub/A.png"}) project.Write(name, SolidPng(0x00ff00ff));
    CHECK(Paint(project, "map_Kd sub/a.png")->baseColorMap.texture.Name() == "m/Sub/A.png");
}

TEST_CASE("a texture that appears later is noticed, by the cache and while watching") {
    const bool watch = GENERATE(false, true);
    const Project project(watch);
    const test::LogCapture log;
    auto material = Paint(project, "map_Kd C:\\Art\\Wood.png");
    CHECK((material->baseColorMap.texture.Name() == "builtin:missing" && log.Contains("Wood.png")));
    project.Write("m/TEXTURES/wood.png", SolidPng(0x00ff00ff));
    for (int waits = 0; watch && waits < 1000 && material.Version() == 1; ++waits) {
        SleepSeconds(0.005);
        project.library.Update();
    }
    const AssetLibrary later({.root = project.root, .cache = project.cache});
    if (!watch) material = UNWRAP(later.Load<Material>("m/a.obj#material0"));
    CHECK(material->baseColorMap.texture.Name() == "m/TEXTURES/wood.png");
}

TEST_CASE("names in an old code page") {
    const std::string text = "o \xC4\xEE\xEC\n" + kTriangle;
    const Project project;
    const test::LogCapture log;
    CHECK(UNWRAP(project.Import<Model>("a.obj", text))->nodes[1].name == "Äîì");
    CHECK(log.Contains("codePage"));
    project.Write("b.obj.overrides.json", R"({"codePage": 1251})");
    CHECK(UNWRAP(project.Import<Model>("b.obj", text))->nodes[1].name == "Дом");
}

TEST_CASE("JPEG with padding, with no end, in inks, and turned") {
    std::vector<uint32_t> pixels(size_t{16} * 8, 0x000000ff);
    pixels[0] = 0xffffffff;
    const std::string plain = Jpeg(Rgba(pixels), 16, TJPF_RGBA), body = plain.substr(0, plain.size() - 2);
    const Project project;
    const auto load = [&](const std::string& file) { return project.Import<Texture>("a.jpg", file); };
    for (const std::string& file : {body, body + "spare bytes, more than it reads ahead\xFF\xD9",
                                    Replaced(plain, "\xFF\xDB", std::string(3, 0) + "\xFF\xDB")})
        CHECK(UNWRAP(load(file))->pixels[0] > 250);

    const auto orange = UNWRAP(Project().Import<Texture>("a.jpg", Jpeg(Rgba({0xff8000c0}), 1, TJPF_CMYK)));
    CHECK(Distance(Vec3{float(orange->pixels[0]), float(orange->pixels[1]), float(orange->pixels[2])}, {192, 96, 0}) <
          4);

    // Where each orientation shows the first stored pixel: top left, top right, bottom right, bottom left.
    for (int orientation = 1; orientation <= 8; ++orientation) {
        std::string exif("\xFF\xE1\0\x1E"
                         "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0",
                         32);
        exif[29] = static_cast<char>(orientation);
        const auto turned = UNWRAP(load(plain.substr(0, 2) + exif + plain.substr(2)));
        const int corner = (orientation - 1) % 4;
        const size_t x = corner == 1 || corner == 2 ? turned->width - 1 : 0, y = corner >= 2 ? turned->height - 1 : 0;
        CHECK(turned->width == (orientation > 4 ? 8 : 16));
        CHECK(turned->pixels[(y * turned->width + x) * 4] > 250);
    }
}

TEST_CASE("a JPEG that is cut short shows what it has, with a warning") {
    const std::string whole = Jpeg(Rgba(std::vector<uint32_t>(size_t{8} * 512, 0xff0000ff)), 8, TJPF_RGBA);
    const Project project;
    const test::LogCapture log;
    const auto texture = UNWRAP(project.Import<Texture>("a.jpg", whole.substr(0, whole.size() - 20)));
    CHECK((texture->height == 512 && texture->pixels[0] > 250 && texture->pixels[1] < 5));
    CHECK(log.Contains("a.jpg: part of a JPEG picture is missing"));
    CHECK_ERROR(project.Import<Texture>("b.jpg", whole.substr(0, 100)), Code::InvalidData, "not a valid JPEG");
}

TEST_CASE("each kind of BMP gives the same picture") {
    using Raw = std::vector<uint8_t>;
    const auto file = [](const std::string& header, const std::string& between, const Raw& pixels) {
        const auto start = static_cast<uint32_t>(14 + header.size() + between.size());
        return "BM" + BytesOf<uint32_t>({0, 0, start}) + header + between + BytesOf(pixels);
    };
    const auto header = [](uint32_t bits, uint32_t packing, int height = 2, uint32_t size = 40) {
        return BytesOf<uint32_t>({size, 3, static_cast<uint32_t>(height), bits << 16 | 1, packing, 0, 0, 0, 0, 0});
    };
    const std::string palette = BytesOf<uint32_t>({0xff0000, 0x00ff00}), masks = BytesOf<uint32_t>({0xf800, 0x7e0, 31});
    const Raw bits = {0x20, 0, 0, 0, 0xc0, 0, 0, 0};
    const Raw words = {0, 0xf8, 0, 0xf8, 0xe0, 7, 0, 0, 0xe0, 7, 0xe0, 7, 0, 0xf8, 0, 0};
    const std::string files[] = {
        file(header(1, 0), palette, bits),
        file(BytesOf<uint16_t>({12, 0, 3, 2, 1, 1}), BytesOf<uint8_t>({0, 0, 255, 0, 255, 0}), bits),
        file(header(4, 0, -2), palette, {0x11, 0, 0, 0, 0, 0x10, 0, 0}),
        file(header(8, 1), palette, {0, 2, 2, 0, 1, 1, 0, 0, 0, 3, 1, 1, 0, 0, 0, 1}),
        file(header(4, 2), palette, {0, 3, 0, 0x10, 0, 0, 1, 0x10, 9, 0x10, 0, 1}),
        file(header(16, 3), masks, words),
        file(header(16, 3, 2, 52) + masks, "", words),
        file(header(16, 3, 2, 56) + masks + std::string(4, 0), "", words),
        file(header(24, 0), "a gap", {0, 0, 255, 0, 0, 255, 0, 255, 0, 0, 0, 0, 0, 255, 0, 0, 255, 0, 0, 0, 255}),
    };
    constexpr uint32_t kRed = 0xff0000ff, kGreen = 0x00ff00ff;
    for (const std::string& bmp : files) {
        INFO("file ", &bmp - files);
        const Project project;
        CHECK(Shows(*UNWRAP(project.Import<Texture>("a.bmp", bmp)), {kGreen, kGreen, kRed, kRed, kRed, kGreen}));
        CHECK_ERROR(project.Import<Texture>("b.bmp", bmp.substr(0, bmp.size() - 4)), Code::InvalidData, "cut short");
    }
    CHECK_ERROR(Project().Import<Texture>("a.bmp", file(header(24, 1), "", bits)), Code::Unsupported, "compression 1");
}

TEST_CASE("WebP, TGA and BMP") {
    const std::vector<uint32_t> pixels = {0x102030ff, 0x40506080};
    uint8_t* encoded = nullptr;
    const size_t size = WebPEncodeLosslessRGBA(Rgba(pixels).data(), 1, 2, 4, &encoded);
    const std::string webp(AsText({encoded, size}));
    WebPFree(encoded);
    // Both store the bottom row first, and blue first.
    const std::string tga = BytesOf<uint16_t>({0, 2, 0, 0, 0, 0, 1, 2, 0x0820}) + "\x60\x50\x40\x80\x30\x20\x10\xff";
    const std::string bmp =
        "BM" + BytesOf<uint32_t>({62, 0, 54, 40, 1, 2, 0x00200001, 0, 8, 0, 0, 0, 0}) + tga.substr(18);
    for (const auto& [name, file] : {std::pair("a.webp", webp), std::pair("a.TGA", tga), std::pair("a.bmp", bmp)}) {
        CAPTURE(name);
        const Project project;
        CHECK(Shows(*UNWRAP(project.Import<Texture>(name, file)), pixels));
        CHECK_ERROR(project.Import<Texture>(name, file.substr(0, file.size() - 5)), Code::InvalidData, "cut short");
    }
}

TEST_CASE("a plugin's importer may still claim those extensions") {
    const Project project;
    const auto importer = [](const ImportJob& job) {
        return job.Emit(Texture{.width = 1, .height = 1, .pixels = job.source});
    };
    REQUIRE_OK(project.library.AddImporter<Texture>({.name = "targa", .extensions = ".tga"}, importer));
    CHECK(Shows(*UNWRAP(project.Import<Texture>("a.tga", "ABCD")), {0x41424344}));
}

TEST_CASE("a meshopt buffer view, whole and damaged") {
    const float positions[] = {0, 0, 0, 2, 0, 0, 0, 3, 0};
    std::vector<uint8_t> packed(meshopt_encodeVertexBufferBound(3, 12));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions, 3, 12));
    Gltf gltf;
    const String packing = Format(R"(,"extensions":{{"KHR_meshopt_compression":{{"buffer":0,"byteLength":{},)"
                                  R"("byteStride":12,"count":3,"mode":"ATTRIBUTES"}}}})",
                                  packed.size());
    gltf.Accessor(R"("componentType":5126,"type":"VEC3","count":3,"bufferView":)" +
                  gltf.View(BytesOf(packed), packing.c_str()));
    const std::string text = gltf.Text(R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])");
    const Project project;
    CHECK(UNWRAP(project.Import<Mesh>("a.gltf#mesh0", text))->bounds.max == Vec3{2, 3, 0});
    CHECK_ERROR(project.Import<Model>("b.gltf", Replaced(text, ":12,", ":10,")), Code::InvalidData, "a stride of 10");
    CHECK_ERROR(project.Import<Model>("c.gltf", Replaced(text, ":12,", ":24,")), Code::InvalidData, "damaged");
}

TEST_CASE("real files with Draco, meshopt and WebP hold what models.tsv says") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    const AssetLibrary library({.root = test::MoreFilesDir(), .useCache = false});
    for (const test::CorpusModel& row : test::CorpusModels(test::MoreFilesDir())) {
        if (!row.file.starts_with("compressed/") || row.file.find("ktx2") != std::string::npos) continue;
        CAPTURE(row.file);
        const test::LogCapture log;
        const auto model = UNWRAP(library.Load<Model>(row.file.c_str()));
        unsigned triangles = 0;
        REQUIRE_OK(library.List(row.file, [&](AssetId id, AssetKind kind) {
            if (kind != kAssetKind<Mesh>) return;
            const auto mesh = UNWRAP(library.Load(AssetRef<Mesh>(id)));
            for (const Primitive& primitive : mesh->primitives) triangles += primitive.lods[0].indexCount / 3;
        }));
        CHECK((triangles == row.triangles && model->clips.size() == row.animations && log.lines.empty()));
    }
}
