#include "exporters/json/reader.h"

#include <string>

#include "exporters/json/writer.h"
#include "gtest/gtest.h"
#include "policy/full_snapshot.h"

namespace gpukit {
namespace {

std::string WithGpus(const std::string& gpus) {
  return R"({"schema": 1, "time": "2026-01-01T00:00:00Z", "gpus": [)" + gpus + "]}";
}

TEST(FromJsonTest, UndoesToJson) {
  Snapshot snapshot = FullSnapshot(std::string("\0\x1b\"\xc3\xa9", 5));
  snapshot.backends[0].sole_source_for_vendor = "";  // Not part of the JSON.
  EXPECT_TRUE(*FromJson(ToJson(snapshot)) == snapshot);
}

TEST(FromJsonTest, AValueOfTheWrongTypeIsUnknownAndNeverZero) {
  const auto snapshot = FromJson(WithGpus(R"({"index": 0, "name": 7, "engines": [], "metrics": {
      "power_watts": {"state": "fresh", "value": "36", "source": "hwmon"},
      "fan_rpm": {"state": "fresh", "value": 1e300, "source": "hwmon"},
      "warp_factor": {"state": "fresh", "value": 9, "source": "hwmon"}},
      "processes": [null, {"pid": 1, "source": "nvml", "memory_bytes": -1, "uid": 4294967296}]})"));
  ASSERT_TRUE(snapshot.ok());
  const Gpu& gpu = snapshot->gpus.at(0);
  for (const Value& value : gpu.metrics) EXPECT_EQ(value.state, Freshness::kUnavailable);
  ASSERT_EQ(gpu.processes.size(), 1U);
  EXPECT_FALSE(gpu.processes[0].memory_bytes || gpu.processes[0].info.uid);
}

TEST(FromJsonTest, RefusesWhatIsNoSnapshot) {
  std::string many = R"({"index": 0})";
  for (int i = 1; i <= 1024; ++i) many += R"(, {"index": )" + std::to_string(i) + "}";
  for (const std::string& text :
       {std::string(), std::string("<html>"), std::string("[]"), std::string(R"({"schema": 1})"),
        std::string(1 << 20, '['), WithGpus("7"), WithGpus(R"({"index": 1}, {"index": 1})"),
        WithGpus(many)}) {
    EXPECT_TRUE(absl::IsDataLoss(FromJson(text).status())) << text.substr(0, 80);
  }
  EXPECT_EQ(FromJson(R"({"schema": 2})").status().message(), "schema 2 needs a later gpukit");
}

}  // namespace
}  // namespace gpukit
