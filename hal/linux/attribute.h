// The kernel's text files, read so that a bad one costs only its own value.

#ifndef GPUKIT_HAL_LINUX_ATTRIBUTE_H_
#define GPUKIT_HAL_LINUX_ATTRIBUTE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hal/report.h"
#include "platform/file.h"

namespace gpukit {

class KeptFiles;

// The text without NUL padding, and without white space at either end.
std::string_view Clean(std::string_view text);

// The lines that are not blank, each cleaned.
std::vector<std::string_view> Lines(std::string_view text);

// What follows `prefix` on the first line that starts with it, cleaned.
std::string_view LineAfter(std::string_view text, std::string_view prefix);

// The number after `prefix` if that is all of `name`: 3 for "card3", nothing for "card3-DP-1".
std::optional<uint32_t> NumberAfter(std::string_view name, std::string_view prefix);

// One file that holds one value.
class SysfsFile {
 public:
  SysfsFile(const Directory& directory, std::string name);
  SysfsFile(KeptFiles& files, std::string name);

  // Cleaned; empty if it could not be read.
  std::string_view text() const { return file_.error == 0 ? Clean(file_.text) : ""; }
  int error() const { return file_.error; }
  bool exists() const;

  std::optional<uint64_t> Count() const;
  std::optional<uint32_t> Hex() const;

  // The whole number in it, divided by `divisor`.
  RawValue Number(double divisor = 1) const;

  // Why it holds no usable value.
  Missing Problem() const;

 private:
  std::string name_;
  FileText file_;
};

// Adds the readings of one source to a report.
class ReadingSink {
 public:
  ReadingSink(Source source, DeviceReport& report) : source_(source), report_(report) {}

  void Add(Metric metric, RawValue value, std::string channel = "") const;

  // Adds nothing if the file does not exist.
  void Add(Metric metric, const SysfsFile& attribute, double divisor = 1,
           std::string channel = "") const;

 private:
  Source source_;
  DeviceReport& report_;
};

}  // namespace gpukit

#endif  // GPUKIT_HAL_LINUX_ATTRIBUTE_H_
