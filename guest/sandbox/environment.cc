#include "guest/sandbox/environment.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "guest/sandbox/pinning.h"

namespace gpukit::sandbox {
namespace {

constexpr const char* kPassed[] = {"PATH",
                                   "LD_LIBRARY_PATH",
                                   "VIRTUAL_ENV",
                                   "CONDA_PREFIX",
                                   "PYTHON*",
                                   "PYENV_ROOT",
                                   "PYENV_VERSION",
                                   "USER",
                                   "LOGNAME",
                                   "LANG",
                                   "LANGUAGE",
                                   "LC_*",
                                   "TZ",
                                   "TERM",
                                   "COLORTERM",
                                   "NO_COLOR",
                                   "COLUMNS",
                                   "LINES",
                                   "CUDA_*",
                                   "CUBLAS_*",
                                   "CUDNN_*",
                                   "NCCL_*",
                                   "NVIDIA_TF32_OVERRIDE",
                                   "PYTORCH_*ALLOC_CONF",
                                   "TORCH_CUDA_ARCH_LIST",
                                   "OMP_NUM_THREADS"};
constexpr const char* kNeverPassed[] = {"*KEY*", "*PASSW*", "*SECRET*", "*TOKEN*"};

// What would otherwise write beneath a home that is read-only.
constexpr const char* kCaches[] = {"CUDA_CACHE_PATH", "CUPY_CACHE_DIR", "TORCH_EXTENSIONS_DIR",
                                   "TRITON_CACHE_DIR"};

bool Matches(std::span<const char* const> patterns, const std::string& name) {
  return std::ranges::any_of(
      patterns, [&](const char* pattern) { return fnmatch(pattern, name.c_str(), 0) == 0; });
}

std::pair<std::string, std::string> Split(std::string_view variable) {
  return absl::StrSplit(variable, absl::MaxSplits('=', 1));
}

}  // namespace

absl::StatusOr<std::vector<std::string>> PlanEnvironment(const Options& options, const View& view) {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    auto [name, value] = Split(*entry);
    if (options.trusted || (Matches(kPassed, name) && !Matches(kNeverPassed, name))) {
      variables.emplace(std::move(name), std::move(value));
    }
  }
  const auto is_writable = [&](const std::string& path) {
    const std::string real = Resolve(path);
    return !real.empty() && view.At(real) == View::Kind::kWritable;
  };
  variables.erase("TMPDIR");
  if (is_writable(Variable("TMPDIR"))) variables["TMPDIR"] = Resolve(Variable("TMPDIR"));
  if (!options.trusted) {
    variables["HOME"] = Resolve(Variable("HOME")) == view.home ? Variable("HOME") : view.home;
  } else if (!is_writable(view.home)) {
    for (const char* name : kCaches) variables.emplace(name, absl::StrCat("/tmp/.", name));
  }
  for (const std::string& variable : options.variables) {
    const auto [name, value] = Split(variable);
    if (name.empty()) return absl::InvalidArgumentError("--env: '" + variable + "' has no name");
    if (name != variable) {
      variables[name] = value;
    } else if (std::getenv(name.c_str()) != nullptr) {
      variables[name] = Variable(name.c_str());
    }
  }
  // Last, since it makes its own system calls and so would hide a later library's ioctl.
  std::string& preloaded = variables["LD_PRELOAD"];
  absl::StrAppend(&preloaded, preloaded.empty() ? "" : " ", kPinLibraryPath);

  std::vector<std::string> environment;
  environment.reserve(variables.size());
  for (const auto& [name, value] : variables) environment.push_back(absl::StrCat(name, "=", value));
  return environment;
}

}  // namespace gpukit::sandbox
