// The raw counters of the captures, which the output does not show.

#include <cstdint>
#include <cstdlib>
#include <set>
#include <string>
#include <variant>

#include "gtest/gtest.h"
#include "hal/linux/fdinfo.h"
#include "hal/linux/gpu_metrics.h"
#include "platform/file.h"
#include "policy/merger.h"

namespace gpukit {
namespace {

class CaptureTest : public testing::Test {
 protected:
  void SetUp() override {
    const char* const folder = std::getenv("GPUKIT_CAPTURES");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "GPUKIT_CAPTURES is not set";
  }

  static std::string Read(const std::string& name) {
    return Directory(std::getenv("GPUKIT_CAPTURES")).Read(name).text;
  }
  static Client Parse(const std::string& name, int64_t now_ns = 1) {
    return ParseFdinfo(Read("fdinfo/" + name), now_ns).value().client;
  }
  static Counter Engine(const Client& client, const std::string& name) {
    for (const Client::Engine& engine : client.engines) {
      if (engine.name == name) return std::get<Counter>(engine.busy_percent);
    }
    ADD_FAILURE() << "no engine " << name;
    return {};
  }
};

TEST_F(CaptureTest, AmdgpuEngineTimes) {
  const Client client = Parse("amdgpu-apu-llm/fd");
  EXPECT_EQ(client.id, 196416U);
  EXPECT_EQ(Engine(client, "gfx").count, 576304900U);
  EXPECT_EQ(Engine(client, "compute").count, 25285118630U);
}

TEST_F(CaptureTest, I915PairGivesTheRenderLoad) {
  Merger merger;
  const auto merge = [&](const Client& client) {
    return merger.Merge({.devices = {{.identity = {.id = "gpu"}, .clients = {{client}}}}}).at(0);
  };
  EXPECT_TRUE(merge(Parse("i915-igpu-pair/t0", 0)).processes.at(0).seeded);
  const Client later = Parse("i915-igpu-pair/t1", 10'010'000'000);
  const Process process = merge(later).processes.at(0);
  EXPECT_EQ(later.id, 32U);
  EXPECT_NEAR(process.utilization_percent.value(), 44.75, 0.005);
  EXPECT_EQ(process.engines.at("render"), process.utilization_percent);
  for (const char* idle : {"copy", "video", "video-enhance"})
    EXPECT_EQ(process.engines.at(idle), 0);
}

TEST_F(CaptureTest, CapacityDividesAndIsNoEngine) {
  const Client client = Parse("i915-arc-dg2/fd");
  EXPECT_EQ(client.id, 1261U);
  EXPECT_EQ(client.engines.size(), 5U);
  EXPECT_EQ(Engine(client, "video").scale, 100.0 / 2);
}

TEST_F(CaptureTest, XeCycles) {
  const Client client = Parse("xe-dgpu-kernel-doc/fd");
  EXPECT_EQ(client.id, 3U);
  EXPECT_EQ(Engine(client, "rcs").count, 28257900U);
  EXPECT_EQ(Engine(client, "rcs").base, 7655183225U);
  EXPECT_EQ(Engine(client, "ccs").scale, 100.0 / 4);
}

TEST_F(CaptureTest, FiveDescriptorsOfTheCompositorAreFourClients) {
  std::set<uint64_t> ids;
  for (const char* fd : {"19", "42", "45", "52", "53"}) {
    ids.insert(Parse(std::string("xe-igpu-compositor/") + fd).id);
  }
  EXPECT_EQ(ids, (std::set<uint64_t>{4, 5, 6, 8}));
}

TEST_F(CaptureTest, GpuMetricsRawFields) {
  const auto parse = [](const std::string& folder) {
    return ParseGpuMetrics(Read(folder + "/gpu_metrics")).value();
  };
  EXPECT_EQ(parse("amdgpu-sysfs/rx7600s/card1/device").throttle_bits, 0x1000000000U);
  EXPECT_EQ(parse("amdgpu-gpu-metrics/v2_2-apu").throttle_bits, 0x60U);
  EXPECT_EQ(parse("amdgpu-sysfs/phoenix/card1/device").gfx_mhz, std::nullopt);
  EXPECT_EQ(parse("amdgpu-sysfs/phoenix/card1/device").memory_mhz, std::nullopt);
}

TEST(GpuMetricsTest, EveryHeaderIsReadWithinItsBytesOrRefused) {
  int accepted = 0;
  for (char format = 0; format < 5; ++format) {
    for (char content = 0; content < 10; ++content) {
      for (size_t size = 4; size < 400; ++size) {
        std::string bytes = {static_cast<char>(size), static_cast<char>(size >> 8), format,
                             content};
        bytes.resize(size, '\xff');
        const auto metrics = ParseGpuMetrics(bytes);
        if (!metrics.ok()) continue;
        ++accepted;
        EXPECT_FALSE(metrics->socket_watts || metrics->gfx_percent || metrics->throttle_bits);
        EXPECT_FALSE(ParseGpuMetrics(bytes.substr(0, size - 1)).ok());
      }
    }
  }
  EXPECT_EQ(accepted, 12);
}

}  // namespace
}  // namespace gpukit
