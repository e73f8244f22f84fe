#include "hal/nvml/metrics.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "hal/metric.h"
#include "hal/vendor_library/readings.h"
#include "platform/clock.h"

namespace gpukit::nvml {
namespace {

constexpr double kMilli = 1000;

constexpr ThrottleBits kThrottleBits[] = {
    {nvmlClocksEventReasonGpuIdle, ""},
    {nvmlClocksEventReasonSwPowerCap, "power"},
    {nvmlClocksEventReasonSwThermalSlowdown | nvmlClocksThrottleReasonHwThermalSlowdown, "thermal"},
    {nvmlClocksThrottleReasonHwPowerBrakeSlowdown, "power_supply"},
    {nvmlClocksThrottleReasonHwSlowdown, "hardware"},
    {nvmlClocksEventReasonApplicationsClocksSetting, "clock_setting"},
    {nvmlClocksEventReasonSyncBoost, "sync_boost"},
    {nvmlClocksEventReasonDisplayClockSetting, "display_clock"},
    // From nvml.h 13.5.
    {0x200, "board_limit"},
    {0x400, "reliability"},
};

// By generation, from the first.
constexpr double kPcieGigatransfers[] = {2.5, 5, 8, 16, 32, 64, 128};

// Whether the older form of a call may answer where the newer one did not.
bool TryOlder(nvmlReturn_t result) {
  return IsUnsupported(result) || result == NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
}

constexpr int64_t kLinkErrorsLifetimeNs = 10'000'000'000;

struct Detail {
  uint32_t field;
  const char* channel;
};

constexpr Detail kRemappedRows[] = {{NVML_FI_DEV_REMAPPED_COR, "corrected"},
                                    {NVML_FI_DEV_REMAPPED_UNC, "uncorrected"}};
constexpr Detail kRetiredPages[] = {{NVML_FI_DEV_RETIRED_SBE, "corrected"},
                                    {NVML_FI_DEV_RETIRED_DBE, "uncorrected"}};
constexpr Detail kThrottledTimes[] = {
    {NVML_FI_DEV_PERF_POLICY_POWER, "power"},
    {NVML_FI_DEV_PERF_POLICY_THERMAL, "thermal"},
    {NVML_FI_DEV_CLOCKS_EVENT_REASON_HW_THERM_SLOWDOWN, "hardware"},
    {NVML_FI_DEV_CLOCKS_EVENT_REASON_HW_POWER_BRAKE_SLOWDOWN, "power_supply"}};

// Each generation of NVLink has fields of its own. The first that a GPU has is taken.
struct LinkErrorFields {
  Metric metric;
  bool for_each_link;
  std::array<uint32_t, 3> fields;
};

constexpr LinkErrorFields kLinkErrorFields[] = {
    {Metric::kLinkErrors, false, {NVML_FI_DEV_NVLINK_RECOVERY_ERROR_COUNT_TOTAL}},
    {Metric::kLinkErrors, true, {NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY}},
    {Metric::kLinkErrors, true, {NVML_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_EVENTS}},
    {Metric::kLinkRetries,
     false,
     {NVML_FI_DEV_NVLINK_CRC_FLIT_ERROR_COUNT_TOTAL, NVML_FI_DEV_NVLINK_CRC_DATA_ERROR_COUNT_TOTAL,
      NVML_FI_DEV_NVLINK_REPLAY_ERROR_COUNT_TOTAL}},
    {Metric::kLinkRetries,
     true,
     {NVML_FI_DEV_NVLINK_ERROR_DL_CRC, NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY}},
    {Metric::kLinkRetries, true, {NVML_FI_DEV_NVLINK_COUNT_RCV_ERRORS}},
};

constexpr std::pair<Metric, uint32_t> kLinkTraffic[] = {
    {Metric::kLinkReceive, NVML_FI_DEV_NVLINK_THROUGHPUT_DATA_RX},
    {Metric::kLinkTransmit, NVML_FI_DEV_NVLINK_THROUGHPUT_DATA_TX}};

constexpr std::pair<Metric, uint32_t> kPlainFields[] = {
    {Metric::kMemoryTemperature, NVML_FI_DEV_MEMORY_TEMP},
    {Metric::kPower, NVML_FI_DEV_POWER_AVERAGE},
    {Metric::kPowerLimit, NVML_FI_DEV_POWER_CURRENT_LIMIT},
    {Metric::kEnergy, NVML_FI_DEV_TOTAL_ENERGY_CONSUMPTION},
    {Metric::kEccCorrected, NVML_FI_DEV_ECC_SBE_VOL_TOTAL},
    {Metric::kEccUncorrected, NVML_FI_DEV_ECC_DBE_VOL_TOTAL},
    {Metric::kPcieReplays, NVML_FI_DEV_PCIE_REPLAY_COUNTER},
    {Metric::kRecoveryAction, NVML_FI_DEV_GET_GPU_RECOVERY_ACTION},
    {Metric::kRepairPending, NVML_FI_DEV_REMAPPED_PENDING},
    {Metric::kRepairPending, NVML_FI_DEV_RETIRED_PENDING},
    {Metric::kRepairFailed, NVML_FI_DEV_REMAPPED_FAILURE},
};

class MetricReader {
 public:
  MetricReader(const Api& api, nvmlDevice_t device, const Wishes& wishes, Known& known,
               DeviceReport& report)
      : api_(api),
        device_(device),
        wishes_(wishes),
        known_(known),
        mig_(known.mig),
        report_(report) {}

  // One odd answer is a sensor's trouble. A GPU off the bus gives no other for its readings.
  nvmlReturn_t fate() const {
    using enum Metric;
    if (fatal_ != NVML_SUCCESS) return fatal_;
    const int odd =
        Failures(NVML_ERROR_UNKNOWN, {kUtilization, kMemoryUsed, kTemperature, kPower, kCoreClock});
    return odd > 1 ? NVML_ERROR_UNKNOWN : NVML_SUCCESS;
  }

  void CountFailedReads() {
    using enum Metric;
    double count = 0;
    for (const nvmlReturn_t result : {NVML_ERROR_UNKNOWN, NVML_ERROR_TIMEOUT}) {
      count += Failures(result, {kEccUncorrected, kRecoveryAction, kUtilization, kTemperature});
    }
    if (count > 0 && fate() == NVML_SUCCESS) Add(kFailedReads, count);
  }

  void ReadFields() {
    for (const auto& [metric, field] : kPlainFields) {
      if (wishes_.Any({metric})) fields_.Add(field);
    }
    const auto want = [&](Metric metric, std::span<const Detail> details) {
      for (const Detail& detail : details) {
        if (wishes_.Any({metric})) fields_.Add(detail.field);
      }
    };
    want(Metric::kRemappedRows, kRemappedRows);
    want(Metric::kRetiredPages, kRetiredPages);
    want(Metric::kThrottledTime, kThrottledTimes);
    if (wishes_.Any({Metric::kLinkReceive, Metric::kLinkTransmit, Metric::kLinkErrors,
                     Metric::kLinkRetries}))
      WantLinks();
    fields_.Read(api_, device_, known_.unsupported_fields);
    fields_ns_ = MonotonicNanos();
  }

  void Utilization() {
    const auto add = [&](Metric metric, nvmlReturn_t result, uint32_t percent) {
      const bool due_to_mig = mig_ && result == NVML_ERROR_NOT_SUPPORTED;
      Add(metric, due_to_mig ? Missing{"NVML does not measure this while MIG is on"}
                             : Answer(result, percent));
    };
    nvmlUtilization_t rates = {};
    const nvmlReturn_t result = Call(api_.nvmlDeviceGetUtilizationRates, 0, &rates);
    add(Metric::kUtilization, result, rates.gpu);
    add(Metric::kMemoryUtilization, result, rates.memory);
    if (!wishes_.Any({Metric::kEncoderUtilization, Metric::kDecoderUtilization})) return;
    uint32_t percent = 0;
    uint32_t period_us = 0;
    const nvmlReturn_t encoder =
        Call(api_.nvmlDeviceGetEncoderUtilization, 0, &percent, &period_us);
    add(Metric::kEncoderUtilization, encoder, percent);
    const nvmlReturn_t decoder =
        Call(api_.nvmlDeviceGetDecoderUtilization, 0, &percent, &period_us);
    add(Metric::kDecoderUtilization, decoder, percent);
  }

  void Memory() {
    nvmlMemory_v2_t memory = {};
    const nvmlReturn_t result = Note(ReadMemory(api_, device_, memory));
    // GB10 and its kin refuse both forms of the call.
    if (result == NVML_ERROR_NOT_SUPPORTED && !mig_) {
      report_.identity.unified_memory = true;
      for (const Metric metric : {Metric::kMemoryTotal, Metric::kMemoryUsed}) {
        Add(metric, Missing{"the GPU has no memory of its own"});
      }
      return;
    }
    Add(Metric::kMemoryTotal, Answer(result, memory.total));
    Add(Metric::kMemoryUsed, Answer(result, memory.used));
    if (result != NVML_SUCCESS) return;
    Add(Metric::kMemoryFree, Answer(result, memory.free));
    Add(Metric::kMemoryReserved, memory.version != 0
                                     ? Answer(result, memory.reserved)
                                     : Missing{"this driver counts reserved memory as used"});
  }

  void Temperatures() {
    nvmlTemperature_t core = {.version = nvmlTemperature_v1, .sensorType = NVML_TEMPERATURE_GPU};
    const nvmlReturn_t result = Call(api_.nvmlDeviceGetTemperatureV, 0, &core);
    Add(Metric::kTemperature, TryOlder(result) && api_.nvmlDeviceGetTemperature.exists()
                                  ? Ask(api_.nvmlDeviceGetTemperature, NVML_TEMPERATURE_GPU)
                                  : Answer(result, core.temperature));
  }

  void Power() {
    Add(Metric::kPower,
        FromMilli(FieldOrAsk(NVML_FI_DEV_POWER_AVERAGE, api_.nvmlDeviceGetPowerUsage)));
    Add(Metric::kPowerLimit, FromMilli(FieldOrAsk(NVML_FI_DEV_POWER_CURRENT_LIMIT,
                                                  api_.nvmlDeviceGetEnforcedPowerLimit)));
    Add(Metric::kEnergy, FromMilli(FieldOrAsk<uint64_t>(NVML_FI_DEV_TOTAL_ENERGY_CONSUMPTION,
                                                        api_.nvmlDeviceGetTotalEnergyConsumption)));
  }

  void Clocks() {
    Add(Metric::kCoreClock, Ask(api_.nvmlDeviceGetClockInfo, NVML_CLOCK_GRAPHICS));
    Add(Metric::kCoreClockMax, Constant(api_.nvmlDeviceGetMaxClockInfo, NVML_CLOCK_GRAPHICS));
    Add(Metric::kMemoryClock, Ask(api_.nvmlDeviceGetClockInfo, NVML_CLOCK_MEM));
    if (wishes_.metrics) return;  // The rest cannot be chosen by name.
    for (const auto& [clock, name] :
         {std::pair(NVML_CLOCK_SM, "sm"), {NVML_CLOCK_VIDEO, "video"}}) {
      const RawValue mhz = Ask(api_.nvmlDeviceGetClockInfo, clock);
      if (std::holds_alternative<double>(mhz)) {
        report_.readings.push_back({Metric::kCoreClock, Source::kNvml, mhz, name});
      }
    }

    uint64_t bits = 0;
    nvmlReturn_t result = Call(api_.nvmlDeviceGetCurrentClocksEventReasons, 0, &bits);
    if (TryOlder(result)) result = Call(api_.nvmlDeviceGetCurrentClocksThrottleReasons, 0, &bits);
    if (result == NVML_SUCCESS) report_.throttle_reasons = ThrottleReasons(bits, kThrottleBits);
  }

  void Fans() {
    const RawValue fans = Constant(api_.nvmlDeviceGetNumFans);
    const uint32_t count =
        std::holds_alternative<double>(fans) ? static_cast<uint32_t>(std::get<double>(fans)) : 1;
    std::vector<RawValue> percent;
    std::vector<RawValue> rpm;
    for (uint32_t fan = 0; fan < std::min(count, kMostHandles); ++fan) {
      uint32_t level = 0;
      nvmlReturn_t result = Call(api_.nvmlDeviceGetFanSpeed_v2, fan, fan, &level);
      const bool use_older = fan == 0 && result != NVML_SUCCESS;
      if (use_older) result = Call(api_.nvmlDeviceGetFanSpeed, 0, &level);
      percent.push_back(Answer(result, level));

      if (!wishes_.Any({Metric::kFanRpm})) continue;
      nvmlFanSpeedInfo_t info = {.version = nvmlFanSpeedInfo_v1, .fan = fan};
      result = Call(api_.nvmlDeviceGetFanSpeedRPM, fan, &info);
      rpm.push_back(Answer(result, info.speed));
    }
    OfferFans(Metric::kFanPercent, Source::kNvml, percent, report_.readings);
    OfferFans(Metric::kFanRpm, Source::kNvml, rpm, report_.readings);
  }

  void Link() {
    uint32_t generation = 0;
    const nvmlReturn_t result = Call(api_.nvmlDeviceGetCurrPcieLinkGeneration, 0, &generation);
    if (result != NVML_SUCCESS) {
      Add(Metric::kPcieSpeed, Failure(result));
    } else if (generation >= 1 && generation <= std::size(kPcieGigatransfers)) {
      Add(Metric::kPcieSpeed, kPcieGigatransfers[generation - 1]);
    } else {
      Add(Metric::kPcieSpeed, Missing{"NVML gave an unknown PCIe generation"});
    }
    Add(Metric::kPcieWidth, Ask(api_.nvmlDeviceGetCurrPcieLinkWidth));
    Add(Metric::kPcieWidthMax, Constant(api_.nvmlDeviceGetMaxPcieLinkWidth));
  }

  // Each call measures for 20 ms, in KiB a second.
  void PcieTraffic() {
    Add(Metric::kPcieReceive,
        Scaled(Ask(api_.nvmlDeviceGetPcieThroughput, NVML_PCIE_UTIL_RX_BYTES), 1024));
    Add(Metric::kPcieTransmit,
        Scaled(Ask(api_.nvmlDeviceGetPcieThroughput, NVML_PCIE_UTIL_TX_BYTES), 1024));
  }

  void Ecc() {
    const auto count = [&](uint32_t field, uint32_t type) {
      return FieldOrAsk<uint64_t>(field, api_.nvmlDeviceGetTotalEccErrors, type, NVML_VOLATILE_ECC);
    };
    Add(Metric::kEccCorrected,
        count(NVML_FI_DEV_ECC_SBE_VOL_TOTAL, NVML_MEMORY_ERROR_TYPE_CORRECTED));
    Add(Metric::kEccUncorrected,
        count(NVML_FI_DEV_ECC_DBE_VOL_TOTAL, NVML_MEMORY_ERROR_TYPE_UNCORRECTED));
  }

  void Repairs() {
    std::array<uint32_t, 4> rows = {};
    auto& [corrected, uncorrected, pending, failed] = rows;
    if (fields_(NVML_FI_DEV_REMAPPED_PENDING).result == NVML_ERROR_NOT_SUPPORTED &&
        Call(api_.nvmlDeviceGetRemappedRows, 0, &corrected, &uncorrected, &pending, &failed) ==
            NVML_SUCCESS) {
      Add(Metric::kRemappedRows, static_cast<double>(corrected) + uncorrected);
      Add(Metric::kRepairPending, static_cast<double>(pending));
      Add(Metric::kRepairFailed, static_cast<double>(failed));
    }
    AddDetails(Metric::kRemappedRows, kRemappedRows, 1, std::plus());
    AddDetails(Metric::kRetiredPages, kRetiredPages, 1, std::plus());
    OfferHighest(Metric::kRepairPending, Source::kNvml,
                 {Field(NVML_FI_DEV_REMAPPED_PENDING), Field(NVML_FI_DEV_RETIRED_PENDING)},
                 report_.readings);
    Add(Metric::kRepairFailed, Field(NVML_FI_DEV_REMAPPED_FAILURE));
  }

  void OtherFields() {
    Add(Metric::kMemoryTemperature, Field(NVML_FI_DEV_MEMORY_TEMP));
    Add(Metric::kPcieReplays, Field(NVML_FI_DEV_PCIE_REPLAY_COUNTER));
    Add(Metric::kRecoveryAction, Field(NVML_FI_DEV_GET_GPU_RECOVERY_ACTION));
    AddDetails(Metric::kThrottledTime, kThrottledTimes, 1e-9,
               [](double a, double b) { return std::max(a, b); });
    for (const auto& [metric, field] : kLinkTraffic) AddLinkTraffic(metric, field);
    if (reads_link_errors_) UpdateLinkErrors();
    std::ranges::copy(known_.link_errors, std::back_inserter(report_.readings));
  }

 private:
  static RawValue Scaled(RawValue value, double factor) {
    if (double* number = std::get_if<double>(&value)) *number *= factor;
    return value;
  }

  static RawValue FromMilli(RawValue value) {
    if (double* number = std::get_if<double>(&value)) *number /= kMilli;
    return value;
  }

  void WantLinks() {
    if (!known_.links) {
      FieldBatch count;
      count.Add(NVML_FI_DEV_NVLINK_LINK_COUNT);
      count.Read(api_, device_, known_.unsupported_fields);
      known_.links =
          static_cast<uint32_t>(std::clamp(count(NVML_FI_DEV_NVLINK_LINK_COUNT).number, 0.0, 64.0));
    }
    for (uint32_t link = 0; link < *known_.links; ++link) {
      for (const auto& [metric, field] : kLinkTraffic) fields_.Add(field, link);
    }
    reads_link_errors_ = known_.link_errors.empty() ||
                         MonotonicNanos() - known_.link_errors_ns > kLinkErrorsLifetimeNs;
    for (const LinkErrorFields& row : kLinkErrorFields) {
      if (reads_link_errors_)
        ForEachField(row, [&](uint32_t field, uint32_t link) { fields_.Add(field, link); });
    }
  }

  void ForEachField(const LinkErrorFields& row, const auto& visit) const {
    for (const uint32_t field : row.fields) {
      for (uint32_t link = 0;
           field != 0 && link < (row.for_each_link ? known_.links.value_or(0) : 1); ++link)
        visit(field, link);
    }
  }

  void UpdateLinkErrors() {
    known_.link_errors.clear();
    known_.link_errors_ns = fields_ns_;
    for (const LinkErrorFields& row : kLinkErrorFields) {
      std::optional<double> sum;
      bool whole = true;
      ForEachField(row, [&](uint32_t field, uint32_t link) {
        const auto [result, number] = fields_(field, link);
        if (result == NVML_SUCCESS) sum = sum.value_or(0) + number;
        whole &= result == NVML_SUCCESS || IsUnsupported(result);
      });
      if (sum && whole) known_.link_errors.push_back({row.metric, Source::kNvml, *sum});
    }
  }

  void AddLinkTraffic(Metric metric, uint32_t field) {
    const auto rate = [&](uint64_t kib) {
      return Counter{kib, static_cast<uint64_t>(fields_ns_), 1024e9};
    };
    std::optional<uint64_t> sum;
    bool whole = true;
    for (uint32_t link = 0; link < known_.links.value_or(0); ++link) {
      const auto [result, kib] = fields_(field, link);
      whole &= result == NVML_SUCCESS || IsUnsupported(result);
      if (result != NVML_SUCCESS || !(kib >= 0 && kib < 0x1p57)) continue;
      sum = sum.value_or(0) + static_cast<uint64_t>(kib);
      report_.readings.push_back(
          {metric, Source::kNvml, rate(static_cast<uint64_t>(kib)), std::to_string(link)});
    }
    if (sum && whole) Add(metric, rate(*sum));
  }

  // Each as a detail, and as the GPU's own value what `combine` makes of them.
  void AddDetails(Metric metric, std::span<const Detail> details, double scale,
                  const auto& combine) {
    RawValue all = Field(details.front().field);
    for (std::optional<double> so_far; const Detail& detail : details) {
      const auto [result, number] = fields_(detail.field);
      if (result != NVML_SUCCESS) continue;
      report_.readings.push_back({metric, Source::kNvml, number * scale, detail.channel});
      so_far = combine(so_far.value_or(0), number * scale);
      all = *so_far;
    }
    Add(metric, std::move(all));
  }

  int Failures(nvmlReturn_t result, std::initializer_list<Metric> among) const {
    const std::string reason = Explain(result);
    return static_cast<int>(std::ranges::count_if(report_.readings, [&](const Reading& reading) {
      const Missing* const missing = std::get_if<Missing>(&reading.value);
      return missing != nullptr && missing->reason == reason &&
             std::ranges::count(among, reading.metric) > 0;
    }));
  }

  nvmlReturn_t Note(nvmlReturn_t result) {
    if (result != NVML_ERROR_UNKNOWN && (MeansDeadGpu(result) || MeansDriverGone(result)))
      fatal_ = result;
    return result;
  }

  // What the GPU does not support is asked only once. `what` tells a function's uses apart.
  template <typename Function, typename... Args>
  nvmlReturn_t Call(const Function& function, uint32_t what, Args... args) {
    if (known_.unsupported_calls.contains({&function, what})) return NVML_ERROR_NOT_SUPPORTED;
    const nvmlReturn_t result = Note(function(device_, args...));
    if (result == NVML_ERROR_NOT_SUPPORTED) known_.unsupported_calls.insert({&function, what});
    return result;
  }

  // For the functions whose last argument takes the answer.
  template <typename Number = uint32_t, typename Function, typename... Args>
  RawValue Ask(const Function& function, Args... args) {
    Number number = 0;
    const nvmlReturn_t result = Call(function, (0 + ... + args), args..., &number);
    return Answer(result, number);
  }

  template <typename Function, typename... Args>
  RawValue Constant(const Function& function, Args... args) {
    const Known::Call call = {&function, (0 + ... + args)};
    if (const auto found = known_.constants.find(call); found != known_.constants.end())
      return static_cast<double>(found->second);
    RawValue value = Ask(function, args...);
    if (const double* number = std::get_if<double>(&value))
      known_.constants[call] = static_cast<uint32_t>(*number);
    return value;
  }

  RawValue Field(uint32_t field) {
    const auto [result, number] = fields_(field);
    if (result != NVML_SUCCESS && result != NVML_ERROR_UNKNOWN) Note(result);
    return Answer(result, number);
  }

  // Older drivers and GPUs have only the function.
  template <typename Number = uint32_t, typename Function, typename... Args>
  RawValue FieldOrAsk(uint32_t field, const Function& function, Args... args) {
    if (!wishes_.Any({std::ranges::find(kPlainFields, field, &std::pair<Metric, uint32_t>::second)
                          ->first})) {
      return Missing{"not asked for"};
    }
    const auto [result, number] = fields_(field);
    return result == NVML_SUCCESS ? Answer(result, number) : Ask<Number>(function, args...);
  }

  template <typename Number>
  static RawValue Answer(nvmlReturn_t result, Number number) {
    return result == NVML_SUCCESS ? static_cast<double>(number) : Failure(result);
  }

  static RawValue Failure(nvmlReturn_t result) { return Missing{Explain(result)}; }

  void Add(Metric metric, RawValue value) {
    report_.readings.push_back({metric, Source::kNvml, std::move(value)});
  }

  const Api& api_;
  nvmlDevice_t device_;
  const Wishes& wishes_;
  Known& known_;
  bool mig_;
  DeviceReport& report_;
  FieldBatch fields_;
  int64_t fields_ns_ = 0;
  bool reads_link_errors_ = false;
  nvmlReturn_t fatal_ = NVML_SUCCESS;
};

}  // namespace

nvmlReturn_t ReadMetrics(const Api& api, nvmlDevice_t device, const Wishes& wishes,
                         bool pcie_traffic, Known& known, DeviceReport& report) {
  using enum Metric;
  MetricReader reader(api, device, wishes, known, report);
  reader.ReadFields();
  reader.OtherFields();
  // These two also tell whether the GPU is there, and what its processes' figures mean.
  reader.Utilization();
  reader.Memory();
  if (wishes.Any({kTemperature})) reader.Temperatures();
  if (wishes.Any({kPower, kPowerLimit, kEnergy})) reader.Power();
  if (wishes.Any({kCoreClock, kCoreClockMax, kMemoryClock})) reader.Clocks();
  if (wishes.Any({kFanPercent, kFanRpm})) reader.Fans();
  if (wishes.Any({kPcieSpeed, kPcieWidth, kPcieWidthMax})) reader.Link();
  if (wishes.Any({kPcieReceive, kPcieTransmit}) && pcie_traffic) reader.PcieTraffic();
  if (wishes.Any({kEccCorrected, kEccUncorrected})) reader.Ecc();
  if (wishes.Any({kRemappedRows, kRetiredPages, kRepairPending, kRepairFailed})) reader.Repairs();
  reader.CountFailedReads();
  return reader.fate();
}

nvmlReturn_t ReadMemory(const Api& api, nvmlDevice_t device, nvmlMemory_v2_t& memory) {
  memory = {.version = nvmlMemory_v2};
  nvmlReturn_t result = api.nvmlDeviceGetMemoryInfo_v2(device, &memory);
  if (!TryOlder(result) || !api.nvmlDeviceGetMemoryInfo.exists()) return result;
  nvmlMemory_t older = {};
  result = api.nvmlDeviceGetMemoryInfo(device, &older);
  memory = {.total = older.total, .free = older.free, .used = older.used};
  return result;
}

}  // namespace gpukit::nvml
