#include "gpukit/gpukit.h"

#include <chrono>
#include <string>

#include "gtest/gtest.h"

namespace gpukit::api {
namespace {

std::string ErrorOf(const Options& options) {
  std::string error;
  EXPECT_EQ(Reader::Open(options, error), nullptr);
  return error;
}

TEST(LibraryTest, NamesTheOptionThatIsWrong) {
  EXPECT_EQ(ErrorOf({.root = "/", .demo = true}), "give demo or root, not both");
  EXPECT_TRUE(ErrorOf({.timeout = std::chrono::milliseconds(0)}).starts_with("timeout "));
  EXPECT_TRUE(ErrorOf({.timeout = std::chrono::milliseconds::max()}).starts_with("timeout "));
  EXPECT_TRUE(ErrorOf({.root = "no/such/folder"}).starts_with("root: cannot open"));
}

TEST(LibraryTest, SleepingGpuHasReasonsAndNoValues) {
  std::string error;
  const auto reader = Reader::Open({.demo = true, .timeout = std::chrono::seconds(30)}, error);
  ASSERT_NE(reader, nullptr) << error;
  const Snapshot snapshot = reader->Read();
  EXPECT_TRUE(snapshot.demo);
  ASSERT_EQ(snapshot.gpus.size(), 4U);
  EXPECT_EQ(snapshot.gpus[3].state, "suspended");
  const Metric& asleep = snapshot.gpus[3].metrics.at("temperature_celsius");
  EXPECT_EQ(asleep.value, std::nullopt);
  EXPECT_NE(asleep.reason, "");
  const Metric& awake = snapshot.gpus[0].metrics.at("temperature_celsius");
  EXPECT_GT(awake.value, 0);
  EXPECT_EQ(awake.source, "demo");
}

}  // namespace
}  // namespace gpukit::api
