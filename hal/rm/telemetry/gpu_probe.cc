#include "hal/rm/telemetry/gpu_probe.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "hal/metric.h"
#include "hal/report.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/client/client.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/constants/thermal.h"
#include "hal/vendor_library/retry.h"
#include "platform/file.h"

namespace gpukit::rm {
namespace {

constexpr double kPcieGigatransfers[] = {2.5, 5, 8, 16, 32, 64};
constexpr uint32_t kMostSensors = 8;

std::string Explain(const RmClient& client, uint32_t status) {
  switch (status) {
    case NV_ERR_OPERATING_SYSTEM:
      return "NVIDIA's driver: " + ErrorText(client.error());
    case NV_ERR_NOT_SUPPORTED:
      return "not supported by this GPU or driver";
    case NV_ERR_INSUFFICIENT_PERMISSIONS:
      return "NVIDIA's driver denies this user access";
    case NV_ERR_GPU_IS_LOST:
      return "the GPU is lost";
    default:
      return absl::StrCat("NVIDIA's driver answered with status 0x", absl::Hex(status));
  }
}

// One sample of an open GPU.
class Sample {
 public:
  Sample(RmClient& client, DeviceReport& report) : client_(client), report_(report) {}

  // A status after which the client is of no more use, or NV_OK.
  uint32_t fatal() const { return fatal_; }

  void Identify(GpuInfo& gpu) {
    OwnParams name = ParamsOf(NV2080_CTRL_CMD_GPU_GET_NAME_STRING);
    if (Ask(name) == NV_OK) {
      gpu.name = name.GetText("gpuNameString.ascii");
    }
    OwnParams uuid = ParamsOf(NV2080_CTRL_CMD_GPU_GET_GID_INFO);
    if (Ask(uuid) == NV_OK) gpu.uuid = uuid.GetText("data");
  }

  void Memory() {
    std::array kib = {NV2080_CTRL_FB_INFO_INDEX_TOTAL_RAM_SIZE, NV2080_CTRL_FB_INFO_INDEX_HEAP_SIZE,
                      NV2080_CTRL_FB_INFO_INDEX_HEAP_FREE};
    const uint32_t status = AskList(NV2080_CTRL_CMD_FB_GET_INFO_V2, "fbInfoList", kib);
    const double total = kib[0] * 1024.0, heap = kib[1] * 1024.0, free = kib[2] * 1024.0;
    Add(Metric::kMemoryTotal, status, total);
    Add(Metric::kMemoryUsed, status, heap - free);
    Add(Metric::kMemoryReserved, status, total - heap);
    Add(Metric::kMemoryFree, status, free);
  }

  void Link() {
    std::array link = {NV2080_CTRL_BUS_INFO_INDEX_PCIE_GPU_LINK_CTRL_STATUS};
    const uint32_t status = AskList(NV2080_CTRL_CMD_BUS_GET_INFO_V2, "busInfoList", link);
    const uint32_t generation = (link[0] >> 16) & 0xf;
    if (status != NV_OK || (generation >= 1 && generation <= std::size(kPcieGigatransfers))) {
      Add(Metric::kPcieSpeed, status, status == NV_OK ? kPcieGigatransfers[generation - 1] : 0);
    }
    Add(Metric::kPcieWidth, status, (link[0] >> 20) & 0x3f);
  }

  struct Sensor {
    uint32_t index;
    Metric metric;
  };

  // `sensors` is learnt once.
  void Temperatures(std::optional<std::vector<Sensor>>& sensors) {
    if (!sensors) {
      std::vector<Sensor> found;
      const uint32_t status = FindSensors(found);
      if (status != NV_OK) return Add(Metric::kTemperature, status, 0);
      sensors = std::move(found);
    }
    for (const Sensor& sensor : *sensors) {
      uint32_t value = sensor.index;
      const uint32_t status = AskThermal(thermal::kSensorReading, 1, value);
      Add(sensor.metric, status, static_cast<int32_t>(value));
    }
  }

  // Those that hold video memory. The driver lists monitors too, gpukit among them.
  void Processes(const ProcessLookup& lookup) {
    OwnParams list = ParamsOf(NV2080_CTRL_CMD_GPU_GET_PIDS);
    list.Set("id", NV20_SUBDEVICE_0);
    uint32_t status = Ask(list);
    const uint32_t count = std::min(list.Get("pidTblCount"), list.Count("pidTbl"));
    std::vector<Client> clients;
    for (uint32_t first = 0; first < count && status == NV_OK;) {
      OwnParams info = ParamsOf(NV2080_CTRL_CMD_GPU_GET_PID_INFO);
      const uint32_t batch = std::min(count - first, info.Count("pidInfoList[].pid"));
      info.Set("pidInfoListCount", batch);
      for (uint32_t i = 0; i < batch; ++i) {
        info.Set("pidInfoList[].pid", list.Get("pidTbl", first + i), i);
      }
      status = Ask(info);
      for (uint32_t i = 0; i < batch && status == NV_OK; ++i) {
        const uint32_t pid = info.Get("pidInfoList[].pid", i);
        const uint64_t bytes = info.Get64("pidInfoList[].data.vidMemUsage.memPrivate", i) +
                               info.Get64("pidInfoList[].data.vidMemUsage.memSharedOwned", i);
        if (info.Get("pidInfoList[].result", i) != NV_OK || bytes == 0) continue;
        clients.push_back({pid, lookup ? lookup(pid) : ProcessInfo{.pid = pid}, bytes});
      }
      first += batch;
    }
    if (status == NV_OK) {
      report_.clients = std::move(clients);
    } else {
      report_.clients_reason = Explain(client_, status);
    }
  }

 private:
  OwnParams ParamsOf(uint32_t control) const {
    return client_.ParamsOf(CallKind::kControl, control);
  }

  uint32_t Note(uint32_t status) {
    if (status == NV_ERR_GPU_IS_LOST || status == NV_ERR_OPERATING_SYSTEM ||
        status == NV_ERR_INVALID_CLIENT || status == NV_ERR_INVALID_OBJECT_HANDLE) {
      fatal_ = status;
    }
    return status;
  }

  uint32_t Ask(const OwnParams& params) {
    return fatal_ != NV_OK ? fatal_ : Note(client_.Control(client_.subdevice(), params));
  }

  // Replaces each index by its value.
  uint32_t AskList(uint32_t control, const std::string& list, std::span<uint32_t> values) {
    OwnParams params = ParamsOf(control);
    params.Set(list + "Size", values.size());
    for (uint32_t i = 0; i < values.size(); ++i) params.Set(list + "[].index", values[i], i);
    const uint32_t status = Ask(params);
    for (uint32_t i = 0; i < values.size(); ++i) values[i] = params.Get(list + "[].data", i);
    return status;
  }

  // `value` goes in as the first operand, and comes back from operand `out`.
  uint32_t AskThermal(uint32_t opcode, size_t out, uint32_t& value) {
    if (fatal_ != NV_OK) return fatal_;
    thermal::Program program = {.count = 1};
    thermal::Instruction& instruction = program.instructions[0];
    instruction = {.opcode = opcode, .operands = {value}};
    // Where the kernel has the control, it answers from a cache and spares the firmware.
    const uint32_t control = ParamsOf(NV2080_CTRL_CMD_THERMAL_SYSTEM_EXECUTE_V2).size() != 0
                                 ? NV2080_CTRL_CMD_THERMAL_SYSTEM_EXECUTE_V2
                                 : NV2080_CTRL_CMD_THERMAL_SYSTEM_EXECUTE_V2_PHYSICAL;
    const uint32_t status =
        Note(client_.Control(client_.subdevice(), control, &program, sizeof(program)));
    value = instruction.operands[out];
    if (status != NV_OK) return status;
    return instruction.executed != 0 ? instruction.result : NV_ERR_NOT_SUPPORTED;
  }

  uint32_t FindSensors(std::vector<Sensor>& sensors) {
    uint32_t count = 0;
    uint32_t status = AskThermal(thermal::kSensorsAvailable, 0, count);
    for (uint32_t index = 0; status == NV_OK && index < std::min(count, kMostSensors); ++index) {
      uint32_t value = index;
      status = AskThermal(thermal::kSensorTarget, 1, value);
      if (status == NV_OK) status = AskThermal(thermal::kTargetType, 1, value);
      if (value == thermal::kTargetGpu) sensors.push_back({index, Metric::kTemperature});
      if (value == thermal::kTargetMemory) sensors.push_back({index, Metric::kMemoryTemperature});
    }
    return status;
  }

  void Add(Metric metric, uint32_t status, double value) {
    report_.readings.push_back(
        {metric, Source::kRm,
         status == NV_OK ? RawValue(value) : RawValue(Missing{Explain(client_, status)})});
  }

  RmClient& client_;
  DeviceReport& report_;
  uint32_t fatal_ = NV_OK;
};

class GpuProbe : public Probe {
 public:
  GpuProbe(std::shared_ptr<const Connection> connection, GpuInfo gpu)
      : connection_(std::move(connection)),
        gpu_(std::move(gpu)),
        retry_(connection_->options.retry_period) {}

  std::vector<DeviceReport> Describe() const override {
    return {{.source = Source::kRm, .identity = OwnIdentity()}};
  }

  std::vector<DeviceReport> Read() override {
    DeviceReport report = {.source = Source::kRm};
    if (connection_->options.cards.is_suspended(gpu_.pci_address)) {
      report.state = DeviceState::kSuspended;
    } else {
      ReadAwake(report);
    }
    report.identity = OwnIdentity();
    return {std::move(report)};
  }

 private:
  Identity OwnIdentity() const {
    return {.id = gpu_.pci_address,
            .uuid = gpu_.uuid,
            .vendor = "nvidia",
            .name = gpu_.name,
            .driver = "nvidia",
            .properties = {{"driver_version", connection_->driver->Version()}}};
  }

  void ReadAwake(DeviceReport& report) {
    const bool fresh = !client_ && retry_.Due();
    if (fresh) {
      client_ = std::make_unique<RmClient>(*connection_->driver, connection_->abi);
      GiveUpUnlessOk(client_->Connect(gpu_));
    }
    if (client_) {
      Sample sample(*client_, report);
      if (fresh) sample.Identify(gpu_);
      sample.Memory();
      sample.Temperatures(sensors_);
      sample.Link();
      sample.Processes(connection_->options.lookup);
      GiveUpUnlessOk(sample.fatal());
    }
    if (client_) {
      report.reason = "only NVML can read this";
      return;
    }
    report.reason = report.clients_reason = failure_;
    if (lost_) report.state = DeviceState::kLost;
  }

  void GiveUpUnlessOk(uint32_t status) {
    if (status == NV_OK) return;
    failure_ = Explain(*client_, status);
    lost_ = status == NV_ERR_GPU_IS_LOST;
    client_.reset();
    retry_.Postpone();
  }

  const std::shared_ptr<const Connection> connection_;
  GpuInfo gpu_;
  Retry retry_;
  std::unique_ptr<RmClient> client_;
  std::optional<std::vector<Sample::Sensor>> sensors_;
  std::string failure_;  // Why there is no client.
  bool lost_ = false;
};

}  // namespace

std::shared_ptr<Probe> MakeGpuProbe(std::shared_ptr<const Connection> connection, GpuInfo gpu) {
  return std::make_shared<GpuProbe>(std::move(connection), std::move(gpu));
}

}  // namespace gpukit::rm
