#include <windows.h>
// The rest need windows.h first.
#include <pdh.h>
#include <pdhmsg.h>

#include <utility>

#include "hal/windows/native/calls.h"
#include "hal/windows/native/wide.h"

namespace gpukit::windows::native {
namespace {

// PDH declares its functions signed and its codes unsigned.
using Code = uint32_t;

bool MeansNoInstance(Code code) {
  return code == static_cast<Code>(PDH_NO_DATA) ||
         code == static_cast<Code>(PDH_CSTATUS_NO_INSTANCE);
}

absl::StatusOr<std::vector<RawCounter>> ReadInstances(PDH_HCOUNTER counter) {
  DWORD size = 0;
  DWORD count = 0;
  std::vector<PDH_RAW_COUNTER_ITEM_W> items;  // The names lie behind the last item.
  Code code = PdhGetRawCounterArrayW(counter, &size, &count, nullptr);
  if (code == static_cast<Code>(PDH_MORE_DATA)) {
    items.resize(size / sizeof(PDH_RAW_COUNTER_ITEM_W) + 1);
    code = PdhGetRawCounterArrayW(counter, &size, &count, items.data());
  }
  std::vector<RawCounter> instances;
  if (MeansNoInstance(code)) return instances;
  if (code != ERROR_SUCCESS) return Failure("reading the GPU performance counters", code);
  for (DWORD i = 0; i < count && i < items.size(); ++i) {
    const PDH_RAW_COUNTER& raw = items[i].RawValue;
    const bool valid = raw.CStatus == PDH_CSTATUS_VALID_DATA || raw.CStatus == PDH_CSTATUS_NEW_DATA;
    if (!valid || items[i].szName == nullptr) continue;
    instances.push_back({Narrow(items[i].szName), raw.FirstValue, raw.SecondValue});
  }
  return instances;
}

class PdhQuery : public CounterQuery {
 public:
  PdhQuery() = default;
  PdhQuery(const PdhQuery&) = delete;
  PdhQuery& operator=(const PdhQuery&) = delete;

  ~PdhQuery() override {
    if (query_ != nullptr) PdhCloseQuery(query_);
  }

  absl::Status Open(std::span<const char* const> paths) {
    Code code = PdhOpenQueryW(nullptr, 0, &query_);
    for (const char* path : paths) {
      if (code != ERROR_SUCCESS) break;
      code = PdhAddEnglishCounterW(query_, Widen(path).c_str(), 0, &counters_.emplace_back());
    }
    if (code == static_cast<Code>(PDH_CSTATUS_NO_OBJECT) ||
        code == static_cast<Code>(PDH_CSTATUS_NO_COUNTER)) {
      return absl::NotFoundError("Windows has no GPU performance counters");
    }
    if (code != ERROR_SUCCESS) return Failure("opening the GPU performance counters", code);
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<std::vector<RawCounter>>> Collect() override {
    std::vector<std::vector<RawCounter>> all;
    const Code code = PdhCollectQueryData(query_);
    if (MeansNoInstance(code)) return decltype(all)(counters_.size());
    if (code != ERROR_SUCCESS) return Failure("sampling the GPU performance counters", code);
    for (const PDH_HCOUNTER counter : counters_) {
      absl::StatusOr<std::vector<RawCounter>> instances = ReadInstances(counter);
      if (!instances.ok()) return instances.status();
      all.push_back(*std::move(instances));
    }
    return all;
  }

 private:
  PDH_HQUERY query_ = nullptr;
  std::vector<PDH_HCOUNTER> counters_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<CounterQuery>> OpenCounters(std::span<const char* const> paths) {
  auto query = std::make_unique<PdhQuery>();
  if (absl::Status status = query->Open(paths); !status.ok()) return status;
  return query;
}

}  // namespace gpukit::windows::native
