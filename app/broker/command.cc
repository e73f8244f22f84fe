#include "app/broker/command.h"

#include <unistd.h>

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "app/broker/options.h"
#include "broker/server/config.h"
#include "broker/server/plan.h"
#include "broker/server/supervisor.h"
#include "hal/rm/abi/abi.h"
#include "platform/console.h"
#include "platform/kernel.h"
#include "platform/size/size.h"
#include "platform/text.h"
#include "platform/unix_socket/notify.h"
#include "platform/unix_socket/unix_socket.h"

namespace gpukit {
namespace {

struct BrokerOptions {
  std::string config;
  std::string socket;
  std::string vm_socket;
  std::string status_socket;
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
  for (const std::string* path : {&options.socket, &options.vm_socket, &options.status_socket}) {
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
                                      const std::vector<rm::GpuInfo>& gpus) {
  absl::StatusOr<broker::Plan> plan =
      options.config.empty() ? OneTenant(options, gpus) : broker::ReadConfig(options.config, gpus);
  if (plan.ok() && !options.status_socket.empty()) {
    plan->status_socket = broker::SocketPlan{options.status_socket};
  }
  return plan;
}

// "alice: /run/gpukit/alice.sock, 8GiB of 0000:01:00.0", for each tenant.
std::string Describe(const broker::Plan& plan) {
  std::string text;
  for (const auto& [tenant, socket, vm_socket, cids] : plan.tenants) {
    std::vector<std::string> entrances;
    if (socket) entrances.push_back(Printable(socket->path));
    if (vm_socket) entrances.push_back("a VM at " + Printable(vm_socket->path));
    if (!cids.empty()) {
      entrances.push_back(
          absl::StrCat("CID ", absl::StrJoin(cids, " "), " on port ", plan.vsock_port));
    }
    const std::optional<uint64_t>& memory = tenant.allowance.limits.memory_bytes;
    const std::string gpus =
        absl::StrJoin(tenant.gpus, " ",
                      [](std::string* out, const rm::GpuInfo& gpu) { *out += gpu.pci_address; });
    absl::StrAppend(&text, tenant.name, ": ", absl::StrJoin(entrances, ", "), ", ",
                    memory ? FormatSize(*memory) : "all", " of ", gpus.empty() ? "no GPU" : gpus,
                    "\n");
  }
  return text;
}

// No error, since a service manager may make the folder only at the start.
void WarnOfMissingFolder(const std::optional<broker::SocketPlan>& socket) {
  if (!socket) return;
  const std::string folder = socket->path.substr(0, socket->path.rfind('/') + 1);
  if (!folder.empty() && access(folder.c_str(), F_OK) != 0) {
    Log(absl::StrCat(socket->origin, "the folder ", folder, " must exist when the broker starts"));
  }
}

absl::Status RunBroker(const BrokerOptions& options) {
  if (absl::Status status = CheckUsage(options); !status.ok()) return status;
  const auto driver = OpenDriver(options.driver);
  if (!driver.ok()) return driver.status();
  const auto abi = rm::Abi::ForVersion((*driver)->Version());
  if (!abi.ok()) return abi.status();

  if (!CanCompareFiles()) Log(kCannotCompareFiles);

  const auto read_plan = [&, gpus = (*driver)->Gpus()] { return ReadPlan(options, gpus); };
  if (!options.check) return broker::Supervise(**driver, **abi, read_plan, NotifyReady);
  const absl::StatusOr<broker::Plan> plan = read_plan();
  if (!plan.ok()) return plan.status();
  WarnOfMissingFolder(plan->status_socket);
  for (const broker::Plan::Entry& entry : plan->tenants) {
    WarnOfMissingFolder(entry.socket);
    WarnOfMissingFolder(entry.vm_socket);
  }
  return WriteOutput(Describe(*plan));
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
                {"--check", "", "Only check the file, and list its tenants", &options->check}},
      .examples = {{"gpukit broker --config /etc/gpukit/broker.txtpb", "Serve a machine's tenants"},
                   {"gpukit broker --sim --socket gpu.sock",
                    "One tenant on the simulated driver, for gpukit run --broker gpu.sock"}},
      .run = [options] { return RunBroker(*options); }};
  AddDriverFlags(options->driver, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
