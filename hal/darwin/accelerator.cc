#include "hal/darwin/accelerator.h"

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hal/pci.h"
#include "platform/clock.h"

namespace gpukit::darwin {
namespace {

constexpr char kStatistics[] = "PerformanceStatistics";
constexpr uint64_t kMebibyte = uint64_t{1} << 20;

struct Key {
  const char* name;
  Metric metric;
  const char* channel = "";
};

// Where a metric has two keys, the first with a plausible value wins.
constexpr Key kCommonKeys[] = {
    {"Device Utilization %", Metric::kUtilization},
    {"GPU Activity(%)", Metric::kUtilization},
    {"Renderer Utilization %", Metric::kUtilization, "renderer"},
    {"Tiler Utilization %", Metric::kUtilization, "tiler"},
    {"GPU Activity(%)", Metric::kActivity},
    {"In use system memory", Metric::kSharedMemoryUsed},
    {"inUseSysMemoryBytes", Metric::kSharedMemoryUsed},
    {"Alloc system memory", Metric::kSharedMemoryUsed, "allocated"},
    {"Temperature(C)", Metric::kTemperature},
    {"Total Power(W)", Metric::kPower},
    {"Core Clock(MHz)", Metric::kCoreClock},
    {"Memory Clock(MHz)", Metric::kMemoryClock},
};
constexpr Key kFanKeys[] = {
    {"Fan Speed(RPM)", Metric::kFanRpm},
    {"Fan Speed(%)", Metric::kFanPercent},
};

void Add(Metric metric, RawValue value, DeviceReport& report, const char* channel = "") {
  report.readings.push_back({metric, Source::kIoKit, std::move(value), channel});
}

void AddCount(Metric metric, std::optional<uint64_t> count, DeviceReport& report,
              const char* channel = "") {
  if (count) Add(metric, static_cast<double>(*count), report, channel);
}

std::optional<uint16_t> PciNumber(const Properties& device, const char* key) {
  const std::optional<uint64_t> number = device.Count(key);
  if (!number || *number > UINT16_MAX) return std::nullopt;
  return static_cast<uint16_t>(*number);
}

// "pcidebug" is "bus:device:function", in decimal.
std::string PciAddressOf(const Properties& device) {
  const std::vector<std::string> parts = absl::StrSplit(device.Text("pcidebug"), ':');
  std::array<uint32_t, 3> numbers{};
  if (parts.size() != numbers.size()) return "";
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!absl::SimpleAtoi(parts[i], &numbers[i])) return "";
  }
  return ParsePciAddress(PciAddress(0, numbers[0], numbers[1], numbers[2])).value_or("");
}

// For an accelerator that has no vendor id on or above it.
std::string GuessVendor(std::string_view class_name, const Properties& own) {
  constexpr std::pair<std::string_view, const char*> kPrefixes[] = {
      {"AGX", "apple"}, {"AMD", "amd"}, {"ATI", "amd"}, {"Intel", "intel"}, {"NV", "nvidia"}};
  for (const auto& [prefix, vendor] : kPrefixes) {
    if (absl::StartsWithIgnoreCase(class_name, prefix)) return vendor;
  }
  return own.Dictionary(kStatistics).Count("In use system memory") ? "apple" : "";
}

std::optional<uint64_t> VramBytes(const Properties& entry) {
  const std::optional<uint64_t> mebibytes = entry.Count("VRAM,totalMB");
  if (mebibytes && *mebibytes > 0 && *mebibytes <= UINT32_MAX) return *mebibytes * kMebibyte;
  const std::optional<uint64_t> bytes = entry.Count("VRAM,totalsize");
  return bytes >= kMebibyte ? bytes : std::nullopt;
}

void ReadDedicatedMemory(const Properties& statistics, DeviceReport& report) {
  std::optional<uint64_t> used = statistics.Count("inUseVidMemoryBytes");
  if (!used) used = statistics.Count("vramUsedBytes");
  AddCount(Metric::kMemoryUsed, used, report);
  const std::optional<uint64_t> free = statistics.Count("vramFreeBytes");
  // The idle second GPU of a Mac Pro reads so.
  if (free == 0 && used.value_or(0) == 0) {
    Add(Metric::kMemoryFree, Missing{"the driver counts no memory as used or free"}, report);
  } else {
    AddCount(Metric::kMemoryFree, free, report);
  }
}

void ReadFans(const Properties& statistics, DeviceReport& report) {
  for (const Key& key : kFanKeys) {
    const std::optional<uint64_t> speed = statistics.Count(key.name);
    // A Mac's own fans cool its built-in GPU, whose driver says 0 however hot it is.
    if (speed == 0) {
      Add(key.metric, Missing{"the driver says 0, as it does for a GPU without a fan"}, report);
    } else {
      AddCount(key.metric, speed, report);
    }
  }
}

}  // namespace

Accelerator DescribeAccelerator(const std::string& class_name, const Properties& own,
                                const Properties& parent, std::optional<uint64_t> machine_bytes) {
  // Any other parent's "model" is not the GPU's.
  const Properties& device = parent.Count("vendor-id") ? parent : own;
  const std::optional<uint16_t> vendor_id = PciNumber(device, "vendor-id");
  const std::optional<uint16_t> device_id = PciNumber(device, "device-id");

  Accelerator accelerator;
  Identity& identity = accelerator.identity;
  identity.id = PciAddressOf(device);
  identity.vendor = vendor_id ? VendorName(*vendor_id) : GuessVendor(class_name, own);
  identity.name = device.Text("model");
  if (identity.name.empty()) identity.name = own.Text("model");
  identity.driver = class_name;
  // No Mac has a discrete Intel GPU.
  identity.unified_memory = identity.vendor == "apple" || identity.vendor == "intel";

  if (vendor_id && device_id) identity.properties["pci_id"] = PciId(*vendor_id, *device_id);
  if (const std::optional<uint64_t> cores = own.Count("gpu-core-count")) {
    identity.properties["core_count"] = std::to_string(*cores);
  }
  for (const auto& [property, key] : {std::pair("driver_version", "IOSourceVersion"),
                                      std::pair("driver_bundle", "CFBundleIdentifier")}) {
    if (std::string text = own.Text(key); !text.empty()) {
      identity.properties[property] = std::move(text);
    }
  }

  accelerator.memory_bytes = identity.vendor == "apple" ? machine_bytes : VramBytes(own);
  if (!accelerator.memory_bytes) accelerator.memory_bytes = VramBytes(device);
  return accelerator;
}

void ReadAccelerator(const Accelerator& accelerator, const Properties& own, DeviceReport& report) {
  if (own.Dictionary("AGCInfo").IsTrue("poweredOffByAGC")) {
    report.state = DeviceState::kSuspended;
    return;
  }
  const Properties statistics = own.Dictionary(kStatistics);
  if (!statistics.exists()) report.reason = "the driver publishes no PerformanceStatistics";
  for (const Key& key : kCommonKeys) {
    AddCount(key.metric, statistics.Count(key.name), report, key.channel);
  }
  ReadFans(statistics, report);

  if (accelerator.identity.unified_memory) {
    AddCount(Metric::kSharedMemoryTotal, accelerator.memory_bytes, report);
    // Intel's drivers call their share of the machine's memory VRAM.
    for (const Metric metric : {Metric::kMemoryTotal, Metric::kMemoryUsed}) {
      Add(metric, Missing{"the GPU has no dedicated memory"}, report);
    }
  } else {
    AddCount(Metric::kMemoryTotal, accelerator.memory_bytes, report);
    ReadDedicatedMemory(statistics, report);
  }
}

void ReadClients(const Entry& accelerator, DeviceReport& report) {
  const absl::StatusOr<std::vector<Entry>> children = accelerator.Children();
  report.clients_reason = children.status().message();
  if (!children.ok()) return;
  report.clients.emplace();
  for (const Entry& child : *children) {
    const Properties own = child.CopyProperties().value_or(Properties());
    // As in "pid 410, WindowServer".
    const std::string creator = own.Text("IOUserClientCreator");
    auto [pid, name] = std::pair<std::string_view, std::string_view>(
        absl::StrSplit(creator, absl::MaxSplits(", ", 1)));
    const std::vector<Properties> queues = own.Dictionaries("AppUsage");
    const std::optional<uint64_t> id = child.Id();
    Client client = {.process = {.name = std::string(name)}};
    if (!id || queues.empty() || !absl::ConsumePrefix(&pid, "pid ") ||
        !absl::SimpleAtoi(pid, &client.process.pid)) {
      continue;
    }
    client.id = *id;
    Counter busy = {.base = static_cast<uint64_t>(MonotonicNanos()), .scale = 100};
    for (const Properties& queue : queues) {
      busy.count += queue.Count("accumulatedGPUTime").value_or(0);
    }
    client.engines.push_back({"gpu", busy});
    report.clients->push_back(std::move(client));
  }
}

}  // namespace gpukit::darwin
