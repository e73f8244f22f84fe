#include "tests/monitor/windows/fake_system.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace gpukit::windows {
namespace {

using Lock = std::lock_guard<std::mutex>;

constexpr std::string_view kTimer = R"(\GPU Engine(*)\Utilization Percentage)";
constexpr std::string_view kCounterPaths[] = {
    kTimer,
    R"(\GPU Adapter Memory(*)\Dedicated Usage)",
    R"(\GPU Adapter Memory(*)\Shared Usage)",
    R"(\GPU Process Memory(*)\Dedicated Usage)",
    R"(\GPU Process Memory(*)\Shared Usage)",
};
constexpr std::string_view kWmiProperties[] = {"AdapterRAM", "DriverVersion", "Name", "PNPDeviceID",
                                               "VideoProcessor"};

void Require(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "fake Windows: %s\n", rule);
  std::abort();
}

RegistryValue ParseRegistryValue(std::string_view text) {
  if (absl::ConsumePrefix(&text, "\"")) {
    text.remove_suffix(1);
    return {RegistryValue::Type::kText, absl::StrReplaceAll(text, {{"\\\\", "\\"}})};
  }
  RegistryValue value = {RegistryValue::Type::kBytes};
  const std::string digits = absl::StrReplaceAll(text.substr(text.find(':') + 1), {{",", ""}});
  Require(absl::HexStringToBytes(digits, &value.data), "a registry value is not hexadecimal");
  if (text.starts_with("dword:")) std::ranges::reverse(value.data);
  return value;
}

}  // namespace

void FakePc::AddWmiList(std::string_view text) {
  WmiRow row;
  const auto finish_row = [&] {
    if (row.empty()) return;
    devices.push_back({std::get<std::string>(row.at("PNPDeviceID"))});
    rows.push_back(std::exchange(row, {}));
  };
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (line.empty()) finish_row();
    const std::pair<std::string, std::string> field = absl::StrSplit(line, absl::MaxSplits('=', 1));
    if (field.second.empty()) continue;
    if (uint32_t number = 0;
        field.first == "AdapterRAM" && absl::SimpleAtoi(field.second, &number)) {
      row[field.first] = static_cast<int32_t>(number);
    } else {
      row[field.first] = field.second;
    }
  }
  finish_row();
}

void FakePc::AddRegistry(std::string_view text) {
  std::string key;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (absl::ConsumePrefix(&line, "[HKEY_LOCAL_MACHINE\\")) {
      key = absl::AsciiStrToLower(absl::StripSuffix(line, "]"));
    } else if (absl::ConsumePrefix(&line, "\"")) {
      const size_t end = line.find("\"=");
      registry[key][absl::AsciiStrToLower(line.substr(0, end))] =
          ParseRegistryValue(line.substr(end + 2));
    }
  }
}

class FakeSystem::Query : public CounterQuery {
 public:
  // The system's lock is held.
  Query(FakeSystem& system, std::span<const char* const> paths)
      : system_(system), paths_(paths.begin(), paths.end()) {
    ++system_.open_queries_;
  }

  ~Query() override {
    const Lock lock(system_.mutex_);
    --system_.open_queries_;
  }

  absl::StatusOr<std::vector<std::vector<RawCounter>>> Collect() override {
    Require(!in_use_.exchange(true), "two threads used one query");
    const absl::Status status = system_.Enter("Collect");
    const Lock lock(system_.mutex_);
    in_use_ = false;
    if (!status.ok()) return status;
    std::vector<std::vector<RawCounter>> all;
    for (const std::string& path : paths_) {
      std::vector<RawCounter>& instances = all.emplace_back();
      for (const auto& [instance, value] : system_.pc_.counters[path]) {
        instances.push_back({instance, value, path == kTimer ? system_.pc_.now_ticks : 0});
      }
    }
    return all;
  }

 private:
  FakeSystem& system_;
  const std::vector<std::string> paths_;
  std::atomic<bool> in_use_ = false;
};

void FakeSystem::Change(const std::function<void(FakePc&)>& change) {
  const Lock lock(mutex_);
  change(pc_);
}

int FakeSystem::calls(const std::string& method) {
  const Lock lock(mutex_);
  return calls_[method];
}

int FakeSystem::open_queries() {
  const Lock lock(mutex_);
  return open_queries_;
}

absl::Status FakeSystem::Enter(const std::string& method) {
  std::unique_lock lock(mutex_);
  ++calls_[method];
  const auto before = pc_.before;
  lock.unlock();
  return before ? before(method) : absl::OkStatus();
}

absl::StatusOr<std::vector<DisplayDevice>> FakeSystem::DisplayDevices() {
  if (absl::Status status = Enter(__func__); !status.ok()) return status;
  const Lock lock(mutex_);
  return pc_.devices;
}

absl::StatusOr<std::vector<WmiRow>> FakeSystem::QueryWmi(const std::string& class_name,
                                                         std::span<const char* const> properties) {
  if (absl::Status status = Enter(__func__); !status.ok()) return status;
  Require(class_name == "Win32_VideoController", "unknown WMI class");
  const Lock lock(mutex_);
  std::vector<WmiRow> rows(pc_.rows.size());
  for (const char* property : properties) {
    Require(std::ranges::count(kWmiProperties, property) > 0, "unknown WMI property");
    for (size_t i = 0; i < rows.size(); ++i) {
      if (pc_.rows[i].contains(property)) rows[i][property] = pc_.rows[i][property];
    }
  }
  return rows;
}

std::optional<RegistryValue> FakeSystem::ReadRegistry(const std::string& key, const char* name) {
  const Lock lock(mutex_);
  const auto values = pc_.registry.find(absl::AsciiStrToLower(key));
  if (values == pc_.registry.end()) return std::nullopt;
  const auto value = values->second.find(absl::AsciiStrToLower(name));
  return value == values->second.end() ? std::nullopt : std::optional(value->second);
}

std::vector<std::string> FakeSystem::RegistrySubkeys(const std::string& key) {
  const Lock lock(mutex_);
  const std::string prefix = absl::AsciiStrToLower(key) + "\\";
  std::vector<std::string> names;
  for (const auto& [path, values] : pc_.registry) {
    std::string_view rest = path;
    if (absl::ConsumePrefix(&rest, prefix) && !absl::StrContains(rest, '\\'))
      names.emplace_back(rest);
  }
  return names;
}

absl::StatusOr<std::unique_ptr<CounterQuery>> FakeSystem::OpenCounters(
    std::span<const char* const> paths) {
  if (absl::Status status = Enter(__func__); !status.ok()) return status;
  for (const char* path : paths) {
    Require(std::ranges::count(kCounterPaths, path) > 0, "unknown counter path");
  }
  const Lock lock(mutex_);
  return std::make_unique<Query>(*this, paths);
}

absl::StatusOr<KernelAdapter> FakeSystem::DescribeLuid(uint64_t luid) {
  if (absl::Status status = Enter(__func__); !status.ok()) return status;
  const Lock lock(mutex_);
  if (!pc_.luids.contains(luid)) return absl::UnavailableError("no adapter has this LUID");
  return pc_.luids[luid];
}

std::string FakeSystem::ProcessName(uint32_t pid) {
  const Lock lock(mutex_);
  return pc_.processes.contains(pid) ? pc_.processes[pid] : "";
}

}  // namespace gpukit::windows
