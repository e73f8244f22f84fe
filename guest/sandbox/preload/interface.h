// What the preloaded library and the launcher say to each other. The library only shortens the way:
// the launcher trusts none of this, and a program that forges it harms only itself.

#ifndef GPUKIT_GUEST_SANDBOX_PRELOAD_INTERFACE_H_
#define GPUKIT_GUEST_SANDBOX_PRELOAD_INTERFACE_H_

#include <atomic>
#include <cerrno>
#include <cstdint>

#include "broker/wire/protocol.h"
#include "broker/wire/slots.h"

namespace gpukit::sandbox {

// The fourth argument of the library's ioctls, whose fifth is the address of a Lending.
//
// As the sixth of an mremap onto a fixed address, it has the launcher first copy what is there to
// the pages that take its place, while no other thread runs.
inline constexpr uint64_t kLibraryMark = 0x646e656c6b757067;

// As the sixth argument of an open or a stat, it says that the path is no GPU's, and the filter
// does not trap the call. A false claim gains nothing: the launcher lets all other paths through
// too.
inline constexpr uint32_t kPlainPathMark = 0x6b757067;

// In the half of mmap's descriptor that the kernel ignores. The first says that it is no GPU's, and
// the second that it is a duplicate which is closed after the call.
inline constexpr uint64_t kMarkBits = 0xffffffff00000000;
inline constexpr uint64_t kPlainFileMark = 0x6b75706700000000;
inline constexpr uint64_t kDuplicateMark = 0x6b75706800000000;

inline constexpr int kMapFixedNoReplace = 0x100000;

// The ioctls that the launcher answers itself.
enum Request : uint32_t {
  // Returns a descriptor of the Shared.
  kOpenShared = 0x676b0001,
  // For a mapping of so many bytes of a device file, returns the driver's own. kIsUvm if the mmap
  // itself must be trapped.
  kOpenMapping,
  // The caller's mappings may have changed from that address, for as many bytes as the fifth says.
  kNoteMappings,
  // Return a descriptor of fresh shared memory, and write its offset to the argument. The memory
  // ends with its last mapping, and can be lent until then.
  kNewPrivatePages,
  kNewSharedPages,
};

inline constexpr int kIsUvm = EREMOTE;
inline constexpr char kPrivatePagesName[] = "gpukit-private";
inline constexpr char kSharedPagesName[] = "gpukit-shared";

// If an ioctl pins pages, the launcher writes `range` and fails it with kWantsPages. The library
// fills in the rest and makes the call again.
struct Lending {
  struct Run {
    uint64_t offset;
    uint64_t length;
    int64_t fd;      // The program's, or -1 for pages that the launcher has made,
    uint64_t inode;  // in this file.
  };

  gpukit_range range;
  uint64_t cookie;
  uint64_t run_count;
  Run runs[GPUKIT_MAX_DESCRIPTORS];
};

inline constexpr int kWantsPages = ENOLINK;

// One for the whole sandbox.
struct Shared {
  static constexpr uint32_t kMostRules = 2048;
  static constexpr uint32_t kMisses = 32;

  // The broker's number for a device file. It lies at its socket's inode modulo the table's size.
  struct File {
    uint32_t inode;
    uint32_t number : 31;
    uint32_t is_uvm : 1;
  };

  // A path on which a call has failed.
  struct Miss {
    uint8_t for_writing;
    char path[255];
  };

  broker::Slots slots;
  std::atomic<File> files[16384];
  uint32_t call_count;
  uint32_t field_count;
  gpukit_call calls[kMostRules];
  gpukit_field fields[kMostRules];
  std::atomic<uint32_t> miss_count;
  Miss misses[kMisses];
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_PRELOAD_INTERFACE_H_
