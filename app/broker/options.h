// How `broker`, `run` and `trace` choose a driver and reach a broker.

#ifndef GPUKIT_APP_BROKER_OPTIONS_H_
#define GPUKIT_APP_BROKER_OPTIONS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "app/cli/command.h"
#include "broker/client/client.h"
#include "broker/config/guarantees.h"
#include "hal/backend.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"
#include "platform/file.h"

namespace gpukit {

struct DriverOptions {
  std::optional<std::string> sim;  // The profile, or empty for the default one.
  std::string sim_driver;
};

// --sim and --sim-driver. `options` outlives the flags.
void AddDriverFlags(DriverOptions& options, std::vector<Flag>& flags);

// Logs what the machine lacks, and a table that stands in for the driver's own.
absl::StatusOr<std::unique_ptr<rm::Driver>> OpenDriver(const DriverOptions& options);

// The result wakes each GPU that it is asked about, once. Both arguments outlive it.
broker::Capacity CapacityOn(rm::Driver& driver, const rm::Abi& abi);

// What OpenDriver logs, for `gpukit doctor`. Nothing without NVIDIA's driver.
std::vector<Finding> DiagnoseBroker();

// Forks a broker for one guest, who is granted every GPU, and returns that guest's socket. The
// broker ends when the socket is closed or this process ends. Call it from the main thread, before
// there is any other.
absl::StatusOr<Descriptor> StartPrivateBroker(const DriverOptions& options,
                                              std::optional<uint64_t> pinned_bytes,
                                              std::optional<uint32_t> share = {});

struct GuestOptions {
  std::string broker;  // The broker's socket; empty for a private broker.
  DriverOptions driver;
  broker::Wish wish;  // But for its compute limits, which are the next two.
  int64_t share = 0;
  std::string compute_limit;
};

// --broker, --memory, --pinned-memory, --share, --compute-limit, --gpu and the driver's flags.
// `options` outlives the flags.
void AddGuestFlags(GuestOptions& options, std::vector<Flag>& flags);

// Connects to --broker, or else to a private broker, with StartPrivateBroker's rule on threads.
// The device starts no thread of its own.
absl::StatusOr<std::unique_ptr<broker::Device>> ConnectGuest(const GuestOptions& options);

}  // namespace gpukit

#endif  // GPUKIT_APP_BROKER_OPTIONS_H_
