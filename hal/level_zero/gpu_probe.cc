#include "hal/level_zero/gpu_probe.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "hal/metric.h"
#include "hal/pci.h"
#include "hal/vendor_library/head_start.h"
#include "hal/vendor_library/readings.h"

namespace gpukit::level_zero {
namespace {

// Empty if the driver left it blank.
std::string UuidText(const zes_uuid_t& uuid) {
  constexpr char kDigits[] = "0123456789abcdef";
  std::string text;
  for (size_t i = 0; i < sizeof(uuid.id); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += {kDigits[uuid.id[i] >> 4], kDigits[uuid.id[i] & 0xf]};
  }
  return text.find_first_not_of("0-") == std::string::npos ? "" : text;
}

// The specification has drivers write "unknown" where they have no text.
std::string Known(std::string text) { return text == "unknown" || text == "Unknown" ? "" : text; }

std::string AddressOf(const Api& api, Handle device) {
  zes_pci_properties_t pci = {};
  if (api.zesDevicePciGetProperties(device, &pci) != ZE_RESULT_SUCCESS) return "";
  const auto [domain, bus, slot, function] = pci.address;
  // All zeros is the host bridge's address, and so a driver's way of not knowing.
  if ((domain | bus | slot | function) == 0 || bus > 0xff || slot > 0x1f || function > 7) return "";
  return PciAddress(domain, bus, slot, function);
}

void AddProperties(const Api& api, Handle device, Introduction& introduction) {
  // After zesInit a driver may fill in the extension and not `core`; older ones do the reverse.
  zes_device_ext_properties_t extension = {};
  zes_device_properties_t properties = {.pNext = &extension};
  const ze_result_t result = api.zesDeviceGetProperties(device, &properties);
  introduction.complete = result != ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE;
  if (result != ZE_RESULT_SUCCESS) return;

  const ze_device_properties_t& core = properties.core;
  const uint32_t type = extension.type != 0 ? extension.type : core.type;
  introduction.is_gpu = type == 0 || type == ZE_DEVICE_TYPE_GPU;

  Identity& identity = introduction.identity;
  identity.unified_memory = (extension.flags & ZES_DEVICE_PROPERTY_FLAG_INTEGRATED) != 0 ||
                            (core.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED) != 0;
  identity.uuid = UuidText(extension.uuid);
  if (identity.uuid.empty()) identity.uuid = UuidText(core.uuid);
  identity.name = Known(BufferText(core.name));
  if (identity.name.empty()) identity.name = Known(BufferText(properties.modelName));
  if (core.vendorId != 0) {
    identity.vendor = VendorName(core.vendorId);
    identity.properties["pci_id"] = PciId(core.vendorId, core.deviceId);
  }
  if (std::string version = Known(BufferText(properties.driverVersion)); !version.empty()) {
    identity.properties["driver_version"] = std::move(version);
  }
}

}  // namespace

Introduction Introduce(const Api& api, Handle device, const CardWatch& cards) {
  Introduction introduction = {.identity = {.id = AddressOf(api, device), .vendor = "intel"}};
  const std::string& id = introduction.identity.id;
  if (!MaySleep(cards, id)) AddProperties(api, device, introduction);
  return introduction;
}

GpuProbe::GpuProbe(std::shared_ptr<const Loader> loader, CardWatch cards, Handle device,
                   int ordinal, std::shared_future<Introduction> introducing)
    : loader_(std::move(loader)),
      cards_(std::move(cards)),
      device_(device),
      ordinal_(ordinal),
      introducing_(std::move(introducing)) {}

std::vector<DeviceReport> GpuProbe::Describe() const {
  if (!IsReady(introducing_) || !introducing_.get().is_gpu) return {};
  return {Blank(introducing_.get())};
}

std::vector<DeviceReport> GpuProbe::Read() {
  if (introducing_.valid()) introduction_ = std::exchange(introducing_, {}).get();
  const bool may_sleep = introduction_.is_gpu && MaySleep(cards_, introduction_.identity.id);
  if (!may_sleep && !lost_ && !introduction_.complete) {
    AddProperties(loader_->api(), device_, introduction_);
  }
  if (!introduction_.is_gpu) return {};

  DeviceReport report = Blank(introduction_);
  if (!may_sleep && !lost_ && introduction_.complete) ReadSensors(report);
  if (may_sleep) {
    if (!report.ordinal) report.state = DeviceState::kSuspended;
  } else if (lost_) {
    // The GPU is not marked as lost, which would discard what the other sources still read.
    report.readings.clear();
    report.throttle_reasons.reset();
    report.reason = Explain(ZE_RESULT_ERROR_DEVICE_LOST);
  } else if (!introduction_.complete) {
    report.reason = Explain(ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE);
  }
  return {std::move(report)};
}

DeviceReport GpuProbe::Blank(const Introduction& introduction) const {
  DeviceReport report = {.source = Source::kLevelZero, .identity = introduction.identity};
  if (report.identity.id.empty()) {
    report.identity.id = "level_zero:" + std::to_string(ordinal_);
    report.ordinal = ordinal_;
  }
  return report;
}

void GpuProbe::ReadSensors(DeviceReport& report) {
  Sample sample(report);
  bool enumerate_again = false;
  if (families_.empty()) {
    for (const auto find :
         {FindTemperatures, FindPower, FindMemory, FindEngines, FindClocks, FindFans}) {
      families_.push_back(find(loader_->api(), device_, sample));
    }
    enumerate_again = sample.asleep();
  }
  for (const Family& family : families_) {
    if (!sample.lost()) family(sample);
  }
  if (enumerate_again) families_.clear();
  lost_ = sample.lost();
  denied_ = sample.denied();
}

}  // namespace gpukit::level_zero
