#ifndef GPUKIT_PLATFORM_ENVIRONMENT_ENVIRONMENT_H_
#define GPUKIT_PLATFORM_ENVIRONMENT_ENVIRONMENT_H_

namespace gpukit {

// Sets a variable unless it is set already. Not thread-safe: call it before any thread starts.
void SetEnvironmentDefault(const char* name, const char* value);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_ENVIRONMENT_ENVIRONMENT_H_
