#include "app/device_plugin/command.h"

#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "app/broker/options.h"
#include "app/device_plugin/resources.h"
#include "app/device_plugin/tenants.h"
#include "app/reading/reading.h"
#include "hal/rm/abi/abi.h"
#include "hal/scheduler/kubelet.h"
#include "platform/console.h"
#include "platform/file.h"
#include "platform/installing/installing.h"
#include "platform/system.h"
#include "policy/health.h"

namespace gpukit {
namespace {

using std::chrono::steady_clock;

// A new pod's containers wait for its tenant.
constexpr std::chrono::milliseconds kRound{500};
constexpr std::chrono::seconds kHealthRound{5};

// The kubelet takes a list of at most 4 MiB.
constexpr uint64_t kLeastSlice = 64 << 20;

struct PluginOptions {
  std::string control_socket = "/run/gpukit/control.sock";
  std::optional<uint64_t> slice_bytes = 1 << 30;
  std::optional<uint64_t> pinned_bytes;
  DriverOptions driver;
  ReadOptions read;
  std::string programs = "/opt/gpukit";
  std::string sockets = "/run/gpukit";
};

// Logs a failure when it begins or changes.
class Trouble {
 public:
  void Note(const absl::Status& status) {
    if (!status.ok() && status != last_) Log(status.message());
    last_ = status;
  }

 private:
  absl::Status last_;
};

// If the cards cannot be read, the last verdicts stand.
absl::Status FindFailed(SnapshotSource& source, std::set<std::string>& failed) {
  const absl::StatusOr<Snapshot> snapshot = source.Next();
  if (!snapshot.ok()) return snapshot.status();
  for (const Gpu& gpu : snapshot->gpus) {
    const Health health = HealthOf(gpu);
    const std::string& id = gpu.identity.id;
    if (health.state == Health::State::kFailed) {
      if (failed.insert(id).second) Log(absl::StrCat("withdrawing ", id, ": ", Summary(health)));
    } else if (health.state != Health::State::kUnknown && failed.erase(id) != 0) {
      Log(id + " is offered again");
    }
  }
  return absl::OkStatus();
}

absl::Status Serve(const PluginOptions& options) {
  const uint64_t slice_bytes = *options.slice_bytes;
  if (slice_bytes < kLeastSlice)
    return absl::InvalidArgumentError("--slice must be at least 64MiB");
  const auto driver = OpenDriver(options.driver);
  if (!driver.ok()) return driver.status();
  const auto abi = rm::Abi::ForVersion((*driver)->Version());
  if (!abi.ok()) return abi.status();
  const auto source = OpenSource(options.read, {.processes = false});
  if (!source.ok()) return source.status();

  CatchStopSignals();
  const broker::Capacity capacity = CapacityOn(**driver, **abi);
  device_plugin::Resources resources(options.read.root + "/var/lib/kubelet/device-plugins",
                                     slice_bytes);
  Slices sizes;
  std::set<std::string> failed;
  Trouble reading, registering, matching;
  steady_clock::time_point next_check;
  do {
    if (steady_clock::now() >= next_check) {
      reading.Note(FindFailed(**source, failed));
      (*driver)->Rescan();
      for (const rm::GpuInfo& gpu : (*driver)->Gpus()) {
        if (failed.contains(gpu.pci_address)) continue;  // A call to it might hang.
        if (const auto bytes = capacity(gpu)) sizes[gpu.pci_address] = *bytes / slice_bytes;
      }
      resources.Offer(sizes, failed);
      next_check = steady_clock::now() + kHealthRound;
    }
    registering.Note(resources.KeepRegistered());
    const auto claims = ListKubeletClaims(options.read.root);
    matching.Note(claims.ok() ? device_plugin::MatchTenants(
                                    {options.control_socket, slice_bytes, options.pinned_bytes},
                                    sizes, *claims)
                              : claims.status());
  } while (SleepUnlessStopped(kRound));
  return absl::OkStatus();
}

absl::Status Prepare(const PluginOptions& options) {
  const absl::StatusOr<std::string> program = installing::Read(installing::OwnPath());
  if (!program.ok()) return program.status();
  absl::Status status = installing::ReplaceFile(options.programs + "/gpukit-runc", *program, true);
  const std::string config = options.sockets + "/broker.txtpb";
  if (!status.ok() || Directory(options.sockets).Has("broker.txtpb")) return status;
  return installing::ReplaceFile(config,
                                 "# The device plugin keeps a tenant here for each pod.\n"
                                 "version: 1\n"
                                 "status_socket { path: \"status.sock\" }\n"
                                 "control_socket { path: \"control.sock\" }\n");
}

}  // namespace

void AddDevicePluginCommand(std::vector<Command>& commands) {
  const auto options = std::make_shared<PluginOptions>();
  Command command = {
      .name = "device-plugin",
      .summary = "Offer a node's GPU memory to Kubernetes, and make each pod a tenant",
      .description =
          "Pods ask for slices as gpukit.dev/gpu-memory, and for a share of compute as "
          "gpukit.dev/gpu-share. "
          "It needs a running broker with a configuration file, and gpukit-runc as the pods' "
          "runtime.",
      .flags = {{"--control-socket", "PATH",
                 "The broker's control socket (default: /run/gpukit/control.sock)",
                 &options->control_socket},
                {"--slice", "SIZE", "The memory of one slice (default: 1GiB)",
                 &options->slice_bytes},
                {"--pinned-memory", "SIZE",
                 "System memory that the driver may hold for each pod (default: 4GiB)",
                 &options->pinned_bytes},
                {"--root", "DIR", "Look for the kubelet, /sys and /proc below this folder",
                 &options->read.root}},
      .examples = {{"gpukit device-plugin --slice 512MiB",
                    "On a node with a kubelet and a broker"}},
      .subcommands =
          {{.name = "prepare",
            .summary =
                "Copy this program to a node as gpukit-runc, and give its broker a configuration",
            .flags = {{"--programs", "DIR", "Where the copy goes (default: /opt/gpukit)",
                       &options->programs},
                      {"--sockets", "DIR",
                       "Where broker.txtpb goes, unless it is there (default: /run/gpukit)",
                       &options->sockets}},
            .run = [options] { return Prepare(*options); }}},
      .run = [options] { return Serve(*options); }};
  AddDriverFlags(options->driver, command.flags);
  commands.push_back(std::move(command));
}

}  // namespace gpukit
