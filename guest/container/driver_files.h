// Finds the host's copy of NVIDIA's user space, which must be of the driver's own release.

#ifndef GPUKIT_GUEST_CONTAINER_DRIVER_FILES_H_
#define GPUKIT_GUEST_CONTAINER_DRIVER_FILES_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace gpukit::container {

struct DriverFiles {
  // By their paths below the container's kDriverFolder.
  std::map<std::string, std::string> files;  // The host's path.
  std::map<std::string, std::string> links;  // The name that it points to.
};

// Each hostPath of a CDI file, in YAML or JSON.
std::vector<std::string> HostPathsIn(std::string_view cdi);

struct DriverSearch {
  std::vector<std::string> cdi_files = {"/var/run/cdi/nvidia.yaml", "/etc/cdi/nvidia.yaml",
                                        "/var/run/cdi/nvidia.json", "/etc/cdi/nvidia.json"};
  std::vector<std::string> folders = {"/usr/lib/x86_64-linux-gnu",
                                      "/usr/lib/x86_64-linux-gnu/nvidia/current", "/usr/lib64",
                                      "/usr/lib", "/usr/bin"};
};

// The 64-bit libraries and nvidia-smi of the first CDI file that lists this release's libcuda. With
// no such file, those in `folders` whose names end in the release.
DriverFiles FindDriverFiles(const DriverSearch& search, const std::string& version);

}  // namespace gpukit::container

#endif  // GPUKIT_GUEST_CONTAINER_DRIVER_FILES_H_
