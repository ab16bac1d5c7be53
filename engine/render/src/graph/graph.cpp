// Building a graph, and its C interface.
#include "graph/graph.h"

#include <base/internal/handles.h>

#include <cstring>

namespace xg::render {

Graph::~Graph() {
    for (const PooledTexture& pooled : pool) device.Destroy(pooled.id);
}

void Graph::Reset() {
    if (running) {
        (void)Refuse(Fail(Code::InvalidState, "pass '{}' reset its graph", View(running->name)));
        return;
    }
    ++epoch;
    mistake = {};
    executed = false;
    names.clear();
    states.clear();
    textures.clear();
    uses.clear();
    passes.clear();
}

Graph::Name Graph::Keep(StringView name) {
    const Name kept{static_cast<uint32_t>(names.size()), static_cast<uint32_t>(name.size())};
    names.insert(names.end(), name.begin(), name.end());
    return kept;
}

uint32_t Graph::IndexOf(GraphTexture texture) const {
    const uint32_t index = static_cast<uint32_t>(texture) - 1;
    return index < textures.size() && HandleOf(index) == texture ? index : kNone;
}

Error Graph::Refuse(Error error) {
    if (mistake.code == Code::Ok) mistake = error;
    return error;
}

GraphTexture Graph::Create(const GraphTextureDesc& desc) {
    if (executed) {
        (void)Refuse(Fail(Code::InvalidState, "'{}' was made after Execute", desc.name));
        return {};
    }
    textures.push_back({Keep(desc.name), {desc.format, desc.width, desc.height, desc.samples, desc.layers}});
    return HandleOf(textures.size() - 1);
}

GraphTexture Graph::Import(StringView name, gpu::TextureId texture) {
    for (size_t index = 0; index < textures.size(); ++index)
        if (textures[index].imported && textures[index].id == texture) return HandleOf(index);
    const Result<gpu::TextureDesc> desc = device.Describe(texture);
    if (!desc) {
        (void)Refuse(Fail(desc.GetCode(), "cannot import '{}': {}", name, desc.Message()));
        return {};
    }
    const uint32_t layers = desc->kind == gpu::TextureKind::Cube ? 6 : desc->layers;
    const GraphTexture handle = Create({name, desc->format, desc->width, desc->height, desc->samples, layers});
    if (handle == GraphTexture()) return handle;
    textures.back().imported = true;
    textures.back().id = texture;
    return handle;
}

Result<> Graph::AddUse(GraphTexture handle, uint32_t layer, Access access) {
    if (handle == GraphTexture()) return {};
    Pass& pass = passes.back();
    const uint32_t index = IndexOf(handle);
    if (index == kNone)
        return Fail(Code::InvalidHandle, "pass '{}' names a texture that is not of this frame", View(pass.name));
    Texture& texture = textures[index];
    if (layer >= Max(texture.shape.layers, 1U))
        return Fail(Code::InvalidArgument, "pass '{}' draws into layer {} of '{}', which has no such layer",
                    View(pass.name), layer, View(texture.name));
    for (const Use& other : UsesOf(pass))
        if (other.texture == index && (other.access == Access::Read) != (access == Access::Read))
            return Fail(Code::InvalidArgument, "pass '{}' reads '{}' while drawing into it", View(pass.name),
                        View(texture.name));

    const auto self = static_cast<uint32_t>(uses.size());
    Use use{static_cast<uint32_t>(passes.size() - 1), index, layer, access, texture.latestUse};
    use.awaitsLaterWrites = access == Access::Read && !texture.imported;
    for (uint32_t at = use.earlier; at != kNone && use.previousWrite == kNone; at = uses[at].earlier) {
        if (uses[at].access == Access::Read) continue;
        use.awaitsLaterWrites = false;
        if (access == Access::Read || uses[at].layer != layer) continue;
        use.previousWrite = at;
        uses[at].nextWrite = self;
    }
    uses.push_back(use);
    texture.latestUse = self;
    ++pass.useCount;
    return {};
}

Result<> Graph::AddPass(const GraphPass& desc, PassFunction function, Bytes state) {
    if (executed) return Refuse(Fail(Code::InvalidState, "pass '{}' was added after Execute", desc.name));
    if (passes.size() == kMaxPasses)
        return Refuse(Fail(Code::LimitExceeded, "a frame has at most {} passes", kMaxPasses));
    if (desc.colors[0].texture == GraphTexture() && desc.depth.texture == GraphTexture())
        return Refuse(Fail(Code::InvalidArgument, "pass '{}' draws into nothing", desc.name));

    Pass& pass = passes.emplace_back();
    pass.name = Keep(desc.name);
    std::memcpy(pass.colors, desc.colors, sizeof pass.colors);
    pass.depth = desc.depth;
    pass.function = function;
    pass.firstUse = static_cast<uint32_t>(uses.size());
    pass.firstBlock = static_cast<uint32_t>(states.size());
    states.resize(states.size() + state.size() / sizeof(StateBlock) + 1);
    if (!state.empty()) std::memcpy(&states[pass.firstBlock], state.data(), state.size());

    const auto addUses = [&]() -> Result<> {
        const auto access = [](gpu::Load load) { return load == gpu::Load::Keep ? Access::DrawOver : Access::Replace; };
        for (const GraphTexture read : desc.reads) XG_TRY(AddUse(read, 0, Access::Read));
        for (const GraphColor& color : desc.colors) {
            XG_TRY(AddUse(color.texture, color.layer, access(color.load)));
            XG_TRY(AddUse(color.resolve, 0, Access::Replace));
        }
        return AddUse(desc.depth.texture, desc.depth.layer, access(desc.depth.load));
    };
    if (const Result<> added = addUses(); !added) return Refuse(added.GetError());
    return {};
}

namespace {

String Quoted(StringView text) {
    String quoted = "\"";
    for (const char& c : text) {
        if (c == '"' || c == '\\') quoted += "\\";
        quoted += c == '\n' ? StringView("\\n") : StringView(&c, 1);
    }
    return quoted += "\"";
}

} // namespace

String Graph::ToGraphviz() const {
    String text = "digraph frame {\n    rankdir=LR;\n";
    for (size_t index = 0; index < textures.size(); ++index) {
        const Texture& texture = textures[index];
        const String label = Format("{}\n{}x{}", View(texture.name), texture.shape.width, texture.shape.height);
        text +=
            Format("    texture{} [label={}{}];\n", index, Quoted(label), texture.imported ? ", peripheries=2" : "");
    }
    for (size_t index = 0; index < passes.size(); ++index) {
        const Pass& pass = passes[index];
        const bool ran = pass.step != kNone;
        const String label = ran ? Format("{}. {}", pass.step + 1, View(pass.name)) : String(View(pass.name));
        text += Format("    pass{} [shape=box, label={}{}];\n", index, Quoted(label),
                       executed && !ran ? ", style=dashed" : "");
    }
    for (const Use& use : uses) {
        text += use.access == Access::Read ? Format("    texture{} -> pass{};\n", use.texture, use.pass)
                                           : Format("    pass{} -> texture{};\n", use.pass, use.texture);
    }
    return text += "}\n";
}

} // namespace xg::render

using namespace xg;
using render::Graph;
using Graphs = internal::Handles<FrameGraphId, Graph>;

Code xg_frame_graph_create(gpu::DeviceId device, FrameGraphId* graph) {
    return Guard([&] { *graph = Graphs::Adopt(std::make_unique<Graph>(gpu::DeviceRef(device))); });
}

Code xg_frame_graph_destroy(FrameGraphId graph) { return Graphs::Take(graph) ? Code::Ok : Graphs::Invalid(); }

Code xg_frame_graph_reset(FrameGraphId graph) {
    return Graphs::With(graph, [](Graph& self) { self.Reset(); });
}

GraphTexture xg_frame_graph_create_texture(FrameGraphId graph, Sized<const GraphTextureDesc> desc) {
    GraphTexture texture{};
    Graphs::With(graph, [&](Graph& self) { texture = self.Create(desc.Read()); });
    return texture;
}

GraphTexture xg_frame_graph_import(FrameGraphId graph, StringView name, gpu::TextureId texture) {
    GraphTexture imported{};
    Graphs::With(graph, [&](Graph& self) { imported = self.Import(name, texture); });
    return imported;
}

gpu::TextureId xg_frame_graph_texture(FrameGraphId graph, GraphTexture texture) {
    gpu::TextureId id{};
    Graphs::With(graph, [&](Graph& self) { id = self.TextureForRunningPass(texture); });
    return id;
}

Code xg_frame_graph_add_pass(FrameGraphId graph, const GraphPass* pass, PassFunction function, Bytes state) {
    return Graphs::With(graph, [&](Graph& self) { return self.AddPass(*pass, function, state); });
}

Code xg_frame_graph_execute(FrameGraphId graph) {
    return Graphs::With(graph, [&](Graph& self) { return self.Execute(graph); });
}

Code xg_frame_graph_statistics(FrameGraphId graph, Sized<GraphStatistics> statistics) {
    return Graphs::With(graph, [&](Graph& self) { statistics.Write(self.Statistics()); });
}

Code xg_frame_graph_to_graphviz(FrameGraphId graph, String* text) {
    return Graphs::With(graph, [&](Graph& self) { *text = self.ToGraphviz(); });
}
