// Stands in for Firecracker: it takes the same flags, file and requests, and makes the same system
// calls in the same order to map memory, start threads and install each thread's filter.
// Its name chooses the release: firecracker-v1.13 has no pmem, -v1.14 maps pmem when it is
// configured, and any other maps it after RAM, which it reserves first, as 1.17 does.
//
// It has no guest. Its vsock socket takes lines: `read ADDRESS`, `write ADDRESS VALUE`, `exit
// STATUS` and `misbehave`. With the kernel image "kvm", a real vCPU does the reads and writes.

#include <fcntl.h>
#include <linux/kvm.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "platform/linux/seccomp.h"
#include "yyjson.h"

namespace {

namespace seccomp = gpukit::seccomp;

constexpr uint64_t kMiB = 1 << 20;
constexpr uint64_t kGiB = 1 << 30;
constexpr int kReadWrite = PROT_READ | PROT_WRITE;
constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

struct Slot {
  uint64_t guest = 0, size = 0;
  char* host = nullptr;
};

struct Pmem {
  std::string id, path;
  Slot slot;
};

struct Vm {
  std::string release, kernel;
  uint64_t ram_bytes = 128 * kMiB, hotplug_bytes = 0;
  bool huge = false, vhost_user = false;
  int vsock = -1;
  std::vector<Pmem> pmems;
  std::vector<Slot> slots;
  int vcpu = -1;
  kvm_run* run = nullptr;
} vm;

void Require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "firecracker: %s: %m\n", what);
  _exit(153);
}

char* Map(void* at, uint64_t size, int protection, int flags, int file = -1, uint64_t offset = 0) {
  void* const mapped = mmap(at, size, protection, flags, file, static_cast<off_t>(offset));
  Require(mapped != MAP_FAILED, "mmap");
  return static_cast<char*>(mapped);
}

int Open(const std::string& path, int flags) {
  const auto file = static_cast<int>(syscall(SYS_open, path.c_str(), flags | O_CLOEXEC));
  Require(file >= 0, path.c_str());
  return file;
}

int Listen(const std::string& path) {
  sockaddr_un address = {AF_UNIX};
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  Require(bind(server, reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0, "bind");
  Require(listen(server, 128) == 0, "listen");
  return server;
}

// No thread may map over memory, start a process or trace one.
void InstallFilter() {
  seccomp::Policy policy = {{{SYS_mmap, seccomp::kAllow, {seccomp::HasNone(3, MAP_FIXED)}}},
                            SECCOMP_RET_TRAP};
  for (const uint32_t call :
       {SYS_accept4, SYS_brk, SYS_close, SYS_exit_group, SYS_futex, SYS_ioctl, SYS_mprotect,
        SYS_munmap, SYS_poll, SYS_read, SYS_recvmsg, SYS_restart_syscall, SYS_write}) {
    policy.rules.push_back({call});
  }
  Require(seccomp::Install(policy) == 0, "seccomp");
}

void MapPmem(Pmem& pmem) {
  const int file = Open(pmem.path, O_RDWR);
  const auto size = static_cast<uint64_t>(lseek(file, 0, SEEK_END));
  pmem.slot.size = (size + 2 * kMiB - 1) / (2 * kMiB) * (2 * kMiB);
  char* const padded =
      pmem.slot.size == size ? nullptr : Map(nullptr, pmem.slot.size, kReadWrite, kAnonymous);
  pmem.slot.host =
      Map(padded, size, kReadWrite, MAP_SHARED | MAP_NORESERVE | (padded ? MAP_FIXED : 0), file);
  close(file);
}

char* MapRam(uint64_t size, int file, uint64_t offset) {
  const int huge = vm.huge ? MAP_HUGETLB : 0;
  const int flags = huge | (file < 0 ? kAnonymous : MAP_SHARED | MAP_NORESERVE);
  if (vm.release == "1.14") return Map(nullptr, size, kReadWrite, flags, file, offset);
  char* const reserved = Map(nullptr, size, PROT_NONE, kAnonymous | huge);
  return Map(reserved, size, kReadWrite, flags | MAP_FIXED, file, offset);
}

std::string Text(yyjson_val* object, const char* key) {
  const char* const text = yyjson_get_str(yyjson_obj_get(object, key));
  return text == nullptr ? "" : text;
}

// False for a resource that this release does not know.
bool Configure(const std::string& resource, yyjson_val* body) {
  const auto mib = [&](const char* key) {
    return yyjson_get_uint(yyjson_obj_get(body, key)) * kMiB;
  };
  if (resource == "machine-config") {
    vm.ram_bytes = mib("mem_size_mib");
    vm.huge = Text(body, "huge_pages") == "2M";
  } else if (resource == "boot-source") {
    vm.kernel = Text(body, "kernel_image_path");
  } else if (resource == "drives") {
    vm.vhost_user |= !Text(body, "socket").empty();
  } else if (resource == "vsock") {
    vm.vsock = Listen(Text(body, "uds_path"));
  } else if (resource == "memory-hotplug" || resource == "hotplug") {
    vm.hotplug_bytes = mib("total_size_mib");
  } else if (resource == "pmem" && vm.release != "1.13") {
    std::erase_if(vm.pmems, [&](const Pmem& pmem) { return pmem.id == Text(body, "id"); });
    vm.pmems.push_back({Text(body, "id"), Text(body, "path_on_host")});
    if (vm.release == "1.14") MapPmem(vm.pmems.back());
  } else {
    return false;
  }
  return true;
}

// In long mode. Its second 2 MiB lead wherever Access points them.
void StartVcpu() {
  const int kvm = Open("/dev/kvm", O_RDWR);
  const int machine = ioctl(kvm, KVM_CREATE_VM, 0);
  for (uint32_t index = 0; const Slot& slot : vm.slots) {
    const kvm_userspace_memory_region region = {index++, 0, slot.guest, slot.size,
                                                reinterpret_cast<uintptr_t>(slot.host)};
    Require(ioctl(machine, KVM_SET_USER_MEMORY_REGION, &region) == 0, "adding a slot");
  }
  vm.vcpu = ioctl(machine, KVM_CREATE_VCPU, 0);
  vm.run = reinterpret_cast<kvm_run*>(Map(nullptr, 4096, kReadWrite, MAP_SHARED, vm.vcpu));
  std::vector<uint32_t> cpuid(2 + (256 * sizeof(kvm_cpuid_entry2) / 4));
  cpuid[0] = 256;
  Require(ioctl(kvm, KVM_GET_SUPPORTED_CPUID, cpuid.data()) == 0 &&
              ioctl(vm.vcpu, KVM_SET_CPUID2, cpuid.data()) == 0,
          "setting CPUID");
  auto* const words = reinterpret_cast<uint64_t*>(vm.slots[0].host);
  words[0x2000 / 8] = 0x3003;
  words[0x3000 / 8] = 0x4003;
  words[0x4000 / 8] = 0x83;
  // Each loads cr3 from rdx first. Then `mov (%rdi), %rsi; hlt`, or `mov %rsi, (%rdi); hlt`.
  words[0x1000 / 8] = 0xf4'378b48'da220f;
  words[0x1008 / 8] = 0xf4'378948'da220f;
  kvm_sregs special = {};
  ioctl(vm.vcpu, KVM_GET_SREGS, &special);
  special.cr0 = 0x80000033;
  special.cr3 = 0x2000;
  special.cr4 = 0x20;
  special.efer = 0x500;
  special.cs = {
      .limit = UINT32_MAX, .selector = 8, .type = 11, .present = 1, .s = 1, .l = 1, .g = 1};
  Require(ioctl(vm.vcpu, KVM_SET_SREGS, &special) == 0, "entering long mode");
}

uint64_t Access(uint64_t address, bool writes, uint64_t value) {
  const auto slot =
      std::ranges::find_if(vm.slots, [&](Slot it) { return address - it.guest < it.size; });
  Require(slot != vm.slots.end(), "finding the address");
  if (vm.vcpu < 0) {
    auto* const word = reinterpret_cast<volatile uint64_t*>(slot->host + (address - slot->guest));
    if (writes) *word = value;
    return *word;
  }
  const uint64_t inside = address % (2 * kMiB);
  reinterpret_cast<uint64_t*>(vm.slots[0].host)[0x4008 / 8] = (address - inside) | 0x83;
  kvm_regs registers = {.rdx = 0x2000,
                        .rsi = value,
                        .rdi = (2 * kMiB) + inside,
                        .rip = writes ? 0x1008U : 0x1000U,
                        .rflags = 2};
  Require(ioctl(vm.vcpu, KVM_SET_REGS, &registers) == 0 && ioctl(vm.vcpu, KVM_RUN, 0) == 0 &&
              vm.run->exit_reason == KVM_EXIT_HLT && ioctl(vm.vcpu, KVM_GET_REGS, &registers) == 0,
          "running the vCPU");
  return registers.rsi;
}

void Obey() {
  InstallFilter();
  while (true) {
    const int user = accept4(vm.vsock, nullptr, nullptr, 0);
    for (std::array<char, 128> line = {}; read(user, line.data(), line.size() - 1) > 0; line = {}) {
      char* rest = std::strchr(line.data(), ' ');
      const uint64_t first = std::strtoull(rest, &rest, 10);
      if (line[0] == 'e') _exit(static_cast<int>(first));
      if (line[0] == 'm') Map(vm.slots.back().host, 4096, kReadWrite, kAnonymous | MAP_FIXED);
      const std::string answer =
          std::to_string(Access(first, line[0] == 'w', std::strtoull(rest, nullptr, 10)));
      Require(write(user, answer.data(), answer.size()) > 0, "answering");
    }
    close(user);
  }
}

// Fails for the kernel image "missing", and can then be tried again.
bool Boot() {
  const int file = vm.vhost_user ? static_cast<int>(syscall(SYS_memfd_create, "guest_mem", 0)) : -1;
  Require(file < 0 || ftruncate(file, static_cast<off_t>(vm.ram_bytes)) == 0, "ftruncate");
  uint64_t done = 0;
  for (Slot slot : {Slot{0, 3 * kGiB}, Slot{4 * kGiB, 252 * kGiB}, Slot{512 * kGiB, 512 * kGiB}}) {
    slot.size = std::min(slot.size, vm.ram_bytes - done);
    if (slot.size == 0) break;
    slot.host = MapRam(slot.size, file, file < 0 ? 0 : done);
    vm.slots.push_back(slot);
    done += slot.size;
  }
  if (vm.hotplug_bytes != 0) mprotect(MapRam(vm.hotplug_bytes, -1, 0), vm.hotplug_bytes, PROT_NONE);
  if (vm.kernel == "missing") {
    for (const Slot& slot : std::exchange(vm.slots, {})) munmap(slot.host, slot.size);
    return false;
  }
  std::memcpy(vm.slots[0].host + kMiB, "a kernel", 8);
  uint64_t next = 512 * kGiB;
  for (Pmem& pmem : vm.pmems) {
    if (vm.release != "1.14") MapPmem(pmem);
    pmem.slot.guest = std::exchange(next, next + pmem.slot.size);
    vm.slots.push_back(pmem.slot);
  }
  if (vm.kernel == "kvm") StartVcpu();
  std::thread(Obey).detach();
  InstallFilter();
  return true;
}

// The API's thread only reads requests. The main thread, behind `main`, carries them out.
void ServeApi(int server, int main) {
  InstallFilter();
  std::vector<pollfd> sockets = {{server, POLLIN}};
  std::map<int, std::string> requests;
  while (poll(sockets.data(), sockets.size(), -1) != 0) {
    for (size_t i = 1; i < sockets.size(); ++i) {
      std::array<char, 1024> bytes;
      iovec piece = {bytes.data(), bytes.size()};
      msghdr message = {.msg_iov = &piece, .msg_iovlen = 1};
      const int client = sockets[i].fd;
      if (sockets[i].revents == 0) continue;
      const ssize_t size = recvmsg(client, &message, 0);
      if (size <= 0) close(std::exchange(sockets[i].fd, -1));
      if (size <= 0 || !requests[client].append(bytes.data(), size).ends_with('}')) continue;
      const std::string request = std::exchange(requests[client], {});
      Require(write(main, request.data(), request.size()) > 0, "passing a request on");
      const ssize_t answer = read(main, bytes.data(), bytes.size());
      Require(answer > 0 && write(client, bytes.data(), answer) == answer, "answering");
    }
    if (sockets[0].revents != 0)
      sockets.push_back({accept4(server, nullptr, nullptr, SOCK_NONBLOCK), POLLIN});
  }
}

void ServeRequests(int api) {
  for (std::array<char, 4096> bytes = {}; read(api, bytes.data(), bytes.size() - 1) != 0;
       bytes = {}) {
    const std::string request = bytes.data();
    if (request.empty()) continue;
    const std::string resource = request.substr(5, request.find_first_of("/ ", 5) - 5);
    const std::string body = request.substr(request.find("\r\n\r\n"));
    yyjson_doc* const document = yyjson_read(body.data(), body.size(), 0);
    const std::string answer =
        (resource == "actions" ? Boot() : Configure(resource, yyjson_doc_get_root(document)))
            ? "HTTP/1.1 204 \r\n\r\n"
            : "HTTP/1.1 400 \r\nContent-Length: 12\r\n\r\nInvalid path";
    yyjson_doc_free(document);
    Require(write(api, answer.data(), answer.size()) > 0, "answering");
  }
}

void ReadConfig(const std::string& path) {
  std::string text(kMiB, '\0');
  text.resize(read(Open(path, O_RDONLY), text.data(), text.size()));
  yyjson_doc* const document = yyjson_read(text.data(), text.size(), 0);
  Require(document != nullptr, "parsing the configuration");
  yyjson_obj_iter keys = yyjson_obj_iter_with(yyjson_doc_get_root(document));
  while (yyjson_val* const key = yyjson_obj_iter_next(&keys)) {
    yyjson_val* const value = yyjson_obj_iter_get_val(key);
    if (yyjson_is_obj(value)) Configure(yyjson_get_str(key), value);
    for (size_t i = 0; i < yyjson_arr_size(value); ++i) {
      Configure(yyjson_get_str(key), yyjson_arr_get(value, i));
    }
  }
  yyjson_doc_free(document);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv, argv + argc);
  const auto value = [&](const char* flag) {
    const auto found = std::ranges::find(words, flag);
    return found == words.end() ? "" : found + 1 == words.end() ? flag : found[1];
  };
  if (!value("--version").empty()) return std::puts("Firecracker's stand-in") < 0;
  vm.release = words[0].substr(words[0].size() - 4);
  int ends[2];
  Require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0, "socketpair");
  if (value("--no-api").empty())
    std::thread(ServeApi, Listen(value("--api-sock")), ends[0]).detach();
  if (!value("--config-file").empty()) {
    ReadConfig(value("--config-file"));
    Boot();
  }
  ServeRequests(ends[1]);
}
