// Runs the guest module's own decoders as part of a program.

#ifndef GPUKIT_TESTS_FUZZ_MODULE_HARNESS_H_
#define GPUKIT_TESTS_FUZZ_MODULE_HARNESS_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A WELCOME's payload and the caller's memory follow this. The rest is XORed into a sound reply.
struct module_input {
  uint32_t request;
  uint16_t welcome_size;
  uint16_t memory_size;  // Its first byte, the argument's, has the address 8.
  uint8_t node;
  uint8_t call;  // An IOCTL, an OPEN or a MAP.
  int16_t reply_grows_by;
};

// Makes one call, and returns its result.
int module_call(const uint8_t* data, size_t size);

#ifdef __cplusplus
}
#endif

#endif  // GPUKIT_TESTS_FUZZ_MODULE_HARNESS_H_
