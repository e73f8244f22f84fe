#include "app/pmda/os.h"

namespace gpukit::pmda {

const char* const kLibraryName = "libpcp_pmda.dll";
const bool kDarwinNamesByDefault = false;

}  // namespace gpukit::pmda
