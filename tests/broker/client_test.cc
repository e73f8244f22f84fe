// The guest's end: against a scripted broker, and against the real one on the simulator.

#include "broker/client/client.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "broker/status/status.h"
#include "broker/wire/derive.h"
#include "broker/wire/gather.h"
#include "broker/wire/messages.h"
#include "broker/wire/stream.h"
#include "broker/worker/confine.h"
#include "broker/worker/guest.h"
#include "broker/worker/service.h"
#include "broker/worker/worker.h"
#include "gtest/gtest.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/sim/simulator.h"
#include "platform/linux/landlock.h"
#include "platform/size.h"
#include "platform/unix_socket/listener.h"

namespace gpukit::broker {
namespace {

using namespace std::chrono_literals;

constexpr uint32_t kControl = rm::EscapeRequest(rm::NV_ESC_RM_CONTROL, 32);
constexpr uint32_t kAlloc = rm::EscapeRequest(rm::NV_ESC_RM_ALLOC, 48);
constexpr uint32_t kRegisterFd = rm::EscapeRequest(rm::NV_ESC_REGISTER_FD, 4);

struct ControlParameters {  // NVOS54_PARAMETERS
  uint32_t client, object, cmd, flags;
  void* params;
  uint32_t size, status;
};

struct AllocParameters {  // NVOS64_PARAMETERS
  uint32_t client, parent, object, number;
  void* params;
  void* rights;
  uint32_t size, flags, status;
};

struct BuildVersion {  // NV0000_CTRL_SYSTEM_GET_BUILD_VERSION_PARAMS
  uint32_t size;
  char* strings[3];
  uint32_t changelists[2];
};

// This process, in which the first page is bad and descriptor 100 + N is file N.
class Self : public Caller {
 public:
  uint32_t pid() const override { return 7; }
  bool Read(uint64_t address, std::span<uint8_t> bytes) override {
    if (address >= 4096) std::memcpy(bytes.data(), reinterpret_cast<void*>(address), bytes.size());
    return address >= 4096;
  }
  bool Write(uint64_t address, std::span<const uint8_t> bytes) override {
    std::memcpy(reinterpret_cast<void*>(address), bytes.data(), bytes.size());
    return true;
  }
  std::optional<int> FileOf(int fd) override {
    return fd > 100 ? std::optional(fd - 100) : std::nullopt;
  }
};

int Call(Device& device, int file, uint32_t request, void* argument) {
  Self self;
  return device.Ioctl(file, request, reinterpret_cast<uintptr_t>(argument), self);
}

const rm::Abi& FirstAbi() { return **rm::Abi::ForVersion(rm::Abi::Versions().front()); }

std::pair<Descriptor, Descriptor> SocketPair() {
  std::array<int, 2> ends = {};
  EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// Waits for `child`, which is -1 for any.
int ExitStatus(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// The tests that fork come first, while the process has had no thread.

TEST(ConfineTest, AWorkerCanUseThreadsAndLittleElse) {
  const std::string path = testing::TempDir() + "/secret";
  const Descriptor secret(open(path.c_str(), O_CREAT | O_RDWR, 0600));
  const bool landlock = landlock::Available();
  const pid_t child = fork();
  if (child == 0) {
    int step = 0;
    const auto require = [&](bool condition) {
      ++step;
      if (!condition) _exit(step);
    };
    int count = 0;
    require(ConfineWorker(FirstAbi(), {}).ok());
    std::thread([&] { count = 1; }).join();
    require(count == 1);
    // The file knows none of them, so ENOTTY shows that one has passed the filter.
    const auto error_of = [&](int fd, uint32_t request) {
      return syscall(SYS_ioctl, fd, request, &count) < 0 ? errno : 0;
    };
    for (const uint32_t listed : {0xc020462aU, 0xc90046c8U, 0x30000001U}) {
      require(error_of(secret.get(), listed) == ENOTTY && error_of(STDERR_FILENO, listed) == EPERM);
    }
    for (const uint32_t other : {uint32_t{FIONREAD}, 0xc021462aU, 0xc01046d3U, 0xc020542aU, 62U}) {
      require(error_of(secret.get(), other) == EPERM);
    }
    require(socket(AF_UNIX, SOCK_STREAM, 0) < 0 && errno == ENOSYS);
    require(syscall(SYS_execve, path.c_str(), nullptr, nullptr) < 0 && errno == ENOSYS);
    require(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) < 0 && errno == EPERM);
    require(syscall(SYS_kill, getpid(), 0) < 0 && errno == ENOSYS);
    require(syscall(SYS_mmap, 0, 4096, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) < 0);
    require(open((path + "2").c_str(), O_CREAT | O_RDWR, 0600) < 0 && errno == EPERM);
    require((open(path.c_str(), O_RDONLY) < 0) == landlock);
    _exit(0);
  }
  EXPECT_EQ(ExitStatus(child), 0);
}

TEST(PrivateWorkerTest, ServesItsGuestAndEndsWithIt) {
  const auto driver = *rm::Simulator::Create();
  auto socket = StartPrivateWorker(*driver, **rm::Abi::ForVersion(driver->Version()),
                                   {.gpus = driver->Gpus()});
  ASSERT_TRUE(socket.ok()) << socket.status();
  auto device = Connect(*std::move(socket), {});
  ASSERT_TRUE(device.ok()) << device.status();
  EXPECT_EQ((*device)->welcome().gpus, driver->Gpus());
  EXPECT_GT((*device)->Open({}), 0);
  EXPECT_EQ(driver->Usage().files, 0U) << "the worker has a copy of its own";
  device->reset();
  EXPECT_EQ(ExitStatus(-1), 0);
}

TEST(SizeTest, TakesWhatPeopleWrite) {
  for (const char* text : {"8GiB", "8 gib", "8G", "8Gi", "8192MiB", "8589934592", ".0078125T"}) {
    EXPECT_EQ(ParseSize(text), uint64_t{8} << 30) << text;
  }
  EXPECT_EQ(ParseSize("1.5GB"), 1'500'000'000U);
  for (const char* text : {"", "GiB", "-1", "1.5", "1..2G", "8GiBs", "1e3", "8388608TiB"}) {
    EXPECT_EQ(ParseSize(text), std::nullopt) << text;
  }
  EXPECT_EQ(FormatSize(1536 << 20), "1536MiB");
}

TEST(RulesTest, EveryTableGivesRulesThatAGuestAccepts) {
  for (const std::string_view version : rm::Abi::DistinctVersions()) {
    const rm::Abi& abi = **rm::Abi::ForVersion(version);
    Bytes frame = EncodeWelcome(1, {.rules = DeriveRules(abi)});
    const auto welcome = DecodeWelcome(std::span(frame).subspan(sizeof(gpukit_header)));
    ASSERT_TRUE(welcome) << version;
    EXPECT_EQ(welcome->rules.calls.size(), abi.calls().size());
  }
}

TEST(RulesTest, AFieldOutsideItsStructIsMalformed) {
  const Rules good = DeriveRules(FirstAbi());
  for (uint32_t gpukit_field::* member :
       {&gpukit_field::offset, &gpukit_field::count, &gpukit_field::when_offset,
        &gpukit_field::length_offset}) {
    Rules rules = good;
    rules.fields[0].*member = 1 << 20;
    EXPECT_FALSE(rules.Valid());
  }
}

// The test plays the broker. File 1 is open.
class ScriptedTest : public testing::Test {
 protected:
  void SetUp() override {
    auto [guests, brokers] = SocketPair();
    broker_ = std::move(brokers);
    auto ready = std::async(std::launch::async, [&, &socket = guests] {
      device_ = *Connect(std::move(socket), {});
      return device_->Open({});
    });
    Send(EncodeWelcome(Receive().header.id, {.rules = DeriveRules(FirstAbi())}));
    Send(EncodeReply(Receive().header.id, {1}));
    ASSERT_EQ(ready.get(), 1);
  }

  std::future<int> Start(uint32_t request, void* argument) {
    return std::async(std::launch::async, Call, std::ref(*device_), 1, request, argument);
  }

  Frame Receive() { return *ReceiveAnswer(broker_.get(), std::nullopt); }
  void Send(const Bytes& frame) { ASSERT_EQ(SendAll(broker_.get(), frame), 0); }

  // Makes a call, lets `serve` change its buffers, and returns their sizes.
  std::vector<size_t> Serve(uint32_t request, void* argument, auto serve) {
    std::future<int> result = Start(request, argument);
    Frame frame = Receive();
    const BufferViews buffers = DecodeIoctl(frame.payload)->buffers;
    std::vector<size_t> sizes;
    for (const BufferView& buffer : buffers) {
      sizes.push_back(buffer.bytes.size());
      serve(buffer.bytes);
    }
    Send(EncodeReply(frame.header.id, {0, buffers}));
    EXPECT_EQ(result.get(), 0);
    return sizes;
  }

  std::vector<size_t> Sizes(uint32_t request, void* argument) {
    return Serve(request, argument, [](auto) {});
  }

  Descriptor broker_{-1};
  std::unique_ptr<Device> device_;
};

using SizeList = std::vector<size_t>;

TEST_F(ScriptedTest, InputIsNeverWrittenBack) {
  uint32_t subdevice = 0;
  uint32_t rights = 0;
  AllocParameters alloc = {.number = rm::NV20_SUBDEVICE_0, .params = &subdevice, .rights = &rights};
  EXPECT_EQ(Serve(kAlloc, &alloc, [](std::span<uint8_t> bytes) { bytes[0] = 9; }),
            (SizeList{48, 4, 4}));
  EXPECT_EQ(alloc.client, 9U);
  EXPECT_EQ(subdevice, 9U);
  EXPECT_EQ(rights, 0U);
}

TEST_F(ScriptedTest, DescriptorsTravelAsFilesAndComeBackAsTheyWere) {
  for (const auto& [fd, file] : {std::pair(103, 3), {5, -1}, {-9, -1}}) {
    int argument = fd;
    Serve(kRegisterFd, &argument, [expected = file](std::span<uint8_t> bytes) {
      EXPECT_EQ(std::memcmp(bytes.data(), &expected, 4), 0);
      bytes[0] ^= 0x40;
    });
    EXPECT_EQ(argument, fd);
  }
}

TEST_F(ScriptedTest, WhatTheRulesDoNotDescribeGoesToTheBrokerUnread) {
  void* const bad = reinterpret_cast<void*>(8);
  EXPECT_EQ(Sizes(rm::EscapeRequest(rm::NV_ESC_IOCTL_XFER_CMD, 16), bad), SizeList{});
  EXPECT_EQ(Sizes(rm::EscapeRequest(rm::NV_ESC_RM_CONTROL, 24), bad), SizeList{});
  ControlParameters unknown = {.cmd = 0x12345, .params = bad, .size = 4};
  EXPECT_EQ(Sizes(kControl, &unknown), SizeList{32});
  ControlParameters short_one = {.cmd = 0x101, .params = bad, .size = 4};
  EXPECT_EQ(Sizes(kControl, &short_one), SizeList{32});
  ControlParameters huge = {.cmd = 0x20808161, .params = bad, .size = UINT32_MAX};
  EXPECT_EQ(Sizes(kControl, &huge), SizeList{32});
}

TEST_F(ScriptedTest, FlatControlsAndArraysAreAsLongAsTheCallerSays) {
  std::array<uint8_t, 32 * 72> bytes = {};
  ControlParameters flat = {.cmd = 0x20808161, .params = bytes.data(), .size = 951};
  EXPECT_EQ(Sizes(kControl, &flat), (SizeList{32, 951}));
  EXPECT_EQ(Sizes(rm::EscapeRequest(rm::NV_ESC_CARD_INFO, 32 * 72), &bytes), SizeList{32 * 72});
}

TEST_F(ScriptedTest, ABadAddressOrFileFailsInTheGuest) {
  ControlParameters control = {.cmd = 0x101, .params = reinterpret_cast<void*>(8), .size = 40};
  EXPECT_EQ(Call(*device_, 1, kControl, nullptr), -EFAULT);
  EXPECT_EQ(Call(*device_, 1, kControl, &control), -EFAULT);
  EXPECT_EQ(Call(*device_, 2, kControl, &control), -EBADF);
}

TEST_F(ScriptedTest, RepliesComeInAnyOrderAndPushedFramesAreSkipped) {
  std::future<int> first = Start(0, nullptr);
  const uint32_t first_id = Receive().header.id;
  std::future<int> second = Start(0, nullptr);
  const uint32_t second_id = Receive().header.id;
  Send(FrameWriter(GPUKIT_FIRST_PUSHED + 5, 0).Append("new", 3).Finish());
  Send(EncodeReply(second_id, {-2}));
  EXPECT_EQ(second.get(), -2);
  Send(EncodeReply(first_id, {-1}));
  EXPECT_EQ(first.get(), -1);
}

TEST_F(ScriptedTest, WhenTheBrokerGoesEveryCallFails) {
  std::vector<std::future<int>> calls;
  for (int i = 0; i < 4; ++i) {
    calls.push_back(Start(0, nullptr));
    Receive();
  }
  broker_ = Descriptor(-1);
  for (std::future<int>& call : calls) EXPECT_EQ(call.get(), -ENODEV);
  EXPECT_EQ(device_->Open({}), -ENODEV);
}

TEST_F(ScriptedTest, AReplyOfAnotherSizeWritesNothing) {
  int argument = 101;
  std::future<int> result = Start(kRegisterFd, &argument);
  Bytes longer(64, 0xff);
  Send(EncodeReply(Receive().header.id, {0, {{0, 0, longer}}}));
  EXPECT_EQ(result.get(), -ENODEV);
  EXPECT_EQ(argument, 101);
}

TEST_F(ScriptedTest, AReplyToNothingBreaksTheConnection) {
  std::future<int> result = Start(0, nullptr);
  Send(EncodeReply(Receive().header.id + 1, {0}));
  EXPECT_EQ(result.get(), -ENODEV);
}

absl::Status Handshake(const Bytes& answer) {
  auto [guests, brokers] = SocketPair();
  SendAll(brokers.get(), answer);
  shutdown(brokers.get(), SHUT_WR);
  return Connect(std::move(guests), {}).status();
}

TEST(HandshakeTest, SaysWhatWentWrong) {
  Bytes newer = EncodeError(1, GPUKIT_ERROR_VERSION, "");
  newer[offsetof(gpukit_header, version)] = 9;
  EXPECT_EQ(Handshake(newer).message(),
            "the broker speaks protocol version 9, and this gpukit version 1");
  EXPECT_EQ(Handshake(EncodeError(1, GPUKIT_ERROR_NOT_GRANTED, "no")),
            absl::InvalidArgumentError("no"));
  EXPECT_EQ(Handshake(EncodeReport({})).message(),
            "this is the broker's status socket, not a tenant's");
  EXPECT_EQ(Handshake(EncodeReply(1, {})).message(), "the broker's handshake is malformed");
  EXPECT_EQ(Handshake({}).message(), "the broker closed the connection");
}

TEST(StatusTest, ReadsTenantsOrSaysWhyNot) {
  ASSERT_EQ(chdir(testing::TempDir().c_str()), 0);
  EXPECT_EQ(ReadReport("status", 1ms).status().message(),
            "cannot connect to status: No such file or directory");
  const auto listener = *UnixListener::Create("status", {});
  EXPECT_EQ(ReadReport("status", 1ms).status().message(), "status: the broker does not answer");
  listener->Accept();

  const std::vector<Tenant> tenants = {
      {"a", {"0000:01:00.0", "0000:02:00.0"}, 1, {2, 3, 4, 5, 6, 7}, {8, 9, 10, 11, 12, 13}},
      {"b"}};
  auto read = std::async(std::launch::async, ReadReport, "status", 120s);
  Descriptor reader = listener->Accept();
  for (; reader.get() < 0; reader = listener->Accept()) std::this_thread::sleep_for(1ms);
  SendAll(reader.get(), EncodeReport({tenants}));
  reader = Descriptor(-1);
  EXPECT_EQ(read.get().value_or(Report()).tenants, tenants);
}

// A worker's code, in this process.
class ServedTest : public testing::Test {
 protected:
  ~ServedTest() override {
    driver_->ClearFaults();
    device_.reset();
    service_.WaitUntilNoGuests();
    EXPECT_EQ(driver_->Usage(), rm::SimUsage());
  }

  void SetUp() override {
    auto [guests, brokers] = SocketPair();
    ServeGuest(std::move(brokers), service_, {Origin::kHost});
    device_ = *Connect(std::move(guests), {});
    file_ = device_->Open({});
    AllocParameters alloc = {.number = rm::NV01_ROOT_CLIENT};
    ASSERT_EQ(Call(*device_, file_, kAlloc, &alloc), 0);
    client_ = alloc.object;
  }

  std::string AskVersion() {
    std::array<std::array<char, 256>, 3> text = {};
    BuildVersion build = {256, {text[0].data(), text[1].data(), text[2].data()}};
    ControlParameters control = {client_, client_, 0x101, 0, &build, sizeof(build), 99};
    EXPECT_EQ(Call(*device_, file_, kControl, &control), 0);
    EXPECT_EQ(control.status, rm::NV_OK);
    EXPECT_EQ(control.params, &build);
    EXPECT_EQ(build.strings[2], text[2].data());
    return text[0].data();
  }

  const std::unique_ptr<rm::Simulator> driver_ = *rm::Simulator::Create();
  SharedCounters shared_;
  Service service_{
      *driver_, **rm::Abi::ForVersion(driver_->Version()), {.gpus = driver_->Gpus()}, shared_};
  std::unique_ptr<Device> device_;
  int file_ = 0;
  uint32_t client_ = 0;
};

TEST_F(ServedTest, ManyThreadsGetTheirOwnNestedBuffers) {
  std::vector<std::thread> threads;
  for (int i = 0; i < 40; ++i) {
    threads.emplace_back([&] {
      for (int call = 0; call < 25; ++call) EXPECT_EQ(AskVersion(), driver_->Version());
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(shared_.Usage().calls, 1002U);
}

TEST_F(ServedTest, CallsRunAtOnceUpToTheLimitAndTheRestWait) {
  service_.SetSettings({.limits = {.calls_in_flight = 3}});
  driver_->AddFault({rm::CallKind::kControl, 0x101, rm::SimFault::Effect::kStall, 600'000});
  std::vector<std::future<std::string>> calls;
  for (int i = 0; i < 3; ++i)
    calls.push_back(std::async(std::launch::async, [&] { return AskVersion(); }));
  driver_->AwaitStalls(3);

  auto open = std::async(std::launch::async, [&] { return device_->Open({}); });
  EXPECT_EQ(open.wait_for(100ms), std::future_status::timeout);
  service_.SetSettings({.limits = {.calls_in_flight = 4}});
  EXPECT_GT(open.get(), 0);

  driver_->ClearFaults();
  for (auto& call : calls) EXPECT_EQ(call.get(), driver_->Version());
}

}  // namespace
}  // namespace gpukit::broker
