// A training step of a 784-1024-1024-10 network, on a tape and in eager PyTorch: ReLU, cross entropy and plain gradient
// descent. The size is the batch.
#include <array>
#include <string>

#include <streamdsl/autodiff.hpp>

#include "harness/bench.hpp"
#include "harness/cases.hpp"
#include "harness/pytorch.hpp"

namespace bench {
namespace {

using Table = sd::Stream<float, 2>;

constexpr std::array<std::size_t, 4> widths{784, 1024, 1024, 10};
constexpr float rate = 0.01f;

// Each layer has three products, but the first needs none for its inputs.
Work work_of(const Trial& trial) {
  return flops(2 * trial.size() * (2 * widths[0] * widths[1] + 3 * widths[1] * widths[2] + 3 * widths[2] * widths[3]));
}

Table random_matrix(const Trial& trial, std::size_t rows, std::size_t columns, double most) {
  return {sd::Shape{rows, columns}, random<float>(rows * columns, {.low = -most, .high = most}), device_of(trial)};
}

struct Layer {
  Table weights;
  sd::Stream<float> biases;
  Table outputs;

  Layer(const Trial& trial, std::size_t number)
      : weights(random_matrix(trial, widths[number], widths[number + 1], 0.03)),
        biases(widths[number + 1], device_of(trial)),
        outputs(sd::Shape{trial.size(), widths[number + 1]}, device_of(trial)) {}
};

void train_on_a_tape(Trial& trial) {
  const Table inputs = random_matrix(trial, trial.size(), widths[0], 1);
  const sd::Stream<int, 2> labels(sd::Shape{trial.size(), 1}, random<int>(trial.size(), {.low = 0, .high = 10}),
                                  device_of(trial));
  std::array layers{Layer(trial, 0), Layer(trial, 1), Layer(trial, 2)};
  Table losses;
  sd::Tape tape;
  for (Layer& layer : layers) {
    tape.watch(layer.weights, layer.biases);
  }
  const auto step = [&] {
    tape.record([&] {
      const auto activate = [](auto product, auto bias) { return sd::max(product + bias, 0.f); };
      sd::matmul(layers[0].outputs, inputs, layers[0].weights, activate, layers[0].biases);
      sd::matmul(layers[1].outputs, layers[0].outputs, layers[1].weights, activate, layers[1].biases);
      sd::matmul(layers[2].outputs, layers[1].outputs, layers[2].weights, std::plus<>{}, layers[2].biases);
      const Table scores = layers[2].outputs - sd::max_along(sd::stop_gradient(layers[2].outputs), 1);
      const auto chosen = sd::sum_along(sd::select(sd::iota(10, device_of(trial)) == labels, scores, 0.f), 1);
      losses = (sd::log(sd::sum_along(sd::exp(scores), 1)) - chosen) / static_cast<float>(trial.size());
    });
    tape.backward(losses);
    for (Layer& layer : layers) {
      layer.weights -= rate * tape.gradient(layer.weights);
      layer.biases -= rate * tape.gradient(layer.biases);
    }
  };
  step();
  const float first_loss = sd::sum(losses);
  trial.measure(work_of(trial), step);
  trial.check(sd::sum(losses) < first_loss ? 0 : 1);
}

void train_with_pytorch(Trial& trial) {
  measure_pytorch(trial, work_of(trial),
                  {"n, rate = " + std::to_string(trial.size()) + ", " + std::to_string(rate) + R"(
torch.set_float32_matmul_precision("highest")
nn = torch.nn
network = nn.Sequential(nn.Linear(784, 1024), nn.ReLU(), nn.Linear(1024, 1024), nn.ReLU(), nn.Linear(1024, 10))
descent = torch.optim.SGD(network.parameters(), lr=rate, fused=True)
inputs, labels = 2 * torch.rand(n, 784) - 1, torch.randint(0, 10, (n,))
def step():
    descent.zero_grad()
    loss = nn.functional.cross_entropy(network(inputs), labels)
    loss.backward()
    descent.step()
    return loss
first_loss = step().item())",
                   "step()", "step().item() < first_loss"});
}

const Workload training("training_step", train_on_a_tape, without_sweep({4096, 256, 16}));
const Peer training_peer("training_step", "PyTorch", train_with_pytorch, on_pytorch_device, {.gpu = 0.9});

}  // namespace
}  // namespace bench
