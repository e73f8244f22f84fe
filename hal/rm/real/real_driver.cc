#include "hal/rm/real/real_driver.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "hal/pci.h"
#include "hal/rm/abi/abi.h"
#include "hal/rm/abi/params.h"
#include "hal/rm/client/client.h"
#include "hal/rm/constants/constants.h"
#include "hal/rm/driver.h"
#include "hal/rm/real/information.h"
#include "platform/file.h"
#include "platform/mutex.h"

namespace gpukit::rm {
namespace {

constexpr size_t kMaxCards = 32;  // NV_MAX_DEVICES.

// nv_ioctl_rm_api_version_t. It is needed before a table can be chosen, and so never changes.
struct VersionQuery {
  uint32_t cmd = NV_RM_API_VERSION_CMD_QUERY;
  uint32_t reply = 0;
  std::array<char, 64> version{};
};

std::string PathOf(const std::string& root, Node node) {
  if (node.kind == Node::Kind::kGpu) return absl::StrCat(root, "/dev/nvidia", node.minor);
  return root + (node.kind == Node::Kind::kUvm ? "/dev/nvidia-uvm" : "/dev/nvidiactl");
}

// As open(2).
int OpenNode(const std::string& root, Node node) {
  const std::string path = PathOf(root, node);
  while (true) {
    const int fd = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (fd >= 0 || errno != EINTR) return fd;
  }
}

int Request(int file, uint32_t request, void* argument) {
  const int result = ioctl(file, request, argument);
  return result < 0 ? -errno : result;
}

// For calls that may safely be made twice.
int Query(int file, uint32_t escape, void* argument, size_t size) {
  while (true) {
    const int result = Request(file, EscapeRequest(escape, size), argument);
    if (result != -EINTR) return result;
  }
}

// An epoll set forgets a file when the last descriptor and mapping of it go, in whatever process.
// Null for a file that cannot be polled.
std::function<bool()> WatchLastUse(int file) {
  const auto set = std::make_shared<Descriptor>(epoll_create1(EPOLL_CLOEXEC));
  epoll_event nothing = {};
  if (epoll_ctl(set->get(), EPOLL_CTL_ADD, file, &nothing) != 0) {
    if (errno == EPERM) return nullptr;
    return [] { return true; };
  }
  return [set, file] {
    constexpr int kCompareWithEpollTarget = 7;  // KCMP_EPOLL_TFD.
    const std::array<int, 3> slot = {set->get(), file, 0};
    const pid_t self = getpid();
    return syscall(SYS_kcmp, self, self, kCompareWithEpollTarget, set->get(), slot.data()) >= 0 ||
           errno != ENOENT;
  };
}

class RealDriver final : public Driver {
 public:
  RealDriver(std::string root, std::string version, std::vector<GpuInfo> gpus)
      : root_(std::move(root)), version_(std::move(version)), gpus_(std::move(gpus)) {}

  std::string Version() const override { return version_; }
  std::vector<GpuInfo> Gpus() const override { return gpus_; }

  int Open(Node node) override {
    MutexLock lock(mutex_);
    if (node.kind == Node::Kind::kGpu && openers_.contains(node.minor)) {
      const std::function<int()> open = openers_[node.minor];
      lock.unlock();
      return open();
    }
    lock.unlock();
    const int fd = OpenNode(root_, node);
    return fd < 0 ? -errno : fd;
  }

  void Rescan() override {
    if (const auto now = OpenRealDriver({.root = root_}); now.ok()) gpus_ = (*now)->Gpus();
  }

  bool FilesAreDescriptors() const override { return true; }

  void OpenThrough(uint32_t minor, const std::function<int()>& open) override {
    const MutexLock lock(mutex_);
    openers_[minor] = open;
  }

  void Close(int file) override { close(file); }

  int Ioctl(int file, uint32_t request, void* argument) override {
    return Request(file, request, argument);
  }

  int Map(int file, uint64_t offset, uint64_t /*length*/, Pages& pages) override {
    pages = {Descriptor(fcntl(file, F_DUPFD_CLOEXEC, 0)), offset, WatchLastUse(file)};
    return -pages.descriptor.error();
  }

  void Unmapped(int /*file*/, uint64_t /*offset*/, uint64_t /*length*/) override {}

  int Events(int file, Descriptor& events) override {
    events = Descriptor(fcntl(file, F_DUPFD_CLOEXEC, 0));
    return -events.error();
  }

 private:
  const std::string root_;
  const std::string version_;
  std::vector<GpuInfo> gpus_;
  Mutex mutex_;
  std::map<uint32_t, std::function<int()>> openers_ GUARDED_BY(mutex_);
};

absl::Status OpenError(const std::string& root, int error) {
  const std::string what = absl::StrCat("cannot open ", PathOf(root, {}), ": ", ErrorText(error));
  if (error == EACCES || error == EPERM) return absl::PermissionDeniedError(what);
  if (error != ENOENT && error != ENXIO && error != ENODEV) return absl::UnavailableError(what);
  const bool loaded = Directory(root + "/proc/driver/nvidia").Has("version");
  return absl::NotFoundError(absl::StrCat(
      what, loaded ? "; NVIDIA's driver is loaded, and nvidia-modprobe makes its device files"
                   : "; NVIDIA's driver is not loaded"));
}

absl::StatusOr<std::vector<GpuInfo>> ListCards(int control, const Abi& abi) {
  const Call* const call = abi.Find(CallKind::kEscape, NV_ESC_CARD_INFO);
  if (call == nullptr || call->params == nullptr) {
    return absl::FailedPreconditionError("the ABI table lacks NV_ESC_CARD_INFO");
  }
  const Layout& layout = *call->params;
  std::vector<std::byte> cards(kMaxCards * layout.size);
  if (const int result = Query(control, NV_ESC_CARD_INFO, cards.data(), cards.size()); result < 0) {
    return absl::UnavailableError("NVIDIA's driver does not list its GPUs: " + ErrorText(-result));
  }
  std::vector<GpuInfo> gpus;
  for (size_t start = 0; start < cards.size(); start += layout.size) {
    const auto get = [card = Params(&layout, &cards[start])](auto name) { return card.Get(name); };
    if (get("valid") == 0) continue;
    gpus.push_back({.minor = get("minor_number"),
                    .gpu_id = get("gpu_id"),
                    .pci_address = PciAddress(get("pci_info.domain"), get("pci_info.bus"),
                                              get("pci_info.slot"), get("pci_info.function"))});
  }
  return gpus;
}

absl::StatusOr<std::string> AskVersion(const std::string& root, const Descriptor& control) {
  VersionQuery query;
  const int result = Query(control.get(), NV_ESC_CHECK_VERSION_STR, &query, sizeof query);
  if (result < 0) {
    return absl::UnavailableError(
        absl::StrCat(PathOf(root, {}), " does not tell a driver version: ", ErrorText(-result)));
  }
  return std::string(query.version.data(), strnlen(query.version.data(), query.version.size()));
}

// Wakes the GPU. The driver then shows these in /proc, unless that is hidden.
void Identify(Driver& driver, const Abi& abi, const std::string& root, GpuInfo& gpu) {
  const Descriptor awake(OpenNode(root, {Node::Kind::kGpu, gpu.minor}));
  if (awake.get() < 0) return;
  ReadInformation(root, {&gpu, 1});
  RmClient client(driver, abi);
  if ((!gpu.uuid.empty() && !gpu.name.empty()) || client.Connect(gpu) != NV_OK) return;
  const OwnParams uuid(abi, CallKind::kControl, NV2080_CTRL_CMD_GPU_GET_GID_INFO);
  if (client.Control(client.subdevice(), uuid) == NV_OK) gpu.uuid = uuid.GetText("data");
  const OwnParams name(abi, CallKind::kControl, NV2080_CTRL_CMD_GPU_GET_NAME_STRING);
  if (client.Control(client.subdevice(), name) == NV_OK)
    gpu.name = name.GetText("gpuNameString.ascii");
}

}  // namespace

absl::StatusOr<std::string> RealDriverVersion(const std::string& root) {
  const Descriptor control(OpenNode(root, {}));
  return control.get() < 0 ? OpenError(root, control.error()) : AskVersion(root, control);
}

absl::StatusOr<std::unique_ptr<Driver>> OpenRealDriver(const RealDriverOptions& options) {
  const std::string& root = options.root;
  const Descriptor control(OpenNode(root, {}));
  if (control.get() < 0) return OpenError(root, control.error());
  absl::StatusOr<std::string> version = AskVersion(root, control);
  if (!version.ok()) return version.status();
  const absl::StatusOr<const Abi*> abi = Abi::ForVersion(*version);
  if (!abi.ok()) return abi.status();

  absl::StatusOr<std::vector<GpuInfo>> gpus = ListCards(control.get(), **abi);
  if (!gpus.ok()) return gpus.status();
  std::erase_if(*gpus, [&](const GpuInfo& gpu) {
    const std::string path = PathOf(root, {Node::Kind::kGpu, gpu.minor});
    if (access(path.c_str(), F_OK) == 0) return false;
    options.on_lack(
        absl::StrCat(gpu.pci_address, " is left out, since there is no ", path),
        absl::StrCat("nvidia-modprobe -c", gpu.minor, "  # or give the container that file"));
    return true;
  });
  if (const std::string path = PathOf(root, {Node::Kind::kUvm}); access(path.c_str(), F_OK) != 0) {
    options.on_lack(absl::StrCat("there is no ", path, ", without which CUDA does not start"),
                    "nvidia-modprobe -u -c0  # and then start gpukit again");
  }
  if (!Directory(root + "/proc/driver/nvidia").Has("gpus")) {
    options.on_lack("/proc/driver/nvidia is hidden, so each GPU is woken to ask for its UUID",
                    "give the container /proc/driver/nvidia");
  }
  ReadInformation(root, *gpus);
  RealDriver asked(root, *version, {});
  for (GpuInfo& gpu : *gpus) {
    if (options.wake && (gpu.uuid.empty() || gpu.name.empty())) Identify(asked, **abi, root, gpu);
  }
  return std::make_unique<RealDriver>(root, *std::move(version), *std::move(gpus));
}

}  // namespace gpukit::rm
