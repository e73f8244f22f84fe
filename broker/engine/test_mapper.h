// A program that maps and pins memory, and holds what it is given as a guest would.

#ifndef GPUKIT_BROKER_ENGINE_TEST_MAPPER_H_
#define GPUKIT_BROKER_ENGINE_TEST_MAPPER_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string_view>
#include <utility>

#include "broker/engine/engine.h"
#include "broker/engine/test_program.h"

namespace gpukit::broker {

// Calls return as Message::Send does.
class Mapper {
 public:
  using Fields = std::initializer_list<std::pair<std::string_view, uint64_t>>;

  static constexpr uint64_t kBase = 0x7f00'0000'0000;

  // Opens UVM, with the GPU's address space. Aborts if a step fails.
  Mapper(const Program& program, const rm::GpuInfo& gpu);

  // Each UUID is the GPU's. A field that this version lacks is left out.
  int64_t Uvm(uint32_t number, Fields fields) const;
  int64_t MapExternal(uint32_t memory, uint64_t base, uint64_t length) const;

  // Arms a new file, maps it into `mappings[slot]`, and closes it.
  int64_t Map(int slot, uint32_t memory, uint64_t length, bool video);
  int MapUvm(int slot, uint64_t base, uint64_t length);
  int64_t Unmap(uint32_t memory, uint64_t address) const;

  Message PinCall(uint32_t handle, uint64_t address, uint64_t length) const;
  int64_t Pin(uint32_t handle, std::shared_ptr<const GuestPages> pages) const;

  // One step, among few handles and addresses so that they meet.
  void StepAtRandom(const std::function<uint32_t(uint32_t)>& next);

  const Program& program;
  const rm::GpuInfo gpu;
  const int uvm_file;
  std::map<int, Mapping> mappings;
  uint64_t last_address = 0;  // From RM_MAP_MEMORY.
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_TEST_MAPPER_H_
