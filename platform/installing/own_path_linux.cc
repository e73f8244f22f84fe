#include "platform/installing/installing.h"

namespace gpukit::installing {

std::string OwnPath() { return "/proc/self/exe"; }

}  // namespace gpukit::installing
