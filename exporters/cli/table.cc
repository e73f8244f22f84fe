#include "exporters/cli/table.h"

#include <algorithm>
#include <cstdint>
#include <optional>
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

// "36/289 W", in the unit of the whole.
Cell ShareCell(const Gpu& gpu, Metric part_metric, Metric whole_metric) {
  const Value& part = gpu[part_metric];
  const Value& whole = gpu[whole_metric];
  if (!whole.fresh()) return ValueCell(gpu, part_metric);
  const Unit unit = Info(whole_metric).unit;
  const std::string whole_text = HumanValue(whole.number, unit);
  if (!part.fresh()) return {"-/" + whole_text};

  std::string part_text = HumanValue(part.number, unit);
  const std::string suffix = whole_text.substr(whole_text.find(' '));
  if (part_text.ends_with(suffix)) {
    part_text.resize(part_text.size() - suffix.size());
  } else if (suffix == " GiB" && part.number >= 0.05 * (1 << 30)) {
    part_text = FormatNumber(part.number / (1 << 30), 1);
  }
  return {absl::StrCat(part_text, "/", whole_text),
          part.number >= 0.95 * whole.number ? Style::kWarning : Style::kPlain};
}

Cell MemoryCell(const Gpu& gpu) {
  Cell cell = ShareCell(gpu, Metric::kMemoryUsed, Metric::kMemoryTotal);
  if (!cell.text.empty() || !gpu.identity.unified_memory) return cell;
  cell = ValueCell(gpu, Metric::kSharedMemoryUsed);
  if (!cell.text.empty()) cell.text += " shared";
  return cell;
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
         ShareCell(gpu, Metric::kPower, Metric::kPowerLimit),
         ValueCell(gpu, Metric::kCoreClock),
         ValueCell(gpu, has_percent ? Metric::kFanPercent : Metric::kFanRpm)});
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

std::vector<Cell> ProcessRow(const Gpu& gpu, const Process& process, bool containers) {
  const ProcessInfo& info = process.info;
  std::string memory;
  if (process.memory_bytes) memory = HumanBytes(static_cast<double>(*process.memory_bytes));
  if (process.shared_memory_bytes > process.memory_bytes) {
    absl::StrAppend(&memory, memory.empty() ? "" : " + ",
                    HumanBytes(static_cast<double>(*process.shared_memory_bytes)), " shared");
  }
  const std::optional<double>& busy = process.utilization_percent;
  std::vector<Cell> row = {{absl::StrCat(gpu.index)},
                           {absl::StrCat(info.pid)},
                           {info.user.empty() && info.uid ? absl::StrCat(*info.uid) : info.user},
                           {busy ? HumanValue(*busy, Unit::kPercent) : ""},
                           {memory}};
  if (containers) row.push_back({info.container_id.substr(0, 12)});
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
  bool containers = false;
  for (const Gpu& gpu : snapshot.gpus) {
    for (const Process& process : gpu.processes) {
      any = true;
      containers |= !process.info.container_id.empty();
    }
  }
  if (!any) return "";
  std::vector<Grid::Column> columns = {
      {"GPU", kRight}, {"PID", kRight}, {"USER", !kRight, 8}, {"UTIL", kRight}, {"MEMORY", kRight}};
  if (containers) columns.push_back({"CONTAINER"});
  columns.push_back({"COMMAND", !kRight, 16});
  Grid grid(std::move(columns));
  for (const Gpu& gpu : snapshot.gpus) {
    std::vector<const Process*> largest_first;
    largest_first.reserve(gpu.processes.size());
    for (const Process& process : gpu.processes) largest_first.push_back(&process);
    std::ranges::stable_sort(largest_first, std::greater(), [](const Process* process) {
      return std::pair(process->memory_bytes.value_or(0), process->shared_memory_bytes.value_or(0));
    });
    for (const Process* process : largest_first) grid.AddRow(ProcessRow(gpu, *process, containers));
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
  if (gpu.state == DeviceState::kLost) return "is lost";
  const Value& utilization = gpu[Metric::kUtilization];
  if (utilization.state == Freshness::kUnavailable && !gpu[Metric::kTemperature].fresh() &&
      !gpu[Metric::kMemoryTotal].fresh() && !gpu[Metric::kCoreClock].fresh()) {
    return "has no readings: " + utilization.reason;
  }
  if (gpu[Metric::kEccUncorrected].number > 0) return "has uncorrected memory errors";
  if (utilization.fresh() && utilization.source == Source::kIdleResidency) {
    return "shows the time awake as UTIL, which is more than the time busy";
  }
  // An APU's dedicated memory is a small carve-out.
  const Value& shared = gpu[Metric::kSharedMemoryUsed];
  const Value& dedicated = gpu[Metric::kMemoryUsed];
  if (shared.fresh() && dedicated.fresh() && shared.number > dedicated.number) {
    return absl::StrCat("also uses ", HumanBytes(shared.number), " of the machine's memory");
  }
  return "";
}

std::string Remarks(const Snapshot& snapshot, const TableOptions& options) {
  std::string out;
  for (const Gpu& gpu : snapshot.gpus) {
    const std::string remark = Remark(gpu);
    if (remark.empty()) continue;
    out += Wrap("", Printable(absl::StrCat("GPU ", gpu.index, " ", remark, ".")), 2, options.width);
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

std::string TenantsToTable(const Snapshot& snapshot) {
  const std::string text = TenantTables(snapshot, {.width = 1000});
  return snapshot.tenants.empty() ? "The broker has no tenant.\n" + text : text.substr(1);
}

}  // namespace gpukit
