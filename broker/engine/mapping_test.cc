// Memory stays charged for as long as anything reaches it, on the simulated driver.

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <tuple>

#include "broker/engine/engine.h"
#include "broker/engine/test_mapper.h"
#include "broker/engine/test_program.h"
#include "gtest/gtest.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/sim/simulator.h"

namespace gpukit::broker {
namespace {

constexpr uint64_t kBase = Mapper::kBase;
constexpr uint64_t kQuota = 16 * kMiB;
constexpr uint64_t kSpace = 64 << 10;  // What the mapper's address space costs.

class MappingTest : public testing::TestWithParam<std::tuple<std::string_view, Reach>> {
 protected:
  MappingTest()
      : sim_(*rm::Simulator::Create({.driver_version = std::string(abi_.version())})),
        engine_(Engine::Create(
            *sim_, abi_, {sim_->Gpus(), {.memory_bytes = kQuota + kSpace, .pinned_bytes = kQuota}},
            nullptr)),
        session_(engine_->Connect({}, std::get<Reach>(GetParam()))),
        program_(*session_, abi_, sim_->Gpus()[0]),
        mapper_(program_, sim_->Gpus()[0]) {}

  void TearDown() override {
    mapper_.mappings.clear();
    session_.reset();
    const TenantUsage usage = engine_->Usage();
    EXPECT_EQ(usage, (TenantUsage{.calls = usage.calls, .refusals = usage.refusals}));
    EXPECT_EQ(sim_->Usage(), rm::SimUsage{});
  }

  static bool IsVm() { return std::get<Reach>(GetParam()) == Reach::kWindow; }

  TenantUsage Usage() const {
    engine_->Sweep();
    TenantUsage usage = engine_->Usage();
    usage.memory_bytes -= kSpace;
    return usage;
  }

  int64_t Range(uint32_t call, uint64_t base, uint64_t length) const {
    return mapper_.Uvm(call, {{"base", base}, {"requestedBase", base}, {"length", length}});
  }

  const rm::Abi& abi_ = **rm::Abi::ForVersion(std::get<std::string_view>(GetParam()));
  const std::unique_ptr<rm::Simulator> sim_;
  const std::unique_ptr<Engine> engine_;
  std::unique_ptr<Session> session_;
  const Program program_;
  Mapper mapper_;
};

TEST_P(MappingTest, AMappingKeepsFreedMemoryCharged) {
  ASSERT_EQ(program_.Allocate(1, kQuota), 0);
  ASSERT_EQ(mapper_.Map(0, 1, kQuota, true), 0);
  Mapping& mapping = mapper_.mappings[0];
  void* const view = mmap(nullptr, kQuota, PROT_READ, MAP_SHARED, mapping.descriptor.get(), 0);
  ASSERT_NE(view, MAP_FAILED);
  mapping.descriptor = Descriptor(-1);
  ASSERT_EQ(program_.Free(1), 0);
  EXPECT_EQ(program_.Allocate(2, kMiB), rm::NV_ERR_NO_MEMORY);

  munmap(view, kQuota);
  EXPECT_EQ(mapping.hold != nullptr, IsVm());
  mapping.hold.reset();
  EXPECT_EQ(program_.Allocate(2, kQuota), 0);
}

TEST_P(MappingTest, OnlyTheGuestsAddressUnmaps) {
  ASSERT_EQ(program_.Allocate(1, kMiB, false), 0);
  const uint64_t objects = Usage().objects;
  ASSERT_EQ(mapper_.Map(0, 1, kMiB, false), 0);
  EXPECT_EQ(mapper_.mappings[0].caching, Caching::kWriteBack);
  EXPECT_EQ(mapper_.Unmap(1, mapper_.last_address + kPageBytes), rm::NV_ERR_OBJECT_NOT_FOUND);

  Message move = Message::Escape(abi_, rm::NV_ESC_RM_UPDATE_DEVICE_MAPPING_INFO);
  move.argument().Set("hClient", program_.client);
  move.argument().Set("hMemory", 1);
  move.argument().Set("pOldCpuAddress", mapper_.last_address);
  move.argument().Set("pNewCpuAddress", kGuestPointer);
  ASSERT_EQ(program_.Send(move), 0);
  EXPECT_EQ(mapper_.Unmap(1, mapper_.last_address), rm::NV_ERR_OBJECT_NOT_FOUND);
  EXPECT_EQ(mapper_.Unmap(1, kGuestPointer), 0);
  mapper_.mappings.clear();
  EXPECT_EQ(Usage().objects, objects);
}

TEST_P(MappingTest, WhatIsNotArmedOrNotMemoryIsNotMapped) {
  Mapping mapping;
  EXPECT_EQ(session_->Map(program_.gpu_file, 1, 0, kPageBytes, mapping), -EINVAL);
  EXPECT_EQ(session_->Map(99, 1, 0, kPageBytes, mapping), -EBADF);
  EXPECT_EQ(mapper_.MapUvm(0, UINT64_MAX - kPageBytes + 1, 2 * kPageBytes), -EINVAL);
  EXPECT_EQ(mapper_.Map(0, Program::kSubdevice, kPageBytes, true), rm::NV_ERR_NOT_SUPPORTED);
  Descriptor events(-1);
  EXPECT_EQ(session_->Events(program_.control_file, events), -EINVAL);
}

TEST_P(MappingTest, TheDriversSharedDataIsBlankForTheCpuAndOutOfTheGpusReach) {
  constexpr uint32_t kSharedData = 0xde;
  ASSERT_EQ(program_.Make(Program::kSubdevice, 1, kSharedData), 0);
  ASSERT_EQ(program_.Make(Program::kDevice, 2, rm::NV01_MEMORY_VIRTUAL), 0);

  // Two mappings of the driver's own pages would see each other's writes.
  for (const int slot : {0, 1}) {
    ASSERT_EQ(mapper_.Map(slot, 1, kPageBytes, false), 0);
    const int file = mapper_.mappings[slot].descriptor.get();
    char byte = 'x';
    ASSERT_EQ(pread(file, &byte, 1, 0), 1);
    EXPECT_EQ(byte, 0);
    ASSERT_EQ(pwrite(file, "y", 1, 0), 1);
    EXPECT_NE(ftruncate(file, 0), 0);
  }
  EXPECT_EQ(mapper_.Unmap(1, mapper_.last_address), 0);

  ASSERT_EQ(Range(rm::UVM_CREATE_EXTERNAL_RANGE, kBase, kPageBytes), 0);
  EXPECT_EQ(mapper_.MapExternal(1, kBase, kPageBytes), rm::NV_ERR_NOT_SUPPORTED);
  Message dma = Message::Escape(abi_, rm::NV_ESC_RM_MAP_MEMORY_DMA);
  dma.argument().Set("hClient", program_.client);
  dma.argument().Set("hDevice", Program::kDevice);
  dma.argument().Set("hMemory", 1);
  dma.argument().Set("hDma", 2);
  dma.argument().Set("length", kPageBytes);
  EXPECT_EQ(program_.Send(dma), rm::NV_ERR_NOT_SUPPORTED);
}

TEST_P(MappingTest, UvmKeepsMemoryChargedUntilItsLastPieceIsUnmapped) {
  ASSERT_EQ(program_.Allocate(1, 6 * kMiB), 0);
  EXPECT_EQ(mapper_.MapExternal(1, kBase, 6 * kMiB), rm::NV_ERR_INVALID_ADDRESS);
  ASSERT_EQ(Range(rm::UVM_CREATE_EXTERNAL_RANGE, kBase, 8 * kMiB), 0);
  ASSERT_EQ(mapper_.MapExternal(1, kBase, 6 * kMiB), 0);
  ASSERT_EQ(program_.Free(1), 0);
  for (const uint64_t piece : {1, 0, 2}) {
    EXPECT_EQ(Usage().memory_bytes, 6 * kMiB);
    ASSERT_EQ(Range(rm::UVM_UNMAP_EXTERNAL, kBase + piece * 2 * kMiB, 2 * kMiB), 0);
  }
  EXPECT_EQ(Usage().memory_bytes, 0);
  EXPECT_EQ(sim_->Usage().video_bytes, 0);
}

TEST_P(MappingTest, APinAsksForPagesAndKeepsThemWhileTheGpuReachesThem) {
  Message ask = mapper_.PinCall(1, kBase, 2 * kMiB - 1);
  ASSERT_EQ(program_.Send(ask), 0);
  const PageRange wanted = ask.outcome.wants.value_or(PageRange{});
  EXPECT_EQ(std::tuple(wanted.address, wanted.length, wanted.writable),
            std::tuple(kBase, 2 * kMiB, true));
  EXPECT_EQ(Usage().pinned_bytes, 0);

  ask.pages = std::make_shared<HeapPages>(kPageBytes);
  EXPECT_EQ(program_.Send(ask), rm::NV_ERR_INVALID_ADDRESS);
  Message huge = mapper_.PinCall(1, kBase, 2 * kQuota);
  EXPECT_EQ(program_.Send(huge), rm::NV_ERR_NO_MEMORY);
  EXPECT_FALSE(huge.outcome.wants);

  auto pages = std::make_shared<HeapPages>(2 * kMiB);
  const std::weak_ptr<HeapPages> alive = pages;
  ASSERT_EQ(mapper_.Pin(1, std::move(pages)), 0);
  ASSERT_EQ(Range(rm::UVM_CREATE_EXTERNAL_RANGE, kBase, 2 * kMiB), 0);
  ASSERT_EQ(mapper_.MapExternal(1, kBase, 2 * kMiB), 0);
  ASSERT_EQ(program_.Free(1), 0);
  EXPECT_FALSE(alive.expired());
  EXPECT_EQ(Usage().pinned_bytes, 2 * kMiB);
  ASSERT_EQ(Range(rm::UVM_FREE, kBase, 2 * kMiB), 0);
  EXPECT_TRUE(alive.expired());
  EXPECT_EQ(Usage().pinned_bytes, 0);
}

TEST_P(MappingTest, ManagedMemoryIsChargedUntilItIsUnmapped) {
  ASSERT_EQ(mapper_.MapUvm(0, kBase, kQuota), 0);
  EXPECT_EQ(IsVm() ? Usage().pinned_bytes : Usage().memory_bytes, kQuota);
  EXPECT_EQ(mapper_.MapUvm(1, kBase + kQuota, kPageBytes), -ENOMEM);
  EXPECT_EQ(Range(rm::UVM_SET_PREFERRED_LOCATION, kBase, kMiB), 0);
  EXPECT_NE(Range(rm::UVM_FREE, kBase, kQuota), 0);
  mapper_.mappings.clear();
  EXPECT_EQ(Usage().pinned_bytes + Usage().memory_bytes, 0);
  EXPECT_EQ(Range(rm::UVM_CREATE_EXTERNAL_RANGE, kBase, kQuota), 0);
}

TEST_P(MappingTest, ASemaphorePoolIsChargedOnce) {
  ASSERT_EQ(Range(rm::UVM_ALLOC_SEMAPHORE_POOL, kBase, 2 * kMiB), 0);
  ASSERT_EQ(mapper_.MapUvm(0, kBase, 2 * kMiB), 0);
  EXPECT_EQ(mapper_.mappings[0].offset, IsVm() ? 0 : kBase);
  EXPECT_EQ(Usage().pinned_bytes + Usage().memory_bytes, 2 * kMiB);
  mapper_.mappings.clear();
  ASSERT_EQ(Range(rm::UVM_FREE, kBase, 2 * kMiB), 0);
  EXPECT_EQ(Usage().pinned_bytes, 0);
}

TEST_P(MappingTest, WhateverHappensTheDriverHoldsNoMoreThanIsCharged) {
  std::mt19937 random(7);
  uint64_t most = 0;
  for (int step = 0; step < 1500; ++step) {
    mapper_.StepAtRandom([&](uint32_t bound) { return static_cast<uint32_t>(random() % bound); });
    const TenantUsage usage = engine_->Usage();
    const rm::SimUsage held = sim_->Usage();
    ASSERT_LE(held.video_bytes, usage.memory_bytes) << step;
    ASSERT_LE(held.system_bytes, usage.pinned_bytes) << step;
    ASSERT_LE(std::max(usage.memory_bytes, usage.pinned_bytes), kQuota) << step;
    most = std::max(most, held.video_bytes);
  }
  EXPECT_GE(most, kQuota / 2);
}

INSTANTIATE_TEST_SUITE_P(Guests, MappingTest,
                         testing::Combine(testing::ValuesIn(rm::Abi::DistinctVersions()),
                                          testing::Values(Reach::kDescriptors, Reach::kWindow)));

}  // namespace
}  // namespace gpukit::broker
