#include "exporters/recording/chain.h"

#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "exporters/recording/change.h"
#include "exporters/recording/change.pb.h"
#include "exporters/recording/codec.h"
#include "exporters/recording/frame.h"
#include "exporters/recording/numbers.h"
#include "gtest/gtest.h"
#include "policy/busy_node.h"
#include "policy/full_snapshot.h"

namespace gpukit::recording {
namespace {

TEST(StepTest, TakesTheCoarsestUnitThatIsExact) {
  EXPECT_EQ(FindStep(1 << 20, 5 << 20)->units, 4);
  EXPECT_EQ(FindStep(57, 55)->units, -2);
  EXPECT_EQ(FindStep(139.621, 139.625)->units, 4);
  EXPECT_EQ(FindStep(1.0 / 3, 0.25)->units, 25 - 33);
  EXPECT_EQ(FindStep(0, 1.0 / 3), std::nullopt);
  EXPECT_EQ(FindStep(NAN, 1), std::nullopt);
  EXPECT_EQ(TakeStep(1, {1, INT64_MIN}), std::nullopt);
}

TEST(RoundTest, KeepsWhatEachUnitNeeds) {
  Snapshot snapshot = {.gpus = {{}}};
  Gpu& gpu = snapshot.gpus[0];
  gpu[Metric::kUtilization].number = 12.3456;
  gpu[Metric::kPcieReceive].number = 1'234'567'890.5;
  gpu[Metric::kPower].number = 36.1234564;
  gpu[Metric::kEnergy].number = 9'999'999'999'999.125;
  RoundNumbers(snapshot);
  EXPECT_EQ(gpu[Metric::kUtilization].number, 12.35);
  EXPECT_EQ(gpu[Metric::kPcieReceive].number, 1'234'600'000);
  EXPECT_EQ(gpu[Metric::kPower].number, 36.123456);
  EXPECT_EQ(gpu[Metric::kEnergy].number, 9'999'999'999'999.125);
}

TEST(ChainTest, EightBusyGpusTakeUnder500BytesASnapshot) {
  constexpr size_t kSnapshots = 2 * kChainLength;
  BusyNode node(8);
  ChainEncoder encoder;
  ChainDecoder decoder;
  size_t bytes = 0;
  for (size_t i = 0; i < kSnapshots; ++i) {
    Snapshot snapshot = node.Next();
    RoundNumbers(snapshot);
    const std::string payload = *encoder.Encode(snapshot);
    EXPECT_EQ(IsChange(payload), i % kChainLength != 0);
    bytes += ToBody(payload).size() + 2;
    const Snapshot* decoded = decoder.Decode(payload);
    ASSERT_TRUE(decoded != nullptr && *decoded == snapshot) << i;
  }
  EXPECT_LT(bytes / kSnapshots, 500);
}

// Whatever changes, a chain gives what version 1 gives.
TEST(ChainTest, AnyChangeComesBack) {
  std::mt19937 random(7);
  const auto number = [&] {
    constexpr double kOdd[] = {0, -1.5, 1.0 / 3, 1e17, 1e18, NAN, INFINITY, 5e-324, 0x1p53};
    return random() % 3 == 0 ? kOdd[random() % std::size(kOdd)]
                             : static_cast<double>(random()) / 1000;
  };
  const auto bytes = [&] { return UINT64_MAX >> (random() % 64); };
  Snapshot now = FullSnapshot("");
  const auto gpu = [&]() -> Gpu& { return now.gpus[random() % now.gpus.size()]; };
  const auto value = [&]() -> Value& { return gpu().metrics[random() % kMetricCount]; };
  const auto process = [&]() -> Process& { return now.gpus[0].processes[random() % 2]; };
  const std::function<void()> changes[] = {
      [&] { value() = Value::Fresh(number(), Source::kNvml); },
      [&] { now.gpus[0].metrics[random() % kMetricCount].number = number(); },
      [&] { value() = random() % 2 ? Value::Seeded(Source::kRm) : Value::Unavailable("why"); },
      [&] { gpu().engines["gfx"] = Value::Fresh(number(), Source::kFdinfo); },
      [&] { now.gpus[0].sensors[0].value.number = number(); },
      [&] { now.gpus[0].partitions[random() % 2].memory_used_bytes = bytes(); },
      [&] { gpu().age_ms = random() % 1000; },
      [&] { gpu().throttle_reasons.emplace(random() % 70, "power"); },
      [&] { gpu().throttle_reasons.reset(); },
      [&] { process().memory_bytes = bytes(); },
      [&] { process().shared_memory_bytes = bytes(); },
      [&] { process().utilization_percent = number(); },
      [&] { process().utilization_percent.reset(); },
      [&] { process().engines["gfx"] = number(); },
      [&] { process().info.name = std::to_string(random()); },
      [&] { now.host = std::to_string(random() % 3); },
      [&] { now.tenants.resize(random() % 2); },
      [&] { now.unix_ms = static_cast<int64_t>(bytes()); },
      [&] { now.gpus.back().index += random() % 8 == 0; },
  };
  ChainEncoder encoder;
  ChainDecoder decoder;
  int as_changes = 0;
  for (int i = 0; i < 1500; ++i) {
    for (size_t count = random() % 3; count > 0; --count) changes[random() % std::size(changes)]();
    if (i % 50 == 0) now = FullSnapshot("");  // A NaN would keep its GPU from changing in place.
    const std::string payload = *encoder.Encode(now);
    as_changes += IsChange(payload);
    const Snapshot* decoded = decoder.Decode(payload);
    ASSERT_TRUE(decoded != nullptr && *decoded == Decode(Encode(now))) << i;
  }
  EXPECT_GT(as_changes, 1400);
}

TEST(ChainTest, AChangeFollowsOnlyItsOwnPredecessor) {
  ChainEncoder encoder;
  const std::string key = *encoder.Encode({.unix_ms = 1});
  const std::string second = *encoder.Encode({.unix_ms = 2});
  const std::string third = *encoder.Encode({.unix_ms = 4});
  ChainDecoder decoder;
  EXPECT_EQ(decoder.Decode(second), nullptr);
  decoder.Decode(key);
  EXPECT_EQ(decoder.Decode(third), nullptr);
  decoder.Decode(*ChainEncoder().Encode({.unix_ms = 9}));
  EXPECT_EQ(decoder.Decode(second), nullptr);
  decoder.Decode(key);
  EXPECT_EQ(decoder.Decode(second)->unix_ms, 2);
}

TEST(ChainTest, LargeReplacementsBeginANewChain) {
  ChainEncoder encoder;
  const auto is_change = [&](char fill) {
    return IsChange(*encoder.Encode({.host = std::string(kMostReplacedBytes * 2 / 5, fill)}));
  };
  EXPECT_EQ((std::vector{is_change('a'), is_change('b'), is_change('c'), is_change('d')}),
            (std::vector{false, true, true, false}));
}

TEST(ChangeTest, SenselessChangesAreRefused) {
  const auto applies = [](const std::function<void(stored::Change&)>& fill) {
    stored::Change change;
    fill(change);
    ChangingSnapshot snapshot;
    return snapshot.Start(Encode({.gpus = {{}}})) && snapshot.Apply(change.SerializeAsString());
  };
  // The GPU's only number is its age.
  const auto exact = [&](uint32_t head, double number) {
    return applies([&](stored::Change& change) {
      change.add_heads(head);
      change.add_exact(number);
    });
  };
  EXPECT_TRUE(exact(0, 5));
  EXPECT_FALSE(exact(0, -5));
  EXPECT_FALSE(exact(0, NAN));
  EXPECT_FALSE(exact(kForms, 5));
  EXPECT_FALSE(exact(1, 5));
  EXPECT_FALSE(applies([](auto& change) { change.add_steps(1); }));
  EXPECT_FALSE(applies([](auto& change) { change.add_throttles()->set_gpu(1); }));
  EXPECT_FALSE(applies([](auto& change) { change.set_gpus(Encode({.gpus = {{.index = 1}}})); }));
  EXPECT_FALSE(applies([](auto& change) {
    change.set_rest(Encode({.host = std::string(kMostReplacedBytes, 'x')}));
  }));
}

}  // namespace
}  // namespace gpukit::recording
