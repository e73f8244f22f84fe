// One snapshot of 8 AMD cards from exec to exit, beside two floors: a program that does nothing,
// and `cat` on the same files.
//
//   ./bazelw run --config=release //tests/bench:snapshot_benchmark

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "benchmark/benchmark.h"
#include "platform/file.h"

namespace {

namespace fs = std::filesystem;

constexpr int kCards = 8;

// What a current discrete Radeon has.
constexpr std::pair<std::string_view, std::string_view> kFiles[] = {
    {"vendor", "0x1002"},
    {"revision", "0xc0"},
    {"vbios_version", "113-BENCH"},
    {"power/runtime_status", "active"},
    {"current_link_speed", "16.0 GT/s PCIe"},
    {"current_link_width", "16"},
    {"gpu_busy_percent", "37"},
    {"mem_busy_percent", "4"},
    {"mem_info_vram_total", "17179869184"},
    {"mem_info_vram_used", "1073741824"},
    {"mem_info_gtt_total", "8589934592"},
    {"mem_info_gtt_used", "67108864"},
    {"pp_dpm_sclk", "0: 500Mhz *\n1: 2600Mhz"},
    {"pp_dpm_mclk", "0: 96Mhz\n1: 1000Mhz *"},
    {"hwmon/hwmon0/name", "amdgpu"},
    {"hwmon/hwmon0/temp1_label", "edge"},
    {"hwmon/hwmon0/temp1_input", "56000"},
    {"hwmon/hwmon0/temp2_label", "junction"},
    {"hwmon/hwmon0/temp2_input", "61000"},
    {"hwmon/hwmon0/temp3_label", "mem"},
    {"hwmon/hwmon0/temp3_input", "58000"},
    {"hwmon/hwmon0/power1_label", "PPT"},
    {"hwmon/hwmon0/power1_average", "41000000"},
    {"hwmon/hwmon0/power1_cap", "250000000"},
    {"hwmon/hwmon0/freq1_label", "sclk"},
    {"hwmon/hwmon0/freq1_input", "500000000"},
    {"hwmon/hwmon0/freq2_label", "mclk"},
    {"hwmon/hwmon0/freq2_input", "1000000000"},
    {"hwmon/hwmon0/in0_label", "vddgfx"},
    {"hwmon/hwmon0/in0_input", "800"},
    {"hwmon/hwmon0/fan1_input", "900"},
    {"hwmon/hwmon0/pwm1", "80"},
    {"hwmon/hwmon0/pwm1_max", "255"},
};

// Returns the paths of its files.
std::vector<std::string> MakeTree(const fs::path& root) {
  std::vector<std::string> paths;
  const auto write = [&](const fs::path& path, std::string_view text) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
    paths.push_back(path);
  };
  std::string table("\x78\x00\x01\x03", 4);
  table.resize(120, '\x01');
  for (int i = 0; i < kCards; ++i) {
    const fs::path device = root / absl::StrCat("sys/class/drm/card", i, "/device");
    write(device / "uevent",
          absl::StrCat("DRIVER=amdgpu\nPCI_ID=1002:73BF\nPCI_SLOT_NAME=0000:1", i, ":00.0"));
    write(device / "gpu_metrics", table);
    for (const auto& [name, text] : kFiles) write(device / name, text);
  }
  fs::create_directory(root / "proc");
  return paths;
}

bool Run(std::vector<std::string> command, const std::string& output) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  int status = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return status == 0 && waitpid(child, &status, 0) == child && status == 0;
}

// The command must print `per_card` once for each card.
void Register(const char* name, const fs::path& root, const std::vector<std::string>& command,
              std::string_view per_card = "") {
  const auto measure = [=](benchmark::State& state) {
    const std::string output = root / "output";
    bool right = Run(command, output);
    if (!per_card.empty()) {
      const gpukit::MappedFile printed(output);
      right &= std::vector<std::string_view>(absl::StrSplit(printed.text(), per_card)).size() ==
               kCards + 1;
    }
    for (auto _ : state) right &= Run(command, "/dev/null");
    if (!right) state.SkipWithError("the command failed, or printed wrong values");
  };
  benchmark::RegisterBenchmark(name, measure)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond)
      ->Iterations(50)
      ->Repetitions(21)
      ->DisplayAggregatesOnly();
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  std::string root = fs::temp_directory_path() / "gpukit-bench-XXXXXX";
  if (mkdtemp(root.data()) == nullptr) return 1;
  std::vector<std::string> cat = MakeTree(root);
  cat.insert(cat.begin(), "/bin/cat");

  Register("true", root, {"/bin/true"});
  Register("cat", root, cat, "56000");
  Register("gpukit_table", root, {"app/gpukit", "--root", root}, "56 C  41/250 W");
  Register("gpukit_json", root, {"app/gpukit", "--root", root, "--format", "json"},
           "\"value\": 56,");
  benchmark::RunSpecifiedBenchmarks();
  fs::remove_all(root);
  return 0;
}
