// Looks at the guest's processes from outside.

#ifndef GPUKIT_GUEST_SANDBOX_PROCESSES_H_
#define GPUKIT_GUEST_SANDBOX_PROCESSES_H_

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <map>
#include <vector>

#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// Thread-safe.
class Processes {
 public:
  // It is the guest's for as long as it lives, and so are all below it.
  void Add(pid_t root);

  std::vector<pid_t> All() const;

  // Whether `holds` is true of some descriptor of theirs.
  bool AnyDescriptor(const std::function<bool(pid_t process, int fd)>& holds) const;

  void KillRoots() const;

 private:
  mutable Mutex mutex_;
  std::map<pid_t, Directory> roots_
      GUARDED_BY(mutex_);  // A folder is empty once its process is gone.
  size_t left_by_sweep_ GUARDED_BY(mutex_) = 0;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PROCESSES_H_
