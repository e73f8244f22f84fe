#include "exporters/top/bars.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "exporters/common/format.h"
#include "exporters/top/spelling.h"
#include "platform/local_time.h"

namespace gpukit::top {
namespace {

std::string Clock(const Scene& scene, const char* format) {
  int64_t latest = 0;
  for (const auto& machine : scene.machines) latest = std::max(latest, machine->snapshot.unix_ms);
  if (latest == 0) return "";
  return FormatLocalTime(format, latest);
}

// "CPU 12%  RAM 5.1/62.5 GiB", or nothing if neither is known.
std::string SpellLoad(const Load& load) {
  if (!load.cpu_percent && !load.memory) return "";
  return absl::StrCat("CPU ", Spell(load.cpu_percent, Unit::kPercent), "  RAM ",
                      load.memory ? SpellMemory(static_cast<double>(load.memory->used_bytes),
                                                static_cast<double>(load.memory->total_bytes))
                                  : std::string(kUnknown));
}

}  // namespace

void DrawHeader(const Canvas& row, const Scene& scene, Window window) {
  size_t gpus = 0;
  size_t down = 0;
  bool demo = false;
  bool replay = false;
  for (const auto& machine : scene.machines) {
    gpus += machine->snapshot.gpus.size();
    down += machine->state == Machine::State::kDown ? 1 : 0;
    replay = replay || machine->snapshot.replay;
    demo = demo || machine->snapshot.demo;
  }

  // What matters most comes first, since a narrow screen cuts the end.
  int x = row.Text(1, "gpukit", kHeading);
  const auto badge = [&](std::string_view text, Tone tone) {
    x = row.Text(x + 1, absl::StrCat(" ", text, " "), {tone, /*bold=*/true, /*inverted=*/true});
  };
  if (demo) badge("DEMO: made-up GPUs", Tone::kAmber);
  if (replay) badge("REPLAY: a host serves a recording", Tone::kAmber);
  if (scene.paused) badge("PAUSED", Tone::kPlain);
  if (down > 0) badge(Count(down, "host") + " down", Tone::kRed);
  if (!scene.messages.empty()) {
    x = row.Text(x + 1, Count(scene.messages.size(), "message") + " (m)", kWarning);
  }

  std::string right = "every " + absl::FormatDuration(absl::FromChrono(scene.interval));
  if (scene.slowdown > 1) {
    const double seconds = scene.slowdown * std::chrono::duration<double>(scene.interval).count();
    right = absl::StrCat("slowed to ", FormatNumber(seconds, seconds < 1 ? 2 : 1), "s");
  }
  if (window != Window::zero())
    right = absl::StrCat("zoom ", SpellSpan(window.count() / 1000), "  ", right);
  const Machine& first = *scene.machines.front();
  const std::string load = SpellLoad(first.load);
  const std::string clock = scene.replay ? "" : Clock(scene, "  %H:%M:%S");
  // The clock yields to the load and some of the host's name.
  if (load.empty() || x + Cells(right + load + clock) + 14 <= row.width()) right += clock;
  const bool fits = x + Cells(right) + 2 <= row.width();
  int end = fits ? row.TextBefore(row.width() - 1, right, kFaint) - 1 : row.width();
  if (!load.empty() && x + Cells(load) + 2 <= end) end = row.TextBefore(end - 1, load) - 1;
  const Canvas middle = row.Columns(0, end);
  const bool one = scene.machines.size() == 1;
  x = middle.Text(x + 1, one ? first.snapshot.host : Count(scene.machines.size(), "host"), kBold);
  if (gpus > 1 && x + 2 + Cells(Count(gpus, "GPU")) <= end)
    middle.Text(x + 2, Count(gpus, "GPU"), kFaint);
}

void DrawTimeline(const Canvas& row, const Scene& scene) {
  const Playhead& playhead = *scene.replay;
  int x = row.Text(1, "REPLAY", kHeading);
  x = row.Text(x + 1, Clock(scene, "%Y-%m-%d %H:%M:%S %z")) + 1;
  row.TextBefore(row.width() - 1,
                 playhead.at_end ? "END" : FormatNumber(100 * playhead.position, 0) + "%", kBold);
  const Canvas track = row.Columns(x, row.width() - x - 6);
  const auto knob = static_cast<int>(playhead.position * (track.width() - 1));
  track.Fill(track.Pick("─", "-"), kFaint);
  track.Columns(0, knob).Fill(track.Pick("━", "="), {Tone::kAccent});
  track.Text(knob, track.Pick("●", "O"), kHeading);
}

void DrawHints(const Canvas& row, std::span<const Hint> hints) {
  int x = 1;
  for (const Hint& hint : hints) {
    if (x + Cells(hint.key) + 1 + Cells(hint.meaning) > row.width()) return;
    x = row.Text(row.Text(x, hint.key, kHeading) + 1, hint.meaning, kFaint) + 2;
  }
}

}  // namespace gpukit::top
