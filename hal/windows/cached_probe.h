#ifndef GPUKIT_HAL_WINDOWS_CACHED_PROBE_H_
#define GPUKIT_HAL_WINDOWS_CACHED_PROBE_H_

#include <chrono>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/backend.h"
#include "hal/windows/adapters.h"

namespace gpukit::windows {

// The one probe of a source that is slow to start. It is made anew only when the adapters have
// changed, or some time after making it failed.
class CachedProbe {
 public:
  using Make = std::function<absl::StatusOr<std::shared_ptr<Probe>>(const std::vector<Adapter>&)>;

  CachedProbe(Make make, std::chrono::milliseconds retry_after)
      : make_(std::move(make)), retry_after_(retry_after) {}

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Get(System& system) {
    std::vector<Adapter> present = PresentAdapters(system).value_or(adapters_);
    if (present != adapters_ || (!probe_.ok() && Clock::now() >= retry_at_)) {
      adapters_ = std::move(present);
      probe_ = make_(adapters_);
      retry_at_ = Clock::now() + retry_after_;
    }
    if (!probe_.ok()) return probe_.status();
    return std::vector{*probe_};
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Make make_;
  const std::chrono::milliseconds retry_after_;
  std::vector<Adapter> adapters_;
  absl::StatusOr<std::shared_ptr<Probe>> probe_;
  Clock::time_point retry_at_ = Clock::time_point::min();
};

}  // namespace gpukit::windows

#endif  // GPUKIT_HAL_WINDOWS_CACHED_PROBE_H_
