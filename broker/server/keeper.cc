#include "broker/server/keeper.h"

#include <signal.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "absl/strings/str_cat.h"
#include "platform/console.h"

namespace gpukit::broker {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

// A worker that keeps dying young is restarted ever later.
constexpr milliseconds kYoung{5000};
constexpr milliseconds kShortestDelay{50};
constexpr milliseconds kLongestDelay{5000};

constexpr size_t kMaxQueued = 64;

}  // namespace

Keeper::Keeper(rm::Driver& driver, const rm::Abi& abi, TenantPlan plan)
    : driver_(driver), abi_(abi), plan_(std::move(plan)) {}

Keeper::~Keeper() { KillWorker(); }

Tenant Keeper::Status() const {
  Tenant tenant = {.name = plan_.name, .limits = plan_.allowance.limits};
  for (const rm::GpuInfo& gpu : plan_.gpus) tenant.gpus.push_back(gpu.pci_address);
  if (worker_) {
    tenant.guests = worker_->board().guests;
    tenant.usage = worker_->board().Usage();
  }
  tenant.usage.calls += earlier_.calls;
  tenant.usage.refusals += earlier_.refusals;
  tenant.usage.copied_bytes += earlier_.copied_bytes;
  return tenant;
}

absl::Status Keeper::StartWorker() {
  started_ = steady_clock::now();
  auto worker = Worker::Start(driver_, abi_, plan_);
  if (!worker.ok()) {
    return absl::UnavailableError(absl::StrCat("tenant ", name(), ": ", worker.status().message()));
  }
  worker_ = *std::move(worker);
  dying_ = replacing_ = has_room_ = order_due_ = false;
  return absl::OkStatus();
}

void Keeper::Update(TenantPlan plan, Entrances entrances) {
  if (plan.gpus != plan_.gpus && worker_) {
    Log(absl::StrCat("tenant ", name(), ": its GPUs have changed, so its guests are disconnected"));
    replacing_ = true;
    KillWorker();
  }
  if (plan.allowance != plan_.allowance) {
    order_due_ = !worker_ || !worker_->Order(plan.allowance, -1);
    has_room_ = false;
  }
  plan_ = std::move(plan);
  entrances_ = std::move(entrances);
  std::erase_if(queued_, [&](const VsockConnection& vm) { return !HasCid(vm.cid); });
}

bool Keeper::HasCid(uint32_t cid) const { return std::ranges::count(entrances_.cids, cid) > 0; }

bool Keeper::CanQueue() const { return queued_.size() < kMaxQueued; }

void Keeper::Queue(VsockConnection vm) {
  queued_.push_back(std::move(vm));
  HandOverQueued();
}

std::array<pollfd, 2> Keeper::Interests() const {
  constexpr pollfd kNothing = {.fd = -1};
  if (!worker_ || dying_ || alarm_) return {kNothing, kNothing};
  if (!has_room_) return {pollfd{.fd = worker_->orders(), .events = POLLOUT}, kNothing};
  const auto guests_of = [](const std::shared_ptr<UnixListener>& listener) {
    return pollfd{.fd = listener ? listener->fd() : -1, .events = POLLIN};
  };
  return {guests_of(entrances_.socket), guests_of(entrances_.vm_socket)};
}

void Keeper::Step(std::array<int, 2> events) {
  if (alarm_ && steady_clock::now() >= *alarm_) {
    alarm_.reset();
    if (absl::Status status = worker_ ? absl::OkStatus() : StartWorker(); !status.ok()) {
      Log(status.message());
      RestartLater();
    }
  }
  if (events[0] == 0) {
    if (events[1] != 0) Accept(*entrances_.vm_socket, Origin::kVm);
  } else if (has_room_) {
    Accept(*entrances_.socket, Origin::kHost);
  } else if ((events[0] & (POLLHUP | POLLERR)) != 0) {
    KillWorker();
  } else if (order_due_) {
    order_due_ = !worker_->Order(plan_.allowance, -1);
    if (order_due_) alarm_ = DeadlineIn(kShortestDelay);
  } else {
    has_room_ = true;
  }
  HandOverQueued();
}

void Keeper::HandOver(const Descriptor& guest, Origin origin) {
  worker_->Order(plan_.allowance, guest.get(), origin);
  has_room_ = false;
}

void Keeper::HandOverQueued() {
  if (queued_.empty() || !worker_ || dying_ || !has_room_) return;
  HandOver(queued_.front().socket, Origin::kVm);
  queued_.pop_front();
}

void Keeper::Accept(const UnixListener& listener, Origin origin) {
  const Descriptor guest = listener.Accept();
  if (guest.get() >= 0) {
    HandOver(guest, origin);
  } else if (guest.error() != EAGAIN) {
    alarm_ = DeadlineIn(kShortestDelay);  // Out of descriptors, most likely.
  }
}

void Keeper::OnExit(pid_t pid, int wait_status) {
  if (!worker_ || worker_->pid() != pid) return;
  earlier_ = Status().usage;
  worker_.reset();
  if (replacing_) {
    alarm_ = steady_clock::now();
    return;
  }
  Log(absl::StrCat("tenant ", name(), ": its worker ",
                   WIFSIGNALED(wait_status)
                       ? absl::StrCat("died of signal ", WTERMSIG(wait_status))
                       : absl::StrCat("ended with status ", WEXITSTATUS(wait_status)),
                   "; starting another"));
  RestartLater();
}

void Keeper::KillWorker() {
  if (worker_) kill(worker_->pid(), SIGKILL);
  dying_ = true;
}

void Keeper::RestartLater() {
  const bool young = steady_clock::now() - started_ < kYoung;
  delay_ = young ? std::clamp(delay_ * 2, kShortestDelay, kLongestDelay) : milliseconds(0);
  alarm_ = DeadlineIn(delay_);
}

}  // namespace gpukit::broker
