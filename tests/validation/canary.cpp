// Records Vulkan commands with the mistake named by its argument, submits nothing, and exits with status 0.
#include <vulkan/vulkan.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace {

// Aborts, because ctest would take a non-zero exit for the failure that it expects.
void require(VkResult result) {
  if (result < VK_SUCCESS) {
    std::abort();
  }
}

class Recording {
 public:
  Recording() {
    create_instance();
    create_device();
    create_buffer();
    begin_commands();
  }

  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  ~Recording() {
    vkDestroyCommandPool(device_, pool_, nullptr);
    vkDestroyBuffer(device_, buffer_, nullptr);
    vkFreeMemory(device_, memory_, nullptr);
    vkDestroyDevice(device_, nullptr);
    vkDestroyInstance(instance_, nullptr);
  }

  void fill_word_at(VkDeviceSize offset) { vkCmdFillBuffer(commands_, buffer_, offset, 4, 0); }

 private:
  void create_instance() {
    VkApplicationInfo application{};
    application.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO;
    application.apiVersion = VK_API_VERSION_1_2;
    VkInstanceCreateInfo info{};
    info.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
    info.pApplicationInfo = &application;
    require(vkCreateInstance(&info, nullptr, &instance_));
  }

  void create_device() {
    std::uint32_t count = 1;
    VkPhysicalDevice physical_device{};
    require(vkEnumeratePhysicalDevices(instance_, &count, &physical_device));
    const float priority = 1;
    VkDeviceQueueCreateInfo queue{};
    queue.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO;
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    VkDeviceCreateInfo info{};
    info.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    require(vkCreateDevice(physical_device, &info, nullptr, &device_));
  }

  void create_buffer() {
    VkBufferCreateInfo info{};
    info.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO;
    info.size = 64;
    info.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    require(vkCreateBuffer(device_, &info, nullptr, &buffer_));
    VkMemoryRequirements requirements{};
    vkGetBufferMemoryRequirements(device_, buffer_, &requirements);
    VkMemoryAllocateInfo allocation{};
    allocation.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO;
    allocation.allocationSize = requirements.size;
    allocation.memoryTypeIndex = static_cast<std::uint32_t>(__builtin_ctz(requirements.memoryTypeBits));
    require(vkAllocateMemory(device_, &allocation, nullptr, &memory_));
    require(vkBindBufferMemory(device_, buffer_, memory_, 0));
  }

  void begin_commands() {
    VkCommandPoolCreateInfo pool{};
    pool.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO;
    require(vkCreateCommandPool(device_, &pool, nullptr, &pool_));
    VkCommandBufferAllocateInfo allocation{};
    allocation.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO;
    allocation.commandPool = pool_;
    allocation.commandBufferCount = 1;
    require(vkAllocateCommandBuffers(device_, &allocation, &commands_));
    VkCommandBufferBeginInfo begin{};
    begin.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO;
    require(vkBeginCommandBuffer(commands_, &begin));
  }

  VkInstance instance_{};
  VkDevice device_{};
  VkBuffer buffer_{};
  VkDeviceMemory memory_{};
  VkCommandPool pool_{};
  VkCommandBuffer commands_{};
};

}  // namespace

int main(int argc, char** argv) {
  const std::string_view mistake = argc > 1 ? argv[1] : "none";
  Recording recording;
  recording.fill_word_at(0);
  if (mistake == "invalid_usage") {
    recording.fill_word_at(9);  // The offset must be a multiple of four.
  } else if (mistake == "missing_barrier") {
    recording.fill_word_at(0);
  } else {
    recording.fill_word_at(8);
  }
}
