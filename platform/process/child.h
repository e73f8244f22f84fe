#ifndef GPUKIT_PLATFORM_PROCESS_CHILD_H_
#define GPUKIT_PLATFORM_PROCESS_CHILD_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace gpukit {

// Runs a program, found on PATH, with this process's files and environment, and waits for it.
// Returns its exit status, which is 128 plus the number of a signal that ended it. NotFound is a
// program that does not exist.
//
// From now on, signals that ask this process to stop go to the program instead, and this process
// reaps every child. So call it once, from the main thread.
absl::StatusOr<int> RunChild(std::vector<std::string> command);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_PROCESS_CHILD_H_
