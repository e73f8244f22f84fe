// Prints one snapshot. Usage: snapshot [--demo | ROOT]

#include <chrono>
#include <iostream>
#include <string>
#include <thread>

#include "gpukit/gpukit.h"

int main(int argc, char** argv) {
  const std::string argument = argc > 1 ? argv[1] : "";
  gpukit::api::Options options;
  options.demo = argument == "--demo";
  if (!options.demo) options.root = argument;
  options.timeout = std::chrono::seconds(30);

  std::string error;
  const auto reader = gpukit::api::Reader::Open(options, error);
  if (reader == nullptr) {
    std::cerr << error << '\n';
    return 2;
  }

  // A rate needs two samples.
  reader->Read();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const gpukit::api::Snapshot snapshot = reader->Read();

  for (const std::string& failure : snapshot.failures) std::cerr << failure << '\n';
  std::cout << "GPUs: " << snapshot.gpus.size() << (snapshot.demo ? " (made up)\n" : "\n");
  for (const gpukit::api::Gpu& gpu : snapshot.gpus) {
    std::cout << gpu.id << ' ' << gpu.name << " (" << gpu.state << ")\n";
    for (const auto& [name, metric] : gpu.metrics) {
      if (!metric.value) continue;
      std::cout << "  " << name << ' ' << *metric.value << " from " << metric.source << '\n';
    }
    for (const gpukit::api::Process& process : gpu.processes) {
      std::cout << "  process " << process.pid << ' ' << process.name << '\n';
    }
  }
}
