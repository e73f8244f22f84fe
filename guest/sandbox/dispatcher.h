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
#include "guest/sandbox/hints.h"
#include "guest/sandbox/trap.h"
#include "platform/file.h"
#include "platform/linux/reader_handoff.h"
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

  Dispatcher(Descriptor listener, std::shared_ptr<broker::Device> device,
             Destinations::Sandbox sandbox, Actions actions);

  // Returns what it has no thread for. The caller then polls that, and passes it to Step.
  std::array<pollfd, 2> Start();
  void Step(const std::array<pollfd, 2>& polled);

  // Call once the guest has ended. Waits briefly for calls in flight, and leaves behind those
  // that hang.
  void Finish();

  std::vector<Miss> Misses() { return files_.link().Misses(); }

 private:
  void Serve();
  std::optional<Trap> Receive();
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

  const Descriptor listener_;
  const Actions actions_;
  const Descriptor chores_;  // An epoll set.
  const Descriptor timer_;
  DeviceFiles files_;
  Destinations destinations_;
  ReaderHandoff readers_;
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
