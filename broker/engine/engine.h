// Checks and translates one tenant's calls. No I/O of its own: it serves every transport and both
// drivers.

#ifndef GPUKIT_BROKER_ENGINE_ENGINE_H_
#define GPUKIT_BROKER_ENGINE_ENGINE_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/walk.h"
#include "hal/rm/driver.h"
#include "platform/file.h"
#include "policy/shares.h"
#include "policy/tenant.h"

namespace gpukit::broker {

// A copy of one of the guest's buffers.
struct Buffer {
  uint32_t parent = 0;          // The index of the earlier buffer that points to this one.
  uint32_t pointer_offset = 0;  // Where it does.
  std::span<uint8_t> bytes;     // Aligned to 8 bytes.
};

// How pages get to a guest, and from it.
enum class Reach : uint8_t {
  kNone,         // They do not: it has the control calls only.
  kDescriptors,  // It runs on this host, and maps the driver's files itself.
  kWindow,       // It is a VM, and the driver's pages are mapped for it.
};

inline constexpr uint64_t kPageBytes = 4096;

// Whole pages in the caller's address space.
struct PageRange {
  uint64_t address = 0;
  uint64_t length = 0;
  bool writable = false;
};

// Pages of the guest's, which this process can reach for as long as it lives. It may be destroyed
// by any thread, under a lock.
class GuestPages {
 public:
  // Pages that lie side by side in this process while `view` lives.
  struct Part {
    std::span<uint8_t> bytes;  // Empty if they could not be mapped.
    std::shared_ptr<const void> view;
  };

  virtual ~GuestPages() = default;
  virtual uint64_t size() const = 0;

  // Linux limits a process's mappings, so widely scattered pages come in several parts. A thread
  // holds one part at a time.
  virtual size_t part_count() const { return 1; }
  virtual Part MapPart(size_t index) const = 0;
};

// What the guest must hear beside a call's result.
struct Outcome {
  bool has_events = false;         // The file can now be polled.
  bool exported = false;           // The file that the call names holds objects now: see Share.
  std::optional<PageRange> wants;  // Nothing was done: the call must come again with these pages.
};

// Buffer 0 is the ioctl's argument, and is absent if it has none. A pointer that is null or leads
// to no bytes has no buffer. Descriptor fields hold what Session::Open returned, or -1. All of it
// is hostile.
struct Request {
  int file = 0;
  uint32_t request = 0;  // As the guest gave it to ioctl.
  uint32_t pid = 0;      // The caller, as the guest numbers it.
  std::span<const Buffer> buffers;
  std::shared_ptr<const GuestPages> pages;
  Outcome* outcome = nullptr;  // Null only with Reach::kNone.
  uint32_t user = 0;           // The caller's, in a guest that has several.
};

enum class Caching : uint8_t { kWriteBack, kWriteCombining, kUncached };

struct Mapping {
  Descriptor descriptor{-1};
  uint64_t offset = 0;
  Caching caching = Caching::kWriteBack;

  // To be kept until the guest has unmapped the pages, and dropped before the session. Null if the
  // engine finds that out by itself.
  std::shared_ptr<void> hold;
};

struct Refusal {
  std::string_view name;  // Of the call; empty if unknown.
  uint32_t number = 0;
  uint32_t size = 0;
  std::string_view why;
  bool by_quota = false;
};

// The video memory that is guaranteed to no tenant, as one of them sees it. Thread-safe.
class SpareMemory {
 public:
  virtual ~SpareMemory() = default;

  // Tells the others how much of it this tenant holds on a GPU.
  virtual void Hold(uint32_t gpu_id, uint64_t bytes) = 0;

  // How much of it the others leave. UINT64_MAX on a GPU with no guarantee.
  virtual uint64_t Left(uint32_t gpu_id) const = 0;
};

struct Grant {
  std::vector<rm::GpuInfo> gpus;
  TenantLimits limits;
  SpareMemory* spare = nullptr;  // Outlives the engine. Null if there is no other tenant.
};

// What a guest asks for, which can only be less than the grant.
struct Narrowing {
  std::vector<rm::GpuInfo> gpus;  // None is all.
  std::optional<uint64_t> memory_bytes;
  std::optional<uint64_t> pinned_bytes;
  ComputeLimits compute;  // Its share counts among the tenant's jobs.
};

// Video memory, by who has allocated it.
struct Holding {
  uint32_t job = 0;
  uint32_t pid = 0;  // As the guest numbers it.
  uint32_t gpu_id = 0;
  uint64_t bytes = 0;
};

// One guest of a tenant, with objects and files of its own. Destroying it frees all that it holds.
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

  // An mmap of `file` by the guest's process `pid`.
  virtual int Map(int file, uint32_t pid, uint64_t offset, uint64_t length, Mapping& mapping) = 0;

  // As Driver::Events, once Outcome::has_events was set for `file`.
  virtual int Events(int file, Descriptor& events) = 0;

  // Once Outcome::exported was set for `file`: the tenant's other guests may Adopt it by `key`, for
  // as long as `in_use` says that somebody holds it.
  virtual int Share(int file, uint64_t key, std::function<bool()> in_use) = 0;

  // Returns a file.
  virtual int Adopt(uint64_t key) = 0;
};

// One tenant. Its sessions share its quota, and end before it does. Thread-safe.
class Engine {
 public:
  using Clock = std::function<std::chrono::microseconds()>;
  using RefusalHandler = std::function<void(const Refusal&)>;

  // `driver` and `abi` outlive it. `on_refusal` is called from any thread.
  static std::unique_ptr<Engine> Create(rm::Driver& driver, const rm::Abi& abi, Grant grant,
                                        RefusalHandler on_refusal);

  virtual ~Engine() = default;

  // `job` is what Holdings calls the guest.
  virtual std::unique_ptr<Session> Connect(const Narrowing& wish, Reach reach,
                                           uint32_t job = 0) = 0;

  // Binds later guests.
  virtual void SetGpus(std::vector<rm::GpuInfo> gpus) = 0;

  // Binds later calls; nothing that is held is taken away.
  virtual void SetLimits(const TenantLimits& limits) = 0;

  // It takes effect at the next Reschedule, as does the compute limit of a new guest.
  virtual void SetSchedule(const Schedule& schedule) = 0;

  // Sets time slices, and holds or releases channels. Returns how soon it must be called again, or
  // nothing while scheduling is left to the driver.
  virtual std::optional<std::chrono::microseconds> Reschedule(const Clock& now) = 0;

  // Whether the schedule says so, and the driver has held every channel.
  virtual bool IsPaused() = 0;

  virtual TenantUsage Usage() const = 0;
  virtual uint64_t QuotaRefusals() const = 0;

  // In the order of their jobs. False, leaving `holdings` alone, if none has changed since the last
  // call.
  virtual bool ChangedHoldings(std::vector<Holding>& holdings) = 0;

  // Gives back the quota of pages and files that nobody holds any more. False if none are left.
  virtual bool Sweep() = 0;

  // Brings the guests' copies of the driver's shared data up to date. False if there are none.
  virtual bool CopyReadings() = 0;
};

// What the engine would refuse of a call, whatever its guest holds and whichever buffers it lacks.
rm::Verdict Screen(const rm::Walk& walk, Reach reach);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_ENGINE_H_
