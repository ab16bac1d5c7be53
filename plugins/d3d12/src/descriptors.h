// Descriptor heaps.
#pragma once

#include "context.h"

#include <algorithm>
#include <vector>

namespace xg::gpu::d3d12 {

class DescriptorHeap {
public:
    Result<> Create(ID3D12Device* device, D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count) {
        const bool visible =
            type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV || type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER;
        const D3D12_DESCRIPTOR_HEAP_DESC desc{
            type, count, visible ? D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE : D3D12_DESCRIPTOR_HEAP_FLAG_NONE};
        D3D_TRY(device->CreateDescriptorHeap, &desc, IID_PPV_ARGS(&heap));
        capacity = count;
        stride = device->GetDescriptorHandleIncrementSize(type);
        cpu = heap->GetCPUDescriptorHandleForHeapStart();
        if (visible) gpu = heap->GetGPUDescriptorHandleForHeapStart();
        return {};
    }

    D3D12_CPU_DESCRIPTOR_HANDLE Cpu(UINT index) const { return {cpu.ptr + SIZE_T{index} * stride}; }
    D3D12_GPU_DESCRIPTOR_HANDLE Gpu(UINT index) const { return {gpu.ptr + UINT64{index} * stride}; }

    ComPtr<ID3D12DescriptorHeap> heap;
    UINT capacity = 0, used = 0;

private:
    UINT stride = 0;
    D3D12_CPU_DESCRIPTOR_HANDLE cpu{};
    D3D12_GPU_DESCRIPTOR_HANDLE gpu{};
};

/// The views that one submission's shaders read. A full heap is followed by a larger one, and only that is kept.
class ViewHeaps {
public:
    DescriptorHeap& Current() { return heaps.back(); }
    bool HasRoom(UINT count) const { return !heaps.empty() && heaps.back().used + count <= heaps.back().capacity; }

    Result<> Grow(ID3D12Device* device) {
        constexpr UINT kFirst = 2048, kLargest = 1'000'000; // what every tier allows
        DescriptorHeap next;
        XG_TRY(next.Create(device, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV,
                           heaps.empty() ? kFirst : std::min(Current().capacity * 4, kLargest)));
        heaps.push_back(std::move(next));
        return {};
    }

    /// Only when the GPU has finished with them.
    void Reset() {
        if (heaps.empty()) return;
        heaps.erase(heaps.begin(), heaps.end() - 1);
        Current().used = 0;
    }

private:
    std::vector<DescriptorHeap> heaps;
};

} // namespace xg::gpu::d3d12
