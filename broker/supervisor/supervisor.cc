#include "broker/supervisor/supervisor.h"

#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "broker/config/guarantees.h"
#include "broker/status/status.h"
#include "broker/supervisor/answer_socket.h"
#include "broker/supervisor/poller.h"
#include "broker/supervisor/socket_change.h"
#include "broker/supervisor/vsock_router.h"
#include "broker/supervisor/worker_supervisor.h"
#include "broker/wire/messages.h"
#include "broker/worker/worker.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/linux/landlock.h"
#include "platform/linux/lossy_log.h"
#include "platform/linux/privileges.h"
#include "platform/unix_socket/listener.h"
#include "platform/unix_socket/unix_socket.h"
#include "platform/vsock/listener.h"

namespace gpukit::broker {
namespace {

// A worker that is stuck in the driver cannot die.
constexpr std::chrono::seconds kShutdownTime{5};

// For the standard streams, the status and control sockets and their clients, and a guest on its
// way.
constexpr rlim_t kSpareDescriptors = 32;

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

std::string Tenants(size_t count) {
  return absl::StrCat(count, count == 1 ? " tenant" : " tenants");
}

class Supervisor {
 public:
  Supervisor(rm::Driver& driver, const rm::Abi& abi, const PlanSource& source, Descriptor signals)
      : driver_(driver), abi_(abi), source_(source), signals_(std::move(signals)) {}

  ~Supervisor() {
    status_.set_listener(nullptr);
    control_.set_listener(nullptr);
    vsock_ = VsockRouter();
    supervisors_.clear();
    const Deadline deadline = DeadlineIn(kShutdownTime);
    pollfd signal = {.fd = signals_.get(), .events = POLLIN};
    while (Reap() && poll(&signal, 1, MillisUntil(deadline)) > 0) NextSignal();
  }

  size_t tenant_count() const {
    return supervisors_.size() - std::ranges::count_if(supervisors_, &WorkerSupervisor::removed);
  }

  // `text`, if there is one, stands for the file. `whole` is a tenant that may not be degraded.
  absl::Status Load(std::optional<std::string_view> text = {}, std::string_view whole = "") {
    const absl::StatusOr<Plan> plan = source_.read(text);
    if (!plan.ok()) return plan.status();
    for (const Plan::Entry& entry : plan->tenants) {
      if (IsLikelyATypo(entry.tenant, entry.tenant.name == whole)) {
        return absl::InvalidArgumentError(entry.origin + entry.tenant.problem);
      }
    }
    if (absl::Status status = Apply(*plan); !status.ok()) return status;
    state_.last_reload_failed = false;
    for (const std::string& lack : plan->lacks) Log(lack + "; going on without it");
    return absl::OkStatus();
  }

  // Until SIGTERM or SIGINT.
  void Run() {
    for (int signal = 0; signal != SIGTERM && signal != SIGINT;) {
      signal = ServeUntilChange();
      if (signal == SIGHUP) Reload().IgnoreError();
      if (signal == SIGCHLD) Reap();
    }
  }

 private:
  // A new lack is one, if a command brings it, or if it would evict jobs from a GPU that is there.
  bool IsLikelyATypo(const TenantPlan& tenant, bool commanded) const {
    if (tenant.problem.empty()) return false;
    const auto supervisor = std::ranges::find(supervisors_, tenant.name, &WorkerSupervisor::name);
    if (supervisor == supervisors_.end() || (*supervisor)->removed()) return commanded;
    const TenantPlan& before = (*supervisor)->plan();
    const std::vector<rm::GpuInfo> present = driver_.Gpus();
    const auto is_lost = [&](const rm::GpuInfo& gpu) {
      return std::ranges::count(present, gpu) > std::ranges::count(tenant.gpus, gpu);
    };
    return !absl::StrContains(before.problem, tenant.problem) &&
           (commanded || std::ranges::any_of(before.gpus, is_lost));
  }

  absl::Status Reload() {
    const absl::Status status = Load();
    state_.failed_reloads += status.ok() ? 0 : 1;
    state_.last_reload_failed = !status.ok();
    Log(status.ok() ? "reloaded: " + Tenants(tenant_count())
                    : absl::StrCat("not reloaded: ", status.message()));
    return status;
  }

  // All of the plan, or nothing.
  absl::Status Apply(const Plan& plan) {
    if (absl::Status status = CheckFileLimit(plan); !status.ok()) return status;
    const std::set<Listener> before = AllListeners();
    SocketChange change(before);
    absl::StatusOr<Listener> status = change.Get(plan.status_socket);
    if (!status.ok()) return status.status();
    absl::StatusOr<Listener> control = change.Get(plan.control_socket);
    if (!control.ok()) return control.status();
    auto vsock = FindOrOpenVsock(plan);
    if (!vsock.ok()) {
      return absl::Status(vsock.status().code(),
                          absl::StrCat(plan.vsock_origin, vsock.status().message()));
    }

    std::vector<Listeners> listeners;
    std::vector<std::shared_ptr<WorkerSupervisor>> supervisors;
    for (const Plan::Entry& entry : plan.tenants) {
      absl::StatusOr<Listener> socket = change.Get(entry.socket);
      if (!socket.ok()) return socket.status();
      absl::StatusOr<Listener> vm_socket = change.Get(entry.vm_socket);
      if (!vm_socket.ok()) return vm_socket.status();
      listeners.push_back({*std::move(socket), *std::move(vm_socket), entry.cids});
    }
    for (const Plan::Entry& entry : plan.tenants) {
      auto supervisor = FindOrStart(entry.tenant);
      if (!supervisor.ok()) return supervisor.status();
      supervisors.push_back(*std::move(supervisor));
    }

    change.Commit();
    spare_.Update(driver_.Gpus(), plan.spare_bytes);
    const auto replace = [&](const Listener& earlier, const Listener& now) {
      if (now && now != earlier && before.contains(now)) TurnAwayWaiting(*now);
    };
    for (size_t i = 0; i < supervisors.size(); ++i) {
      replace(supervisors[i]->listeners().socket, listeners[i].socket);
      replace(supervisors[i]->listeners().vm_socket, listeners[i].vm_socket);
      supervisors[i]->Update(plan.tenants[i].tenant, std::move(listeners[i]));
    }
    replace(status_.listener(), *status);
    replace(control_.listener(), *control);
    vsock_ = VsockRouter(*std::move(vsock));
    const std::set kept(supervisors.begin(), supervisors.end());
    for (const auto& supervisor : supervisors_) {
      if (kept.contains(supervisor)) continue;
      supervisor->Remove();
      if (!supervisor->IsOver()) supervisors.push_back(supervisor);
    }
    supervisors_ = std::move(supervisors);
    status_.set_listener(*std::move(status));
    control_.set_listener(*std::move(control));
    return absl::OkStatus();
  }

  // Returns a signal, or 0 once a command may have changed the tenants.
  int ServeUntilChange() {
    Poller poller(2 * supervisors_.size());
    std::vector<pollfd> interests;
    bool commanded = false;
    const auto answer = [&](Frame& request) {
      commanded |= request.header.type == GPUKIT_APPLY;
      return Answer(request);
    };
    while (!commanded) {
      interests.clear();
      Deadline alarm = Earlier(vsock_.alarm(), Earlier(status_.alarm(), control_.alarm()));
      for (const auto& supervisor : supervisors_) {
        for (const pollfd& interest : supervisor->Interests()) interests.push_back(interest);
        alarm = Earlier(alarm, supervisor->alarm());
      }
      const std::vector<pollfd> readers = status_.Interests();
      const std::vector<pollfd> operators = control_.Interests();
      interests.insert(interests.end(), readers.begin(), readers.end());
      interests.insert(interests.end(), operators.begin(), operators.end());
      interests.push_back(vsock_.Interest());
      interests.push_back({.fd = signals_.get(), .events = POLLIN});
      if (!poller.Wait(interests, alarm)) continue;

      const pollfd* next = interests.data();
      for (const auto& supervisor : supervisors_) {
        supervisor->Step({next[0].revents, next[1].revents});
        next += 2;
      }
      status_.Step({next, readers.size()}, answer);
      next += readers.size();
      vsock_.Step(next[operators.size()].revents, supervisors_);
      control_.Step({next, operators.size()}, answer);
      if (interests.back().revents != 0) return NextSignal();
    }
    return 0;
  }

  Bytes Answer(Frame& request) {
    const uint32_t id = request.header.id;
    if (request.header.type == GPUKIT_STATUS) {
      Report report = {.broker = state_};
      report.tenants.reserve(supervisors_.size());
      for (const auto& supervisor : supervisors_) report.tenants.push_back(supervisor->Status());
      return EncodeReport(report);
    }
    const absl::StatusOr<std::string> text = Obey(request);
    if (!text.ok()) return EncodeError(id, GPUKIT_ERROR_NOT_GRANTED, text.status().message());
    return FrameWriter(request.header.type, id).Append(text->data(), text->size()).Finish();
  }

  absl::StatusOr<std::string> Obey(Frame& request) {
    const uint16_t type = request.header.type;
    PayloadReader reader(request.payload);
    gpukit_command command = {};
    if (type != GPUKIT_LOCATE &&
        ((type != GPUKIT_APPLY && type != GPUKIT_EVICT) || !reader.Get(command))) {
      return absl::InvalidArgumentError("this is the broker's control socket, not a tenant's");
    }
    const std::string name = GetText(command.tenant);
    if (type == GPUKIT_EVICT) return Evict(name, command.job);
    if (type == GPUKIT_APPLY && reader.rest().empty()) {
      if (absl::Status status = Reload(); !status.ok()) return status;
      return "";
    }
    if (source_.path.empty()) {
      return absl::InvalidArgumentError("the broker has no --config, in which to keep a change");
    }
    if (type == GPUKIT_LOCATE) return source_.path;
    const std::string text(reader.rest().begin(), reader.rest().end());
    if (absl::Status status = Load(text, name); !status.ok()) return status;
    Log(absl::StrCat("tenant ", name, ": changed by a command; now ", Tenants(tenant_count())));
    return "";
  }

  absl::StatusOr<std::string> Evict(const std::string& name, uint32_t job) {
    const auto supervisor = std::ranges::find(supervisors_, name, &WorkerSupervisor::name);
    if (supervisor == supervisors_.end()) {
      return absl::InvalidArgumentError(absl::StrCat("there is no tenant '", name, "'"));
    }
    if (!(*supervisor)->Evict(job)) {
      return absl::InvalidArgumentError(absl::StrCat("tenant ", name, " has no job ", job));
    }
    Log(absl::StrCat("tenant ", name, ": evicting ",
                     job == 0 ? "all jobs" : absl::StrCat("job ", job)));
    return "";
  }

  std::set<Listener> AllListeners() const {
    std::set<Listener> listeners = {status_.listener(), control_.listener()};
    for (const auto& supervisor : supervisors_) {
      listeners.insert(supervisor->listeners().socket);
      listeners.insert(supervisor->listeners().vm_socket);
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

  absl::StatusOr<std::shared_ptr<WorkerSupervisor>> FindOrStart(const TenantPlan& plan) {
    const auto found = std::ranges::find(supervisors_, plan.name, &WorkerSupervisor::name);
    if (found != supervisors_.end()) return *found;
    auto supervisor = std::make_shared<WorkerSupervisor>(driver_, abi_, spare_, plan);
    if (absl::Status status = supervisor->StartWorker(); !status.ok()) return status;
    return supervisor;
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
      if (pid <= 0) {
        std::erase_if(supervisors_, [](const auto& supervisor) { return supervisor->IsOver(); });
        return pid == 0;
      }
      for (const auto& supervisor : supervisors_) supervisor->OnExit(pid, wait_status);
    }
  }

  rm::Driver& driver_;
  const rm::Abi& abi_;
  const PlanSource& source_;
  const Descriptor signals_;
  BrokerState state_;
  SpareTable spare_;
  std::vector<std::shared_ptr<WorkerSupervisor>> supervisors_;
  AnswerSocket status_{false};
  AnswerSocket control_{true};
  VsockRouter vsock_;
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

}  // namespace

absl::Status Supervise(rm::Driver& driver, const rm::Abi& abi, const PlanSource& source,
                       const std::function<void()>& on_ready) {
  RaiseFileLimit();
  MakeLogLossy();
  Descriptor signals = CatchSignals();
  if (signals.get() < 0) {
    return absl::UnavailableError("cannot catch signals: " + ErrorText(signals.error()));
  }
  Supervisor supervisor(driver, abi, source, std::move(signals));
  if (absl::Status status = supervisor.Load(); !status.ok()) return status;
  if (!landlock::Available()) {
    Log("this kernel has no Landlock, so workers can open the files of this user");
  }
  Log(absl::StrCat("serving ", Tenants(supervisor.tenant_count()), " on driver ",
                   driver.Version()));
  on_ready();
  supervisor.Run();
  return absl::OkStatus();
}

}  // namespace gpukit::broker
