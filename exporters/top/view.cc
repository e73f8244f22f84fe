#include "exporters/top/view.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "exporters/top/bars.h"
#include "exporters/top/details.h"
#include "exporters/top/gpus.h"
#include "exporters/top/help.h"
#include "exporters/top/page.h"
#include "exporters/top/partitions.h"
#include "exporters/top/tenants.h"

namespace gpukit::top {
namespace {

constexpr std::string_view kEscape = "\x1b";
constexpr std::string_view kEnter = "\n";
constexpr std::string_view kBackspace = "\x7f";
constexpr std::string_view kCtrlU = "\x15";
constexpr std::string_view kF1 = "\x1bOP";
constexpr std::string_view kF9 = "\x1b[20~";
constexpr std::string_view kLeft = "\x1b[D";
constexpr std::string_view kRight = "\x1b[C";
constexpr std::string_view kShiftTab = "\x1b[Z";

constexpr int kPage = 10;
constexpr int kFewestProcessRows = 4;

// Terminals have three spellings of Home and of End.
constexpr std::pair<std::string_view, Action> kActions[] = {
    {"q", Action::kQuit},          {"Q", Action::kQuit},        {" ", Action::kPause},
    {"+", Action::kFaster},        {"=", Action::kFaster},      {"-", Action::kSlower},
    {",", Action::kStepBack},      {".", Action::kStepForward}, {"n", Action::kNextEvent},
    {"N", Action::kPreviousEvent}, {kLeft, Action::kSkipBack},  {kRight, Action::kSkipForward},
    {"[", Action::kJumpBack},      {"]", Action::kJumpForward}, {"\x1b[H", Action::kStart},
    {"\x1b[F", Action::kEnd},      {"\x1b[1~", Action::kStart}, {"\x1b[4~", Action::kEnd},
    {"\x1b[7~", Action::kStart},   {"\x1b[8~", Action::kEnd}};

constexpr std::pair<std::string_view, int> kMoves[] = {
    {"\x1b[A", -1}, {"k", -1}, {"\x1b[B", 1}, {"j", 1}, {"\x1b[5~", -kPage}, {"\x1b[6~", kPage}};

constexpr Window kZooms[] = {Window::zero(), std::chrono::minutes(1), std::chrono::minutes(5),
                             std::chrono::minutes(15), History::kLongest};

// The rows that `key` moves by; 0 for any other key.
int MoveOf(std::string_view key) {
  const auto* move = std::ranges::find(kMoves, key, &std::pair<std::string_view, int>::first);
  return move == std::end(kMoves) ? 0 : move->second;
}

void Edit(std::string_view key, std::string& text) {
  constexpr size_t kLongest = 200;
  if (key == kEscape || key == kCtrlU) text.clear();
  if (key == kBackspace) {
    while (!text.empty() && (text.back() & 0xc0) == 0x80) text.pop_back();
    if (!text.empty()) text.pop_back();
  } else if (static_cast<unsigned char>(key[0]) >= ' ' && text.size() < kLongest) {
    text += key;
  }
}

void DrawEntry(const Canvas& row, std::string_view label, std::string_view text,
               std::span<const Hint> hints) {
  const int x = row.Text(row.Text(1, label, kHeading) + 1, text);
  row.Text(x, " ", {.inverted = true});
  DrawHints(row.Columns(std::max(x + 2, row.width() - 24), row.width()), hints);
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

std::string& View::Filter() {
  return mode_ == Mode::kHosts ? hosts_.filter() : processes_.filter();
}

void View::Toggle(Mode mode) {
  mode_ = mode_ == mode ? home_ : mode;
  scroll_ = 0;
}

Scene View::InView(const Scene& scene) {
  if (!std::exchange(opened_, true) && scene.fleet) mode_ = home_ = Mode::kHosts;
  Scene shown = scene;
  if (host_) shown.machines = {scene.machines[*host_]};
  return shown;
}

Request View::Answer(std::string_view key) {
  const Prompt prompt = prompt_;
  if (prompt == Prompt::kSignal && signal_) {
    const std::optional<Request> request = signal_->OnKey(key);
    if (request) prompt_ = Prompt::kNone;
    return request.value_or(Request());
  }
  Edit(key, prompt == Prompt::kFilter ? Filter() : moment_);
  if (key == kEscape || key == kEnter) prompt_ = Prompt::kNone;
  if (prompt != Prompt::kMoment || key != kEnter || moment_.empty()) return {};
  return {Action::kGoTo, std::exchange(moment_, "")};
}

void View::AskToSignal(const Scene& scene) {
  const std::vector<Item> items = Items(scene, {});
  const std::optional<ProcessTable::Row> row = processes_.Chosen(items);
  if (!InProcesses() || !row) {
    refusal_ = "Choose a process first; Tab leads to them";
    return;
  }
  if (!processes_.Confirm(items)) {
    refusal_ = "The process that you chose has left the list; this is another";
    return;
  }
  refusal_ = WhyNoSignal(scene, *items[row->item].machine, row->load);
  if (!refusal_.empty()) return;
  signal_.emplace(row->process->info, row->load->identity);
  prompt_ = Prompt::kSignal;
}

bool View::NavigateHosts(std::string_view key, const Scene& scene) {
  if (scene.machines.front()->address.empty()) return false;
  if (key == "f" || (key == kEscape && host_ && mode_ == home_ && Filter().empty())) {
    mode_ = home_ = mode_ == Mode::kHosts ? Mode::kOverview : Mode::kHosts;
    host_.reset();
  } else if (mode_ == Mode::kHosts && MoveOf(key) != 0) {
    hosts_.Move(MoveOf(key), scene);
  } else if (mode_ == Mode::kHosts && (key == kEnter || key == "d")) {
    host_ = hosts_.Chosen(scene);
    if (host_) mode_ = home_ = Mode::kOverview;
    gpus_ = {};
  } else {
    return false;
  }
  return true;
}

bool View::Navigate(std::string_view key, const Scene& scene) {
  const std::vector<Item> items = Items(scene, {});
  const int count = static_cast<int>(items.size());
  // Several keys may come between two drawings.
  gpus_.chosen = std::clamp(gpus_.chosen, 0, count - 1);

  if (const int move = MoveOf(key); move != 0 && InProcesses()) {
    processes_.Move(move, items);
  } else if (move != 0) {
    int& place = mode_ == Mode::kOverview ? gpus_.chosen : scroll_;
    place = std::max(place + move, 0);
  } else if (key == "\t" || key == kShiftTab) {
    if (mode_ == Mode::kOverview) processes_focused_ = !processes_focused_;
    if (mode_ == Mode::kDetails)
      gpus_.chosen = (gpus_.chosen + (key == "\t" ? 1 : count - 1)) % count;
  } else if (key == kEnter || key == "d") {
    if (const auto row = processes_.Chosen(items); InProcesses() && row) gpus_.chosen = row->item;
    Toggle(Mode::kDetails);
  } else if (key == kEscape) {
    if (mode_ == home_) Filter().clear();
    mode_ = home_;
  } else if (key == "?" || key == "h" || key == kF1) {
    Toggle(Mode::kHelp);
  } else if (key == "t" || key == "i") {
    Toggle(key == "t" ? Mode::kTenants : Mode::kPartitions);
  } else if (key == "p" || key == "m") {
    Toggle(key == "p" ? Mode::kProcesses : Mode::kMessages);
  } else {
    return false;
  }
  return true;
}

void View::Adjust(std::string_view key, const Scene& scene) {
  if (key == "v") prefer_rows_ = !prefer_rows_;
  if (key == "z") zoom_ = std::min(zoom_ + 1, std::size(kZooms) - 1);
  if (key == "Z" && zoom_ > 0) --zoom_;
  if (key == "s") processes_.SortByNextKey(Items(scene, {}));
  if (key == "r") processes_.Reverse();
  if (key == ">" || (key == kRight && !scene.replay)) processes_.ScrollCommands(1);
  if (key == "<" || (key == kLeft && !scene.replay)) processes_.ScrollCommands(-1);
  if (key == "x" || key == kF9) AskToSignal(scene);
  if (key == "g" && scene.replay) prompt_ = Prompt::kMoment;
  if (key == "/") {
    prompt_ = Prompt::kFilter;
    if (mode_ != Mode::kProcesses) mode_ = home_;
  }
}

Request View::OnKey(std::string_view key, const Scene& scene) {
  if (key.empty()) return {};
  refusal_.clear();
  // Nobody has seen the question.
  if (too_small_ && prompt_ == Prompt::kSignal) prompt_ = Prompt::kNone;
  if (prompt_ != Prompt::kNone) return Answer(key);
  const Scene shown = InView(scene);
  if (NavigateHosts(key, scene) || Navigate(key, shown)) return {};
  Adjust(key, shown);
  const auto* action =
      std::ranges::find(kActions, key, &std::pair<std::string_view, Action>::first);
  return {action == std::end(kActions) ? Action::kNone : action->second};
}

void View::DrawOverview(const Canvas& canvas, const Scene& scene, std::span<const Item> items) {
  const int tenants = std::min(TenantRows(scene), canvas.height() / 3);
  // Partitions take only what a row for each GPU leaves.
  const int spare =
      canvas.height() - tenants - static_cast<int>(items.size()) - 1 - kFewestProcessRows;
  int partitions = std::min({PartitionRows(items), canvas.height() * 2 / 5, spare});
  if (partitions < kFewestPartitionRows) partitions = 0;
  const int rest = canvas.height() - tenants - partitions;
  DrawGpusAndProcesses(canvas.Part(0, 0, canvas.width(), rest), items);
  int first = 0;
  if (partitions > 0)
    DrawPartitions(canvas.Part(0, rest, canvas.width(), partitions), items, first);
  if (tenants > 0)
    DrawTenants(canvas.Part(0, rest + partitions, canvas.width(), tenants), scene, first);
}

void View::DrawGpusAndProcesses(const Canvas& canvas, std::span<const Item> items) {
  // The split does not follow the number of processes, so that cards keep still.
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
  if (prompt_ == Prompt::kFilter) {
    const Hint hints[] = {{"Enter", "keep"}, {"Esc", "clear"}};
    return DrawEntry(row, "Filter:", Filter(), hints);
  }
  if (prompt_ == Prompt::kMoment) {
    const Hint hints[] = {{"Enter", "go"}, {"Esc", "cancel"}};
    return DrawEntry(row, "Go to (14:30, +10m, -1h):", moment_, hints);
  }
  if (prompt_ == Prompt::kSignal && signal_) return signal_->Draw(row);
  if (const std::string& notice = refusal_.empty() ? scene.notice : refusal_; !notice.empty()) {
    row.Text(1, notice, kWarning);
    return;
  }
  const std::string_view up_down = row.Pick("↑↓", "Up/Down");
  std::vector<Hint> hints = {{"q", "quit"}, {"?", "help"}};
  if (mode_ != home_ || host_) hints.push_back({"Esc", "back"});
  hints.push_back({"Space", scene.paused ? "go on" : "pause"});
  if (scene.replay) {
    hints.insert(hints.end(),
                 {{row.Pick("←→", "Left/Right"), "seek"}, {"g", "go to"}, {"n", "event"}});
  }
  if (InProcesses() && !scene.machines.front()->load.processes.empty())
    hints.push_back({"x", "signal"});
  if (mode_ == Mode::kOverview || mode_ == Mode::kDetails) hints.push_back({"z Z", "zoom"});
  if (mode_ == Mode::kHosts) {
    hints.insert(hints.end(),
                 {{"Enter", "its GPUs"}, {"f", "all GPUs"}, {"/", "filter"}, {up_down, "choose"}});
  } else if (mode_ == Mode::kOverview || mode_ == Mode::kProcesses) {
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

void View::Draw(const Canvas& canvas, const Scene& whole) {
  too_small_ = canvas.width() < 50 || canvas.height() < 10;
  if (too_small_) {
    canvas.Row(0).Text(0, "Too small", kWarning);
    canvas.Row(1).Text(0, "Best from 80x24 up", kFaint);
    return;
  }
  const Scene scene = InView(whole);
  const int footer = canvas.height() - 1;
  const Canvas body = canvas.Part(0, 1, canvas.width(), footer - (scene.replay ? 2 : 1));
  const std::vector<Item> items = Items(scene, kZooms[zoom_]);
  DrawHeader(canvas.Row(0), scene, kZooms[zoom_]);
  switch (mode_) {
    case Mode::kOverview:
      DrawOverview(body, scene, items);
      break;
    case Mode::kHosts:
      hosts_.Draw(body, scene);
      break;
    case Mode::kPartitions:
      DrawPartitions(body, items, scroll_);
      break;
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
      DrawPage(body.Columns(0, 100), Help(), 38, scroll_);
      break;
  }
  if (scene.replay) DrawTimeline(canvas.Row(footer - 1), scene);
  DrawFooter(canvas.Row(footer), scene);
}

}  // namespace gpukit::top
