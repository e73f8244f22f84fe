#include "exporters/top/signal_prompt.h"

#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "exporters/top/bars.h"
#include "policy/owners.h"

namespace gpukit::top {
namespace {

constexpr std::pair<Signal, std::string_view> kSignals[] = {{Signal::kTerminate, "SIGTERM"},
                                                            {Signal::kKill, "SIGKILL"},
                                                            {Signal::kInterrupt, "SIGINT"},
                                                            {Signal::kStop, "SIGSTOP"},
                                                            {Signal::kContinue, "SIGCONT"}};

}  // namespace

std::string WhyNoSignal(const Scene& scene, const Machine& machine, const ProcessLoad* load) {
  if (scene.replay) return "No signal: this is a recording";
  if (!machine.address.empty()) return "No signal: the process is on another host";
  if (machine.snapshot.demo) return "No signal: the process is made up";
  return load != nullptr ? "" : "No signal: that needs the process's entry in Linux's /proc";
}

SignalPrompt::SignalPrompt(const ProcessInfo& process, ProcessIdentity identity)
    : process_(absl::StrCat(process.pid, " ", process.name)), identity_(identity) {
  if (const std::string user = UserOf(process); !user.empty()) process_ += " of " + user;
}

std::string SignalPrompt::Subject() const {
  return absl::StrCat(kSignals[signal_].second, " to ", process_);
}

std::optional<Request> SignalPrompt::OnKey(std::string_view key) {
  if (key == "y") return Request{Action::kSignal, Subject(), identity_, kSignals[signal_].first};
  if (key != "\t") return Request();
  signal_ = (signal_ + 1) % std::size(kSignals);
  return std::nullopt;
}

void SignalPrompt::Draw(const Canvas& row) const {
  constexpr int kHintCells = 26;
  const Hint hints[] = {{"y", "yes"}, {"n", "no"}, {"Tab", "signal"}};
  const int x = row.Columns(0, row.width() - kHintCells)
                    .Text(1, absl::StrCat("Send ", Subject(), "?"), kAlarm);
  DrawHints(row.Columns(x + 1, row.width()), hints);
}

}  // namespace gpukit::top
