#include "exporters/top/host_table.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "exporters/common/format.h"
#include "exporters/top/history.h"
#include "exporters/top/slicer.h"
#include "exporters/top/spelling.h"
#include "policy/fleet.h"
#include "policy/health.h"

namespace gpukit::top {
namespace {

constexpr int kTitleRows = 3;
constexpr int kNarrowestWithReasons = 100;

// Each has a cell for the mark of a part.
constexpr int kGpuCells = 4;
constexpr int kPercentCells = 5;
constexpr int kMemoryCells = 14;
constexpr int kPowerCells = 8;
constexpr int kTemperatureCells = 5;

struct Standing {
  std::string_view name;
  Style style;
};

// In the order of the rows.
constexpr Standing kStandings[] = {{"DOWN", kAlarm},       {"failed", kAlarm},
                                   {"degraded", kWarning}, {"unknown", kWarning},
                                   {"connecting", kFaint}, {"ok", {Tone::kGreen}}};

size_t RankOf(const Machine& machine) {
  if (machine.state != Machine::State::kUp) return machine.state == Machine::State::kDown ? 0 : 4;
  constexpr size_t kByHealth[] = {5, 3, 2, 1};
  return kByHealth[static_cast<size_t>(machine.summary.health)];
}

// "failed: GPU 3: it has fallen off the bus".
std::string StateOf(const Machine& machine) {
  const std::string& problem =
      machine.state == Machine::State::kDown ? machine.problem : machine.summary.problem;
  return absl::StrCat(kStandings[RankOf(machine)].name, problem.empty() ? "" : ": ", problem);
}

std::string Watts(std::optional<double> watts) {
  if (!watts || *watts < 10'000) return Spell(watts, Unit::kWatts);
  return FormatNumber(*watts / 1000, *watts < 99'950 ? 1 : 0) + " kW";
}

struct Layout {
  int host;
  int gauge;
};

// `all_hosts` is false if some that belong into `totals` do not answer.
void DrawFigures(Slicer& cells, const Layout& layout, const Totals& totals, bool all_hosts) {
  const auto figure = [&](int width, const std::string& text, const Sum& sum) {
    const Canvas cell = cells.Take(width);
    cell.TextBefore(width - 1, text, sum.gpus == 0 ? kFaint : Style());
    if (sum.gpus > 0 && (sum.gpus < totals.gpus || !all_hosts)) cell.Text(width - 1, "*", kFaint);
  };
  cells.Right(kGpuCells, totals.gpus > 0 ? absl::StrCat(totals.gpus) : std::string(kUnknown));
  const Level busy = {.value = totals.utilization_percent.mean(), .full = 100};
  const Level memory = {.value = totals.memory_used_bytes.total(),
                        .full = totals.memory_total_bytes.total()};
  if (layout.gauge > 0) cells.Take(layout.gauge).Gauge(busy.share(), ToneOf(Series::kUtilization));
  figure(kPercentCells, Spell(busy.value, Unit::kPercent), totals.utilization_percent);
  if (layout.gauge > 0) cells.Take(layout.gauge).Gauge(memory.share(), ToneOf(Series::kMemory));
  figure(kMemoryCells, SpellMemory(memory.value, memory.full), totals.memory_used_bytes);
  figure(kPowerCells, Watts(totals.power_watts.total()), totals.power_watts);
  cells.Right(kTemperatureCells,
              Spell(cells.Rest(), {.value = totals.hottest_celsius}, Series::kTemperature));
}

void DrawHeads(const Canvas& row, const Layout& layout) {
  const int gauge = layout.gauge > 0 ? layout.gauge + 1 : 0;
  Slicer heads(row);
  const auto head = [&](int width, std::string_view text, Series series) {
    heads.Right(width, text, {ToneOf(series), /*bold=*/true});
  };
  heads.Take(layout.host).Text(0, "HOST", kHeading);
  heads.Right(kGpuCells, "GPUS", kHeading);
  head(gauge + kPercentCells, "UTIL ", Series::kUtilization);
  head(gauge + kMemoryCells, "MEMORY ", Series::kMemory);
  head(kPowerCells, "POWER ", Series::kPower);
  head(kTemperatureCells, "TEMP", Series::kTemperature);
  heads.Rest().Text(1, "STATE", kHeading);
}

// "Hosts 1-20 of 40: 1 DOWN, 39 ok".
void DrawTitle(const Canvas& row, const Scene& scene, std::span<const size_t> places,
               std::string_view which) {
  std::array<size_t, std::size(kStandings)> counts{};
  for (const size_t place : places) ++counts[RankOf(*scene.machines[place])];
  row.Fill(row.Pick("─", "-"), kFaint);
  int x = row.Text(row.Text(1, " Hosts ", kBold), which, kFaint);
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    x = row.Text(x, absl::StrCat(" ", counts[i], " ", kStandings[i].name, " "),
                 kStandings[i].style);
  }
}

void DrawTotals(const Canvas& row, const Layout& layout, const Scene& scene,
                std::span<const size_t> places) {
  Totals totals;
  bool all_hosts = true;
  for (const size_t place : places) {
    const Machine& machine = *scene.machines[place];
    totals.Add(machine.summary.totals);
    all_hosts = all_hosts && machine.state == Machine::State::kUp;
  }
  Slicer cells(row);
  cells.Take(layout.host).Text(0, "all", kBold);
  DrawFigures(cells, layout, totals, all_hosts);
}

void DrawHost(const Canvas& row, const Layout& layout, const Machine& machine, bool chosen) {
  Slicer cells(row);
  // Keeps the end, where a port or a node's number is.
  std::string address = machine.address;
  if (const auto room = static_cast<size_t>(layout.host); address.size() > room) {
    address.replace(room / 2, address.size() - room + 1, "~");
  }
  cells.Take(layout.host).Text(0, address, {Tone::kAccent, /*bold=*/chosen, /*inverted=*/chosen});
  // On a narrow screen, a problem takes the place of the figures.
  const bool figures = machine.state == Machine::State::kUp &&
                       (machine.summary.problem.empty() || row.width() >= kNarrowestWithReasons);
  if (figures) DrawFigures(cells, layout, machine.summary.totals, /*all_hosts=*/true);
  cells.Rest().Text(figures ? 1 : 0, StateOf(machine), kStandings[RankOf(machine)].style);
}

}  // namespace

std::vector<size_t> HostTable::Rows(const Scene& scene) {
  const auto is_filter = [&](const auto& standing) {
    return absl::EqualsIgnoreCase(standing.name, filter_);
  };
  const bool names_a_state = std::ranges::any_of(kStandings, is_filter);
  std::vector<size_t> places;
  for (size_t i = 0; i < scene.machines.size(); ++i) {
    const Machine& machine = *scene.machines[i];
    if (names_a_state ? is_filter(kStandings[RankOf(machine)])
                      : filter_.empty() || absl::StrContainsIgnoreCase(machine.address, filter_) ||
                            absl::StrContainsIgnoreCase(StateOf(machine), filter_)) {
      places.push_back(i);
    }
  }
  std::ranges::stable_sort(places, {}, [&](size_t i) { return RankOf(*scene.machines[i]); });
  if (const auto chosen = std::ranges::find(places, choice_.value_or(scene.machines.size()));
      chosen != places.end()) {
    cursor_.chosen = static_cast<int>(chosen - places.begin());
  }
  cursor_.chosen = std::clamp(cursor_.chosen, 0, std::max(static_cast<int>(places.size()) - 1, 0));
  return places;
}

void HostTable::Move(int rows, const Scene& scene) {
  const std::vector<size_t> places = Rows(scene);
  if (places.empty()) return;
  choice_ = places[std::clamp(cursor_.chosen + rows, 0, static_cast<int>(places.size()) - 1)];
}

std::optional<size_t> HostTable::Chosen(const Scene& scene) {
  const std::vector<size_t> places = Rows(scene);
  return places.empty() ? std::nullopt : std::optional(places[cursor_.chosen]);
}

void HostTable::Draw(const Canvas& canvas, const Scene& scene) {
  const std::vector<size_t> places = Rows(scene);
  const int count = static_cast<int>(places.size());
  const int shown = std::clamp(canvas.height() - kTitleRows, 0, count);
  cursor_.Fit(count, shown);
  const std::string which = absl::StrCat(
      shown < count ? absl::StrCat(cursor_.first + 1, "-", cursor_.first + shown, " of ") : "",
      count, filter_.empty() ? " " : absl::StrCat(" matching '", filter_, "' "));
  size_t longest = 4;
  for (const auto& machine : scene.machines) longest = std::max(longest, machine->address.size());
  const Layout layout = {.host = std::min(static_cast<int>(longest), canvas.width() / 4),
                         .gauge = canvas.width() >= 120 ? canvas.width() / 12 : 0};

  DrawTitle(canvas.Row(0), scene, places, which);
  DrawHeads(canvas.Row(1), layout);
  DrawTotals(canvas.Row(2), layout, scene, places);
  for (int y = 0; y < shown; ++y) {
    const int i = cursor_.first + y;
    DrawHost(canvas.Row(kTitleRows + y), layout, *scene.machines[places[i]], i == cursor_.chosen);
  }
}

}  // namespace gpukit::top
