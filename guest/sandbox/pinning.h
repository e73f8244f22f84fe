// The launcher's part in pinning a program's own pages. preload/interface.h says how it goes.

#ifndef GPUKIT_GUEST_SANDBOX_PINNING_H_
#define GPUKIT_GUEST_SANDBOX_PINNING_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "broker/client/client.h"
#include "guest/sandbox/trap.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// The preloaded library, and where the sandbox has it.
std::string_view PinLibrary();
inline constexpr char kPinLibraryPath[] = "/proc/driver/gpukit/pin.so";

// Shared memory of a size that cannot change.
Descriptor SealedMemory(const char* name, uint64_t size);

// The memory that a program's pinned pages lie in. A sparse file has many ranges, so that neither
// the program nor the launcher needs a descriptor for each. Whoever maps a range does so through an
// open file of its own that locks the range, and the kernel drops that lock with the last mapping,
// in whatever process. Thread-safe.
class PageFiles {
 public:
  // Answers kNewPrivatePages and kNewSharedPages.
  void Give(const Trap& trap);

  // As Caller::Lend, for a trapped ioctl.
  int Borrow(const Trap& trap, const gpukit_range& range, broker::LentPages& pages);

  // Frees the ranges that nobody maps any more. Returns whether any is left.
  bool Sweep();

 private:
  struct File {
    Descriptor memory;
    uint64_t inode = 0;
    bool is_private = false;
    uint64_t used = 0;  // A bit for each range.
  };

  static Descriptor OpenRange(const File& file, uint64_t offset);
  static void Reclaim(File& file, uint64_t ranges);

  Mutex mutex_;
  std::vector<File> files_ GUARDED_BY(mutex_);
  size_t last_file_ GUARDED_BY(mutex_) = 0;  // Of the range that was given last.
  uint64_t last_range_ GUARDED_BY(mutex_) = 0;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PINNING_H_
