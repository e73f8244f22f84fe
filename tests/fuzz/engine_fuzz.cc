// The input chooses the calls of two tenants on one simulator, the driver's failures, and which
// calls happen in the middle of others. After each, the tenants' books must agree with the
// driver's.

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "broker/engine/engine.h"
#include "broker/engine/test_driver.h"
#include "broker/engine/test_mapper.h"
#include "broker/engine/test_program.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/sim/simulator.h"

namespace gpukit::broker {
namespace {

constexpr TenantLimits kLimits{
    .memory_bytes = 64 * kMiB, .pinned_bytes = 32 * kMiB, .objects = 24, .descriptors = 8};

void Check(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", what);
  std::abort();
}

class Input {
 public:
  explicit Input(std::span<const uint8_t> bytes) : bytes_(bytes) {}
  bool empty() const { return bytes_.empty(); }

  uint32_t Below(uint32_t bound) {
    uint32_t value = 0;
    for (uint32_t rest = bound - 1; rest != 0 && !empty(); rest >>= 8) {
      value = value << 8 | bytes_.front();
      bytes_ = bytes_.subspan(1);
    }
    return value % bound;
  }

 private:
  std::span<const uint8_t> bytes_;
};

class RacingDriver : public ForwardingDriver {
 public:
  using ForwardingDriver::ForwardingDriver;

  int Ioctl(int file, uint32_t request, void* argument) override {
    if (std::exchange(fail, false)) return -EIO;
    const uint32_t first = std::exchange(before, 0);
    const uint32_t last = std::exchange(after, 0);
    for (uint32_t i = 0; i < first; ++i) call();
    const int result = ForwardingDriver::Ioctl(file, request, argument);
    for (uint32_t i = 0; i < last; ++i) call();
    return result;
  }

  std::function<void()> call;
  bool fail = false;  // These are for the next call only.
  uint32_t before = 0;
  uint32_t after = 0;
};

struct Party {
  std::unique_ptr<Engine> engine;
  std::unique_ptr<Session> session;
  std::optional<Program> program;
  Reach reach = Reach::kNone;
  std::optional<Mapper> mapper;  // Unless pages cannot reach it.

  void Restart(const rm::Abi& abi, const rm::GpuInfo& gpu) {
    mapper.reset();
    session.reset();
    const TenantUsage usage = engine->Usage();
    Check(usage == TenantUsage{.calls = usage.calls, .refusals = usage.refusals},
          "a tenant that has gone holds nothing");
    session = engine->Connect({}, reach);
    program.emplace(*session, abi, gpu);
    if (reach != Reach::kNone) mapper.emplace(*program, gpu);
  }
};

void Audit(const rm::Simulator& sim, std::span<const Party> parties) {
  TenantUsage sum;
  for (const Party& party : parties) {
    const TenantUsage usage = party.engine->Usage();
    Check(usage.memory_bytes <= kLimits.memory_bytes &&
              usage.pinned_bytes <= kLimits.pinned_bytes && usage.objects <= kLimits.objects &&
              usage.descriptors <= kLimits.descriptors,
          "a tenant stays within its limits");
    sum.memory_bytes += usage.memory_bytes;
    sum.pinned_bytes += usage.pinned_bytes;
    sum.objects += usage.objects;
    sum.descriptors += usage.descriptors;
  }
  const rm::SimUsage held = sim.Usage();
  Check(held.video_bytes <= sum.memory_bytes, "all video memory is charged");
  Check(held.system_bytes <= sum.pinned_bytes, "all system memory is charged");
  // Mappings count as objects too, and a VM's stand-ins have files of their own.
  if (parties[0].reach != Reach::kNone) return;
  Check(held.clients + held.objects == sum.objects, "the trees are the driver's");
  Check(held.files == sum.descriptors, "the files are the driver's");
}

void Play(Input input) {
  static const std::vector<std::string_view> versions = rm::Abi::DistinctVersions();
  const rm::Abi& abi =
      **rm::Abi::ForVersion(versions[input.Below(static_cast<uint32_t>(versions.size()))]);
  const std::unique_ptr<rm::Simulator> sim =
      *rm::Simulator::Create({.driver_version = std::string(abi.version()),
                              .gpus = {rm::SimGpu::Default(0), rm::SimGpu::Default(1)}});
  sim->AddProcess(1, {4242, kGiB, true});
  const rm::GpuInfo gpu = sim->Gpus()[1];
  RacingDriver driver(*sim);
  const auto next = [&](uint32_t bound) { return input.Below(bound); };
  {
    Party parties[2];
    const auto reach = static_cast<Reach>(next(3));
    for (Party& party : parties) {
      party.reach = reach;
      party.engine = Engine::Create(driver, abi, {{gpu}, kLimits}, nullptr);
      party.Restart(abi, gpu);
    }
    while (!input.empty()) {
      const uint32_t step = next(256);
      Party& party = parties[step >> 7];
      const TenantUsage other = parties[1 - (step >> 7)].engine->Usage();
      driver.call = [&] { CallAtRandom(*party.program, next); };
      if (step % 64 == 63) {
        party.Restart(abi, gpu);
      } else if (party.mapper && step % 2 == 0) {
        party.mapper->StepAtRandom(next);
      } else {
        driver.fail = step % 64 == 62;
        if (step % 8 == 5) {
          driver.before = next(4);
          driver.after = next(4);
        }
        driver.call();
        driver.fail = false;
        driver.before = driver.after = 0;
      }
      Check(parties[1 - (step >> 7)].engine->Usage() == other, "the other tenant is untouched");
      Audit(*sim, parties);
    }
  }
  Check(sim->Usage() == rm::SimUsage{}, "the driver holds nothing in the end");
}

}  // namespace
}  // namespace gpukit::broker

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gpukit::broker::Play(gpukit::broker::Input({data, size}));
  return 0;
}
