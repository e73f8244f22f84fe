#include "broker/supervisor/worker_supervisor.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "absl/strings/str_cat.h"
#include "broker/status/status.h"
#include "broker/worker/confined_process.h"
#include "platform/console.h"
#include "policy/shares.h"

namespace gpukit::broker {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

// A worker that keeps dying young is restarted ever later.
constexpr milliseconds kYoung{5000};
constexpr milliseconds kShortestDelay{50};
constexpr milliseconds kLongestDelay{5000};

constexpr milliseconds kTimeToEvict{5000};
constexpr size_t kMaxQueued = 64;

// One a second. The driver itself ends a kernel that it cannot preempt sooner than that.
constexpr int kMostMissedChecks = 10;

void AddCounts(const TenantUsage& more, TenantUsage& sum) {
  sum.calls += more.calls;
  sum.refusals += more.refusals;
  sum.copied_bytes += more.copied_bytes;
}

// Returns its refusals by quota.
uint64_t AddWorker(const Worker& worker, Tenant& tenant) {
  const SharedCounters& shared = worker.shared();
  const TenantUsage usage = shared.Usage();
  AddCounts(usage, tenant.usage);
  tenant.guests += shared.guests;
  tenant.usage.memory_bytes += usage.memory_bytes;
  tenant.usage.pinned_bytes += usage.pinned_bytes;
  tenant.usage.objects += usage.objects;
  tenant.usage.descriptors += usage.descriptors;

  const SharedCounters::Holders holders = shared.ReadHolders();
  std::vector<std::string> gpus;
  for (size_t i = 0; i < std::min(worker.gpus().size(), holders.bytes_by_gpu.size()); ++i) {
    const std::string& gpu = gpus.emplace_back(worker.gpus()[i].pci_address);
    if (holders.bytes_by_gpu[i] == 0) continue;
    if (std::ranges::count(tenant.gpus, gpu) == 0) tenant.gpus.push_back(gpu);
    tenant.memory_by_gpu[gpu] += holders.bytes_by_gpu[i];
  }
  AddJobs(holders.jobs, holders.holdings, gpus, tenant);
  return shared.quota_refusals;
}

}  // namespace

WorkerSupervisor::WorkerSupervisor(rm::Driver& driver, const rm::Abi& abi, SpareTable& spare,
                                   TenantPlan plan)
    : driver_(driver), abi_(abi), spare_(spare), plan_(std::move(plan)) {}

WorkerSupervisor::~WorkerSupervisor() {
  KillWorker();
  for (const Leaving& leaving : leaving_) kill(leaving.worker->pid(), SIGKILL);
}

Tenant WorkerSupervisor::Status() const {
  Tenant tenant = {.name = plan_.name,
                   .limits = plan_.settings.limits,
                   .restarts = restarts_,
                   .problem = removed_ ? kRemovedProblem : plan_.problem};
  for (const rm::GpuInfo& gpu : plan_.gpus) tenant.gpus.push_back(gpu.pci_address);
  AddCounts(earlier_, tenant.usage);
  uint64_t quota_refusals = earlier_quota_refusals_;
  for (const Leaving& leaving : leaving_) quota_refusals += AddWorker(*leaving.worker, tenant);
  if (worker_) quota_refusals += AddWorker(*worker_, tenant);
  tenant.quota_refusals = quota_refusals;
  tenant.paused =
      (worker_ ? worker_->shared().paused.load() : plan_.settings.schedule.paused) ? 1 : 0;
  return tenant;
}

absl::Status WorkerSupervisor::StartWorker() {
  started_ = steady_clock::now();
  auto worker = Worker::Start(driver_, abi_, plan_, spare_.Join());
  if (!worker.ok()) {
    return absl::UnavailableError(absl::StrCat("tenant ", name(), ": ", worker.status().message()));
  }
  worker_ = *std::move(worker);
  dying_ = has_room_ = false;
  missed_checks_ = 0;
  return absl::OkStatus();
}

void WorkerSupervisor::Update(TenantPlan plan, Listeners listeners) {
  const auto is_kept = [&](const rm::GpuInfo& gpu) {
    return std::ranges::count(plan.gpus, gpu) > 0;
  };
  if (worker_ && !std::ranges::all_of(plan_.gpus, is_kept)) {
    Log(absl::StrCat("tenant ", name(), ": a GPU has been taken from it, so its jobs are evicted"));
    Retire(Retirement::kGpuWithdrawn);
    alarm_ = steady_clock::now();
  }
  if (std::exchange(removed_, false)) alarm_ = steady_clock::now();
  if (worker_ && plan.settings != plan_.settings) worker_->SetSettings(plan.settings);
  if (worker_) AddGpus(plan.gpus);
  has_room_ = false;
  plan_ = std::move(plan);
  listeners_ = std::move(listeners);
  std::erase_if(queued_, [&](const VsockConnection& vm) { return !HasCid(vm.cid); });
}

void WorkerSupervisor::AddGpus(const std::vector<rm::GpuInfo>& gpus) {
  for (uint32_t place = 0; place < gpus.size(); ++place) {
    if (std::ranges::count(worker_->gpus(), gpus[place]) > 0) continue;
    absl::StatusOr<Descriptor> opener = Descriptor(-1);
    if (driver_.FilesAreDescriptors()) opener = StartOpener(driver_, abi_, gpus[place]);
    if (opener.ok()) {
      worker_->AddGpu(gpus[place], place, *std::move(opener));
    } else {
      Log(absl::StrCat("tenant ", name(), ": ", gpus[place].pci_address,
                       " is left out until the next reload: ", opener.status().message()));
    }
  }
}

void WorkerSupervisor::Remove() {
  Retire(Retirement::kTenantRemoved);
  removed_ = true;
  listeners_ = {};
  queued_.clear();
  alarm_.reset();
}

void WorkerSupervisor::Retire(Retirement why) {
  if (!worker_) return;
  worker_->Retire(why);
  leaving_.push_back({std::move(worker_), DeadlineIn(kTimeToEvict)});
}

bool WorkerSupervisor::Evict(uint32_t job) {
  if (job != 0 && std::ranges::count(Status().jobs, job, &TenantJob::id) == 0) return false;
  if (worker_) worker_->Evict(job);
  has_room_ = false;
  return true;
}

Deadline WorkerSupervisor::alarm() const {
  Deadline alarm = IsScheduling() ? Earlier(alarm_, next_check_) : alarm_;
  for (const Leaving& leaving : leaving_) alarm = Earlier(alarm, leaving.deadline);
  return alarm;
}

bool WorkerSupervisor::HasCid(uint32_t cid) const {
  return std::ranges::count(listeners_.cids, cid) > 0;
}

bool WorkerSupervisor::CanQueue() const { return queued_.size() < kMaxQueued; }

void WorkerSupervisor::Queue(VsockConnection vm) {
  queued_.push_back(std::move(vm));
  HandOverQueued();
}

std::array<pollfd, 2> WorkerSupervisor::Interests() const {
  constexpr pollfd kNothing = {.fd = -1};
  if (!worker_ || dying_ || alarm_) return {kNothing, kNothing};
  if (!has_room_) return {pollfd{.fd = worker_->orders(), .events = POLLOUT}, kNothing};
  const auto guests_of = [](const std::shared_ptr<UnixListener>& listener) {
    return pollfd{.fd = listener ? listener->fd() : -1, .events = POLLIN};
  };
  return {guests_of(listeners_.socket), guests_of(listeners_.vm_socket)};
}

bool WorkerSupervisor::IsScheduling() const {
  return worker_ && !dying_ &&
         (plan_.settings.schedule != Schedule() || worker_->shared().scheduling);
}

// A worker that has stopped would leave its tenant's channels as they are: held, or unbounded.
void WorkerSupervisor::CheckHeartbeat() {
  const steady_clock::time_point now = steady_clock::now();
  if (!IsScheduling() || now < next_check_) return;
  // On whole seconds, so that one wake-up serves all tenants.
  next_check_ = std::chrono::ceil<std::chrono::seconds>(now + milliseconds(500));
  const uint64_t before = std::exchange(heartbeats_, worker_->shared().heartbeats.load());
  missed_checks_ = heartbeats_ == before ? missed_checks_ + 1 : 0;
  if (missed_checks_ > 0) kill(worker_->pid(), SIGCONT);
  if (missed_checks_ < kMostMissedChecks) return;
  Log(absl::StrCat("tenant ", name(), ": its worker no longer applies its compute limits"));
  KillWorker();
}

void WorkerSupervisor::Step(std::array<int, 2> events) {
  CheckHeartbeat();
  for (auto& [worker, deadline] : leaving_) {
    if (!deadline || steady_clock::now() < *deadline) continue;
    deadline.reset();
    if (worker->shared().guests > 0 || worker->shared().Usage().objects == 0) {
      kill(worker->pid(), SIGKILL);
    }
  }
  if (alarm_ && steady_clock::now() >= *alarm_) {
    alarm_.reset();
    if (absl::Status status = worker_ ? absl::OkStatus() : StartWorker(); !status.ok()) {
      Log(status.message());
      RestartLater();
    }
  }
  if (events[0] == 0) {
    if (events[1] != 0) Accept(*listeners_.vm_socket, Origin::kVm);
  } else if (has_room_) {
    Accept(*listeners_.socket, Origin::kHost);
  } else if ((events[0] & (POLLHUP | POLLERR)) != 0) {
    KillWorker();
  } else if (!worker_->Flush()) {
    alarm_ = DeadlineIn(kShortestDelay);
  } else {
    has_room_ = true;
  }
  HandOverQueued();
}

void WorkerSupervisor::HandOver(Descriptor guest, Arrival arrival) {
  static uint32_t last_job = 0;
  arrival.job = last_job = last_job % INT32_MAX + 1;
  worker_->Serve(std::move(guest), arrival);
  has_room_ = false;
}

void WorkerSupervisor::HandOverQueued() {
  if (queued_.empty() || !worker_ || dying_ || !has_room_) return;
  HandOver(std::move(queued_.front().socket), {Origin::kVm});
  queued_.pop_front();
}

void WorkerSupervisor::Accept(const UnixListener& listener, Origin origin) {
  Descriptor guest = listener.Accept();
  if (guest.get() >= 0) {
    ucred peer = {0, GPUKIT_NO_ID};
    socklen_t size = sizeof(peer);
    getsockopt(guest.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
    // A process in a namespace that this one cannot see into has the id 0.
    const uint32_t pid = peer.pid > 0 ? peer.pid : GPUKIT_NO_ID;
    HandOver(std::move(guest), {.origin = origin, .pid = pid, .uid = peer.uid});
  } else if (guest.error() != EAGAIN) {
    alarm_ = DeadlineIn(kShortestDelay);  // Out of descriptors, most likely.
  }
}

void WorkerSupervisor::OnExit(pid_t pid, int wait_status) {
  std::erase_if(leaving_, [&](const Leaving& leaving) {
    if (leaving.worker->pid() == pid) KeepCounts(*leaving.worker);
    return leaving.worker->pid() == pid;
  });
  if (!worker_ || worker_->pid() != pid) return;
  KeepCounts(*worker_);
  worker_.reset();
  ++restarts_;
  Log(absl::StrCat("tenant ", name(), ": its worker ",
                   WIFSIGNALED(wait_status)
                       ? absl::StrCat("died of signal ", WTERMSIG(wait_status))
                       : absl::StrCat("ended with status ", WEXITSTATUS(wait_status)),
                   "; starting another"));
  RestartLater();
}

void WorkerSupervisor::KeepCounts(const Worker& worker) {
  AddCounts(worker.shared().Usage(), earlier_);
  earlier_quota_refusals_ += worker.shared().quota_refusals;
}

void WorkerSupervisor::KillWorker() {
  if (worker_) kill(worker_->pid(), SIGKILL);
  dying_ = true;
}

void WorkerSupervisor::RestartLater() {
  const bool young = steady_clock::now() - started_ < kYoung;
  delay_ = young ? std::clamp(delay_ * 2, kShortestDelay, kLongestDelay) : milliseconds(0);
  alarm_ = DeadlineIn(delay_);
}

}  // namespace gpukit::broker
