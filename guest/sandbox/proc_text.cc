#include "guest/sandbox/proc_text.h"

#include <sys/sysmacros.h>

#include <charconv>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "platform/keyed_line.h"

namespace gpukit::sandbox {

Pids PidsInStatus(std::string_view status) {
  const std::string_view ids = ValueOf(status, "NStgid:");
  Pids pids;
  const bool read = absl::SimpleAtoi(ids.substr(0, ids.find('\t')), &pids.outer) &&
                    absl::SimpleAtoi(ids.substr(ids.rfind('\t') + 1), &pids.inner);
  return read ? pids : Pids{};
}

std::optional<Ids> IdsInStatus(std::string_view status, std::string_view key) {
  const std::vector<std::string_view> words = absl::StrSplit(ValueOf(status, key), '\t');
  Ids ids;
  const bool read = words.size() == 4 && absl::SimpleAtoi(words[0], &ids.real) &&
                    absl::SimpleAtoi(words[3], &ids.for_files);
  return read ? std::optional(ids) : std::nullopt;
}

std::optional<uint32_t> FlagsInFdinfo(std::string_view fdinfo) {
  const std::string_view octal = ValueOf(fdinfo, "flags:");
  uint32_t flags = 0;
  const auto read = std::from_chars(octal.data(), octal.data() + octal.size(), flags, 8);
  return read.ec == std::errc() ? std::optional(flags) : std::nullopt;
}

bool SignalInStatus(std::string_view status) {
  const auto set = [&](std::string_view key) {
    uint64_t signals = 0;
    return absl::SimpleHexAtoi(ValueOf(status, key), &signals) ? signals : 0;
  };
  return ((set("SigPnd:") | set("ShdPnd:")) & ~set("SigBlk:")) != 0;
}

std::optional<dev_t> DeviceInMountinfo(std::string_view fdinfo, std::string_view mountinfo) {
  const std::string_view mount = ValueOf(fdinfo, "mnt_id:");
  for (const std::string_view line : absl::StrSplit(mountinfo, '\n')) {
    // "ID PARENT MAJOR:MINOR ..."
    const std::vector<std::string_view> words =
        absl::StrSplit(line, absl::MaxSplits(absl::ByAnyChar(" :"), 4));
    if (uint32_t high = 0, low = 0; words.size() == 5 && words[0] == mount &&
                                    absl::SimpleAtoi(words[2], &high) &&
                                    absl::SimpleAtoi(words[3], &low)) {
      return makedev(high, low);
    }
  }
  return std::nullopt;
}

std::vector<pid_t> PidsInChildren(std::string_view children) {
  std::vector<pid_t> pids;
  for (const std::string_view word : absl::StrSplit(children, ' ')) {
    if (pid_t child = 0; absl::SimpleAtoi(word, &child)) pids.push_back(child);
  }
  return pids;
}

std::optional<uint32_t> MajorInDevices(std::string_view devices, std::string_view driver) {
  for (const std::string_view line : absl::StrSplit(devices, '\n')) {
    const std::vector<std::string_view> words = absl::StrSplit(line, ' ', absl::SkipEmpty());
    uint32_t major = 0;
    if (words.size() == 2 && words[1] == driver && absl::SimpleAtoi(words[0], &major)) return major;
  }
  return std::nullopt;
}

char StateInStatus(std::string_view status) {
  const std::string_view state = ValueOf(status, "State:");
  return state.empty() ? '\0' : state.front();
}

}  // namespace gpukit::sandbox
