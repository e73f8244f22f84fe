// The device files and /proc are ordinary files in a folder, and the linker puts a fake kernel
// behind open and ioctl. Its layouts are written out here, not taken from the table.

#include "hal/rm/real/real_driver.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "gtest/gtest.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/driver.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" int __real_open(const char* path, int flags, ...);
extern "C" int __real_ioctl(int fd, unsigned long request, ...);

namespace gpukit::rm {
namespace {

constexpr const char* kUuid = "GPU-12345678-9abc-4def-8012-3456789abcde";

struct Card {
  uint32_t minor;
  uint32_t gpu_id;
  uint32_t domain;
  uint8_t bus;
};

class RealDriverTest : public testing::Test {
 public:
  static inline RealDriverTest* kernel = nullptr;

  int OnOpen(const std::string& path, int flags) {
    if (!path.starts_with(root_ + "/dev/")) return __real_open(path.c_str(), flags);
    const std::string name = path.substr(root_.size() + 5);
    if (const auto error = open_errors_.extract(name)) return Fail(error.mapped());
    EXPECT_EQ(flags, O_RDWR | O_CLOEXEC);
    opened_.push_back(name);
    if (name == "nvidia3") Information("0000:01:00.0", 3, "Woken", kUuid);
    return last_fd_ = __real_open(path.c_str(), flags);
  }

  int OnIoctl(int fd, uint32_t request, char* argument) {
    if (std::exchange(interrupt_, false)) return Fail(EINTR);
    if (fcntl(fd, F_GETFD) < 0 || !is_driver_) return __real_ioctl(fd, request, argument);
    if (request == 0xc04846d2 && argument[0] == '2') {
      argument[4] = 1;
      version_.copy(argument + 8, 64);
      return 0;
    }
    const size_t size = (request >> 16) & 0x3fff;
    if ((request & 0xc000ffff) != 0xc00046c8 || size / 72 < cards_.size()) return Fail(EINVAL);
    std::memset(argument, 0, size);
    for (const Card& card : cards_) {
      argument[0] = 1;
      std::memcpy(argument + 4, &card.domain, 4);
      std::memcpy(argument + 8, &card.bus, 1);
      std::memcpy(argument + 16, &card.gpu_id, 4);
      std::memcpy(argument + 56, &card.minor, 4);
      argument += 72;
    }
    return 0;
  }

 protected:
  void SetUp() override {
    root_ = testing::TempDir() + "/rootXXXXXX";
    ASSERT_NE(mkdtemp(root_.data()), nullptr);
    for (const char* name : {"nvidiactl", "nvidia0", "nvidia3", "nvidia30", "nvidia-uvm"}) {
      Write(std::string("/dev/") + name, "");
    }
    kernel = this;
  }

  void TearDown() override { kernel = nullptr; }

  static int Fail(int error) {
    errno = error;
    return -1;
  }

  void Write(const std::string& name, const std::string& text) {
    for (size_t end = 0; (end = name.find('/', end + 1)) != std::string::npos;) {
      mkdir((root_ + name.substr(0, end)).c_str(), 0700);
    }
    std::FILE* file = std::fopen((root_ + name).c_str(), "w");
    ASSERT_NE(file, nullptr);
    std::fputs(text.c_str(), file);
    std::fclose(file);
  }

  void Information(const std::string& address, int minor, const std::string& name,
                   const std::string& uuid) {
    Write("/proc/driver/nvidia/gpus/" + address + "/information",
          "Model: \t\t " + name + "\nIRQ:   \t\t 77\n" +
              (uuid.empty() ? "" : "GPU UUID: \t " + uuid + "\n") + "Bus Location: \t " + address +
              "\nDevice Minor: \t " + std::to_string(minor) + "\nGPU Excluded:\t No\n");
  }

  std::unique_ptr<Driver> Open(bool wake = true) { return OpenRealDriver({root_, wake}).value(); }

  void ExpectFailure(absl::StatusCode code, const std::string& words) {
    const absl::Status status = OpenRealDriver({root_}).status();
    EXPECT_EQ(status.code(), code);
    EXPECT_NE(status.message().find(words), std::string::npos) << status;
  }

  std::string root_;
  std::string version_ = "550.163.01";
  std::vector<Card> cards_ = {{.minor = 3, .gpu_id = 0x100, .domain = 0, .bus = 1}};
  std::map<std::string, int> open_errors_;  // Each happens once.
  bool interrupt_ = false;
  bool is_driver_ = true;
  std::vector<std::string> opened_;
  int last_fd_ = -1;
};

using Gpus = std::vector<GpuInfo>;
using Names = std::vector<std::string>;

TEST_F(RealDriverTest, ListsGpusInTheDriversOrderWithoutOpeningThem) {
  cards_.insert(cards_.begin(), {.minor = 30, .gpu_id = 0xc100, .domain = 0x10000, .bus = 0xc1});
  Information("0000:01:00.0", 3, "NVIDIA L4", kUuid);
  Information("10000:c1:00.4", 30, "NVIDIA H100: 80GB", "GPU-2");
  Information("0000:02:00.0", 0, "Excluded, so not a card", "GPU-3");
  for (const auto version : Abi::Versions()) {
    version_ = version;
    opened_.clear();
    const auto driver = Open();
    EXPECT_EQ(driver->Version(), version);
    EXPECT_EQ(driver->Gpus(), (Gpus{{30, 0xc100, "10000:c1:00.4", "GPU-2", "NVIDIA H100: 80GB"},
                                    {3, 0x100, "0000:01:00.0", kUuid, "NVIDIA L4"}}));
    EXPECT_EQ(opened_, Names{"nvidiactl"});
    EXPECT_EQ(fcntl(last_fd_, F_GETFD), -1);
  }
}

TEST_F(RealDriverTest, GpuOfUnknownUuidIsOpenedOnlyIfAllowed) {
  for (const char* uuid : {"", "GPU-???????\?-???\?-???\?-???\?-????????????"}) {
    Information("0000:01:00.0", 3, "Unknown", uuid);
    opened_.clear();
    EXPECT_EQ(Open(/*wake=*/false)->Gpus(), (Gpus{{3, 0x100, "0000:01:00.0", "", ""}}));
    EXPECT_EQ(opened_, Names{"nvidiactl"});
    EXPECT_EQ(Open()->Gpus(), (Gpus{{3, 0x100, "0000:01:00.0", kUuid, "Woken"}}));
    EXPECT_EQ(fcntl(last_fd_, F_GETFD), -1);
  }
}

TEST_F(RealDriverTest, GpuThatIsHiddenFromUsIsStillListed) {
  open_errors_["nvidia3"] = EPERM;
  EXPECT_EQ(Open()->Gpus(), (Gpus{{3, 0x100, "0000:01:00.0", "", ""}}));
}

TEST_F(RealDriverTest, NamesWhatTheMachineLacks) {
  cards_.push_back({.minor = 7, .gpu_id = 0x200, .domain = 0, .bus = 2});
  ASSERT_EQ(unlink((root_ + "/dev/nvidia-uvm").c_str()), 0);
  std::string said;
  const auto note = [&](const std::string& lack, const std::string& remedy) {
    said += lack + ": " + remedy + "\n";
  };
  EXPECT_EQ(OpenRealDriver({root_, false, note}).value()->Gpus().size(), 1);
  for (const char* words : {"0000:02:00.0 is left out", "nvidia-modprobe -c7",
                            "nvidia-modprobe -u -c0", "/proc/driver/nvidia is hidden"}) {
    EXPECT_NE(said.find(words), std::string::npos) << said;
  }
}

TEST_F(RealDriverTest, DriverWithoutGpusOpens) {
  cards_.clear();
  EXPECT_EQ(Open()->Gpus(), Gpus{});
}

TEST_F(RealDriverTest, SignalsDoNotFailTheStart) {
  open_errors_["nvidiactl"] = EINTR;
  interrupt_ = true;
  EXPECT_EQ(Open()->Version(), version_);
}

TEST_F(RealDriverTest, FilesAreTheNodesAndFailuresAreErrnos) {
  const auto driver = Open(/*wake=*/false);
  opened_.clear();
  for (const Node node : {Node{}, Node{Node::Kind::kGpu, 3}, Node{Node::Kind::kUvm}}) {
    const int file = driver->Open(node);
    std::array<char, 72> query{'2'};
    EXPECT_EQ(driver->Ioctl(file, 0xc04846d2, query.data()), 0);
    EXPECT_EQ(&query[8], version_);
    EXPECT_EQ(driver->Ioctl(file, 0xc0484601, query.data()), -EINVAL);
    driver->Close(file);
    EXPECT_EQ(driver->Ioctl(file, 0xc04846d2, query.data()), -EBADF);
  }
  EXPECT_EQ(opened_, (Names{"nvidiactl", "nvidia3", "nvidia-uvm"}));
  EXPECT_EQ(driver->Open({Node::Kind::kGpu, 1}), -ENOENT);
}

TEST_F(RealDriverTest, SaysWhyThereIsNoDriver) {
  open_errors_["nvidiactl"] = EACCES;
  ExpectFailure(absl::StatusCode::kPermissionDenied, "/dev/nvidiactl: Permission denied");
  is_driver_ = false;
  ExpectFailure(absl::StatusCode::kUnavailable, "does not tell a driver version");
  unlink((root_ + "/dev/nvidiactl").c_str());
  ExpectFailure(absl::StatusCode::kNotFound, "driver is not loaded");
  Write("/proc/driver/nvidia/version", "NVRM version: 550.163.01\n");
  ExpectFailure(absl::StatusCode::kNotFound, "nvidia-modprobe");
}

TEST_F(RealDriverTest, UnknownVersionIsRefusedByName) {
  for (const std::string& version : {std::string("470.256.02"), std::string(64, '9')}) {
    version_ = version;
    ExpectFailure(absl::StatusCode::kFailedPrecondition, "'" + version + "' is not");
  }
}

TEST_F(RealDriverTest, FailedListIsAnError) {
  cards_.resize(33);
  ExpectFailure(absl::StatusCode::kUnavailable, "does not list its GPUs");
}

}  // namespace

extern "C" int __wrap_open(const char* path, int flags, ...) {
  if ((flags & O_CREAT) == 0) {
    RealDriverTest* kernel = RealDriverTest::kernel;
    return kernel == nullptr ? __real_open(path, flags) : kernel->OnOpen(path, flags);
  }
  va_list rest;
  va_start(rest, flags);
  const int mode = va_arg(rest, int);
  va_end(rest);
  return __real_open(path, flags, mode);
}

extern "C" int __wrap_ioctl(int fd, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  char* argument = va_arg(rest, char*);
  va_end(rest);
  RealDriverTest* kernel = RealDriverTest::kernel;
  return kernel == nullptr ? __real_ioctl(fd, request, argument)
                           : kernel->OnIoctl(fd, static_cast<uint32_t>(request), argument);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace gpukit::rm
