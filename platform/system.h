// The machine and the terminal that this process runs on.

#ifndef GPUKIT_PLATFORM_SYSTEM_H_
#define GPUKIT_PLATFORM_SYSTEM_H_

#include <chrono>
#include <optional>
#include <string>

namespace gpukit {

std::string HostName();

// Makes standard output take UTF-8, bare line feeds and escape sequences. Call once, first.
void PrepareConsole();

// The width of the terminal on standard output, or nullopt if it goes elsewhere.
std::optional<int> TerminalColumns();

// Whether standard output is a terminal that shows colour, and NO_COLOR does not forbid it.
bool WantsColor();

// From now on Ctrl-C, SIGTERM and SIGHUP do not end the process, but ask it to stop. Call from
// the main thread.
void CatchStopSignals();

// Waits until `duration` has passed, or returns false as soon as a stop has been asked for.
// Thread-safe.
bool SleepUnlessStopped(std::chrono::nanoseconds duration);

// Sets a variable unless it is set already. Not thread-safe: call it before any thread starts.
void SetEnvironmentDefault(const char* name, const char* value);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_SYSTEM_H_
