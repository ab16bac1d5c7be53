#include "fixture.h"

using namespace xg;
using namespace fixture;

namespace {

NodePose PoseAt(const Model& model, float time) {
    NodePose pose;
    SampleClip(model, model.clips[0], time, {&pose, 1});
    return pose;
}

Handle<const Model> Animated(const std::string& path, const std::string& interpolation,
                             const std::vector<float>& values) {
    Gltf gltf;
    std::string sampler = R"({"input":)" + gltf.Floats("SCALAR", {1, 3});
    sampler += R"(,"output":)" + gltf.Floats(path == "rotation" ? "VEC4" : "VEC3", values);
    return UNWRAP(Project().Import<Model>(
        "a.gltf",
        gltf.Text(R"("nodes":[{}],"animations":[{"samplers":[)" + sampler + R"(,"interpolation":")" + interpolation +
                  R"("}],"channels":[{"sampler":0,"target":{"node":0,"path":")" + path + R"("}}]}])")));
}

} // namespace

TEST_CASE("nodes with the same name keep their own parents, skins and channels") {
    Gltf gltf;
    std::string sampler = R"({"input":)" + gltf.Floats("SCALAR", {0});
    sampler += R"(,"output":)" + gltf.Floats("VEC3", {7, 7, 7}) + "}";
    const auto model = UNWRAP(Project().Import<Model>("a.gltf", gltf.Text(R"(
        "nodes":[{"name":"n","translation":[0,0,0]}, {"name":"n","translation":[1,0,0],"children":[0]},
                 {"name":"n","translation":[2,0,0],"children":[1,3]}, {"name":"n","translation":[3,0,0]}],
        "skins":[{"joints":[3,0]}],
        "animations":[{"channels":[{"sampler":0,"target":{"node":1,"path":"scale"}}],"samplers":[)" +
                                                                          sampler + "]}]")));
    const auto sourceOf = [&](uint32_t node) {
        return node == kNoIndex ? -1 : int(model->nodes[node].pose.position.x);
    };
    const int parents[] = {1, 2, -1, 2};
    REQUIRE(model->nodes.size() == 4);
    for (uint32_t node = 0; node < 4; ++node) CHECK(sourceOf(model->nodes[node].parent) == parents[sourceOf(node)]);
    CHECK(sourceOf(model->skins[0].joints[0]) == 3);
    CHECK(sourceOf(model->skins[0].joints[1]) == 0);
    CHECK(sourceOf(model->clips[0].channels[0].node) == 1);
}

TEST_CASE("a mirroring matrix keeps its negative determinant") {
    Gltf gltf;
    const std::string node = R"({"mesh":0,"matrix":[1,0,0,0, 0,-2,0,0, 0,0,1,0, 5,0,0,1]})";
    const auto model =
        UNWRAP(Project().Import<Model>("a.gltf", gltf.Text(Replaced(gltf.Triangle(), R"({"mesh":0})", node))));
    CHECK(Determinant3(model->nodes[0].pose.Matrix()) == doctest::Approx(-2));
    CHECK(Near(model->bounds.min, {5, -2, 0}));
    CHECK(Near(model->bounds.max, {6, 0, 0}));
}

TEST_CASE("only the chosen scene shows") {
    Gltf gltf;
    const std::string members = Replaced(gltf.Triangle(), R"({"mesh":0})", R"({"mesh":0},{"mesh":0})");
    const auto model = UNWRAP(
        Project().Import<Model>("a.gltf", gltf.Text(members + R"(,"scene":1,"scenes":[{"nodes":[0]},{"nodes":[1]}])")));
    CHECK(!model->nodes[0].mesh);
    CHECK(model->nodes[1].mesh == AssetRef<Mesh>("a.gltf#mesh0"));
}

TEST_CASE("a chain of 100,000 nodes imports") {
    std::string nodes;
    for (int node = 1; node < 100000; ++node) nodes += R"({"children":[)" + std::to_string(node) + "]},";
    CHECK(UNWRAP(Project().Import<Model>("a.gltf", Gltf().Text(R"("nodes":[)" + nodes + "{}]")))->nodes.size() ==
          100000);
}

TEST_CASE("step, linear and cubic spline keys") {
    const auto step = Animated("translation", "STEP", {0, 0, 0, 4, 0, 0});
    CHECK(step->clips[0].duration == 3);
    CHECK(PoseAt(*step, 2.9f).position.x == 0);
    CHECK(PoseAt(*step, 3).position.x == 4);

    const auto linear = Animated("scale", "LINEAR", {2, 0, 0, 4, 0, 0});
    CHECK(PoseAt(*linear, 0).scale.x == 2);
    CHECK(PoseAt(*linear, 1.5f).scale.x == 2.5f);
    CHECK(PoseAt(*linear, 99).scale.x == 4);

    // x = t³ from t = 1 to 3, which a Hermite spline reproduces only if its tangents are scaled by the interval.
    const auto cubic = Animated("translation", "CUBICSPLINE", {9, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 0, 0});
    for (const float t : {1.0f, 1.3f, 2.0f, 2.7f, 3.0f})
        CHECK(PoseAt(*cubic, t).position.x == doctest::Approx(t * t * t));

    // A quarter turn about Y, stored the long way round.
    const auto turn = Animated("rotation", "LINEAR", {0, 0, 0, 1, 0, -Sqrt(0.5f), 0, -Sqrt(0.5f)});
    CHECK(Near(PoseAt(*turn, 1.5f).rotation * kRight, Quat::FromAxisAngle(kUp, kPi / 8) * kRight));
}

TEST_CASE("clips drive morph weights") {
    Gltf gltf;
    std::string members = gltf.Triangle("", R"(,"targets":[{},{}])");
    members += R"(,"animations":[{"samplers":[{"input":)" + gltf.Floats("SCALAR", {0, 1});
    members += R"(,"output":)" + gltf.Floats("SCALAR", {0, 1, 1, 0}) +
               R"(}],"channels":[{"sampler":0,"target":{"node":0,"path":"weights"}}]}])";
    const auto model = UNWRAP(Project().Import<Model>("a.gltf", gltf.Text(members)));
    float weights[2] = {};
    SampleClip(*model, model->clips[0], 0.25f, {}, weights);
    CHECK(weights[0] == 0.25f);
    CHECK(weights[1] == 0.75f);
}

TEST_CASE("cameras and punctual lights") {
    const auto model = UNWRAP(Project().Import<Model>("a.gltf", Gltf().Text(R"(
        "extensionsRequired":["KHR_lights_punctual"],
        "cameras":[{"type":"perspective","perspective":{"yfov":0.5,"znear":0.25}},
                   {"type":"orthographic","orthographic":{"xmag":6,"ymag":3,"znear":0,"zfar":9}}],
        "extensions":{"KHR_lights_punctual":{"lights":[{"type":"directional"},
            {"type":"spot","color":[1,0.5,0],"intensity":40,"range":7,"spot":{"innerConeAngle":0.25}}]}},
        "nodes":[{"camera":1,"extensions":{"KHR_lights_punctual":{"light":1}}}])")));
    CHECK(model->cameras[0].verticalFieldOfView == 0.5f);
    CHECK(model->cameras[0].zFar == kInfinity);
    const ModelCamera& camera = model->cameras[model->nodes[0].camera];
    CHECK((camera.orthographic && camera.halfHeight == 3 && camera.aspect == 2 && camera.zFar == 9));
    CHECK(model->lights[0].kind == ModelLight::Kind::Directional);
    const ModelLight& light = model->lights[model->nodes[0].light];
    CHECK((light.kind == ModelLight::Kind::Spot && light.color.g == 0.5f && light.intensity == 40));
    CHECK((light.range == 7 && light.innerAngle == 0.25f && light.outerAngle == kPi / 4));
}

TEST_CASE("OBJ, with its material library and texture") {
    const Project project;
    project.Write("m/wall.png", SolidPng(0x102030ff));
    project.Write("m/a.mtl", "newmtl brick\nKd 1 0.5 0.25\nmap_Kd wall.png\n");
    const auto mesh =
        UNWRAP(project.Import<Mesh>("m/a.obj#mesh0", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 "
                                                     "0\nvt 1 1\nvt 0 1\nusemtl brick\nf 1/1 2/2 3/3 4/4\n"));
    CHECK(mesh->primitives[0].lods[0].indexCount == 6);
    for (const Vertex& vertex : mesh->vertices) CHECK(vertex.uv[0] == Vec2{vertex.position.x, 1 - vertex.position.y});
    const auto material = UNWRAP(project.library.Load(mesh->primitives[0].material));
    CHECK(material->baseColor == Color{1, 0.5f, 0.25f, 1});
    CHECK(material->metallic == 0);
    CHECK(material->baseColorMap.texture.Name() == "m/wall.png");
    CHECK_ERROR(project.Load<Material>("m/a.obj#material1"), Code::NotFound, "no such part");
}

TEST_CASE("FBX, in metres") {
    const auto model = UNWRAP(Project().Import<Model>("a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "UnitScaleFactor", "double", "Number", "",1
    }
}
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 {
            a: 0,0,0,200,0,0,0,300,0
        }
        PolygonVertexIndex: *3 {
            a: 0,1,-3
        }
    }
    Model: 2, "Model::sail", "Mesh" {
        Version: 232
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",1,2
}
)"));
    CHECK(Near(model->bounds.max, {2, 3, 0}));
}
