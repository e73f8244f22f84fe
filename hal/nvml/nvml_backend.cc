#include "hal/nvml/nvml_backend.h"

#include <algorithm>
#include <cstdint>
#include <future>
#include <map>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hal/nvml/abi.h"
#include "hal/nvml/api.h"
#include "hal/nvml/gpu_probe.h"
#include "hal/nvml/os.h"
#include "hal/vendor_library/head_start.h"
#include "hal/vendor_library/readings.h"
#include "platform/dynamic_library.h"

namespace gpukit::nvml {
namespace {

using Cards = std::vector<KnownCard>;

constexpr char kName[] = "nvml";
constexpr char kAsleep[] = "NVML is not started while NVIDIA's GPUs are suspended";

Cards OnNvidiaDriver(Cards cards) {
  std::erase_if(cards, [](const KnownCard& card) { return card.driver != "nvidia"; });
  return cards;
}

// A card on nouveau or vfio-pci is there by choice, and NVML could not read it.
bool WantsNvml(const Cards& cards) {
  return std::ranges::any_of(
      cards, [](const KnownCard& card) { return card.driver == "nvidia" || card.driver.empty(); });
}

std::string Remedy(nvmlReturn_t result) {
  switch (result) {
    case NVML_ERROR_DRIVER_NOT_LOADED:
      return kHowToLoadDriver;
    case NVML_ERROR_LIB_RM_VERSION_MISMATCH:
      return "reboot, so that the updated driver is loaded";
    case NVML_ERROR_NO_PERMISSION:
    case NVML_ERROR_OPERATING_SYSTEM:
    case NVML_ERROR_NOT_FOUND:
      return kHowToGainAccess;
    case NVML_ERROR_FUNCTION_NOT_FOUND:
      return kHowToInstall;
    default:
      return kHowToDebug;
  }
}

class NvmlBackend : public Backend {
 public:
  explicit NvmlBackend(NvmlOptions options)
      : options_(std::move(options)), retry_(options_.retry_period) {
    if (options_.library.empty()) options_.library = kLibraryName;
  }

  std::string name() const override { return kName; }
  std::string sole_source_for_vendor() const override { return "nvidia"; }

  void Want(const Wishes& wishes) override { wishes_ = wishes; }
  Progress progress() const override { return {activity_->calls, activity_->starting > 0}; }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    if (absl::Status status = Start(); !status.ok()) return status;

    const Cards own = OnNvidiaDriver(options_.cards.list());
    std::vector<std::shared_ptr<Probe>> probes;
    std::vector<std::string> covered;
    std::erase_if(by_index_, [](const auto& probe) { return probe->redundant(); });
    for (const KnownCard& card : own) {
      if (!session_->api.nvmlDeviceGetHandleByPciBusId_v2.exists()) break;
      if (std::ranges::find(by_index_, card.id, &GpuProbe::address) != by_index_.end()) continue;
      std::shared_ptr<GpuProbe>& probe = by_address_[card.id];
      if (!probe) probe = std::make_shared<GpuProbe>(session_, card.id);
      probes.push_back(probe);
      covered.push_back(card.id);
    }
    // Opening by index would wake whichever card has that index.
    if (!indexed_ && std::ranges::none_of(own, &KnownCard::suspended)) {
      const absl::Status status = AddProbesByIndex(covered);
      if (!status.ok() && probes.empty()) return status;
    }
    probes.insert(probes.end(), by_index_.begin(), by_index_.end());
    return probes;
  }

  std::vector<Finding> Diagnose() override {
    using enum Finding::State;
    const Cards cards = options_.cards.list();
    if (const absl::Status status = Start(); !status.ok()) {
      const std::string detail(status.message());
      if (detail == kAsleep) return {{kName, kFound, detail}};
      if (absl::IsNotFound(status) && !WantsNvml(cards)) return {{kName, kNotNeeded, detail}};
      return {{kName, kProblem, detail, remedy_}};
    }
    const std::string version = Session::Use(*session_).driver_version;
    std::vector<Finding> findings = {
        {kName, kFound, options_.library + (version.empty() ? "" : ", driver " + version)}};
    for (const KnownCard& card : OnNvidiaDriver(cards)) {
      if (card.suspended) continue;
      const Opened opened = OpenByAddress(*session_, card.id);
      if (opened.result == NVML_SUCCESS || IsUnsupported(opened.result)) continue;
      findings.push_back(
          {kName, kProblem, card.id + ": " + opened.Reason(), Remedy(opened.result)});
    }
    return findings;
  }

 private:
  absl::Status Start() {
    if (session_ && session_->running()) return absl::OkStatus();
    if (!retry_.Due()) return failure_;
    // Loading the library touches no GPU.
    if (!session_) {
      const absl::StatusOr<DynamicLibrary> library = DynamicLibrary::Open(options_.library);
      if (!library.ok()) {
        return Fail(
            absl::NotFoundError("NVML is missing: " + std::string(library.status().message())),
            DynamicLibrary::Supported() ? kHowToInstall : "use the default build of gpukit");
      }
      session_ = std::make_shared<Session>(*library, activity_, options_, wishes_);
    }
    const Cards cards = options_.cards.list();
    if (AllSuspended(cards) || AllSuspended(OnNvidiaDriver(cards))) {
      return absl::NotFoundError(kAsleep);
    }

    const auto [result, start] = [&] {
      const Session::Use use(*session_);
      return std::pair(use.result, use.start);
    }();
    if (result == NVML_SUCCESS) return absl::OkStatus();
    // The next driver may have other GPUs, and another library.
    by_index_.clear();
    indexed_ = false;
    if (start > 0 && result == NVML_ERROR_LIB_RM_VERSION_MISMATCH) {
      by_address_.clear();
      session_ = nullptr;
    }
    const std::string message = "NVML cannot start: " + Explain(result);
    // Packages pull the library in on machines that have no use for it.
    const bool stray = result == NVML_ERROR_DRIVER_NOT_LOADED && start == 0 && !WantsNvml(cards);
    return Fail(stray ? absl::NotFoundError(message) : absl::UnavailableError(message),
                Remedy(result));
  }

  absl::Status Fail(absl::Status failure, std::string remedy) {
    retry_.Postpone();
    remedy_ = std::move(remedy);
    return failure_ = std::move(failure);
  }

  // Finds the GPUs that the OS does not list, which may be all of them.
  absl::Status AddProbesByIndex(const std::vector<std::string>& covered) {
    const Session::Use use(*session_);
    uint32_t count = 0;
    if (const nvmlReturn_t result =
            use.result != NVML_SUCCESS ? use.result : session_->api.nvmlDeviceGetCount_v2(&count);
        result != NVML_SUCCESS) {
      return absl::UnavailableError("NVML cannot count the GPUs: " + Explain(result));
    }
    indexed_ = true;
    std::vector<std::shared_future<Opened>> openings;
    for (uint32_t index = 0; index < std::min(count, kMostHandles); ++index) {
      std::shared_future<Opened> opening;
      if (covered.empty()) {
        opening = openings.emplace_back(StartInBackground(
            [session = session_, index] { return OpenByIndex(*session, index); }));
      }
      by_index_.push_back(std::make_shared<GpuProbe>(session_, index, opening, covered));
    }
    AwaitBriefly(openings);
    return absl::OkStatus();
  }

  NvmlOptions options_;
  Retry retry_;
  absl::Status failure_;  // Of the last start, as is `remedy_`.
  std::string remedy_;
  Wishes wishes_;
  const std::shared_ptr<Activity> activity_ = std::make_shared<Activity>();
  std::shared_ptr<Session> session_;
  // A card that leaves keeps its probe, with its Xid count and event set, for when it returns.
  std::map<std::string, std::shared_ptr<GpuProbe>> by_address_;
  std::vector<std::shared_ptr<GpuProbe>> by_index_;
  bool indexed_ = false;
};

}  // namespace
}  // namespace gpukit::nvml

namespace gpukit {

std::shared_ptr<Backend> MakeNvmlBackend(NvmlOptions options) {
  return std::make_shared<nvml::NvmlBackend>(std::move(options));
}

}  // namespace gpukit
