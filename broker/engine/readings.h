// A guest's copy of RM_USER_SHARED_DATA. On the driver's own pages are the whole GPU's free memory
// and the ids of its processes, so the copy holds only the sections that the ABI table lists. The
// others stay zero, which cl00de.h defines as not available.

#ifndef GPUKIT_BROKER_ENGINE_READINGS_H_
#define GPUKIT_BROKER_ENGINE_READINGS_H_

#include <cstdint>
#include <span>

#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::broker {

// Thread-safe, and takes no other lock.
class Readings {
 public:
  // `page` may be null.
  explicit Readings(const rm::Layout* page) : page_(page) {}
  Readings(const Readings&) = delete;
  Readings& operator=(const Readings&) = delete;
  ~Readings();

  // As Driver::Map, for the `file` that is armed with the driver's pages.
  int Map(rm::Driver& driver, int file, uint64_t offset, uint64_t length, rm::Pages& pages);

  void Copy();

 private:
  int Open(rm::Driver& driver, int file, uint64_t length) REQUIRES(mutex_);

  const rm::Layout* const page_;
  Mutex mutex_;
  Descriptor file_ GUARDED_BY(mutex_){-1};
  std::span<uint64_t> original_ GUARDED_BY(mutex_);
  std::span<uint64_t> copy_ GUARDED_BY(mutex_);
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_READINGS_H_
