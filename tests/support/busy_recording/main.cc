// Writes a recording of a made-up node. Usage: busy_recording FILE GPUS SECONDS SECONDS_OF_A_JOB

#include <cstdio>
#include <cstdlib>

#include "exporters/recording/numbers.h"
#include "exporters/recording/writer.h"
#include "policy/busy_node.h"

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  auto writer = gpukit::recording::Writer::Open(argv[1]);
  auto status = writer.status();
  gpukit::BusyNode node(std::atoi(argv[2]), std::atoi(argv[4]));
  gpukit::Snapshot snapshot;
  for (int left = std::atoi(argv[3]); left > 0 && status.ok(); --left) {
    snapshot = node.Next();
    gpukit::recording::RoundNumbers(snapshot);
    status = writer->Append(snapshot);
  }
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
