// A fake of Intel's Sysman driver. It exports the zes functions itself, so it also stands in for
// the loader: //tests/monitor/level_zero:ze_loader.dll with --config=windows, and
// //tests/monitor/level_zero:libfake_sysman.so on Linux, which a real loader accepts as a driver
// too.
//
// GPUKIT_FAKE_SYSMAN names a scenario file (tests/monitor/vendor_library/scenario.h has its syntax,
// and how to make a call fail or hang). Without it there is the one GPU of kDefaultScenario below.
// Objects are numbered from 0, and types are Level Zero's numbers:
//
//   gpuN.pci = 0000:03:00.0       Without it, the call for the address is unsupported.
//   gpuN.name .device_id .driver_version .type .integrated
//   gpuN.uuid                     The last byte; without it the UUID is blank.
//   gpuN.no_extensions = 1        Ignores pNext, as old drivers do.
//   gpuN.tempK.type .celsius
//   gpuN.powerK.domain .tile .watts       Each read moves the clock on by one second.
//   gpuN.powerK.energy .timestamp         The raw counter instead.
//   gpuN.memoryK.location .size .free .physical_size
//   gpuN.engineK.type .percent            Each read moves the clock on by one second.
//   gpuN.clockK.type .mhz .max .volts .throttle
//   gpuN.fanK.rpm .percent
//   gpuN.KIND_count, gpu_count, driver_count   Claims that many, all like the last one described.
//
// It aborts on a wrong stype, a wrong kind of handle, a call before the start, handles of both
// start-ups, room for more than 256 handles, and the handle of a temperature sensor that has
// reported a lost device and has not been enumerated since.

#include "tests/monitor/level_zero/fake_sysman.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "tests/monitor/vendor_library/scenario.h"

namespace gpukit::level_zero {
namespace {

using fake::Require;

constexpr char kDefaultScenario[] = R"(
gpu0.pci = 0000:03:00.0
gpu0.name = Intel(R) Arc(TM) B580 Graphics
gpu0.device_id = 0xe20b
gpu0.temp0.type = 1
gpu0.temp0.celsius = 61
gpu0.power0.domain = 1
gpu0.power0.watts = 120
gpu0.memory0.location = 1
gpu0.memory0.size = 12884901888
gpu0.memory0.free = 9663676416
gpu0.engine0.type = 5
gpu0.engine0.percent = 75
gpu0.clock0.type = 0
gpu0.clock0.mhz = 2400
gpu0.fan0.rpm = 1500
)";

struct Object {
  std::string kind;
  std::string path;  // Of its keys, such as "gpu0.fan1".
  std::string gpu;
  bool stale = false;
  uint64_t count = 0;
  uint64_t microseconds = 0;
};

enum class Start : uint8_t { kNone, kSysman, kCore };

struct Driver {
  fake::Scenario scenario{"GPUKIT_FAKE_SYSMAN", kDefaultScenario};
  std::mutex mutex;
  std::map<std::string, Object> objects;
  std::set<Handle> handles;
  std::set<Start> started;
  std::atomic<Start> used = Start::kNone;
};

Driver& driver() {
  static Driver* const instance = new Driver;
  return *instance;
}

// One call on one object.
class Call {
 public:
  Call(const char* function, Handle handle, std::string_view kind) {
    Driver& state = driver();
    {
      const std::lock_guard lock(state.mutex);
      Require(state.handles.contains(handle), "a handle must come from the driver");
      object_ = static_cast<Object*>(handle);
      Require(object_->kind == kind, "a handle must be of the right kind");
      Require(!object_->stale, "handles must be enumerated again after a lost device");
    }
    result = state.scenario.Enter(object_->path, function);
    if (result != ZE_RESULT_ERROR_DEVICE_LOST || kind != "temp") return;
    const std::lock_guard lock(state.mutex);
    object_->stale = true;
  }

  const std::string& path() const { return object_->path; }
  const std::string& gpu() const { return object_->gpu; }
  bool Has(const char* key) const { return driver().scenario.Has(Key(key)); }
  std::string Text(const char* key) const { return driver().scenario.Text(Key(key), "unknown"); }
  double Real(const char* key, double otherwise) const {
    return driver().scenario.Real(Key(key), otherwise);
  }
  uint64_t Integer(const char* key, uint64_t otherwise = 0) const {
    return driver().scenario.Integer(Key(key), otherwise);
  }
  bool TakesExtensions() const { return !driver().scenario.Has(gpu() + ".no_extensions"); }

  // Returns the counter and its clock after one more second at that rate.
  std::pair<uint64_t, uint64_t> Advance(double per_microsecond) const {
    const std::lock_guard lock(driver().mutex);
    object_->count += static_cast<uint64_t>(per_microsecond * 1e6);
    return {object_->count, object_->microseconds += 1'000'000};
  }

  ze_result_t result;

 private:
  std::string Key(const char* key) const { return object_->path + "." + key; }

  Object* object_;
};

ze_result_t List(const std::string& gpu, const std::string& kind, uint32_t* count, Handle* out) {
  Driver& state = driver();
  const std::string prefix = gpu.empty() ? kind : gpu + "." + kind;
  const uint32_t described = kind == "driver" ? 1 : state.scenario.Count(prefix);
  const auto total = static_cast<uint32_t>(state.scenario.Integer(prefix + "_count", described));
  Require(*count <= 256, "room for handles must be capped at 256");
  const std::lock_guard lock(state.mutex);
  for (uint32_t i = 0; out != nullptr && i < std::min(*count, total); ++i) {
    Object& object = state.objects[prefix + std::to_string(i)];
    if (object.kind.empty()) {
      const std::string path = prefix + std::to_string(std::min(i, described - 1));
      object = {.kind = kind, .path = path, .gpu = gpu.empty() ? path : gpu};
    }
    object.stale = false;
    state.handles.insert(out[i] = &object);
  }
  // A driver that lies about the count does so both times.
  *count = *count == 0 || total > 256 ? total : std::min(*count, total);
  return ZE_RESULT_SUCCESS;
}

ze_result_t ListSensors(const char* function, Handle device, const char* kind, uint32_t* count,
                        Handle* out) {
  const Call call(function, device, "gpu");
  return call.result != ZE_RESULT_SUCCESS ? call.result : List(call.path(), kind, count, out);
}

ze_result_t Init(const char* function, Start way) {
  const ze_result_t result = driver().scenario.Enter("", function);
  const std::lock_guard lock(driver().mutex);
  if (result == ZE_RESULT_SUCCESS) driver().started.insert(way);
  return result;
}

ze_result_t ListDrivers(const char* function, Start way, uint32_t* count, Handle* out) {
  const ze_result_t result = driver().scenario.Enter("", function);
  {
    const std::lock_guard lock(driver().mutex);
    if (!driver().started.contains(way)) return ZE_RESULT_ERROR_UNINITIALIZED;
  }
  return result != ZE_RESULT_SUCCESS ? result : List("", "driver", count, out);
}

ze_result_t ListDevices(const char* function, Start way, Handle parent, uint32_t* count,
                        Handle* out) {
  const Call call(function, parent, "driver");
  const Start before = driver().used.exchange(way);
  Require(before == Start::kNone || before == way, "the two kinds of handle must not be mixed");
  const char* enabled = std::getenv("ZES_ENABLE_SYSMAN");
  Require(way == Start::kSysman || (enabled != nullptr && std::string_view(enabled) == "1"),
          "core handles serve Sysman only with ZES_ENABLE_SYSMAN=1");
  return call.result != ZE_RESULT_SUCCESS ? call.result : List("", "gpu", count, out);
}

template <typename Struct>
void RequireType(const Struct* out) {
  Require(out->stype == Struct{}.stype, "stype must name the struct");
}

template <typename Struct>
void RequirePlain(const Struct* out) {
  RequireType(out);
  Require(out->pNext == nullptr, "pNext must be null");
}

template <size_t N>
void Copy(const std::string& text, char (&buffer)[N]) {
  text.copy(buffer, N);  // A text that fills the buffer gets no terminator.
}

}  // namespace

// A call that fails still writes its answer, which the caller must not believe.

ze_result_t zesInit(uint32_t flags) {
  Require(flags == 0, "zesInit takes no flags");
  return Init(__func__, Start::kSysman);
}
ze_result_t zeInit(uint32_t /*flags*/) { return Init(__func__, Start::kCore); }

ze_result_t zesDriverGet(uint32_t* count, Handle* drivers) {
  return ListDrivers(__func__, Start::kSysman, count, drivers);
}
ze_result_t zeDriverGet(uint32_t* count, Handle* drivers) {
  return ListDrivers(__func__, Start::kCore, count, drivers);
}

ze_result_t zesDeviceGet(Handle parent, uint32_t* count, Handle* devices) {
  return ListDevices(__func__, Start::kSysman, parent, count, devices);
}
ze_result_t zeDeviceGet(Handle parent, uint32_t* count, Handle* devices) {
  return ListDevices(__func__, Start::kCore, parent, count, devices);
}

ze_result_t zesDeviceGetProperties(Handle device, zes_device_properties_t* out) {
  const Call call(__func__, device, "gpu");
  RequireType(out);
  RequirePlain(&out->core);
  out->core.vendorId = 0x8086;
  out->core.deviceId = call.Integer("device_id");
  Copy(call.Text("name"), out->core.name);
  Copy(call.Text("name"), out->modelName);
  Copy(call.Text("driver_version"), out->driverVersion);
  const auto describe = [&](auto& into) {
    into.type = call.Integer("type", ZE_DEVICE_TYPE_GPU);
    into.flags = call.Integer("integrated");
    into.uuid.id[15] = call.Integer("uuid");
  };
  if (!call.TakesExtensions()) {
    describe(out->core);
  } else if (auto* extension = static_cast<zes_device_ext_properties_t*>(out->pNext)) {
    RequirePlain(extension);
    describe(*extension);
  }
  return call.result;
}

ze_result_t zesDevicePciGetProperties(Handle device, zes_pci_properties_t* out) {
  const Call call(__func__, device, "gpu");
  RequirePlain(out);
  auto& [domain, bus, slot, function] = out->address;
  const int parts =
      std::sscanf(call.Text("pci").c_str(), "%x:%x:%x.%x", &domain, &bus, &slot, &function);
  return parts == 4 ? call.result : ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

ze_result_t zesDeviceEnumTemperatureSensors(Handle device, uint32_t* count, Handle* out) {
  return ListSensors(__func__, device, "temp", count, out);
}

ze_result_t zesTemperatureGetProperties(Handle sensor, zes_temp_properties_t* out) {
  const Call call(__func__, sensor, "temp");
  RequirePlain(out);
  out->type = call.Integer("type");
  return call.result;
}

ze_result_t zesTemperatureGetState(Handle sensor, double* out) {
  const Call call(__func__, sensor, "temp");
  *out = call.Real("celsius", 0);
  return call.result;
}

ze_result_t zesDeviceEnumPowerDomains(Handle device, uint32_t* count, Handle* out) {
  return ListSensors(__func__, device, "power", count, out);
}

ze_result_t zesPowerGetProperties(Handle domain, zes_power_properties_t* out) {
  const Call call(__func__, domain, "power");
  RequireType(out);
  out->onSubdevice = call.Has("tile");
  out->subdeviceId = call.Integer("tile");
  auto* extension = static_cast<zes_power_ext_properties_t*>(out->pNext);
  if (extension != nullptr && call.TakesExtensions()) {
    RequirePlain(extension);
    RequirePlain(extension->defaultLimit);
    extension->domain = call.Integer("domain");
    extension->defaultLimit->limit = -1;
  }
  return call.result;
}

ze_result_t zesPowerGetEnergyCounter(Handle domain, zes_power_energy_counter_t* out) {
  const Call call(__func__, domain, "power");
  const auto [energy, timestamp] = call.Advance(call.Real("watts", 0));
  *out = {call.Integer("energy", energy), call.Integer("timestamp", timestamp)};
  return call.result;
}

ze_result_t zesDeviceEnumMemoryModules(Handle device, uint32_t* count, Handle* out) {
  return ListSensors(__func__, device, "memory", count, out);
}

ze_result_t zesMemoryGetProperties(Handle memory, zes_mem_properties_t* out) {
  const Call call(__func__, memory, "memory");
  RequirePlain(out);
  out->location = call.Integer("location");
  out->physicalSize = call.Integer("physical_size");
  return call.result;
}

ze_result_t zesMemoryGetState(Handle memory, zes_mem_state_t* out) {
  const Call call(__func__, memory, "memory");
  RequirePlain(out);
  out->size = call.Integer("size");
  out->free = call.Integer("free");
  return call.result;
}

ze_result_t zesDeviceEnumEngineGroups(Handle device, uint32_t* count, Handle* out) {
  return ListSensors(__func__, device, "engine", count, out);
}

ze_result_t zesEngineGetProperties(Handle engine, zes_engine_properties_t* out) {
  const Call call(__func__, engine, "engine");
  RequirePlain(out);
  out->type = call.Integer("type");
  return call.result;
}

ze_result_t zesEngineGetActivity(Handle engine, zes_engine_stats_t* out) {
  const Call call(__func__, engine, "engine");
  const auto [active, timestamp] = call.Advance(call.Real("percent", 0) / 100);
  *out = {active, timestamp};
  return call.result;
}

ze_result_t zesDeviceEnumFrequencyDomains(Handle device, uint32_t* count, Handle* out) {
  return ListSensors(__func__, device, "clock", count, out);
}

ze_result_t zesFrequencyGetProperties(Handle domain, zes_freq_properties_t* out) {
  const Call call(__func__, domain, "clock");
  RequirePlain(out);
  out->type = call.Integer("type");
  out->max = call.Real("max", -1);
  return call.result;
}

ze_result_t zesFrequencyGetState(Handle domain, zes_freq_state_t* out) {
  const Call call(__func__, domain, "clock");
  RequirePlain(out);
  out->request = 9999;
  out->actual = call.Real("mhz", -1);
  out->currentVoltage = call.Real("volts", -1);
  out->throttleReasons = call.Integer("throttle");
  return call.result;
}

ze_result_t zesDeviceEnumFans(Handle device, uint32_t* count, Handle* out) {
  return ListSensors(__func__, device, "fan", count, out);
}

ze_result_t zesFanGetProperties(Handle fan, zes_fan_properties_t* out) {
  const Call call(__func__, fan, "fan");
  RequirePlain(out);
  out->supportedUnits = call.Has("rpm") << ZES_FAN_SPEED_UNITS_RPM |
                        call.Has("percent") << ZES_FAN_SPEED_UNITS_PERCENT;
  return call.result;
}

ze_result_t zesFanGetState(Handle fan, uint32_t unit, int32_t* out) {
  const Call call(__func__, fan, "fan");
  const char* key = unit == ZES_FAN_SPEED_UNITS_RPM ? "rpm" : "percent";
  *out = static_cast<int32_t>(call.Integer(key));
  return call.Has(key) ? call.result : ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

}  // namespace gpukit::level_zero
