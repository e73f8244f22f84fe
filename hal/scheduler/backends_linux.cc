#include <cstdint>
#include <functional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hal/linux/slurm.h"
#include "hal/linux/users.h"
#include "hal/scheduler/backends.h"
#include "hal/scheduler/kubelet.h"
#include "platform/clock.h"
#include "platform/file.h"

namespace gpukit {
namespace {

constexpr int64_t kKeepAnswerNs = 2'000'000'000;

using Claims = absl::StatusOr<std::vector<Claim>>;
using Probes = std::vector<std::shared_ptr<Probe>>;

// One answer of a scheduler.
class Answer : public Probe {
 public:
  explicit Answer(std::vector<Claim> claims) : claims_(std::move(claims)) {}

  std::vector<DeviceReport> Describe() const override { return {}; }
  std::vector<DeviceReport> Read() override { return {{.claims = claims_}}; }

 private:
  const std::vector<Claim> claims_;
};

// Asks in Discover, since only that can say why it has failed.
class Scheduler : public Backend {
 public:
  Scheduler(std::string name, std::function<Claims()> ask, std::string remedy)
      : name_(std::move(name)), ask_(std::move(ask)), remedy_(std::move(remedy)) {}

  std::string name() const override { return name_; }
  bool reads_gpus() const override { return false; }
  void Want(const Wishes& wishes) override { wanted_ = wishes.processes; }

  absl::StatusOr<Probes> Discover() override {
    if (wanted_ && MonotonicNanos() >= next_ns_) {
      Claims claims = ask_();
      latest_ = claims.ok()
                    ? absl::StatusOr<Probes>(Probes{std::make_shared<Answer>(*std::move(claims))})
                    : claims.status();
      next_ns_ = MonotonicNanos() + kKeepAnswerNs;
    }
    return latest_;
  }

  std::vector<Finding> Diagnose() override {
    const absl::Status status = Discover().status();
    if (absl::IsNotFound(status)) return {};
    if (status.ok()) return {{name_, Finding::State::kFound, "says which GPUs are allocated"}};
    return {{name_, Finding::State::kProblem, std::string(status.message()),
             absl::IsPermissionDenied(status) ? "sudo gpukit" : remedy_}};
  }

 private:
  const std::string name_;
  const std::function<Claims()> ask_;
  const std::string remedy_;
  bool wanted_ = true;
  int64_t next_ns_ = INT64_MIN;
  absl::StatusOr<Probes> latest_ = absl::NotFoundError("it was not asked");
};

}  // namespace

std::vector<std::shared_ptr<Backend>> MakeSchedulerBackends(const std::string& root) {
  const auto ask_slurm = [root, users = std::make_shared<Users>(root)] {
    Claims claims = ListSlurmClaims(Directory(root));
    if (!claims.ok()) return claims;
    for (Claim& claim : *claims) {
      Allocation& allocation = claim.allocation;
      if (allocation.uid) allocation.user = users->Name(*allocation.uid);
    }
    return claims;
  };
  return {std::make_shared<Scheduler>(
              "kubelet", [root] { return ListKubeletClaims(root); }, "systemctl status kubelet"),
          std::make_shared<Scheduler>("slurm", ask_slurm, "systemctl status slurmd")};
}

}  // namespace gpukit
