#include "broker/config/config.h"

#include <grp.h>
#include <pwd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "broker/config/config.pb.h"
#include "broker/wire/protocol.h"
#include "platform/size.h"
#include "platform/textproto/textproto.h"
#include "platform/unix_socket/unix_socket.h"
#include "policy/shares.h"

namespace gpukit::broker {
namespace {

constexpr uint32_t kVersion = 1;
constexpr int kMaxTenants = 1024;
constexpr size_t kMaxName = sizeof(gpukit_tenant::name) - 1;

using Step = TextProto::Step;

std::optional<uint32_t> ParseNumber(std::string_view text, int base) {
  uint32_t number = 0;
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number, base);
  if (result.ec != std::errc() || result.ptr != end || number == UINT32_MAX) return std::nullopt;
  return number;
}

bool IsName(std::string_view name) {
  return !name.empty() && name.size() <= kMaxName && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '.' || c == '_' || c == '-';
  });
}

bool CouldNameGpu(std::string_view name) {
  name = absl::StripAsciiWhitespace(name);
  return ParseNumber(name, 10) || absl::StartsWithIgnoreCase(name, "GPU-") ||
         (absl::StrContains(name, ':') && absl::StrContains(name, '.'));
}

std::string WrongVersion(uint32_t version) {
  return absl::StrCat("the file has version ", version, ", and this gpukit reads version ",
                      kVersion);
}

void SetSchedules(Plan& plan) {
  std::vector<Contender> contenders;
  for (const Plan::Entry& entry : plan.tenants) {
    const TenantSettings& settings = entry.tenant.settings;
    contenders.push_back({settings.limits.compute, {}, settings.schedule.paused});
    for (const rm::GpuInfo& gpu : entry.tenant.gpus) contenders.back().gpus.push_back(gpu.gpu_id);
  }
  const std::vector<Schedule> schedules = PlanSchedules(contenders);
  for (size_t i = 0; i < schedules.size(); ++i)
    plan.tenants[i].tenant.settings.schedule = schedules[i];
}

// Turns a parsed file into a plan, and keeps the first thing that is wrong with it.
class Checker {
 public:
  Checker(const TextProto& text, const std::string& path, std::span<const rm::GpuInfo> gpus)
      : text_(text), folder_(path.substr(0, path.rfind('/') + 1)), gpus_(gpus) {}

  absl::StatusOr<Plan> Check(const config::File& file) {
    if (!file.has_version())
      Fail({}, absl::StrCat("the line 'version: ", kVersion, "' is missing"));
    if (file.version() != kVersion) Fail({{"version"}}, WrongVersion(file.version()));
    if (file.tenant_size() > kMaxTenants) {
      Fail({{"tenant", kMaxTenants}}, absl::StrCat("more than ", kMaxTenants, " tenants"));
    }
    Plan plan;
    const auto socket = [&](std::string_view name, const config::Socket& one) {
      return Socket(one, [&](Step field, std::string_view problem) {
        return text_.Error({{name}, field}, problem);
      });
    };
    if (file.has_status_socket())
      plan.status_socket = socket("status_socket", file.status_socket());
    if (file.has_control_socket()) {
      plan.control_socket = socket("control_socket", file.control_socket());
    }
    if (file.has_vsock_port()) plan.vsock_port = file.vsock_port();
    if (plan.vsock_port == UINT32_MAX) Fail({{"vsock_port"}}, "vsock_port: that is not a port");
    plan.vsock_origin = text_.Error({{"vsock_port"}}, "").message();
    for (int i = 0; i < file.tenant_size() && status_.ok(); ++i) {
      plan.tenants.push_back(Entry(file.tenant(i), {"tenant", i}));
    }
    if (!status_.ok()) return status_;
    plan.lacks = std::move(lacks_);
    SetSchedules(plan);
    return plan;
  }

 private:
  void Fail(std::initializer_list<Step> at, std::string_view problem) {
    status_.Update(text_.Error(at, problem));
  }

  void Lack(const absl::Status& placed, std::string_view what) {
    lacks_.emplace_back(placed.message());
    absl::StrAppend(&problem_, problem_.empty() ? "" : "; ", what);
  }

  Plan::Entry Entry(const config::Tenant& tenant, Step at) {
    problem_.clear();
    if (!tenant.has_name()) {
      Fail({at}, "the tenant has no name");
    } else if (!IsName(tenant.name())) {
      Fail({at, {"name"}}, absl::StrCat("the name '", tenant.name(), "' is not 1 to ", kMaxName,
                                        " letters, digits, '.', '_' or '-'"));
    } else if (!names_.insert(tenant.name()).second) {
      Fail({at, {"name"}}, absl::StrCat("there is already a tenant '", tenant.name(), "'"));
    }
    if (!tenant.has_socket() && !tenant.has_vm_socket() && tenant.cid().empty()) {
      Fail({at}, "the tenant has no socket, vm_socket or cid");
    }
    const auto socket = [&](std::string_view name, const config::Socket& one) {
      return Socket(one, [&](Step field, std::string_view problem) {
        return text_.Error({at, {name}, field}, problem);
      });
    };
    Plan::Entry entry = {.tenant = {tenant.name(), Gpus(tenant, at), Limits(tenant, at)},
                         .cids = Cids(tenant, at),
                         .origin = std::string(text_.Error({at}, "").message())};
    if (tenant.has_socket()) entry.socket = socket("socket", tenant.socket());
    if (tenant.has_vm_socket()) {
      entry.vm_socket = socket("vm_socket", tenant.vm_socket());
      const absl::Status named = CheckVmSocketPath(tenant.vm_socket().path());
      if (!named.ok()) Fail({at, {"vm_socket"}, {"path"}}, named.message());
    }
    entry.tenant.problem = problem_;
    return entry;
  }

  std::vector<uint32_t> Cids(const config::Tenant& tenant, Step at) {
    for (int i = 0; i < tenant.cid_size() && status_.ok(); ++i) {
      const uint32_t cid = tenant.cid(i);
      // The hypervisor, the host and "any". 1 is this machine's own programs.
      if (cid == 0 || cid == 2 || cid == UINT32_MAX) {
        Fail({at, {"cid", i}}, absl::StrCat("cid: ", cid, " is reserved; a VM's is 3 or more"));
      } else if (!cids_.insert(cid).second) {
        Fail({at, {"cid", i}}, absl::StrCat("cid: ", cid, " is already a tenant's"));
      }
    }
    return {tenant.cid().begin(), tenant.cid().end()};
  }

  std::vector<rm::GpuInfo> Gpus(const config::Tenant& tenant, Step at) {
    std::vector<std::string> names;
    for (int i = 0; i < tenant.gpu_size() && status_.ok(); ++i) {
      const std::string& name = tenant.gpu(i);
      const auto one = ChooseGpus(gpus_, {&name, 1});
      if (one.ok()) {
        names.push_back(name);
      } else if (CouldNameGpu(name)) {
        Lack(text_.Error({at, {"gpu", i}}, one.status().message()), "there is no GPU " + name);
      } else {
        Fail({at, {"gpu", i}}, one.status().message());
      }
    }
    if (names.empty() && !tenant.gpu().empty()) return {};
    return ChooseGpus(gpus_, names).value_or(std::vector<rm::GpuInfo>());
  }

  TenantSettings Limits(const config::Tenant& tenant, Step at) {
    const auto size = [&](std::string_view field, const std::string& text) {
      const std::optional<uint64_t> bytes = ParseSize(text);
      if (!bytes) {
        Fail({at, {field}}, absl::StrCat(field, ": '", text, "' is not a size such as 8GiB"));
      }
      return bytes.value_or(0);
    };
    const auto count = [&](std::string_view field, uint32_t value, uint32_t max) {
      if (value < 1 || value > max) {
        Fail({at, {field}}, absl::StrCat(field, ": ", value, " is not from 1 to ", max));
      }
      return value;
    };
    TenantSettings settings;
    TenantLimits& limits = settings.limits;
    if (tenant.has_memory()) limits.memory_bytes = size("memory", tenant.memory());
    if (tenant.has_pinned_memory()) {
      limits.pinned_bytes = size("pinned_memory", tenant.pinned_memory());
    }
    if (tenant.has_fabric_memory()) {
      limits.fabric_bytes = size("fabric_memory", tenant.fabric_memory());
    }
    if (tenant.has_guaranteed_memory()) {
      limits.guaranteed_bytes = size("guaranteed_memory", tenant.guaranteed_memory());
      if (limits.guaranteed_bytes > limits.memory_bytes.value_or(UINT64_MAX)) {
        Fail({at, {"guaranteed_memory"}},
             absl::StrCat("guaranteed_memory: ", tenant.guaranteed_memory(),
                          " is more than its memory of ", tenant.memory()));
      }
    }
    if (tenant.has_frame_size()) {
      const uint64_t bytes = size("frame_size", tenant.frame_size());
      if (bytes < 4096 || bytes > GPUKIT_MAX_FRAME) {
        Fail({at, {"frame_size"}},
             absl::StrCat("frame_size: ", tenant.frame_size(), " is not from 4KiB to ",
                          FormatSize(GPUKIT_MAX_FRAME)));
      }
      limits.frame_bytes = static_cast<uint32_t>(bytes);
    }
    if (tenant.has_objects()) limits.objects = count("objects", tenant.objects(), 1 << 24);
    if (tenant.has_descriptors()) {
      limits.descriptors = count("descriptors", tenant.descriptors(), 1 << 16);
    }
    if (tenant.has_calls_in_flight()) {
      limits.calls_in_flight = count("calls_in_flight", tenant.calls_in_flight(), 1024);
    }
    if (tenant.has_guests()) settings.guests = count("guests", tenant.guests(), 1024);
    if (tenant.has_share()) limits.compute.share = count("share", tenant.share(), kMostShare);
    if (tenant.has_compute_limit()) {
      limits.compute.percent = ParsePercent(tenant.compute_limit());
      if (!limits.compute.percent) {
        Fail({at, {"compute_limit"}}, absl::StrCat("compute_limit: '", tenant.compute_limit(),
                                                   "' is not a whole percentage from 1% to 100%"));
      }
    }
    settings.schedule.paused = tenant.paused();
    return settings;
  }

  // `error` makes an error at a field of the socket.
  SocketPlan Socket(const config::Socket& socket, const auto& error) {
    const auto fail = [&](std::string_view field, std::string_view problem) {
      status_.Update(error({field}, problem));
    };
    const auto lack = [&](std::string_view field, std::string_view what) {
      Lack(error({field}, what), what);
    };
    SocketPlan plan = {
        .path = socket.path().starts_with('/') ? socket.path() : folder_ + socket.path(),
        .origin = std::string(error({"path"}, "").message())};
    if (socket.path().empty()) {
      fail("path", "the socket has no path");
    } else if (const auto address = UnixAddress(plan.path); !address.ok()) {
      fail("path", address.status().message());
    } else if (!paths_.insert(std::filesystem::path(plan.path).lexically_normal()).second) {
      fail("path", absl::StrCat("there is already a socket at ", plan.path));
    }
    if (socket.has_mode()) {
      plan.access.mode = ParseNumber(socket.mode(), 8).value_or(UINT32_MAX);
      if (plan.access.mode > 0777) {
        fail("mode", absl::StrCat("'", socket.mode(), "' is not a mode such as 0660"));
      }
    }
    if (socket.has_owner()) {
      plan.access.owner = ParseNumber(socket.owner(), 10);
      const passwd* user = plan.access.owner ? nullptr : getpwnam(socket.owner().c_str());
      if (user != nullptr) plan.access.owner = user->pw_uid;
      if (!plan.access.owner)
        lack("owner", absl::StrCat("there is no user '", socket.owner(), "'"));
    }
    if (socket.has_group()) {
      plan.access.group = ParseNumber(socket.group(), 10);
      const group* found = plan.access.group ? nullptr : getgrnam(socket.group().c_str());
      if (found != nullptr) plan.access.group = found->gr_gid;
      if (!plan.access.group) {
        lack("group", absl::StrCat("there is no group '", socket.group(), "'"));
        plan.access.mode &= ~mode_t{070};  // Or the broker's own group would get in.
      }
    }
    return plan;
  }

  const TextProto& text_;
  const std::string folder_;
  const std::span<const rm::GpuInfo> gpus_;
  std::set<std::string> names_;
  std::set<std::string> paths_;
  std::set<uint32_t> cids_;
  std::vector<std::string> lacks_;
  std::string problem_;  // Of the tenant at hand.
  absl::Status status_;
};

}  // namespace

absl::StatusOr<Plan> ReadConfig(const std::string& path, std::span<const rm::GpuInfo> gpus,
                                std::optional<std::string_view> content) {
  config::File file;
  const absl::StatusOr<TextProto> text =
      content ? TextProto::Parse(path, *content, file) : TextProto::Read(path, file);
  if (text.ok()) return Checker(*text, path, gpus).Check(file);
  if (file.version() <= kVersion) return text.status();
  return absl::InvalidArgumentError(
      absl::StrCat(text.status().message(), " (", WrongVersion(file.version()), ")"));
}

}  // namespace gpukit::broker
