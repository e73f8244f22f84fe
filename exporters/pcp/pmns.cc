#include "exporters/pcp/pmns.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "exporters/pcp/metrics.h"

namespace gpukit::pcp {

Names AgentNames(int domain, bool darwin_names) {
  Names names;
  for (const AgentMetric& metric : AgentMetrics()) {
    const std::string pmid = absl::StrCat(domain, ".", metric.cluster, ".", metric.item);
    names[absl::StrCat(kRoot, ".", metric.name)] = pmid;
    if (darwin_names) names[absl::StrCat(kDarwinRoot, ".", metric.name)] = pmid;
  }
  return names;
}

std::string PmnsText(const Names& names) {
  // By path, with "" for the root. A child that is no leaf has no PMID.
  std::map<std::string, Names> children;
  for (const auto& [name, pmid] : names) {
    std::string path;
    for (const std::string_view part : absl::StrSplit(name, '.')) {
      std::string& entry = children[path][std::string(part)];
      absl::StrAppend(&path, path.empty() ? "" : ".", part);
      if (path == name) entry = "\t" + absl::StrReplaceAll(pmid, {{".", ":"}});
    }
  }
  children.try_emplace("");
  std::string text;
  for (const auto& [path, entries] : children) {
    absl::StrAppend(&text, path.empty() ? "root" : "\n" + path, " {\n");
    for (const auto& [child, pmid] : entries) absl::StrAppend(&text, "\t", child, pmid, "\n");
    text += "}\n";
  }
  return text;
}

}  // namespace gpukit::pcp
