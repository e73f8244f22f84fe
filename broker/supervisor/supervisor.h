#ifndef GPUKIT_BROKER_SUPERVISOR_SUPERVISOR_H_
#define GPUKIT_BROKER_SUPERVISOR_SUPERVISOR_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "broker/config/plan.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"

namespace gpukit::broker {

struct PlanSource {
  std::string path;  // Of the configuration file, and absolute. Empty if there is none.
  // `text`, if there is one, stands for what is in the file.
  std::function<absl::StatusOr<Plan>(std::optional<std::string_view> text)> read;
};

// Serves the tenants of the plan until SIGTERM or SIGINT, and reads the plan anew at SIGHUP. It
// takes over the process, which has one thread and no child. `on_ready` is called once all sockets
// listen.
absl::Status Supervise(rm::Driver& driver, const rm::Abi& abi, const PlanSource& source,
                       const std::function<void()>& on_ready);

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_SUPERVISOR_SUPERVISOR_H_
