// IOKit, CoreFoundation and sysctlbyname, exported by the test program itself and found through
// dlsym like the real ones. A null, released, borrowed or mistyped object ends the program with a
// message, where a Mac would crash or corrupt memory.

#ifndef GPUKIT_TESTS_MONITOR_DARWIN_FAKE_IOKIT_H_
#define GPUKIT_TESTS_MONITOR_DARWIN_FAKE_IOKIT_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "hal/darwin/api.h"
#include "tests/monitor/darwin/ioreg.h"

namespace gpukit::darwin {

struct FakeMac {
  Dump registry;
  std::optional<uint64_t> memory_bytes;
  // Asked before each call that can fail, with the class of the entry that it is about, if any.
  // May block. True makes the call fail.
  std::function<bool(std::string_view function, const std::string& class_name)> fails;
  // IOReport's samples by group, each a dictionary with IOReportChannels. A channel has a name,
  // and a unit and a value, or states, each with a name and a value.
  Property io_report;
  std::map<std::string, float> smc;  // Its keys.
};

struct FakeCounts {
  int64_t created = 0;  // CoreFoundation objects and references to kernel objects.
  int64_t released = 0;

  int64_t live() const { return created - released; }
};

// All are thread-safe. An entry that the new registry lacks is terminated, as after unplugging.
void InstallFakeMac(FakeMac mac);
FakeCounts CountFakeObjects();

// To dlopen, the empty name is the program itself.
inline Libraries FakeLibraries() { return {"", "", "", ""}; }

}  // namespace gpukit::darwin

#endif  // GPUKIT_TESTS_MONITOR_DARWIN_FAKE_IOKIT_H_
