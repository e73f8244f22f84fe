#include "sampler/snapshot_cache.h"

#include <functional>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "gtest/gtest.h"

namespace gpukit {
namespace {

using std::chrono::hours;
using std::chrono::milliseconds;

// Stamps each snapshot with the number of the call, after `script` has had its say.
class ScriptedSource : public SnapshotSource {
 public:
  using Script = std::function<absl::Status(Snapshot&)>;

  ScriptedSource(bool live, Script script) : live_(live), script_(std::move(script)) {}

  absl::StatusOr<Snapshot> Next() override {
    Snapshot snapshot = {.unix_ms = ++calls_};
    if (absl::Status status = script_ ? script_(snapshot) : absl::OkStatus(); !status.ok()) {
      return status;
    }
    return snapshot;
  }
  bool live() const override { return live_; }

 private:
  bool live_;
  Script script_;
  int calls_ = 0;
};

std::unique_ptr<ScriptedSource> Live(ScriptedSource::Script script = {}) {
  return std::make_unique<ScriptedSource>(true, std::move(script));
}

int64_t Call(SnapshotCache& cache) { return cache.Get().value().snapshot->unix_ms; }

TEST(SnapshotCacheTest, CallersWithinMaxAgeShareOneSample) {
  SnapshotCache cache(Live(), {.max_age = hours(1)});
  std::vector<std::future<int64_t>> callers(8);
  for (auto& caller : callers) caller = std::async(std::launch::async, [&] { return Call(cache); });
  for (auto& caller : callers) EXPECT_EQ(caller.get(), 1);
}

TEST(SnapshotCacheTest, CallerWhoAsksOnceEveryMaxAgeGetsANewSampleEachTime) {
  SnapshotCache cache(Live(), {.max_age = milliseconds(400)});
  for (int64_t call = Call(cache); call < 3;) {
    std::this_thread::sleep_for(milliseconds(380));
    const int64_t before = std::exchange(call, Call(cache));
    ASSERT_GT(call, before);
  }
}

TEST(SnapshotCacheTest, MaxAgeZeroNeverServesASampleThatBeganBeforeTheCall) {
  SnapshotCache cache(Live(), {.max_age = {}, .longest_rate = hours(1)});
  ASSERT_TRUE(cache.AwaitStart().ok());
  EXPECT_EQ(Call(cache), 2);
  EXPECT_EQ(Call(cache), 3);
}

TEST(SnapshotCacheTest, FirstAnswerHasRates) {
  const auto seeded = [](Snapshot& snapshot) {
    snapshot.gpus.emplace_back()[Metric::kPower] = Value::Seeded(Source::kHwmon);
    return absl::OkStatus();
  };
  SnapshotCache cache(Live(seeded), {.max_age = hours(1), .window = milliseconds(1)});
  EXPECT_EQ(Call(cache), 2);
}

TEST(SnapshotCacheTest, RatesDoNotSpanALongSilence) {
  SnapshotCache cache(Live(), {.max_age = {}, .longest_rate = {}, .window = milliseconds(1)});
  ASSERT_TRUE(cache.AwaitStart().ok());
  std::this_thread::sleep_for(milliseconds(1));
  EXPECT_EQ(Call(cache), 3);
}

TEST(SnapshotCacheTest, LateSampleIsAnErrorAndNotTheOldOne) {
  std::promise<void> release;
  const auto hang_second = [&](Snapshot& snapshot) {
    if (snapshot.unix_ms == 2) release.get_future().wait();
    return absl::OkStatus();
  };
  SnapshotCache cache(Live(hang_second), {.max_age = {}, .patience = milliseconds(20)});
  ASSERT_TRUE(cache.AwaitStart().ok());
  EXPECT_TRUE(absl::IsDeadlineExceeded(cache.Get().status()));
  release.set_value();
}

TEST(SnapshotCacheTest, RecordingIsServedInOrderAndStaysAtItsEnd) {
  const auto two = [](Snapshot& snapshot) {
    return snapshot.unix_ms > 2 ? absl::OutOfRangeError("end") : absl::OkStatus();
  };
  SnapshotCache cache(std::make_unique<ScriptedSource>(false, two),
                      {.max_age = {}, .longest_rate = {}});
  ASSERT_TRUE(cache.AwaitStart().ok());
  for (const int expected : {1, 2, 2, 2}) EXPECT_EQ(Call(cache), expected);
}

TEST(SnapshotCacheTest, FailureIsNotHiddenByAnEarlierSnapshot) {
  const auto damaged = [](Snapshot& snapshot) {
    if (snapshot.unix_ms == 1) return absl::OkStatus();
    return snapshot.unix_ms == 2 ? absl::DataLossError("damaged") : absl::OutOfRangeError("end");
  };
  SnapshotCache cache(std::make_unique<ScriptedSource>(false, damaged), {.max_age = {}});
  EXPECT_EQ(Call(cache), 1);
  EXPECT_TRUE(absl::IsDataLoss(cache.Get().status()));
  EXPECT_TRUE(absl::IsDataLoss(cache.Get().status()));
}

TEST(SnapshotCacheTest, EmptyRecordingFailsAtTheStart) {
  const auto empty = [](Snapshot&) { return absl::OutOfRangeError("no snapshot"); };
  SnapshotCache cache(std::make_unique<ScriptedSource>(false, empty), {});
  EXPECT_TRUE(absl::IsOutOfRange(cache.AwaitStart()));
}

}  // namespace
}  // namespace gpukit
