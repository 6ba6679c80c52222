// Sets Vulkan up as any renderer does. Only the calls to `requirements` and `add_to` are there for streamdsl.
#include "particles/gpu.hpp"

#include <optional>
#include <stdexcept>

namespace sd = streamdsl;

namespace examples {
namespace {

std::vector<VkPhysicalDevice> physical_devices_of(VkInstance instance) {
  std::uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "list the devices");
  std::vector<VkPhysicalDevice> devices(count);
  check(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "list the devices");
  return devices;
}

std::optional<std::uint32_t> find_family_that_draws_and_computes(VkPhysicalDevice device) {
  constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  for (std::uint32_t family = 0; family < count; ++family) {
    if ((families[family].queueFlags & both) == both) {
      return family;
    }
  }
  return std::nullopt;
}

int merit_of(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_CPU) {
    return 1;
  }
  return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : 2;
}

}  // namespace

void check(VkResult result, const char* action) {
  if (result != VK_SUCCESS) {
    throw std::runtime_error(std::string("Vulkan failed to ") + action + ": VkResult " + std::to_string(result));
  }
}

Gpu::Gpu() {
  create_instance();
  choose_physical_device();
  create_device();
}

Gpu::~Gpu() {
  vkDeviceWaitIdle(device);
}

Gpu::Cleanup::~Cleanup() {
  for (; !steps.empty(); steps.pop_back()) {
    steps.back()();
  }
}

void Gpu::create_instance() {
  auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.apiVersion = VK_API_VERSION_1_2;
  auto info = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
  check(vkCreateInstance(&info, nullptr, &instance), "find a driver");
  cleanup_.steps.emplace_back([this] { vkDestroyInstance(instance, nullptr); });
}

void Gpu::choose_physical_device() {
  int best_merit = 0;
  for (VkPhysicalDevice candidate : physical_devices_of(instance)) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(candidate, &properties);
    const std::optional<std::uint32_t> family = find_family_that_draws_and_computes(candidate);
    if (family && merit_of(properties.deviceType) > best_merit && sd::vulkan::requirements(candidate).missing.empty()) {
      best_merit = merit_of(properties.deviceType);
      physical_device = candidate;
      queue_family = *family;
      name = properties.deviceName;
    }
  }
  if (physical_device == VK_NULL_HANDLE) {
    throw std::runtime_error("no Vulkan device can both draw and run kernels; install a Vulkan 1.2 driver");
  }
}

void Gpu::create_device() {
  queue_info_.queueFamilyIndex = queue_family;
  queue_info_.queueCount = 1;
  queue_info_.pQueuePriorities = &priority_;
  create_info.queueCreateInfoCount = 1;
  create_info.pQueueCreateInfos = &queue_info_;
  needs_ = sd::vulkan::requirements(physical_device);
  needs_.add_to(create_info);
  check(vkCreateDevice(physical_device, &create_info, nullptr, &device), "open the device");
  cleanup_.steps.emplace_back([this] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device, queue_family, 0, &queue);
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(physical_device, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
      auto info = blank<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
      info.allocationSize = needs.size;
      info.memoryTypeIndex = type;
      return make(vkAllocateMemory, vkFreeMemory, info);
    }
  }
  throw std::runtime_error(name + " has no suitable type of memory");
}

VkSemaphore Gpu::make_timeline_semaphore() {
  auto type = blank<VkSemaphoreTypeCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  type.semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE;
  auto info = blank<VkSemaphoreCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO);
  info.pNext = &type;
  return make(vkCreateSemaphore, vkDestroySemaphore, info);
}

}  // namespace examples
