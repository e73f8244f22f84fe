#include "exporters/cost/html.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "exporters/cli/grid.h"
#include "exporters/common/format.h"
#include "exporters/cost/plot.h"
#include "exporters/cost/sheets.h"
#include "platform/text.h"
#include "policy/catalog.h"

namespace gpukit {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --ink: #1c2128; --paper: #fff; --dim: #59636e; --rule: #dde1e6;
  --tint: #f4f6f8; --line: #0b62c4; --warn: #9a5b00; --alarm: #c4262e }
@media (prefers-color-scheme: dark) { :root { --ink: #e3e7ec; --paper: #14181d; --dim: #9aa4af;
  --rule: #333b44; --tint: #1d232a; --line: #62aaf7; --warn: #e3ab4a; --alarm: #f77a7f } }
body { font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 1180px; margin: 24px auto; padding: 0 16px; overflow-wrap: anywhere }
h1 { font-size: 24px; margin: 0 } h2 { font-size: 18px; margin: 28px 0 8px }
h3 { font-size: 15px; margin: 18px 0 4px }
.dim, figcaption, dt, th { color: var(--dim) }
.warning { color: var(--warn); font-weight: 600 } .alarm { color: var(--alarm); font-weight: 600 }
dl { display: flex; flex-wrap: wrap; gap: 12px; margin: 16px 0 }
dl div { flex: 1 1 auto; background: var(--tint); border-radius: 6px; padding: 10px 14px }
dd { margin: 0; font-size: 22px; font-weight: 600; white-space: nowrap }
.sheet { overflow: auto; max-height: min(80vh, 560px) }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th { position: sticky; top: 0; background: var(--paper); font-weight: 600 }
th, td { text-align: left; padding: 4px 7px; border-bottom: 1px solid var(--rule);
  overflow-wrap: normal }
.number { text-align: right } td.number { white-space: nowrap }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr));
  gap: 4px 20px; break-inside: avoid }
figure { margin: 0 } svg { display: block; width: 100% } text { font-size: 11px; fill: var(--dim) }
.grid { stroke: var(--rule) } .band { fill: var(--line); opacity: .2 } .mark { fill: var(--alarm) }
.line { fill: none; stroke: var(--line); stroke-width: 1.3; stroke-linecap: round;
  stroke-linejoin: round }
@media print { .sheet { max-height: none } }
</style>
)";

// A browser would take long over more.
constexpr size_t kMostPlottedGpus = 64;

std::string Escape(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string Element(std::string_view tag, std::string_view classes, std::string_view text) {
  return absl::StrCat("<", tag, classes.empty() ? "" : absl::StrCat(" class=\"", classes, "\""),
                      ">", Escape(text), "</", tag, ">");
}

std::string Table(const Sheet& sheet) {
  if (sheet.rows.empty()) return "";
  std::string out = Element("h2", "", sheet.title) + "\n<div class=\"sheet\"><table>\n<tr>";
  for (const Grid::Column& column : sheet.columns) {
    out += Element("th", column.right_aligned ? "number" : "", column.title);
  }
  for (const std::vector<Grid::Cell>& row : sheet.rows) {
    out += "</tr>\n<tr>";
    for (size_t i = 0; i < row.size(); ++i) {
      std::string classes = sheet.columns[i].right_aligned ? "number" : "";
      if (row[i].style == Style::kWarning) classes += " warning";
      if (row[i].style == Style::kAlarm) classes += " alarm";
      out += Element("td", classes, row[i].text.empty() ? "\u2013" : row[i].text);
    }
  }
  return out + "</tr>\n</table></div>\n";
}

std::string Totals(const Cost& cost) {
  double held = 0;
  double used = 0;
  double wasted = 0;
  for (const OwnerCost& user : cost.users) {
    held += user.held_seconds;
    used += user.used_seconds;
    wasted += user.wasted_seconds;
  }
  double watched = 0;
  bool all_seen = true;
  for (const GpuCost& gpu : cost.gpus) {
    watched += gpu.seconds;
    all_seen &= gpu.processes_reason.empty();
  }
  const auto hours = [&](double seconds, bool whole) {
    if (!whole && seconds == 0) return std::string();
    return (whole ? "" : "at least ") + Hours(cost, seconds);
  };
  const bool all_told = all_seen && used + wasted >= 0.99 * held;
  std::string out = "<dl>";
  for (const auto& [label, text] : {std::pair("Energy", TotalEnergy(cost)),
                                    {"GPU-hours recorded", hours(watched, true)},
                                    {"GPU-hours held", hours(held, all_seen)},
                                    {"GPU-hours used", hours(used, all_told)},
                                    {"GPU-hours wasted", hours(wasted, all_told)}}) {
    absl::StrAppend(&out, "<div>", Element("dt", "", label),
                    Element("dd", "", text.empty() ? "unknown" : text), "</div>");
  }
  return out + "</dl>\n";
}

std::string Plots(const Cost& cost) {
  if (cost.gpus.empty()) return "";
  std::string out = Element("h2", "", "Over time");
  out += Element("p", "dim",
                 "The line is the mean, and the band goes from the least to the most. A triangle "
                 "marks an event. Times are in UTC.");
  for (const GpuCost& gpu : cost.gpus) {
    if (&gpu == cost.gpus.data() + std::min(kMostPlottedGpus, cost.gpus.size())) {
      return out + Element("p", "dim", "Further GPUs are not plotted; choose them with --gpu.");
    }
    absl::StrAppend(&out, "\n", Element("h3", "", GpuLabel(cost, gpu) + ": " + gpu.identity.name),
                    "<div class=\"plots\">\n");
    for (size_t metric = 0; metric < std::size(kPlottedMetrics); ++metric) {
      const std::string plot = Plot(cost, gpu, metric);
      const std::string_view label = Info(kPlottedMetrics[metric]).label;
      absl::StrAppend(
          &out, "<figure>",
          Element("figcaption", "", absl::StrCat(label, plot.empty() ? ": unknown" : "")), plot,
          "</figure>\n");
    }
    out += "</div>";
  }
  return out;
}

}  // namespace

std::string CostToHtml(const Cost& cost) {
  std::string out =
      absl::StrCat(kHead, Element("title", "", "GPU report: " + Heading(cost)), "\n",
                   Element("h1", "", "GPU report"), Element("p", "dim", Heading(cost)));
  if (cost.demo) out += Element("p", "warning", "Demo: these GPUs are made up.");
  out += Totals(cost);
  const std::vector<Sheet> sheets = {GpuSheet(cost), UserSheet(cost), JobSheet(cost)};
  for (const Sheet& sheet : sheets) out += Table(sheet);
  if (const std::string note = PartialNote(sheets); !note.empty()) out += Element("p", "dim", note);
  for (const std::string& note : Notes(cost)) out += Element("p", "dim", note);
  return absl::StrCat(out, "\n", Table(EventSheet(cost)), Plots(cost), "\n</html>\n");
}

}  // namespace gpukit
