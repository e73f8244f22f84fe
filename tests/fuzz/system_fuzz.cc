// The parsers that fetch their own input: from files, from a socket, or from macOS's registry.

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "app/pmda/installation.h"
#include "broker/config/config.h"
#include "broker/config/config_edit.h"
#include "guest/vmm/firecracker_config.h"
#include "hal/backend.h"
#include "hal/darwin/backend.h"
#include "hal/linux/linux_backend.h"
#include "hal/linux/process_info.h"
#include "hal/linux/slurm.h"
#include "hal/rm/sim/profile.h"
#include "hal/scheduler/kubelet.h"
#include "platform/file.h"
#include "platform/http_server/http_server.h"
#include "platform/text.h"
#include "policy/catalog.h"
#include "policy/merger.h"
#include "tests/fuzz/linux_files.h"
#include "tests/fuzz/parsers.h"
#include "tests/monitor/darwin/fake_iokit.h"
#include "tests/monitor/darwin/ioreg.h"

namespace gpukit::fuzz {
namespace {

// Always false.
bool Refused(const absl::Status& status, const std::string& path) {
  Require(status.message().starts_with(path + ":") &&
              Printable(status.message()) == status.message() &&
              status.message().size() < path.size() + 2000,
          "an error is one short line that names the file");
  return false;
}

bool Config(std::string_view text) {
  const std::vector<rm::GpuInfo> gpus = {{.pci_address = "0000:01:00.0"},
                                         {.pci_address = "0000:0b:00.0", .uuid = "GPU-b"}};
  const std::string path = WriteScratch("config", text);
  const auto plan = broker::ReadConfig(path, gpus);
  // A long scratch path leaves no room for a relative socket's, so the seed's are absolute.
  if (!plan.ok()) return Refused(plan.status(), path);
  std::set<std::string> names;
  for (const auto& [tenant, socket, vm_socket, cids, origin] : plan->tenants) {
    const TenantLimits& limits = tenant.settings.limits;
    Require(names.insert(tenant.name).second && !tenant.name.empty() && tenant.name.size() < 64,
            "a tenant has a name of its own");
    Require(
        !tenant.problem.empty() || (!tenant.gpus.empty() && (socket || vm_socket || !cids.empty())),
        "it can be served, or says why not");
    Require(limits.frame_bytes >= 4096 && limits.objects > 0 && limits.descriptors > 0 &&
                limits.calls_in_flight > 0 && tenant.settings.guests > 0,
            "its limits leave room");
    Require(!socket || socket->access.mode <= 0777, "a mode has only permissions");
  }
  // Whatever the file's layout, an edit changes what it names and nothing else.
  for (size_t i = 0; i < plan->tenants.size(); ++i) {
    const auto edited = broker::SetTenant(path, std::string(text), plan->tenants[i].tenant.name,
                                          std::vector<broker::Setting>{{"objects", {"77"}}});
    Require(edited.ok(), "a tenant can be changed");
    const auto after = broker::ReadConfig(WriteScratch("config", *edited), gpus);
    Require(after.ok() && after->tenants.size() == plan->tenants.size(), "the file stays sound");
    for (size_t k = 0; k < plan->tenants.size(); ++k) {
      broker::TenantSettings expected = plan->tenants[k].tenant.settings;
      if (k == i) expected.limits.objects = 77;
      Require(after->tenants[k].tenant.settings == expected, "only that setting changes");
    }
  }
  return true;
}

bool Profile(std::string_view text) {
  const std::string path = WriteScratch("profile", text);
  const auto profile = rm::ReadSimProfile(path, "");
  if (!profile.ok()) return Refused(profile.status(), path);
  std::set<uint32_t> minors;
  for (const rm::SimGpu& gpu : profile->gpus) {
    uint64_t taken = gpu.reserved_bytes;
    for (const rm::SimProcess& process : gpu.processes) taken += process.memory_bytes;
    Require(minors.insert(gpu.minor).second && gpu.gpu_id != 0 && taken <= gpu.memory_bytes,
            "a GPU could exist");
  }
  Require(!minors.empty() && minors.size() <= 32, "the driver could have these GPUs");
  return true;
}

bool PcpConf(std::string_view text) {
  setenv("PCP_CONF", WriteScratch("pcp.conf", text).c_str(), 1);
  const auto found = pmda::Installation::Find();
  Require(!found.ok() || (!found->pmcd_conf.empty() && !found->pmdas_dir.empty()),
          "no path is empty");
  return found.ok();
}

std::vector<Gpu> Sample(Backend& backend) {
  Round round;
  const auto probes = backend.Discover();
  if (!probes.ok()) return {};
  for (const auto& probe : *probes) std::ranges::move(probe->Read(), back_inserter(round.devices));
  std::vector<Gpu> gpus = Merger().Merge(round);
  for (const Gpu& gpu : gpus) {
    for (const MetricInfo& info : AllMetrics()) {
      const Value& value = gpu[info.metric];
      Require(
          !value.fresh() || (value.number >= info.bounds.min && value.number <= info.bounds.max),
          "a value is within its bounds");
    }
  }
  return gpus;
}

// The input is a file's number, a place in it, and bytes that go there. An odd place also cuts
// off what follows them.
bool Linux(std::string_view input) {
  static const bool made = [] {
    for (const auto& [name, text] : kLinuxFiles) WriteScratch(name, text);
    WriteScratch("proc/7/fd/0", "");
    return symlink("/dev/dri/card0", (ScratchFolder() + "/proc/7/fd/5").c_str()) == 0;
  }();
  Require(made, "the tree can be made");
  if (input.size() < 2) return false;
  const auto& [name, sound] = kLinuxFiles[static_cast<uint8_t>(input[0]) % std::size(kLinuxFiles)];
  const size_t place = static_cast<uint8_t>(input[1]);
  std::string text(sound);
  text.replace(std::min(place / 2, text.size()), place % 2 == 0 ? input.size() - 2 : text.size(),
               input.substr(2));
  WriteScratch(name, text);
  const std::vector<Gpu> gpus = Sample(*MakeLinuxBackend(ScratchFolder()));
  WriteScratch(name, sound);

  const auto amd = std::ranges::find_if(gpus, [](const Gpu& gpu) {
    return gpu.identity.id == "0000:03:00.0" && gpu[Metric::kUtilization].number == 37;
  });
  // Only a card's uevent says which card it is.
  Require(amd != gpus.end() || name.starts_with("sys/class/drm/card0") || name.ends_with("uevent"),
          "a bad file costs no other card its values");
  if (amd == gpus.end() || amd->processes.size() != 1) return false;
  const ProcessInfo& process = amd->processes[0].info;
  Require(process.name.size() <= 256 && process.command.size() <= 4096 &&
              (process.container_id.empty() || process.container_id.size() == 64) &&
              (process.pod_id.empty() || process.pod_id.size() == 36),
          "a process is described within bounds");
  return gpus.size() == 3 && amd->identity.name == "Radeon Fuzz" && process.user == "alice" &&
         !process.container_id.empty() && !process.pod_id.empty();
}

bool PodList(std::string_view reply) {
  const auto claims = ClaimsInPodList(ScratchFolder(), std::string(reply));
  if (!claims.ok()) return false;
  const std::vector<Gpu> gpus =
      Merger().Merge({.devices = {{.identity = {"0000:01:00.0", "GPU-1"}}, {.claims = *claims}}});
  Require(gpus.size() == 1, "no claim makes a GPU");
  const std::vector<Allocation> held = gpus[0].allocations.value_or(std::vector<Allocation>());
  Require(held.size() <= claims->size() && std::ranges::count(held, 0U, &Allocation::units) == 0,
          "an allocation comes from a claim, and has a size");
  return !held.empty();
}

// The input is a file's number, and what it holds.
bool Workloads(std::string_view input) {
  const std::string id(64, 'a');
  const std::string job = "/system.slice/slurmstepd.scope/sEKNKTV3WPV500/step_0";
  const std::pair<std::string, std::string> files[] = {
      {"proc/8/cgroup", "0::" + job + "/user/task_0/libpod-" + id},
      {"proc/8/environ", "SLURM_JOB_GPUS=0,1"},
      {"proc/9/cmdline", "slurmstepd: [7.0]"},
      {"sys/fs/cgroup" + job + "/slurm/cgroup.procs", "9"},
      {"sys/fs/cgroup" + job + "/user/task_0/cgroup.procs", "8"},
      {"run/containerd/io.containerd.runtime.v2.task/k8s.io/" + id + "/config.json", ""},
      {"run/containers/storage/overlay-containers/" + id + "/userdata/config.json", ""},
      {"var/lib/docker/containers/" + id + "/config.v2.json", ""},
      {"var/lib/containers/storage/overlay-containers/containers.json", ""}};
  if (input.empty()) return false;
  const size_t chosen = static_cast<uint8_t>(input[0]) % std::size(files);
  for (size_t i = 0; i < std::size(files); ++i) {
    WriteScratch("node/" + files[i].first, i == chosen ? input.substr(1) : files[i].second);
  }
  const std::string root = ScratchFolder() + "/node";
  const Workload workload = MakeProcessLookup(root)(8).workload;
  Require(workload.pod.size() <= 256 && workload.container.size() <= 256, "names are bounded");
  const auto claims = ListSlurmClaims(Directory(root));
  Require(claims.ok() && claims->size() <= 1024, "a job's GPUs are bounded");
  return workload.job == "7" && !claims->empty();
}

bool Mac(std::string_view text) {
  auto dump = darwin::ParseIoreg(text);
  if (!dump.ok()) return false;
  darwin::InstallFakeMac({*std::move(dump), 1 << 30});
  const bool found = !Sample(*MakeIoKitBackend(darwin::FakeLibraries())).empty();
  Require(darwin::CountFakeObjects().live() == 0, "every object is released");
  return found;
}

uint16_t StartServer() {
  auto server = HttpServer::Listen({"127.0.0.1", 0});
  Require(server.ok(), "the server listens");
  const uint16_t port = ParseListenAddress((*server)->address())->port;
  std::thread([owned = *std::move(server)] {
    owned->Run([](std::string_view) { return HttpReply{.body = "ok"}; }).IgnoreError();
  }).detach();
  return port;
}

bool Http(std::string_view request) {
  static const uint16_t port = StartServer();
  const sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const Descriptor client(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0) {
    Require(errno == EINTR, "the server takes connections");
    return false;
  }
  send(client.get(), request.data(), request.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  shutdown(client.get(), SHUT_WR);
  std::string answer;
  std::array<char, 4096> piece;
  while (const ssize_t size = recv(client.get(), piece.data(), piece.size(), 0)) {
    if (size < 0 && errno != EINTR) break;
    if (size > 0) answer.append(piece.data(), static_cast<size_t>(size));
  }
  Require(answer.empty() || answer.starts_with("HTTP/1.1 200") ||
              answer.starts_with("HTTP/1.1 4") ||
              answer.starts_with("HTTP/1.1 501"),  // For an unknown Transfer-Encoding.
          "a request is served, or refused as the client's fault");
  return answer.starts_with("HTTP/1.1 200");
}

bool FirecrackerConfig(std::string_view text) {
  const absl::StatusOr<std::string> edited = vmm::WithWindow(text);
  if (!edited.ok()) return false;
  Require(edited->find(vmm::kWindowPath) != std::string::npos && vmm::WithWindow(*edited).ok(),
          "the result has the window, and is a configuration");
  return true;
}

constexpr Parser kParsers[] = {
    {'c', Config},  {'f', FirecrackerConfig}, {'h', Http},    {'l', Linux},    {'m', Mac},
    {'p', Profile}, {'v', PcpConf},           {'k', PodList}, {'w', Workloads}};

}  // namespace
}  // namespace gpukit::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return gpukit::fuzz::RunOne(gpukit::fuzz::kParsers, data, size);
}
