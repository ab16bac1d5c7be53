// Building a graph, and its C interface.
#include "graph/graph.h"

#include <base/internal/handles.h>

#include <cstring>

namespace xg::render {

Graph::~Graph() {
    for (const Pooled& pooled : pool) {
        device.Destroy(pooled.texture);
        device.Destroy(pooled.buffer);
    }
    for (const KeptHistory& kept : histories) {
        device.Destroy(kept.previous);
        device.Destroy(kept.current);
    }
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
    resources.clear();
    groupMembers.clear();
    shared.clear();
    uses.clear();
    passes.clear();
}

Graph::Name Graph::Keep(StringView name) {
    const Name kept{static_cast<uint32_t>(names.size()), static_cast<uint32_t>(name.size())};
    names.insert(names.end(), name.begin(), name.end());
    return kept;
}

uint32_t Graph::IndexOf(uint64_t handle) const {
    const uint32_t index = static_cast<uint32_t>(handle & 0xffffff) - 1;
    return index < resources.size() && handle >> 32 == epoch ? index : kNone;
}

uint32_t Graph::TargetMipOf(GraphTexture texture) {
    const uint32_t mip = MipOf(static_cast<uint64_t>(texture));
    return mip == kAll ? 0 : mip;
}

Error Graph::Refuse(Error error) {
    if (mistake.code == Code::Ok) mistake = error;
    return error;
}

Graph::Shape Graph::Shape::Of(const GraphTextureDesc& desc) {
    Shape shape{desc.format,          desc.width, desc.height, desc.samples,
                Max(desc.layers, 1U), desc.mips,  desc.kind,   desc.writable};
    if (desc.kind == gpu::TextureKind::Flat && desc.layers > 0) shape.kind = gpu::TextureKind::Array;
    if (desc.kind == gpu::TextureKind::Cube) shape.layers = 6;
    if (desc.kind == gpu::TextureKind::Volume) shape.writable = true; // nothing else can fill one
    return shape;
}

uint64_t Graph::Add(const Resource& resource) {
    if (executed) {
        (void)Refuse(Fail(Code::InvalidState, "'{}' was made after Execute", View(resource.name)));
        return 0;
    }
    resources.push_back(resource);
    return HandleOf(resources.size() - 1);
}

GraphTexture Graph::Create(const GraphTextureDesc& desc) {
    return GraphTexture{Add({Keep(desc.name), Shape::Of(desc)})};
}

GraphTexture Graph::Import(StringView name, gpu::TextureId texture) {
    for (size_t index = 0; index < resources.size(); ++index) {
        const Resource& known = resources[index];
        if (known.imported && known.kind == Kind::Texture && known.id == texture) return GraphTexture{HandleOf(index)};
    }
    const Result<gpu::TextureDesc> desc = device.Describe(texture);
    if (!desc) {
        (void)Refuse(Fail(desc.GetCode(), "cannot import '{}': {}", name, desc.Message()));
        return {};
    }
    const Shape shape{desc->format, desc->width, desc->height, desc->samples, desc->layers, desc->mips, desc->kind};
    return GraphTexture{Add({.name = Keep(name), .shape = shape, .imported = true, .id = texture})};
}

GraphTexture Graph::Mip(GraphTexture texture, uint32_t mip) {
    const uint32_t index = IndexOf(texture);
    constexpr uint32_t kMostMips = gpu::FullMipCount(gpu::kMaxTextureSize, 1);
    if (index != kNone && resources[index].kind == Kind::Texture && mip < Min(resources[index].shape.mips, kMostMips))
        return GraphTexture{HandleOf(index) | uint64_t{mip + 1} << 24};
    (void)Refuse(
        Fail(Code::InvalidArgument, "'{}' has no mip {}", index == kNone ? "" : View(resources[index].name), mip));
    return {};
}

gpu::MipRange Graph::MipsOf(GraphTexture texture) {
    const uint32_t mip = MipOf(static_cast<uint64_t>(texture));
    return mip == kAll ? gpu::MipRange() : gpu::MipRange{mip, 1};
}

GraphTexture Graph::Group(Span<const GraphTexture> members) {
    Resource group{
        .name = Keep("group"), .kind = Kind::Group, .firstMember = static_cast<uint32_t>(groupMembers.size())};
    for (const GraphTexture member : members) {
        if (member == GraphTexture()) continue;
        if (IndexOf(member) == kNone) {
            (void)Refuse(Fail(Code::InvalidHandle, "a group names a texture that is not of this frame"));
            return {};
        }
        groupMembers.push_back(member);
        ++group.memberCount;
    }
    return GraphTexture{Add(group)};
}

GraphBuffer Graph::CreateBuffer(const GraphBufferDesc& desc) {
    const Shape shape{.bytes = desc.size, .usage = desc.usage | gpu::BufferUsage::Storage};
    return GraphBuffer{Add({Keep(desc.name), shape, Kind::Buffer})};
}

/// Ranges of one buffer that are not equal are taken not to overlap.
GraphBuffer Graph::ImportBuffer(StringView name, gpu::BufferRange range) {
    for (size_t index = 0; index < resources.size(); ++index) {
        const Resource& known = resources[index];
        if (known.imported && known.kind == Kind::Buffer && known.range.buffer == range.buffer &&
            known.range.offset == range.offset && known.range.size == range.size)
            return GraphBuffer{HandleOf(index)};
    }
    return GraphBuffer{Add({.name = Keep(name), .kind = Kind::Buffer, .imported = true, .range = range})};
}

uint32_t Graph::ReadCount(GraphTexture texture) const {
    const uint32_t index = IndexOf(texture);
    uint32_t count = 0;
    for (uint32_t at = index == kNone ? kNone : resources[index].latestUse; at != kNone; at = uses[at].earlier)
        count += uses[at].access == Access::Read;
    return count;
}

/// Adds a use to the latest pass, and to its resource's chain.
Result<> Graph::Link(Use use) {
    Pass& pass = passes.back();
    Resource& resource = resources[use.resource];
    for (const Use& other : UsesOf(pass))
        if (other.resource == use.resource && other.Writes() != use.Writes() && other.SharesMip(use))
            return Fail(Code::InvalidArgument, "pass '{}' reads '{}' while {} it", View(pass.name), View(resource.name),
                        pass.isCompute ? "writing" : "drawing into");

    const auto self = static_cast<uint32_t>(uses.size());
    use.pass = static_cast<uint32_t>(passes.size() - 1);
    use.earlier = resource.latestUse;
    for (uint32_t at = use.earlier; at != kNone; at = uses[at].earlier) {
        Use& other = uses[at];
        if (!other.Writes() || !other.Overlaps(use)) continue;
        use.followsWrite = true;
        const bool covers = use.Writes() && (use.layer == kAll || use.layer == other.layer);
        if (covers && other.nextWrite == kNone) other.nextWrite = self;
    }
    use.awaitsLaterWrites = !use.Writes() && !use.followsWrite && !resource.imported;
    uses.push_back(use);
    resource.latestUse = self;
    ++pass.useCount;
    return {};
}

Result<> Graph::AddUse(GraphTexture handle, uint32_t layer, Access access) {
    if (handle == GraphTexture()) return {};
    const StringView passName = View(passes.back().name);
    const uint32_t index = IndexOf(handle);
    if (index == kNone || resources[index].kind == Kind::Buffer)
        return Fail(Code::InvalidHandle, "pass '{}' names a texture that is not of this frame", passName);
    Resource& texture = resources[index];
    if (texture.kind == Kind::Group) {
        if (access != Access::Read) return Fail(Code::InvalidArgument, "pass '{}' writes a group", passName);
        for (uint32_t member = 0; member < texture.memberCount; ++member)
            XG_TRY(AddUse(groupMembers[texture.firstMember + member], kAll, access));
        return {};
    }
    if (access != Access::Read && access != Access::Compute && layer >= texture.shape.layers)
        return Fail(Code::InvalidArgument, "pass '{}' draws into layer {} of '{}', which has no such layer", passName,
                    layer, View(texture.name));
    texture.shape.writable |= access == Access::Compute;
    const uint32_t mip = access == Access::Read ? MipOf(static_cast<uint64_t>(handle)) : TargetMipOf(handle);
    return Link({.resource = index, .mip = mip, .layer = layer, .access = access});
}

Result<> Graph::AddUses(Span<const GraphBuffer> buffers, Access access) {
    for (const GraphBuffer handle : buffers) {
        if (handle == GraphBuffer()) continue;
        const uint32_t index = IndexOf(static_cast<uint64_t>(handle));
        if (index == kNone || resources[index].kind != Kind::Buffer)
            return Fail(Code::InvalidHandle, "pass '{}' names a buffer that is not of this frame",
                        View(passes.back().name));
        XG_TRY(Link({.resource = index, .layer = kAll, .access = access}));
    }
    return {};
}

Result<Graph::Pass*> Graph::StartPass(StringView name, PassFunction function, Bytes state) {
    if (executed) return Fail(Code::InvalidState, "pass '{}' was added after Execute", name);
    if (passes.size() == kMaxPasses) return Fail(Code::LimitExceeded, "a frame has at most {} passes", kMaxPasses);
    Pass& pass = passes.emplace_back();
    pass.name = Keep(name);
    pass.function = function;
    pass.firstUse = static_cast<uint32_t>(uses.size());
    pass.firstBlock = static_cast<uint32_t>(states.size());
    states.resize(states.size() + state.size() / sizeof(StateBlock) + 1);
    if (!state.empty()) std::memcpy(&states[pass.firstBlock], state.data(), state.size());
    return &pass;
}

Result<> Graph::AddPass(const GraphPass& desc, PassFunction function, Bytes state) {
    const auto add = [&]() -> Result<> {
        if (desc.colors[0].texture == GraphTexture() && desc.depth.texture == GraphTexture())
            return Fail(Code::InvalidArgument, "pass '{}' draws into nothing", desc.name);
        XG_TRY_ASSIGN(Pass * pass, StartPass(desc.name, function, state));
        std::memcpy(pass->colors, desc.colors, sizeof pass->colors);
        pass->depth = desc.depth;
        pass->resolveDepth = desc.resolveDepth;

        const auto access = [](gpu::Load load) { return load == gpu::Load::Keep ? Access::DrawOver : Access::Replace; };
        const auto addResolved = [&](GraphTexture target) -> Result<> {
            if (TargetMipOf(target) != 0)
                return Fail(Code::InvalidArgument, "pass '{}' can resolve only into a first mip", desc.name);
            return AddUse(target, 0, Access::Replace);
        };
        for (const GraphTexture read : desc.reads) XG_TRY(AddUse(read, kAll, Access::Read));
        XG_TRY(AddUses(desc.bufferReads, Access::Read));
        for (const GraphColor& color : desc.colors) {
            XG_TRY(AddUse(color.texture, color.layer, access(color.load)));
            XG_TRY(addResolved(color.resolve));
        }
        const bool onlyResolves =
            !function && desc.resolveDepth != GraphTexture() && desc.depth.load == gpu::Load::Keep;
        XG_TRY(AddUse(desc.depth.texture, desc.depth.layer, onlyResolves ? Access::Resolve : access(desc.depth.load)));
        return addResolved(desc.resolveDepth);
    };
    if (const Result<> added = add(); !added) return Refuse(added.GetError());
    return {};
}

Result<> Graph::AddPass(const GraphComputePass& desc, PassFunction function, Bytes state) {
    const auto add = [&]() -> Result<> {
        if (desc.writes.empty() && desc.bufferWrites.empty())
            return Fail(Code::InvalidArgument, "pass '{}' writes nothing", desc.name);
        XG_TRY_ASSIGN(Pass * pass, StartPass(desc.name, function, state));
        pass->isCompute = true;
        for (const GraphTexture read : desc.reads) XG_TRY(AddUse(read, kAll, Access::Read));
        XG_TRY(AddUses(desc.bufferReads, Access::Read));
        for (const GraphTexture write : desc.writes) XG_TRY(AddUse(write, kAll, Access::Compute));
        return AddUses(desc.bufferWrites, Access::Compute);
    };
    if (const Result<> added = add(); !added) return Refuse(added.GetError());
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
    for (size_t index = 0; index < resources.size(); ++index) {
        const Resource& resource = resources[index];
        if (resource.kind == Kind::Group) continue;
        String label = View(resource.name);
        if (resource.kind == Kind::Texture) label += Format("\n{}x{}", resource.shape.width, resource.shape.height);
        text +=
            Format("    texture{} [label={}{}];\n", index, Quoted(label), resource.imported ? ", peripheries=2" : "");
    }
    for (size_t index = 0; index < passes.size(); ++index) {
        const Pass& pass = passes[index];
        const bool ran = pass.step != kNone;
        const String label = ran ? Format("{}. {}", pass.step + 1, View(pass.name)) : String(View(pass.name));
        text += Format("    pass{} [shape=box, label={}{}];\n", index, Quoted(label),
                       executed && !ran ? ", style=dashed" : "");
    }
    for (const Use& use : uses) {
        text += !use.Writes() ? Format("    texture{} -> pass{};\n", use.resource, use.pass)
                              : Format("    pass{} -> texture{};\n", use.pass, use.resource);
    }
    return text += "}\n";
}

} // namespace xg::render

using namespace xg;
using render::Graph;
using Graphs = internal::Handles<FrameGraphId, Graph>;

namespace {

/// What the function gives, or a null value if there is no such graph.
template <class Ask>
auto AskGraph(FrameGraphId graph, Ask ask) {
    std::invoke_result_t<Ask, Graph&> answer{};
    Graphs::With(graph, [&](Graph& self) { answer = ask(self); });
    return answer;
}

} // namespace

Graph* render::FindGraph(FrameGraphId id) { return Graphs::Find(id); }

Code xg_frame_graph_create(gpu::DeviceId device, FrameGraphId* graph) {
    return Guard([&] { *graph = Graphs::Adopt(std::make_unique<Graph>(gpu::DeviceRef(device))); });
}

Code xg_frame_graph_destroy(FrameGraphId graph) { return Graphs::Take(graph) ? Code::Ok : Graphs::Invalid(); }

Code xg_frame_graph_reset(FrameGraphId graph) {
    return Graphs::With(graph, [](Graph& self) { self.Reset(); });
}

GraphTexture xg_frame_graph_create_texture(FrameGraphId graph, Sized<const GraphTextureDesc> desc) {
    return AskGraph(graph, [&](Graph& self) { return self.Create(desc.Read()); });
}

GraphTexture xg_frame_graph_import(FrameGraphId graph, StringView name, gpu::TextureId texture) {
    return AskGraph(graph, [&](Graph& self) { return self.Import(name, texture); });
}

gpu::TextureId xg_frame_graph_texture(FrameGraphId graph, GraphTexture texture) {
    return AskGraph(graph, [&](Graph& self) { return self.TextureForRunningPass(texture); });
}

GraphTexture xg_frame_graph_mip(FrameGraphId graph, GraphTexture texture, uint32_t mip) {
    return AskGraph(graph, [&](Graph& self) { return self.Mip(texture, mip); });
}

gpu::MipRange xg_frame_graph_mips_of(FrameGraphId graph, GraphTexture texture) {
    return AskGraph(graph, [&](Graph&) { return Graph::MipsOf(texture); });
}

GraphTexture xg_frame_graph_group(FrameGraphId graph, Span<const GraphTexture> textures) {
    return AskGraph(graph, [&](Graph& self) { return self.Group(textures); });
}

GraphBuffer xg_frame_graph_create_buffer(FrameGraphId graph, Sized<const GraphBufferDesc> desc) {
    return AskGraph(graph, [&](Graph& self) { return self.CreateBuffer(desc.Read()); });
}

GraphBuffer xg_frame_graph_import_buffer(FrameGraphId graph, StringView name, gpu::BufferRange range) {
    return AskGraph(graph, [&](Graph& self) { return self.ImportBuffer(name, range); });
}

gpu::BufferRange xg_frame_graph_buffer(FrameGraphId graph, GraphBuffer buffer) {
    return AskGraph(graph, [&](Graph& self) { return self.BufferForRunningPass(buffer); });
}

GraphTexture xg_frame_graph_find_texture(FrameGraphId graph, StringView name) {
    return AskGraph(graph, [&](Graph& self) { return GraphTexture{self.FindShared(name, false)}; });
}

GraphBuffer xg_frame_graph_find_buffer(FrameGraphId graph, StringView name) {
    return AskGraph(graph, [&](Graph& self) { return GraphBuffer{self.FindShared(name, true)}; });
}

Code xg_frame_graph_share_texture(FrameGraphId graph, StringView name, GraphTexture texture) {
    return Graphs::With(graph, [&](Graph& self) { self.Share(name, static_cast<uint64_t>(texture), false); });
}

Code xg_frame_graph_share_buffer(FrameGraphId graph, StringView name, GraphBuffer buffer) {
    return Graphs::With(graph, [&](Graph& self) { self.Share(name, static_cast<uint64_t>(buffer), true); });
}

Code xg_frame_graph_history(FrameGraphId graph, Sized<const GraphTextureDesc> desc, uint64_t owner,
                            GraphHistory* history) {
    return Graphs::With(graph, [&](Graph& self) { *history = self.History(desc.Read(), owner); });
}

Code xg_frame_graph_add_compute_pass(FrameGraphId graph, const GraphComputePass* pass, PassFunction function,
                                     Bytes state) {
    return Graphs::With(graph, [&](Graph& self) { return self.AddPass(*pass, function, state); });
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
