#include "hal/rm/sim/profile.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "hal/pci.h"
#include "hal/rm/sim/profile.pb.h"
#include "platform/textproto/textproto.h"

namespace gpukit::rm {
namespace {

constexpr int kMaxGpus = 32;            // NV_MAX_DEVICES.
constexpr uint32_t kMaxMinor = 247;     // The minors above belong to nvidiactl and its kin.
constexpr uint32_t kMaxMib = 1U << 21;  // The driver reports KiB in 32 bits.
constexpr size_t kMaxNameBytes = 63;
constexpr int kMaxProcesses = 900;  // The driver lists 950 at most.
constexpr uint32_t kMaxErrno = 4095;

// A field of the message being checked, and what is wrong with it.
struct Problem {
  std::string_view field;
  std::string text;
};

uint64_t Mib(uint32_t count) { return uint64_t{count} << 20; }

// As gpuGenerate32BitId does.
uint32_t GpuId(const SimGpu& gpu) {
  return (gpu.pci_domain << 16) | (gpu.pci_bus << 8) | gpu.pci_slot;
}

std::optional<std::string> ParseUuid(std::string_view text) {
  constexpr std::string_view kShape = "gpu-########-####-####-####-############";
  const std::string lower = absl::AsciiStrToLower(text);
  const bool fits = std::ranges::equal(lower, kShape, [](char got, char want) {
    return want == '#' ? absl::ascii_isxdigit(got) : got == want;
  });
  return fits ? std::optional("GPU" + lower.substr(3)) : std::nullopt;
}

bool SetPciAddress(std::string_view text, SimGpu& gpu) {
  const std::optional<std::string> address = ParsePciAddress(text);
  if (!address) return false;
  const std::vector<std::string_view> parts = absl::StrSplit(*address, absl::ByAnyChar(":."));
  if (!absl::SimpleHexAtoi(parts[0], &gpu.pci_domain) ||
      !absl::SimpleHexAtoi(parts[1], &gpu.pci_bus) ||
      !absl::SimpleHexAtoi(parts[2], &gpu.pci_slot)) {
    return false;
  }
  gpu.gpu_id = GpuId(gpu);
  return parts[3] == "0" && gpu.pci_domain < 0xffff && gpu.gpu_id != 0;
}

std::optional<Problem> SetIdentity(const sim::Gpu& in, SimGpu& gpu) {
  if (in.has_name()) gpu.name = in.name();
  if (gpu.name.empty() || gpu.name.size() > kMaxNameBytes ||
      !std::ranges::all_of(gpu.name, absl::ascii_isprint)) {
    return Problem{"name", "a name has 1 to 63 printable ASCII characters"};
  }
  if (in.has_uuid()) {
    const std::optional<std::string> uuid = ParseUuid(in.uuid());
    if (!uuid) return Problem{"uuid", "a uuid looks like " + gpu.uuid};
    gpu.uuid = *uuid;
  }
  if (in.has_pci_address() && !SetPciAddress(in.pci_address(), gpu)) {
    return Problem{"pci_address", "a GPU's pci_address looks like 0000:01:00.0"};
  }
  return std::nullopt;
}

std::optional<Problem> SetValues(const sim::Gpu& in, SimGpu& gpu) {
  auto memory_mib = static_cast<uint32_t>(gpu.memory_bytes >> 20);
  uint32_t reserved_mib = 0;
  const struct {
    std::string_view name;
    bool given;
    uint32_t value, least, most;
    uint32_t& out;
  } numbers[] = {
      {"minor", in.has_minor(), in.minor(), 0, kMaxMinor, gpu.minor},
      {"device_instance", in.has_device_instance(), in.device_instance(), 0, kMaxGpus - 1,
       gpu.device_instance},
      {"pci_device_id", in.has_pci_device_id(), in.pci_device_id(), 0, 0xffff, gpu.pci_device_id},
      {"architecture", in.has_architecture(), in.architecture(), 0, UINT32_MAX, gpu.architecture},
      {"implementation", in.has_implementation(), in.implementation(), 0, UINT32_MAX,
       gpu.implementation},
      {"memory_mib", in.has_memory_mib(), in.memory_mib(), 1, kMaxMib, memory_mib},
      {"reserved_memory_mib", true, in.reserved_memory_mib(), 0, kMaxMib, reserved_mib},
      {"pcie_generation", in.has_pcie_generation(), in.pcie_generation(), 1, 6,
       gpu.pcie_generation},
      {"pcie_width", in.has_pcie_width(), in.pcie_width(), 1, 32, gpu.pcie_width},
  };
  for (const auto& number : numbers) {
    if (!number.given) continue;
    if (number.value < number.least || number.value > number.most) {
      return Problem{number.name, absl::StrCat(number.name, " must be from ", number.least, " to ",
                                               number.most)};
    }
    number.out = number.value;
  }
  if (reserved_mib >= memory_mib) {
    return Problem{"reserved_memory_mib", "reserved_memory_mib must be less than memory_mib"};
  }
  gpu.memory_bytes = Mib(memory_mib);
  gpu.reserved_bytes = Mib(reserved_mib);
  if (in.has_temperature_celsius()) gpu.temperature_celsius = in.temperature_celsius();
  if (in.has_memory_temperature_celsius()) {
    gpu.memory_temperature_celsius = in.memory_temperature_celsius();
  }
  return std::nullopt;
}

std::optional<Problem> FindClash(const SimGpu& gpu, const std::vector<SimGpu>& earlier) {
  for (size_t i = 0; i < earlier.size(); ++i) {
    const std::pair<std::string_view, bool> same[] = {
        {"minor", gpu.minor == earlier[i].minor},
        {"device_instance", gpu.device_instance == earlier[i].device_instance},
        {"pci_address", gpu.gpu_id == earlier[i].gpu_id},
        {"uuid", gpu.uuid == earlier[i].uuid},
    };
    for (const auto& [field, clash] : same) {
      if (clash) return Problem{field, absl::StrCat("GPU ", i, " has the same ", field)};
    }
  }
  return std::nullopt;
}

std::optional<Problem> AddProcess(const sim::Process& in, SimGpu& gpu) {
  if (in.pid() == 0) return Problem{"pid", "a process needs a pid"};
  if (gpu.processes.size() == kMaxProcesses) {
    return Problem{"pid", absl::StrCat("a GPU has ", kMaxProcesses, " processes at most")};
  }
  gpu.processes.push_back({in.pid(), Mib(in.memory_mib())});
  uint64_t taken = gpu.reserved_bytes;
  for (const SimProcess& process : gpu.processes) taken += process.memory_bytes;
  if (taken > gpu.memory_bytes) {
    return Problem{"memory_mib", "the processes hold more memory than the GPU has"};
  }
  return std::nullopt;
}

std::optional<Problem> AddFault(const sim::Fault& in, const Abi& abi, std::optional<uint32_t> gpu,
                                std::vector<SimFault>& faults) {
  SimFault fault = {.gpu = gpu, .after = in.after()};
  if (in.has_times()) fault.times = in.times();
  const std::string name = absl::AsciiStrToUpper(in.call());
  if (const Call* call = abi.Find(name)) {
    fault.kind = call->kind;
    fault.number = call->number;
  } else if (name.starts_with("0X") && absl::SimpleHexAtoi(name, &fault.number)) {
    fault.kind = CallKind::kControl;
  } else if (name != "OPEN") {
    return Problem{"call", absl::StrCat("'", in.call(), "' is not 'open', a control's number ",
                                        "(0x...) or a call in the table of ", abi.version())};
  }
  using enum SimFault::Effect;
  if (in.status() != 0) {
    if (!fault.kind) return Problem{"status", "open has no status; use error"};
    fault.effect = kStatus;
    fault.value = in.status();
  } else if (in.error() != 0) {
    if (in.error() > kMaxErrno) return Problem{"error", "error is an errno, such as 5 for EIO"};
    fault.effect = kError;
    fault.value = in.error();
  } else if (in.stall_ms() != 0) {
    fault.effect = kStall;
    fault.value = in.stall_ms();
  } else if (in.crash()) {
    fault.effect = kCrash;
  } else {
    return Problem{"", "a fault needs one of status, error, stall_ms and crash"};
  }
  faults.push_back(fault);
  return std::nullopt;
}

std::optional<std::string> AddLink(uint32_t from, uint32_t to, std::vector<SimGpu>& gpus) {
  constexpr size_t kMaxLinks = 18;
  if (to == from || to >= gpus.size()) return "nvlink_to is the index of another GPU, from 0";
  gpus[from].nvlinks.push_back(to);
  gpus[to].nvlinks.push_back(from);
  if (std::max(gpus[from].nvlinks.size(), gpus[to].nvlinks.size()) <= kMaxLinks)
    return std::nullopt;
  return absl::StrCat("a GPU has ", kMaxLinks, " links at most");
}

absl::Status AddGpu(const TextProto& file, const sim::Gpu& in, const Abi& abi,
                    SimProfile& profile) {
  const int index = static_cast<int>(profile.gpus.size());
  const TextProto::Step here = {"gpu", index};
  if (index == kMaxGpus) return file.Error({here}, "the driver takes 32 GPUs at most");
  SimGpu gpu = SimGpu::Default(index);
  std::optional<Problem> problem = SetIdentity(in, gpu);
  if (!problem) problem = SetValues(in, gpu);
  if (!problem) problem = FindClash(gpu, profile.gpus);
  if (problem) return file.Error({here, {problem->field}}, problem->text);
  for (int i = 0; i < in.process_size(); ++i) {
    problem = AddProcess(in.process(i), gpu);
    if (problem) return file.Error({here, {"process", i}, {problem->field}}, problem->text);
  }
  for (int i = 0; i < in.fault_size(); ++i) {
    problem = AddFault(in.fault(i), abi, index, profile.faults);
    if (problem) return file.Error({here, {"fault", i}, {problem->field}}, problem->text);
  }
  profile.gpus.push_back(std::move(gpu));
  return absl::OkStatus();
}

}  // namespace

SimGpu SimGpu::Default(uint32_t index) {
  SimGpu gpu = {
      .uuid = absl::StrFormat("GPU-%08x-9abc-4def-8012-3456789abcde", 0x12345678 + index),
      .minor = index,
      .device_instance = index,
      .pci_bus = index + 1,
  };
  gpu.gpu_id = GpuId(gpu);
  return gpu;
}

absl::StatusOr<SimProfile> ReadSimProfile(const std::string& path, const std::string& version,
                                          const ReplyReader& read_replies) {
  SimProfile profile;
  if (!version.empty()) profile.driver_version = version;
  if (path.empty()) return profile;

  sim::Profile in;
  const absl::StatusOr<TextProto> file = TextProto::Read(path, in);
  if (!file.ok()) return file.status();
  if (in.has_trace()) {
    if (!read_replies) return file->Error({{"trace"}}, "this command cannot read traces");
    const std::string folder =
        in.trace().starts_with('/') ? "" : path.substr(0, path.rfind('/') + 1);
    absl::StatusOr<Recording> recording = read_replies(folder + in.trace());
    if (!recording.ok()) return file->Error({{"trace"}}, recording.status().message());
    profile.replies = std::move(recording->replies);
    if (version.empty() && Abi::ForVersion(recording->driver_version).ok()) {
      profile.driver_version = recording->driver_version;
    }
  }
  if (version.empty() && in.has_driver_version()) profile.driver_version = in.driver_version();
  const absl::StatusOr<const Abi*> abi = Abi::ForVersion(profile.driver_version);
  if (!abi.ok()) {
    return version.empty() ? file->Error({{"driver_version"}}, abi.status().message())
                           : abi.status();
  }
  if (in.has_system_memory_mib()) profile.system_memory_bytes = Mib(in.system_memory_mib());
  if (in.gpu_size() > 0) profile.gpus.clear();
  for (const sim::Gpu& gpu : in.gpu()) {
    if (absl::Status status = AddGpu(*file, gpu, **abi, profile); !status.ok()) return status;
  }
  for (int i = 0; i < in.gpu_size(); ++i) {
    for (int link = 0; link < in.gpu(i).nvlink_to_size(); ++link) {
      if (const auto problem = AddLink(i, in.gpu(i).nvlink_to(link), profile.gpus)) {
        return file->Error({{"gpu", i}, {"nvlink_to", link}}, *problem);
      }
    }
  }
  for (int i = 0; i < in.fault_size(); ++i) {
    if (const auto problem = AddFault(in.fault(i), **abi, std::nullopt, profile.faults)) {
      return file->Error({{"fault", i}, {problem->field}}, problem->text);
    }
  }
  return profile;
}

}  // namespace gpukit::rm
