#include "hal/linux/kfd.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "hal/linux/attribute.h"
#include "hal/pci.h"

namespace gpukit {
namespace {

std::vector<KfdNode> ReadNodes(const Directory& folder) {
  std::vector<KfdNode> nodes;
  for (const Directory::Entry& entry : folder.List()) {
    const auto gpu_id = NumberAfter(SysfsFile(folder, entry.name + "/gpu_id").text(), "");
    if (gpu_id.value_or(0) == 0) continue;  // A processor.
    const SysfsFile properties(folder, entry.name + "/properties");
    const auto location = NumberAfter(LineAfter(properties.text(), "location_id "), "");
    const uint32_t domain = NumberAfter(LineAfter(properties.text(), "domain "), "").value_or(0);
    // A partition's number stands where the function would.
    if (location)
      nodes.push_back(
          {*gpu_id, PciAddress(domain, *location >> 8 & 0xff, *location >> 3 & 0x1f, 0)});
  }
  std::map<std::string, int> numbered;
  for (KfdNode& node : nodes) {
    if (std::ranges::count(nodes, node.card, &KfdNode::card) > 1)
      node.partition = absl::StrCat(numbered[node.card]++);
  }
  return nodes;
}

}  // namespace

KfdState ReadKfd(const Directory& root) {
  const Directory kfd = root.Open("sys/class/kfd/kfd");
  KfdState state = {ReadNodes(kfd.Open("topology/nodes"))};
  const Directory processes = kfd.Open("proc");
  for (const Directory::Entry& entry : processes.List()) {
    const auto pid = NumberAfter(entry.name, "");
    if (!pid || state.nodes.empty()) continue;
    state.pids.insert(*pid);
    const Directory process = processes.Open(entry.name);
    const Directory queues = process.Open("queues");
    std::set<uint64_t> queued;
    for (const Directory::Entry& queue : queues.List()) {
      queued.insert(SysfsFile(queues, queue.name + "/gpuid").Count().value_or(0));
    }
    for (const KfdNode& node : state.nodes) {
      const auto bytes = SysfsFile(process, absl::StrCat("vram_", node.gpu_id)).Count();
      if (queued.contains(node.gpu_id) || bytes.value_or(0) > 0)
        state.uses.push_back({node, *pid, bytes});
    }
  }
  return state;
}

}  // namespace gpukit
