#ifndef GPUKIT_PLATFORM_OUTPUT_ERROR_TERMINAL_H_
#define GPUKIT_PLATFORM_OUTPUT_ERROR_TERMINAL_H_

#include <optional>

namespace gpukit {

// The width of the terminal on standard error, or nullopt if it goes elsewhere.
std::optional<int> ErrorTerminalColumns();

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_OUTPUT_ERROR_TERMINAL_H_
