// The example in docs/rendering.md.
#pragma once

#include <xg/render.h>

class Water : public xg::Layer {
public:
    Water(xg::Bytes vertex, xg::Bytes fragment)
        : desc{.vertexShader = vertex,
               .fragmentShader = fragment,
               .topology = xg::gpu::Topology::TriangleStrip,
               .blend = xg::gpu::Blend::Premultiplied,
               .depthTest = xg::gpu::Compare::GreaterEqual} {}

    void Detach(xg::gpu::DeviceRef device) override { device.Destroy(std::exchange(pipeline, {})); }

    xg::Result<> AddPasses(xg::LayerFrame& frame) override {
        if (pipeline == xg::gpu::PipelineId() || desc.targets != frame.targets) { // they follow the quality
            Detach(frame.device);
            desc.targets = frame.targets;
            XG_TRY_ASSIGN(pipeline, frame.device.CreatePipeline(desc));
        }
        const xg::GraphTexture depth = frame.graph.FindTexture("depth");
        const auto draw = [this, depth, frame](const xg::PassContext& pass) {
            pass.device.BindPipeline(pipeline);
            frame.lighting->Bind(pass);
            pass.BindTexture(0, depth, pass.device.GetSampler());
            pass.device.SetUniforms(1, xg::Inverse(frame.view->viewProjection));
            pass.device.Draw({4});
        };
        const xg::GraphTexture reads[] = {frame.lighting->textures, depth};
        frame.graph.AddPass({.name = "water", .reads = reads, .colors = {{frame.color}}, .depth = {frame.depth}}, draw);
        return {};
    }

private:
    xg::gpu::PipelineDesc desc;
    xg::gpu::PipelineId pipeline{};
};
