// Shares, ceilings and pauses, as the driver comes to see them.

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <utility>

#include "broker/engine/engine.h"
#include "broker/engine/test_driver.h"
#include "broker/engine/test_program.h"
#include "gtest/gtest.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/sim/simulator.h"
#include "policy/shares.h"

namespace gpukit::broker {
namespace {

using namespace std::chrono_literals;
using std::chrono::microseconds;

constexpr uint32_t kDevice = Program::kDevice;
constexpr uint32_t kSubdevice = Program::kSubdevice;
constexpr uint32_t kChannelClass = 0xc56f;
constexpr uint32_t kComputeClass = 0xc9c0;
constexpr uint32_t kCopyEngine = 9;

// Notes what the simulator has accepted. The tests give no handle twice.
class Spy : public ForwardingDriver {
 public:
  Spy(rm::Driver& driver, const rm::Abi& abi) : ForwardingDriver(driver), abi_(abi) {}

  int Ioctl(int file, uint32_t request, void* argument) override {
    const int result = ForwardingDriver::Ioctl(file, request, argument);
    if (rm::EscapeNumber(request) != rm::NV_ESC_RM_CONTROL) return result;
    const rm::Params call(abi_.Find(rm::CallKind::kEscape, rm::NV_ESC_RM_CONTROL)->params,
                          argument);
    const rm::Call& control = *abi_.Find(rm::CallKind::kControl, call.Get("cmd"));
    const rm::Params params(control.params, call.GetPointer("params"));
    if (call.Get("status") != rm::NV_OK) return result;
    if (control.name.ends_with("GPFIFO_SCHEDULE")) scheduled.insert(call.Get("hObject"));
    if (control.name.ends_with("PREEMPTION_MODE")) mode = params.Get("cilpPreemptMode");
    if (control.number != rm::NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS) return result;
    for (uint32_t i = 0; i < params.Get("numChannels"); ++i) {
      disabled.erase(params.Get("hChannelList", i));
      if (params.Get("bDisable") != 0) disabled.insert(params.Get("hChannelList", i));
    }
    if (params.Get("bDisable") != 0) now += preemption_time;
    return result;
  }

  std::set<uint32_t> disabled, scheduled;
  uint32_t mode = 0;
  microseconds now = 1h, preemption_time{0};

 private:
  const rm::Abi& abi_;
};

class ScheduleTest : public testing::TestWithParam<std::string_view> {
 protected:
  using Fields = std::initializer_list<std::pair<std::string_view, uint64_t>>;
  using Handles = std::set<uint32_t>;

  struct Job {
    explicit Job(ScheduleTest& test, ComputeLimits limits = {}, size_t gpu = 0)
        : session(test.engine_->Connect({.compute = limits}, Reach::kDescriptors)),
          program(*session, test.abi_, test.sim_->Gpus()[gpu]) {}

    static int64_t With(Message message, const Program& program, Fields fields) {
      for (const auto& [field, value] : fields) message.params().Set(field, value);
      return program.Send(message);
    }
    int64_t Call(uint32_t object, std::string_view name, Fields fields) const {
      return With(program.Control(object, program.abi.Find(name)->number), program, fields);
    }
    int64_t Group(uint32_t handle, uint32_t engine = 1) const {
      return With(program.Alloc(kDevice, handle, rm::KEPLER_CHANNEL_GROUP_A), program,
                  {{"engineType", engine}});
    }
    int64_t Channel(uint32_t parent, uint32_t handle) const {
      return With(program.Alloc(parent, handle, kChannelClass), program, {{"gpFifoEntries", 2}});
    }
    // The channel's handle is the next.
    void Context(uint32_t group) const {
      ASSERT_EQ(Group(group), 0);
      ASSERT_EQ(Channel(group, group + 1), 0);
    }
    uint64_t Slice(uint32_t group) const {
      Message message = program.Control(group, rm::NVA06C_CTRL_CMD_GET_TIMESLICE);
      EXPECT_EQ(program.Send(message), 0);
      return message.params().Get64("timesliceUs");
    }
    void SetSlice(uint32_t group, uint64_t slice) const {
      ASSERT_EQ(Call(group, "NVA06C_CTRL_CMD_SET_TIMESLICE", {{"timesliceUs", slice}}), 0);
    }
    void Disable(uint32_t channel, bool disable) const {
      ASSERT_EQ(Call(kSubdevice, "NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS",
                     {{"bDisable", disable},
                      {"numChannels", 1},
                      {"hClientList", program.client},
                      {"hChannelList", channel}}),
                0);
    }

    const std::unique_ptr<Session> session;
    const Program program;
  };

  std::optional<microseconds> Tick() {
    return engine_->Reschedule([&] { return spy_.now; });
  }
  std::optional<microseconds> Set(const Schedule& schedule) {
    engine_->SetSchedule(schedule);
    return Tick();
  }

  // For each channel, the percentage of 20 s for which it could run.
  std::map<uint32_t, double> Measure(const Handles& channels) {
    std::map<uint32_t, double> open;
    for (const microseconds end = spy_.now + 20s; spy_.now < end;) {
      const Handles before = spy_.disabled;
      const microseconds start = spy_.now, wait = Tick().value();
      for (const uint32_t channel : channels) {
        if (!before.contains(channel)) open[channel] += 100.0 * (spy_.now - start) / 20s;
        if (!spy_.disabled.contains(channel)) open[channel] += 100.0 * wait / 20s;
      }
      spy_.now += wait;
    }
    return open;
  }

  const std::unique_ptr<rm::Simulator> sim_ =
      *rm::Simulator::Create({.driver_version = std::string(GetParam()),
                              .gpus = {rm::SimGpu::Default(0), rm::SimGpu::Default(1)}});
  const rm::Abi& abi_ = **rm::Abi::ForVersion(sim_->Version());
  Spy spy_{*sim_, abi_};
  const std::unique_ptr<Engine> engine_ = Engine::Create(spy_, abi_, {sim_->Gpus()}, nullptr);
};

TEST_P(ScheduleTest, WithNothingSetOnlyALongSliceIsShortened) {
  const Job job(*this);
  job.Context(1);
  EXPECT_EQ(job.Channel(kDevice, 3), 0);
  EXPECT_EQ(Set({}), std::nullopt);
  EXPECT_EQ(job.Slice(1), 1024);
  for (const uint64_t asked : {uint64_t{1000}, uint64_t{10'000'000}, uint64_t{1} << 32}) {
    job.SetSlice(1, asked);
    EXPECT_EQ(job.Slice(1), std::min<uint64_t>(asked, 2048));
  }
}

TEST_P(ScheduleTest, TheTurnIsDividedAmongJobsAndThenAmongTheirGroups) {
  const Job first(*this, {300}), second(*this), elsewhere(*this, {}, 1);
  first.Context(1);
  elsewhere.Context(11);
  Set({.turn = 8ms});
  EXPECT_EQ(first.Slice(1), 8000);
  first.Context(3);
  second.Context(5);
  ASSERT_EQ(second.Group(7, kCopyEngine), 0);
  first.SetSlice(1, 2000);
  EXPECT_EQ((std::vector{first.Slice(1), first.Slice(3), second.Slice(5), second.Slice(7),
                         elsewhere.Slice(11)}),
            (std::vector<uint64_t>{3000, 3000, 2000, 8000, 8000}));
  ASSERT_EQ(second.program.Free(5), 0);
  Tick();
  EXPECT_EQ(first.Slice(1), 4000);
}

TEST_P(ScheduleTest, AJobThatIsHeldLeavesItsPartOfTheTurnToTheOthers) {
  const Job free(*this), capped(*this, {.percent = 10});
  free.Context(1);
  capped.Context(3);
  std::set<uint64_t> seen;
  for (int i = 0; i < 10; ++i) {
    spy_.now += Set({.turn = 8ms}).value();
    EXPECT_EQ(*seen.insert(free.Slice(1)).first, spy_.disabled.empty() ? 4000 : 8000);
  }
  EXPECT_EQ(seen.size(), 2);
}

TEST_P(ScheduleTest, WhenAShareIsTakenAwayGroupsGetTheirOwnSlicesBack) {
  const Job job(*this);
  job.Context(1);
  job.Context(3);
  Set({.turn = 8ms});
  job.SetSlice(1, 500);
  EXPECT_EQ(Set({}), std::nullopt);
  EXPECT_EQ(job.Slice(1), 500);
  EXPECT_EQ(job.Slice(3), 1024);
}

TEST_P(ScheduleTest, NoGroupEscapesTheDivision) {
  const Job job(*this);
  Set({.turn = 2ms});
  EXPECT_EQ(job.Channel(kDevice, 100), rm::NV_ERR_INSUFFICIENT_RESOURCES);

  ASSERT_EQ(job.Group(1, kCopyEngine), 0);
  ASSERT_EQ(job.Channel(1, 2), 0);
  ASSERT_EQ(job.Call(1, "NVA06C_CTRL_CMD_BIND", {{"engineType", 1}}), 0);
  ASSERT_EQ(job.Group(3), 0);
  ASSERT_EQ(job.program.Make(2, 4, kComputeClass), 0);
  EXPECT_EQ(job.Slice(1), 1000);

  ASSERT_EQ(job.program.Duplicate(5, job.program.client, 3), 0);
  EXPECT_EQ(job.Slice(1), 1000);
  ASSERT_EQ(job.program.Free(3), 0);
  job.SetSlice(5, 2048);
  for (uint32_t handle = 10; handle < 16; ++handle) ASSERT_EQ(job.Group(handle), 0);
  EXPECT_EQ(job.Slice(5), 250);
  EXPECT_EQ(job.Group(16), rm::NV_ERR_INSUFFICIENT_RESOURCES);

  ASSERT_EQ(job.Call(kSubdevice, "NV2080_CTRL_CMD_GR_SET_CTXSW_PREEMPTION_MODE",
                     {{"flags", 1}, {"hChannel", 1}, {"cilpPreemptMode", 1}}),
            0);
  EXPECT_EQ(spy_.mode, rm::NV2080_CTRL_SET_CTXSW_PREEMPTION_MODE_COMPUTE_CILP);
}

TEST_P(ScheduleTest, APauseHoldsOldAndNewChannelsOnEveryGpuWhateverTheGuestCalls) {
  const Job job(*this), other(*this, {}, 1);
  job.Context(1);
  Handles all = {2, 4};
  for (uint32_t handle = 100; handle < 170; ++handle) {
    ASSERT_EQ(other.Channel(kDevice, *all.insert(handle).first), 0);
  }
  ASSERT_EQ(other.program.Free(kSubdevice), 0);
  const rm::SimUsage before = sim_->Usage();
  Set({.paused = true});
  EXPECT_EQ(sim_->Usage(), before);
  job.Context(3);
  job.Disable(2, false);
  ASSERT_EQ(job.Call(3, "NVA06C_CTRL_CMD_GPFIFO_SCHEDULE", {{"bEnable", 1}}), 0);
  ASSERT_EQ(job.Call(2, "NVA06F_CTRL_CMD_GPFIFO_SCHEDULE", {{"bEnable", 1}}), 0);
  EXPECT_EQ(spy_.disabled, all);
  EXPECT_EQ(spy_.scheduled, Handles());

  EXPECT_EQ(Set({}), std::nullopt);
  EXPECT_EQ(spy_.disabled, Handles());
  EXPECT_EQ(spy_.scheduled, (Handles{2, 3}));
  EXPECT_EQ(engine_->Usage().refusals, 0);
}

TEST_P(ScheduleTest, AResumeLeavesDisabledWhatTheGuestHasDisabled) {
  const Job job(*this);
  for (const uint32_t group : {1, 3, 5}) job.Context(group);
  job.Disable(2, true);
  job.Disable(4, true);
  Set({.paused = true});
  job.Disable(4, false);
  job.Disable(6, true);
  Set({});
  EXPECT_EQ(spy_.disabled, (Handles{2, 6}));
  job.Disable(2, false);
  EXPECT_EQ(spy_.disabled, Handles{6});
}

TEST_P(ScheduleTest, CeilingsHoldForTenantAndJobThoughPreemptionIsSlow) {
  const Job whole(*this), narrowed(*this, {.percent = 10}, 1);
  whole.Context(1);
  narrowed.Context(3);
  for (const microseconds preemption : {0ms, 3ms, 30ms}) {
    spy_.preemption_time = preemption;
    Set({.percent = 40});
    const std::map<uint32_t, double> open = Measure({2, 4});
    EXPECT_NEAR(open.at(2), 40, 1) << preemption.count();
    EXPECT_NEAR(open.at(4), 10, 1) << preemption.count();
  }
}

TEST_P(ScheduleTest, AHoldThatTheDriverRefusesIsLoggedAndTriedAgain) {
  const Job job(*this);
  job.Context(1);
  sim_->AddFault({.kind = rm::CallKind::kControl,
                  .number = rm::NV2080_CTRL_CMD_FIFO_DISABLE_CHANNELS,
                  .effect = rm::SimFault::Effect::kStatus,
                  .value = rm::NV_ERR_NOT_SUPPORTED});
  Set({.paused = true});
  EXPECT_EQ(engine_->Usage().refusals, 1);
  EXPECT_FALSE(engine_->IsPaused());
  sim_->ClearFaults();
  Tick();
  EXPECT_EQ(spy_.disabled, Handles{2});
  EXPECT_TRUE(engine_->IsPaused());
}

INSTANTIATE_TEST_SUITE_P(Versions, ScheduleTest, testing::ValuesIn(rm::Abi::DistinctVersions()));

}  // namespace
}  // namespace gpukit::broker
