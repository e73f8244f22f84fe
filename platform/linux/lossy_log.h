// For a server that must go on when nobody reads its log.

#ifndef GPUKIT_PLATFORM_LINUX_LOSSY_LOG_H_
#define GPUKIT_PLATFORM_LINUX_LOSSY_LOG_H_

namespace gpukit {

// From now on Log drops a line for which standard error has no room, and later says how many.
// Call it while the process has one thread.
void MakeLogLossy();

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_LINUX_LOSSY_LOG_H_
