#include "platform/output/progress.h"

#include <algorithm>
#include <cstdio>
#include <string>

#include "absl/strings/str_cat.h"
#include "platform/console.h"
#include "platform/output/error_terminal.h"

namespace gpukit {
namespace {

std::chrono::steady_clock::time_point NextUpdate(bool terminal) {
  return std::chrono::steady_clock::now() + std::chrono::milliseconds(terminal ? 250 : 10'000);
}

}  // namespace

Progress::Progress()
    : terminal_(ErrorTerminalColumns().has_value()), next_(NextUpdate(terminal_)) {}

void Progress::Update(uint64_t snapshots, std::optional<double> fraction) {
  if (std::chrono::steady_clock::now() < next_) return;
  next_ = NextUpdate(terminal_);
  std::string text = absl::StrCat("read ", snapshots, " snapshots");
  if (fraction)
    absl::StrAppend(&text, ", ", static_cast<int>(std::clamp(*fraction, 0.0, 1.0) * 100), "%");
  if (!terminal_) return Log(text);
  shown_ = std::max(shown_, text.size());
  std::fprintf(stderr, "\r%s", text.c_str());
  std::fflush(stderr);
}

void Progress::Clear() {
  if (shown_ == 0) return;
  std::fprintf(stderr, "\r%s\r", std::string(shown_, ' ').c_str());
  std::fflush(stderr);
  shown_ = 0;
}

}  // namespace gpukit
