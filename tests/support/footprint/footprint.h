// What this process holds, for tests of leaks.

#ifndef GPUKIT_TESTS_SUPPORT_FOOTPRINT_FOOTPRINT_H_
#define GPUKIT_TESTS_SUPPORT_FOOTPRINT_FOOTPRINT_H_

#include <cstdint>

namespace gpukit {

// Allocated and not yet freed, also under a sanitizer.
int64_t HeapBytes();

int OpenDescriptors();

}  // namespace gpukit

#endif  // GPUKIT_TESTS_SUPPORT_FOOTPRINT_FOOTPRINT_H_
