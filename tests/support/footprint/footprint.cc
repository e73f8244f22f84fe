#include "tests/support/footprint/footprint.h"

#include <dirent.h>
#include <malloc.h>

#include <cstddef>
#include <cstdlib>

// Null unless a sanitizer has replaced glibc's allocator.
extern "C" [[gnu::weak]] size_t __sanitizer_get_current_allocated_bytes();

namespace gpukit {

int64_t HeapBytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr) {
    return static_cast<int64_t>(__sanitizer_get_current_allocated_bytes());
  }
  const struct mallinfo heap = mallinfo();
  return int64_t{heap.uordblks} + heap.hblkhd;
}

int OpenDescriptors() {
  DIR* folder = opendir("/proc/self/fd");
  if (folder == nullptr) std::abort();
  int count = 0;
  while (readdir(folder) != nullptr) ++count;
  closedir(folder);
  return count;
}

}  // namespace gpukit
