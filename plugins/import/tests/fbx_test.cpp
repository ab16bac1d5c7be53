// FBX files from Blender, Maya and 3ds Max, and small ones written here.
#include "fixture.h"

#include <xg/platform/file.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

using namespace xg;
using namespace fixture;

namespace {

/// A model at one time of a clip, or at rest.
struct Posed {
    const Model& model;
    std::vector<NodePose> poses;
    std::vector<float> weights;
    std::vector<Mat4> matrices;

    explicit Posed(const Model& model, const Clip* clip = nullptr, float seconds = 0)
        : model(model), weights(model.morphWeights.begin(), model.morphWeights.end()), matrices(model.nodes.size()) {
        for (const ModelNode& node : model.nodes) poses.push_back(node.pose);
        if (clip) SampleClip(model, *clip, seconds, poses, weights);
        ComposeNodes(model, poses, matrices);
    }

    size_t IndexOf(StringView name) const {
        const auto found = std::ranges::find(model.nodes, name, &ModelNode::name);
        REQUIRE_MESSAGE(found != model.nodes.end(), name);
        return static_cast<size_t>(found - model.nodes.begin());
    }
    const Mat4& MatrixOf(StringView name) const { return matrices[IndexOf(name)]; }

    Vec3 Place(size_t index, const Mesh& mesh, size_t vertex) const {
        const ModelNode& node = model.nodes[index];
        Vec3 position = mesh.vertices[vertex].position, skinned;
        for (size_t target = 0; target < node.weightCount; ++target)
            position += mesh.morphDeltas[target * mesh.vertices.size() + vertex].position.Xyz() *
                        weights[node.firstWeight + target];
        if (node.skin == kNoIndex) return TransformPoint(matrices[index], position);
        const Skin& skin = model.skins[node.skin];
        for (size_t i = 0; i < 4; ++i) {
            const uint16_t joint = mesh.skin[vertex].joints[i];
            skinned += TransformPoint(matrices[skin.joints[joint]] * skin.inverseBinds[joint], position) *
                       (float(mesh.skin[vertex].weights[i]) / 65535);
        }
        return skinned;
    }

    std::vector<Vec3> Vertices(const AssetLibrary& library) const {
        std::vector<Vec3> all;
        for (size_t index = 0; index < model.nodes.size(); ++index) {
            if (!model.nodes[index].mesh) continue;
            const auto mesh = UNWRAP(library.Load(model.nodes[index].mesh));
            for (size_t vertex = 0; vertex < mesh->vertices.size(); ++vertex)
                all.push_back(Place(index, *mesh, vertex));
        }
        return all;
    }
};

/// The farthest that a point of either set is from the other set.
float Separation(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    const auto oneWay = [](const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
        float farthest = 0;
        for (const Vec3 point : from) {
            float nearest = kInfinity;
            for (const Vec3 other : to) nearest = Min(nearest, LengthSquared(point - other));
            farthest = Max(farthest, nearest);
        }
        return Sqrt(farthest);
    };
    return Max(oneWay(a, b), oneWay(b, a));
}

std::vector<Vec3> VerticesOfObj(const std::string& path) {
    std::vector<Vec3> vertices;
    std::istringstream lines(test::ReadFile(path));
    for (std::string line; std::getline(lines, line);)
        if (Vec3 v; line.starts_with("v ") && std::istringstream(line.substr(2)) >> v.x >> v.y >> v.z)
            vertices.push_back(v);
    return vertices;
}

std::string Rig() { return test::ReadFile(test::SourceDir() + "/tests/fuzz/cases/fbx/rig.fbx"); }

/// A file in metres, in which geometry 1 is a triangle.
std::string WithTriangle(const std::string& objects, const std::string& connections) {
    return R"(FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: { P: "UnitScaleFactor", "double", "Number", "",100
} }
Objects: {
Geometry: 1, "Geometry::", "Mesh" { Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
PolygonVertexIndex: *3 { a: 0,1,-3 } }
)" + objects +
           "\n}\nConnections: {\n" + connections + "\n}\n";
}

std::string Links(std::initializer_list<std::pair<int, int>> partsAndOwners) {
    std::string text;
    for (const auto& [part, owner] : partsAndOwners) text += Format("C: \"OO\",{},{}\n", part, owner).c_str();
    return text;
}

} // namespace

TEST_CASE("real files hold what counts.tsv says") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    const AssetLibrary library({.root = test::MoreFilesDir() + "/fbx", .useCache = false});
    std::istringstream table(test::ReadFile(test::MoreFilesDir() + "/fbx/counts.tsv"));
    std::string file, heading;
    std::getline(table, heading);
    size_t version, triangles, meshNodes, materials, bones, skins, channels, shapes, pictures, lights, cameras, takes;
    int rows = 0;
    while (table >> file >> version >> triangles >> meshNodes >> materials >> bones >> skins >> channels >> shapes >>
           pictures >> lights >> cameras >> takes) {
        CAPTURE(file);
        const test::LogCapture log;
        const auto model = UNWRAP(library.Load<Model>(file.c_str()));
        std::map<std::string, size_t> found;
        REQUIRE_OK(library.List(file, [&](AssetId id, AssetKind kind) {
            found["materials"] += kind == kAssetKind<Material>;
            found["pictures"] += StringView(xg_asset_id_name(id)).Contains("#image");
            if (kind != kAssetKind<Mesh>) return;
            const auto mesh = UNWRAP(library.Load(AssetRef<Mesh>(id)));
            found["shapes"] += mesh->morphWeights.size();
            for (const Primitive& primitive : mesh->primitives) found["triangles"] += primitive.lods[0].indexCount / 3;
        }));
        for (const ModelNode& node : model->nodes) found["mesh nodes"] += node.mesh ? 1 : 0;
        CHECK(found["triangles"] == triangles);
        CHECK(found["mesh nodes"] == meshNodes);
        CHECK(found["materials"] == materials);
        CHECK(found["shapes"] == shapes);
        CHECK(found["pictures"] == pictures);
        CHECK(model->nodes.size() >= 1 + meshNodes + bones + lights + cameras);
        CHECK(model->skins.size() == skins);
        CHECK(model->lights.size() == lights);
        CHECK(model->cameras.size() == cameras);
        CHECK(model->clips.size() == takes);
        CHECK(log.lines.empty());
        ++rows;
    }
    CHECK(rows == 11);
}

TEST_CASE("real files take the shapes that their own programs exported") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    const std::string folder = test::MoreFilesDir() + "/fbx";
    const AssetLibrary library({.root = folder, .useCache = false});
    const struct {
        std::string stem, version;
        float unit; ///< of the expected meshes, in metres
        bool isZUp;
        std::vector<int> frames; ///< none for the model at rest
        float rate = 24, firstFrame = 0;
    } files[] = {
        {"blender_279_default", "7400", 1, false},
        {"blender440_shape_weight_anim", "7400", 1, false, {5, 15, 25}},
        {"max_geometry_transform", "7700", 0.0254f, true},
        {"max_transformed_skin", "7500", 0.01f, true, {5, 15}, 30},
        {"maya_blend_inbetween", "7500", 0.01f, false, {1, 30, 60, 65, 71, 80, 89, 120}, 24, 1},
        {"maya_kenney_character", "7700", 0.01f, false, {4, 9}},
    };
    for (const auto& file : files) {
        const auto model = UNWRAP(library.Load<Model>(Format("{}_{}_binary.fbx", file.stem, file.version).View()));
        const auto compare = [&](const std::string& name, const Posed& posed) {
            CAPTURE(name);
            std::vector<Vec3> expected = VerticesOfObj(folder + "/expected/" + name + ".obj");
            for (Vec3& v : expected) v = (file.isZUp ? Vec3{v.x, v.z, -v.y} : v) * file.unit;
            const float size = Distance(model->bounds.min, model->bounds.max);
            CHECK(Separation(posed.Vertices(library), expected) / size < 5e-4f);
        };
        if (file.frames.empty()) compare(file.stem, Posed(*model));
        for (const int frame : file.frames)
            compare(file.stem + "_" + std::to_string(frame),
                    Posed(*model, &model->clips[0], (float(frame) - file.firstFrame) / file.rate));
    }
}

TEST_CASE("KayKit's FBX files agree with their glTF twins") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    const AssetLibrary library({.root = test::MoreFilesDir() + "/kaykit/adventurers", .useCache = false});
    for (const std::string name :
         {"Knight", "Rogue", "sword_1handed", "Rig_Medium_General", "Rig_Medium_MovementBasic"}) {
        CAPTURE(name);
        const test::LogCapture log;
        const auto fbx = UNWRAP(library.Load<Model>(Format("fbx/{}.fbx", name).View()));
        const auto gltf =
            UNWRAP(library.Load<Model>(Format("gltf/{}.{}", name, name[0] == 's' ? "gltf" : "glb").View()));
        CHECK(log.lines.empty());
        CHECK((Near(fbx->bounds.min, gltf->bounds.min) && Near(fbx->bounds.max, gltf->bounds.max)));
        const auto compareBones = [&](const Posed& ours, const Posed& twin, float tolerance) {
            float farthest = 0;
            for (const Skin& skin : gltf->skins)
                for (const uint32_t joint : skin.joints)
                    for (const Vec3 point : {Vec3{}, Vec3{0.1f, 0, 0}, Vec3{0, 0.1f, 0}})
                        farthest = Max(farthest, Distance(TransformPoint(ours.MatrixOf(gltf->nodes[joint].name), point),
                                                          TransformPoint(twin.matrices[joint], point)));
            CHECK(farthest < tolerance);
        };
        if (gltf->clips.empty()) {
            compareBones(Posed(*fbx), Posed(*gltf), 1e-3f);
            const auto material = UNWRAP(library.Load<Material>(Format("fbx/{}.fbx#material0", name).View()));
            CHECK(material->baseColorMap.texture.Name() ==
                  (name == "Rogue" ? "fbx/rogue_texture.png" : "fbx/knight_texture.png"));
        }
        CHECK(fbx->clips.size() == gltf->clips.size());
        for (const Clip& twin : gltf->clips) {
            CAPTURE(twin.name);
            const Clip* clip = fbx->FindClip(twin.name);
            REQUIRE(clip);
            CHECK(Abs(clip->duration - twin.duration) < 0.04f);
            if (twin.name == "Running_B") continue; // the two files twist its arms differently
            for (const float frame : {0.0f, 7.0f, 16.0f})
                compareBones(Posed(*fbx, clip, frame / 30), Posed(*gltf, &twin, frame / 30), 1e-2f);
        }
    }
}

TEST_CASE("bones have no scale though the file's have 100, and Maya's camera and light face forward") {
    if (test::MoreFilesDir().empty()) SKIP("XGE_TEST_MORE_FILES is not set");
    const AssetLibrary library({.root = test::MoreFilesDir() + "/fbx", .useCache = false});
    const auto character = UNWRAP(library.Load<Model>("maya_kenney_character_7700_binary.fbx"));
    CHECK(Length(Posed(*character, &character->clips[0], 0.2f).MatrixOf("LeftHand").Axis(0)) ==
          doctest::Approx(1).epsilon(1e-3));
    const auto stage = UNWRAP(library.Load<Model>("maya_camera_light_axes_y_up_7700_ascii.fbx"));
    for (const char* name : {"forwardCamera", "forwardLight"})
        CHECK(Near(TransformVector(Posed(*stage).MatrixOf(name), kForward), kForward));
    CHECK(stage->cameras[0].verticalFieldOfView == doctest::Approx(2 * std::atan(18.0 / 35 * 540 / 960)).epsilon(1e-3));
}

TEST_CASE("a file of only bones and a take: axes, pivots, held and cubic keys, layers and uninherited scale") {
    std::string utf16 = "\xFF\xFE";
    for (const char c : Rig()) utf16 += std::string{c, 0};
    for (const std::string& text : {Rig(), "\xEF\xBB\xBF" + Rig(), utf16}) {
        const Project project;
        const auto model = UNWRAP(project.Import<Model>("a.fbx", text));
        const Posed rest(*model);
        CHECK(model->nodes.size() == 5);
        CHECK(Near(rest.MatrixOf("knee").Position(), {0, 0.5f, 0}));
        CHECK(Near(rest.MatrixOf("knee").Axis(0), {1, 0, 0}));
        CHECK(Near(TransformVector(rest.MatrixOf("eye"), kForward), {1, 0, 0}));
        CHECK(Near(TransformVector(rest.MatrixOf("lamp"), kForward), {0, 0, 1}));
        CHECK(Near({model->cameras[0].verticalFieldOfView, model->cameras[0].zNear, model->lights[0].outerAngle},
                   {kPi / 2, 0.5f, kPi / 6}));

        const Clip* spin = model->FindClip("Spin");
        REQUIRE((spin && spin->duration == 1));
        CHECK(Near(Posed(*model, spin, 0.5f).MatrixOf("hip").Position(), {2, 1, 0}));
        CHECK(Near(Posed(*model, spin, 0.25f).MatrixOf("hip").Axis(0), {0, 0, -2}));
        const auto kneeAt = [&](float seconds) {
            return Posed(*model, spin, seconds).poses[rest.IndexOf("knee")].position;
        };
        CHECK(Near(kneeAt(0.49f), {0, 0.05f, -0.25f}));
        CHECK(kneeAt(0.5f).x == doctest::Approx(1));
        // It leaves at 4 m/s and arrives flat.
        CHECK(kneeAt(0.6f).x == doctest::Approx(1 + 0.104 + 4 * 0.5 * 0.128).epsilon(1e-3));
    }
}

TEST_CASE("each mesh keeps its own bind pose, and a vertex that no bone holds follows its node") {
    const std::string cluster = R"("SubDeformer::", "Cluster" { Indexes: *2 { a: 0,1 } Weights: *2 { a: 1,1 }
        Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,LIFT,0,1 } TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 } }
    )";
    const std::string objects = R"(Model: 2, "Model::bone", "LimbNode" { }
        Model: 3, "Model::body", "Mesh" { }
        Model: 4, "Model::hat", "Mesh" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",0,0,7
        } }
        Geometry: 5, "Geometry::", "Mesh" { Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 } PolygonVertexIndex: *3 { a: 0,1,-3 } }
        Deformer: 6, "Deformer::", "Skin" { }
        Deformer: 7, "Deformer::", "Skin" { }
        Deformer: 8, )" + Replaced(cluster, "LIFT", "0") +
                                "Deformer: 9, " + Replaced(cluster, "LIFT", "5");
    const std::string links =
        Links({{2, 0}, {3, 0}, {4, 0}, {1, 3}, {5, 4}, {6, 1}, {7, 5}, {8, 6}, {9, 7}, {2, 8}, {2, 9}});
    const Project project;
    const auto model = UNWRAP(project.Import<Model>("a.fbx", WithTriangle(objects, links)));
    CHECK(Separation(Posed(*model).Vertices(project.library),
                     {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 5, 0}, {1, 5, 0}, {0, 1, 7}}) < 1e-5f);
}

TEST_CASE("a blend shape starts at the weight that the file gives it") {
    const std::string objects = R"(Model: 2, "Model::face", "Mesh" { }
        Deformer: 3, "Deformer::", "BlendShape" { }
        Deformer: 4, "SubDeformer::smile", "BlendShapeChannel" { DeformPercent: 25
        }
        Geometry: 5, "Geometry::smile", "Shape" { Indexes: *1 { a: 2 } Vertices: *3 { a: 0,2,0 } })";
    const Project project;
    const auto model =
        UNWRAP(project.Import<Model>("a.fbx", WithTriangle(objects, Links({{2, 0}, {1, 2}, {3, 1}, {4, 3}, {5, 4}}))));
    CHECK(Separation(Posed(*model).Vertices(project.library), {{0, 0, 0}, {1, 0, 0}, {0, 1.5f, 0}}) < 1e-5f);
}

TEST_CASE("instances share a mesh unless their materials differ; names may repeat, or be in an old code page") {
    const std::string objects = "Model: 2, \"Model::T\xFCr\", \"Mesh\" { }\n"
                                R"(Model: 3, "Model::door", "Mesh" { }
        Model: 4, "Model::door", "Mesh" { }
        Material: 5, "Material::paint", "" { }
        Material: 6, "Material::paint", "" { }
        Texture: 7, "Texture::", "" { FileName: "D:/Work/Oak.PNG"
        })";
    const std::string links = Links({{2, 0}, {3, 0}, {4, 0}, {1, 2}, {1, 3}, {1, 4}, {5, 2}, {6, 3}, {5, 4}}) +
                              R"(C: "OP",7,6, "DiffuseColor")";
    const Project project;
    const test::LogCapture log;
    project.Write("oak.png", SolidPng(0x806040ff));
    const auto model = UNWRAP(project.Import<Model>("a.fbx", WithTriangle(objects, links)));
    CHECK((model->nodes[1].name == "Tür" && model->nodes[2].name == "door" && model->nodes[3].name == "door"));
    CHECK((model->nodes[1].mesh.Name() == "a.fbx#mesh0" && model->nodes[3].mesh.Name() == "a.fbx#mesh0"));
    const auto other = UNWRAP(project.library.Load(model->nodes[2].mesh));
    CHECK(UNWRAP(project.library.Load(other->primitives[0].material))->baseColorMap.texture.Name() == "oak.png");
}

TEST_CASE("a bad FBX file is refused with its cause") {
    const Project project;
    const auto attempt = [&](const std::string& text) { return project.Import<Model>("a.fbx", text); };
    CHECK_ERROR(attempt(Replaced(Rig(), "FBXVersion: 7400", "FBXVersion: 6100")), Code::Unsupported, "6100 is too old");
    CHECK_ERROR(attempt(Rig().substr(0, 700)), Code::InvalidData, "a.fbx: line ");
    CHECK_ERROR(attempt(Replaced(Rig(), "C: \"OO\",3,0", "C: \"OO\",1,2")), Code::LimitExceeded, "its own ancestor");
    CHECK_ERROR(attempt(Replaced(Rig(), "a: 0,360", "a: 0")), Code::InvalidData, "AnimationCurve 13");
    CHECK_ERROR(attempt(Replaced(Replaced(Rig(), "92372316000", "9e15"), "92372316000", "9e15")), Code::LimitExceeded,
                "frames");
    CHECK_ERROR(attempt("Kaydara FBX Binary  "), Code::InvalidData, "FBX");
    const std::string triangle = WithTriangle(R"(Model: 2, "Model::sail", "Mesh" { })", Links({{2, 0}, {1, 2}}));
    CHECK_ERROR(attempt(Replaced(triangle, "0,1,-3", "0,9,-3")), Code::InvalidData, "node 'sail'");
}
