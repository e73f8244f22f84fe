#include "app/tenant/control.h"

#include <signal.h>
#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "broker/wire/frame.h"
#include "platform/file.h"
#include "platform/installing/installing.h"

namespace gpukit {
namespace {

constexpr std::chrono::seconds kAnswerTime{30};
constexpr std::chrono::seconds kEvictionTime{10};

// One with no name if there is none.
Tenant Find(const broker::Report& report, const std::string& name) {
  const auto found = std::ranges::find(report.tenants, name, &Tenant::name);
  return found == report.tenants.end() ? Tenant() : *found;
}

}  // namespace

absl::StatusOr<broker::Report> BrokerControl::Report() const {
  return broker::ReadReport(socket_, kAnswerTime);
}

absl::StatusOr<std::string> BrokerControl::Send(uint16_t type, const std::string& tenant,
                                                uint32_t job, const std::string& text) const {
  gpukit_command command = {.job = job};
  broker::SetText(command.tenant, tenant);
  const broker::Bytes frame =
      broker::FrameWriter(type, 1).Put(command).Append(text.data(), text.size()).Finish();
  const auto answer = broker::Ask(socket_, frame, type, kAnswerTime);
  if (answer.ok()) return std::string(answer->begin(), answer->end());
  std::string_view why = answer.status().message();
  if (absl::IsInvalidArgument(answer.status()) && !absl::StrContains(why, "control socket")) {
    absl::ConsumePrefix(&why, socket_ + ": ");
  }
  return absl::Status(answer.status().code(), why);
}

absl::Status BrokerControl::Reload() const { return Send(GPUKIT_APPLY, "").status(); }

absl::Status BrokerControl::Rewrite(const std::string& tenant, const Edit& edit) const {
  absl::StatusOr<std::string> path = Send(GPUKIT_LOCATE, "");
  if (path.ok()) path = installing::RealPath(*path);
  if (!path.ok()) return path.status();
  if (absl::Status status = installing::CheckReplaceable(*path); !status.ok()) return status;
  // Of the folder, since the file is replaced.
  const Directory folder(path->substr(0, path->rfind('/') + 1));
  flock(folder.fd(), LOCK_EX);
  const absl::StatusOr<std::string> before = installing::Read(*path);
  const absl::StatusOr<std::string> after = before.ok() ? edit(*path, *before) : before;
  if (!after.ok()) return after.status();

  sigset_t all, usual;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &usual);
  // The broker comes first, so that the file never holds what it has refused.
  absl::Status status = Send(GPUKIT_APPLY, tenant, 0, *after).status();
  if (status.ok()) {
    status = installing::ReplaceFile(*path, *after);
    if (!status.ok()) Send(GPUKIT_APPLY, tenant, 0, *before).IgnoreError();
  }
  sigprocmask(SIG_SETMASK, &usual, nullptr);
  return status;
}

absl::Status BrokerControl::Change(const std::string& tenant, const Edit& edit) const {
  const absl::StatusOr<broker::Report> report = Report();
  if (!report.ok()) return report.status();
  bool evicts = false;
  const Tenant before = Find(*report, tenant);
  if (absl::Status status = Rewrite(tenant, edit); !status.ok()) return status;
  if (const absl::StatusOr<broker::Report> now = Report(); now.ok()) {
    evicts = Find(*now, tenant).problem == broker::kRemovedProblem;
  }
  return evicts ? AwaitEnd(before, 0) : absl::OkStatus();
}

absl::Status BrokerControl::Evict(const std::string& tenant, uint32_t job) const {
  const absl::StatusOr<broker::Report> report = Report();
  if (!report.ok()) return report.status();
  const absl::Status status = Send(GPUKIT_EVICT, tenant, job).status();
  return status.ok() ? AwaitEnd(Find(*report, tenant), job) : status;
}

absl::Status BrokerControl::AwaitPaused(const std::string& tenant, bool paused) const {
  const auto deadline = std::chrono::steady_clock::now() + kAnswerTime;
  while (std::chrono::steady_clock::now() < deadline) {
    const absl::StatusOr<broker::Report> report = Report();
    if (!report.ok()) return report.status();
    if (Find(*report, tenant).paused == uint64_t{paused}) return absl::OkStatus();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return absl::DeadlineExceededError(
      absl::StrCat("the worker of tenant ", tenant, " has not done so yet; see the broker's log"));
}

absl::Status BrokerControl::AwaitEnd(const Tenant& before, uint32_t job) const {
  const auto deadline = std::chrono::steady_clock::now() + kEvictionTime;
  while (true) {
    const absl::StatusOr<broker::Report> report = Report();
    if (!report.ok()) return report.status();
    const Tenant now = Find(*report, before.name);
    const auto left = std::ranges::find_if(now.jobs, [&](const TenantJob& each) {
      return (job == 0 || job == each.id) &&
             std::ranges::count(before.jobs, each.id, &TenantJob::id) > 0;
    });
    if (left == now.jobs.end() && now.problem != broker::kRemovedProblem) return absl::OkStatus();
    if (std::chrono::steady_clock::now() > deadline) {
      if (left == now.jobs.end()) return absl::OkStatus();
      return absl::DeadlineExceededError(
          absl::StrCat("job ", left->id, " has been evicted, but its memory is not free yet",
                       left->pid ? absl::StrCat("; is process ", *left->pid, " stopped?") : ""));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace gpukit
