// Prints what the native layer says where gpukit.exe under Wine cannot show it: two samples of the
// counters that the arguments name, this process's name, and the answer for a LUID that is
// nobody's.

#include <windows.h>

#include <cstdio>

#include "hal/windows/native/native_system.h"
#include "hal/windows/system.h"

int main(int argc, char** argv) {
  const auto system = gpukit::windows::MakeNativeSystem();
  std::printf("process %s\n", system->ProcessName(GetCurrentProcessId()).c_str());
  std::printf("luid %s\n", system->DescribeLuid(~0ULL).status().ToString().c_str());

  const auto query = system->OpenCounters({argv + 1, argv + argc});
  std::printf("open %s\n", query.status().ToString().c_str());
  for (int sample = 0; query.ok() && sample < 2; ++sample) {
    const auto counters = (*query)->Collect();
    std::printf("collect %s\n", counters.status().ToString().c_str());
    for (int i = 0; counters.ok() && i + 1 < argc; ++i) {
      for (const gpukit::windows::RawCounter& raw : counters->at(i)) {
        std::printf("%d %s %lld %lld\n", i, raw.instance.c_str(), raw.first_value,
                    raw.second_value);
      }
    }
  }
}
