#include "app/broker/options.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <utility>

#include "broker/trace/replies.h"
#include "broker/worker/worker.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/client/calls.h"
#include "hal/rm/client/client.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/real/real_driver.h"
#include "hal/rm/sim/simulator.h"
#include "platform/console.h"
#include "platform/kernel.h"
#include "policy/shares.h"

namespace gpukit {
namespace {

// A driver opens only if it has a table.
std::string StandInNote(const rm::Driver& driver) {
  return (*rm::Abi::ForVersion(driver.Version()))->StandInNote(driver.Version());
}

}  // namespace

void AddDriverFlags(DriverOptions& options, std::vector<Flag>& flags) {
  flags.push_back({"--sim", "PROFILE",
                   "Use the simulated driver, with the GPUs of a profile file or else one mock GPU",
                   &options.sim});
  flags.push_back({"--sim-driver", "VERSION", "The version that the simulated driver has",
                   &options.sim_driver});
}

absl::StatusOr<std::unique_ptr<rm::Driver>> OpenDriver(const DriverOptions& options) {
  if (!options.sim && !options.sim_driver.empty()) {
    return absl::InvalidArgumentError("--sim-driver needs --sim");
  }
  const auto log = [](const std::string& lack, const std::string& remedy) {
    Log(lack + "; to mend: " + remedy);
  };
  auto driver = options.sim
                    ? rm::OpenSimulator(*options.sim, options.sim_driver, trace::RecordedReplies)
                    : rm::OpenRealDriver({.on_lack = log});
  if (!driver.ok()) return driver;
  if (const std::string note = StandInNote(**driver); !note.empty()) Log(note);
  return driver;
}

broker::Capacity CapacityOn(rm::Driver& driver, const rm::Abi& abi) {
  return
      [&, known = std::map<uint32_t, std::optional<uint64_t>>()](const rm::GpuInfo& gpu) mutable {
        std::optional<uint64_t>& bytes = known[gpu.gpu_id];
        if (rm::RmClient client(driver, abi); !bytes && client.Connect(gpu) == rm::NV_OK) {
          bytes = rm::HeapBytes(driver, abi, {client.file(), client.handle(), client.subdevice()});
        }
        return bytes;
      };
}

// Sharing is a choice, so what it lacks is no problem of the monitor's.
std::vector<Finding> DiagnoseBroker() {
  using enum Finding::State;
  std::vector<Finding> findings;
  const auto note = [&](std::string lack, std::string remedy) {
    findings.push_back({"broker", kNotNeeded, std::move(lack), std::move(remedy)});
  };
  const auto driver = rm::OpenRealDriver({.wake = false, .on_lack = note});
  if (absl::IsNotFound(driver.status())) return {};
  if (!driver.ok()) return {{"broker", kNotNeeded, std::string(driver.status().message())}};
  if (!CanCompareFiles()) note(kCannotCompareFiles, "");
  const std::string stand_in = StandInNote(**driver);
  findings.insert(findings.begin(),
                  {"broker", kFound,
                   stand_in.empty() ? "the table of driver " + (*driver)->Version() : stand_in});
  return findings;
}

absl::StatusOr<Descriptor> StartPrivateBroker(const DriverOptions& options,
                                              std::optional<uint64_t> pinned_bytes,
                                              std::optional<uint32_t> share) {
  const auto driver = OpenDriver(options);
  if (!driver.ok()) return driver.status();
  const auto abi = rm::Abi::ForVersion((*driver)->Version());
  if (!abi.ok()) return abi.status();
  // A private broker's only guest may be a job of many ranks, so its limits are generous.
  const auto memory = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  TenantLimits limits = {.descriptors = 8192};
  limits.pinned_bytes = pinned_bytes.value_or(std::max(limits.pinned_bytes, memory / 2));
  broker::TenantSettings settings = {limits};
  if (share) settings.schedule.turn = TurnAlone(*share);
  return broker::StartPrivateWorker(**driver, **abi,
                                    {.gpus = (*driver)->Gpus(), .settings = settings});
}

void AddGuestFlags(GuestOptions& options, std::vector<Flag>& flags) {
  flags.push_back({"--broker", "SOCKET",
                   "A tenant's socket of a running broker (default: start a private broker)",
                   &options.broker});
  AddDriverFlags(options.driver, flags);
  flags.push_back({"--memory", "SIZE",
                   "Video memory on each GPU, such as 8GiB (default: all that is granted)",
                   &options.wish.memory_bytes});
  flags.push_back({"--pinned-memory", "SIZE",
                   "System memory that the driver may hold (default: all that is granted; without "
                   "--broker, half of the machine's)",
                   &options.wish.pinned_bytes});
  flags.push_back({"--share",
                   "N",
                   "Its weight in the division of GPU time, from 1 to 1000; with --broker, among "
                   "the tenant's jobs",
                   &options.share,
                   {},
                   1,
                   kMostShare});
  flags.push_back({"--compute-limit", "PERCENT", "The most of each GPU's time, such as 40%",
                   &options.compute_limit});
  flags.push_back({"--gpu", "ID",
                   "Only these GPUs, by index, PCI address or UUID (default: all that are granted)",
                   &options.wish.gpus});
}

absl::StatusOr<std::unique_ptr<broker::Device>> ConnectGuest(const GuestOptions& options) {
  broker::Wish wish = options.wish;
  ComputeLimits& compute = wish.compute;
  compute.percent = ParsePercent(options.compute_limit);
  if (options.share != 0) compute.share = options.share;
  if (!options.compute_limit.empty() && !compute.percent) {
    return absl::InvalidArgumentError("the compute limit '" + options.compute_limit +
                                      "' is not a whole percentage from 1% to 100%");
  }
  if (!options.broker.empty()) {
    if (options.driver.sim || !options.driver.sim_driver.empty()) {
      return absl::InvalidArgumentError(
          "--sim and --sim-driver do not go with --broker, which has its own driver");
    }
    return broker::Connect(options.broker, wish);
  }
  absl::StatusOr<Descriptor> socket =
      StartPrivateBroker(options.driver, wish.pinned_bytes, compute.share);
  if (!socket.ok()) return socket.status();
  return broker::Connect(*std::move(socket), wish);
}

}  // namespace gpukit
