#include "context.h"

#include <xg/base/log.h>

#include <vector>

namespace xg::gpu::d3d12 {

Result<> Expect(HRESULT result, StringView call) {
    if (SUCCEEDED(result)) return {};
    if (result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET || result == DXGI_ERROR_DEVICE_HUNG)
        return Fail(Code::DeviceLost, "the graphics device was lost in {}", call);
    if (result == E_OUTOFMEMORY) return Fail(Code::LimitExceeded, "{} ran out of memory", call);
    const String digits = xg::Format("{:x}", static_cast<uint32_t>(result));
    return Fail(Code::Failed, "{} failed with HRESULT 0x{}", call, digits.View().Slice(8));
}

bool Context::TryAdapter(IDXGIAdapter1* adapter, bool softwareAllowed) {
    DXGI_ADAPTER_DESC1 facts{};
    if (FAILED(adapter->GetDesc1(&facts)) || (facts.Flags & DXGI_ADAPTER_FLAG_SOFTWARE && !softwareAllowed))
        return false;
    char name[512] = {};
    WideCharToMultiByte(CP_UTF8, 0, facts.Description, -1, name, sizeof name - 1, nullptr, nullptr);
    adapterName = name;
    return SUCCEEDED(D3D12CreateDevice(adapter, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&device)));
}

Result<> Context::CreateDevice(Driver driver) {
    const bool software = driver == Driver::Software;
    ComPtr<IDXGIAdapter1> adapter;
    if (software && SUCCEEDED(factory->EnumWarpAdapter(IID_PPV_ARGS(&adapter))) && TryAdapter(adapter.Get(), true))
        return {};

    // Wine has no WARP, and does not say which of its adapters is software: there, any will do.
    ComPtr<IDXGIFactory6> ranking;
    factory.As(&ranking);
    const auto list = [&](UINT index) {
        return ranking ? ranking->EnumAdapterByGpuPreference(index, DXGI_GPU_PREFERENCE_HIGH_PERFORMANCE,
                                                             IID_PPV_ARGS(&adapter))
                       : factory->EnumAdapters1(index, &adapter);
    };
    for (UINT index = 0; SUCCEEDED(list(index)); ++index)
        if (TryAdapter(adapter.Get(), software)) return {};
    return Fail(Code::Unsupported, "no adapter supports Direct3D 12");
}

Result<> Context::Start(const DeviceDesc& desc) {
    if (ComPtr<ID3D12Debug> debug; desc.validate && SUCCEEDED(D3D12GetDebugInterface(IID_PPV_ARGS(&debug))))
        debug->EnableDebugLayer();
    D3D_TRY(CreateDXGIFactory1, IID_PPV_ARGS(&factory));
    XG_TRY(CreateDevice(desc.driver));
    if (desc.validate && FAILED(device.As(&messages)))
        LogInfo("the Direct3D debug layer is not installed, so only the engine's own checks run");

    const D3D12_COMMAND_QUEUE_DESC direct{D3D12_COMMAND_LIST_TYPE_DIRECT};
    D3D_TRY(device->CreateCommandQueue, &direct, IID_PPV_ARGS(&queue));
    D3D_TRY(device->CreateFence, 0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence));
    return {};
}

uint64_t Context::CollectErrors() {
    if (!messages) return 0;
    for (UINT64 index = 0; index < messages->GetNumStoredMessages(); ++index) {
        SIZE_T bytes = 0;
        messages->GetMessage(index, nullptr, &bytes);
        std::vector<D3D12_MESSAGE> storage(bytes / sizeof(D3D12_MESSAGE) + 1); // the message's text follows the struct
        if (FAILED(messages->GetMessage(index, storage.data(), &bytes)) ||
            storage[0].Severity > D3D12_MESSAGE_SEVERITY_ERROR)
            continue;
        ++validationErrors;
        LogError("Direct3D validation: {}", storage[0].pDescription);
    }
    messages->ClearStoredMessages();
    return validationErrors;
}

Result<uint64_t> Context::Signal() {
    D3D_TRY(queue->Signal, fence.Get(), signalled + 1);
    return ++signalled;
}

Result<> Context::WaitFor(uint64_t signal) const {
    // With no event this blocks. Removing the device completes every fence.
    if (fence->GetCompletedValue() < signal) D3D_TRY(fence->SetEventOnCompletion, signal, nullptr);
    if (FAILED(device->GetDeviceRemovedReason())) return Fail(Code::DeviceLost, "the graphics device was removed");
    return {};
}

Result<> Context::WaitUntilIdle() {
    if (!fence) return {};
    XG_TRY_ASSIGN(const uint64_t signal, Signal());
    return WaitFor(signal);
}

} // namespace xg::gpu::d3d12
