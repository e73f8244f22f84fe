#include "hal/level_zero/level_zero_backend.h"

#include <algorithm>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hal/level_zero/gpu_probe.h"
#include "hal/level_zero/loader.h"
#include "hal/level_zero/os.h"
#include "hal/vendor_library/head_start.h"
#include "platform/dynamic_library.h"

namespace gpukit::level_zero {
namespace {

using Probes = std::vector<std::shared_ptr<GpuProbe>>;

constexpr char kName[] = "level_zero";
constexpr char kAsleep[] = "Sysman is not started while Intel's GPUs are suspended";

absl::StatusOr<DynamicLibrary> OpenLoader(const std::string& chosen) {
  std::string first_error;
  for (const std::string& name : chosen.empty() ? LoaderNames() : std::vector{chosen}) {
    absl::StatusOr<DynamicLibrary> library = DynamicLibrary::Open(name);
    if (library.ok()) return library;
    if (first_error.empty()) first_error = library.status().message();
  }
  return absl::NotFoundError("the Level Zero loader is missing: " + first_error);
}

class LevelZeroBackend : public Backend {
 public:
  explicit LevelZeroBackend(LevelZeroOptions options)
      : options_(std::move(options)), retry_(options_.retry_period) {}

  std::string name() const override { return kName; }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    if (absl::Status status = Start(); !status.ok()) return status;
    const bool stale = !listing_.ok() || std::ranges::any_of(probes_, &GpuProbe::lost);
    if (stale && retry_.Due()) Enumerate();
    if (!listing_.ok() && probes_.empty()) return listing_;
    return std::vector<std::shared_ptr<Probe>>(probes_.begin(), probes_.end());
  }

  std::vector<Finding> Diagnose() override {
    using enum Finding::State;
    // A card on another driver, such as vfio-pci, is out of Sysman's reach.
    const bool wanted = std::ranges::any_of(options_.cards.list(), [](const KnownCard& card) {
      return card.driver == "i915" || card.driver == "xe";
    });
    const absl::Status started = Start();
    if (started.message() == kAsleep) return {{kName, kFound, kAsleep}};
    auto devices = started.ok() ? (*loader_)->get()->ListDevices() : started;
    if (devices.ok() && devices->empty()) devices = absl::NotFoundError("Sysman lists no GPU");
    if (!devices.ok()) {
      const std::string detail(devices.status().message());
      if (absl::IsNotFound(devices.status()) && !wanted) return {{kName, kNotNeeded, detail}};
      return {{kName, kProblem, detail, Remedy(detail)}};
    }

    const std::string way =
        (*loader_)->get()->legacy() ? "zeInit and ZES_ENABLE_SYSMAN" : "zesInit";
    std::vector<Finding> findings = {{kName, kFound, "Sysman, started with " + way}};
    // Probes of its own, since those of Discover may be in use.
    for (const std::shared_ptr<GpuProbe>& probe : MakeProbes(*devices, {})) {
      for (const DeviceReport& report : probe->Read()) {
        const std::string& id = report.identity.id;
        if (probe->lost()) {
          findings.push_back(
              {kName, kProblem, id + ": " + report.reason, "reset the GPU or reboot"});
        } else if (probe->denied()) {
          findings.push_back(
              {kName, kProblem, id + ": Sysman denies this user some sensors", kHowToGainAccess});
        }
      }
    }
    return findings;
  }

 private:
  static std::string Remedy(const std::string& detail) {
    if (!DynamicLibrary::Supported()) return "use a build of gpukit that is not static";
    if (detail.find("ZES_ENABLE_SYSMAN") != std::string::npos) return "unset ZES_ENABLE_SYSMAN";
    const bool denied = detail.ends_with(Explain(ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS));
    return denied ? kHowToGainAccess : kHowToInstall;
  }

  // The loader remembers how its start went, so a second try could not go better.
  absl::Status Start() {
    if (!library_) library_ = OpenLoader(options_.library);
    if (!library_->ok()) return library_->status();
    if (!loader_) {
      if (AllSuspended(options_.cards.list())) return absl::NotFoundError(kAsleep);
      loader_ = Loader::Start(**library_, options_.allow_legacy_start);
    }
    return loader_->status();
  }

  void Enumerate() {
    const absl::StatusOr<std::vector<Handle>> devices = (*loader_)->get()->ListDevices();
    // The first loss is answered at once.
    if (!devices.ok() || !probes_.empty()) retry_.Postpone();
    listing_ = devices.status();
    if (devices.ok()) probes_ = MakeProbes(*devices, probes_);
  }

  // Keeps those of `known` whose handles are still good.
  Probes MakeProbes(const std::vector<Handle>& devices, const Probes& known) const {
    const std::shared_ptr<const Loader>& loader = **loader_;
    Probes probes;
    std::vector<std::shared_future<Introduction>> introductions;
    for (Handle device : devices) {
      const auto old = std::ranges::find(known, device, &GpuProbe::device);
      if (old != known.end() && !(*old)->lost()) {
        probes.push_back(*old);
        continue;
      }
      introductions.push_back(StartInBackground([loader, device, cards = options_.cards] {
        return Introduce(loader->api(), device, cards);
      }));
      probes.push_back(std::make_shared<GpuProbe>(
          loader, options_.cards, device, static_cast<int>(probes.size()), introductions.back()));
    }
    AwaitBriefly(introductions);
    return probes;
  }

  const LevelZeroOptions options_;
  std::optional<absl::StatusOr<DynamicLibrary>> library_;
  std::optional<absl::StatusOr<std::shared_ptr<const Loader>>> loader_;
  absl::Status listing_ = absl::UnavailableError("not listed yet");
  Retry retry_;
  Probes probes_;
};

}  // namespace
}  // namespace gpukit::level_zero

namespace gpukit {

std::shared_ptr<Backend> MakeLevelZeroBackend(LevelZeroOptions options) {
  return std::make_shared<level_zero::LevelZeroBackend>(std::move(options));
}

}  // namespace gpukit
