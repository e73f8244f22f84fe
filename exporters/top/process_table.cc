#include "exporters/top/process_table.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "exporters/common/format.h"
#include "exporters/top/spelling.h"
#include "platform/text.h"
#include "policy/catalog.h"
#include "policy/owners.h"

namespace gpukit::top {
namespace {

using Key = ProcessTable::Key;
using Row = ProcessTable::Row;

constexpr int kNarrowestCommand = 12;
constexpr int kCharactersPerStep = 8;

std::string Known(std::string text) { return text.empty() ? std::string(kUnknown) : text; }

// The name, which a process may have chosen, and then what the command line adds.
std::pair<std::string_view, std::string_view> NameAndArguments(const ProcessInfo& info) {
  const std::string_view command = info.command;
  const std::string_view program = command.substr(0, command.find(' '));
  if (info.name.empty()) return {program, command.substr(program.size())};
  const std::string_view base = program.substr(program.find_last_of("/\\") + 1);
  // Linux cuts a name to 15 bytes.
  if (base.starts_with(info.name)) return {base, command.substr(program.size())};
  return {info.name, command};
}

std::string Bytes(std::optional<uint64_t> bytes) {
  return Known(bytes ? HumanBytes(static_cast<double>(*bytes)) : "");
}

std::string Cpu(const Row& row) {
  return Spell(row.load ? row.load->cpu_percent : std::nullopt, Unit::kPercent);
}

std::string Resident(const Row& row) {
  return Bytes(row.load ? std::optional(row.load->resident_bytes) : std::nullopt);
}

std::string Age(const Row& row) {
  return Known(row.load ? SpellSpan(static_cast<int64_t>(row.load->age_seconds)) : "");
}

// Without its first `steps` of characters.
std::string ScrolledCommand(const ProcessInfo& info, int steps) {
  const auto [name, arguments] = NameAndArguments(info);
  const std::string text =
      Printable(absl::StrCat(name, " ", absl::StripLeadingAsciiWhitespace(arguments)));
  size_t start = 0;
  for (int i = 0; i < steps * kCharactersPerStep && start < text.size(); ++i) {
    ++start;
    while (start < text.size() && (text[start] & 0xc0) == 0x80) ++start;
  }
  return text.substr(start);
}

std::string BusiestEngine(const Process& process) {
  const auto busiest = std::ranges::max_element(process.engines, {},
                                                [](const auto& engine) { return engine.second; });
  return Known(busiest == process.engines.end() || busiest->second <= 0 ? "" : busiest->first);
}

// A row's place in the order. Either part may be all there is.
struct Rank {
  bool known = true;
  std::pair<double, std::string> value;
};

Rank RankOf(const Row& row, Key key) {
  const Process& process = *row.process;
  switch (key) {
    case Key::kMemory:
      // An integrated GPU's processes have only shared memory.
      return {process.memory_bytes || process.shared_memory_bytes,
              {static_cast<double>(process.memory_bytes.value_or(0) > 0
                                       ? *process.memory_bytes
                                       : process.shared_memory_bytes.value_or(0)),
               ""}};
    case Key::kUtilization:
      return {process.utilization_percent.has_value(),
              {process.utilization_percent.value_or(0), ""}};
    case Key::kPid:
      return {true, {static_cast<double>(process.info.pid), ""}};
    case Key::kUser:
      return {!UserOf(process.info).empty(), {0, absl::AsciiStrToLower(UserOf(process.info))}};
    case Key::kCommand:
      return {true, {0, absl::AsciiStrToLower(NameAndArguments(process.info).first)}};
    case Key::kCpu:
      if (row.load == nullptr) return {false};
      return {row.load->cpu_percent.has_value(), {row.load->cpu_percent.value_or(0), ""}};
    case Key::kResident:
      if (row.load == nullptr) return {false};
      return {true, {static_cast<double>(row.load->resident_bytes), ""}};
    case Key::kAge:
      if (row.load == nullptr) return {false};
      return {true, {row.load->age_seconds, ""}};
    case Key::kGpu:
      break;
  }
  return {true, {row.item, ""}};
}

bool Matches(std::string_view filter, const Item& item, const ProcessInfo& info) {
  const auto has = [&](std::string_view text) { return absl::StrContainsIgnoreCase(text, filter); };
  return filter.empty() || has(info.name) || has(info.command) || has(absl::StrCat(info.pid)) ||
         has(UserOf(info)) || has(info.container_id) || has(info.pod_id) ||
         has(NameOf(info.workload)) || has(info.workload.container) || has(item.machine->address);
}

struct Column {
  std::string_view title;
  int width;
  bool right_aligned;
  std::optional<Key> key;
  std::function<std::string(const Row&)> text;  // Null for the gauge and the command.
};

std::vector<Column> Columns(int width, std::span<const Item> items, std::span<const Row> rows,
                            bool scrolled) {
  const auto any = [&](auto has) {
    return std::ranges::any_of(rows, [&](const Row& row) { return has(*row.process); });
  };
  int label = 4;
  const auto place = [items](const Row& row) {
    const std::string& partition = row.process->partition;
    return absl::StrCat(items[row.item].Label(), partition.empty() ? "" : ":",
                        partition.substr(0, 8));
  };
  for (const Row& row : rows) label = std::max(label, Cells(place(row)));
  const bool loads = std::ranges::any_of(rows, [](const Row& row) { return row.load != nullptr; });
  int workload = 0;
  for (const Row& row : rows) {
    if (width >= 80) workload = std::max(workload, Cells(NameOf(WorkloadOf(row.process->info))));
  }

  std::vector<Column> columns = {
      {"GPU", label, true, Key::kGpu, place},
      {"PID", 7, true, Key::kPid,
       [](const Row& row) { return absl::StrCat(row.process->info.pid); }},
      {"USER", width >= 110 ? 12 : 8, false, Key::kUser,
       [](const Row& row) { return Known(UserOf(row.process->info)); }},
      {"UTIL", 5, true, Key::kUtilization, [](const Row& row) {
         const std::optional<double>& percent = row.process->utilization_percent;
         return Known(percent ? HumanValue(*percent, Unit::kPercent) : "");
       }}};
  const Column command = {"COMMAND", width, false, Key::kCommand};
  if (scrolled) return {columns[0], columns[1], command};
  // On a narrow screen, the workload and the load take the gauge's place.
  if (width - label >= (workload > 0 ? 90 : 74) + (loads ? 44 : 0))
    columns.push_back({"", width >= 110 ? 12 : 6, false});
  if (width >= (loads ? 140 : 110)) {
    columns.push_back(
        {"ENGINE", 10, false, {}, [](const Row& row) { return BusiestEngine(*row.process); }});
  }
  columns.push_back({"MEMORY", 9, true, Key::kMemory,
                     [](const Row& row) { return Bytes(row.process->memory_bytes); }});
  if (any([](const Process& process) { return process.shared_memory_bytes > 0U; })) {
    columns.push_back({"SHARED", 9, true, {}, [](const Row& row) {
                         return Bytes(row.process->shared_memory_bytes);
                       }});
  }
  if (workload > 0) {
    columns.push_back(
        {"WORKLOAD",
         std::clamp(workload, 8, std::max(width / 5, 12)),
         false,
         {},
         [](const Row& row) { return Known(NameOf(WorkloadOf(row.process->info))); }});
  }
  const Column load[] = {{"CPU", 5, true, Key::kCpu, Cpu},
                         {"RAM", 8, true, Key::kResident, Resident},
                         {"AGE", 4, true, Key::kAge, Age}};
  int spare = width - kNarrowestCommand - 2;
  for (const Column& column : columns) spare -= column.width + 1;
  for (const Column& column : load) spare -= column.width + 1;
  if (loads && spare >= 0) {
    columns.insert(columns.end() - (workload > 0 ? 1 : 0), std::begin(load), std::end(load));
  }
  columns.push_back(command);
  return columns;
}

void DrawText(const Canvas& cell, const Column& column, std::string_view text, Style style) {
  column.right_aligned ? cell.TextBefore(cell.width(), text, style) : cell.Text(0, text, style);
}

void DrawCell(const Canvas& cell, const Column& column, const Row& row, bool chosen,
              int command_steps) {
  const Style highlight = {Tone::kAccent, /*bold=*/false, /*inverted=*/true};
  const Process& process = *row.process;
  if (column.text) {
    const std::string text = column.text(row);
    DrawText(cell, column, text, chosen ? highlight : text == kUnknown ? kFaint : Style());
  } else if (column.key && command_steps > 0) {
    cell.Text(0, ScrolledCommand(process.info, command_steps), chosen ? highlight : Style());
  } else if (column.key) {
    const auto [name, arguments] = NameAndArguments(process.info);
    const int x = cell.Text(0, Known(std::string(name)), chosen ? highlight : kBold);
    cell.Text(x + 1, absl::StripLeadingAsciiWhitespace(arguments), chosen ? highlight : kFaint);
  } else if (process.utilization_percent && !chosen) {
    cell.Gauge(*process.utilization_percent / 100, Tone::kGreen);
  }
}

}  // namespace

void ProcessTable::SortByNextKey(std::span<const Item> items) {
  const Key last = items.front().machine->load.processes.empty() ? Key::kGpu : Key::kAge;
  key_ = key_ >= last ? Key::kMemory : static_cast<Key>(static_cast<int>(key_) + 1);
  reversed_ = false;
}

bool ProcessTable::Descending() const {
  return (key_ == Key::kMemory || key_ == Key::kUtilization || key_ > Key::kGpu) != reversed_;
}

std::vector<Row> ProcessTable::Rows(std::span<const Item> items) const {
  std::vector<std::pair<Rank, Row>> ranked;
  for (int i = 0; std::cmp_less(i, items.size()); ++i) {
    if (items[i].gpu == nullptr) continue;
    for (const Process& process : items[i].gpu->processes) {
      const auto& loads = items[i].machine->load.processes;
      const auto load = loads.find(process.info.pid);
      const Row row = {i, &process, load == loads.end() ? nullptr : &load->second};
      if (Matches(filter_, items[i], process.info)) ranked.emplace_back(RankOf(row, key_), row);
    }
  }
  std::ranges::stable_sort(ranked, [&](const auto& a, const auto& b) {
    if (a.first.known != b.first.known) return a.first.known;
    return Descending() ? b.first.value < a.first.value : a.first.value < b.first.value;
  });
  std::vector<Row> rows;
  rows.reserve(ranked.size());
  for (const auto& [rank, row] : ranked) rows.push_back(row);
  return rows;
}

ProcessTable::Choice ProcessTable::ChoiceOf(const Row& row, std::span<const Item> items) {
  const Item& item = items[row.item];
  return {item.machine->address, item.gpu->index, row.process->info.pid};
}

void ProcessTable::Follow(std::span<const Row> rows, std::span<const Item> items) {
  const auto chosen = std::ranges::find_if(
      rows, [&](const Row& row) { return choice_ && ChoiceOf(row, items) == *choice_; });
  if (chosen != rows.end()) cursor_.chosen = static_cast<int>(chosen - rows.begin());
  cursor_.chosen = std::clamp(cursor_.chosen, 0, std::max(static_cast<int>(rows.size()) - 1, 0));
}

void ProcessTable::Move(int rows, std::span<const Item> items) {
  const std::vector<Row> all = Rows(items);
  if (all.empty()) return;
  Follow(all, items);
  cursor_.chosen = std::clamp(cursor_.chosen + rows, 0, static_cast<int>(all.size()) - 1);
  choice_ = ChoiceOf(all[cursor_.chosen], items);
}

std::optional<Row> ProcessTable::Chosen(std::span<const Item> items) {
  const std::vector<Row> rows = Rows(items);
  Follow(rows, items);
  return rows.empty() ? std::nullopt : std::optional(rows[cursor_.chosen]);
}

bool ProcessTable::Confirm(std::span<const Item> items) {
  const std::optional<Choice> before = choice_;
  Move(0, items);
  return !before || before == choice_;
}

void ProcessTable::ScrollCommands(int steps) {
  command_steps_ = std::max(command_steps_ + steps, 0);
}

void ProcessTable::DrawTitle(const Canvas& row, std::span<const Item> items, int kept, int shown,
                             std::string_view aside) const {
  row.Fill(row.Pick("─", "-"), kFaint);
  int x = row.Text(1, " Processes ", kBold);
  const std::string range =
      shown < kept ? absl::StrCat(cursor_.first + 1, "-", cursor_.first + shown, " of ") : "";
  // An empty list need not mean that there are none.
  if (kept > 0) x = row.Text(x, absl::StrCat(range, kept, " "), kFaint);
  if (!filter_.empty()) x = row.Text(x, absl::StrCat("matching '", filter_, "' "), kWarning);
  if (!aside.empty()) x = row.Text(x, aside);
  for (const Item& item : items) {
    if (!item.Absence().empty() || item.gpu->processes_reason.empty()) continue;
    const Canvas rest = row.Columns(x + 1, row.width() - x - 2);
    rest.TextBefore(rest.width(), absl::StrCat(" ", item.gpu->processes_reason, " "), kWarning);
    return;
  }
}

void ProcessTable::Draw(const Canvas& canvas, std::span<const Item> items, bool focused) {
  const std::vector<Row> rows = Rows(items);
  const int count = static_cast<int>(rows.size());
  const int shown = std::clamp(canvas.height() - 2, 0, count);
  Follow(rows, items);
  cursor_.Fit(count, shown);
  // The first step gives the commands the whole row; the last leaves the end of the longest.
  const auto in_view = std::span(rows).subspan(cursor_.first, shown);
  while (command_steps_ > 1 && std::ranges::all_of(in_view, [&](const Row& row) {
           return Cells(ScrolledCommand(row.process->info, command_steps_ - 2)) <
                  canvas.width() / 2;
         })) {
    --command_steps_;
  }
  const std::vector<Column> columns = Columns(canvas.width(), items, rows, command_steps_ > 0);
  std::string aside;
  if (focused && shown > 0 && rows[cursor_.chosen].load != nullptr &&
      std::ranges::count(columns, Key::kCpu, &Column::key) == 0) {
    const Row& row = rows[cursor_.chosen];
    aside = absl::StrCat(" CPU ", Cpu(row), "  RAM ", Resident(row), "  age ", Age(row), " ");
  }
  DrawTitle(canvas.Row(0), items, count, shown, aside);
  if (focused && shown > 0) {
    canvas.Row(2 + cursor_.chosen - cursor_.first).Fill(" ", {Tone::kAccent, false, true});
  }

  int x = 0;
  for (const Column& column : columns) {
    // Text that follows a number needs more air.
    if (!column.right_aligned && !column.title.empty()) ++x;
    const bool sorts = column.key == key_;
    const std::string_view arrow = Descending() ? canvas.Pick("▼", "v") : canvas.Pick("▲", "^");
    DrawText(canvas.Part(x, 1, column.width, 1), column,
             absl::StrCat(column.title, sorts ? arrow : ""), sorts ? kHeading : kFaint);
    for (int y = 0; y < shown; ++y) {
      const int i = cursor_.first + y;
      DrawCell(canvas.Part(x, 2 + y, column.width, 1), column, rows[i],
               focused && i == cursor_.chosen, command_steps_ - 1);
    }
    x += column.width + 1;
  }
}

}  // namespace gpukit::top
