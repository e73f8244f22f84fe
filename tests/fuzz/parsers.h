// For a fuzz target that holds several parsers, since each binary takes long to build.

#ifndef GPUKIT_TESTS_FUZZ_PARSERS_H_
#define GPUKIT_TESTS_FUZZ_PARSERS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gpukit::fuzz {

struct Parser {
  char letter;
  // Returns whether the parser accepted the input.
  bool (*run)(std::string_view input);
};

// Aborts unless it holds.
void Require(bool holds, const char* what);

// The first byte chooses a parser, by its letter if one has it, and the rest is the input. With
// GPUKIT_FUZZ_SEEDS set, that must be accepted: a seed that is refused leads nowhere.
int RunOne(std::span<const Parser> parsers, const uint8_t* data, size_t size);

// Writes a file, and its folders, below a folder that lasts as long as the program. Returns its
// path.
std::string WriteScratch(std::string_view name, std::string_view bytes);
const std::string& ScratchFolder();

}  // namespace gpukit::fuzz

#endif  // GPUKIT_TESTS_FUZZ_PARSERS_H_
