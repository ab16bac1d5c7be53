#include "context.h"

#include <xg/base/log.h>
#include <xg/platform/window.h>
#include <xg/render/software_driver.h>

#include <algorithm>

#define VK_FUNCTION(name) reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(instance, #name))

namespace xg::gpu::vulkan {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";

VKAPI_ATTR VkBool32 VKAPI_CALL CountError(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                          const VkDebugUtilsMessengerCallbackDataEXT* message, void* context) {
    ++static_cast<Context*>(context)->validationErrors;
    LogError("Vulkan validation: {}", message->pMessage);
    return VK_FALSE;
}

bool HasValidationLayer() {
    const auto layers = Enumerate<VkLayerProperties>(vkEnumerateInstanceLayerProperties);
    return std::ranges::any_of(layers,
                               [](const auto& layer) { return StringView(layer.layerName) == kValidationLayer; });
}

/// Higher is better; zero is not of the kind asked for.
int Rank(VkPhysicalDeviceType type, Driver driver) {
    if (driver == Driver::Software) return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 0;
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 0;
    default: return 1;
    }
}

AdapterKind KindOf(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return AdapterKind::Discrete;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return AdapterKind::Integrated;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return AdapterKind::Software;
    default: return AdapterKind::Unknown;
    }
}

VkPhysicalDeviceProperties PropertiesOf(VkPhysicalDevice adapter) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(adapter, &properties);
    return properties;
}

} // namespace

Result<> Expect(VkResult result, const char* call) {
    if (result >= VK_SUCCESS) return {};
    switch (result) {
    case VK_ERROR_DEVICE_LOST:
    case VK_ERROR_SURFACE_LOST_KHR: return Fail(Code::DeviceLost, "the graphics device was lost in {}", call);
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return Fail(Code::LimitExceeded, "{} ran out of memory", call);
    case VK_ERROR_INCOMPATIBLE_DRIVER: return Fail(Code::Unsupported, "no Vulkan driver is installed");
    case VK_ERROR_EXTENSION_NOT_PRESENT: return Fail(Code::Unsupported, "no Vulkan driver can draw to this window");
    default: return Fail(Code::Failed, "{} failed with VkResult {}", call, static_cast<int32_t>(result));
    }
}

void Context::CloseAdapter() {
    if (allocator) vmaDestroyAllocator(std::exchange(allocator, nullptr));
    if (device) vkDestroyDevice(std::exchange(device, VK_NULL_HANDLE), nullptr);
    if (surface) vkDestroySurfaceKHR(instance, std::exchange(surface, VK_NULL_HANDLE), nullptr);
}

Context::~Context() {
    CloseAdapter();
    if (messenger) VK_FUNCTION(vkDestroyDebugUtilsMessengerEXT)(instance, messenger, nullptr);
    if (instance) vkDestroyInstance(instance, nullptr);
}

Result<> Context::Start(const DeviceDesc& desc, FunctionRef<Result<>()> prove) {
    const auto drivers = backend::UseSoftwareDriver(desc.driver, {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"},
                                                    "share/vulkan/icd.d/lvp_icd.x86_64.json");
    XG_TRY(CreateInstance(desc));
    const std::vector<VkPhysicalDevice> adapters = ListAdapters(desc.driver);
    if (adapters.empty())
        return Error{Code::Unsupported, desc.driver == Driver::Software ? "there is no software Vulkan driver"
                                                                        : "no GPU has a Vulkan driver"};
    std::vector<backend::AdapterOffer> offers;
    for (VkPhysicalDevice each : adapters) {
        const VkPhysicalDeviceProperties facts = PropertiesOf(each);
        offers.push_back({facts.deviceName, KindOf(facts.deviceType)});
    }
    return backend::OpenFirstAdapter(desc.gpu, offers, [&](size_t place) -> Result<> {
        CloseAdapter();
        XG_TRY(OpenAdapter(adapters[place], desc.window));
        return prove();
    });
}

Result<> Context::CreateInstance(const DeviceDesc& desc) {
    XG_TRY(OpenLoader());
    Span<const char* const> forWindow;
    if (desc.window != WindowId()) XG_TRY(xg_window_vulkan_extensions(desc.window, &forWindow));
    std::vector<const char*> extensions(forWindow.begin(), forWindow.end());

    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "XGE", .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};

    const VkBool32 on = VK_TRUE, off = VK_FALSE;
    const VkLayerSettingEXT options[] = {
        {kValidationLayer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on},
        {kValidationLayer, "syncval_shader_accesses_heuristic", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on},
        {kValidationLayer, "check_shaders_caching", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &off},
    };
    const VkLayerSettingsCreateInfoEXT settings{VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, nullptr,
                                                std::size(options), options};
    const bool validate = desc.validate && HasValidationLayer();
    if (validate) {
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        info.pNext = &settings;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &kValidationLayer;
    }
    info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    VK_TRY(vkCreateInstance, &info, nullptr, &instance);
    if (desc.validate && !validate)
        LogWarning("{} is not installed, so only the engine's own checks run", kValidationLayer);
    if (!validate) return {};

    const VkDebugUtilsMessengerCreateInfoEXT listener{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                      .pfnUserCallback = CountError,
                                                      .pUserData = this};
    setName = VK_FUNCTION(vkSetDebugUtilsObjectNameEXT);
    VK_TRY(VK_FUNCTION(vkCreateDebugUtilsMessengerEXT), instance, &listener, nullptr, &messenger);
    return {};
}

bool Context::ChooseQueues(VkPhysicalDevice candidate) {
    const auto offered = Enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
    constexpr uint32_t kNone = UINT32_MAX;
    constexpr VkQueueFlags kDrawing = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    uint32_t drawing = kNone, copying = kNone;
    for (uint32_t family = 0; family < offered.size(); ++family) {
        const VkQueueFlags flags = offered[family].queueFlags;
        VkBool32 presents = VK_TRUE;
        if (surface) vkGetPhysicalDeviceSurfaceSupportKHR(candidate, family, surface, &presents);
        if (drawing == kNone && (flags & kDrawing) == kDrawing && presents) drawing = family;
        if (copying == kNone && (flags & ~VkQueueFlags{VK_QUEUE_SPARSE_BINDING_BIT}) == VK_QUEUE_TRANSFER_BIT)
            copying = family;
    }
    if (drawing == kNone) return false;
    families[0] = graphics.family = drawing;
    families[1] = transfer.family = copying == kNone ? drawing : copying;
    return true;
}

/// The best first.
std::vector<VkPhysicalDevice> Context::ListAdapters(Driver driver) const {
    const auto rank = [&](VkPhysicalDevice each) { return Rank(PropertiesOf(each).deviceType, driver); };
    auto adapters = Enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance);
    std::erase_if(adapters, [&](VkPhysicalDevice each) { return rank(each) == 0; });
    std::ranges::stable_sort(adapters, std::greater(), rank);
    return adapters;
}

/// Each gets a new surface, since a swap chain that fails may leave one unusable.
Result<> Context::OpenAdapter(VkPhysicalDevice candidate, WindowId window) {
    adapter = candidate;
    properties = PropertiesOf(adapter);
    if (properties.apiVersion < VK_API_VERSION_1_3) return Fail(Code::Unsupported, "it lacks Vulkan 1.3");
    if (window != WindowId()) {
        uint64_t handle = 0;
        XG_TRY(xg_window_vulkan_surface(window, instance, reinterpret_cast<void*>(vkGetInstanceProcAddr), &handle));
        surface = reinterpret_cast<VkSurfaceKHR>(handle);
    }
    if (!ChooseQueues(adapter)) return Fail(Code::Unsupported, "it cannot draw to the window");
    return CreateDevice();
}

AdapterFacts Context::DescribeAdapter() const {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(adapter, &memory);
    AdapterFacts facts{KindOf(properties.deviceType)};
    for (const VkMemoryHeap& heap : Span(memory.memoryHeaps, memory.memoryHeapCount)) {
        if (facts.kind == AdapterKind::Integrated)
            facts.memory += heap.size;
        else if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            facts.memory = Max<uint64_t>(facts.memory, heap.size);
    }
    return facts;
}

DeviceAbilities Context::DescribeAbilities() const {
    const VkPhysicalDeviceLimits& limits = properties.limits;
    VkFormatProperties stencil;
    vkGetPhysicalDeviceFormatProperties(adapter, VK_FORMAT_D32_SFLOAT_S8_UINT, &stencil);
    const bool computes = features.shaderStorageImageExtendedFormats;
    return {.compute = computes,
            .computeAtomics = computes,
            .indirectDraws = features.multiDrawIndirect && features.drawIndirectFirstInstance,
            .compressedTextures = features.textureCompressionBC == VK_TRUE,
            .volumes = true,
            .cubeArrays = features.imageCubeArray == VK_TRUE,
            .mipStates = true,
            .stencil = (stencil.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0,
            .depthResolve = true,
            .timestamps = limits.timestampComputeAndGraphics == VK_TRUE,
            .maxTextureSize = limits.maxImageDimension2D,
            .maxTextureLayers = limits.maxImageArrayLayers,
            .maxVolumeSize = limits.maxImageDimension3D,
            .maxStorageBytes = limits.maxStorageBufferRange,
            .maxAnisotropy = features.samplerAnisotropy ? static_cast<uint32_t>(limits.maxSamplerAnisotropy) : 1,
            .maxGroupThreads = limits.maxComputeWorkGroupInvocations,
            .maxGroups = std::ranges::min(limits.maxComputeWorkGroupCount),
            .maxSharedBytes = limits.maxComputeSharedMemorySize};
}

void Context::DescribeMemory(DeviceMemory& memory) const {
    if (!knowsBudget) return;
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 heaps{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &budget};
    vkGetPhysicalDeviceMemoryProperties2(adapter, &heaps);
    uint64_t used = 0;
    for (uint32_t heap = 0; heap < heaps.memoryProperties.memoryHeapCount; ++heap) {
        if (!(heaps.memoryProperties.memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)) continue;
        used += budget.heapUsage[heap];
        memory.budget += budget.heapBudget[heap];
    }
    // A software driver gives what the whole machine uses.
    if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) memory.used = used;
}

Result<> Context::CreateDevice() {
    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(adapter, &offered);
    features.robustBufferAccess = VK_TRUE; // a wrong index in a mesh must not take the GPU down
    features.fullDrawIndexUint32 = offered.fullDrawIndexUint32;
    features.samplerAnisotropy = offered.samplerAnisotropy;
    features.imageCubeArray = offered.imageCubeArray;
    features.multiDrawIndirect = offered.multiDrawIndirect;
    features.drawIndirectFirstInstance = offered.drawIndirectFirstInstance;
    features.textureCompressionBC = offered.textureCompressionBC;
    features.shaderStorageImageExtendedFormats = offered.shaderStorageImageExtendedFormats;
    const auto extensions = Enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, adapter, nullptr);
    knowsBudget = std::ranges::any_of(extensions, [](const VkExtensionProperties& extension) {
        return StringView(extension.extensionName) == VK_EXT_MEMORY_BUDGET_EXTENSION_NAME;
    });

    VkPhysicalDeviceVulkan13Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                           .synchronization2 = VK_TRUE,
                                           .dynamicRendering = VK_TRUE,
                                           .maintenance4 = VK_TRUE};
    const VkPhysicalDeviceVulkan12Features older{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &newer, .timelineSemaphore = VK_TRUE};
    const float priority = 1;
    VkDeviceQueueCreateInfo queues[2];
    for (int i = 0; i < 2; ++i)
        queues[i] = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, families[i], 1, &priority};
    const char* const swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &older,
                                  .queueCreateInfoCount = graphics.family == transfer.family ? 1U : 2U,
                                  .pQueueCreateInfos = queues,
                                  .enabledExtensionCount = surface ? 1U : 0U,
                                  .ppEnabledExtensionNames = &swapchain,
                                  .pEnabledFeatures = &features};
    VK_TRY(vkCreateDevice, adapter, &info, nullptr, &device);
    vkGetDeviceQueue(device, graphics.family, 0, &graphics.handle);
    vkGetDeviceQueue(device, transfer.family, 0, &transfer.handle);

    const VmaAllocatorCreateInfo memory{.flags = VMA_ALLOCATOR_CREATE_EXTERNALLY_SYNCHRONIZED_BIT,
                                        .physicalDevice = adapter,
                                        .device = device,
                                        .preferredLargeHeapBlockSize = 64 << 20,
                                        .instance = instance,
                                        .vulkanApiVersion = VK_API_VERSION_1_3};
    VK_TRY(vmaCreateAllocator, &memory, &allocator);
    return {};
}

void Context::Name(VkObjectType type, void* object, StringView name) const {
    if (!setName || name.empty()) return;
    const String terminated = name;
    const VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr, type,
                                             reinterpret_cast<uint64_t>(object), terminated.c_str()};
    setName(device, &info);
}

} // namespace xg::gpu::vulkan
