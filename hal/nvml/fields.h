#ifndef GPUKIT_HAL_NVML_FIELDS_H_
#define GPUKIT_HAL_NVML_FIELDS_H_

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "hal/nvml/api.h"

namespace gpukit::nvml {

// Values that one call reads together. Some fields have a scope, such as the number of a link.
class FieldBatch {
 public:
  using Key = std::pair<uint32_t, uint32_t>;

  struct Answer {
    nvmlReturn_t result = NVML_ERROR_NOT_SUPPORTED;
    double number = 0;
  };

  void Add(uint32_t field, uint32_t scope = 0) { wanted_.emplace_back(field, scope); }

  // Leaves out those that are `unsupported`, and adds to them.
  void Read(const Api& api, nvmlDevice_t device, std::set<Key>& unsupported);

  Answer operator()(uint32_t field, uint32_t scope = 0) const {
    const auto found = answers_.find({field, scope});
    return found == answers_.end() ? Answer() : found->second;
  }

 private:
  std::vector<Key> wanted_;
  std::map<Key, Answer> answers_;
};

}  // namespace gpukit::nvml

#endif  // GPUKIT_HAL_NVML_FIELDS_H_
