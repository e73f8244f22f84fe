#ifndef GPUKIT_HAL_LINUX_PROCESS_STAMPS_H_
#define GPUKIT_HAL_LINUX_PROCESS_STAMPS_H_

#include <cstdint>
#include <optional>

#include "platform/file.h"

namespace gpukit {

// Tells, in one cheap call, that a process has opened nothing since it was last searched.
class ProcessStamps {
 public:
  // `proc` outlives this.
  explicit ProcessStamps(const Directory& proc);

  // A number that stays the same only while its descriptors do, as far as it opens them itself.
  // Nothing if there is no way to tell.
  std::optional<uint64_t> Of(int64_t pid) const;

 private:
  enum class Kind : uint8_t { kOwn, kOtherNamespace, kCopy };

  const Directory& proc_;
  Kind kind_ = Kind::kCopy;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_PROCESS_STAMPS_H_
