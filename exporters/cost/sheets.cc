#include "exporters/cost/sheets.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "exporters/common/format.h"
#include "policy/health.h"

namespace gpukit {
namespace {

constexpr char kPartial = '*';

bool IsLong(const Cost& cost) { return cost.seconds >= 600; }

// A short run is measured in joules, and a long one as its bill is.
std::string HumanEnergy(const Cost& cost, double joules) {
  const bool hours = IsLong(cost);
  const double number = hours ? joules / 3600 : joules;
  const bool kilo = number >= 1000;
  return absl::StrCat(FormatNumber(kilo ? number / 1000 : number, kilo && number < 1e5 ? 2 : 1),
                      kilo ? " k" : " ", hours ? "Wh" : "J");
}

std::string Seconds(int64_t unix_ms) {
  std::string text = FormatTime(unix_ms);
  return text.erase(text.size() - 5, 4);
}

Grid::Cell FigureCell(const Cost& cost, const std::optional<Figure>& figure, Unit unit,
                      double whole_seconds) {
  if (!figure) return {};
  std::string text = unit == Unit::kJoules    ? HumanEnergy(cost, figure->value)
                     : unit == Unit::kSeconds ? HumanDuration(figure->value)
                                              : HumanValue(figure->value, unit);
  if (!figure->Covers(whole_seconds)) text += kPartial;
  return {text, unit == Unit::kCount && figure->value > 0 ? Style::kWarning : Style::kPlain};
}

Style StyleOf(Health::State state) {
  if (state == Health::State::kOk) return Style::kPlain;
  return state == Health::State::kFailed ? Style::kAlarm : Style::kWarning;
}

std::string Where(const Cost& cost, const std::string& host, std::optional<int> index) {
  const std::string gpu = index ? absl::StrCat(*index) : "all";
  return cost.hosts.size() > 1 ? absl::StrCat(host, ":", gpu) : gpu;
}

Sheet OwnerSheet(const Cost& cost, bool jobs) {
  Sheet sheet = {jobs ? "GPU-hours by job" : "GPU-hours by user"};
  if (jobs) sheet.columns.push_back({"Job", false, 16});
  sheet.columns.insert(sheet.columns.end(), {{"User", false, 10},
                                             {"Held", true},
                                             {"Used", true},
                                             {"Wasted", true},
                                             {"Unknown", true},
                                             {"Energy", true}});
  for (const OwnerCost& owner : jobs ? cost.jobs : cost.users) {
    std::vector<Grid::Cell>& row = sheet.rows.emplace_back();
    const double unknown = owner.held_seconds - owner.used_seconds - owner.wasted_seconds;
    const bool told = owner.used_seconds + owner.wasted_seconds > 0;
    if (jobs) row.push_back({owner.job});
    row.insert(row.end(),
               {{owner.user},
                {Hours(cost, owner.held_seconds)},
                {told ? Hours(cost, owner.used_seconds) : ""},
                {told ? Hours(cost, owner.wasted_seconds) : "",
                 owner.wasted_seconds > owner.held_seconds / 2 ? Style::kWarning : Style::kPlain},
                {Hours(cost, unknown > 1e-6 * owner.held_seconds ? unknown : 0)},
                FigureCell(cost, owner.energy_joules, Unit::kJoules, owner.held_seconds)});
    if (owner.others) row.front().text = "(all others)";
  }
  return sheet;
}

// One sentence for all the GPUs of which it holds.
class GpuNotes {
 public:
  void Add(std::string sentence, std::string gpu) {
    gpus_[std::move(sentence)].push_back(std::move(gpu));
  }

  void AppendTo(std::vector<std::string>& notes) const {
    for (const auto& [sentence, gpus] : gpus_) {
      notes.push_back(absl::StrCat(gpus.size() > 1 ? "GPUs " : "GPU ", absl::StrJoin(gpus, ", "),
                                   ": ", sentence, "."));
    }
  }

 private:
  std::map<std::string, std::vector<std::string>> gpus_;
};

}  // namespace

std::string Hours(const Cost& cost, double seconds) {
  const int decimals = IsLong(cost) ? 2 : 4;
  const double least = std::pow(10, -decimals);
  const bool tiny = seconds > 0 && seconds / 3600 < least / 2;
  return absl::StrFormat("%s%.*f", tiny ? "<" : "", decimals, tiny ? least : seconds / 3600);
}

std::string HumanDuration(double seconds) {
  if (seconds < 59.95) return FormatNumber(seconds, seconds < 10 ? 2 : 1) + " s";
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return absl::StrFormat("%dm %02ds", whole / 60, whole % 60);
  const int64_t minutes = (whole + 30) / 60;
  if (minutes < 24 * 60) return absl::StrFormat("%dh %02dm", minutes / 60, minutes % 60);
  const int64_t hours = (minutes + 30) / 60;
  return absl::StrFormat("%dd %02dh", hours / 24, hours % 24);
}

std::string GpuLabel(const Cost& cost, const GpuCost& gpu) {
  return "GPU " + Where(cost, gpu.host, gpu.index);
}

Sheet GpuSheet(const Cost& cost) {
  Sheet sheet = {"GPUs", {{"GPU", true}, {"Name", false, 24}}};
  for (const StatInfo& info : kStats) sheet.columns.push_back({std::string(info.label), true});
  sheet.columns.push_back({"Health"});
  for (const GpuCost& gpu : cost.gpus) {
    std::vector<Grid::Cell> row = {{Where(cost, gpu.host, gpu.index)}, {gpu.identity.name}};
    for (const StatInfo& info : kStats) {
      row.push_back(FigureCell(cost, gpu.figures[info.stat], info.unit, gpu.seconds));
    }
    row.push_back({std::string(Name(gpu.worst_health)), StyleOf(gpu.worst_health)});
    sheet.rows.push_back(std::move(row));
  }
  return sheet;
}

Sheet ProgramSheet(const Cost& cost) {
  Sheet sheet = {"The program's own processes",
                 {{"GPU", true}, {"Processes", true}, {"Mean util", true}, {"Peak memory", true}}};
  for (const GpuCost& gpu : cost.gpus) {
    if (!gpu.program || gpu.program->processes == 0) continue;
    const Figures& figures = gpu.program->figures;
    sheet.rows.push_back(
        {{Where(cost, gpu.host, gpu.index)},
         {absl::StrCat(gpu.program->processes)},
         FigureCell(cost, figures[Stat::kMeanUtilization], Unit::kPercent, gpu.seconds),
         FigureCell(cost, figures[Stat::kPeakMemory], Unit::kBytes, gpu.seconds)});
  }
  return sheet;
}

Sheet UserSheet(const Cost& cost) { return OwnerSheet(cost, /*jobs=*/false); }
Sheet JobSheet(const Cost& cost) { return OwnerSheet(cost, /*jobs=*/true); }

Sheet EventSheet(const Cost& cost) {
  Sheet sheet = {"Events", {{"Time"}, {"GPU", true}, {"Event", false, 30}}};
  for (const Event& event : cost.events) {
    sheet.rows.push_back({{Seconds(event.unix_ms)},
                          {Where(cost, event.host, event.gpu)},
                          {event.text, StyleOf(event.state)}});
  }
  return sheet;
}

std::string Heading(const Cost& cost) {
  const std::string where =
      cost.hosts.size() == 1 ? cost.hosts.front() : absl::StrCat(cost.hosts.size(), " hosts");
  return absl::StrCat(where, where.empty() ? "From " : ", from ", Seconds(cost.from_ms), " to ",
                      Seconds(cost.to_ms), ": ", HumanDuration(cost.seconds), " in ",
                      cost.snapshots, cost.snapshots == 1 ? " snapshot" : " snapshots");
}

std::string TotalEnergy(const Cost& cost) {
  if (!cost.energy_joules) return "";
  return (cost.energy_is_whole ? "" : "at least ") + HumanEnergy(cost, *cost.energy_joules);
}

std::vector<std::string> Notes(const Cost& cost) {
  std::vector<std::string> notes = cost.notes;
  if (cost.gpus.empty()) notes.emplace_back("No GPU was found.");
  GpuNotes of_gpus;
  bool measured = false;
  bool seen = false;
  for (const GpuCost& gpu : cost.gpus) {
    const auto add = [&](std::string sentence) {
      of_gpus.Add(std::move(sentence), Where(cost, gpu.host, gpu.index));
    };
    if (gpu.energy_from_power) add("energy is estimated from samples of the power");
    const bool own = gpu.program && gpu.program->processes > 0;
    if (!gpu.processes_reason.empty()) add("processes may be missing: " + gpu.processes_reason);
    if (!gpu.program) continue;
    measured = true;
    seen |= own;
    if (gpu.program->shared) add("the figures include the work of other processes");
    if (gpu.program->unattributed) add("some processes cannot be told to be the program's or not");
  }
  if (measured) {
    notes.emplace_back(seen ? "No source tells a process's energy; that of a GPU is all of it."
                            : "None of the program's processes was seen on a GPU. The figures are "
                              "those of whole GPUs.");
  }
  of_gpus.AppendTo(notes);
  if (cost.events_left_out > 0) {
    notes.push_back(absl::StrCat("Events that are not listed: ", cost.events_left_out, "."));
  }
  return notes;
}

std::string PartialNote(const std::vector<Sheet>& sheets) {
  for (const Sheet& sheet : sheets) {
    for (const std::vector<Grid::Cell>& row : sheet.rows) {
      for (size_t i = 0; i < row.size(); ++i) {
        if (sheet.columns[i].right_aligned && row[i].text.ends_with(kPartial)) {
          return "* Known for only a part of the time; --format json says for how long.";
        }
      }
    }
  }
  return "";
}

}  // namespace gpukit
