// The guest's mappings of UVM files. The broker charges for each until the launcher has seen it go,
// so this errs only by keeping one too long.

#ifndef GPUKIT_GUEST_SANDBOX_UVM_MAPPINGS_H_
#define GPUKIT_GUEST_SANDBOX_UVM_MAPPINGS_H_

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "broker/client/client.h"
#include "guest/sandbox/open_file.h"
#include "guest/sandbox/trap.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// Thread-safe.
class UvmMappings {
 public:
  // The caller, a thread of `process`, is about to make the mapping that the broker calls `id`.
  // False if its memory cannot be looked at.
  bool Add(const Trap& trap, pid_t process, const std::shared_ptr<const OpenFile>& file,
           uint64_t id, uint64_t start, uint64_t length);

  // It is in another call now, so its mmap has run.
  void Settle(pid_t thread);

  // These tell the broker of the mappings that have gone: those of a process within a range, those
  // of a process that has shrunk, those of processes that have ended, and all.
  void Check(pid_t process, uint64_t start, uint64_t length);
  void CheckIfShrunk(pid_t process);
  void CheckEnded();
  bool CheckAll();  // Returns whether any is left.

 private:
  struct Mapping {
    uint64_t end = 0;
    uint64_t id = 0;
    std::shared_ptr<broker::Device> device;
    std::weak_ptr<const OpenFile> file;
    pid_t maker = 0;  // A thread, while its mmap may not have run yet.
  };

  // An address space. Its files stay with it through an exec, and past the process's end.
  struct Space {
    pid_t process = 0;  // 0 once that has another.
    std::string identity;
    Directory folder;
    Descriptor memory;
    Descriptor areas;
    Descriptor size;
    uint64_t expected_pages = 0;
    uint64_t longest = 0;
    std::multimap<uint64_t, Mapping> mappings;  // By their start.
  };

  using Gone = std::vector<Mapping>;

  Space* SpaceOf(const Trap& trap, pid_t process) REQUIRES(mutex_);
  void CheckLocked(Space& space, uint64_t start, uint64_t end, Gone& gone) REQUIRES(mutex_);
  void CheckEach(const auto& check);

  Mutex mutex_;
  std::list<Space> spaces_ GUARDED_BY(mutex_);
  std::map<pid_t, Mapping*> unsettled_ GUARDED_BY(mutex_);  // By their maker.
  std::atomic<bool> any_ = false;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_UVM_MAPPINGS_H_
