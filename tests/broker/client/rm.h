// NVIDIA's calls as driver 535 lays them out. This shares nothing with gpukit's ABI table, so that
// it checks it.

#ifndef GPUKIT_TESTS_BROKER_CLIENT_RM_H_
#define GPUKIT_TESTS_BROKER_CLIENT_RM_H_

#include <fcntl.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace client {

struct CardInfo {
  uint8_t valid;
  uint32_t domain;
  uint8_t bus, slot, function;
  uint16_t vendor_id, device_id;
  uint32_t gpu_id;
  uint16_t interrupt_line;
  uint64_t reg_address, reg_size, fb_address, fb_size;
  uint32_t minor_number;
  uint8_t dev_name[10];
};

struct Nvos00 {
  uint32_t root, parent, object, status;
};

struct Nvos21 {
  uint32_t root, parent, object, object_class;
  void* params;
  uint32_t params_size, status;
};

struct Nvos64 {
  uint32_t root, parent, object, object_class;
  void* params;
  void* rights;
  uint32_t params_size, flags, status;
};

struct Nvos54 {
  uint32_t client, object, command, flags;
  void* params;
  uint32_t params_size, status;
};

static_assert(sizeof(CardInfo) == 72 && sizeof(Nvos21) == 32 && sizeof(Nvos64) == 48 &&
              sizeof(Nvos54) == 32);

inline constexpr uint32_t kNoMemory = 0x51;

inline void Require(bool done, const char* what) {
  if (done) return;
  std::fprintf(stderr, "client: %s failed (%s)\n", what, std::strerror(errno));
  std::_Exit(1);
}

template <typename T>
bool Escape(int fd, unsigned number, T& argument) {
  return ioctl(fd, _IOC(_IOC_READ | _IOC_WRITE, 'F', number, sizeof(T)), &argument) == 0;
}

// One RM client. Its calls return the driver's status, and end the program if an ioctl fails.
struct Rm {
  int fd = -1;
  uint32_t client = 0;

  void AllocClient() {
    Nvos21 call = {};
    Require(Escape(fd, 0x2b, call) && call.status == 0 && call.object != 0, "allocating a client");
    client = call.object;
  }

  uint32_t Alloc(uint32_t parent, uint32_t object, uint32_t object_class, void* params) const {
    Nvos64 call = {client, parent, object, object_class, params};
    Require(Escape(fd, 0x2b, call), "RM_ALLOC");
    Require(call.root == client && call.params == params, "keeping the caller's values");
    return call.status;
  }

  uint32_t Free(uint32_t parent, uint32_t object) const {
    Nvos00 call = {client, parent, object};
    Require(Escape(fd, 0x29, call), "RM_FREE");
    return call.status;
  }

  template <typename T>
  uint32_t Control(uint32_t object, uint32_t command, T& params) const {
    Nvos54 call = {client, object, command, 0, &params, sizeof(T)};
    Require(Escape(fd, 0x2a, call), "RM_CONTROL");
    return call.status;
  }
};

}  // namespace client

#endif  // GPUKIT_TESTS_BROKER_CLIENT_RM_H_
