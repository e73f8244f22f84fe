#include "guest/sandbox/dispatcher.h"

#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <optional>
#include <utility>

#include "guest/sandbox/sockets.h"

namespace gpukit::sandbox {
namespace {

// Past this many blocked calls, further ones wait.
constexpr size_t kMostThreads = 512;

bool IsOpen(const Trap& trap) {
  return trap.number() == SYS_open || trap.number() == SYS_openat || trap.number() == abi::kOpenat2;
}

bool NamesDestination(const Trap& trap) {
  return trap.number() == SYS_connect || trap.number() == SYS_sendto ||
         trap.number() == SYS_sendmsg || trap.number() == SYS_sendmmsg;
}

}  // namespace

Dispatcher::Dispatcher(Descriptor listener, pid_t init, std::shared_ptr<broker::Device> device,
                       Destinations::Sandbox sandbox, std::function<void(int)> signal_group)
    : listener_(std::move(listener)),
      destinations_(std::move(sandbox)),
      signal_group_(std::move(signal_group)),
      files_(std::move(device), init) {}

void Dispatcher::Start() {
  // From Linux 6.6 the two sides then wake each other on one core, which is quicker.
  ioctl(listener_.get(), abi::kNotifSetFlags, abi::kSyncWakeUp);
  const std::lock_guard lock(mutex_);
  AddThread();
}

void Dispatcher::Finish() {
  std::unique_lock lock(mutex_);
  finished_ = true;
  const bool quiet = quiet_.wait_for(lock, std::chrono::seconds(1), [&] { return busy_ == 0; });
  std::vector<std::thread> threads = std::move(threads_);
  lock.unlock();
  for (std::thread& thread : threads) quiet ? thread.join() : thread.detach();
}

void Dispatcher::AddThread() {
  threads_.emplace_back([self = shared_from_this()] { self->Serve(); });
}

// kill(0, SIGNAL). A guest process that has left the launcher's group cannot name it to return.
void Dispatcher::Kill(const Trap& trap) const {
  const int signal = trap.int_argument(1);
  const pid_t group = getpgid(static_cast<pid_t>(trap.ProcessIds().outer));
  if (!trap.StillWaits()) return;
  if (group != getpgrp()) return trap.Continue();
  if (signal < 0 || signal >= NSIG) return trap.Return(-EINVAL);
  if (signal != 0) signal_group_(signal);
  trap.Return(0);
}

std::function<void()> Dispatcher::Answer(const Trap& trap) {
  if (trap.number() == SYS_ioctl) return [this, trap] { files_.Ioctl(trap); };
  if (NamesDestination(trap)) {
    return [this, trap] { trap.Return(CallForSocket(trap, destinations_)); };
  }
  if (trap.number() == SYS_kill) return [this, trap] { Kill(trap); };
  if (trap.number() == SYS_mmap) {
    if (!files_.IsDeviceMmap(trap)) return nullptr;
    return [this, trap] { files_.Mmap(trap); };
  }

  const DeviceNode* node = files_.Subject(trap);
  if (node == nullptr) {
    trap.Continue();  // No real device is within the guest's reach.
  } else if (IsOpen(trap)) {
    return [this, trap, node] { files_.Open(trap, *node); };
  } else {
    files_.Stat(trap, *node);
  }
  return nullptr;
}

std::function<void()> Dispatcher::Listen() {
  std::array<pollfd, 3> waits = {{{listener_.get(), POLLIN},
                                  {files_.hangups().get(), POLLIN},
                                  {files_.handovers().timer().get(), POLLIN}}};
  while (true) {
    if (poll(waits.data(), waits.size(), -1) < 0) continue;
    if ((waits[0].revents & POLLHUP) != 0) return nullptr;
    if (((waits[1].revents & POLLIN) != 0 && files_.NoteHangups()) ||
        ((waits[2].revents & POLLIN) != 0 && files_.handovers().TimerExpired())) {
      return [this] { files_.CloseAbandoned(); };
    }
    if ((waits[0].revents & POLLIN) == 0) continue;
    const std::optional<Trap> trap = Trap::Receive(listener_);
    if (std::function<void()> slow = trap ? Answer(*trap) : nullptr) return slow;
  }
}

void Dispatcher::Serve() {
  while (true) {
    std::unique_lock listening(listening_);
    const std::function<void()> job = Listen();
    std::unique_lock lock(mutex_);
    if (job == nullptr || finished_) return;
    if (++busy_ == threads_.size() && busy_ < kMostThreads) AddThread();
    lock.unlock();
    listening.unlock();
    job();
    lock.lock();
    if (--busy_ == 0) quiet_.notify_all();
  }
}

}  // namespace gpukit::sandbox
