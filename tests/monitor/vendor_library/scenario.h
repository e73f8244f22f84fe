// Tells the fake of a vendor's library what to answer.
//
// A scenario is a text file with one `KEY = VALUE` a line. A value may be a list, `1 | 2 | 3`, of
// which each use takes the next; the last one stays. Besides the keys of each fake:
//
//   FUNCTION, OBJECT.FUNCTION   What that call returns, for all or for one object, such as
//                               `gpu0.zesDeviceEnumFans = 0x70010000`. `hang` blocks for 10 s and
//                               then succeeds.
//   log                         A file that gets the line `OBJECT FUNCTION` for each of the first
//                               100 such calls.

#ifndef GPUKIT_TESTS_MONITOR_VENDOR_LIBRARY_SCENARIO_H_
#define GPUKIT_TESTS_MONITOR_VENDOR_LIBRARY_SCENARIO_H_

#include <cstdint>
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace gpukit::fake {

// Ends the process if the caller breaks a rule of the real library.
void Require(bool holds, const char* rule);

// Thread-safe.
class Scenario {
 public:
  // Reads the file that the environment variable names; without one, takes `otherwise` as its text.
  Scenario(const char* variable, const char* otherwise);

  bool Has(const std::string& key) const { return values_.contains(key); }
  std::string Text(const std::string& key, const std::string& otherwise = "");
  double Real(const std::string& key, double otherwise = 0);
  uint64_t Integer(const std::string& key, uint64_t otherwise = 0);  // Also 0x..., and negative.

  // How many of PREFIX0, PREFIX1 and so on have a key below them.
  uint32_t Count(const std::string& prefix) const;

  // Logs a call on an object such as "gpu0.fan1", or on "". Returns the result that the scenario
  // gives it there or further up, else 0.
  uint32_t Enter(const std::string& object, const char* function);

 private:
  struct Values {
    std::vector<std::string> list;
    size_t next = 0;
  };

  std::map<std::string, Values> values_;
  std::mutex mutex_;
  std::FILE* log_ = nullptr;
  std::map<std::string, int> logged_;
};

}  // namespace gpukit::fake

#endif  // GPUKIT_TESTS_MONITOR_VENDOR_LIBRARY_SCENARIO_H_
