#include "hal/linux/kept_files.h"

#include <cerrno>
#include <string>

#include "gtest/gtest.h"
#include "tests/support/footprint/footprint.h"

namespace gpukit {
namespace {

// Only a real sysfs keeps files open, and every machine's has this folder.
TEST(KeptFilesTest, AFileOfSysfsStaysOpenFromTheSecondSampleAndIsReadWhole) {
  const std::string expected = Directory("/sys/devices/system/cpu").Read("online").text;
  ASSERT_FALSE(expected.empty());
  const int before = OpenDescriptors();
  KeptFiles files("/", nullptr, "sys/devices/system/cpu");
  for (int sample = 0; sample < 3; ++sample) {
    files.BeginSample();
    EXPECT_EQ(files.Read("online").text, expected);
    EXPECT_EQ(files.Read("absent").error, ENOENT);
    EXPECT_EQ(OpenDescriptors() - before, sample == 0 ? 1 : 2);
  }
}

}  // namespace
}  // namespace gpukit
