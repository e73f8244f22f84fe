#include "hal/linux/process_probe.h"

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "hal/linux/attribute.h"
#include "hal/linux/fdinfo.h"
#include "hal/linux/kfd.h"
#include "hal/linux/process_info.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/kernel.h"

namespace gpukit {
namespace {

// Marks the made-up id of a process that holds a node but shows no statistics.
constexpr uint64_t kNoStatistics = uint64_t{1} << 63;

// "renderD128" if descriptor `fd` is that DRM node; otherwise empty.
std::string DrmNode(const Directory& fds, const std::string& fd, const std::string& target) {
  constexpr std::string_view kFolder = "/dev/dri/";
  constexpr uint32_t kDrmMajor = 226;
  const size_t folder = target.rfind(kFolder);
  if (folder == std::string::npos) return "";
  // A container may have the node under another name, so its number is better where there is one.
  if (const auto minor = DeviceMinor(fds, fd, kDrmMajor)) {
    return absl::StrCat(*minor >= 128 ? "renderD" : "card", *minor);
  }
  const std::string_view node =
      absl::StripSuffix(std::string_view(target).substr(folder + kFolder.size()), " (deleted)");
  return NumberAfter(node, "card") || NumberAfter(node, "renderD") ? std::string(node) : "";
}

// Programs that open a GPU for others, and keep a copy of the descriptor.
bool OnlyKeepsDescriptors(const ProcessInfo& process) {
  constexpr std::string_view kKeepers[] = {
      "systemd", "systemd-logind", "elogind",     "elogind-daemon",
      "seatd",   "dbus-daemon",    "dbus-broker", "init"};
  return std::ranges::count(kKeepers, process.name) > 0;
}

class Scan {
 public:
  Scan(const Directory& root, const std::vector<Card>& cards, const ProcessLookup& lookup,
       ProcessRota& rota)
      : root_(root),
        proc_(root.Open("proc")),
        cards_(cards),
        lookup_(lookup),
        asleep_(cards.size()),
        kfd_(std::ranges::count(cards, "amdgpu", &Card::driver) > 0 ? ReadKfd(root) : KfdState()) {
    // KFD gives the host's ids.
    if (!kfd_.pids.empty() && HasOwnPids(proc_)) kfd_ = {kfd_.nodes};
    // gpukit itself holds a render node for a moment, when it queries an Intel card.
    const std::string self = proc_.ReadLink("self");
    std::vector<int64_t> pids;
    for (const Directory::Entry& entry : proc_.List()) {
      const auto pid = NumberAfter(entry.name, "");
      if (pid && entry.name != self) pids.push_back(*pid);
    }
    for (ProcessRota::Process& process : rota.Plan(pids, MonotonicNanos())) {
      if (process.result == Result::kDue) process.result = Visit(process.pid);
      denied_ |= process.result == Result::kDenied;
    }
  }

  // `reports` has one entry for each card.
  void Fill(std::vector<DeviceReport>& reports) {
    for (DeviceReport& report : reports) {
      if (proc_.error() != 0) {
        report.clients_reason = "cannot read /proc: " + ErrorText(proc_.error());
        continue;
      }
      report.clients.emplace();
      if (denied_) report.clients_reason = "other users' processes are hidden from this user";
    }
    for (auto& [key, seen] : clients_) {
      const ProcessInfo* owner = Blame(seen.holders);
      if (owner == nullptr || (key.second >= kNoStatistics && OnlyKeepsDescriptors(*owner)))
        continue;
      seen.client.process = *owner;
      if (cards_[key.first].driver == "amdgpu" && !AdaptToKfd(seen.client, reports[key.first]))
        continue;
      reports[key.first].clients->push_back(std::move(seen.client));
    }
    for (DeviceReport& report : reports) AddKfd(report);
  }

 private:
  using Result = ProcessRota::Result;

  struct Seen {
    Client client;
    std::set<int64_t> holders;
  };

  template <typename Predicate>
  std::optional<size_t> FindCard(Predicate predicate) const {
    if (std::ranges::count_if(cards_, predicate) != 1) return std::nullopt;
    return std::ranges::find_if(cards_, predicate) - cards_.begin();
  }

  // False if the client is only there because ROCm opens every GPU.
  bool AdaptToKfd(Client& client, DeviceReport& report) const {
    const int64_t pid = client.process.pid;
    if (!kfd_.pids.contains(pid) && !kfd_holders_.contains(pid)) return true;
    const auto is_its = [&](const KfdUse& use) {
      return use.pid == pid && use.node.card == report.identity.id;
    };
    // What it has on a GPU that it does not use is its page tables.
    constexpr uint64_t kIdleBytes = 8 << 20;
    if (kfd_.pids.contains(pid) ? std::ranges::none_of(kfd_.uses, is_its)
                                : client.memory_bytes.value_or(0) < kIdleBytes &&
                                      client.shared_memory_bytes.value_or(0) < kIdleBytes) {
      return false;
    }
    client.engines.clear();
    report.sum_clients = false;
    return true;
  }

  void AddKfd(DeviceReport& report) {
    for (const KfdNode& node : kfd_.nodes) {
      if (node.card == report.identity.id && !node.partition.empty())
        report.partitions.push_back({node.partition, "compute partition"});
    }
    for (const KfdUse& use : kfd_.uses) {
      if (use.node.card != report.identity.id || !report.clients) continue;
      report.sum_clients = false;
      const auto partition =
          std::ranges::find(report.partitions, use.node.partition, &Partition::id);
      if (partition != report.partitions.end() && use.memory_bytes) {
        partition->memory_used_bytes = partition->memory_used_bytes.value_or(0) + *use.memory_bytes;
      }
      bool listed = false;
      for (Client& client : *report.clients) {
        if (client.process.pid != use.pid || client.id >> 62 == 1) continue;
        listed = true;
        if (client.partition.empty()) client.partition = use.node.partition;
      }
      if (listed) continue;
      report.clients->push_back({.id = uint64_t{1} << 62 | report.clients->size(),
                                 .process = lookup_(use.pid),
                                 .memory_bytes = use.memory_bytes,
                                 .partition = use.node.partition});
    }
  }

  bool Asleep(size_t card) {
    if (!asleep_[card]) asleep_[card] = IsSuspended(root_, cards_[card]);
    return *asleep_[card];
  }

  Result Visit(int64_t pid) {
    const Directory fds = proc_.Open(absl::StrCat(pid, "/fd"));
    if (fds.error() == EACCES || fds.error() == EPERM) return Result::kDenied;
    Result result = Result::kNone;
    for (const Directory::Entry& fd : fds.List()) {
      const std::string target = fds.ReadLink(fd.name);
      if (target == "/dev/kfd") kfd_holders_.insert(pid);
      const std::string node = DrmNode(fds, fd.name, target);
      if (node.empty()) continue;
      VisitNode(pid, node, absl::StrCat(pid, "/fdinfo/", fd.name));
      result = Result::kFound;
    }
    return result;
  }

  void VisitNode(int64_t pid, const std::string& node, const std::string& fdinfo_path) {
    std::optional<size_t> card =
        FindCard([&](const Card& c) { return std::ranges::count(c.nodes, node) > 0; });
    std::optional<DrmClient> drm;
    // Reading xe's fdinfo wakes the card.
    if (!card || !Asleep(*card)) {
      const FileText fdinfo = proc_.Read(fdinfo_path);
      if (fdinfo.error == ENOENT || fdinfo.error == ESRCH) return;
      if (fdinfo.error == 0) drm = ParseFdinfo(fdinfo.text, MonotonicNanos());
    }
    if (drm && !drm->pci_address.empty()) {
      card = FindCard([&](const Card& c) { return c.id == drm->pci_address; });
    } else if (drm && !card) {
      card = FindCard([&](const Card& c) { return c.driver == drm->driver; });
    }
    if (!card) return;
    Client client = drm ? std::move(drm->client) : Client{.id = kNoStatistics | pid};
    const std::pair<size_t, uint64_t> key(*card, client.id);
    clients_.try_emplace(key, Seen{std::move(client)}).first->second.holders.insert(pid);
  }

  // Null if the process has exited meanwhile.
  const ProcessInfo* Describe(int64_t pid) {
    const auto [entry, added] = processes_.try_emplace(pid);
    if (added) {
      ProcessInfo info = lookup_(pid);
      if (proc_.Has(absl::StrCat(pid))) entry->second = std::move(info);
    }
    return entry->second ? &*entry->second : nullptr;
  }

  bool Inherited(int64_t pid, const std::set<int64_t>& holders) {
    const std::string status = proc_.Read(absl::StrCat(pid, "/status")).text;
    const auto parent_pid = NumberAfter(LineAfter(status, "PPid:"), "");
    if (!parent_pid || !holders.contains(*parent_pid)) return false;
    const ProcessInfo* parent = Describe(*parent_pid);
    return parent != nullptr && !OnlyKeepsDescriptors(*parent);
  }

  // A program rather than the seat manager or X server that opened the GPU for it; a parent rather
  // than the workers that it forked; and then the lowest pid.
  const ProcessInfo* Blame(const std::set<int64_t>& holders) {
    const ProcessInfo* best = nullptr;
    std::tuple<bool, bool, bool> best_excuses;
    for (const int64_t pid : holders) {
      const ProcessInfo* process = Describe(pid);
      if (process == nullptr) continue;
      const std::tuple excuses(OnlyKeepsDescriptors(*process),
                               process->name == "Xorg" || process->name == "Xwayland",
                               holders.size() > 1 && Inherited(pid, holders));
      if (best == nullptr || excuses < best_excuses) {
        best = process;
        best_excuses = excuses;
      }
    }
    return best;
  }

  const Directory& root_;
  const Directory proc_;
  const std::vector<Card>& cards_;
  const ProcessLookup& lookup_;
  std::vector<std::optional<bool>> asleep_;
  KfdState kfd_;
  std::set<int64_t> kfd_holders_;
  bool denied_ = false;
  std::map<std::pair<size_t, uint64_t>, Seen> clients_;  // By card and client id.
  std::map<int64_t, std::optional<ProcessInfo>> processes_;
};

void AddSharedMemory(DeviceReport& report) {
  if (!report.clients || !report.clients_reason.empty()) return;
  std::optional<double> sum;
  for (const Client& client : *report.clients) {
    if (client.shared_memory_bytes) {
      sum = sum.value_or(0) + static_cast<double>(*client.shared_memory_bytes);
    }
  }
  if (sum) ReadingSink(Source::kFdinfo, report).Add(Metric::kSharedMemoryUsed, *sum);
}

}  // namespace

std::vector<DeviceReport> ProcessProbe::Describe() const {
  std::vector<DeviceReport> reports;
  reports.reserve(cards_.size());
  for (const Card& card : cards_) {
    reports.push_back({.source = Source::kFdinfo,
                       .identity = {.id = card.id},
                       .supplement = true,
                       .sum_clients = true});
  }
  return reports;
}

std::vector<DeviceReport> ProcessProbe::Read() {
  std::vector<DeviceReport> reports = Describe();
  const uint64_t shortages = DescriptorShortages();
  Scan(Directory(root_), cards_, lookup_, rota_).Fill(reports);
  for (DeviceReport& report : reports) {
    if (DescriptorShortages() != shortages) report.clients_reason = ErrorText(EMFILE);
  }
  for (DeviceReport& report : reports) AddSharedMemory(report);
  return reports;
}

}  // namespace gpukit
