// Stands in for libFuzzer in ordinary builds: runs the files named, then -runs=N inputs that are
// the same every time, half of them noise and half of them damaged copies of those files.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string_view>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace {

using Input = std::vector<uint8_t>;

// Small values are far likelier to mean something than others.
uint8_t Byte(std::mt19937& random) {
  return static_cast<uint8_t>(random() % 2 == 0 ? random() : random() % 4);
}

Input Noise(std::mt19937& random) {
  Input input(random() % (size_t{2} << (random() % 11)));
  for (uint8_t& byte : input) byte = Byte(random);
  return input;
}

Input Damaged(Input input, std::mt19937& random) {
  for (auto edits = 1 + random() % 4; edits > 0 && !input.empty(); --edits) {
    const auto at = input.begin() + static_cast<ptrdiff_t>(random() % input.size());
    const auto edit = random() % 8;
    if (edit == 0) {
      input.erase(at, input.end());
    } else if (edit == 1) {
      input.erase(at);
    } else if (edit == 2) {
      input.insert(at, Byte(random));
    } else {
      *at = Byte(random);
    }
  }
  return input;
}

}  // namespace

int main(int argc, char** argv) {
  constexpr std::string_view kRuns = "-runs=";
  uint64_t runs = 0;
  std::vector<Input> corpus;
  setenv("GPUKIT_FUZZ_SEEDS", "1", 1);  // See parsers.h.
  for (int i = 1; i < argc; ++i) {
    if (std::string_view(argv[i]).starts_with(kRuns)) {
      runs = std::strtoull(argv[i] + kRuns.size(), nullptr, 10);
      continue;
    }
    std::FILE* file = std::fopen(argv[i], "rb");
    if (file == nullptr) {
      std::perror(argv[i]);
      return 1;
    }
    Input& input = corpus.emplace_back();
    for (int c = std::fgetc(file); c != EOF; c = std::fgetc(file)) {
      input.push_back(static_cast<uint8_t>(c));
    }
    std::fclose(file);
    LLVMFuzzerTestOneInput(input.data(), input.size());
  }

  unsetenv("GPUKIT_FUZZ_SEEDS");

  std::mt19937 random(static_cast<uint32_t>(runs));
  for (uint64_t run = 0; run < runs; ++run) {
    const Input input = corpus.empty() || run % 2 == 0
                            ? Noise(random)
                            : Damaged(corpus[random() % corpus.size()], random);
    LLVMFuzzerTestOneInput(input.data(), input.size());
  }
  return 0;
}
