// The guest module's decoders: of the handshake, of a caller's buffers, and of replies.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/module/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (module_call(data, size) < 0 && std::getenv("GPUKIT_FUZZ_SEEDS") != nullptr) std::abort();
  return 0;
}
