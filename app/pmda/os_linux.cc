#include "app/pmda/os.h"

namespace gpukit::pmda {

const char* const kLibraryName = "libpcp_pmda.so.3";
const bool kDarwinNamesByDefault = false;

}  // namespace gpukit::pmda
