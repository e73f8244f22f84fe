#ifndef GPUKIT_GUEST_SANDBOX_HANDOVERS_H_
#define GPUKIT_GUEST_SANDBOX_HANDOVERS_H_

#include <sys/stat.h>
#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "broker/client/client.h"
#include "guest/sandbox/nodes.h"
#include "guest/sandbox/trap.h"
#include "platform/file.h"

namespace gpukit::sandbox {

// A file that the guest has opened. It is closed in the broker with its last reference.
struct OpenFile {
  int number;  // The device's.
  const DeviceNode* node;
};

// The driver's own files that have taken the place of the guest's stand-ins, for mmap and poll, and
// the UVM mappings made of them. Nothing tells the launcher when those end, so it looks.
// Thread-safe.
class Handovers {
 public:
  // `init` is the sandbox's first process.
  Handovers(broker::Device& device, pid_t init);

  // Readable when it is time to Sweep again.
  const Descriptor& timer() const { return timer_; }
  bool TimerExpired() const;

  // Makes `real` the caller's `fd`. A `lasting` file is looked for in every process before it is
  // taken for closed. Any other is a mapping's, whose pages the broker watches itself.
  bool Add(const Trap& trap, int fd, std::shared_ptr<const OpenFile> file, Descriptor real,
           bool lasting);

  // The caller is about to make the mapping that the broker calls `id`.
  void AddMapping(const Trap& trap, uint64_t id, uint64_t start, uint64_t length);

  // Null unless the caller's `fd`, which has that `status`, is such a file.
  std::shared_ptr<const OpenFile> Find(const Trap& trap, int fd, const struct stat& status) const;

  bool HasUvm() const;

  // Tells the broker of what has ended. `thread`, if not 0, is in a trapped call now.
  void Sweep(pid_t thread);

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

  struct Mapping {
    uint64_t id = 0;
    uint64_t start = 0;
    uint64_t end = 0;
    ino_t inode = 0;
    pid_t process = 0;
    pid_t maker = 0;  // A thread, while its mmap may not have run yet.
  };

  bool StillOpen(Handed& handed) const;
  static bool StillMapped(Mapping& mapping, pid_t thread);
  void SetTimerLocked();

  broker::Device& device_;
  const pid_t init_;
  const Descriptor timer_;
  mutable std::mutex mutex_;
  bool timer_set_ = false;
  std::vector<Handed> handed_;
  std::vector<Mapping> mappings_;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_HANDOVERS_H_
