// Answers the guest's trapped calls, and looks after what they leave behind.

#ifndef GPUKIT_GUEST_SANDBOX_DISPATCHER_H_
#define GPUKIT_GUEST_SANDBOX_DISPATCHER_H_

#include <poll.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "broker/client/client.h"
#include "guest/sandbox/destinations.h"
#include "guest/sandbox/device_files.h"
#include "guest/sandbox/processes.h"
#include "guest/sandbox/trap.h"
#include "platform/file.h"
#include "platform/mutex.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::sandbox {

// It gets by with the threads that the system gives it, and with none.
class Dispatcher : public std::enable_shared_from_this<Dispatcher> {
 public:
  struct Actions {
    // To the guest's part of the launcher's process group.
    std::function<void(int)> signal_group;
    std::function<void(const std::string& why)> end_job;
  };

  // A container has no `sandbox`, and its processes are added as they start.
  Dispatcher(std::shared_ptr<broker::Device> device, std::optional<Destinations::Sandbox> sandbox,
             Actions actions);

  Processes& processes() { return processes_; }

  // These return what they have no thread for. A sandbox's caller then polls both, in this order,
  // and passes them to Step. A container has a listener for each time that its runtime enters it.
  pollfd Listen(Descriptor listener);
  pollfd StartChores();
  void Step(const std::array<pollfd, 2>& polled);

  // Call once the guest has ended. Waits briefly for calls in flight, and leaves behind those
  // that hang.
  void Finish();

  std::vector<Miss> Misses() { return files_.link().Misses(); }

 private:
  struct Listener;

  void Serve(Listener& listener);
  bool PassesAsRuntime(Listener& listener, const Trap& trap);
  void Answer(const Trap& trap);
  void Mmap(const Trap& trap);
  void Kill(const Trap& trap) const;
  void Trace(const Trap& trap, std::function<void()> work);
  void Watch(int fd, uint32_t events) const;
  bool Tidy();
  void EndUsersOfLostBrokers();
  void WantSweep();
  bool Begin();
  void End();

  const bool is_container_;
  const Actions actions_;
  const Descriptor chores_;  // An epoll set.
  const Descriptor timer_;
  Processes processes_;
  DeviceFiles files_;
  Destinations destinations_;
  std::shared_ptr<const Descriptor> unserved_;  // The listener that has no thread.
  std::atomic<size_t> extra_threads_ = 0;
  std::atomic<bool> sweep_wanted_ = false;

  Mutex mutex_;
  std::condition_variable quiet_;
  size_t busy_ GUARDED_BY(mutex_) = 0;
  bool finished_ GUARDED_BY(mutex_) = false;
  std::vector<std::pair<DriverMappings::Areas, Deadline>> lost_ GUARDED_BY(mutex_);
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_DISPATCHER_H_
