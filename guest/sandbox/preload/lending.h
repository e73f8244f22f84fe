// How the preloaded library lends a program's pages to the launcher, which does not trust it.
//
// The library gives each ioctl two more arguments: kLenderMark, and the address of a Lending. If
// the call pins pages, the launcher writes `range` and fails it with kWantsPages. The library fills
// in the runs and makes the call again.

#ifndef GPUKIT_GUEST_SANDBOX_PRELOAD_LENDING_H_
#define GPUKIT_GUEST_SANDBOX_PRELOAD_LENDING_H_

#include <cerrno>
#include <cstdint>

#include "broker/wire/protocol.h"

namespace gpukit::sandbox {

inline constexpr uint64_t kLenderMark = 0x646e656c6b757067;
inline constexpr int kWantsPages = ENOLINK;

// As the sixth argument of an open or a stat, it says that the path is no GPU's, and the filter
// does not trap the call. A false claim gains nothing: the launcher lets all other paths through
// too.
inline constexpr uint32_t kPlainPathMark = 0x6b757067;

struct Lending {
  gpukit_range range;
  uint64_t run_count;
  gpukit_run runs[GPUKIT_MAX_DESCRIPTORS];  // `descriptor` is the program's number for it.
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PRELOAD_LENDING_H_
