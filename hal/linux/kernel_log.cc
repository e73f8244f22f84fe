#include "hal/linux/kernel_log.h"

#include <unistd.h>

#include <array>
#include <cerrno>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hal/pci.h"

namespace gpukit {

// "4,812,5140900,-;NVRM: Xid (PCI:0000:01:00 GPU-I:05): 94, pid=7194, ..."
void TallyRecord(std::string_view record, std::map<std::string, XidTally>& tallies) {
  constexpr size_t kMostGpus = 1024;
  constexpr uint32_t kFirstUsersPriority = 8;  // What a program writes there is no driver's word.
  constexpr uint64_t kRecoveryActionChanged = 154;
  const size_t start = record.find(";NVRM: ");
  if (start == std::string_view::npos || start != record.find(';')) return;
  const std::vector<std::string_view> header = absl::StrSplit(record.substr(0, start), ',');
  uint32_t priority = 0;
  uint64_t microseconds = 0;
  if (header.size() < 3 || !absl::SimpleAtoi(header[0], &priority) ||
      priority >= kFirstUsersPriority || !absl::SimpleAtoi(header[2], &microseconds)) {
    return;
  }
  std::string_view text = record.substr(start + 1);
  if (text.starts_with("NVRM: loading NVIDIA")) {
    for (auto& [id, tally] : tallies) tally.Recover();
  }
  if (!absl::ConsumePrefix(&text, "NVRM: Xid (")) return;
  absl::ConsumePrefix(&text, "PCI:");
  const std::pair<std::string_view, std::string_view> halves =
      absl::StrSplit(text, absl::MaxSplits("): ", 1));
  const auto& [place, rest] = halves;
  const auto id = ParsePciAddress(std::string(place.substr(0, place.find_first_of(" ."))) + ".0");
  uint64_t code = 0;
  if (!id || !absl::SimpleAtoi(rest.substr(0, rest.find(',')), &code) ||
      (tallies.size() == kMostGpus && !tallies.contains(*id)))
    return;
  // A drain of peer traffic, 0x3, is no fault that needs a reset, and its end is no reset.
  if (code == kRecoveryActionChanged && absl::StrContains(rest, " to 0x3")) return;
  if (code == kRecoveryActionChanged && absl::StrContains(rest, " to 0x0")) {
    if (!absl::StrContains(rest, " from 0x3")) tallies[*id].Recover();
  } else {
    tallies[*id].Add(code, static_cast<double>(microseconds) / 1e6);
  }
}

std::vector<DeviceReport> KernelLogProbe::Read() {
  const Directory root(root_);
  if (!log_ || log_->error() != 0) log_ = root.OpenFile("dev/kmsg");
  if (log_->error() != 0) return {};
  std::array<char, 8192> buffer;  // The longest record.
  constexpr int kMostReads = 1 << 18;
  for (int reads = 0; reads < kMostReads; ++reads) {
    const ssize_t size = read(log_->get(), buffer.data(), buffer.size());
    if (size < 0 && errno == EPIPE) continue;  // Some have been overwritten.
    if (size < 0 && errno != EAGAIN) return {};
    if (size <= 0) break;
    unread_.append(buffer.data(), size);
    const size_t end = unread_.rfind('\n') + 1;
    for (const std::string_view line :
         absl::StrSplit(std::string_view(unread_).substr(0, end), '\n'))
      TallyRecord(line, tallies_);
    unread_.erase(0, unread_.size() - end > buffer.size() ? unread_.size() : end);
  }
  const std::string uptime = root.Read("proc/uptime").text;
  double now = 0;
  if (!absl::SimpleAtod(uptime.substr(0, uptime.find(' ')), &now)) now = 0;
  std::vector<DeviceReport> reports;
  for (const std::string& id : ids_) {
    reports.push_back({.source = Source::kKernelLog, .identity = {.id = id}, .supplement = true});
    tallies_[id].Report(Source::kKernelLog, now, reports.back().readings);
  }
  return reports;
}

}  // namespace gpukit
