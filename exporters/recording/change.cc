#include "exporters/recording/change.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "exporters/recording/codec.h"

namespace gpukit::recording {
namespace {

constexpr int kMostThrottleReasons = 64;

// The time wraps round rather than overflows.
int64_t Sum(int64_t a, uint64_t b) { return static_cast<int64_t>(static_cast<uint64_t>(a) + b); }

// Whether `last` has become `next` by taking its numbers and its throttle reasons.
bool Follow(Gpu& last, Numbers last_numbers, const Gpu& next, const Numbers& next_numbers) {
  if (last_numbers.size() != next_numbers.size()) return false;
  for (size_t i = 0; i < last_numbers.size(); ++i) {
    Number& number = last_numbers[i];
    if (number.value == next_numbers[i].value) continue;
    // The reader has no place for a number that began as an absurd one.
    if (!(std::abs(number.value) < 1e18) || !number.Set(next_numbers[i].value)) return false;
  }
  if (next.throttle_reasons && std::ssize(*next.throttle_reasons) > kMostThrottleReasons)
    return false;
  last.throttle_reasons = next.throttle_reasons;
  return last == next;
}

void PutNumbers(const Numbers& from, const Numbers& to, uint32_t& unchanged, stored::Change& out) {
  for (size_t i = 0; i < from.size(); ++i) {
    if (from[i].value == to[i].value) {
      ++unchanged;
      continue;
    }
    const std::optional<Step> step = FindStep(from[i].value, to[i].value);
    out.add_heads(std::exchange(unchanged, 0) * kForms + (step ? step->form : 0));
    if (step) {
      out.add_steps(step->units);
    } else {
      out.add_exact(to[i].value);
    }
  }
}

void PutThrottle(size_t place, const Gpu& gpu, stored::Change::Throttle& out) {
  out.set_gpu(static_cast<uint32_t>(place));
  if (!gpu.throttle_reasons) return;
  out.set_known(true);
  for (const std::string& reason : *gpu.throttle_reasons) out.add_reasons(reason);
}

}  // namespace

std::optional<std::string> ChangeFinder::Find(Snapshot next) {
  if (!std::ranges::equal(last_.gpus, next.gpus, {}, &Gpu::index, &Gpu::index)) return std::nullopt;
  stored::Change out;
  out.set_elapsed_ms(Sum(next.unix_ms, -static_cast<uint64_t>(last_.unix_ms)));

  Snapshot replaced;
  uint32_t unchanged = 0;
  for (size_t i = 0; i < next.gpus.size(); ++i) {
    Gpu& gpu = next.gpus[i];
    const Numbers from = NumbersOf(last_.gpus[i]);
    const Numbers to = NumbersOf(gpu);
    const bool same_throttle = last_.gpus[i].throttle_reasons == gpu.throttle_reasons;
    if (Follow(last_.gpus[i], from, gpu, to)) {
      PutNumbers(from, to, unchanged, out);
      if (!same_throttle) PutThrottle(i, gpu, *out.add_throttles());
    } else {
      unchanged += static_cast<uint32_t>(from.size());
      replaced.gpus.push_back(gpu);
    }
  }
  if (!replaced.gpus.empty()) out.set_gpus(Encode(replaced));

  std::vector<Gpu> gpus = std::exchange(next.gpus, {});
  const int64_t unix_ms = std::exchange(next.unix_ms, 0);
  last_.gpus.clear();
  last_.unix_ms = 0;
  if (last_ != next) out.set_rest(Encode(next));
  last_ = std::move(next);
  last_.gpus = std::move(gpus);
  last_.unix_ms = unix_ms;

  replaced_bytes_ += out.gpus().size() + out.rest().size();
  if (replaced_bytes_ > kMostReplacedBytes || out.ByteSizeLong() > kMostChangeBytes) {
    return std::nullopt;
  }
  return out.SerializeAsString();
}

bool ChangingSnapshot::Start(const std::string& payload) {
  std::optional<Snapshot> snapshot = Decode(payload);
  if (!snapshot) return false;
  snapshot_ = *std::move(snapshot);
  std::vector<Gpu*> gpus;
  for (Gpu& gpu : snapshot_.gpus) gpus.push_back(&gpu);
  numbers_ = StoredNumbers(payload, gpus);
  replaced_bytes_ = 0;
  return true;
}

bool ChangingSnapshot::ApplyNumbers() {
  size_t gpu = 0;
  size_t place = 0;
  auto step = change_.steps().begin();
  auto exact = change_.exact().begin();
  for (const uint32_t head : change_.heads()) {
    place += head / kForms;
    while (gpu < numbers_.size() && place >= numbers_[gpu].size()) place -= numbers_[gpu++].size();
    if (gpu == numbers_.size()) return false;
    Number& number = numbers_[gpu][place++];
    const uint32_t form = head % kForms;
    if (form == 0 ? exact == change_.exact().end() : step == change_.steps().end()) return false;
    const std::optional<double> value =
        form == 0 ? *exact++ : TakeStep(number.value, {form, *step++});
    if (!value || !number.Set(*value)) return false;
  }
  return step == change_.steps().end() && exact == change_.exact().end();
}

bool ChangingSnapshot::ReplaceGpus(const std::string& payload) {
  std::optional<Snapshot> part = Decode(payload);
  if (!part) return false;
  std::vector<size_t> places;
  std::vector<Gpu*> gpus;
  for (Gpu& gpu : part->gpus) {
    const auto found = std::ranges::find(snapshot_.gpus, gpu.index, &Gpu::index);
    if (found == snapshot_.gpus.end()) return false;
    *found = std::move(gpu);
    places.push_back(found - snapshot_.gpus.begin());
    gpus.push_back(&*found);
  }
  std::vector<Numbers> numbers = StoredNumbers(payload, gpus);
  for (size_t i = 0; i < places.size(); ++i) numbers_[places[i]] = std::move(numbers[i]);
  return true;
}

bool ChangingSnapshot::Apply(const std::string& change) {
  if (change.size() > kMostChangeBytes || !change_.ParseFromString(change)) return false;
  replaced_bytes_ += change_.gpus().size() + change_.rest().size();
  if (replaced_bytes_ > kMostReplacedBytes || !ApplyNumbers()) return false;
  for (const stored::Change::Throttle& throttle : change_.throttles()) {
    if (throttle.gpu() >= snapshot_.gpus.size()) return false;
    auto& reasons = snapshot_.gpus[throttle.gpu()].throttle_reasons;
    reasons.reset();
    if (throttle.reasons_size() > kMostThrottleReasons) return false;
    if (throttle.known()) reasons.emplace(throttle.reasons().begin(), throttle.reasons().end());
  }
  if (!change_.gpus().empty() && !ReplaceGpus(change_.gpus())) return false;
  const int64_t unix_ms = Sum(snapshot_.unix_ms, change_.elapsed_ms());
  if (change_.has_rest()) {
    std::optional<Snapshot> rest = Decode(change_.rest());
    if (!rest) return false;
    rest->gpus = std::move(snapshot_.gpus);  // A vector's elements stay where they are.
    snapshot_ = *std::move(rest);
  }
  snapshot_.unix_ms = unix_ms;
  return true;
}

}  // namespace gpukit::recording
