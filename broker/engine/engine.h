// Checks and translates one tenant's calls. No I/O of its own: it serves every transport and both
// drivers.

#ifndef GPUKIT_BROKER_ENGINE_ENGINE_H_
#define GPUKIT_BROKER_ENGINE_ENGINE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hal/rm/abi.h"
#include "hal/rm/driver.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// A copy of one of the guest's buffers.
struct Buffer {
  uint32_t parent = 0;          // The index of the earlier buffer that points to this one.
  uint32_t pointer_offset = 0;  // Where it does.
  std::span<uint8_t> bytes;     // Aligned to 8 bytes.
};

// Buffer 0 is the ioctl's argument, and is absent if it has none. A pointer that is null or leads
// to no bytes has no buffer. Descriptor fields hold what Session::Open returned, or -1. All of it
// is hostile.
struct Request {
  int file = 0;
  uint32_t request = 0;  // As the guest gave it to ioctl.
  uint32_t pid = 0;      // The caller, as the guest numbers it.
  std::span<const Buffer> buffers;
};

struct Refusal {
  std::string_view name;  // Of the call; empty if unknown.
  uint32_t number = 0;
  uint32_t size = 0;
  std::string_view why;
};

struct Grant {
  std::vector<rm::GpuInfo> gpus;
  TenantLimits limits;
};

// One guest of a tenant, with handles and files of its own. Destroying it frees all that it holds.
// Thread-safe; a call that blocks in the driver holds up no other. Failures are negative errnos.
class Session {
 public:
  virtual ~Session() = default;

  // Returns a file, which is positive.
  virtual int Open(rm::Node node) = 0;
  virtual int Close(int file) = 0;

  // Rewrites the buffers in place to what the guest must see; pointers and descriptors keep the
  // guest's values. Like the driver, it returns 0 for most failures and sets the call's status.
  virtual int Ioctl(const Request& request) = 0;
};

// One tenant. Its sessions share its quota, and end before it does. Thread-safe.
class Engine {
 public:
  using RefusalHandler = std::function<void(const Refusal&)>;

  // `driver` and `abi` outlive it. `on_refusal` is called from any thread.
  static std::unique_ptr<Engine> Create(rm::Driver& driver, const rm::Abi& abi, Grant grant,
                                        RefusalHandler on_refusal);

  virtual ~Engine() = default;

  // A guest may ask for less than the grant: some of its GPUs (none is all), and less memory.
  virtual std::unique_ptr<Session> Connect(std::vector<rm::GpuInfo> gpus,
                                           std::optional<uint64_t> memory_bytes) = 0;

  // Binds later calls; nothing that is held is taken away.
  virtual void SetLimits(const TenantLimits& limits) = 0;

  virtual TenantUsage Usage() const = 0;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_ENGINE_H_
