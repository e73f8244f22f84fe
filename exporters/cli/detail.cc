#include "exporters/cli/detail.h"

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "exporters/cli/grid.h"
#include "exporters/common/format.h"
#include "platform/text.h"
#include "policy/catalog.h"
#include "policy/health.h"
#include "policy/owners.h"

namespace gpukit {
namespace {

class Page {
 public:
  Page(int width, bool color) : width_(width), color_(color) {}

  void Title(std::string_view text) {
    out_ += Paint(Truncate(Printable(text), width_), Style::kHeading, color_) + "\n";
  }

  // Leaves out what is unknown.
  void Fact(std::string_view label, std::string_view text) {
    if (text.empty()) return;
    // An id or a path has no spaces to break at, and is of no use when cut.
    std::string line = Printable(text);
    const int room = width_ - kLabelWidth;
    if (line.find(' ') == std::string::npos &&
        static_cast<int>(line.size()) == DisplayWidth(line)) {
      for (size_t at = room; at < line.size(); at += room + 1) line.insert(at, " ");
    }
    out_ += Wrap(Label(label), line, kLabelWidth, width_);
  }

  void Reading(std::string_view label, const Value& value, Unit unit) {
    const std::string shown = value.fresh() ? HumanValue(value.number, unit) : "-";
    const std::string lead = absl::StrFormat("%s%10s  ", Label(label), shown);
    std::string lines = Wrap(lead, Printable(Provenance(value)), DisplayWidth(lead), width_);
    lines.pop_back();
    out_ += Paint(lines, value.fresh() ? Style::kPlain : Style::kDim, color_) + "\n";
  }

  std::string Take() { return std::move(out_); }

 private:
  static constexpr int kLabelWidth = 20;

  static std::string Label(std::string_view label) {
    const std::string text = "  " + Truncate(Printable(label), kLabelWidth - 3);
    return text + std::string(kLabelWidth - DisplayWidth(text), ' ');
  }

  int width_;
  bool color_;
  std::string out_;
};

std::string Bytes(std::optional<uint64_t> bytes) {
  return bytes ? HumanBytes(static_cast<double>(*bytes)) : "-";
}

void AddIdentity(const Gpu& gpu, Page& page) {
  const Identity& identity = gpu.identity;
  page.Fact("Id", identity.id);
  page.Fact("UUID", identity.uuid);
  page.Fact("Vendor", identity.vendor);
  page.Fact("Driver", identity.driver);
  page.Fact("State", Name(gpu.state));
  const Health health = HealthOf(gpu);
  page.Fact("Health",
            absl::StrCat(Name(health.state), health.reasons.empty() ? "" : ": ", Summary(health)));
  for (const auto& [key, text] : identity.properties) page.Fact(key, text);
  if (gpu.throttle_reasons) {
    page.Fact("Throttled by", gpu.throttle_reasons->empty()
                                  ? "nothing"
                                  : absl::StrJoin(*gpu.throttle_reasons, ", "));
  }
  for (const Partition& partition : gpu.partitions) {
    page.Fact("Partition " + partition.id,
              absl::StrCat(partition.name, " ", Bytes(partition.memory_used_bytes), " / ",
                           Bytes(partition.memory_total_bytes), " ", partition.uuid));
  }
}

void AddProcess(const Process& process, Page& page) {
  const ProcessInfo& info = process.info;
  page.Fact(absl::StrCat("Process ", info.pid),
            absl::StrCat(info.name.empty() ? "-" : info.name, " (", Name(process.source), ")"));
  page.Fact("  Command", info.command);
  page.Fact("  User", UserOf(info));
  page.Fact("  Slurm job", info.workload.job);
  page.Fact("  Namespace", info.workload.pod_namespace);
  page.Fact("  Pod", info.workload.pod);
  page.Fact("  Pod id", info.pod_id);
  page.Fact("  Container", info.workload.container);
  page.Fact("  Container id", info.container_id);
  if (info.container_id.empty()) page.Fact("  Cgroup", info.cgroup);
  page.Fact("  Partition", process.partition);
  page.Fact("  Memory", Bytes(process.memory_bytes));
  if (process.shared_memory_bytes) page.Fact("  Shared memory", Bytes(process.shared_memory_bytes));
  page.Fact("  Engines", absl::StrJoin(process.engines, ", ", [](std::string* out, const auto& e) {
              absl::StrAppend(out, e.first, " ", HumanValue(e.second, Unit::kPercent));
            }));
}

void AddAllocation(const Gpu& gpu, const Allocation& held, Page& page) {
  page.Fact("Allocated to", absl::StrCat(NameOf(held.workload),
                                         IsIdle(gpu, held).value_or(false) ? " (idle)" : ""));
  page.Fact("  Container", held.workload.container);
  page.Fact("  User", UserOf(held));
  page.Fact("  Resource", absl::StrCat(held.units, " ", held.resource));
  page.Fact("  Partition", held.partition);
}

}  // namespace

std::string GpuDetail(const Gpu& gpu, const Fields& fields, int width, bool color) {
  Page page(width, color);
  page.Title(absl::StrCat("GPU ", gpu.index, ": ", gpu.identity.name));
  AddIdentity(gpu, page);
  for (const Metric metric : fields.metrics()) {
    const MetricInfo& info = Info(metric);
    page.Reading(info.label, gpu[metric], info.unit);
    if (metric == Metric::kUtilization) {
      for (const auto& [name, value] : gpu.engines) page.Reading("  " + name, value, info.unit);
    }
    for (const Sensor& sensor : gpu.sensors) {
      if (sensor.metric == metric) page.Reading("  " + sensor.name, sensor.value, info.unit);
    }
  }
  if (fields.Has(Attribute::kProcesses)) {
    if (gpu.allocations) {
      for (const Allocation& held : *gpu.allocations) AddAllocation(gpu, held, page);
    }
    page.Fact("Processes", gpu.processes_reason);
    for (const Process& process : gpu.processes) AddProcess(process, page);
  }
  return page.Take();
}

}  // namespace gpukit
