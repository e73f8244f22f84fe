#include <cerrno>
#include <cstdint>

#include "broker/wire/protocol.h"
#include "gtest/gtest.h"
#include "tests/fuzz/module/harness.h"

namespace {

int CallWithDescriptors(uint32_t count) {
  constexpr uint16_t kMemorySize = 60'000;
  struct [[gnu::packed]] {
    module_input input;
    gpukit_welcome welcome;
    gpukit_call call;
    gpukit_field field;
    uint8_t memory[kMemorySize];
  } all = {{.request = 1,
            .welcome_size = sizeof(gpukit_welcome) + sizeof(gpukit_call) + sizeof(gpukit_field),
            .memory_size = kMemorySize,
            .node = GPUKIT_NODE_UVM},
           {.call_count = 1, .field_count = 1},
           {.kind = GPUKIT_CALL_UVM, .number = 1, .size = kMemorySize, .field_count = 1},
           {.kind = GPUKIT_FIELD_DESCRIPTOR,
            .size = 4,
            .count = count,
            .stride = 4,
            .when_offset = GPUKIT_NO_OFFSET,
            .length_offset = GPUKIT_NO_OFFSET}};
  return module_call(reinterpret_cast<const uint8_t*>(&all), sizeof(all));
}

TEST(Module, TakesAtMost4096DescriptorsInACall) {
  EXPECT_EQ(CallWithDescriptors(4096), 0);
  EXPECT_EQ(CallWithDescriptors(4097), -E2BIG);
  EXPECT_EQ(CallWithDescriptors(15'000), -E2BIG);
}

}  // namespace
