#include "exporters/top/view.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <utility>

#include "exporters/top/canvas.h"
#include "exporters/top/history.h"
#include "exporters/top/scene.h"
#include "ftxui/screen/screen.hpp"
#include "ftxui/screen/string.hpp"
#include "gtest/gtest.h"
#include "policy/full_snapshot.h"

namespace gpukit::top {
namespace {

Scene SceneOf(int gpus, const std::string& tail) {
  auto machine = std::make_shared<Machine>(
      Machine{.state = Machine::State::kUp, .snapshot = FullSnapshot(tail)});
  Gpu gpu = machine->snapshot.gpus[0];
  gpu.state = DeviceState::kActive;
  machine->snapshot.gpus.clear();
  for (gpu.index = 0; gpu.index < gpus; ++gpu.index) {
    gpu.identity.name = "Card" + std::to_string(gpu.index) + "." + tail;
    machine->snapshot.gpus.push_back(gpu);
  }
  machine->address = tail.empty() ? "" : "node";
  machine->summary.problem = tail;
  machine->history.Add(machine->snapshot);
  return {.machines = {machine}, .replay = Playhead{0.5}, .messages = {tail}};
}

// Also checks that each row is as wide as the screen.
std::string Show(View& view, const Scene& scene, int width, int height, Theme theme = {}) {
  ftxui::Screen screen(width, height);
  view.Draw(Canvas(screen, theme), scene);
  std::string text;
  for (int y = 0; y < height; ++y) {
    std::string row;
    for (int x = 0; x < width; ++x) row += screen.at(x, y);
    EXPECT_EQ(ftxui::string_width(row), width) << row;
    text += row + "|";
  }
  return text;
}

TEST(ViewTest, OneToSixteenGpusAreAllInViewFrom80x24Up) {
  for (int gpus = 1; gpus <= 16; ++gpus) {
    const Scene scene = SceneOf(gpus, "");
    for (const auto& [width, height] : {std::pair(80, 24), {132, 43}, {80, 70}, {240, 24}}) {
      View view;
      const std::string text = Show(view, scene, width, height);
      for (int i = 0; i < gpus; ++i) {
        EXPECT_NE(text.find("Card" + std::to_string(i) + "."), std::string::npos) << text;
      }
      EXPECT_NE(text.find("command"), std::string::npos) << text;
    }
  }
}

TEST(ViewTest, NoTextBreaksAnyViewAtAnySize) {
  std::string tail = "\x1b[2J\r\n\xff\xe2\x80\xae e\xcc\x81";
  for (int i = 0; i < 60; ++i) tail += "漢";
  for (const int gpus : {0, 2}) {
    const Scene scene = SceneOf(gpus, tail);
    for (const char* key : {"x", "v", "p", "d", "m", "?", "/", "z", "i", "g", ">", "f"}) {
      View view;
      view.OnKey(key, scene);
      for (const auto& [width, height] :
           {std::pair(1, 1), {50, 10}, {80, 24}, {81, 24}, {131, 30}}) {
        const std::string text = Show(view, scene, width, height);
        EXPECT_EQ(text.find_first_of("\x1b\r\n\xff"), std::string::npos);
        EXPECT_EQ(text.find("\xe2\x80\xae"), std::string::npos);
      }
      const std::string ascii = Show(view, scene, 80, 24, {.unicode = false});
      EXPECT_TRUE(std::ranges::all_of(ascii, [](char c) { return c >= ' ' && c <= '~'; })) << ascii;
    }
  }
}

TEST(CanvasTest, AGraphTellsZeroFromUnknown) {
  ftxui::Screen screen(5, 2);
  const std::optional<double> values[] = {100, 75, std::nullopt, 0};
  Canvas(screen, {.color = false}).Graph(values, 100, Tone::kGreen);
  EXPECT_EQ(screen.ToString(), "   ▄█\r\n ▁ ██");
}

using Columns = std::vector<std::optional<double>>;

// Adds a GPU that draws `watts`, or no GPU.
Gpu Add(History& history, int64_t second, std::optional<double> watts) {
  Gpu gpu = {.identity = {.id = "a"}};
  gpu[Metric::kPower] = Value::Fresh(watts.value_or(0), Source::kHwmon);
  history.Add({.unix_ms = second * 1000, .gpus = std::vector<Gpu>(watts ? 1 : 0, gpu)});
  return gpu;
}

TEST(HistoryTest, KeepsTheLatestAndLeavesAGapWhereAGpuWasAway) {
  History history;
  for (int i = 1; i < 999; ++i) Add(history, i, i);
  Add(history, 999, std::nullopt);
  const Trace trace = history.Read(Add(history, 1000, 1000), Series::kPower, {}, 3);
  EXPECT_EQ(trace.columns, (Columns{1000, std::nullopt, 998}));
  EXPECT_EQ(trace.mean, 999);
  EXPECT_EQ(trace.peak, 1000);
  EXPECT_EQ(trace.seconds, 2);
}

TEST(HistoryTest, AnHourKeepsASpikeOfOneSampleAndForgetsWhatIsOlder) {
  for (const History::Detail detail : {History::kFine, History::kCoarse}) {
    History history(detail);
    Gpu gpu;
    for (int i = 3600; i < 3 * 3600; ++i) {
      gpu = Add(history, i, i < 7000 ? 9000 : i == 7300 ? 1900 : i < 9000 ? 100 : 300);
    }
    const Trace trace = history.Read(gpu, Series::kPower, History::kLongest, 2);
    EXPECT_EQ(trace.columns, (Columns{300, 101}));
    EXPECT_EQ(trace.mean, 200.5);
    EXPECT_EQ(trace.peak, 1900);
    EXPECT_EQ(history.Read(gpu, Series::kMemory, History::kLongest, 2).peak, std::nullopt);
  }
}

TEST(HistoryTest, AWindowJoinsSlowSamplesButNotAcrossAGapOrAStepBack) {
  History history;
  Gpu gpu = Add(history, 500, 7);
  for (const int second : {100, 102, 104, 112, 114}) gpu = Add(history, second, second);
  Columns expected = {114, 114, 112};
  expected.resize(10);
  expected.insert(expected.end(), {104, 104, 102, 102, 100, std::nullopt});
  EXPECT_EQ(history.Read(gpu, Series::kPower, std::chrono::seconds(16), 16).columns, expected);
}

}  // namespace
}  // namespace gpukit::top
