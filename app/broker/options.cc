#include "app/broker/options.h"

#include <utility>

#include "broker/server/worker.h"
#include "broker/trace/replies.h"
#include "hal/rm/abi.h"
#include "hal/rm/real/real_driver.h"
#include "hal/rm/sim/simulator.h"

namespace gpukit {

void AddDriverFlags(DriverOptions& options, std::vector<Flag>& flags) {
  flags.push_back({"--sim", "PROFILE",
                   "Use the simulated driver, with the GPUs of a profile file or else one mock GPU",
                   &options.sim});
  flags.push_back({"--sim-driver", "VERSION", "The version that the simulated driver has",
                   &options.sim_driver});
}

absl::StatusOr<std::unique_ptr<rm::Driver>> OpenDriver(const DriverOptions& options) {
  if (options.sim)
    return rm::OpenSimulator(*options.sim, options.sim_driver, trace::RecordedReplies);
  if (!options.sim_driver.empty()) return absl::InvalidArgumentError("--sim-driver needs --sim");
  return rm::OpenRealDriver();
}

absl::StatusOr<Descriptor> StartPrivateBroker(const DriverOptions& options) {
  const auto driver = OpenDriver(options);
  if (!driver.ok()) return driver.status();
  const auto abi = rm::Abi::ForVersion((*driver)->Version());
  if (!abi.ok()) return abi.status();
  return broker::StartPrivateWorker(**driver, **abi, {.gpus = (*driver)->Gpus()});
}

void AddGuestFlags(GuestOptions& options, std::vector<Flag>& flags) {
  flags.push_back({"--broker", "SOCKET",
                   "A tenant's socket of a running broker (default: start a private broker)",
                   &options.broker});
  AddDriverFlags(options.driver, flags);
  flags.push_back({"--memory", "SIZE",
                   "Video memory on each GPU, such as 8GiB (default: all that is granted)",
                   &options.wish.memory_bytes});
  flags.push_back({"--gpu", "ID",
                   "Only these GPUs, by index, PCI address or UUID (default: all that are granted)",
                   &options.wish.gpus});
}

absl::StatusOr<std::unique_ptr<broker::Device>> ConnectGuest(const GuestOptions& options) {
  if (!options.broker.empty()) {
    if (options.driver.sim || !options.driver.sim_driver.empty()) {
      return absl::InvalidArgumentError(
          "--sim and --sim-driver do not go with --broker, which has its own driver");
    }
    return broker::Connect(options.broker, options.wish);
  }
  absl::StatusOr<Descriptor> socket = StartPrivateBroker(options.driver);
  if (!socket.ok()) return socket.status();
  return broker::Connect(*std::move(socket), options.wish);
}

}  // namespace gpukit
