#include "tests/broker/client/start.h"

namespace client {
namespace {

std::string ListGpu(const Rm& rm, const CardInfo& card, uint32_t index) {
  Words<12> pci = {card.gpu_id};
  Words<12> drain = {card.gpu_id};
  Words<132> attach = {card.gpu_id, UINT32_MAX};
  Words<40> id_info = {card.gpu_id};
  Require(rm.Control(rm.client, 0x21b, pci) == 0, "GET_PCI_INFO");
  Require(rm.Control(rm.client, 0x279, drain) == 0, "QUERY_DRAIN_STATE");
  Require(rm.Control(rm.client, 0x215, attach) == 0, "ATTACH_IDS");
  Require(rm.Control(rm.client, 0x202, id_info) == 0, "GET_ID_INFO");

  const int gpu = OpenNode("/dev/nvidia" + std::to_string(card.minor_number), card.minor_number);
  int control_fd = rm.fd;
  Require(Escape(gpu, 201, control_fd) && control_fd == rm.fd, "REGISTER_FD");
  Words<560> numa = {};
  Escape(gpu, 215, numa);  // May fail.

  const uint32_t device = kDevice + index;
  const uint32_t subdevice = kSubdevice + index;
  Words<56> device_params = {id_info[2], rm.client};
  Words<4> mode = {};
  Words<4> subdevice_params = {};
  Require(rm.Alloc(rm.client, device, 0x80, &device_params) == 0, "allocating a device");
  Require(rm.Control(device, 0x800289, mode) == 0, "GET_VIRTUALIZATION_MODE");
  Require(rm.Alloc(device, subdevice, 0x2080, &subdevice_params) == 0, "allocating a subdevice");

  Words<264> times = {/*cpuClkId=*/1 | /*sampleCount=*/1 << 8};
  Words<16> architecture = {};
  Words<132> name = {};
  Words<268> uuid = {};
  Require(rm.Control(subdevice, 0x20800406, times) == 0, "GPU_CPU_TIME_CORRELATION_INFO");
  Require(rm.Control(subdevice, 0x20801701, architecture) == 0, "MC_GET_ARCH_INFO");
  Require(rm.Control(subdevice, 0x20800110, name) == 0, "GET_NAME_STRING");
  Require(rm.Control(subdevice, 0x2080014a, uuid) == 0, "GET_GID_INFO");
  return "GPU " + std::to_string(index) + ": " + reinterpret_cast<const char*>(&name[1]) +
         " (UUID: " + reinterpret_cast<const char*>(&uuid[3]) + ")\n";
}

}  // namespace

Rm Start(std::string& listing) {
  Rm rm = {OpenNode("/dev/nvidiactl", 255)};
  Words<72> version = {};
  std::strcpy(reinterpret_cast<char*>(&version[2]), "535.261.03");
  Require(Escape(rm.fd, 210, version) && version[1] == 1, "CHECK_VERSION_STR");
  uint64_t memory_block_size = 128 << 20;
  Escape(rm.fd, 214, memory_block_size);  // May fail.
  std::array<CardInfo, 32> cards = {};
  Require(Escape(rm.fd, 200, cards), "CARD_INFO");
  rm.AllocClient();

  const int uvm = OpenUvm();
  Words<16> initialize = {};
  Require(ioctl(uvm, 0x30000001, &initialize) == 0 && initialize[2] == 0, "UVM_INITIALIZE");
  Words<8> mm = {static_cast<uint32_t>(uvm)};
  Require(ioctl(OpenUvm(), 75, &mm) == 0, "UVM_MM_INITIALIZE");

  Words<256> probed = {};
  Require(rm.Control(rm.client, 0x214, probed) == 0, "GET_PROBED_IDS");
  uint32_t count = 0;
  for (; cards[count].valid != 0; ++count) {
    Require(probed[count] == cards[count].gpu_id, "matching the two lists of GPUs");
    listing += ListGpu(rm, cards[count], count);
  }
  Words<128> attached = {};
  Require(rm.Control(rm.client, 0x201, attached) == 0, "GET_ATTACHED_IDS");
  Require(probed[count] == UINT32_MAX && attached[count] == UINT32_MAX, "hiding other GPUs");
  return rm;
}

uint32_t AllocMemory(const Rm& rm, uint32_t object, uint64_t bytes, bool video) {
  std::array<uint64_t, 15> params = {/*owner=*/0x74657374};
  params[3] = video ? 0 : 1 << 25;  // NVOS32_ATTR_LOCATION_PCI.
  params[8] = bytes;
  return rm.Alloc(kDevice, object, video ? 0x40 : 0x3e, &params);
}

}  // namespace client

// A sanitizer's configuration links its runtime into these programs too. They free nothing, and
// some tests expect them to die of a fault.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "detect_leaks=0:handle_sigbus=0"; }
extern "C" const char* __tsan_default_options() { return "handle_sigbus=0"; }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
