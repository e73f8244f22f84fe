#include "tests/fuzz/parsers.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace gpukit::fuzz {
namespace {

struct Scratch {
  Scratch() {
    const char* const parent = std::getenv("TEST_TMPDIR");
    path = std::string(parent != nullptr ? parent : "/tmp") + "/fuzzXXXXXX";
    Require(mkdtemp(path.data()) != nullptr, "a folder can be made");
  }
  ~Scratch() {
    const auto erase = [](const char* name, const struct stat*, int, FTW*) { return remove(name); };
    nftw(path.c_str(), erase, 16, FTW_DEPTH | FTW_PHYS);
  }

  std::string path;
};

}  // namespace

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", what);
  std::abort();
}

int RunOne(std::span<const Parser> parsers, const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const Parser* chosen = &parsers[data[0] % parsers.size()];
  for (const Parser& parser : parsers) {
    if (parser.letter == static_cast<char>(data[0])) chosen = &parser;
  }
  const bool accepted = chosen->run({reinterpret_cast<const char*>(data) + 1, size - 1});
  Require(accepted || std::getenv("GPUKIT_FUZZ_SEEDS") == nullptr, "the seed is accepted");
  return 0;
}

const std::string& ScratchFolder() {
  static const Scratch scratch;
  return scratch.path;
}

std::string WriteScratch(std::string_view name, std::string_view bytes) {
  std::string path = ScratchFolder() + "/" + std::string(name);
  for (size_t end = ScratchFolder().size(); end != std::string::npos;
       end = path.find('/', end + 1)) {
    mkdir(path.substr(0, end).c_str(), 0700);
  }
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  // Not O_TRUNC, after which ext4 writes to the disk.
  Require(std::cmp_equal(write(file, bytes.data(), bytes.size()), bytes.size()) &&
              ftruncate(file, static_cast<off_t>(bytes.size())) == 0 && close(file) == 0,
          "a file can be written");
  return path;
}

}  // namespace gpukit::fuzz
