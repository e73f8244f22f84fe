#include "hal/rm/telemetry/rm_backend.h"

#include <string>
#include <utility>
#include <vector>

#include "hal/rm/abi/abi.h"
#include "hal/rm/telemetry/gpu_probe.h"

namespace gpukit {
namespace rm {
namespace {

constexpr char kName[] = "rm";

class RmBackend : public Backend {
 public:
  explicit RmBackend(RmOptions options)
      : options_(std::move(options)), retry_(options_.retry_period) {}

  std::string name() const override { return kName; }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    if (absl::Status status = Start(); !status.ok()) return status;
    return probes_;
  }

  std::vector<Finding> Diagnose() override {
    using enum Finding::State;
    const absl::Status status = Start();
    if (status.ok()) return {{kName, kFound, "/dev/nvidiactl, driver " + version_}};
    const std::string detail(status.message());
    if (absl::IsNotFound(status)) return {{kName, kNotNeeded, detail}};
    return {{kName, kProblem, detail,
             absl::IsPermissionDenied(status)
                 ? "give this user access to /dev/nvidiactl and /dev/nvidiaN"
                 : "use the default build of gpukit with NVML, which reads every driver version"}};
  }

 private:
  absl::Status Start() {
    // The probes are kept, since closing the file of a card that has gone to sleep would wake it.
    if (absl::Status status = options_.needed(); !status.ok()) return status;
    if (!probes_.empty()) return absl::OkStatus();
    if (retry_.Due()) {
      failure_ = Open();
      if (!failure_.ok()) retry_.Postpone();
    }
    return failure_;
  }

  absl::Status Open() {
    absl::StatusOr<std::unique_ptr<Driver>> driver = options_.open();
    if (!driver.ok()) return driver.status();
    version_ = (*driver)->Version();
    const absl::StatusOr<const Abi*> abi = Abi::ForVersion(version_);
    if (!abi.ok()) return abi.status();
    const auto shared = std::make_shared<const Connection>(*std::move(driver), **abi, options_);
    for (GpuInfo& gpu : shared->driver->Gpus()) {
      probes_.push_back(MakeGpuProbe(shared, std::move(gpu)));
    }
    return probes_.empty() ? absl::NotFoundError("NVIDIA's driver has no GPU") : absl::OkStatus();
  }

  const RmOptions options_;
  Retry retry_;
  absl::Status failure_;
  std::string version_;
  std::vector<std::shared_ptr<Probe>> probes_;
};

}  // namespace
}  // namespace rm

std::shared_ptr<Backend> MakeRmBackend(RmOptions options) {
  return std::make_shared<rm::RmBackend>(std::move(options));
}

}  // namespace gpukit
