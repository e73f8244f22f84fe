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

void Keeper::Update(TenantPlan plan, std::shared_ptr<UnixListener> listener) {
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
  listener_ = std::move(listener);
}

pollfd Keeper::Interest() const {
  if (!worker_ || dying_ || alarm_) return {.fd = -1};
  if (!has_room_) return {.fd = worker_->orders(), .events = POLLOUT};
  return {.fd = listener_->fd(), .events = POLLIN};
}

void Keeper::Step(int events) {
  if (alarm_ && steady_clock::now() >= *alarm_) {
    alarm_.reset();
    if (absl::Status status = worker_ ? absl::OkStatus() : StartWorker(); !status.ok()) {
      Log(status.message());
      RestartLater();
    }
  }
  if (events == 0) return;
  if (has_room_) {
    HandOverGuest();
  } else if ((events & (POLLHUP | POLLERR)) != 0) {
    KillWorker();
  } else if (order_due_) {
    order_due_ = !worker_->Order(plan_.allowance, -1);
    if (order_due_) alarm_ = DeadlineIn(kShortestDelay);
  } else {
    has_room_ = true;
  }
}

void Keeper::HandOverGuest() {
  const Descriptor guest = listener_->Accept();
  if (guest.get() >= 0) {
    worker_->Order(plan_.allowance, guest.get());
    has_room_ = false;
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
