#include "app/broker/command.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "app/broker/check.h"
#include "app/broker/options.h"
#include "broker/config/config.h"
#include "broker/config/guarantees.h"
#include "broker/config/plan.h"
#include "broker/supervisor/supervisor.h"
#include "hal/rm/abi/abi.h"
#include "platform/console.h"
#include "platform/kernel.h"
#include "platform/unix_socket/notify.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit {
namespace {

struct BrokerOptions {
  std::string config;
  std::string socket;
  std::string vm_socket;
  std::string status_socket;
  std::string control_socket;
  bool check = false;
  DriverOptions driver;
};

absl::Status CheckUsage(const BrokerOptions& options) {
  if (options.config.empty() == (options.socket.empty() && options.vm_socket.empty())) {
    return absl::InvalidArgumentError(
        "give either --config FILE or --socket PATH (for a VM, --vm-socket PATH)");
  }
  if (options.check && options.config.empty()) {
    return absl::InvalidArgumentError("--check needs --config");
  }
  for (const std::string* path :
       {&options.socket, &options.vm_socket, &options.status_socket, &options.control_socket}) {
    if (path->empty()) continue;
    if (const auto address = UnixAddress(*path); !address.ok()) return address.status();
  }
  return options.vm_socket.empty() ? absl::OkStatus()
                                   : broker::CheckVmSocketPath(options.vm_socket);
}

broker::Plan OneTenant(const BrokerOptions& options, const std::vector<rm::GpuInfo>& gpus) {
  broker::Plan::Entry entry = {.tenant = {.gpus = gpus}};
  if (!options.socket.empty()) entry.socket = broker::SocketPlan{options.socket};
  if (!options.vm_socket.empty()) entry.vm_socket = broker::SocketPlan{options.vm_socket};
  return {.tenants = {std::move(entry)}};
}

absl::StatusOr<broker::Plan> ReadPlan(const BrokerOptions& options,
                                      const std::vector<rm::GpuInfo>& gpus,
                                      const broker::Capacity& capacity,
                                      std::optional<std::string_view> content) {
  absl::StatusOr<broker::Plan> plan = options.config.empty()
                                          ? OneTenant(options, gpus)
                                          : broker::ReadConfig(options.config, gpus, content);
  if (!plan.ok()) return plan;
  if (!options.status_socket.empty())
    plan->status_socket = broker::SocketPlan{options.status_socket};
  if (!options.control_socket.empty()) {
    plan->control_socket = broker::SocketPlan{options.control_socket};
  }
  if (absl::Status status = PlanGuarantees(*plan, capacity); !status.ok()) return status;
  return plan;
}

absl::Status RunBroker(const BrokerOptions& options) {
  if (absl::Status status = CheckUsage(options); !status.ok()) return status;
  const auto driver = OpenDriver(options.driver);
  if (!driver.ok()) return driver.status();
  const auto abi = rm::Abi::ForVersion((*driver)->Version());
  if (!abi.ok()) return abi.status();

  if (!CanCompareFiles()) Log(kCannotCompareFiles);

  const broker::Capacity capacity = CapacityOn(**driver, **abi);
  if (options.check) {
    const auto plan = ReadPlan(options, (*driver)->Gpus(), capacity, std::nullopt);
    return plan.ok() ? ReportCheck(*plan, capacity) : plan.status();
  }
  const auto read = [&, first = true](std::optional<std::string_view> content) mutable {
    if (!std::exchange(first, false)) (*driver)->Rescan();
    return ReadPlan(options, (*driver)->Gpus(), capacity, content);
  };
  std::error_code ignored;
  return broker::Supervise(
      **driver, **abi,
      {options.config.empty() ? "" : std::filesystem::absolute(options.config, ignored).string(),
       read},
      NotifyReady);
}

}  // namespace

void AddBrokerCommand(std::vector<Command>& commands) {
  const auto options = std::make_shared<BrokerOptions>();
  Command command = {
      .name = "broker",
      .summary = "Share NVIDIA GPUs among isolated tenants",
      .description =
          "Each tenant has its own socket, GPUs, limits and worker process. SIGHUP reads the "
          "configuration anew, and changes nothing if it is wrong. SIGTERM and Ctrl-C stop the "
          "broker and remove its sockets.",
      .flags = {{"--config", "FILE", "The tenants, in protobuf's text format", &options->config},
                {"--socket", "PATH",
                 "Instead of a file: one tenant, with every GPU, on this socket", &options->socket},
                {"--vm-socket", "PATH",
                 "The same for a VM: its vsock's path and the port, such as v.sock_9999",
                 &options->vm_socket},
                {"--status-socket", "PATH",
                 "Tell the usage of all tenants on this socket, for --tenants",
                 &options->status_socket},
                {"--control-socket", "PATH", "Take the commands of `gpukit tenant` on this socket",
                 &options->control_socket},
                {"--check", "", "Only check the file, warn of what is unwise, and list its tenants",
                 &options->check}},
      .examples = {{"gpukit broker --config /etc/gpukit/broker.txtpb", "Serve a machine's tenants"},
                   {"gpukit broker --sim --socket gpu.sock",
                    "One tenant on the simulated driver, for gpukit run --broker gpu.sock"}},
      .run = [options] { return RunBroker(*options); }};
  AddDriverFlags(options->driver, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
