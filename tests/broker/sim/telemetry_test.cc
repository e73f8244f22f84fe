#include <cerrno>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "hal/backend.h"
#include "hal/metric.h"
#include "hal/report.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/sim/simulator.h"
#include "hal/rm/telemetry/rm_backend.h"
#include "policy/merger.h"
#include "policy/snapshot.h"

namespace gpukit::rm {
namespace {

using enum Metric;
using enum SimFault::Effect;

constexpr double kMib = 1 << 20;

Value Fresh(double value) { return Value::Fresh(value, Source::kRm); }

class Telemetry : public testing::Test {
 protected:
  void Start(SimProfile profile) {
    backend_ = MakeRmBackend({
        .open = [this, profile = std::move(profile)]() -> std::unique_ptr<Driver> {
          std::unique_ptr<Simulator> made = *Simulator::Create(profile);
          sim_ = made.get();
          return made;
        },
        .needed = [this] { return needed_; },
        .cards = {.is_suspended = [this](const std::string& id) { return id == asleep_; }},
        .retry_period = std::chrono::milliseconds(0),
    });
  }

  std::vector<Gpu> Read() {
    Round round;
    const auto probes = backend_->Discover();
    for (const auto& probe : probes.value_or(std::vector<std::shared_ptr<Probe>>())) {
      round.devices.push_back(probe->Read().at(0));
    }
    return Merger().Merge(round);
  }

  const SimProfile two_ = {.gpus = {SimGpu::Default(0), SimGpu::Default(1)}};
  absl::Status needed_;
  std::string asleep_;
  Simulator* sim_ = nullptr;
  std::shared_ptr<Backend> backend_;
};

TEST_F(Telemetry, ReadsEveryVersion) {
  SimProfile profile = two_;
  SimGpu& second = profile.gpus[1];
  second.minor = 5;
  second.device_instance = 9;
  second.memory_bytes = uint64_t{8} << 30;
  second.reserved_bytes = 192 << 20;
  second.temperature_celsius = 71;
  second.memory_temperature_celsius = 80;
  second.pcie_generation = 3;
  second.pcie_width = 8;
  // More than one call can describe.
  for (uint32_t i = 0; i < 250; ++i) second.processes.push_back({5'000'000 + i, 4 << 20});
  for (const std::string_view version : Abi::DistinctVersions()) {
    SCOPED_TRACE(version);
    profile.driver_version = version;
    Start(profile);
    const std::vector<Gpu> gpus = Read();
    ASSERT_EQ(gpus.size(), 2U);
    EXPECT_EQ(gpus[0].identity.name, "Mock RTX PRO 6000");
    EXPECT_EQ(gpus[0][kTemperature], Fresh(45));
    EXPECT_EQ(gpus[0][kMemoryTotal], Fresh(131072 * kMib));
    EXPECT_EQ(gpus[0][kMemoryUsed], Fresh(0));
    EXPECT_FALSE(gpus[0][kMemoryTemperature].fresh());
    EXPECT_EQ(gpus[0][kUtilization].reason, "only NVML can read this");
    EXPECT_TRUE(gpus[0].processes.empty());
    EXPECT_EQ(gpus[1].identity.id, "0000:02:00.0");
    EXPECT_EQ(gpus[1].identity.uuid, second.uuid);
    EXPECT_EQ(gpus[1][kTemperature], Fresh(71));
    EXPECT_EQ(gpus[1][kMemoryTemperature], Fresh(80));
    EXPECT_EQ(gpus[1][kMemoryUsed], Fresh(1000 * kMib));
    EXPECT_EQ(gpus[1][kMemoryReserved], Fresh(192 * kMib));
    EXPECT_EQ(gpus[1][kMemoryFree], Fresh(7000 * kMib));
    EXPECT_EQ(gpus[1][kPcieSpeed], Fresh(8));
    EXPECT_EQ(gpus[1][kPcieWidth], Fresh(8));
    ASSERT_EQ(gpus[1].processes.size(), 250U);
    EXPECT_EQ(gpus[1].processes.back().memory_bytes, 4 * kMib);
  }
}

TEST_F(Telemetry, NeverTouchesASleepingCard) {
  Start(two_);
  ASSERT_TRUE(backend_->Discover().ok());
  asleep_ = "0000:02:00.0";
  sim_->AddFault({.effect = kCrash, .gpu = 1});
  EXPECT_EQ(Read().at(1).state, DeviceState::kSuspended);
  sim_->ClearFaults();
  asleep_.clear();
  EXPECT_EQ(Read().at(1)[kTemperature], Fresh(45));

  asleep_ = "0000:02:00.0";
  sim_->AddFault({CallKind::kEscape, NV_ESC_RM_CONTROL, kCrash, 0, 1});
  const SimUsage held = sim_->Usage();
  const std::vector<Gpu> gpus = Read();
  EXPECT_EQ(gpus.at(0)[kTemperature], Fresh(45));
  EXPECT_EQ(gpus.at(1).state, DeviceState::kSuspended);
  EXPECT_EQ(sim_->Usage(), held);  // Closing would wake it too.
}

TEST_F(Telemetry, LeavesTheDriverAloneUnlessNeeded) {
  needed_ = absl::NotFoundError("NVML works");
  Start(two_);
  EXPECT_TRUE(Read().empty());
  EXPECT_EQ(backend_->Diagnose().at(0).state, Finding::State::kNotNeeded);
  EXPECT_EQ(sim_, nullptr);
  needed_ = absl::OkStatus();
  EXPECT_EQ(Read().size(), 2U);
  EXPECT_EQ(backend_->Diagnose().at(0).state, Finding::State::kFound);
  needed_ = absl::NotFoundError("every card sleeps");
  EXPECT_TRUE(Read().empty());
  EXPECT_EQ(sim_->Usage().files, 4U);
}

TEST_F(Telemetry, AFailureCostsOnlyItsOwnValues) {
  Start(two_);
  ASSERT_TRUE(backend_->Discover().ok());
  sim_->AddFault({CallKind::kControl, NV2080_CTRL_CMD_FB_GET_INFO_V2, kStatus, NV_ERR_TIMEOUT, 0});
  sim_->AddFault({.effect = kError, .value = EACCES, .gpu = 1});
  std::vector<Gpu> gpus = Read();
  EXPECT_EQ(gpus.at(0)[kMemoryUsed].reason, "NVIDIA's driver answered with status 0x65");
  EXPECT_EQ(gpus.at(0)[kTemperature], Fresh(45));
  EXPECT_EQ(gpus.at(1)[kTemperature].reason, "NVIDIA's driver: Permission denied");

  sim_->ClearFaults();
  sim_->AddFault({CallKind::kEscape, NV_ESC_RM_CONTROL, kStatus, NV_ERR_GPU_IS_LOST, 0});
  gpus = Read();
  EXPECT_EQ(gpus.at(0).state, DeviceState::kLost);
  EXPECT_EQ(gpus.at(1)[kTemperature], Fresh(45));

  sim_->ClearFaults();
  EXPECT_EQ(Read().at(0)[kMemoryUsed], Fresh(0));
  EXPECT_EQ(sim_->Usage(), (SimUsage{.files = 4, .clients = 2, .objects = 4}));
}

}  // namespace
}  // namespace gpukit::rm
