// The guest's end of the wire protocol. It knows no NVIDIA struct: it copies what the broker's
// handshake describes.

#ifndef GPUKIT_BROKER_CLIENT_CLIENT_H_
#define GPUKIT_BROKER_CLIENT_CLIENT_H_

#include <cerrno>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "broker/wire/caller.h"  // IWYU pragma: export
#include "broker/wire/rules.h"
#include "hal/rm/node.h"
#include "platform/file.h"
#include "policy/tenant.h"

namespace gpukit::broker {

struct Welcome {
  std::string tenant;
  std::string driver_version;
  std::vector<rm::GpuInfo> gpus;
};

// What to mmap in the place of a file.
struct Mapped {
  Descriptor descriptor{-1};
  uint64_t offset = 0;
  uint64_t id = 0;  // For Unmap, once the mapping is gone. 0 needs none.
};

// NVIDIA's device files, as a guest reaches them. Thread-safe; a slow call holds up no other.
// Failures are negative errnos, and once the broker has gone every call fails at once with ENODEV.
class Device {
 public:
  virtual ~Device() = default;

  virtual const Welcome& welcome() const = 0;

  // Returns a file, which is positive.
  virtual int Open(rm::Node node) = 0;
  virtual void Close(int file) = 0;
  virtual int Ioctl(int file, uint32_t request, uint64_t argument, Caller& caller) = 0;
  virtual int Map(int file, uint32_t pid, uint64_t offset, uint64_t length, Mapped& mapped) = 0;
  virtual void Unmap(uint64_t id) = 0;

  // `token` and `peer` are the ends of a socket pair. For as long as anybody holds a copy of
  // `token`, the tenant's other guests can Adopt `file` with it, which returns a file to Close.
  virtual void Share(int /*file*/, const Descriptor& /*token*/, const Descriptor& /*peer*/) {}
  virtual int Adopt(const Descriptor& /*token*/) { return -EBADF; }

  // For the broker's list of who holds what.
  virtual void NameProcess(const gpukit_process& /*process*/) {}

  // Lets the guest's threads call through the Slots in `memory`, except while `closes` is readable.
  // Returns the rules that they are to follow, or null if they cannot.
  virtual const Rules* ServeSlots(const Descriptor& /*memory*/, const Descriptor& /*closes*/) {
    return nullptr;
  }

  // Polls POLLRDHUP once the broker has gone. -1 if there is no broker.
  virtual int connection() const { return -1; }

  // Why, once it has. An eviction is Aborted.
  virtual absl::Status WhyEnded() { return absl::OkStatus(); }

  // To whichever broker now has the same socket, driver and GPUs.
  virtual absl::StatusOr<std::unique_ptr<Device>> Reconnect() const {
    return absl::UnimplementedError("");
  }
  virtual bool CanReconnect() const { return false; }
};

// Only ever narrows the tenant's grant.
struct Wish {
  std::vector<std::string> gpus;  // By index within the grant, PCI address or UUID; empty is all.
  std::optional<uint64_t> memory_bytes;
  std::optional<uint64_t> pinned_bytes;
  std::string program;    // For the broker's list of jobs.
  ComputeLimits compute;  // Its share counts among the tenant's jobs.
};

// Shakes hands over a connected stream socket. A wish that the grant does not cover is an
// InvalidArgument.
absl::StatusOr<std::unique_ptr<Device>> Connect(Descriptor socket, const Wish& wish);
absl::StatusOr<std::unique_ptr<Device>> Connect(const std::string& socket_path, const Wish& wish);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_CLIENT_CLIENT_H_
