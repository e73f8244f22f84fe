#include "guest/container/request.h"

#include <span>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "guest/container/pod.h"

namespace gpukit::container {
namespace {

constexpr std::pair<std::string_view, std::string_view> kVariables[] = {
    {"--memory", "GPUKIT_MEMORY"},
    {"--gpu", "GPUKIT_GPU"},
    {"--share", "GPUKIT_SHARE"},
    {"--compute-limit", "GPUKIT_COMPUTE_LIMIT"}};

}  // namespace

std::optional<Request> RequestOf(const RuntimeCall::Flags& own, SpecFacts spec) {
  Request request = {.is_pod = spec.annotations.contains("io.kubernetes.cri.container-type") ||
                               spec.annotations.contains("io.kubernetes.pod.uid")};
  for (const auto& [name, value] : own) {
    if (name != "--cdi" && name != "--pods")
      request.flags.push_back(value ? name + "=" + *value : name);
  }
  if (request.is_pod) {
    const std::string tenant = PodTenant(spec.annotations["io.kubernetes.cri.sandbox-namespace"],
                                         spec.annotations["io.kubernetes.cri.sandbox-name"]);
    if (spec.annotations["io.kubernetes.cri.container-type"] != "container" ||
        spec.annotations[kMemoryAnnotation].empty() || tenant.find('/') != std::string::npos) {
      return std::nullopt;
    }
    request.flags = {
        absl::StrCat("--broker=", RuntimeCall::Find(own, "--pods").value_or("/run/gpukit"), "/",
                     tenant, ".sock")};
    spec.variables["GPUKIT_MEMORY"] = spec.annotations[kMemoryAnnotation];
    spec.variables["GPUKIT_GPU"] = spec.annotations[kGpusAnnotation];
  }
  for (const auto& [flag, variable] : kVariables) {
    const std::string& value = spec.variables[std::string(variable)];
    if (!value.empty() && value != "all") request.flags.push_back(absl::StrCat(flag, "=", value));
  }
  return request;
}

absl::Status InUsersWords(const absl::Status& status) {
  return {status.code(), absl::StrReplaceAll(status.message(), std::span(kVariables))};
}

}  // namespace gpukit::container
