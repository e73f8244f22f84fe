// A fake of NVML.
//
// GPUKIT_FAKE_NVML names a scenario file (tests/monitor/vendor_library/scenario.h has its syntax,
// and how to make a call fail or hang). Values are in NVML's units, and a call whose key is absent
// is not supported. Objects are numbered from 0:
//
//   driver_version
//   gpuN.pci .pci_id .name .uuid
//   gpuN.util .memory_util .encoder .decoder .total .reserved .used .free
//   gpuN.temperature .memory_temperature .power .power_limit .energy
//   gpuN.clockT .max_clockT .eccT       T is NVML's number for the clock or the kind of error.
//   gpuN.throttle .pcie_generation .pcie_width
//   gpuN.fanK.percent .rpm
//   gpuN.xid                            A list, in which 0 is a wait that times out.
//   gpuN.mig = 1, gpuN.migK.*           An instance has the keys of a GPU.
//   gpuN.computeK.pid .memory           Also graphicsK and mpsK.
//   gpuN.record_size                    Of the process records, for drivers that get it wrong.
//   gpuN.sampleK.pid .sm .encoder .decoder .age_ms
//   gpuN.max_pcie_width .pcie_trafficT .rows_pending .rows_failed
//   gpuN.fieldID, gpuN.fieldID_SCOPE    For nvmlDeviceGetFieldValues.
//   gpuN.has_fields = 1                 It answers for power, energy and ECC too.
//   gpuN.gpm = 1, gpuN.gpmID            Also gpuN.giK.gpmID, where gpuN.migJ.gi = K.
//   gpuN.fault                          A file. While it exists, the GPU's calls return its number.
//   fault                               The same for all calls, and on until the next shutdown.
//   start_ms, call_ms                   How long they take. All calls share one lock.
//   process.PID                         Its path.
//
// It aborts on a second start, a call before the start, a foreign or outdated handle, a wait that
// could block, more event sets than GPUs, and a shutdown that leaks one.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <tuple>
#include <utility>

#include "hal/nvml/abi.h"
#include "platform/clock.h"
#include "tests/monitor/vendor_library/scenario.h"

namespace gpukit::nvml {

struct nvmlDevice_st {
  std::string path;  // Of its keys, such as "gpu0.mig1".
  auto operator<=>(const nvmlDevice_st&) const = default;
};

struct nvmlEventSet_st {
  nvmlDevice_t device = nullptr;
};

struct nvmlGpmSample_st {
  std::string path;
  int64_t taken_ns = 0;
};

namespace {

using fake::Require;

struct Library {
  fake::Scenario scenario{"GPUKIT_FAKE_NVML", ""};
  std::atomic<bool> started = false;
  std::mutex mutex;
  std::set<nvmlDevice_st> devices;
  std::set<const void*> handles;
  std::set<nvmlEventSet_t> sets;
  std::set<nvmlGpmSample_t> samples;
  std::mutex driver;
  std::atomic<nvmlReturn_t> fault = NVML_SUCCESS;
};

Library& library() {
  static Library* const instance = new Library;
  return *instance;
}

fake::Scenario& scenario() { return library().scenario; }

void Take(const char* key) {
  if (!scenario().Has(key)) return;
  const std::lock_guard lock(library().driver);
  std::this_thread::sleep_for(std::chrono::milliseconds(scenario().Integer(key)));
}

nvmlReturn_t Fault(const std::string& key) {
  nvmlReturn_t code = NVML_SUCCESS;
  if (scenario().Has(key)) std::ifstream(scenario().Text(key)) >> code;
  return code;
}

nvmlReturn_t Enter(const std::string& object, const char* function) {
  Require(library().started, "nvmlInit_v2 must come first");
  Take("call_ms");
  const nvmlReturn_t result = scenario().Enter(object, function);
  if (const nvmlReturn_t code = Fault("fault")) library().fault = code;
  if (library().fault != NVML_SUCCESS) return library().fault;
  const nvmlReturn_t own = Fault(object.substr(0, object.find('.')) + ".fault");
  return own != NVML_SUCCESS ? own : result;
}

std::string FieldKey(const std::string& gpu, const nvmlFieldValue_t& field) {
  constexpr std::pair<uint32_t, const char*> kAlsoFunctions[] = {
      {NVML_FI_DEV_POWER_AVERAGE, ".power"},
      {NVML_FI_DEV_POWER_CURRENT_LIMIT, ".power_limit"},
      {NVML_FI_DEV_TOTAL_ENERGY_CONSUMPTION, ".energy"},
      {NVML_FI_DEV_ECC_SBE_VOL_TOTAL, ".ecc0"},
      {NVML_FI_DEV_ECC_DBE_VOL_TOTAL, ".ecc1"}};
  if (field.fieldId == NVML_FI_DEV_MEMORY_TEMP) return gpu + ".memory_temperature";
  for (const auto& [id, key] : kAlsoFunctions) {
    if (id == field.fieldId && scenario().Has(gpu + ".has_fields")) return gpu + key;
  }
  const std::string key = gpu + ".field" + std::to_string(field.fieldId);
  return scenario().Has(key) ? key : key + "_" + std::to_string(field.scopeId);
}

const std::string& Path(nvmlDevice_t device) {
  const std::lock_guard lock(library().mutex);
  Require(library().handles.contains(device), "a handle must come from the library");
  return device->path;
}

nvmlReturn_t Open(const char* function, const std::string& path, nvmlDevice_t* device) {
  if (const nvmlReturn_t result = Enter(path, function)) return result;
  const std::lock_guard lock(library().mutex);
  *device = const_cast<nvmlDevice_t>(&*library().devices.insert({path}).first);
  library().handles.insert(*device);
  return NVML_SUCCESS;
}

// A call that fails still writes its answer, which the caller must not believe.
template <typename Number>
nvmlReturn_t Get(const char* function, nvmlDevice_t device, const std::string& key, Number* out) {
  const nvmlReturn_t result = Enter(Path(device), function);
  *out = static_cast<Number>(scenario().Integer(Path(device) + "." + key, 77));
  if (result != NVML_SUCCESS) return result;
  return scenario().Has(Path(device) + "." + key) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

uint64_t Number(nvmlDevice_t device, const char* key) {
  return scenario().Integer(Path(device) + "." + key);
}

nvmlReturn_t GetText(const char* function, const std::string& object, const std::string& key,
                     char* out, uint32_t room) {
  if (const nvmlReturn_t result = Enter(object, function)) return result;
  const std::string text = scenario().Text(object.empty() ? key : object + "." + key);
  if (text.empty()) return NVML_ERROR_NOT_SUPPORTED;
  if (text.size() >= room) return NVML_ERROR_INSUFFICIENT_SIZE;
  std::memcpy(out, text.c_str(), text.size() + 1);
  return NVML_SUCCESS;
}

nvmlReturn_t ListProcesses(const char* function, nvmlDevice_t device, const char* kind,
                           size_t record_size, uint32_t* count, void* out) {
  if (const nvmlReturn_t result = Enter(Path(device), function)) return result;
  const std::string prefix = Path(device) + "." + kind;
  const uint32_t room = std::exchange(*count, scenario().Count(prefix));
  if (*count > room) return NVML_ERROR_INSUFFICIENT_SIZE;
  record_size = scenario().Integer(Path(device) + ".record_size", record_size);
  for (uint32_t i = 0; i < *count; ++i) {
    const std::string process = prefix + std::to_string(i);
    const nvmlProcessInfo_v1_t record = {
        static_cast<uint32_t>(scenario().Integer(process + ".pid")),
        scenario().Integer(process + ".memory", NVML_VALUE_NOT_AVAILABLE)};
    char* place = static_cast<char*>(out) + i * record_size;
    std::memset(place, 0xff, record_size);
    std::memcpy(place, &record, sizeof(record));
  }
  return NVML_SUCCESS;
}

nvmlReturn_t GetFan(const char* function, nvmlDevice_t device, uint32_t fan, const char* key,
                    uint32_t* out) {
  return Get(function, device, "fan" + std::to_string(fan) + "." + key, out);
}

}  // namespace

#define GPUKIT_NVML extern "C" GPUKIT_EXPORT nvmlReturn_t

GPUKIT_NVML nvmlInit_v2() {
  Take("start_ms");
  nvmlReturn_t result = scenario().Enter("", __func__);
  if (result == NVML_SUCCESS) result = Fault("fault");
  if (result == NVML_SUCCESS) Require(!library().started.exchange(true), "NVML is started once");
  return result;
}

GPUKIT_NVML nvmlShutdown() {
  Enter("", __func__);
  const std::lock_guard lock(library().mutex);
  Require(library().sets.empty() && library().samples.empty(), "all is freed before a shutdown");
  library().handles.clear();
  library().fault = NVML_SUCCESS;
  library().started = false;
  return NVML_SUCCESS;
}

GPUKIT_NVML nvmlSystemGetDriverVersion(char* out, uint32_t room) {
  return GetText(__func__, "", "driver_version", out, room);
}

GPUKIT_NVML nvmlSystemGetProcessName(uint32_t pid, char* out, uint32_t room) {
  return GetText(__func__, "", "process." + std::to_string(pid), out, room);
}

GPUKIT_NVML nvmlDeviceGetCount_v2(uint32_t* count) {
  *count = scenario().Count("gpu");
  return Enter("", __func__);
}

GPUKIT_NVML nvmlDeviceGetHandleByIndex_v2(uint32_t index, nvmlDevice_t* device) {
  if (index >= scenario().Count("gpu")) return NVML_ERROR_INVALID_ARGUMENT;
  return Open(__func__, "gpu" + std::to_string(index), device);
}

GPUKIT_NVML nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, nvmlDevice_t* device) {
  const auto parse = [](const std::string& text) {
    uint32_t part[4] = {};
    std::sscanf(text.c_str(), "%x:%x:%x.%x", &part[0], &part[1], &part[2], &part[3]);
    return std::tuple(part[0], part[1], part[2], part[3]);
  };
  for (uint32_t i = 0; i < scenario().Count("gpu"); ++i) {
    const std::string gpu = "gpu" + std::to_string(i);
    if (parse(scenario().Text(gpu + ".pci")) == parse(bus_id)) return Open(__func__, gpu, device);
  }
  Enter("", __func__);
  return NVML_ERROR_NOT_FOUND;
}

GPUKIT_NVML nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t* pci) {
  pci->pciDeviceId = Number(device, "pci_id");
  return GetText(__func__, Path(device), "pci", pci->busId, sizeof(pci->busId));
}

GPUKIT_NVML nvmlDeviceGetName(nvmlDevice_t device, char* out, uint32_t room) {
  return GetText(__func__, Path(device), "name", out, room);
}

GPUKIT_NVML nvmlDeviceGetUUID(nvmlDevice_t device, char* out, uint32_t room) {
  return GetText(__func__, Path(device), "uuid", out, room);
}

#define GPUKIT_GETTER(function, Type, key) \
  GPUKIT_NVML function(nvmlDevice_t device, Type* out) { return Get(__func__, device, key, out); }

GPUKIT_GETTER(nvmlDeviceGetPowerUsage, uint32_t, "power")
GPUKIT_GETTER(nvmlDeviceGetEnforcedPowerLimit, uint32_t, "power_limit")
GPUKIT_GETTER(nvmlDeviceGetTotalEnergyConsumption, uint64_t, "energy")
GPUKIT_GETTER(nvmlDeviceGetCurrentClocksEventReasons, uint64_t, "throttle")
GPUKIT_GETTER(nvmlDeviceGetCurrentClocksThrottleReasons, uint64_t, "throttle")
GPUKIT_GETTER(nvmlDeviceGetFanSpeed, uint32_t, "fan0.percent")
GPUKIT_GETTER(nvmlDeviceGetCurrPcieLinkGeneration, uint32_t, "pcie_generation")
GPUKIT_GETTER(nvmlDeviceGetCurrPcieLinkWidth, uint32_t, "pcie_width")
GPUKIT_GETTER(nvmlDeviceGetMaxPcieLinkWidth, uint32_t, "max_pcie_width")
GPUKIT_GETTER(nvmlDeviceGetGpuInstanceId, uint32_t, "gi")

GPUKIT_NVML nvmlDeviceGetPcieThroughput(nvmlDevice_t device, uint32_t counter, uint32_t* out) {
  return Get(__func__, device, "pcie_traffic" + std::to_string(counter), out);
}

GPUKIT_NVML nvmlDeviceGetRemappedRows(nvmlDevice_t device, uint32_t* corrected,
                                      uint32_t* uncorrected, uint32_t* pending, uint32_t* failed) {
  *corrected = *uncorrected = 0;
  *failed = Number(device, "rows_failed");
  return Get(__func__, device, "rows_pending", pending);
}

GPUKIT_NVML nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* out) {
  out->memory = Number(device, "memory_util");
  return Get(__func__, device, "util", &out->gpu);
}

GPUKIT_NVML nvmlDeviceGetEncoderUtilization(nvmlDevice_t device, uint32_t* out, uint32_t* period) {
  *period = 167'000;
  return Get(__func__, device, "encoder", out);
}

GPUKIT_NVML nvmlDeviceGetDecoderUtilization(nvmlDevice_t device, uint32_t* out, uint32_t* period) {
  *period = 167'000;
  return Get(__func__, device, "decoder", out);
}

GPUKIT_NVML nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t* out) {
  Require(out->version == nvmlMemory_v2, "the version word must be set");
  out->reserved = Number(device, "reserved");
  out->used = Number(device, "used");
  out->free = Number(device, "free");
  return Get(__func__, device, "total", &out->total);
}

GPUKIT_NVML nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* out) {
  out->used = Number(device, "used") + Number(device, "reserved");
  out->free = Number(device, "free");
  return Get(__func__, device, "total", &out->total);
}

GPUKIT_NVML nvmlDeviceGetTemperatureV(nvmlDevice_t device, nvmlTemperature_t* out) {
  Require(out->version == nvmlTemperature_v1, "the version word must be set");
  if (out->sensorType != NVML_TEMPERATURE_GPU) return NVML_ERROR_INVALID_ARGUMENT;
  return Get(__func__, device, "temperature", &out->temperature);
}

GPUKIT_NVML nvmlDeviceGetTemperature(nvmlDevice_t device, uint32_t sensor, uint32_t* out) {
  if (sensor != NVML_TEMPERATURE_GPU) return NVML_ERROR_INVALID_ARGUMENT;
  return Get(__func__, device, "temperature", out);
}

// The call succeeds even if the field does not.
GPUKIT_NVML nvmlDeviceGetFieldValues(nvmlDevice_t device, int32_t count, nvmlFieldValue_t* fields) {
  if (const nvmlReturn_t result = Enter(Path(device), __func__)) return result;
  for (nvmlFieldValue_t& field : std::span(fields, static_cast<size_t>(count))) {
    const std::string key = FieldKey(Path(device), field);
    field.nvmlReturn = scenario().Has(key) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
    field.valueType = NVML_VALUE_TYPE_UNSIGNED_LONG_LONG;
    field.value.ullVal = scenario().Integer(key, 77);
    if (field.fieldId != NVML_FI_DEV_MEMORY_TEMP) continue;
    field.valueType = NVML_VALUE_TYPE_UNSIGNED_INT;
    field.value.ullVal |= ~uint64_t{0} << 32;
  }
  return NVML_SUCCESS;
}

GPUKIT_NVML nvmlDeviceGetClockInfo(nvmlDevice_t device, uint32_t type, uint32_t* out) {
  return Get(__func__, device, "clock" + std::to_string(type), out);
}

GPUKIT_NVML nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, uint32_t type, uint32_t* out) {
  return Get(__func__, device, "max_clock" + std::to_string(type), out);
}

GPUKIT_NVML nvmlDeviceGetNumFans(nvmlDevice_t device, uint32_t* count) {
  *count = scenario().Integer(Path(device) + ".fan_count", scenario().Count(Path(device) + ".fan"));
  return Enter(Path(device), __func__);
}

GPUKIT_NVML nvmlDeviceGetFanSpeed_v2(nvmlDevice_t device, uint32_t fan, uint32_t* out) {
  return GetFan(__func__, device, fan, "percent", out);
}

GPUKIT_NVML nvmlDeviceGetFanSpeedRPM(nvmlDevice_t device, nvmlFanSpeedInfo_t* out) {
  Require(out->version == nvmlFanSpeedInfo_v1, "the version word must be set");
  return GetFan(__func__, device, out->fan, "rpm", &out->speed);
}

GPUKIT_NVML nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, uint32_t type, uint32_t counter,
                                        uint64_t* out) {
  Require(counter == NVML_VOLATILE_ECC, "the catalog counts from when the driver was loaded");
  return Get(__func__, device, "ecc" + std::to_string(type), out);
}

GPUKIT_NVML nvmlDeviceGetMigMode(nvmlDevice_t device, uint32_t* current, uint32_t* pending) {
  *pending = NVML_DEVICE_MIG_ENABLE;
  return Get(__func__, device, "mig", current);
}

GPUKIT_NVML nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t device, uint32_t* count) {
  *count = 7;
  return Enter(Path(device), __func__);
}

GPUKIT_NVML nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t device, uint32_t index,
                                                nvmlDevice_t* out) {
  const std::string instance = Path(device) + ".mig" + std::to_string(index);
  const bool exists = scenario().Has(instance + ".uuid") || scenario().Has(instance + ".total");
  return exists ? Open(__func__, instance, out) : NVML_ERROR_NOT_FOUND;
}

#define GPUKIT_PROCESS_LIST(function, Record, kind)                           \
  GPUKIT_NVML function(nvmlDevice_t device, uint32_t* count, Record* out) {   \
    return ListProcesses(__func__, device, kind, sizeof(Record), count, out); \
  }
#define GPUKIT_PROCESS_LISTS(function, kind)                     \
  GPUKIT_PROCESS_LIST(function, nvmlProcessInfo_v1_t, kind)      \
  GPUKIT_PROCESS_LIST(function##_v2, nvmlProcessInfo_v2_t, kind) \
  GPUKIT_PROCESS_LIST(function##_v3, nvmlProcessInfo_v2_t, kind)

GPUKIT_PROCESS_LISTS(nvmlDeviceGetComputeRunningProcesses, "compute")
GPUKIT_PROCESS_LISTS(nvmlDeviceGetGraphicsRunningProcesses, "graphics")
GPUKIT_PROCESS_LISTS(nvmlDeviceGetMPSComputeRunningProcesses, "mps")

GPUKIT_NVML nvmlDeviceGetProcessUtilization(nvmlDevice_t device,
                                            nvmlProcessUtilizationSample_t* out, uint32_t* count,
                                            uint64_t since_us) {
  if (const nvmlReturn_t result = Enter(Path(device), __func__)) return result;
  if (scenario().Has(Path(device) + ".mig")) return NVML_ERROR_NOT_SUPPORTED;
  const uint32_t room = std::exchange(*count, 0);
  const int64_t now_ms = UnixMillis();
  for (uint32_t i = 0; i < scenario().Count(Path(device) + ".sample"); ++i) {
    const auto get = [&](const char* key) {
      return static_cast<uint32_t>(Number(device, ("sample" + std::to_string(i) + key).c_str()));
    };
    const auto time_us = static_cast<uint64_t>(now_ms - get(".age_ms")) * 1000;
    if (time_us <= since_us) continue;
    if (*count == room) return NVML_ERROR_INSUFFICIENT_SIZE;
    out[(*count)++] = {get(".pid"), time_us, get(".sm"), 0, get(".encoder"), get(".decoder")};
  }
  return *count == 0 ? NVML_ERROR_NOT_FOUND : NVML_SUCCESS;
}

GPUKIT_NVML nvmlGpmQueryDeviceSupport(nvmlDevice_t device, nvmlGpmSupport_t* out) {
  Require(out->version == NVML_GPM_SUPPORT_VERSION, "the version word must be set");
  out->isSupportedDevice = Number(device, "gpm");
  return Enter(Path(device), __func__);
}

GPUKIT_NVML nvmlGpmSampleAlloc(nvmlGpmSample_t* sample) {
  const std::lock_guard lock(library().mutex);
  library().samples.insert(*sample = new nvmlGpmSample_st);
  return NVML_SUCCESS;
}

GPUKIT_NVML nvmlGpmSampleFree(nvmlGpmSample_t sample) {
  const std::lock_guard lock(library().mutex);
  Require(library().samples.erase(sample) == 1, "a sample is freed once");
  delete sample;
  return NVML_SUCCESS;
}

GPUKIT_NVML nvmlGpmSampleGet(nvmlDevice_t device, nvmlGpmSample_t sample) {
  *sample = {Path(device), MonotonicNanos()};
  return Enter(Path(device), __func__);
}

GPUKIT_NVML nvmlGpmMigSampleGet(nvmlDevice_t device, uint32_t instance, nvmlGpmSample_t sample) {
  *sample = {Path(device) + ".gi" + std::to_string(instance), MonotonicNanos()};
  return Enter(Path(device), __func__);
}

GPUKIT_NVML nvmlGpmMetricsGet(nvmlGpmMetricsGet_t* call) {
  Require(call->version == NVML_GPM_METRICS_GET_VERSION, "the version word must be set");
  const std::string& path = call->sample1->path;
  Require(path == call->sample2->path &&
              call->sample2->taken_ns - call->sample1->taken_ns > 100'000'000,
          "two samples are of one thing, in order, and over 100 ms apart");
  for (nvmlGpmMetric_t& metric : std::span(call->metrics, call->numMetrics)) {
    const std::string key = path + ".gpm" + std::to_string(metric.metricId);
    metric.nvmlReturn = scenario().Has(key) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
    metric.value = scenario().Real(key, 77);
  }
  return Enter(path, __func__);
}

GPUKIT_NVML nvmlEventSetCreate(nvmlEventSet_t* set) {
  if (const nvmlReturn_t result = Enter("", __func__)) return result;
  const std::lock_guard lock(library().mutex);
  library().sets.insert(*set = new nvmlEventSet_st);
  Require(library().sets.size() <= scenario().Count("gpu"), "event sets must be freed");
  return NVML_SUCCESS;
}

GPUKIT_NVML nvmlEventSetFree(nvmlEventSet_t set) {
  const nvmlReturn_t result = Enter("", __func__);
  const std::lock_guard lock(library().mutex);
  Require(library().sets.erase(set) == 1, "an event set is freed once");
  delete set;
  return result;
}

GPUKIT_NVML nvmlDeviceRegisterEvents(nvmlDevice_t device, uint64_t types, nvmlEventSet_t set) {
  Require(types == nvmlEventTypeXidCriticalError, "the fake has one type of event");
  set->device = device;
  return Enter(Path(device), __func__);
}

GPUKIT_NVML nvmlEventSetWait_v2(nvmlEventSet_t set, nvmlEventData_t* out, uint32_t timeout_ms) {
  Require(timeout_ms == 0, "a sample must not wait for an event");
  if (const nvmlReturn_t result = Enter(Path(set->device), __func__)) return result;
  *out = {set->device, nvmlEventTypeXidCriticalError, Number(set->device, "xid")};
  return out->eventData == 0 ? NVML_ERROR_TIMEOUT : NVML_SUCCESS;
}

}  // namespace gpukit::nvml
