// The files behind a guest's RAM and window, and where the VMM has mapped them.

#ifndef GPUKIT_GUEST_VMM_GUEST_MEMORY_H_
#define GPUKIT_GUEST_VMM_GUEST_MEMORY_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "broker/wire/protocol.h"
#include "platform/file.h"

namespace gpukit::vmm {

inline constexpr uint64_t kMiB = 1 << 20;
inline constexpr uint64_t kGiB = 1 << 30;

struct GuestMemory {
  // Gives `file` the window's size and first page, and makes it `window`.
  absl::Status MakeWindow(Descriptor file);

  bool IsWindow(const Descriptor& file) const;

  gpukit_attach attach = {};
  Descriptor ram{-1};
  Descriptor window{-1};
  uint64_t window_address = 0;  // In the VMM.
};

// It costs nothing until it is touched. A program that this one starts inherits it if `inherited`.
Descriptor MemoryFile(const char* name, bool inherited = false);

// Sets a memory file's size, and its first bytes.
absl::Status Fill(const Descriptor& file, uint64_t size, std::string_view start = "");

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_GUEST_MEMORY_H_
