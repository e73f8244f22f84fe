#include "broker/server/supervisor.h"

#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "broker/server/confine.h"
#include "broker/server/keeper.h"
#include "broker/server/poller.h"
#include "broker/server/status_door.h"
#include "broker/server/vsock_door.h"
#include "broker/server/worker.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/unix_socket/listener.h"
#include "platform/unix_socket/unix_socket.h"
#include "platform/vsock/listener.h"

namespace gpukit::broker {
namespace {

// A worker that is stuck in the driver cannot die.
constexpr std::chrono::seconds kShutdownTime{5};

// For the standard streams, the status socket and its readers, and a guest on its way.
constexpr rlim_t kSpareDescriptors = 32;

using Listener = std::shared_ptr<UnixListener>;

absl::Status At(const std::string& origin, const absl::Status& status) {
  return absl::Status(status.code(), origin + std::string(status.message()));
}

// Finds or makes the sockets of a new plan. Unless it is committed, all is put back as it was.
class SocketChange {
 public:
  explicit SocketChange(const std::set<Listener>& existing) {
    for (const Listener& one : existing) {
      if (one) existing_.emplace(one->inode(), one);
    }
  }

  ~SocketChange() {
    for (const auto& [listener, access] : undo_) listener->SetAccess(access).IgnoreError();
  }

  // Null for no plan.
  absl::StatusOr<Listener> Get(const std::optional<SocketPlan>& plan) {
    if (!plan) return Listener();
    absl::StatusOr<Listener> listener = FindOrCreate(*plan);
    if (listener.ok()) return listener;
    return At(plan->origin, listener.status());
  }

  void Commit() { undo_.clear(); }

 private:
  absl::StatusOr<Listener> FindOrCreate(const SocketPlan& plan) {
    struct stat file = {};
    const auto [first, last] =
        existing_.equal_range(lstat(plan.path.c_str(), &file) == 0 ? file.st_ino : 0);
    const auto found =
        std::find_if(first, last, [&](const auto& one) { return one.second->IsAt(plan.path); });
    if (found == last) return UnixListener::Create(plan.path, plan.access);
    const Listener listener = existing_.extract(found).mapped();
    undo_.emplace_back(listener, listener->access());
    if (absl::Status status = listener->SetAccess(plan.access); !status.ok()) return status;
    return listener;
  }

  std::multimap<ino_t, Listener> existing_;
  std::vector<std::pair<Listener, SocketAccess>> undo_;
};

// Those who wait at a socket that has passed to another tenant or use were let in for the earlier.
void TurnAwayWaiting(const UnixListener& listener) {
  for (int i = 0; i <= SOMAXCONN && listener.Accept().get() >= 0; ++i) {
  }
}

// Says at once what would else show as one socket, or one guest, that fails for no clear reason.
absl::Status CheckFileLimit(const Plan& plan) {
  rlim_t needed = kSpareDescriptors;
  for (const Plan::Entry& entry : plan.tenants) {
    needed += 1 + (entry.socket ? 2 : 0) + (entry.vm_socket ? 2 : 0);
  }
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || needed <= limit.rlim_cur) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the tenants need ", needed, " descriptors, and the hard limit is ",
                   limit.rlim_cur, "; raise it with ulimit -Hn, or LimitNOFILE in the unit"));
}

Deadline Earlier(Deadline a, Deadline b) { return !a || (b && b < a) ? b : a; }

class Supervisor {
 public:
  Supervisor(rm::Driver& driver, const rm::Abi& abi, Descriptor signals)
      : driver_(driver), abi_(abi), signals_(std::move(signals)) {}

  ~Supervisor() {
    status_ = StatusDoor();
    vsock_ = VsockDoor();
    keepers_.clear();
    const Deadline deadline = DeadlineIn(kShutdownTime);
    pollfd signal = {.fd = signals_.get(), .events = POLLIN};
    while (Reap() && poll(&signal, 1, MillisUntil(deadline)) > 0) NextSignal();
  }

  size_t tenant_count() const { return keepers_.size(); }

  // All of the plan, or nothing.
  absl::Status Apply(const Plan& plan) {
    if (absl::Status status = CheckFileLimit(plan); !status.ok()) return status;
    const std::set<Listener> before = Listeners();
    SocketChange change(before);
    absl::StatusOr<Listener> status = change.Get(plan.status_socket);
    if (!status.ok()) return status.status();
    auto vsock = FindOrOpenVsock(plan);
    if (!vsock.ok()) return At(plan.vsock_origin, vsock.status());

    std::vector<Entrances> entrances;
    std::vector<std::shared_ptr<Keeper>> keepers;
    for (const Plan::Entry& entry : plan.tenants) {
      absl::StatusOr<Listener> socket = change.Get(entry.socket);
      if (!socket.ok()) return socket.status();
      absl::StatusOr<Listener> vm_socket = change.Get(entry.vm_socket);
      if (!vm_socket.ok()) return vm_socket.status();
      entrances.push_back({*std::move(socket), *std::move(vm_socket), entry.cids});
    }
    for (const Plan::Entry& entry : plan.tenants) {
      auto keeper = FindOrStart(entry.tenant);
      if (!keeper.ok()) return keeper.status();
      keepers.push_back(*std::move(keeper));
    }

    change.Commit();
    const auto replace = [&](const Listener& earlier, const Listener& now) {
      if (now && now != earlier && before.contains(now)) TurnAwayWaiting(*now);
    };
    for (size_t i = 0; i < keepers.size(); ++i) {
      replace(keepers[i]->entrances().socket, entrances[i].socket);
      replace(keepers[i]->entrances().vm_socket, entrances[i].vm_socket);
      keepers[i]->Update(plan.tenants[i].tenant, std::move(entrances[i]));
    }
    replace(status_.listener(), *status);
    vsock_ = VsockDoor(*std::move(vsock));
    keepers_ = std::move(keepers);
    status_.set_listener(*std::move(status));
    return absl::OkStatus();
  }

  // Returns the first signal that is not SIGCHLD.
  int ServeUntilSignal() {
    Poller poller(2 * keepers_.size());
    std::vector<pollfd> interests;
    while (true) {
      interests.clear();
      Deadline alarm = Earlier(vsock_.alarm(), status_.alarm());
      for (const auto& keeper : keepers_) {
        for (const pollfd& interest : keeper->Interests()) interests.push_back(interest);
        alarm = Earlier(alarm, keeper->alarm());
      }
      const std::vector<pollfd> readers = status_.Interests();
      interests.insert(interests.end(), readers.begin(), readers.end());
      interests.push_back(vsock_.Interest());
      interests.push_back({.fd = signals_.get(), .events = POLLIN});
      if (!poller.Wait(interests, alarm)) continue;

      const pollfd* next = interests.data();
      for (const auto& keeper : keepers_) {
        keeper->Step({next[0].revents, next[1].revents});
        next += 2;
      }
      status_.Step({next, readers.size()}, keepers_);
      vsock_.Step(next[readers.size()].revents, keepers_);
      if (interests.back().revents == 0) continue;
      if (const int signal = NextSignal(); signal != SIGCHLD) return signal;
      Reap();
    }
  }

 private:
  std::set<Listener> Listeners() const {
    std::set<Listener> listeners = {status_.listener()};
    for (const auto& keeper : keepers_) {
      listeners.insert(keeper->entrances().socket);
      listeners.insert(keeper->entrances().vm_socket);
    }
    return listeners;
  }

  // Null if no tenant has a CID.
  absl::StatusOr<std::shared_ptr<VsockListener>> FindOrOpenVsock(const Plan& plan) const {
    if (std::ranges::all_of(plan.tenants,
                            [](const Plan::Entry& one) { return one.cids.empty(); })) {
      return std::shared_ptr<VsockListener>();
    }
    if (vsock_.listener() && vsock_.listener()->port() == plan.vsock_port) return vsock_.listener();
    return VsockListener::Create(plan.vsock_port);
  }

  absl::StatusOr<std::shared_ptr<Keeper>> FindOrStart(const TenantPlan& plan) {
    const auto found = std::ranges::find(keepers_, plan.name, &Keeper::name);
    if (found != keepers_.end()) return *found;
    auto keeper = std::make_shared<Keeper>(driver_, abi_, plan);
    if (absl::Status status = keeper->StartWorker(); !status.ok()) return status;
    return keeper;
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
  StatusDoor status_;
  VsockDoor vsock_;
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
