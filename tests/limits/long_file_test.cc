// /proc gives a long file a page at a time, and a short read is then not its end.

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>

#include "platform/file.h"

int main() {
  constexpr int kMappings = 1000;
  for (int i = 0; i < kMappings; ++i) {
    // Shared ones are not merged, so each has a line.
    if (mmap(nullptr, 1, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) return 1;
  }
  const gpukit::FileText maps = gpukit::Directory("/proc/self").Read("maps", 1 << 20);
  const auto lines = std::ranges::count(maps.text, '\n');
  std::printf("read %td lines\n", lines);
  return maps.error == 0 && lines > kMappings ? 0 : 1;
}
