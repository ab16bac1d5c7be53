// The adapter, the device, its queue and its fence.
#pragma once

#include <xg/base/function.h>
#include <xg/render/backend.h>

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIDL_EXPLICIT_AGGREGATE_RETURNS // MinGW's headers otherwise return structs in a way that Direct3D does not
#include <d3d12.h>
#include <d3d12sdklayers.h>
#include <dxgi1_6.h>
#include <wrl/client.h>

#include <vector>

namespace xg::gpu::d3d12 {

using Microsoft::WRL::ComPtr;

Result<> Expect(HRESULT result, StringView call);

/// Makes a call that gives an HRESULT, and returns its failure.
#define D3D_TRY(function, ...) XG_TRY(::xg::gpu::d3d12::Expect(function(__VA_ARGS__), #function))

class Context {
public:
    /// Makes a device on each adapter in turn, until `prove` succeeds with one.
    Result<> Start(const DeviceDesc& desc, FunctionRef<Result<>()> prove);
    /// Counts and logs what the debug layer has found since the last call. Returns the total.
    uint64_t CollectErrors();

    /// Returns the number to wait for, which rises by one each time.
    Result<uint64_t> Signal();
    Result<> WaitFor(uint64_t signal) const;
    Result<> WaitUntilIdle();

    ComPtr<IDXGIFactory4> factory;
    ComPtr<ID3D12Device> device;
    ComPtr<ID3D12CommandQueue> queue;
    String adapterName;
    AdapterFacts facts;
    ComPtr<IDXGIAdapter3> budgets; ///< null where the system has none

private:
    std::vector<ComPtr<IDXGIAdapter1>> ListAdapters(Driver driver) const;
    Result<> OpenAdapter(IDXGIAdapter1* adapter);

    ComPtr<ID3D12InfoQueue> messages;
    ComPtr<ID3D12Fence> fence;
    uint64_t signalled = 0, validationErrors = 0;
};

inline D3D12_RESOURCE_BARRIER BarrierOf(ID3D12Resource* resource, D3D12_RESOURCE_STATES before,
                                        D3D12_RESOURCE_STATES after,
                                        UINT part = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES) {
    D3D12_RESOURCE_BARRIER barrier{};
    barrier.Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION;
    barrier.Transition = {resource, part, before, after};
    return barrier;
}

/// Puts a resource, or one part of it, in a state until the end of the scope.
class TemporaryState {
public:
    TemporaryState(ID3D12GraphicsCommandList* list, ID3D12Resource* resource, D3D12_RESOURCE_STATES usual,
                   D3D12_RESOURCE_STATES state, UINT part = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES)
        : commands(list), barrier(BarrierOf(resource, usual, state, part)) {
        commands->ResourceBarrier(1, &barrier);
    }
    TemporaryState(const TemporaryState&) = delete;
    TemporaryState& operator=(const TemporaryState&) = delete;
    ~TemporaryState() {
        std::swap(barrier.Transition.StateBefore, barrier.Transition.StateAfter);
        commands->ResourceBarrier(1, &barrier);
    }

private:
    ID3D12GraphicsCommandList* commands;
    D3D12_RESOURCE_BARRIER barrier;
};

} // namespace xg::gpu::d3d12
