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

Context::~Context() {
    if (allocator) vmaDestroyAllocator(allocator);
    if (device) vkDestroyDevice(device, nullptr);
    if (surface) vkDestroySurfaceKHR(instance, surface, nullptr);
    if (messenger) VK_FUNCTION(vkDestroyDebugUtilsMessengerEXT)(instance, messenger, nullptr);
    if (instance) vkDestroyInstance(instance, nullptr);
}

Result<> Context::Start(const DeviceDesc& desc) {
    const auto drivers = backend::UseSoftwareDriver(desc.driver, {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"},
                                                    "share/vulkan/icd.d/lvp_icd.x86_64.json");
    XG_TRY(CreateInstance(desc));
    if (desc.window != WindowId()) {
        uint64_t handle = 0;
        XG_TRY(
            xg_window_vulkan_surface(desc.window, instance, reinterpret_cast<void*>(vkGetInstanceProcAddr), &handle));
        surface = reinterpret_cast<VkSurfaceKHR>(handle);
    }
    XG_TRY(ChooseAdapter(desc.driver));
    return CreateDevice();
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
    uint32_t drawing = kNone, copying = kNone;
    for (uint32_t family = 0; family < offered.size(); ++family) {
        const VkQueueFlags flags = offered[family].queueFlags;
        VkBool32 presents = VK_TRUE;
        if (surface) vkGetPhysicalDeviceSurfaceSupportKHR(candidate, family, surface, &presents);
        if (drawing == kNone && flags & VK_QUEUE_GRAPHICS_BIT && presents) drawing = family;
        if (copying == kNone && (flags & ~VkQueueFlags{VK_QUEUE_SPARSE_BINDING_BIT}) == VK_QUEUE_TRANSFER_BIT)
            copying = family;
    }
    if (drawing == kNone) return false;
    families[0] = graphics.family = drawing;
    families[1] = transfer.family = copying == kNone ? drawing : copying;
    return true;
}

Result<> Context::ChooseAdapter(Driver driver) {
    int best = 0;
    String problem = driver == Driver::Software ? "there is no software Vulkan driver" : "no GPU has a Vulkan driver";
    for (VkPhysicalDevice candidate : Enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
        VkPhysicalDeviceProperties facts;
        vkGetPhysicalDeviceProperties(candidate, &facts);
        const int rank = Rank(facts.deviceType, driver);
        if (rank <= best) continue;
        if (facts.apiVersion < VK_API_VERSION_1_3) {
            problem = xg::Format("{} lacks Vulkan 1.3", facts.deviceName);
        } else if (!ChooseQueues(candidate)) {
            problem = xg::Format("{} cannot draw to the window", facts.deviceName);
        } else {
            best = rank;
            adapter = candidate;
            properties = facts;
        }
    }
    if (!adapter) return Error{Code::Unsupported, problem};
    return {};
}

Result<> Context::CreateDevice() {
    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(adapter, &offered);
    features.robustBufferAccess = VK_TRUE; // a wrong index in a mesh must not take the GPU down
    features.fullDrawIndexUint32 = offered.fullDrawIndexUint32;
    features.samplerAnisotropy = offered.samplerAnisotropy;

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
