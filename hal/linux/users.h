#ifndef GPUKIT_HAL_LINUX_USERS_H_
#define GPUKIT_HAL_LINUX_USERS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit {

// The real uid of the process whose folder in /proc this is.
std::optional<uint32_t> UidOf(const Directory& process);

// Names from `root`/etc/passwd if that is another system's and exists, and otherwise from this
// system. Thread-safe.
class Users {
 public:
  explicit Users(std::string root) : root_(std::move(root)) {}

  // Empty if the uid has none.
  std::string Name(uint32_t uid);

 private:
  std::string Find(uint32_t uid) const;

  const std::string root_;
  Mutex mutex_;
  std::map<uint32_t, std::string> names_ GUARDED_BY(mutex_);
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_USERS_H_
