#include "sampler/backends/nvidia.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hal/rm/real/real_driver.h"
#include "hal/rm/telemetry/rm_backend.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit {
namespace {

// Lets a second thread ask a back end whether it works.
class SharedBackend : public Backend {
 public:
  explicit SharedBackend(std::shared_ptr<Backend> inner) : inner_(std::move(inner)) {}

  std::string name() const override { return inner_->name(); }
  std::string sole_source_for_vendor() const override { return inner_->sole_source_for_vendor(); }

  void Want(const Wishes& wishes) override { inner_->Want(wishes); }
  Progress progress() const override { return inner_->progress(); }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    const MutexLock lock(mutex_);
    return inner_->Discover();
  }

  std::vector<Finding> Diagnose() override {
    const MutexLock lock(mutex_);
    return inner_->Diagnose();
  }

 private:
  const std::shared_ptr<Backend> inner_;
  Mutex mutex_;
};

}  // namespace

Backends WithDirectFallback(std::shared_ptr<Backend> nvml, ProcessLookup lookup, CardWatch cards) {
  const auto shared = std::make_shared<SharedBackend>(std::move(nvml));
  auto needed = [shared, cards] {
    if (!Directory("/dev").Has("nvidiactl")) {
      return absl::NotFoundError("there is no /dev/nvidiactl");
    }
    // NVML does not start while every card sleeps, which says nothing of whether it could.
    std::vector<KnownCard> own = cards.list();
    std::erase_if(own, [](const KnownCard& card) { return card.driver != "nvidia"; });
    if (AllSuspended(own)) return absl::NotFoundError("NVIDIA's GPUs are suspended");
    return shared->Discover().ok() ? absl::NotFoundError("NVML reads these GPUs")
                                   : absl::OkStatus();
  };
  return {shared, MakeRmBackend({.open = [] { return rm::OpenRealDriver({.wake = false}); },
                                 .needed = std::move(needed),
                                 .lookup = std::move(lookup),
                                 .cards = std::move(cards)})};
}

}  // namespace gpukit
