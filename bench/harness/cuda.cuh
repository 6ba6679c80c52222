// All that a CUDA peer's file needs: the harness, device memory and error checks.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "harness/data.hpp"
#include "harness/registry.hpp"
#include "harness/trial.hpp"

namespace bench {

inline void require(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
  }
}

/// Whether the place is the GPU that CUDA runs on. False everywhere if CUDA has no driver or no device.
inline bool on_cuda_device(const Place& place) {
  static const std::string name = [] {
    cudaDeviceProp properties{};
    return std::string(cudaGetDeviceProperties(&properties, 0) == cudaSuccess ? properties.name : "");
  }();
  return !name.empty() && place.name.find(name) != std::string::npos;
}

inline void wait_for_cuda() {
  require(cudaGetLastError());
  require(cudaDeviceSynchronize());
}

inline void measure_cuda(Trial& trial, Work work, const Trial::Action& launch) {
  trial.measure(work, launch, wait_for_cuda);
}

inline unsigned blocks_for(std::size_t count, unsigned block_size) {
  return static_cast<unsigned>((count + block_size - 1) / block_size);
}

template <class T>
class DeviceArray {
 public:
  /// Sets every bit, because new memory may hold the results of the trial before.
  explicit DeviceArray(std::size_t size) : size_(size) {
    require(cudaMalloc(&data_, size * sizeof(T)));
    require(cudaMemset(data_, 0xff, size * sizeof(T)));
  }

  explicit DeviceArray(std::span<const T> values) : DeviceArray(values.size()) { upload(values); }

  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }

  void upload(std::span<const T> values) {
    require(cudaMemcpy(data_, values.data(), values.size_bytes(), cudaMemcpyHostToDevice));
  }

  void download(std::span<T> values) const {
    require(cudaMemcpy(values.data(), data_, values.size_bytes(), cudaMemcpyDeviceToHost));
  }

  [[nodiscard]] std::span<T> fetch(int slot = 0) const {
    const std::span<T> values = scratch<T>(size_, slot);
    download(values);
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

/// Turns `call(workspace, workspace_size)`, in the manner of CUB, into a launch that has its workspace already.
template <class Call>
Trial::Action with_workspace(Call call) {
  std::size_t size = 0;
  require(call(nullptr, size));
  const auto workspace = std::make_shared<DeviceArray<std::byte>>(size);
  return [=]() mutable { require(call(workspace->begin(), size)); };
}

}  // namespace bench
