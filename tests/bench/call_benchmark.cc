// A control call through the engine and through the whole server, beside a bare round trip of the
// same bytes; and objects by the thousand. tools/bench reads the results.

#include <sys/socket.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <memory>
#include <thread>
#include <utility>

#include "benchmark/benchmark.h"
#include "broker/engine/engine.h"
#include "broker/engine/test_program.h"
#include "broker/wire/messages.h"
#include "broker/wire/stream.h"
#include "broker/worker/guest.h"
#include "broker/worker/service.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/sim/simulator.h"
#include "platform/unix_socket/unix_socket.h"

namespace {
std::atomic<size_t> allocations = 0;
}  // namespace

void* operator new(size_t size) {
  allocations.fetch_add(1, std::memory_order_relaxed);
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }

namespace gpukit::broker {
namespace {

void Require(bool done) {
  if (!done) std::abort();
}

// The simulator, until `instant` is set. Then calls are counted, and take no time.
class Driver : public rm::Driver {
 public:
  std::string Version() const override { return sim_->Version(); }
  std::vector<rm::GpuInfo> Gpus() const override { return sim_->Gpus(); }
  int Open(rm::Node node) override { return sim_->Open(node); }
  void Close(int file) override { sim_->Close(file); }
  int Ioctl(int file, uint32_t request, void* argument) override {
    if (!instant) return sim_->Ioctl(file, request, argument);
    calls.store(calls.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    return 0;
  }
  int Map(int /*file*/, uint64_t /*at*/, uint64_t /*size*/, rm::Pages& /*pages*/) override {
    return -1;
  }
  void Unmapped(int /*file*/, uint64_t /*at*/, uint64_t /*size*/) override {}
  int Events(int /*file*/, Descriptor& /*events*/) override { return -1; }

  const rm::Abi& abi() const { return **rm::Abi::ForVersion(Version()); }

  std::atomic<bool> instant = false;
  std::atomic<int64_t> calls = 0;

 private:
  const std::unique_ptr<rm::Simulator> sim_ = *rm::Simulator::Create({});
};

// A session at the other end of a socket. It keeps the last call's frame.
class Remote : public Session {
 public:
  explicit Remote(int socket) : socket_(socket) { Call(EncodeHello(1, {})); }

  int Open(rm::Node node) override { return ReplyIn(Call(EncodeOpen(1, node))).result; }
  int Ioctl(const Request& request) override {
    IoctlMessage ioctl = {request.file, request.request, request.pid};
    for (const Buffer& buffer : request.buffers) {
      ioctl.buffers.push_back({buffer.parent, buffer.pointer_offset, buffer.bytes});
    }
    const ReplyMessage reply = ReplyIn(Call(last_frame = EncodeIoctl(1, ioctl)));
    for (size_t i = 0; i < reply.buffers.size(); ++i) {
      std::ranges::copy(reply.buffers[i].bytes, request.buffers[i].bytes.begin());
    }
    return reply.result;
  }
  int Close(int /*file*/) override { return -1; }
  int Map(int /*file*/, uint32_t /*pid*/, uint64_t /*at*/, uint64_t /*size*/,
          Mapping& /*to*/) override {
    return -1;
  }
  int Events(int /*file*/, Descriptor& /*events*/) override { return -1; }
  int Share(int, uint64_t, std::function<bool()>) override { return -EINVAL; }
  int Adopt(uint64_t) override { return -EBADF; }

  Bytes last_frame;

 private:
  static ReplyMessage ReplyIn(Frame& frame) {
    return DecodeReply(frame.payload).value_or(ReplyMessage{-1});
  }

  Frame& Call(const Bytes& frame) {
    SendAll(socket_, frame);
    return answer_ = *ReceiveAnswer(socket_, std::nullopt);
  }

  const int socket_;
  Frame answer_;
};

std::pair<Descriptor, Descriptor> SocketPair() {
  std::array<int, 2> ends{};
  Require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Message NameCall(const Program& program) {
  return program.Control(Program::kSubdevice, rm::NV2080_CTRL_CMD_GPU_GET_NAME_STRING);
}

// Each iteration must reach `driver`, if there is one.
void Measure(benchmark::State& state, Driver* driver, const auto& call) {
  if (driver != nullptr) driver->instant = true;
  for (int i = 0; i < 1000; ++i) call();
  const size_t before = allocations;
  for ([[maybe_unused]] auto _ : state) call();
  const auto made = static_cast<double>(allocations - before);
  state.counters["allocations"] = made / static_cast<double>(state.iterations());
  if (driver == nullptr) return;
  Require(driver->calls == state.iterations() + 1000);
  driver->instant = false;
}

void RoundTrips(benchmark::State& state, Driver* driver, int socket, const Bytes& frame) {
  Bytes reply(frame.size());
  Measure(state, driver, [&] {
    Require(SendAll(socket, frame) == 0 && ReceiveAll(socket, reply.data(), reply.size()) == 0);
  });
}

void InEngine(benchmark::State& state) {
  Driver driver;
  const auto engine = Engine::Create(driver, driver.abi(), {driver.Gpus(), {}}, nullptr);
  const auto session = engine->Connect({}, Reach::kNone);
  const Program program(*session, driver.abi(), driver.Gpus()[0]);
  const Message call = NameCall(program);
  Measure(state, &driver, [&] {
    Require(session->Ioctl({program.control_file, call.request, 1, call.buffers}) == 0);
  });
}

void OverSocket(benchmark::State& state, bool forwarded) {
  Driver driver;
  SharedCounters shared{};
  Service service(driver, driver.abi(), {.gpus = driver.Gpus()}, shared);
  {
    auto [ours, theirs] = SocketPair();
    ServeGuest(std::move(theirs), service, {Origin::kHost});
    Remote remote(ours.get());
    const Program program(remote, driver.abi(), driver.Gpus()[0]);
    Message call = NameCall(program);
    Require(program.Send(call) == 0);
    if (forwarded) {
      RoundTrips(state, &driver, ours.get(), remote.last_frame);
    } else {
      const auto [near, far] = SocketPair();
      std::thread echo([socket = far.get(), frame = remote.last_frame]() mutable {
        while (ReceiveAll(socket, frame.data(), frame.size()) == 0) SendAll(socket, frame);
      });
      RoundTrips(state, nullptr, near.get(), remote.last_frame);
      shutdown(near.get(), SHUT_RDWR);
      echo.join();
    }
  }
  service.WaitUntilNoGuests();
}

// Allocates that many objects in the simulator, and frees them.
void Objects(benchmark::State& state) {
  const auto count = static_cast<uint32_t>(state.range(0));
  Driver driver;
  const auto engine =
      Engine::Create(driver, driver.abi(), {driver.Gpus(), {.objects = 2 * count}}, nullptr);
  const auto session = engine->Connect({}, Reach::kNone);
  const Program program(*session, driver.abi(), driver.Gpus()[0]);
  for ([[maybe_unused]] auto _ : state) {
    for (uint32_t handle = 1; handle <= count; ++handle)
      Require(program.Allocate(handle, 4096) == 0);
    Require(engine->Usage().objects > count);
    for (uint32_t handle = 1; handle <= count; ++handle) Require(program.Free(handle) == 0);
  }
}

BENCHMARK(InEngine)->Name("engine")->Iterations(200'000);
BENCHMARK_CAPTURE(OverSocket, bare, false)->Name("bare")->Iterations(10'000);
BENCHMARK_CAPTURE(OverSocket, forwarded, true)->Name("forwarded")->Iterations(10'000);
BENCHMARK(Objects)->Name("objects")->Arg(10'000)->Arg(100'000)->Iterations(1);

}  // namespace
}  // namespace gpukit::broker

BENCHMARK_MAIN();
