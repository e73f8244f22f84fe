#include "broker/server/supervisor.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "broker/server/confine.h"
#include "broker/server/keeper.h"
#include "broker/server/worker.h"
#include "broker/status/status.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/unix_socket/listener.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit::broker {
namespace {

// A worker that is stuck in the driver cannot die.
constexpr std::chrono::seconds kShutdownTime{5};

using Listener = std::shared_ptr<UnixListener>;

// Finds or makes the sockets of a new plan. Unless it is committed, all is put back as it was.
class SocketChange {
 public:
  explicit SocketChange(std::vector<Listener> existing) : existing_(std::move(existing)) {}

  ~SocketChange() {
    for (const auto& [listener, access] : undo_) listener->SetAccess(access).IgnoreError();
  }

  absl::StatusOr<Listener> Get(const SocketPlan& plan) {
    absl::StatusOr<Listener> listener = FindOrCreate(plan);
    if (listener.ok()) return listener;
    return absl::Status(listener.status().code(),
                        plan.origin + std::string(listener.status().message()));
  }

  void Commit() { undo_.clear(); }

 private:
  absl::StatusOr<Listener> FindOrCreate(const SocketPlan& plan) {
    const auto found = std::ranges::find_if(
        existing_, [&](const Listener& one) { return one && one->IsAt(plan.path); });
    if (found == existing_.end()) return UnixListener::Create(plan.path, plan.access);
    const Listener listener = std::move(*found);
    undo_.emplace_back(listener, listener->access());
    if (absl::Status status = listener->SetAccess(plan.access); !status.ok()) return status;
    return listener;
  }

  std::vector<Listener> existing_;
  std::vector<std::pair<Listener, SocketAccess>> undo_;
};

// Those who wait at a socket that has passed to another tenant were let in as the earlier one.
void TurnAwayWaiting(const UnixListener& listener) {
  for (int i = 0; i <= SOMAXCONN && listener.Accept().get() >= 0; ++i) {
  }
}

class Supervisor {
 public:
  Supervisor(rm::Driver& driver, const rm::Abi& abi, Descriptor signals)
      : driver_(driver), abi_(abi), signals_(std::move(signals)) {}

  ~Supervisor() {
    status_.reset();
    keepers_.clear();
    const Deadline deadline = DeadlineIn(kShutdownTime);
    pollfd signal = {.fd = signals_.get(), .events = POLLIN};
    while (Reap() && poll(&signal, 1, MillisUntil(deadline)) > 0) NextSignal();
  }

  size_t tenant_count() const { return keepers_.size(); }

  // All of the plan, or nothing.
  absl::Status Apply(const Plan& plan) {
    const std::vector<Listener> before = Listeners();
    SocketChange change(before);
    absl::StatusOr<Listener> status = Listener();
    if (plan.status_socket) status = change.Get(*plan.status_socket);
    if (!status.ok()) return status.status();

    std::vector<Listener> listeners;
    std::vector<std::shared_ptr<Keeper>> keepers;
    for (const Plan::Entry& entry : plan.tenants) {
      absl::StatusOr<Listener> listener = change.Get(entry.socket);
      if (!listener.ok()) return listener.status();
      listeners.push_back(*std::move(listener));
    }
    for (const Plan::Entry& entry : plan.tenants) {
      auto keeper = FindOrStart(entry.tenant);
      if (!keeper.ok()) return keeper.status();
      keepers.push_back(*std::move(keeper));
    }

    change.Commit();
    for (size_t i = 0; i < keepers.size(); ++i) {
      if (listeners[i] != keepers[i]->listener() && std::ranges::count(before, listeners[i]) > 0) {
        TurnAwayWaiting(*listeners[i]);
      }
      keepers[i]->Update(plan.tenants[i].tenant, listeners[i]);
    }
    if (*status && *status != status_ && std::ranges::count(before, *status) > 0) {
      TurnAwayWaiting(**status);
    }
    keepers_ = std::move(keepers);
    status_ = *std::move(status);
    return absl::OkStatus();
  }

  // Returns the first signal that is not SIGCHLD.
  int ServeUntilSignal() {
    while (true) {
      std::vector<pollfd> interests;
      Deadline alarm;
      for (const auto& keeper : keepers_) {
        interests.push_back(keeper->Interest());
        if (keeper->alarm() && (!alarm || keeper->alarm() < alarm)) alarm = keeper->alarm();
      }
      interests.push_back({.fd = status_ ? status_->fd() : -1, .events = POLLIN});
      interests.push_back({.fd = signals_.get(), .events = POLLIN});
      if (poll(interests.data(), interests.size(), MillisUntil(alarm)) < 0) continue;

      for (size_t i = 0; i < keepers_.size(); ++i) keepers_[i]->Step(interests[i].revents);
      if (interests[keepers_.size()].revents != 0) AnswerStatus();
      if (interests.back().revents == 0) continue;
      if (const int signal = NextSignal(); signal != SIGCHLD) return signal;
      Reap();
    }
  }

 private:
  std::vector<Listener> Listeners() const {
    std::vector<Listener> listeners = {status_};
    for (const auto& keeper : keepers_) listeners.push_back(keeper->listener());
    return listeners;
  }

  absl::StatusOr<std::shared_ptr<Keeper>> FindOrStart(const TenantPlan& plan) {
    const auto found = std::ranges::find(keepers_, plan.name, &Keeper::name);
    if (found != keepers_.end()) return *found;
    auto keeper = std::make_shared<Keeper>(driver_, abi_, plan);
    if (absl::Status status = keeper->StartWorker(); !status.ok()) return status;
    return keeper;
  }

  // Reads nothing and waits for nobody: the whole answer goes into the socket's buffer.
  void AnswerStatus() {
    const Descriptor reader = status_->Accept();
    if (reader.get() < 0) return;
    std::vector<Tenant> tenants;
    for (const auto& keeper : keepers_) tenants.push_back(keeper->Status());
    const std::vector<uint8_t> frame = EncodeTenants(tenants);
    const int room = static_cast<int>(frame.size());
    setsockopt(reader.get(), SOL_SOCKET, SO_SNDBUF, &room, sizeof(room));
    send(reader.get(), frame.data(), frame.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  }

  int NextSignal() {
    signalfd_siginfo info = {};
    const bool whole = read(signals_.get(), &info, sizeof(info)) == sizeof(info);
    return whole ? static_cast<int>(info.ssi_signo) : SIGCHLD;
  }

  // Whether a child is left.
  bool Reap() {
    while (true) {
      int wait_status = 0;
      const pid_t pid = waitpid(-1, &wait_status, WNOHANG);
      if (pid <= 0) return pid == 0;
      for (const auto& keeper : keepers_) keeper->OnExit(pid, wait_status);
    }
  }

  rm::Driver& driver_;
  const rm::Abi& abi_;
  const Descriptor signals_;
  std::vector<std::shared_ptr<Keeper>> keepers_;
  Listener status_;
};

Descriptor CatchSignals() {
  sigset_t caught;
  sigemptyset(&caught);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) sigaddset(&caught, number);
  sigprocmask(SIG_BLOCK, &caught, nullptr);
  signal(SIGCHLD, SIG_DFL);
  signal(SIGPIPE, SIG_IGN);  // A log that nobody reads any more is no reason to stop.
  return Descriptor(signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC));
}

std::string Tenants(size_t count) {
  return absl::StrCat(count, count == 1 ? " tenant" : " tenants");
}

}  // namespace

absl::Status Supervise(rm::Driver& driver, const rm::Abi& abi,
                       const std::function<absl::StatusOr<Plan>()>& read_plan,
                       const std::function<void()>& on_ready) {
  RaiseFileLimit();
  Descriptor signals = CatchSignals();
  if (signals.get() < 0) {
    return absl::UnavailableError("cannot catch signals: " + ErrorText(signals.error()));
  }
  Supervisor supervisor(driver, abi, std::move(signals));
  const auto load = [&] {
    const absl::StatusOr<Plan> plan = read_plan();
    return plan.ok() ? supervisor.Apply(*plan) : plan.status();
  };
  if (absl::Status status = load(); !status.ok()) return status;
  if (!CanConfineFiles()) {
    Log("this kernel has no Landlock, so workers can open the files of this user");
  }
  Log(absl::StrCat("serving ", Tenants(supervisor.tenant_count()), " on driver ",
                   driver.Version()));
  on_ready();

  while (supervisor.ServeUntilSignal() == SIGHUP) {
    const absl::Status status = load();
    Log(status.ok() ? "reloaded: " + Tenants(supervisor.tenant_count())
                    : absl::StrCat("not reloaded: ", status.message()));
  }
  return absl::OkStatus();
}

}  // namespace gpukit::broker
