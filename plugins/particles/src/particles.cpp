#include "particle_layer.h"

#include <particle_shaders.generated.h>
#include <xg/render/effects.h>
#include <xg/render/particles.h>
#include <xg/render/renderer.h>
#include <xg/scene/components.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace xg::render {
namespace {

/// As particle.vert reads it.
struct EmitterUniforms {
    Mat4 viewProjection;
    Vec4 right, up, axes[3], place, origin, gravity;
    Color startColor, endColor;
    Vec4 shape, sizes, ages;
    uint32_t counts[4];
    Vec4 path[kEmitterPathPoints];
};

/// A resource, from which drawing knows how far back the tick before was.
struct ParticleClock {
    float latestStep = 0;
};

struct Batch {
    float distance;
    uint32_t particles;
    gpu::BufferRange uniforms;
    gpu::TextureId texture;
    Vec4 look;
    bool isShaded;
};

Vec4 Pad(Vec3 v, float w = 0) { return {v.x, v.y, v.z, w}; }

/// Returns how many particles may be alive.
uint32_t Describe(const ParticleEmitter& emitter, double age, const Mat4& place, EmitterUniforms& out) {
    const double rate = emitter.rate > 0 ? emitter.rate : 0;
    const double newest = std::ceil((emitter.duration > 0 ? Min<double>(age, emitter.duration) : age) * rate) - 1;
    const double oldest = Max(0.0, std::ceil((age - emitter.lifetime) * rate));
    const uint32_t burst = age < emitter.lifetime ? Min(emitter.burst, kMaxEmitterParticles) : 0;
    const double sincePoint = std::fmod(emitter.age, emitter.PathStep()) - (emitter.age - age);

    for (int axis = 0; axis < 3; ++axis) out.axes[axis] = Pad(Normalize(place.Axis(axis)));
    out.place = Pad(place.Position());
    out.origin = Pad(emitter.origin);
    out.gravity = Pad(emitter.gravity, emitter.drag);
    out.startColor = emitter.startColor;
    out.endColor = emitter.endColor;
    out.shape = {emitter.speed, emitter.variety, Cos(emitter.spread), emitter.radius};
    out.sizes = {emitter.startSize, emitter.endSize, emitter.lifetime, rate > 0 ? float(1 / rate) : 0};
    out.ages = {float(age), rate > 0 ? float(age - newest / rate) : 0, float(sincePoint), emitter.PathStep()};
    out.counts[0] = burst;
    out.counts[1] = static_cast<uint32_t>(std::fmod(Max(newest, 0.0), 0x1p32));
    for (uint32_t point = 0; point < kEmitterPathPoints; ++point) out.path[point] = Pad(emitter.path[point]);
    return burst + static_cast<uint32_t>(Clamp<double>(newest - oldest + 1, 0, kMaxEmitterParticles - burst));
}

gpu::PipelineDesc ParticlePipeline(const gpu::TargetLayout& targets, bool isShaded) {
    return {.vertexShader = shaders::ParticleVert(),
            .fragmentShader = isShaded ? shaders::ParticleShadedFrag() : shaders::ParticleFrag(),
            .targets = targets,
            .topology = gpu::Topology::TriangleStrip,
            .blend = gpu::Blend::Premultiplied,
            .depthTest = gpu::Compare::GreaterEqual,
            .name = "particles"};
}

class ParticleLayer final : public Layer {
public:
    void Detach(gpu::DeviceRef device) override {
        for (gpu::PipelineId& pipeline : pipelines) device.Destroy(std::exchange(pipeline, {}));
    }

    void PreparePipelines(gpu::DeviceRef device, const gpu::TargetLayout& layout) override {
        for (const bool isShaded : {false, true}) device.PreparePipeline(ParticlePipeline(layout, isShaded));
    }

    Result<> AddPasses(LayerFrame& frame) override {
        if (std::exchange(frameNumber, frame.device.GetStatistics().frames) != frame.device.GetStatistics().frames)
            batches.clear();
        const size_t first = batches.size(); // each camera has its own run
        Gather(frame);
        if (batches.size() == first) return {};
        std::ranges::sort(batches.begin() + static_cast<ptrdiff_t>(first), batches.end(), std::greater(),
                          &Batch::distance);

        if (std::exchange(targets, frame.targets) != frame.targets) Detach(frame.device);
        Inputs inputs;
        for (const Batch& batch : Span<const Batch>(batches).Slice(first)) {
            gpu::PipelineId& pipeline = pipelines[batch.isShaded];
            if (pipeline == gpu::PipelineId()) {
                XG_TRY_ASSIGN(pipeline, frame.device.CreatePipeline(ParticlePipeline(targets, batch.isShaded)));
            }
            if (batch.isShaded) inputs.lighting = frame.lighting;
            if (batch.look.z > 0 && inputs.depth == GraphTexture()) inputs.depth = frame.graph.FindTexture("depth");
        }
        const GraphTexture reads[] = {inputs.lighting ? inputs.lighting->textures : GraphTexture(), inputs.depth};
        frame.graph.AddPass({.name = "particles", .reads = reads, .colors = {{frame.color}}, .depth = {frame.depth}},
                            [this, inputs, first, last = batches.size()](const PassContext& pass) {
                                Draw(pass, inputs, Span<const Batch>(batches).Slice(first, last - first));
                            });
        return {};
    }

private:
    /// Each is null unless some emitter needs it.
    struct Inputs {
        const SceneLighting* lighting = nullptr;
        GraphTexture depth{};
    };

    void Draw(const PassContext& pass, const Inputs& inputs, Span<const Batch> run) const {
        constexpr uint32_t kLookUniforms = 1, kEmitterUniforms = 3;
        constexpr gpu::Filter kNearest = gpu::Filter::Nearest;
        const gpu::DeviceRef device = pass.device;
        if (inputs.lighting) inputs.lighting->Bind(pass);
        const gpu::TextureId depth = inputs.depth != GraphTexture() ? pass.Texture(inputs.depth) : run[0].texture;
        device.BindTexture(1, depth, device.GetSampler({kNearest, kNearest, kNearest}));
        for (const Batch& batch : run) {
            device.BindPipeline(pipelines[batch.isShaded]);
            device.BindUniforms(kEmitterUniforms, batch.uniforms);
            device.SetUniforms(kLookUniforms, batch.look);
            device.BindTexture(0, batch.texture, device.GetSampler());
            device.Draw({.count = 4, .instances = batch.particles});
        }
    }

    void Gather(const LayerFrame& frame) {
        const ParticleClock* clock = ecs::World(frame.world).Find<ParticleClock>();
        if (!clock) return;
        const Mat4 camera = Transpose(frame.view->view);
        EmitterUniforms uniforms{frame.view->viewProjection, Pad(camera.Axis(0)), Pad(camera.Axis(1))};
        const ecs::Entities entities(frame.world);
        const bool hasFog = entities.Count<HeightFog>() > 0;
        entities.ForEach([&](Entity entity, const ParticleEmitter& emitter, const WorldTransform& place) {
            if (!(emitter.age > 0 && emitter.age < 1e12)) return;
            const double age = Max(0.0, emitter.age - (1 - frame.fraction) * clock->latestStep);
            const uint32_t particles = Describe(emitter, age, place.matrix, uniforms);
            if (particles == 0) return;
            uniforms.counts[2] = static_cast<uint32_t>(Random{BitCast<uint64_t>(entity) + emitter.seed}.Next());
            const ParticleShading* own = entities.Get<ParticleShading>(entity);
            const ParticleShading shading = own ? *own : ParticleShading{.softness = 0, .lit = false};
            batches.push_back(
                {Distance(place.matrix.Position(), frame.view->position),
                 particles,
                 frame.device.Transient(AsBytes(Span(&uniforms, 1))),
                 RendererRef(frame.renderer).DeviceTexture(emitter.texture ? emitter.texture : white),
                 {float(bool(emitter.texture)), float(!emitter.additive), shading.softness, float(shading.lit)},
                 own || hasFog});
        });
    }

    const AssetRef<Texture> white = "builtin:white";
    std::vector<Batch> batches;
    uint64_t frameNumber = 0;
    gpu::PipelineId pipelines[2] = {}; ///< plain, and shaded
    gpu::TargetLayout targets;
};

void Age(ParticleEmitter& emitter, Vec3 position, float seconds) {
    if (!(emitter.age > 0)) {
        emitter.age = 0;
        std::ranges::fill(emitter.path, emitter.origin = position);
    }
    const double before = std::floor(emitter.age / emitter.PathStep());
    emitter.age += seconds;
    const double passed = Min<double>(std::floor(emitter.age / emitter.PathStep()) - before, kEmitterPathPoints);
    for (int point = 0; point < passed; ++point) {
        std::shift_right(std::begin(emitter.path), std::end(emitter.path), 1);
        emitter.path[0] = position;
    }
}

} // namespace

Layer* NewParticleLayer() { return new ParticleLayer; }

} // namespace xg::render

xg::Code xg_particles_add_layer(xg::RendererId renderer) {
    return xg::RendererRef(renderer).AddLayer(xg::render::kParticleLayer, xg::render::NewParticleLayer()).GetError();
}

xg::Code xg_particles_update(xg::ecs::WorldId id, float seconds) {
    using namespace xg;
    if (!xg_ecs_world_executor(id)) return Fail(Code::InvalidHandle, "the world is null or destroyed");
    ecs::World(id).Get<render::ParticleClock>().latestStep = seconds;
    ecs::Entities entities(id);
    entities.ForEach([&](Entity entity, ParticleEmitter& emitter, const WorldTransform& place) {
        render::Age(emitter, place.matrix.Position(), seconds);
        const bool ends = emitter.rate <= 0 || emitter.duration > 0;
        if (emitter.destroyWhenDone && ends && emitter.age > emitter.duration + emitter.lifetime)
            entities.Destroy(entity);
    });
    return Code::Ok;
}
