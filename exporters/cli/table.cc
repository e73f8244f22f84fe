#include "exporters/cli/table.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "exporters/cli/detail.h"
#include "exporters/cli/grid.h"
#include "exporters/common/format.h"
#include "exporters/common/tenants.h"
#include "platform/text.h"
#include "policy/catalog.h"
#include "policy/owners.h"

namespace gpukit {
namespace {

using Cell = Grid::Cell;
constexpr bool kRight = true;

Cell ValueCell(const Gpu& gpu, Metric metric) {
  const Value& value = gpu[metric];
  if (!value.fresh()) return {};
  const Unit unit = Info(metric).unit;
  Cell cell = {HumanValue(value.number, unit)};
  if (unit == Unit::kCelsius && value.number >= 80) {
    cell.style = value.number >= 95 ? Style::kAlarm : Style::kWarning;
  } else if (metric == Metric::kUtilization && value.number >= 0.5) {
    cell.style = Style::kGood;
  }
  return cell;
}

std::optional<double> Known(const Value& value) {
  return value.fresh() ? std::optional(value.number) : std::nullopt;
}

// "36/289 W", in the unit of the whole.
Cell ShareCell(std::optional<double> part, std::optional<double> whole, Unit unit) {
  if (!whole) return {part ? HumanValue(*part, unit) : ""};
  const std::string whole_text = HumanValue(*whole, unit);
  if (!part) return {"-/" + whole_text};
  std::string part_text = HumanValue(*part, unit);
  const std::string suffix = whole_text.substr(whole_text.find(' '));
  if (part_text.ends_with(suffix)) {
    part_text.resize(part_text.size() - suffix.size());
  } else if (suffix == " GiB" && *part >= 0.05 * (1 << 30)) {
    part_text = FormatNumber(*part / (1 << 30), 1);
  }
  return {absl::StrCat(part_text, "/", whole_text),
          unit == Unit::kBytes && *part >= 0.95 * *whole ? Style::kWarning : Style::kPlain};
}

Cell MemoryCell(const Gpu& gpu) {
  const auto [used, total, shared] = UsableMemoryOf(gpu);
  if (!shared) return ShareCell(used, total, Unit::kBytes);
  if (!gpu.identity.unified_memory) return {};
  Cell cell =
      ShareCell(used, gpu[Metric::kMemoryTotal].fresh() ? total : std::nullopt, Unit::kBytes);
  cell.text += " shared";
  return cell;
}

Style StyleOf(Health::State state) {
  constexpr Style kStyles[] = {Style::kGood, Style::kWarning, Style::kWarning, Style::kAlarm};
  return kStyles[static_cast<size_t>(state)];
}

Grid Overview(const Snapshot& snapshot) {
  Grid grid({{"GPU", kRight},
             {"NAME", !kRight, 12},
             {"UTIL", kRight},
             {"MEMORY", kRight},
             {"TEMP", kRight},
             {"POWER", kRight},
             {"CLOCK", kRight},
             {"FAN", kRight}});
  for (const Gpu& gpu : snapshot.gpus) {
    // A fan at rest may still have a setting.
    const Value& rpm = gpu[Metric::kFanRpm];
    const bool has_percent = gpu[Metric::kFanPercent].fresh() && !(rpm.fresh() && rpm.number == 0);
    grid.AddRow(
        {{absl::StrCat(gpu.index)},
         {gpu.identity.name, gpu.state == DeviceState::kActive ? Style::kPlain : Style::kDim},
         ValueCell(gpu, Metric::kUtilization),
         MemoryCell(gpu),
         ValueCell(gpu, Metric::kTemperature),
         ShareCell(Known(gpu[Metric::kPower]), Known(gpu[Metric::kPowerLimit]), Unit::kWatts),
         ValueCell(gpu, Metric::kCoreClock),
         ValueCell(gpu, has_percent ? Metric::kFanPercent : Metric::kFanRpm)});
    for (const Partition& partition : gpu.partitions) {
      const auto activity = std::ranges::find_if(gpu.sensors, [&](const Sensor& sensor) {
        return sensor.metric == Metric::kSmActivity && sensor.name == partition.id &&
               sensor.value.fresh();
      });
      grid.AddRow(
          {{absl::StrCat(gpu.index, ":", partition.id)},
           {partition.name},
           {activity == gpu.sensors.end() ? ""
                                          : HumanValue(activity->value.number, Unit::kPercent)},
           ShareCell(partition.memory_used_bytes, partition.memory_total_bytes, Unit::kBytes),
           {},
           {},
           {},
           {}});
    }
  }
  return grid;
}

Grid ChosenColumns(const Snapshot& snapshot, const Fields& fields) {
  std::vector<Field> chosen = fields.WithIdentity({Attribute::kIndex, Attribute::kName});
  std::erase(chosen, Field(Attribute::kProcesses));
  std::vector<Grid::Column> columns;
  for (const Field field : chosen) {
    if (const auto* metric = std::get_if<Metric>(&field)) {
      columns.push_back({absl::AsciiStrToUpper(Info(*metric).label), kRight});
    } else if (field == Field(Attribute::kIndex)) {
      columns.push_back({"GPU", kRight});
    } else {
      columns.push_back({absl::AsciiStrToUpper(Name(field)), !kRight, 40});
    }
  }
  Grid grid(std::move(columns));
  for (const Gpu& gpu : snapshot.gpus) {
    std::vector<Cell> cells;
    for (const Field field : chosen) {
      const auto* metric = std::get_if<Metric>(&field);
      cells.push_back(metric != nullptr
                          ? ValueCell(gpu, *metric)
                          : Cell{AttributeText(std::get<Attribute>(field), snapshot, gpu)});
    }
    grid.AddRow(std::move(cells));
  }
  return grid;
}

std::vector<Cell> ProcessRow(const Gpu& gpu, const Process& process, bool workloads) {
  const ProcessInfo& info = process.info;
  std::string memory;
  if (process.memory_bytes) memory = HumanBytes(static_cast<double>(*process.memory_bytes));
  if (process.shared_memory_bytes > process.memory_bytes) {
    absl::StrAppend(&memory, memory.empty() ? "" : " + ",
                    HumanBytes(static_cast<double>(*process.shared_memory_bytes)), " shared");
  }
  const std::optional<double>& busy = process.utilization_percent;
  std::vector<Cell> row = {
      {absl::StrCat(gpu.index, process.partition.empty() ? "" : ":", process.partition)},
      {absl::StrCat(info.pid)},
      {UserOf(info)},
      {busy ? HumanValue(*busy, Unit::kPercent) : ""},
      {memory}};
  if (workloads) row.push_back({NameOf(WorkloadOf(info))});
  // The program's folder would crowd out its arguments.
  const std::string_view command = info.command;
  const size_t slash = command.substr(0, command.find(' ')).rfind('/');
  const bool cut = command.starts_with('/') && slash + 1 < command.size();
  const std::string_view brief = cut ? command.substr(slash + 1) : command;
  const bool tells_name = brief.find(info.name) != std::string_view::npos;
  row.push_back({brief.empty() ? info.name
                 : tells_name  ? std::string(brief)
                               : absl::StrCat(info.name, ": ", brief)});
  return row;
}

std::string ProcessTable(const Snapshot& snapshot, const TableOptions& options) {
  bool any = false;
  bool workloads = false;
  for (const Gpu& gpu : snapshot.gpus) {
    for (const Process& process : gpu.processes) {
      any = true;
      workloads |= WorkloadOf(process.info) != Workload();
    }
  }
  if (!any) return "";
  std::vector<Grid::Column> columns = {
      {"GPU", kRight}, {"PID", kRight}, {"USER", !kRight, 8}, {"UTIL", kRight}, {"MEMORY", kRight}};
  if (workloads) columns.push_back({"WORKLOAD", !kRight, 12});
  columns.push_back({"COMMAND", !kRight, 16});
  Grid grid(std::move(columns));
  for (const Gpu& gpu : snapshot.gpus) {
    std::vector<const Process*> largest_first;
    largest_first.reserve(gpu.processes.size());
    for (const Process& process : gpu.processes) largest_first.push_back(&process);
    std::ranges::stable_sort(largest_first, std::greater(), [](const Process* process) {
      return std::pair(process->memory_bytes.value_or(0), process->shared_memory_bytes.value_or(0));
    });
    for (const Process* process : largest_first) grid.AddRow(ProcessRow(gpu, *process, workloads));
  }
  return "\n" + grid.Render(options.width, options.color);
}

std::string Render(TextTable table, const TableOptions& options) {
  if (table.rows.empty()) return "";
  std::vector<Grid::Column> columns;
  for (std::string& title : table.titles) {
    const bool is_name = title == "TENANT" || title == "USER" || title == "PROCESS";
    columns.push_back(is_name ? Grid::Column{std::move(title), !kRight, 8}
                              : Grid::Column{std::move(title), kRight});
  }
  Grid grid(std::move(columns));
  for (std::vector<std::string>& row : table.rows) {
    std::vector<Cell> cells;
    cells.reserve(row.size());
    for (std::string& text : row) cells.push_back({std::move(text)});
    grid.AddRow(std::move(cells));
  }
  return "\n" + grid.Render(options.width, options.color);
}

std::string TenantTables(const Snapshot& snapshot, const TableOptions& options) {
  std::string remarks;
  for (const Tenant& tenant : snapshot.tenants) {
    if (!tenant.problem.empty())
      remarks += Printable("Tenant " + tenant.name + ": " + tenant.problem) + ".\n";
  }
  if (snapshot.broker && snapshot.broker->last_reload_failed) {
    remarks += "The broker's last reload failed, so it does not follow its file.\n";
  }
  return Render(TenantRows(snapshot.tenants), options) +
         Render(JobRows(snapshot.tenants), options) + (remarks.empty() ? "" : "\n" + remarks);
}

// What a row of dashes, or of figures, would otherwise hide.
std::string Remark(const Gpu& gpu) {
  if (gpu.state == DeviceState::kSuspended) return "is suspended, and was left asleep";
  const Value& utilization = gpu[Metric::kUtilization];
  if (const Health health = HealthOf(gpu); health.state != Health::State::kOk) {
    if (health.state == Health::State::kUnknown) return "has no readings: " + utilization.reason;
    return absl::StrCat(health.state == Health::State::kFailed ? "has failed: " : "is degraded: ",
                        Summary(health));
  }
  if (gpu.age_ms >= 1000) return absl::StrCat("shows values from ", gpu.age_ms / 1000, " s ago");
  if (utilization.fresh() && utilization.source == Source::kIdleResidency) {
    return "shows the time awake as UTIL, which is more than the time busy";
  }
  const Value& shared = gpu[Metric::kSharedMemoryUsed];
  const Value& dedicated = gpu[Metric::kMemoryUsed];
  if (!gpu.identity.unified_memory && shared.fresh() && dedicated.fresh() &&
      shared.number > dedicated.number) {
    return absl::StrCat("also uses ", HumanBytes(shared.number), " of the machine's memory");
  }
  return "";
}

// Names those who hold the GPU and leave it idle, if any do.
std::string IdleRemark(const Gpu& gpu) {
  if (!gpu.allocations) return "";
  std::set<std::string> holders;
  for (const Allocation& held : *gpu.allocations) {
    if (IsIdle(gpu, held).value_or(false)) holders.insert(NameOf(held.workload));
  }
  if (holders.empty()) return "";
  return absl::StrCat("is allocated to ", absl::StrJoin(holders, ", "),
                      holders.size() == 1 ? ", which is idle" : ", which are idle");
}

std::string Remarks(const Snapshot& snapshot, const TableOptions& options) {
  std::string out;
  for (const Gpu& gpu : snapshot.gpus) {
    for (const std::string& remark : {Remark(gpu), IdleRemark(gpu)}) {
      if (remark.empty()) continue;
      out +=
          Wrap("", Printable(absl::StrCat("GPU ", gpu.index, " ", remark, ".")), 2, options.width);
    }
  }
  const auto incomplete = std::ranges::find_if(snapshot.gpus, [](const Gpu& gpu) {
    return !gpu.processes_reason.empty() && gpu.state == DeviceState::kActive &&
           gpu.processes_reason != gpu[Metric::kUtilization].reason;
  });
  if (incomplete != snapshot.gpus.end()) {
    out += Wrap("", Printable("Processes may be missing: " + incomplete->processes_reason + "."), 2,
                options.width);
  }
  return out.empty() ? out : "\n" + out;
}

std::string GpuTables(const Snapshot& snapshot, const TableOptions& options) {
  std::string out;
  if (options.show_time)
    out += Paint(FormatTime(snapshot.unix_ms), Style::kDim, options.color) + "\n";
  if (snapshot.demo) {
    out += Paint("Demo: these GPUs are made up.", Style::kWarning, options.color) + "\n\n";
  }
  if (snapshot.gpus.empty()) {
    if (std::ranges::count(snapshot.backends, BackendStatus::State::kFailed,
                           &BackendStatus::state) > 0) {
      return out +
             "No GPU is listed, but a source failed or was slow. 'gpukit doctor' says more.\n";
    }
    return out + "No GPU found. 'gpukit doctor' says why; 'gpukit --demo' shows made-up ones.\n";
  }
  if (options.verbose) {
    return out + absl::StrJoin(snapshot.gpus, "\n", [&](std::string* text, const Gpu& gpu) {
             *text += GpuDetail(gpu, options.fields, options.width, options.color);
           });
  }
  const Grid grid =
      options.fields.chosen() ? ChosenColumns(snapshot, options.fields) : Overview(snapshot);
  out += grid.Render(options.width, options.color);
  if (options.fields.Has(Attribute::kProcesses)) out += ProcessTable(snapshot, options);
  return options.fields.chosen() ? out : out + Remarks(snapshot, options);
}

}  // namespace

std::string ToTable(const Snapshot& snapshot, const TableOptions& options) {
  return GpuTables(snapshot, options) + TenantTables(snapshot, options);
}

std::string HealthToText(const Snapshot& snapshot, const Health& all, bool color) {
  std::vector<std::string> problems;
  std::string details;
  const auto list = [&](const Health& health) {
    for (const Health::Reason& reason : health.reasons) {
      absl::StrAppend(&details, "  ", Printable(reason.text), "\n    to mend: ", reason.remedy,
                      "\n");
    }
  };
  if (!all.reasons.empty()) {
    problems.push_back(Summary(all));
    details = "This machine:\n";
    list(all);
  }
  for (const Gpu& gpu : snapshot.gpus) {
    const Health health = HealthOf(gpu);
    absl::StrAppend(&details, "GPU ", gpu.index, " (",
                    Printable(gpu.identity.name + ", " + gpu.identity.id),
                    "): ", Paint(Name(health.state), StyleOf(health.state), color),
                    gpu.state == DeviceState::kSuspended ? ", and left asleep\n" : "\n");
    list(health);
    if (gpu.identity.driver == "nvidia" && HasReadings(gpu) && !gpu[Metric::kRecentXids].fresh()) {
      details += "  its earlier Xid errors are not known: they are in the kernel's log, for root\n";
    }
    if (!health.reasons.empty())
      problems.push_back(absl::StrCat("GPU ", gpu.index, ": ", Summary(health)));
  }
  const size_t count = snapshot.gpus.size();
  if (problems.empty()) problems.push_back(absl::StrCat(count, count == 1 ? " GPU" : " GPUs"));
  return absl::StrCat(Paint(absl::AsciiStrToUpper(Name(all.state)), StyleOf(all.state), color),
                      snapshot.demo ? " (made-up GPUs): " : ": ",
                      Printable(absl::StrJoin(problems, "; ")), "\n", details);
}

std::string TenantsToTable(const Snapshot& snapshot) {
  const std::string text = TenantTables(snapshot, {.width = 1000});
  return snapshot.tenants.empty() ? "The broker has no tenant.\n" + text : text.substr(1);
}

}  // namespace gpukit
