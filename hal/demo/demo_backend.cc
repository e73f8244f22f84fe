#include "hal/demo/demo_backend.h"

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "platform/clock.h"

namespace gpukit {
namespace {

constexpr double kMiB = 1 << 20;
constexpr double kGiB = 1 << 30;

// A share of time that swings round its mean.
struct Load {
  double mean;
  double swing;
  double pace;  // In radians a second.

  double At(double t) const { return mean + swing * std::sin(pace * t); }
  double BusySeconds(double t) const { return mean * t + swing * (1 - std::cos(pace * t)) / pace; }
};

struct Job {
  ProcessInfo process;
  std::string engine;
  Load load;
  double memory_bytes;
};

struct Card {
  Identity identity;
  double memory_bytes = 0;
  double limit_watts = 0;
  double max_mhz = 0;
  double max_rpm = 0;     // 0 for a card without a fan.
  std::vector<Job> jobs;  // The first sets the card's load. A card without any sleeps.
};

ProcessInfo Program(int64_t pid, std::string name, const std::string& arguments) {
  std::string command = name + " " + arguments;
  return {pid, std::move(name), std::move(command), /*uid=*/1000, /*user=*/"demo"};
}

std::vector<Card> Cards() {
  return {
      {{"0000:01:00.0", "GPU-00000000-0000-0000-0000-000000000001", "nvidia", "Demo NVIDIA 80GB",
        "demo"},
       80 * kGiB,
       700,
       1980,
       0,
       {{Program(4242, "python3", "train.py --epochs 90"),
         "compute",
         {0.80, 0.17, 0.5},
         61 * kGiB}}},
      {{"0000:03:00.0", "", "amd", "Demo Radeon 24GB", "demo"},
       24 * kGiB,
       355,
       2500,
       3200,
       {{Program(5120, "llama-server", "-m model.gguf"), "compute", {0.45, 0.35, 0.3}, 14 * kGiB},
        {Program(1873, "kwin_wayland", "--xwayland"), "gfx", {0.04, 0.02, 1.1}, 412 * kMiB}}},
      {{"0000:0b:00.0", "", "intel", "Demo Arc 12GB", "demo"},
       12 * kGiB,
       190,
       2850,
       2400,
       {{Program(6001, "ffmpeg", "-i talk.mkv talk.mp4"), "video", {0.25, 0.12, 0.8}, 730 * kMiB}}},
      {{"0000:c1:00.0", "", "amd", "Demo Radeon 8GB", "demo"}},
  };
}

DeviceReport Simulate(const Card& card, int64_t now_ns) {
  DeviceReport report = {
      .source = Source::kDemo, .identity = card.identity, .clients = std::vector<Client>()};
  if (card.jobs.empty()) {
    report.state = DeviceState::kSuspended;
    return report;
  }

  const double t = static_cast<double>(now_ns) / 1e9;
  const auto now = static_cast<uint64_t>(now_ns);
  double used_bytes = 0;
  report.sum_clients = true;
  for (const Job& job : card.jobs) {
    const double bytes = std::round(job.memory_bytes * (0.9 + 0.1 * job.load.At(t)) / kMiB) * kMiB;
    const Counter busy = {static_cast<uint64_t>(job.load.BusySeconds(t) * 1e9), now, 100};
    report.clients->push_back({.id = static_cast<uint64_t>(job.process.pid),
                               .process = job.process,
                               .memory_bytes = static_cast<uint64_t>(bytes),
                               .engines = {{job.engine, busy}}});
    used_bytes += bytes;
  }

  const auto add = [&](Metric metric, RawValue value) {
    report.readings.push_back({metric, Source::kDemo, std::move(value)});
  };
  const Load& main_load = card.jobs.front().load;
  const double load = main_load.At(t);
  const double joules = card.limit_watts * (0.1 * t + 0.85 * main_load.BusySeconds(t));
  add(Metric::kMemoryTotal, card.memory_bytes);
  add(Metric::kMemoryUsed, used_bytes);
  add(Metric::kMemoryUtilization, std::round(60 * load));
  add(Metric::kTemperature, std::round(38 + 40 * load));
  add(Metric::kHotspotTemperature, std::round(42 + 52 * load));
  add(Metric::kPower, Counter{static_cast<uint64_t>(joules * 1e6), now, 1e3});
  add(Metric::kPowerLimit, card.limit_watts);
  add(Metric::kEnergy, joules);
  add(Metric::kCoreClock, std::round(card.max_mhz * (0.5 + 0.5 * load)));
  add(Metric::kCoreClockMax, card.max_mhz);
  add(Metric::kMemoryClock, 1250.0);
  add(Metric::kPcieSpeed, 16.0);
  add(Metric::kPcieWidth, 16.0);
  if (card.max_rpm > 0) {
    add(Metric::kFanRpm, std::round(card.max_rpm * (0.2 + 0.6 * load)));
    add(Metric::kFanPercent, std::round(20 + 60 * load));
  }
  report.throttle_reasons.emplace();
  if (load > 0.93) report.throttle_reasons->emplace_back("power");
  return report;
}

class DemoProbe : public Probe {
 public:
  std::vector<DeviceReport> Describe() const override { return {}; }

  std::vector<DeviceReport> Read() override {
    std::vector<DeviceReport> reports;
    reports.reserve(cards_.size());
    for (const Card& card : cards_) reports.push_back(Simulate(card, MonotonicNanos()));
    return reports;
  }

 private:
  const std::vector<Card> cards_ = Cards();
};

class DemoBackend : public Backend {
 public:
  std::string name() const override { return "demo"; }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override { return probes_; }

  std::vector<Finding> Diagnose() override {
    return {{"demo", Finding::State::kFound, "made-up GPUs; no hardware is read"}};
  }

 private:
  const std::vector<std::shared_ptr<Probe>> probes_ = {std::make_shared<DemoProbe>()};
};

}  // namespace

std::shared_ptr<Backend> MakeDemoBackend() { return std::make_shared<DemoBackend>(); }

}  // namespace gpukit
