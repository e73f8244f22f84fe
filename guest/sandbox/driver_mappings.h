// The guest's mappings and descriptors of the driver's files. They outlive a broker, and no later
// one counts them.

#ifndef GPUKIT_GUEST_SANDBOX_DRIVER_MAPPINGS_H_
#define GPUKIT_GUEST_SANDBOX_DRIVER_MAPPINGS_H_

#include <sys/types.h>

#include <set>
#include <string>

#include "guest/sandbox/processes.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::sandbox {

// Thread-safe.
class DriverMappings {
 public:
  // Each by its addresses and its file, which a child of fork has alike.
  using Areas = std::set<std::string>;

  // `processes` outlives it.
  explicit DriverMappings(const Processes& processes) : processes_(processes) {}

  // The guest is about to get this file, to map it.
  void Note(const Descriptor& file);

  // Whether a process outside the filter could call the driver on this file.
  bool IsDrivers(const Descriptor& file) const;

  Areas All() const;

  // Returns how many processes had one of them.
  int KillHolders(const Areas& areas) const;

 private:
  Areas Of(const Directory& process) const;

  const Processes& processes_;
  mutable Mutex mutex_;
  std::set<std::string> files_ GUARDED_BY(mutex_);  // As /proc/PID/maps spells them.
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_DRIVER_MAPPINGS_H_
