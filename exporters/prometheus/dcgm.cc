#include "exporters/prometheus/dcgm.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace gpukit {
namespace {

using Type = Exposition::Type;

// From the catalog's unit to DCGM's.
struct Conversion {
  double scale;
  int decimals;
};
constexpr Conversion kSame = {1, 6};
constexpr Conversion kRatio = {0.01, 8};
constexpr Conversion kMilli = {1000, 0};
constexpr Conversion kMebibytes = {1.0 / (1 << 20), 0};

struct Row {
  std::string_view name;
  Metric metric;
  std::string_view help;
  Conversion conversion = kSame;
  Type type = Type::kGauge;
  std::string_view sensor;  // The detail of `metric` that is meant, if it is one.
};

// The names, types and units are those of dcgm-exporter's etc/default-counters.csv.
constexpr Row kRows[] = {
    {"DCGM_FI_DEV_SM_CLOCK", Metric::kCoreClock, "The multiprocessors' clock, in MHz", kSame,
     Type::kGauge, "sm"},
    {"DCGM_FI_DEV_MEM_CLOCK", Metric::kMemoryClock, "The memory's clock, in MHz"},
    {"DCGM_FI_DEV_MEMORY_TEMP", Metric::kMemoryTemperature, "The memory's temperature, in Celsius"},
    {"DCGM_FI_DEV_GPU_TEMP", Metric::kTemperature, "The GPU's temperature, in Celsius"},
    {"DCGM_FI_DEV_POWER_USAGE", Metric::kPower, "Power drawn, in watts"},
    {"DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION", Metric::kEnergy, "Energy used, in millijoules", kMilli,
     Type::kCounter},
    {"DCGM_FI_DEV_PCIE_REPLAY_COUNTER", Metric::kPcieReplays, "PCIe packets that were sent again",
     kSame, Type::kCounter},
    {"DCGM_FI_DEV_GPU_UTIL", Metric::kUtilization, "Percent of time in which the GPU was busy"},
    {"DCGM_FI_DEV_MEM_COPY_UTIL", Metric::kMemoryUtilization,
     "Percent of time in which the memory controller was busy"},
    {"DCGM_FI_DEV_ENC_UTIL", Metric::kEncoderUtilization,
     "Percent of time in which the video encoder was busy"},
    {"DCGM_FI_DEV_DEC_UTIL", Metric::kDecoderUtilization,
     "Percent of time in which the video decoder was busy"},
    {"DCGM_FI_DEV_XID_ERRORS", Metric::kLastXid, "The code of the latest Xid error; 0 for none"},
    {"DCGM_FI_DEV_FB_FREE", Metric::kMemoryFree, "Free memory, in MiB", kMebibytes},
    {"DCGM_FI_DEV_FB_USED", Metric::kMemoryUsed, "Memory in use, in MiB", kMebibytes},
    {"DCGM_FI_DEV_FB_RESERVED", Metric::kMemoryReserved, "Memory that the driver keeps, in MiB",
     kMebibytes},
    {"DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS", Metric::kRemappedRows,
     "Rows of memory replaced after uncorrected errors", kSame, Type::kCounter, "uncorrected"},
    {"DCGM_FI_DEV_CORRECTABLE_REMAPPED_ROWS", Metric::kRemappedRows,
     "Rows of memory replaced after corrected errors", kSame, Type::kCounter, "corrected"},
    {"DCGM_FI_DEV_ROW_REMAP_FAILURE", Metric::kRepairFailed,
     "1 if bad memory could not be replaced, else 0"},
    {"DCGM_FI_PROF_GR_ENGINE_ACTIVE", Metric::kUtilization,
     "Share of time in which the GPU was busy", kRatio},
    {"DCGM_FI_PROF_PIPE_TENSOR_ACTIVE", Metric::kTensorActivity,
     "Share of time in which the tensor cores were busy", kRatio},
    {"DCGM_FI_PROF_DRAM_ACTIVE", Metric::kMemoryBandwidth,
     "Share of the memory's bandwidth that was used", kRatio},
    {"DCGM_FI_PROF_PCIE_TX_BYTES", Metric::kPcieTransmit,
     "Traffic from the GPU over PCIe, in bytes a second"},
    {"DCGM_FI_PROF_PCIE_RX_BYTES", Metric::kPcieReceive,
     "Traffic to the GPU over PCIe, in bytes a second"},
};

std::optional<double> IfFresh(const Value& value) {
  return value.fresh() ? std::optional(value.number) : std::nullopt;
}

std::optional<double> Detail(const Gpu& gpu, Metric metric, std::string_view name) {
  for (const Sensor& sensor : gpu.sensors) {
    if (sensor.metric == metric && sensor.name == name) return IfFresh(sensor.value);
  }
  return std::nullopt;
}

std::optional<double> OfGpu(const Row& row, const Gpu& gpu) {
  if (!row.sensor.empty()) {
    const std::optional<double> detail = Detail(gpu, row.metric, row.sensor);
    // Other vendors' multiprocessors run at the core's clock.
    if (detail || row.metric != Metric::kCoreClock) return detail;
  }
  if (row.metric == Metric::kLastXid && IfFresh(gpu[Metric::kXidErrors]) == 0) return 0;
  return IfFresh(OwnOrUnified(gpu, row.metric));
}

std::optional<double> OfInstance(const Row& row, const Gpu& gpu, const Partition& partition) {
  const std::optional<uint64_t>& used = partition.memory_used_bytes;
  const std::optional<uint64_t>& total = partition.memory_total_bytes;
  if (row.metric == Metric::kMemoryUsed && used) return static_cast<double>(*used);
  if (row.metric == Metric::kMemoryFree && used && total && *total >= *used) {
    return static_cast<double>(*total - *used);
  }
  const bool profiled =
      row.metric == Metric::kTensorActivity || row.metric == Metric::kMemoryBandwidth;
  return profiled ? Detail(gpu, row.metric, partition.id) : std::nullopt;
}

// NVML's spelling: "00000000:0A:00.0" for "0000:0a:00.0". Empty for another kind of id.
std::string BusId(const std::string& id) {
  constexpr size_t kDomainDigits = 8;
  const size_t digits = id.find(':');
  if (digits > kDomainDigits || id.size() != digits + std::string_view(":00:00.0").size())
    return "";
  return std::string(kDomainDigits - digits, '0') + absl::AsciiStrToUpper(id);
}

Labels GpuLabels(const Snapshot& snapshot, const Gpu& gpu) {
  const Identity& identity = gpu.identity;
  const auto version = identity.properties.find("driver_version");
  // Dashboards tell GPUs apart by UUID, so each needs one. The exporter's releases say "Hostname",
  // and its later source "hostname".
  return Labels()
      .With("gpu", absl::StrCat(gpu.index))
      .With("UUID", identity.uuid.empty() ? identity.id : identity.uuid)
      .With("pci_bus_id", BusId(identity.id))
      .With("device", absl::StrCat(identity.vendor, gpu.index))
      .With("modelName", identity.name)
      .With("Hostname", snapshot.host)
      .With("hostname", snapshot.host)
      .With("DCGM_FI_DRIVER_VERSION", version == identity.properties.end() ? "" : version->second);
}

// A series is put down to a workload only if no other has a share in it. `instance` is null for
// the whole GPU.
Labels WithHolder(const Labels& labels, const Gpu& gpu, const Partition* instance) {
  if (!gpu.allocations) return labels;
  std::set<Workload> holders;
  for (const Allocation& held : *gpu.allocations) {
    const auto partition = std::ranges::find(gpu.partitions, held.partition, &Partition::id);
    if (partition == gpu.partitions.end() ||
        (instance != nullptr && partition->gpu_instance == instance->gpu_instance)) {
      holders.insert(held.workload);
    }
  }
  if (holders.size() != 1) return labels;
  const Workload& holder = *holders.begin();
  return labels.With("container", holder.container)
      .With("namespace", holder.pod_namespace)
      .With("pod", holder.pod)
      .With("hpc_job", holder.job);
}

// "1g.10gb" from "NVIDIA A100 MIG 1g.10gb", and from a compute instance's "... MIG 1c.1g.10gb".
std::string_view Profile(std::string_view name) {
  name.remove_prefix(name.rfind(' ') + 1);
  const size_t compute = name.find("c.");
  return compute == std::string_view::npos ? name : name.substr(compute + 2);
}

bool Add(Exposition& out, const Row& row, const Labels& labels, std::optional<double> number) {
  if (!number) return false;
  const auto [scale, decimals] = row.conversion;
  const double scaled = scale < 1 && decimals == 0 ? std::floor(*number * scale) : *number * scale;
  const bool xid = row.metric == Metric::kLastXid;
  out.Add(row.type, row.name, row.help,
          xid ? labels.With("err_code", absl::StrCat(scaled)) : labels, scaled, decimals);
  return true;
}

}  // namespace

void AddDcgmSeries(Exposition& out, const Snapshot& snapshot, const Fields& fields) {
  for (const Gpu& gpu : snapshot.gpus) {
    const Labels bare = GpuLabels(snapshot, gpu);
    const Labels whole = WithHolder(bare, gpu, nullptr);
    std::vector<std::pair<const Partition*, Labels>> instances;
    for (const Partition& partition : gpu.partitions) {
      if (!partition.gpu_instance) continue;
      const Labels own = bare.With("GPU_I_PROFILE", Profile(partition.name))
                             .With("GPU_I_ID", absl::StrCat(*partition.gpu_instance));
      instances.emplace_back(&partition, WithHolder(own, gpu, &partition));
    }
    for (const Row& row : kRows) {
      if (!fields.Has(row.metric)) continue;
      // The whole stands only where no part does, so that a sum counts nothing twice.
      bool by_instance = false;
      for (const auto& [partition, labels] : instances) {
        by_instance |= Add(out, row, labels, OfInstance(row, gpu, *partition));
      }
      if (!by_instance) Add(out, row, whole, OfGpu(row, gpu));
    }
  }
}

}  // namespace gpukit
