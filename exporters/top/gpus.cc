#include "exporters/top/gpus.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "exporters/common/format.h"
#include "exporters/top/history.h"
#include "exporters/top/slicer.h"
#include "exporters/top/spelling.h"
#include "policy/catalog.h"
#include "policy/health.h"

namespace gpukit::top {
namespace {

constexpr int kNarrowestCard = 66;
constexpr int kShrunkCard = 3;
constexpr int kRoomyCard = 7;
constexpr int kTallestCard = 26;
constexpr int kNarrowestPanel = 28;
constexpr int kPanelWithFigures = 4;  // From this height on, it spares a row for the mean and peak.
constexpr int kGap = 2;

int DivideUp(int a, int b) { return (a + b - 1) / b; }

void DrawGraph(const Canvas& canvas, const Item& item, Series series, const Trace& trace) {
  double full = LevelOf(*item.gpu, series).full.value_or(0);
  if (full <= 0) full = 1.25 * trace.peak.value_or(0);
  canvas.Graph(trace.columns, std::max(full, 1e-9), ToneOf(series));
}

// A gauge, and its history below it.
void DrawPanel(const Canvas& canvas, const Item& item, Series series) {
  constexpr int kValueCells[kSeriesCount] = {4, 13, 9, 4};
  const Level level = LevelOf(*item.gpu, series);
  const int x = canvas.Text(0, level.label, {ToneOf(series), /*bold=*/true}) + 1;
  const std::string text = Spell(canvas, level, series);
  if (level.share()) {
    const int end = std::min(canvas.TextBefore(canvas.width(), text, kBold),
                             canvas.width() - kValueCells[static_cast<size_t>(series)]);
    canvas.Columns(x, end - 1 - x).Gauge(level.share(), ToneOf(series));
  } else {
    canvas.Text(x, text, level.value ? kBold : kFaint);
  }
  const Trace trace = item.Past(series, canvas.width());
  const int top = canvas.height() >= kPanelWithFigures ? 2 : 1;
  if (top == 2 && trace.mean) {
    canvas.Row(1).TextBefore(canvas.width(), SpellMeanAndPeak(trace, series), kFaint);
  }
  DrawGraph(canvas.Part(0, top, canvas.width(), canvas.height()), item, series, trace);
}

struct Panels {
  int columns;
  int rows;
  int width;

  int count() const { return std::min<int>(columns * rows, kSeriesCount); }
};

Panels LayOutPanels(const Canvas& inside) {
  const int fit = (inside.width() + kGap) / (kNarrowestPanel + kGap);
  // One GPU on a large screen is better served by long graphs than by tall ones.
  const int columns = fit >= 4 && inside.height() < 14 ? 4 : std::clamp(fit, 1, 2);
  const int rows = columns < 4 && inside.height() >= 7 ? 2 : 1;
  return {columns, rows, (inside.width() + kGap) / columns - kGap};
}

// What has no panel.
std::vector<std::string> Facts(const Canvas& canvas, const Gpu& gpu, int panels) {
  std::vector<std::string> facts;
  for (const Series series : {Series::kTemperature, Series::kPower}) {
    const Level level = LevelOf(gpu, series);
    if (static_cast<int>(series) < panels) continue;
    facts.push_back(level.value ? Spell(canvas, level, series)
                                : absl::StrCat(level.label, " ", kUnknown));
  }
  const auto add = [&](std::string_view label, Metric metric) {
    const Value& value = gpu[metric];
    if (value.fresh())
      facts.push_back(absl::StrCat(label, HumanValue(value.number, Info(metric).unit)));
    return value.fresh();
  };
  add("", Metric::kCoreClock);
  if (!add("fan ", Metric::kFanPercent)) add("fan ", Metric::kFanRpm);
  add("enc ", Metric::kEncoderUtilization);
  add("dec ", Metric::kDecoderUtilization);
  add("mem ", Metric::kMemoryClock);
  if (add("PCIe ", Metric::kPcieSpeed) && gpu[Metric::kPcieWidth].fresh()) {
    facts.back() += " x" + FormatNumber(gpu[Metric::kPcieWidth].number, 0);
  }
  return facts;
}

// What is wrong with a GPU that still answers.
std::string Warning(const Gpu& gpu) {
  const Health health = HealthOf(gpu);
  if (health.state == Health::State::kOk || gpu.state == DeviceState::kLost) return "";
  return absl::StrCat(Name(health.state), ": ", Summary(health));
}

// What is worth knowing of a healthy one.
std::string Aside(const Gpu& gpu) {
  if (gpu.age_ms >= 2000) return absl::StrCat("read ", gpu.age_ms / 1000, " s ago");
  if (!gpu.throttle_reasons || gpu.throttle_reasons->empty()) return gpu.identity.id;
  return "limited by " + absl::StrJoin(*gpu.throttle_reasons, ", ");
}

std::string Padded(std::string_view text) { return absl::StrCat(" ", text, " "); }

void DrawTitle(const Canvas& row, const Item& item, bool chosen) {
  int end = row.width();
  if (item.gpu != nullptr) {
    const std::string warning = Warning(*item.gpu);
    const Canvas right = row.Columns(row.width() / 2, row.width());
    const std::string text = warning.empty() ? Aside(*item.gpu) : warning;
    end = row.width() / 2 - 1 +
          right.TextBefore(right.width(), Padded(text), warning.empty() ? kFaint : kWarning);
  }
  const Canvas left = row.Columns(0, end);
  const std::string label = item.Label();
  const int x = label.empty() ? 0 : left.Text(0, Padded(label), {Tone::kAccent, true, chosen});
  if (item.gpu == nullptr) return;
  left.Text(x, absl::StrCat(chosen ? " " : "", item.gpu->identity.name, " "), kBold);
}

void DrawFacts(const Canvas& row, const Item& item, const Panels& panels,
               bool panels_have_figures) {
  const Trace busy = item.Past(Series::kUtilization, panels.width);
  std::string past = SpellReach(item.window, busy);
  if (!past.empty() && !panels_have_figures && busy.mean) {
    absl::StrAppend(&past, ": ", SpellMeanAndPeak(busy, Series::kUtilization));
  }
  const int end = past.empty() ? row.width() : row.TextBefore(row.width(), Padded(past), kFaint);
  int x = 0;
  for (const std::string& fact : Facts(row, *item.gpu, panels.count())) {
    if (x + Cells(fact) + 3 > end) break;
    x = row.Text(x, Padded(fact)) + 1;
  }
}

int CardColumns(int count, int width, int height) {
  const int most = std::clamp(width / kNarrowestCard, 1, count);
  int columns = 1;
  while (columns < most && height / DivideUp(count, columns) < kRoomyCard) ++columns;
  return columns;
}

// Where the parts of a row start and how wide they are.
struct RowLayout {
  static constexpr int kPercent = 4;
  static constexpr int kMemory = 13;
  static constexpr int kTemperature = 5;

  RowLayout(int width, std::span<const Item> items) {
    int longest_name = Cells("13-16 of 16");  // The heading, when the rows scroll.
    for (const Item& item : items) {
      label = std::max(label, Cells(item.Label()));
      if (item.gpu) longest_name = std::max(longest_name, Cells(item.gpu->identity.name));
    }
    power = width >= 110 ? 11 : 6;
    int spare = width - (1 + label + kPercent + kMemory + kTemperature + power + 9);
    figures = width >= 110 || (width >= 80 && items.front().window != Window::zero());
    if (figures) spare -= 2 * (kPercent + 1);
    name = std::clamp(spare * 2 / 5, 0, longest_name);
    spare = std::max(spare - name, 0);
    gauge = figures && width < 110 ? 0 : std::min(spare * 3 / 10, 20);
    graph = spare - 2 * gauge;
  }

  int label = 2;
  int name;
  int gauge;
  int graph;
  int power;
  bool figures;  // The mean and the peak of the graph.
};

void DrawRow(const Canvas& row, const RowLayout& layout, const Item& item, bool chosen) {
  Slicer cells(row);
  const Style label = {Tone::kAccent, /*bold=*/true, /*inverted=*/chosen};
  if (chosen) row.Columns(0, layout.label + 1).Fill(" ", label);
  cells.Right(layout.label, item.Label(), label);
  if (item.gpu != nullptr) {
    const bool warned = !Warning(*item.gpu).empty();
    cells.Take(layout.name).Text(0, item.gpu->identity.name, warned ? kWarning : Style());
    if (warned) row.Text(0, "!", chosen ? label : kWarning);
  }
  if (const std::string absence = item.Absence(); !absence.empty()) {
    cells.Rest().Text(0, absence, item.broken() ? kAlarm : kFaint);
    return;
  }
  const Level busy = LevelOf(*item.gpu, Series::kUtilization);
  const Level memory = LevelOf(*item.gpu, Series::kMemory);
  Level power = LevelOf(*item.gpu, Series::kPower);
  if (layout.power < 11) power.full.reset();
  cells.Take(layout.gauge).Gauge(busy.share(), ToneOf(Series::kUtilization));
  cells.Right(RowLayout::kPercent, Spell(row, busy, Series::kUtilization), kBold);
  const Trace trace = item.Past(Series::kUtilization, layout.graph);
  DrawGraph(cells.Take(layout.graph), item, Series::kUtilization, trace);
  if (layout.figures) {
    cells.Right(RowLayout::kPercent, Spell(trace.mean, Unit::kPercent));
    cells.Right(RowLayout::kPercent, Spell(trace.peak, Unit::kPercent));
  }
  cells.Take(layout.gauge).Gauge(memory.share(), ToneOf(Series::kMemory));
  cells.Right(RowLayout::kMemory, Spell(row, memory, Series::kMemory));
  cells.Right(RowLayout::kTemperature,
              Spell(row, LevelOf(*item.gpu, Series::kTemperature), Series::kTemperature));
  cells.Right(layout.power, Spell(row, power, Series::kPower));
}

}  // namespace

void DrawCard(const Canvas& canvas, const Item& item, bool chosen) {
  canvas.Border(item.broken() ? Style{Tone::kRed} : chosen ? Style{Tone::kAccent} : kFaint);
  DrawTitle(canvas.Part(1, 0, canvas.width() - 2, 1), item, chosen);
  const Canvas inside = canvas.Part(2, 1, canvas.width() - 4, canvas.height() - 2);
  if (const std::string absence = item.Absence(); !absence.empty()) {
    inside.Row((inside.height() - 1) / 2)
        .Text(std::max((inside.width() - Cells(absence)) / 2, 0), absence,
              item.broken() ? kAlarm : kFaint);
    return;
  }
  const Panels panels = LayOutPanels(inside);
  // Where there is room, a blank row keeps a graph off the gauge below it.
  const int gap = panels.rows > 1 && inside.height() >= 9 ? 1 : 0;
  const int upper = DivideUp(inside.height() - gap, panels.rows);
  for (int i = 0; i < panels.count(); ++i) {
    const int left = i % panels.columns * (inside.width() + kGap) / panels.columns;
    const int right = (i % panels.columns + 1) * (inside.width() + kGap) / panels.columns - kGap;
    DrawPanel(inside.Part(left, i / panels.columns * (upper + gap), right - left, upper), item,
              static_cast<Series>(i));
  }
  DrawFacts(canvas.Part(1, canvas.height() - 1, canvas.width() - 2, 1), item, panels,
            upper >= kPanelWithFigures);
}

bool CardsFit(int count, int width, int height) {
  return DivideUp(count, CardColumns(count, width, height)) * kSmallestCard <= height;
}

int DrawCards(const Canvas& canvas, std::span<const Item> items, Cursor& cursor, bool focused) {
  const int count = static_cast<int>(items.size());
  cursor.Fit(count, count);
  const int columns = CardColumns(count, canvas.width(), canvas.height());
  const int rows = DivideUp(count, columns);
  // In a single column, a card with nothing to show leaves its room to the others.
  const auto shrinks = [&](const Item& item) {
    return columns == 1 && (item.gpu == nullptr || item.gpu->state == DeviceState::kSuspended);
  };
  const auto shrunk = static_cast<int>(std::ranges::count_if(items, shrinks));
  const int full_height =
      std::min((canvas.height() - shrunk * kShrunkCard) / std::max(rows - shrunk, 1), kTallestCard);
  int top = 0;
  int used = 0;
  for (int i = 0; i < count; ++i) {
    if (i % rows == 0) top = 0;
    const int left = i / rows * canvas.width() / columns;
    const int right = (i / rows + 1) * canvas.width() / columns;
    const int height = shrinks(items[i]) ? kShrunkCard : full_height;
    DrawCard(canvas.Part(left, top, right - left, height), items[i], focused && i == cursor.chosen);
    top += height;
    used = std::max(used, top);
  }
  return used;
}

int DrawRows(const Canvas& canvas, std::span<const Item> items, Cursor& cursor, bool focused) {
  const int count = static_cast<int>(items.size());
  const int shown = std::clamp(canvas.height() - 1, 0, count);
  cursor.Fit(count, shown);
  const RowLayout layout(canvas.width(), items);

  Slicer heads(canvas.Row(0));
  const std::string name =
      shown < count ? absl::StrCat(cursor.first + 1, "-", cursor.first + shown, " of ", count)
                    : "NAME";
  heads.Right(layout.label, "#", kHeading);
  heads.Take(layout.name).Text(0, name, kHeading);
  heads.Take(layout.gauge + RowLayout::kPercent + layout.graph + 2)
      .Text(0, "UTILIZATION", {ToneOf(Series::kUtilization), true});
  if (layout.figures) {
    heads.Right(RowLayout::kPercent, "MEAN", {ToneOf(Series::kUtilization), true});
    heads.Right(RowLayout::kPercent, "PEAK", {ToneOf(Series::kUtilization), true});
  }
  heads.Take(layout.gauge + RowLayout::kMemory + 1)
      .Text(0, "MEMORY", {ToneOf(Series::kMemory), true});
  heads.Right(RowLayout::kTemperature, "TEMP", {ToneOf(Series::kTemperature), true});
  heads.Right(layout.power, "POWER", {ToneOf(Series::kPower), true});

  for (int row = 0; row < shown; ++row) {
    const int i = cursor.first + row;
    DrawRow(canvas.Row(row + 1), layout, items[i], focused && i == cursor.chosen);
  }
  return shown + 1;
}

}  // namespace gpukit::top
