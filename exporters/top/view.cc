#include "exporters/top/view.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "exporters/top/bars.h"
#include "exporters/top/details.h"
#include "exporters/top/gpus.h"
#include "exporters/top/page.h"
#include "exporters/top/tenants.h"

namespace gpukit::top {
namespace {

constexpr std::string_view kEscape = "\x1b";
constexpr std::string_view kEnter = "\n";
constexpr std::string_view kBackspace = "\x7f";
constexpr std::string_view kCtrlU = "\x15";
constexpr std::string_view kF1 = "\x1bOP";
constexpr std::string_view kShiftTab = "\x1b[Z";

constexpr int kPage = 10;

// Terminals have three spellings of Home and of End.
constexpr std::pair<std::string_view, Action> kActions[] = {
    {"q", Action::kQuit},          {"Q", Action::kQuit},
    {" ", Action::kPause},         {"+", Action::kFaster},
    {"=", Action::kFaster},        {"-", Action::kSlower},
    {",", Action::kStepBack},      {".", Action::kStepForward},
    {"\x1b[D", Action::kSkipBack}, {"\x1b[C", Action::kSkipForward},
    {"[", Action::kJumpBack},      {"]", Action::kJumpForward},
    {"\x1b[H", Action::kStart},    {"\x1b[F", Action::kEnd},
    {"\x1b[1~", Action::kStart},   {"\x1b[4~", Action::kEnd},
    {"\x1b[7~", Action::kStart},   {"\x1b[8~", Action::kEnd}};

constexpr std::pair<std::string_view, int> kMoves[] = {
    {"\x1b[A", -1}, {"k", -1}, {"\x1b[B", 1}, {"j", 1}, {"\x1b[5~", -kPage}, {"\x1b[6~", kPage}};

std::vector<Section> Help() {
  const auto key = [](std::string keys, std::string meaning) {
    return Line{.label = std::move(keys), .text = std::move(meaning)};
  };
  return {{"Views",
           {key("Enter d", "details of the chosen GPU"), key("p", "processes alone"),
            key("v", "GPUs as cards or as rows"), key("t m", "a broker's tenants; messages"),
            key("? h F1", "this help"), key("Esc", "back"), key("q", "quit")}},
          {"Moving",
           {key("Up Down", "choose or scroll; also k j"), key("PgUp PgDn", "ten at a time"),
            key("Tab", "GPUs or processes; in details, the next GPU")}},
          {"Processes",
           {key("s", "sort by the next column"), key("r", "reverse the order"),
            key("/", "filter; Esc clears it")}},
          {"Time", {key("Space", "pause and go on"), key("+ -", "faster, slower")}},
          {"In a replay",
           {key(", .", "one snapshot, and pause"), key("Left Right", "ten snapshots"),
            key("[ ]", "a tenth of the file"), key("Home End", "the first, the last")}},
          {"Marks",
           {key(std::string(kUnknown), "unknown; details say why"),
            key("!", "throttled, or has errors")}}};
}

std::vector<Section> Messages(const Scene& scene) {
  Section section = {"Messages"};
  for (const std::string& message : scene.messages) section.lines.push_back({.text = message});
  if (section.lines.empty()) section.lines.push_back({.text = "None so far.", .style = kFaint});
  return {section};
}

}  // namespace

bool View::InProcesses() const {
  return mode_ == Mode::kProcesses || (mode_ == Mode::kOverview && processes_focused_);
}

void View::Toggle(Mode mode) {
  mode_ = mode_ == mode ? Mode::kOverview : mode;
  scroll_ = 0;
}

void View::EditFilter(std::string_view key) {
  constexpr size_t kLongest = 200;
  std::string& filter = processes_.filter();
  if (key == kEscape || key == kCtrlU) filter.clear();
  if (key == kEscape || key == kEnter) editing_filter_ = false;
  if (key == kBackspace) {
    while (!filter.empty() && (filter.back() & 0xc0) == 0x80) filter.pop_back();
    if (!filter.empty()) filter.pop_back();
  } else if (static_cast<unsigned char>(key[0]) >= ' ' && filter.size() < kLongest) {
    filter += key;
  }
}

bool View::Navigate(std::string_view key, const Scene& scene) {
  const std::vector<Item> items = Items(scene);
  const int count = static_cast<int>(items.size());
  // Several keys may come between two drawings.
  gpus_.chosen = std::clamp(gpus_.chosen, 0, count - 1);

  if (const auto* move = std::ranges::find(kMoves, key, &std::pair<std::string_view, int>::first);
      move != std::end(kMoves)) {
    int& place = InProcesses()              ? processes_.cursor().chosen
                 : mode_ == Mode::kOverview ? gpus_.chosen
                                            : scroll_;
    place = std::max(place + move->second, 0);
  } else if (key == "\t" || key == kShiftTab) {
    if (mode_ == Mode::kOverview) processes_focused_ = !processes_focused_;
    if (mode_ == Mode::kDetails)
      gpus_.chosen = (gpus_.chosen + (key == "\t" ? 1 : count - 1)) % count;
  } else if (key == kEnter || key == "d") {
    if (const auto rows = processes_.Rows(items); InProcesses() && !rows.empty()) {
      gpus_.chosen = rows[std::min<size_t>(processes_.cursor().chosen, rows.size() - 1)].item;
    }
    Toggle(Mode::kDetails);
  } else if (key == kEscape) {
    if (mode_ == Mode::kOverview) processes_.filter().clear();
    mode_ = Mode::kOverview;
  } else if (key == "?" || key == "h" || key == kF1) {
    Toggle(Mode::kHelp);
  } else if (key == "t") {
    Toggle(Mode::kTenants);
  } else if (key == "p" || key == "m") {
    Toggle(key == "p" ? Mode::kProcesses : Mode::kMessages);
  } else {
    return false;
  }
  return true;
}

Action View::OnKey(std::string_view key, const Scene& scene) {
  if (key.empty()) return Action::kNone;
  if (editing_filter_) {
    EditFilter(key);
    return Action::kNone;
  }
  if (Navigate(key, scene)) return Action::kNone;
  if (key == "v") prefer_rows_ = !prefer_rows_;
  if (key == "s") processes_.SortByNextKey();
  if (key == "r") processes_.Reverse();
  if (key == "/") {
    editing_filter_ = true;
    if (mode_ != Mode::kProcesses) mode_ = Mode::kOverview;
  }
  const auto* action =
      std::ranges::find(kActions, key, &std::pair<std::string_view, Action>::first);
  return action == std::end(kActions) ? Action::kNone : action->second;
}

void View::DrawOverview(const Canvas& canvas, std::span<const Item> items) {
  // The split does not follow the number of processes, so that cards keep still.
  constexpr int kFewestProcessRows = 4;
  const int count = static_cast<int>(items.size());
  const int most = canvas.height() - kFewestProcessRows;
  int for_cards = canvas.height() - std::max(canvas.height() / 4, 6);
  if (!CardsFit(count, canvas.width(), for_cards)) for_cards = most - 1;

  const bool focused = !processes_focused_;
  const int used =
      !prefer_rows_ && CardsFit(count, canvas.width(), for_cards)
          ? DrawCards(canvas.Part(0, 0, canvas.width(), for_cards), items, gpus_, focused)
          : DrawRows(canvas.Part(0, 0, canvas.width(), most), items, gpus_, focused);
  processes_.Draw(canvas.Part(0, used, canvas.width(), canvas.height()), items, !focused);
}

void View::DrawDetails(const Canvas& canvas, std::span<const Item> items) {
  gpus_.chosen = std::clamp(gpus_.chosen, 0, static_cast<int>(items.size()) - 1);
  const Item& item = items[gpus_.chosen];
  const int card = std::clamp(canvas.height() - 24, kSmallestCard, 20);
  DrawCard(canvas.Part(0, 0, canvas.width(), card), item, /*chosen=*/true);
  DrawPage(canvas.Part(0, card, canvas.width(), canvas.height()), Details(item),
           canvas.width() >= 110 ? 48 : 38, scroll_);
}

void View::DrawFooter(const Canvas& row, const Scene& scene) {
  if (editing_filter_) {
    const int x = row.Text(row.Text(1, "Filter:", kHeading) + 1, processes_.filter());
    row.Text(x, " ", {.inverted = true});
    const Hint hints[] = {{"Enter", "keep"}, {"Esc", "clear"}};
    DrawHints(row.Columns(std::max(x + 2, row.width() - 23), row.width()), hints);
    return;
  }
  const std::string_view up_down = row.Pick("↑↓", "Up/Down");
  std::vector<Hint> hints = {{"q", "quit"}, {"?", "help"}};
  if (mode_ != Mode::kOverview) hints.push_back({"Esc", "back"});
  hints.push_back({"Space", scene.paused ? "go on" : "pause"});
  if (scene.replay) hints.push_back({row.Pick("←→", "Left/Right"), "seek"});
  if (mode_ == Mode::kOverview || mode_ == Mode::kProcesses) {
    hints.insert(hints.end(),
                 {{"Enter", "details"}, {"s", "sort"}, {"/", "filter"}, {up_down, "choose"}});
  } else {
    hints.push_back({up_down, "scroll"});
  }
  if (mode_ == Mode::kDetails) hints.push_back({"Tab", "next GPU"});
  if (mode_ == Mode::kOverview) {
    hints.insert(hints.end(),
                 {{"Tab", "switch"}, {"p", "processes"}, {"v", "cards/rows"}, {"+ -", "speed"}});
  }
  DrawHints(row, hints);
}

void View::Draw(const Canvas& canvas, const Scene& scene) {
  if (canvas.width() < 50 || canvas.height() < 10) {
    canvas.Row(0).Text(0, "Too small", kWarning);
    canvas.Row(1).Text(0, "Best from 80x24 up", kFaint);
    return;
  }
  const int footer = canvas.height() - 1;
  const Canvas body = canvas.Part(0, 1, canvas.width(), footer - (scene.replay ? 2 : 1));
  const std::vector<Item> items = Items(scene);
  DrawHeader(canvas.Row(0), scene);
  switch (mode_) {
    case Mode::kOverview: {
      const int tenants = std::min(TenantRows(scene), body.height() / 3);
      const int rest = body.height() - tenants;
      int first = 0;
      DrawOverview(body.Part(0, 0, body.width(), rest), items);
      if (tenants > 0) DrawTenants(body.Part(0, rest, body.width(), tenants), scene, first);
      break;
    }
    case Mode::kTenants:
      DrawTenants(body, scene, scroll_);
      break;
    case Mode::kProcesses:
      processes_.Draw(body, items, /*focused=*/true);
      break;
    case Mode::kDetails:
      DrawDetails(body, items);
      break;
    case Mode::kMessages:
      DrawPage(body, Messages(scene), body.width() - 2, scroll_);
      break;
    case Mode::kHelp:
      DrawPage(body.Part(0, 1, 100, body.height()), Help(), 38, scroll_);
      break;
  }
  if (scene.replay) DrawTimeline(canvas.Row(footer - 1), scene);
  DrawFooter(canvas.Row(footer), scene);
}

}  // namespace gpukit::top
