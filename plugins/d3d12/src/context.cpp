#include "context.h"

#include <xg/base/log.h>
#include <xg/render/adapter_choice.h>

namespace xg::gpu::d3d12 {
namespace {

DXGI_ADAPTER_DESC1 Describe(IDXGIAdapter1* adapter) {
    DXGI_ADAPTER_DESC1 desc{};
    adapter->GetDesc1(&desc);
    return desc;
}

/// Only a device knows whether its memory is the system's. Before there is one, little memory of its own is the sign.
backend::AdapterOffer OfferOf(IDXGIAdapter1* adapter) {
    constexpr SIZE_T kMostSetAside = SIZE_T{512} << 20;
    const DXGI_ADAPTER_DESC1 desc = Describe(adapter);
    char name[512] = {};
    WideCharToMultiByte(CP_UTF8, 0, desc.Description, -1, name, sizeof name - 1, nullptr, nullptr);
    if (desc.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) return {name, AdapterKind::Software};
    return {name, desc.DedicatedVideoMemory > kMostSetAside ? AdapterKind::Discrete : AdapterKind::Integrated};
}

} // namespace

Result<> Expect(HRESULT result, StringView call) {
    if (SUCCEEDED(result)) return {};
    if (result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET || result == DXGI_ERROR_DEVICE_HUNG)
        return Fail(Code::DeviceLost, "the graphics device was lost in {}", call);
    if (result == E_OUTOFMEMORY) return Fail(Code::LimitExceeded, "{} ran out of memory", call);
    const String digits = xg::Format("{:x}", static_cast<uint32_t>(result));
    return Fail(Code::Failed, "{} failed with HRESULT 0x{}", call, digits.View().Slice(8));
}

/// The best first.
std::vector<ComPtr<IDXGIAdapter1>> Context::ListAdapters(Driver driver) const {
    const bool software = driver == Driver::Software;
    ComPtr<IDXGIAdapter1> adapter;
    if (software && SUCCEEDED(factory->EnumWarpAdapter(IID_PPV_ARGS(&adapter)))) return {adapter};

    // Wine has no WARP, and does not say which of its adapters is software: there, any will do.
    ComPtr<IDXGIFactory6> ranking;
    factory.As(&ranking);
    const auto list = [&](UINT index) {
        return ranking ? ranking->EnumAdapterByGpuPreference(index, DXGI_GPU_PREFERENCE_HIGH_PERFORMANCE,
                                                             IID_PPV_ARGS(&adapter))
                       : factory->EnumAdapters1(index, &adapter);
    };
    std::vector<ComPtr<IDXGIAdapter1>> adapters;
    for (UINT index = 0; SUCCEEDED(list(index)); ++index)
        if (software || OfferOf(adapter.Get()).kind != AdapterKind::Software) adapters.push_back(adapter);
    return adapters;
}

Result<> Context::OpenAdapter(IDXGIAdapter1* adapter) {
    D3D_TRY(D3D12CreateDevice, adapter, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&device));
    const D3D12_COMMAND_QUEUE_DESC direct{D3D12_COMMAND_LIST_TYPE_DIRECT};
    D3D_TRY(device->CreateCommandQueue, &direct, IID_PPV_ARGS(&queue));
    D3D_TRY(device->CreateFence, 0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence));

    const DXGI_ADAPTER_DESC1 desc = Describe(adapter);
    D3D12_FEATURE_DATA_ARCHITECTURE architecture{};
    device->CheckFeatureSupport(D3D12_FEATURE_ARCHITECTURE, &architecture, sizeof architecture);
    adapterName = OfferOf(adapter).name;
    budgets.Reset();
    adapter->QueryInterface(IID_PPV_ARGS(&budgets));
    facts = {AdapterKind::Discrete, desc.DedicatedVideoMemory};
    if (architecture.UMA) facts = {AdapterKind::Integrated, desc.DedicatedVideoMemory + desc.SharedSystemMemory};
    return {};
}

Result<> Context::Start(const DeviceDesc& desc, FunctionRef<Result<>()> prove) {
    if (ComPtr<ID3D12Debug> debug; desc.validate && SUCCEEDED(D3D12GetDebugInterface(IID_PPV_ARGS(&debug))))
        debug->EnableDebugLayer();
    D3D_TRY(CreateDXGIFactory1, IID_PPV_ARGS(&factory));
    const std::vector<ComPtr<IDXGIAdapter1>> adapters = ListAdapters(desc.driver);
    if (adapters.empty()) return Fail(Code::Unsupported, "no adapter supports Direct3D 12");
    std::vector<backend::AdapterOffer> offers;
    for (const ComPtr<IDXGIAdapter1>& adapter : adapters) offers.push_back(OfferOf(adapter.Get()));
    const auto open = [&](size_t place) -> Result<> {
        XG_TRY(OpenAdapter(adapters[place].Get()));
        return prove();
    };
    XG_TRY(backend::OpenFirstAdapter(desc.gpu, offers, open));
    if (desc.validate && FAILED(device.As(&messages)))
        LogInfo("the Direct3D debug layer is not installed, so only the engine's own checks run");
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
