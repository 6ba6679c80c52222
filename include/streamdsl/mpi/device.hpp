// Deals a machine's GPUs out to its ranks.
#pragma once

#include <mpi.h>

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "streamdsl/mpi/agreement.hpp"
#include "streamdsl/stream/device.hpp"

namespace streamdsl {
namespace detail::mpi {

// A smaller communicator cannot see the machine's other ranks, and would choose the same GPUs as they do. The launcher
// has seen them all.
STREAMDSL_DETAIL_COLD inline int rank_on_node(const Communicator& communicator) {
  int world_size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  if (communicator.size() < world_size) {
    for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
      const char* const value = std::getenv(name);
      int rank = -1;
      if (value != nullptr && std::from_chars(value, value + std::strlen(value), rank).ec == std::errc{} && rank >= 0) {
        return rank;
      }
    }
  }
  return communicator.rank_on_node();
}

// Only those of the best kind, so that an integrated GPU does not hold back the discrete ones.
inline int count_equal_gpus() {
  int count = 0;
  for (const vulkan::Adapter& adapter : vulkan::adapters()) {
    count += adapter.properties.deviceType == vulkan::adapters()[0].properties.deviceType ? 1 : 0;
  }
  return count;
}

STREAMDSL_DETAIL_COLD inline Device device_for(const Communicator& communicator) {
  const char* const wanted = std::getenv("STREAMDSL_DEVICE");
  const bool is_numbered = wanted != nullptr && std::strchr(wanted, ':') != nullptr;
  if (choose_default_device() == 0 || is_numbered) {
    return default_device();
  }
  return Device::vulkan(rank_on_node(communicator) % count_equal_gpus());
}

}  // namespace detail::mpi

namespace mpi {

/// This rank's device: the ranks of a machine take its GPUs in turn. As for sd::default_device(), STREAMDSL_DEVICE may
/// name the CPU or one numbered GPU instead, and with no GPU it is the CPU. Every rank makes this call.
inline Device default_device(MPI_Comm communicator) {
  constexpr const char* name = "mpi::default_device";
  const auto own = detail::mpi::Communicator::of(name, communicator);
  std::optional<Device> device;
  detail::mpi::Agreement agreement(*own, name);
  agreement.attempt([&] { device = detail::mpi::device_for(*own); });
  agreement.reach();
  return *device;
}

}  // namespace mpi
}  // namespace streamdsl
