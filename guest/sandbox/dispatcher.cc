#include "guest/sandbox/dispatcher.h"

#include <signal.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "guest/sandbox/sockets.h"
#include "guest/sandbox/tracing.h"
#include "platform/console.h"
#include "platform/linux/reader_handoff.h"
#include "platform/linux/thread.h"
#include "platform/linux/uapi.h"

namespace gpukit::sandbox {
namespace {

// Past this many blocked calls, further ones wait.
constexpr size_t kMostThreads = 512;
constexpr long kSweepNanos = 500'000'000;

// A mapping keeps its memory, and no later broker can count that.
constexpr std::chrono::seconds kTimeToLetGo{10};

bool IsOpen(const Trap& trap) { return trap.number() == SYS_open || trap.number() == SYS_openat; }

bool NamesDestination(const Trap& trap) {
  return trap.number() == SYS_connect || trap.number() == SYS_sendto ||
         trap.number() == SYS_sendmsg || trap.number() == SYS_sendmmsg;
}

// The main thread passes signals on. One that interrupted ADDFD would end the guest's call wrongly.
bool StartQuietThread(std::function<void()> work) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const bool started = StartThread(std::move(work));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return started;
}

}  // namespace

struct Dispatcher::Listener : std::enable_shared_from_this<Listener> {
  Listener(Dispatcher& owner, Descriptor its_file)
      : file(std::make_shared<Descriptor>(std::move(its_file))),
        readers({[this, &owner] { return Start(owner); },
                 [&owner] {
                   return ++owner.extra_threads_ < kMostThreads || (--owner.extra_threads_, false);
                 },
                 [&owner] { --owner.extra_threads_; }}) {}

  bool Start(Dispatcher& owner) {
    return StartQuietThread(
        [self = shared_from_this(), kept = owner.shared_from_this()] { kept->Serve(*self); });
  }

  // Nothing once its processes have ended.
  std::optional<Trap> Receive() const {
    while (true) {
      if (std::optional<Trap> trap = Trap::Receive(file)) return trap;
      if (pollfd ended = {file->get()}; poll(&ended, 1, 0) != 0) return std::nullopt;
    }
  }

  const std::shared_ptr<const Descriptor> file;
  ReaderHandoff readers;
  std::once_flag first_exec;
  std::string runtimes_mounts;  // Its mount namespace.
  std::atomic<bool> guest_has_started = false;
};

Dispatcher::Dispatcher(std::shared_ptr<broker::Device> device,
                       std::optional<Destinations::Sandbox> sandbox, Actions actions)
    : is_container_(!sandbox),
      actions_(std::move(actions)),
      chores_(epoll_create1(EPOLL_CLOEXEC)),
      timer_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK)),
      files_(
          std::move(device), processes_,
          {[this](const broker::Device& to) { Watch(to.connection(), EPOLLRDHUP | EPOLLONESHOT); },
           [this] {
             DriverMappings::Areas areas = files_.driver_mappings().All();
             const MutexLock lock(mutex_);
             lost_.emplace_back(std::move(areas), DeadlineIn(kTimeToLetGo));
             WantSweep();
           },
           actions_.end_job}),
      destinations_(processes_, std::move(sandbox)) {
  Watch(files_.hangups().get(), EPOLLIN);
  Watch(timer_.get(), EPOLLIN);
}

pollfd Dispatcher::Listen(Descriptor listener) {
  // From Linux 6.6 the two sides then wake each other on one core, which is quicker.
  ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SET_FLAGS, SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP);
  const auto served = std::make_shared<Listener>(*this, std::move(listener));
  if (served->Start(*this)) return {-1};
  if (!is_container_) unserved_ = served->file;
  return {served->file->get(), POLLIN};
}

pollfd Dispatcher::StartChores() {
  const bool tidies = StartQuietThread([self = shared_from_this()] {
    for (pollfd chores = {self->chores_.get(), POLLIN}; poll(&chores, 1, -1) < 0 || self->Tidy();) {
    }
  });
  return {tidies ? -1 : chores_.get(), POLLIN};
}

void Dispatcher::Step(const std::array<pollfd, 2>& polled) {
  if ((polled[0].revents & POLLIN) != 0) {
    if (const std::optional<Trap> trap = Trap::Receive(unserved_)) Answer(*trap);
  }
  if (polled[1].revents != 0) Tidy();
}

void Dispatcher::Finish() {
  MutexLock lock(mutex_);
  finished_ = true;
  quiet_.wait_for(lock, std::chrono::seconds(1), [&]() REQUIRES(mutex_) { return busy_ == 0; });
}

bool Dispatcher::Begin() {
  const MutexLock lock(mutex_);
  busy_ += finished_ ? 0 : 1;
  return !finished_;
}

void Dispatcher::End() {
  const MutexLock lock(mutex_);
  if (--busy_ == 0 && finished_) quiet_.notify_all();
}

void Dispatcher::Serve(Listener& listener) {
  while (listener.readers.Take()) {
    do {
      const std::optional<Trap> trap = listener.Receive();
      if (!trap || !Begin()) {
        listener.readers.End();
        break;
      }
      listener.readers.Leave();
      is_container_&& PassesAsRuntime(listener, *trap) ? trap->Continue() : Answer(*trap);
      End();
    } while (listener.readers.Resume());
  }
}

// A container's runtime runs under the filter too, and is trusted. The first exec is the runtime's
// own. Nothing of the container's can run before an exec in another mount namespace.
bool Dispatcher::PassesAsRuntime(Listener& listener, const Trap& trap) {
  if (trap.number() != SYS_execve && trap.number() != SYS_execveat)
    return !listener.guest_has_started;
  if (!listener.guest_has_started) {
    const std::string mounts = Directory(trap.ProcPath("ns")).ReadLink("mnt");
    std::call_once(listener.first_exec, [&] { listener.runtimes_mounts = mounts; });
    if (!mounts.empty() && mounts == listener.runtimes_mounts) return true;
    listener.guest_has_started = true;
  }
  processes_.Add(trap.thread());
  return true;
}

void Dispatcher::Answer(const Trap& trap) {
  files_.uvm_mappings().Settle(trap.thread());
  if (trap.number() == SYS_ioctl || trap.number() == SYS_mmap) {
    trap.number() == SYS_ioctl ? files_.Ioctl(trap) : Mmap(trap);
    return WantSweep();
  }
  if (NamesDestination(trap)) {
    return trap.Return(
        CallForSocket(trap, destinations_, is_container_ ? &files_.driver_mappings() : nullptr));
  }
  if (trap.number() == SYS_kill) return Kill(trap);
  if (trap.number() == SYS_mremap) {
    return IsAlone(trap) ? ReplacePages(trap, true)
                         : Trace(trap, [trap] { ReplacePages(trap, false); });
  }
  const DeviceNode* node = files_.paths().Subject(trap);
  if (node == nullptr) return trap.Continue();  // No real device is within the guest's reach.
  IsOpen(trap) ? files_.Open(trap, *node) : NodePaths::Stat(trap, *node);
}

void Dispatcher::Mmap(const Trap& trap) {
  if (files_.Mmap(trap)) return;
  if (!MayLandAtItsOffset(trap)) return trap.Continue();
  if (trap.argument(0) == trap.argument(5) && files_.HasHandedOutUvm()) return trap.Return(-EINVAL);
  Trace(trap, [this, trap] {
    if (WatchMapping(trap).value_or(trap.argument(5)) == trap.argument(5) &&
        files_.HasHandedOutUvm()) {
      actions_.end_job("it may have mapped managed memory past the broker");
    }
  });
}

void Dispatcher::Trace(const Trap& trap, std::function<void()> work) {
  if (!StartQuietThread([self = shared_from_this(), work = std::move(work)] { work(); }))
    trap.Return(-EAGAIN);
}

// kill(0, SIGNAL). A guest process that has left the launcher's group cannot name it to return.
void Dispatcher::Kill(const Trap& trap) const {
  const int signal = trap.int_argument(1);
  const pid_t group = getpgid(static_cast<pid_t>(trap.ProcessIds().outer));
  if (!trap.StillWaits()) return;
  if (group != getpgrp()) return trap.Continue();
  if (signal < 0 || signal >= NSIG) return trap.Return(-EINVAL);
  if (signal != 0) actions_.signal_group(signal);
  trap.Return(0);
}

void Dispatcher::Watch(int fd, uint32_t events) const {
  epoll_event event = {.events = events, .data = {.fd = fd}};
  epoll_ctl(chores_.get(), EPOLL_CTL_ADD, fd, &event);
}

void Dispatcher::WantSweep() {
  if (sweep_wanted_.load(std::memory_order_relaxed) || sweep_wanted_.exchange(true)) return;
  const itimerspec once = {.it_value = {0, kSweepNanos}};
  timerfd_settime(timer_.get(), 0, &once, nullptr);
}

// False once the guest has ended.
bool Dispatcher::Tidy() {
  if (!Begin()) return false;
  if (epoll_event event = {}; epoll_wait(chores_.get(), &event, 1, 0) == 1) {
    if (event.data.fd == files_.hangups().get()) {
      files_.CloseAbandoned();
    } else if (uint64_t ticks = 0; event.data.fd != timer_.get()) {
      files_.link().Check();
    } else if (read(timer_.get(), &ticks, sizeof(ticks)) > 0) {
      sweep_wanted_ = false;
      if (files_.Sweep()) WantSweep();
      EndUsersOfLostBrokers();
      if (!files_.link().Rejoin()) WantSweep();
    }
  }
  End();
  return true;
}

void Dispatcher::EndUsersOfLostBrokers() {
  MutexLock lock(mutex_);
  if (lost_.empty()) return;
  WantSweep();
  if (std::chrono::steady_clock::now() < lost_.front().second) return;
  const DriverMappings::Areas areas = std::move(lost_.front().first);
  lost_.erase(lost_.begin());
  lock.unlock();
  if (const int count = files_.driver_mappings().KillHolders(areas)) {
    Log(absl::StrCat("killed ", count, count == 1 ? " process" : " processes",
                     " that still held GPU memory from the broker that has gone"));
  }
}

}  // namespace gpukit::sandbox
