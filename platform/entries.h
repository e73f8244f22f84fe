#ifndef GPUKIT_PLATFORM_ENTRIES_H_
#define GPUKIT_PLATFORM_ENTRIES_H_

#include <vector>

#include "platform/file.h"

namespace gpukit {

// All of an open folder's entries, from its start and in any order.
std::vector<Directory::Entry> ReadEntries(int folder);

}  // namespace gpukit

#endif  // GPUKIT_PLATFORM_ENTRIES_H_
