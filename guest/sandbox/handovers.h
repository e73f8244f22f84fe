// The driver's own files that have taken the place of the guest's stand-ins, for poll and for a
// program's own mmap. Nothing tells the launcher when those are closed, so it looks.

#ifndef GPUKIT_GUEST_SANDBOX_HANDOVERS_H_
#define GPUKIT_GUEST_SANDBOX_HANDOVERS_H_

#include <sys/stat.h>
#include <sys/types.h>
#include <unistd.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "guest/sandbox/open_file.h"
#include "guest/sandbox/processes.h"
#include "guest/sandbox/trap.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// Thread-safe.
class Handovers {
 public:
  // `processes` outlives it.
  explicit Handovers(const Processes& processes) : processes_(processes) {}

  // Makes `real` the caller's `fd`. A `lasting` file is looked for in every process before it is
  // taken for closed. Any other is a mapping's, whose pages the broker watches itself.
  bool Add(const Trap& trap, int fd, std::shared_ptr<const OpenFile> file, Descriptor real,
           bool lasting);

  // Null unless the caller's `fd`, which has that `status`, is such a file.
  std::shared_ptr<const OpenFile> Find(const Trap& trap, int fd, const struct stat& status) const;

  // Closes those of the `latest` so many that the guest has. Returns whether any is left.
  bool Sweep(size_t latest);

 private:
  struct Handed {
    std::shared_ptr<const OpenFile> file;
    Descriptor real;
    dev_t disk = 0;
    ino_t inode = 0;
    bool lasting = false;
    pid_t process = 0;  // Where it was last seen.
    int fd = -1;
  };

  bool StillOpen(Handed& handed) const;

  const Processes& processes_;
  const pid_t self_ = getpid();
  mutable Mutex mutex_;
  std::vector<Handed> handed_ GUARDED_BY(mutex_);
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_HANDOVERS_H_
