// Upload and download in the library, and memcpy.
#include "workloads/transfer.hpp"

#include <cstring>

#include "harness/bench.hpp"

namespace bench {
namespace {

void upload_with_streamdsl(Trial& trial) {
  const Transfer problem(trial);
  sd::Stream<float> stream(problem.count, device_of(trial));
  trial.measure(problem.work(), [&] { stream.upload(problem.values); });
  problem.check(trial, fetch(stream));
}

void download_with_streamdsl(Trial& trial) {
  const Transfer problem(trial);
  const sd::Stream<float> stream(problem.values, device_of(trial));
  std::span<float> result = scratch<float>(problem.count);
  trial.measure(problem.work(), [&] { stream.download(result); });
  problem.check(trial, result);
}

void with_memcpy(Trial& trial) {
  const Transfer problem(trial);
  const std::span<float> result = scratch<float>(problem.count);
  trial.measure(problem.work(), [&] { std::memcpy(result.data(), problem.values.data(), result.size_bytes()); });
  problem.check(trial, result);
}

const Workload upload("upload", upload_with_streamdsl, Transfer::sweep);
const Workload download("download", download_with_streamdsl, Transfer::sweep);

const Peer upload_peer("upload", "memcpy", with_memcpy, on_host);
const Peer download_peer("download", "memcpy", with_memcpy, on_host);

}  // namespace

void Transfer::check(Trial& trial, std::span<const float> result) const {
  trial.check(count_wrong(result, 0, [&](std::size_t i) { return values[i]; }));
}

}  // namespace bench
