// A VM's window: a range of its physical addresses, in which its VMM puts the driver's pages.

#ifndef GPUKIT_BROKER_WORKER_WINDOW_H_
#define GPUKIT_BROKER_WORKER_WINDOW_H_

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "broker/wire/protocol.h"
#include "broker/worker/vm_ram.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::broker {

// Thread-safe.
class Window {
 public:
  Window(Descriptor vmm, Descriptor ram, const gpukit_attach& attach);

  // Returns where the pages lie. A full window is a ResourceExhausted.
  absl::StatusOr<uint64_t> Place(const Descriptor& pages, uint64_t offset, uint64_t length);

  // When it returns, the VM no longer reaches them.
  void Revoke(uint64_t window_offset, uint64_t length);

  const VmRam& ram() const { return *ram_; }

  // Until Untie, a guest's socket is shut down if the VMM goes. Its mappings then fail, where they
  // would silently have become plain memory.
  void Tie(int guest);
  void Untie(int guest);

  // Answers the ATTACH, and returns when the VMM has gone.
  void Attend(uint32_t id);

 private:
  int Ask(const gpukit_place& place, std::span<const int> pages);
  void FreeLocked(uint64_t start, uint64_t length) REQUIRES(mutex_);

  const Descriptor vmm_;
  const std::shared_ptr<const VmRam> ram_;

  Mutex mutex_;  // Held while the VMM is asked.
  std::condition_variable attended_changed_;
  bool attended_ GUARDED_BY(mutex_) = false;
  bool gone_ GUARDED_BY(mutex_) = false;
  std::set<int> guests_ GUARDED_BY(mutex_);
  std::map<uint64_t, uint64_t> free_ GUARDED_BY(mutex_);                  // Lengths, by start.
  std::set<std::pair<uint64_t, uint64_t>> by_length_ GUARDED_BY(mutex_);  // The same, turned round.
};

// The windows of one tenant. A VM proves which is its own by the token that it reads there.
class Windows {
 public:
  // Returns when the VMM has gone.
  void Serve(Descriptor vmm, uint32_t id, Descriptor ram, const gpukit_attach& attach);

  // Waits a little, since after a restart the VM may be back before its VMM. Null if there is none.
  std::shared_ptr<Window> Find(const gpukit_token& token);

 private:
  Mutex mutex_;
  std::condition_variable attached_;
  std::map<std::string, std::shared_ptr<Window>> by_token_ GUARDED_BY(mutex_);
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_WORKER_WINDOW_H_
