// NV2080_CTRL_THERMAL_SYSTEM_EXECUTE_V2_PARAMS of ctrl2080thermal.h, 575 to 595. Older drivers take
// the same bytes under the control's _PHYSICAL number, but their headers do not describe them, so
// the ABI table cannot.

#ifndef GPUKIT_HAL_RM_CONSTANTS_THERMAL_H_
#define GPUKIT_HAL_RM_CONSTANTS_THERMAL_H_

#include <array>
#include <cstdint>

namespace gpukit::rm::thermal {

// The comments give the operands, inputs before the arrow.
inline constexpr uint32_t kTargetsAvailable = 0x100;  // -> count
inline constexpr uint32_t kTargetType = 0x101;        // target -> type
inline constexpr uint32_t kSensorsAvailable = 0x500;  // -> count
inline constexpr uint32_t kSensorTarget = 0x520;      // sensor -> target
inline constexpr uint32_t kSensorReading = 0x1500;    // sensor -> degrees Celsius, signed

inline constexpr uint32_t kTargetGpu = 1;
inline constexpr uint32_t kTargetMemory = 2;
inline constexpr uint32_t kIgnoreFailures = 1;

struct Instruction {
  uint32_t result = 0;
  uint32_t executed = 0;
  uint32_t opcode = 0;
  std::array<uint32_t, 8> operands = {};
};

struct Program {
  uint32_t api_version = 1;
  uint32_t api_revision = 0;
  uint32_t instruction_size = sizeof(Instruction);
  uint32_t flags = 0;
  uint32_t successful = 0;
  uint32_t count = 0;
  std::array<Instruction, 32> instructions = {};
};
static_assert(sizeof(Program) == 1432);

}  // namespace gpukit::rm::thermal

#endif  // GPUKIT_HAL_RM_CONSTANTS_THERMAL_H_
