// The guest's mappings of the driver's files. They outlive a broker, and no later one counts them.

#ifndef GPUKIT_GUEST_SANDBOX_DRIVER_MAPPINGS_H_
#define GPUKIT_GUEST_SANDBOX_DRIVER_MAPPINGS_H_

#include <sys/types.h>

#include <set>
#include <string>

#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// Thread-safe.
class DriverMappings {
 public:
  // Each by its addresses and its file, which a child of fork has alike.
  using Areas = std::set<std::string>;

  // `init` is the sandbox's first process.
  explicit DriverMappings(pid_t init) : init_(init) {}

  // The guest is about to get this file, to map it.
  void Note(const Descriptor& file);

  Areas All() const;

  // Returns how many processes had one of them.
  int KillHolders(const Areas& areas) const;

 private:
  Areas Of(const Directory& process) const;

  const pid_t init_;
  mutable Mutex mutex_;
  std::set<std::string> files_ GUARDED_BY(mutex_);  // As /proc/PID/maps spells them.
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_DRIVER_MAPPINGS_H_
