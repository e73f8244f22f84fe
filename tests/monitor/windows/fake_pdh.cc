// Stands in for pdh.dll under Wine, which has no GPU counters. It is compiled against MinGW's
// pdh.h, and follows the documented protocol of asking for the buffer's size first.

#include <windows.h>
// The rest need windows.h first.
#include <pdh.h>
#include <pdhmsg.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace {

struct Query;

struct Counter {
  const Query* query;
  std::wstring path;
};

struct Query {
  int samples = 0;
  std::deque<Counter> counters;
};

struct Instance {
  std::wstring name;
  DWORD status;
  int64_t first;
  int64_t second;
};

// Each sample brings one more process, so that the buffer must grow.
std::vector<Instance> Instances(const Counter& counter) {
  std::vector<Instance> instances;
  if (!counter.path.starts_with(L"\\GPU Engine(*)")) return instances;
  const int samples = counter.query->samples;
  const auto name = [](int pid) {
    return L"pid_" + std::to_wstring(pid) + L"_luid_0x00000000_0x0000C3CB_phys_0_eng_0_engtype_3D";
  };
  instances.push_back({name(99), static_cast<DWORD>(PDH_CSTATUS_INVALID_DATA), -1, -1});
  for (int pid = 1; pid <= samples; ++pid) {
    instances.push_back(
        {name(pid), PDH_CSTATUS_NEW_DATA, int64_t{pid} << 32, int64_t{samples} << 40});
  }
  return instances;
}

}  // namespace

#define GPUKIT_PDH_FUNCTION extern "C" __declspec(dllexport) PDH_STATUS WINAPI
#pragma clang diagnostic ignored "-Wdll-attribute-on-redeclaration"

GPUKIT_PDH_FUNCTION PdhOpenQueryW(LPCWSTR source, DWORD_PTR /*user_data*/, PDH_HQUERY* query) {
  if (source != nullptr) return PDH_FILE_NOT_FOUND;
  *query = new Query;
  return ERROR_SUCCESS;
}

GPUKIT_PDH_FUNCTION PdhCloseQuery(PDH_HQUERY query) {
  delete static_cast<Query*>(query);
  return ERROR_SUCCESS;
}

GPUKIT_PDH_FUNCTION PdhAddEnglishCounterW(PDH_HQUERY handle, LPCWSTR path, DWORD_PTR /*user_data*/,
                                          PDH_HCOUNTER* counter) {
  if (!std::wstring_view(path).starts_with(L"\\GPU ")) return PDH_CSTATUS_NO_OBJECT;
  auto* query = static_cast<Query*>(handle);
  *counter = &query->counters.emplace_back(Counter{query, path});
  return ERROR_SUCCESS;
}

GPUKIT_PDH_FUNCTION PdhCollectQueryData(PDH_HQUERY query) {
  ++static_cast<Query*>(query)->samples;
  return ERROR_SUCCESS;
}

GPUKIT_PDH_FUNCTION PdhGetRawCounterArrayW(PDH_HCOUNTER counter, LPDWORD size, LPDWORD count,
                                           PPDH_RAW_COUNTER_ITEM_W items) {
  const std::vector<Instance> instances = Instances(*static_cast<Counter*>(counter));
  if (instances.empty()) return PDH_NO_DATA;
  DWORD needed = 0;
  for (const Instance& instance : instances) {
    needed += sizeof *items + (instance.name.size() + 1) * sizeof(wchar_t);
  }
  *count = instances.size();
  if (*size == 0) {
    *size = needed;
    return PDH_MORE_DATA;
  }
  if (*size < needed || items == nullptr) std::abort();
  auto* names = reinterpret_cast<wchar_t*>(items + instances.size());
  for (const Instance& instance : instances) {
    *items++ = {names, {instance.status, {}, instance.first, instance.second, 1}};
    names = std::copy_n(instance.name.c_str(), instance.name.size() + 1, names);
  }
  return ERROR_SUCCESS;
}
