#include "guest/sandbox/pinning.h"

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <span>

#include "guest/sandbox/preload/lending.h"
#include "platform/console.h"

namespace gpukit::sandbox {

int BorrowPages(const Trap& trap, const gpukit_range& range, broker::LentPages& pages) {
  if (trap.argument(3) != kLenderMark) {
    static std::once_flag once;
    std::call_once(once, [] {
      Log("cannot pin the program's own memory: it is linked statically, makes its system calls "
          "itself, or has dropped gpukit's library from LD_PRELOAD");
    });
    return -EOPNOTSUPP;
  }
  Lending lending = {};
  const std::span bytes(reinterpret_cast<uint8_t*>(&lending), sizeof(lending));
  if (!trap.Read(trap.argument(4), bytes)) return -EFAULT;
  if (lending.run_count == 0) {
    lending.range = range;
    return trap.Write(trap.argument(4), bytes) ? -kWantsPages : -EFAULT;
  }
  if (lending.run_count > GPUKIT_MAX_DESCRIPTORS ||
      std::memcmp(&lending.range, &range, sizeof(range)) != 0) {
    return -EFAULT;
  }
  for (const gpukit_run& run : std::span(lending.runs, lending.run_count)) {
    pages.runs.push_back({run.offset, run.length, static_cast<uint32_t>(pages.descriptors.size())});
    pages.descriptors.push_back(trap.Borrow(static_cast<int>(run.descriptor)));
    if (const int error = pages.descriptors.back().error()) return -error;
  }
  return 0;
}

}  // namespace gpukit::sandbox
