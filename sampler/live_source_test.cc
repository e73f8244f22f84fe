#include "sampler/live_source.h"

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "gtest/gtest.h"
#include "hal/backend.h"

namespace gpukit {
namespace {

// A call that blocks for as long as the test wants.
struct Gate {
  std::atomic<bool> closed = false;
  std::atomic<int> calls = 0;

  int Pass() {
    const int call = ++calls;
    closed.wait(true);
    return call;
  }
  void Open() {
    closed = false;
    closed.notify_all();
  }
};

// Its power is the number of the call that read it.
struct FakeProbe : Probe {
  explicit FakeProbe(std::string gpu_id) : id(std::move(gpu_id)) {}

  std::vector<DeviceReport> Describe() const override { return {{.identity = {.id = id}}}; }
  std::vector<DeviceReport> Read() override {
    const double call = gate.Pass();
    return {{.identity = {.id = id}, .readings = {{Metric::kPower, Source::kHwmon, call}}}};
  }

  std::string id;
  Gate gate;
};

struct FakeBackend : Backend {
  std::string name() const override { return "fake"; }
  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    gate.Pass();
    if (!failure.ok()) return failure;
    return probes;
  }
  std::vector<Finding> Diagnose() override { return {}; }

  std::vector<std::shared_ptr<Probe>> probes;
  absl::Status failure;
  Gate gate;
};

class LiveSourceTest : public testing::Test {
 protected:
  LiveSourceTest() { backend_->probes = {a_, b_}; }
  ~LiveSourceTest() override {
    a_->gate.Open();
    backend_->gate.Open();
  }

  Value Power(int gpu) { return source_.Next()->gpus.at(gpu)[Metric::kPower]; }

  std::shared_ptr<FakeProbe> a_ = std::make_shared<FakeProbe>("a");
  std::shared_ptr<FakeProbe> b_ = std::make_shared<FakeProbe>("b");
  std::shared_ptr<FakeBackend> backend_ = std::make_shared<FakeBackend>();
  std::vector<std::string> log_;
  LiveSource source_{{backend_},
                     {.timeout = std::chrono::seconds(2),
                      .log = [this](std::string_view line) { log_.emplace_back(line); }}};
};

TEST_F(LiveSourceTest, HungProbeIsListedWithoutValuesAndHoldsUpNoOther) {
  a_->gate.closed = true;
  for (int round = 1; round <= 3; ++round) {
    const Snapshot snapshot = *source_.Next();
    EXPECT_EQ(snapshot.gpus.at(0)[Metric::kPower].reason,
              "fake did not answer within 2s (see --timeout)");
    EXPECT_EQ(snapshot.gpus.at(1)[Metric::kPower].number, round);
  }
  EXPECT_EQ(a_->gate.calls, 1);
  EXPECT_EQ(log_.size(), 1U);
}

TEST_F(LiveSourceTest, AnOldAnswerIsDroppedAndALateOneHasItsAge) {
  EXPECT_EQ(Power(0).number, 1);
  a_->gate.closed = true;
  EXPECT_FALSE(Power(0).fresh());
  a_->gate.Open();
  Gpu gpu;
  while (!gpu[Metric::kPower].fresh()) gpu = source_.Next()->gpus.at(0);
  EXPECT_EQ(gpu[Metric::kPower].number, gpu.age_ms >= 2000 ? 2 : 3);
}

TEST_F(LiveSourceTest, KnownGpusAreReadWhileDiscoveryHangs) {
  EXPECT_EQ(Power(0).number, 1);
  backend_->gate.closed = true;
  EXPECT_EQ(Power(0).number, 2);
  EXPECT_EQ(Power(0).number, 3);
}

TEST_F(LiveSourceTest, FailureIsLoggedOnceAndAbsenceNever) {
  backend_->failure = absl::NotFoundError("no library");
  EXPECT_EQ(source_.Next()->backends.at(0).state, BackendStatus::State::kAbsent);
  backend_->failure = absl::InternalError("broken");
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(source_.Next()->gpus.empty());
  EXPECT_EQ(log_, std::vector<std::string>{"broken"});
}

}  // namespace
}  // namespace gpukit
