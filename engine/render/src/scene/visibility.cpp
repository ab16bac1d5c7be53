#include "scene/visibility.h"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

namespace xg::render {
namespace {

/// Whether the camera has been cut to another place, where other things may hide more.
bool HasLeapt(const Viewer& from, const Viewer& to) {
    return LengthSquared(to.eye - from.eye) > 25 || Dot(from.forward, to.forward) < 0.8f;
}

} // namespace

uint64_t VisibleSet::Update(gpu::DeviceRef device, const Instances& instances, const CullSettings& settings) {
    // A view that comes to rest gets the full effort once, since its list is then kept.
    const bool rests = settings == culledWith && instances.Revision() == culledRevision;
    if (rests && !wasThrifty) return 0;
    const bool viewLeapt = rests || HasLeapt(culledWith.viewer, settings.viewer);
    culledWith = settings;
    culledRevision = instances.Revision();
    instanceCount = slotCount = 0;
    triangleCount = 0;
    solid.clear();
    blended.clear();
    panes.clear();

    GatherInView(instances);
    // Hidden instances count for the order too. Otherwise hiding one could change which of two equal depths wins.
    nearestKeys.clear();
    for (const Squad& squad : inView.Squads()) nearestKeys.push_back(settings.shadow ? 0 : NearestKey(squad));
    DropHidden(instances, viewLeapt);
    for (size_t index = 0; index < nearestKeys.size(); ++index) {
        const Squad& squad = inView.Squads()[index];
        const uint32_t first = slotCount;
        ListSlots(squad);
        if (slotCount > first)
            AddBatches(instances, {squad.group, 0, squad.lod, first, slotCount - first, nearestKeys[index]});
    }
    std::sort(solid.begin(), solid.end(), [](const Batch& a, const Batch& b) {
        return std::tie(a.depthKey, a.first, a.primitive) < std::tie(b.depthKey, b.first, b.primitive);
    });
    SortPanes();

    const Bytes bytes = AsBytes(Span<const uint32_t>(slots.data(), slotCount));
    if (slotCount == 0 || (slotCount <= uploadedCount && std::memcmp(bytes.data(), uploaded.data(), bytes.size()) == 0))
        return 0;
    buffer.Assign(device, bytes);
    slots.swap(uploaded);
    uploadedCount = slotCount;
    return bytes.size();
}

void VisibleSet::GatherInView(const Instances& instances) {
    constexpr size_t kSides = 4, kAtDepthZero = 4, kAtDepthOne = 5;
    const DepthView& view = culledWith.view;
    const Frustum frustum = Frustum::FromMatrix(view.viewProjection);
    Plane planes[InView::kMaxPlanes];
    size_t count = 0;
    for (size_t index = 0; index < std::size(frustum.planes); ++index)
        if (!view.flattens || index != (view.reversed ? kAtDepthOne : kAtDepthZero))
            planes[count++] = frustum.planes[index];

    if (const std::optional<ShadowReceivers>& receivers = culledWith.receivers) {
        // A shadow that starts outside one of the camera's planes, and moves away from it, is never seen.
        const Viewer& viewer = culledWith.viewer;
        Frustum seen = Frustum::FromMatrix(receivers->viewProjection);
        seen.planes[kSides] = {-viewer.forward, Dot(viewer.forward, viewer.eye) + receivers->farthest};
        for (const Plane& plane : Span<const Plane>(seen.planes, kSides + 1))
            if (Dot(plane.normal, receivers->lightDirection) <= 0)
                planes[count++] = {plane.normal, plane.DistanceTo({}) + receivers->blur};
    }
    inView.Gather(instances, {planes, count}, culledWith.viewer, culledWith.shadow);
}

uint32_t VisibleSet::NearestKey(const Squad& squad) const {
    const Viewer& viewer = culledWith.viewer;
    float nearest = kInfinity;
    for (const BlockPart& part : inView.PartsOf(squad)) {
        if (!squad.RepaysCare()) {
            nearest = Min(nearest, viewer.DepthOf(squad.group->hulls[part.block].ToBox().Center()));
            continue;
        }
        for (uint64_t lanes = part.lanes; lanes != 0; lanes &= lanes - 1)
            nearest = Min(nearest, viewer.DepthOf(squad.group->boxes[part.block].CenterOf(LowestSetBit(lanes))));
    }
    return DepthOrder::KeyOf(nearest);
}

uint32_t* VisibleSet::Room(size_t count) {
    if (slots.size() < slotCount + count) slots.resize((slotCount + count) * 3 / 2);
    return slots.data() + slotCount;
}

/// From near to far, so that the depth test spares the shading of what lies behind. A shadow has none to spare.
void VisibleSet::ListSlots(const Squad& squad) {
    const Group& group = *squad.group;
    const Span<const BlockPart> parts = std::as_const(inView).PartsOf(squad);
    const auto keyOf = [this](Vec3 point) { return DepthOrder::KeyOf(culledWith.viewer.DepthOf(point)); };
    uint32_t* out = Room(squad.count);
    const auto list = [&](const BlockPart& part) {
        const uint32_t* members = group.SlotsOf(part.block);
        if (part.lanes == ~uint64_t{0}) {
            std::memcpy(out, members, BoxBlock::kLanes * sizeof(uint32_t));
            out += BoxBlock::kLanes;
            return;
        }
        for (uint64_t lanes = part.lanes; lanes != 0; lanes &= lanes - 1) *out++ = members[LowestSetBit(lanes)];
    };

    order.Clear();
    if (culledWith.shadow) {
        for (const BlockPart& part : parts) list(part);
    } else if (squad.RepaysCare()) {
        for (const BlockPart& part : parts) {
            for (uint64_t lanes = part.lanes; lanes != 0; lanes &= lanes - 1) {
                const int lane = LowestSetBit(lanes);
                order.Add(keyOf(group.boxes[part.block].CenterOf(lane)), group.SlotsOf(part.block)[lane]);
            }
        }
        for (const DepthOrder::Item& item : order.Sort()) *out++ = item.value;
    } else {
        for (uint32_t index = 0; index < parts.size(); ++index)
            order.Add(keyOf(group.hulls[parts[index].block].ToBox().Center()), index);
        for (const DepthOrder::Item& item : order.Sort()) list(parts[item.value]);
    }
    slotCount = static_cast<uint32_t>(out - slots.data());
}

void VisibleSet::AddBatches(const Instances& instances, const Batch& whole) {
    const Group& group = *whole.group;
    instanceCount += whole.count;
    for (Batch batch = whole; batch.primitive < group.materials.size(); ++batch.primitive) {
        const bool blends = group.materials[batch.primitive]->IsSeenThrough();
        const bool hasArea = group.mesh->primitives[batch.primitive].topology == Topology::Triangles;
        if (batch.Range().indexCount == 0 || (culledWith.shadow && (blends || !hasArea))) continue;
        if (hasArea) triangleCount += uint64_t{batch.Range().indexCount / 3} * batch.count;
        if (!blends) {
            solid.push_back(batch);
            continue;
        }
        for (const uint32_t slot : Span<const uint32_t>(&slots[batch.first], batch.count)) {
            const float depth = culledWith.viewer.DepthOf(instances.CenterOf(slot));
            panes.push_back({depth, static_cast<uint32_t>(panes.size()), slot, batch});
        }
    }
}

/// Neighbours in the order that share a primitive still share a draw.
void VisibleSet::SortPanes() {
    std::sort(panes.begin(), panes.end(),
              [](const Pane& a, const Pane& b) { return a.depth != b.depth ? a.depth > b.depth : a.order < b.order; });
    uint32_t* out = Room(panes.size());
    for (const Pane& pane : panes) {
        const Batch& own = pane.batch;
        if (blended.empty() || blended.back().group != own.group || blended.back().primitive != own.primitive ||
            blended.back().lod != own.lod)
            blended.push_back({own.group, own.primitive, own.lod, slotCount, 0});
        ++blended.back().count;
        ++slotCount;
        *out++ = pane.slot;
    }
}

} // namespace xg::render
