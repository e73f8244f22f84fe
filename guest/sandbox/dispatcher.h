#ifndef GPUKIT_GUEST_SANDBOX_DISPATCHER_H_
#define GPUKIT_GUEST_SANDBOX_DISPATCHER_H_

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "broker/client/client.h"
#include "guest/sandbox/destinations.h"
#include "guest/sandbox/device_files.h"
#include "guest/sandbox/trap.h"
#include "platform/file.h"

namespace gpukit::sandbox {

// Answers the guest's trapped calls. One thread at a time listens and answers the quick ones;
// before it starts on one that may block, it hands the listening on.
class Dispatcher : public std::enable_shared_from_this<Dispatcher> {
 public:
  // `signal_group` sends a signal to the guest's part of the launcher's process group.
  Dispatcher(Descriptor listener, pid_t init, std::shared_ptr<broker::Device> device,
             Destinations::Sandbox sandbox, std::function<void(int)> signal_group);

  void Start();

  // Call once the guest has ended. Waits briefly for calls in flight, and leaves behind those
  // that hang.
  void Finish();

 private:
  // Returns what must be done off the listening thread, or null once the guest has ended.
  std::function<void()> Listen();
  std::function<void()> Answer(const Trap& trap);
  void Kill(const Trap& trap) const;
  void AddThread();
  void Serve();

  const Descriptor listener_;
  Destinations destinations_;
  const std::function<void(int)> signal_group_;
  DeviceFiles files_;

  std::mutex listening_;
  std::mutex mutex_;
  std::condition_variable quiet_;
  std::vector<std::thread> threads_;
  size_t busy_ = 0;
  bool finished_ = false;
};

}  // namespace gpukit::sandbox

#endif  // GPUKIT_GUEST_SANDBOX_DISPATCHER_H_
