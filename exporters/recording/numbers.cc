#include "exporters/recording/numbers.h"

#include <cmath>
#include <cstddef>
#include <string_view>

#include "exporters/recording/snapshot.pb.h"
#include "policy/catalog.h"

namespace gpukit::recording {
namespace {

// A unit is `times` / `over`. One of the two is 1, so that a conversion rounds only once.
struct StepUnit {
  double times;
  double over;
};
constexpr StepUnit kUnits[kForms] = {{1, 1}, {1 << 20, 1}, {1e6, 1}, {1e3, 1},
                                     {1, 1}, {1, 100},     {1, 1e3}, {1, 1e6}};

// Below this, a double holds every whole number, and so the sum of two such.
constexpr double kMostUnits = 0x1p52;

double InUnits(double value, uint32_t form) {
  return std::round(value * kUnits[form].over / kUnits[form].times);
}

template <typename T>
void Add(T* place, Numbers& numbers) {
  numbers.push_back({static_cast<double>(*place), place});
}

template <typename T>
void Add(std::optional<T>& place, Numbers& numbers) {
  if (place) Add(&*place, numbers);
}

// Pairs the numbers of a stored GPU with their places, leaving out what Decode has left out.
class Binder {
 public:
  explicit Binder(const stored::Snapshot& in) {
    words_.resize(1);
    for (const std::string& word : in.words()) {
      words_.push_back({FindMetric(word), FindSource(word).has_value()});
    }
  }

  Numbers Bind(const stored::Gpu& in, Gpu& gpu) const {
    Numbers numbers;
    Add(&gpu.age_ms, numbers);
    const auto add = [&](const stored::Value& stored, Value* value) {
      if (!stored.has_number()) return;
      numbers.push_back({stored.number()});
      if (value != nullptr && value->fresh()) numbers.back().place = &value->number;
    };
    for (const stored::Value& value : in.metrics()) {
      const std::optional<Metric> metric = words_[value.metric_word()].metric;
      add(value, metric ? &gpu[*metric] : nullptr);
    }
    for (const stored::Value& value : in.engines()) add(value, &gpu.engines[value.name()]);
    auto sensor = gpu.sensors.begin();
    for (const stored::Value& value : in.sensors()) {
      add(value, words_[value.metric_word()].metric ? &sensor++->value : nullptr);
    }
    for (Partition& partition : gpu.partitions) Add(partition.memory_used_bytes, numbers);
    auto process = gpu.processes.begin();
    for (const stored::Process& stored : in.processes()) {
      Bind(stored, words_[stored.source_word()].is_source ? &*process++ : nullptr, numbers);
    }
    return numbers;
  }

 private:
  struct Word {
    std::optional<Metric> metric;
    bool is_source = false;
  };

  static void Bind(const stored::Process& in, Process* process, Numbers& numbers) {
    const auto add = [&](bool present, auto value, auto member) {
      if (!present) return;
      numbers.push_back({static_cast<double>(value)});
      if (process != nullptr && process->*member) numbers.back().place = &*(process->*member);
    };
    add(in.has_memory_bytes(), in.memory_bytes(), &Process::memory_bytes);
    add(in.has_shared_memory_bytes(), in.shared_memory_bytes(), &Process::shared_memory_bytes);
    add(in.has_utilization_percent(), in.utilization_percent(), &Process::utilization_percent);
    for (const stored::Process::Engine& engine : in.engines()) {
      numbers.push_back({engine.percent()});
      if (process == nullptr) continue;
      const auto found = process->engines.find(engine.name());
      if (found != process->engines.end()) numbers.back().place = &found->second;
    }
  }

  std::vector<Word> words_;  // Decode has checked each place in this list.
};

void Round(double& number, Unit unit) {
  if (unit == Unit::kBytesPerSecond) {
    double step = 1;
    while (std::abs(number) >= step * 1e5 && step < 1e12) step *= 10;
    number = std::round(number / step) * step;
    return;
  }
  const double over = unit == Unit::kPercent ? 100 : 1e6;
  if (std::abs(number) * over < kMostUnits) number = std::round(number * over) / over;
}

}  // namespace

bool Number::Set(double number) {
  if (!(std::abs(number) < 1e18)) return false;
  if (double* const* real = std::get_if<double*>(&place)) {
    **real = number;
  } else if (number < 0 && !std::holds_alternative<std::monostate>(place)) {
    return false;
  } else if (uint64_t* const* bytes = std::get_if<uint64_t*>(&place)) {
    **bytes = static_cast<uint64_t>(number);
  } else if (int64_t* const* age = std::get_if<int64_t*>(&place)) {
    **age = static_cast<int64_t>(number);
  }
  value = number;
  return true;
}

Numbers NumbersOf(Gpu& gpu) {
  Numbers numbers;
  numbers.reserve(2 * kMetricCount);
  Add(&gpu.age_ms, numbers);
  const auto add = [&](Value& value) {
    if (value.fresh()) Add(&value.number, numbers);
  };
  for (Value& value : gpu.metrics) add(value);
  for (auto& [name, value] : gpu.engines) add(value);
  for (Sensor& sensor : gpu.sensors) add(sensor.value);
  for (Partition& partition : gpu.partitions) Add(partition.memory_used_bytes, numbers);
  for (Process& process : gpu.processes) {
    Add(process.memory_bytes, numbers);
    Add(process.shared_memory_bytes, numbers);
    Add(process.utilization_percent, numbers);
    for (auto& [name, percent] : process.engines) Add(&percent, numbers);
  }
  return numbers;
}

std::vector<Numbers> StoredNumbers(const std::string& payload, std::span<Gpu* const> decoded) {
  google::protobuf::Arena arena;
  auto& in = *google::protobuf::Arena::CreateMessage<stored::Snapshot>(&arena);
  in.ParseFromString(payload);
  const Binder binder(in);
  std::vector<Numbers> numbers;
  for (const stored::Gpu& gpu : in.gpus()) {
    numbers.push_back(binder.Bind(gpu, *decoded[numbers.size()]));
  }
  return numbers;
}

std::optional<Step> FindStep(double from, double to) {
  for (uint32_t form = 1; form < kForms; ++form) {
    const double units = InUnits(to, form) - InUnits(from, form);
    if (!(std::abs(units) < kMostUnits)) continue;
    const Step step = {form, static_cast<int64_t>(units)};
    if (TakeStep(from, step) == to) return step;
  }
  return std::nullopt;
}

std::optional<double> TakeStep(double from, Step step) {
  const double before = InUnits(from, step.form);
  const auto units = static_cast<double>(step.units);
  if (!(std::abs(before) < kMostUnits && std::abs(units) < kMostUnits)) return std::nullopt;
  return (before + units) * kUnits[step.form].times / kUnits[step.form].over;
}

void RoundNumbers(Snapshot& snapshot) {
  for (Gpu& gpu : snapshot.gpus) {
    for (const MetricInfo& info : AllMetrics()) Round(gpu[info.metric].number, info.unit);
    for (auto& [name, value] : gpu.engines) Round(value.number, Unit::kPercent);
    for (Sensor& sensor : gpu.sensors) Round(sensor.value.number, Info(sensor.metric).unit);
    for (Process& process : gpu.processes) {
      if (process.utilization_percent) Round(*process.utilization_percent, Unit::kPercent);
      for (auto& [name, percent] : process.engines) Round(percent, Unit::kPercent);
    }
  }
}

}  // namespace gpukit::recording
