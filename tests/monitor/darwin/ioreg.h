// Reads the text that `ioreg -l` prints.

#ifndef GPUKIT_TESTS_MONITOR_DARWIN_IOREG_H_
#define GPUKIT_TESTS_MONITOR_DARWIN_IOREG_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace gpukit::darwin {

struct Property {
  enum class Type : uint8_t { kArray, kBoolean, kData, kDictionary, kNumber, kString };

  Type type = Type::kDictionary;
  int64_t number = 0;                       // Of a number or a boolean.
  std::string bytes;                        // Of a string or data.
  std::map<std::string, Property> entries;  // Of a dictionary.
  std::vector<Property> items;              // Of an array.
};

struct Node {
  uint64_t id = 0;
  std::string class_name;
  Property properties;
  std::shared_ptr<const Node> parent;
  std::string name;
  std::vector<std::shared_ptr<const Node>> clients;  // Of an accelerator.
};

struct Dump {
  std::vector<std::shared_ptr<const Node>> accelerators;
  std::vector<std::shared_ptr<const Node>> power_managers;
  bool cut = false;  // ioreg cuts lines at the terminal's width unless given -w0.
};

// Takes a whole dump or any run of its lines, in UTF-8 or in UTF-16 with a byte order mark. Of a
// line that was cut, the values before the cut are kept. Fails if no line is a property.
absl::StatusOr<Dump> ParseIoreg(std::string_view text);

}  // namespace gpukit::darwin

#endif  // GPUKIT_TESTS_MONITOR_DARWIN_IOREG_H_
