#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "exporters/common/format.h"
#include "policy/catalog.h"
#include "policy/priority.h"
#include "tools/reference/pages.h"

namespace gpukit {
namespace {

std::string Code(std::string_view text) { return absl::StrCat("`", text, "`"); }

std::string Row(const std::vector<std::string>& cells) {
  return absl::StrCat("| ", absl::StrJoin(cells, " | "), " |\n");
}

std::string Table(const std::vector<std::string>& titles) {
  return "\n" + Row(titles) + Row(std::vector<std::string>(titles.size(), "---"));
}

std::string Range(const MetricInfo& info) {
  const Bounds& bounds = info.bounds;
  std::string text =
      absl::StrCat(bounds.min, " to ",
                   info.unit == Unit::kBytes ? HumanBytes(bounds.max) : absl::StrCat(bounds.max));
  if (bounds.zero_is_missing) text += ", not 0";
  if (bounds.clamp_up_to > bounds.max)
    absl::StrAppend(&text, "; clamped up to ", bounds.clamp_up_to);
  return text;
}

std::string Priorities(Metric metric) {
  std::vector<std::string> names;
  for (const Source source : Priority(metric)) {
    if (source != Source::kDemo) names.push_back(Code(Name(source)));
  }
  return absl::StrJoin(names, ", ");
}

}  // namespace

std::string MetricsPage() {
  std::string out =
      "<!-- Generated from policy/catalog.cc and policy/priority.cc by "
      "`./bazelw run //tools/reference`. -->\n\n# Metrics\n\n"
      "The first source with a fresh value wins. A value outside its range is dropped, and the "
      "next\n"
      "source is used. [architecture.md](../design/architecture.md) has the whole policy.\n";
  out += Table({"Field", "Meaning", "Range", "Sources, best first"});
  for (const MetricInfo& info : AllMetrics()) {
    out += Row({Code(info.name), std::string(info.help), Range(info), Priorities(info.metric)});
  }
  out += "\n## Sources\n" + Table({"Source", "What it is"});
  for (const SourceInfo& source : AllSources()) {
    out += Row({Code(source.name), std::string(source.help)});
  }
  out +=
      "\n## Names in Prometheus and PCP\n" + Table({"Field", "Prometheus", "PCP", "Cluster.item"});
  for (const MetricInfo& info : AllMetrics()) {
    out += Row({Code(info.name), Code(info.prometheus_name),
                Code(absl::StrCat("gpukit.", info.pcp_name)),
                absl::StrCat(info.pcp_cluster, ".", info.pcp_item)});
  }
  return out;
}

}  // namespace gpukit
