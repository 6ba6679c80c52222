// The root of a program that is disassembled and never run. It refers to the baseline build alone.
struct Inputs;
struct Results;

void baseline(const Inputs& inputs, Results& results);

int main() {
  [[maybe_unused]] auto* volatile kept = &baseline;
}
