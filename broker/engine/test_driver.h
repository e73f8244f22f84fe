// The base of a test's driver, which steps in before another one.

#ifndef GPUKIT_BROKER_ENGINE_TEST_DRIVER_H_
#define GPUKIT_BROKER_ENGINE_TEST_DRIVER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "hal/rm/driver.h"

namespace gpukit::broker {

class ForwardingDriver : public rm::Driver {
 public:
  explicit ForwardingDriver(rm::Driver& inner) : inner_(inner) {}

  std::string Version() const override { return inner_.Version(); }
  std::vector<rm::GpuInfo> Gpus() const override { return inner_.Gpus(); }
  int Open(rm::Node node) override { return inner_.Open(node); }
  void Close(int file) override { inner_.Close(file); }
  int Map(int file, uint64_t offset, uint64_t length, rm::Pages& pages) override {
    return inner_.Map(file, offset, length, pages);
  }
  void Unmapped(int file, uint64_t offset, uint64_t length) override {
    inner_.Unmapped(file, offset, length);
  }
  int Events(int file, Descriptor& events) override { return inner_.Events(file, events); }
  int Ioctl(int file, uint32_t request, void* argument) override {
    return inner_.Ioctl(file, request, argument);
  }

 private:
  rm::Driver& inner_;
};

}  // namespace gpukit::broker

#endif  // GPUKIT_BROKER_ENGINE_TEST_DRIVER_H_
