#include "tests/darwin/fake_iokit.h"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace gpukit::darwin {
namespace {

using Type = Property::Type;
using Lock = std::lock_guard<std::mutex>;

constexpr auto kError = static_cast<kern_return_t>(0xe00002bc);     // kIOReturnError
constexpr auto kNoDevice = static_cast<kern_return_t>(0xe00002c0);  // kIOReturnNoDevice

struct Object {
  std::shared_ptr<const Property> value;
  CFTypeRef owner = nullptr;  // Of a borrowed object, which dies with it.
  std::vector<CFTypeRef> lent;
};

struct Port {
  std::shared_ptr<const Node> entry;  // Null for an iterator.
  std::deque<std::shared_ptr<const Node>> remaining;
};

// Handles are never reused, so a stale one is always caught.
struct State {
  std::mutex mutex;
  FakeMac mac;
  FakeCounts counts;
  std::map<CFTypeRef, Object> objects;
  std::map<io_object_t, Port> ports;
  uint32_t last_handle = 0;
};

State& state = *new State;

void Require(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "fake IOKit: %s\n", rule);
  std::abort();
}

// Takes the lock itself, and lets go of it before the hook can block.
bool Fails(std::string_view function, io_object_t entry = 0) {
  std::unique_lock lock(state.mutex);
  const auto fails = state.mac.fails;
  const auto port = state.ports.find(entry);
  const bool known = port != state.ports.end() && port->second.entry != nullptr;
  const std::string class_name = known ? port->second.entry->class_name : "";
  lock.unlock();
  return fails && fails(function, class_name);
}

Object& Live(CFTypeRef handle) {
  const auto found = state.objects.find(handle);
  Require(found != state.objects.end(), "the object is null or was released");
  return found->second;
}

const Property& Typed(CFTypeRef handle, Type type) {
  const Property& value = *Live(handle).value;
  Require(value.type == type, "the object has another type");
  return value;
}

CFTypeRef NewObject(std::shared_ptr<const Property> value, CFTypeRef owner = nullptr) {
  const auto handle = reinterpret_cast<CFTypeRef>(uintptr_t{++state.last_handle});
  state.objects[handle] = {std::move(value), owner};
  if (owner == nullptr) {
    ++state.counts.created;
  } else {
    Live(owner).lent.push_back(handle);
  }
  return handle;
}

void Release(CFTypeRef handle) {
  const Object& object = Live(handle);
  Require(object.owner == nullptr, "a Get function's result was released");
  for (const CFTypeRef lent : object.lent) state.objects.erase(lent);
  state.objects.erase(handle);
  ++state.counts.released;
}

io_object_t NewPort(Port port) {
  state.ports[++state.last_handle] = std::move(port);
  ++state.counts.created;
  return state.last_handle;
}

Port& LivePort(io_object_t handle) {
  const auto found = state.ports.find(handle);
  Require(found != state.ports.end(), "the kernel object is null or was released");
  return found->second;
}

// An accelerator as it is now, or null if it was terminated.
std::shared_ptr<const Node> Current(io_object_t handle) {
  std::shared_ptr<const Node> entry = LivePort(handle).entry;
  Require(entry != nullptr, "an iterator was used as an entry");
  if (entry->id == 0) return entry;
  const auto& present = state.mac.registry.accelerators;
  const auto found = std::ranges::find(present, entry->id, &Node::id);
  return found == present.end() ? nullptr : *found;
}

CFTypeID TypeId(Type type) { return 100 + static_cast<CFTypeID>(type); }

}  // namespace

void InstallFakeMac(FakeMac mac) {
  const Lock lock(state.mutex);
  state.mac = std::move(mac);
}

FakeCounts CountFakeObjects() {
  const Lock lock(state.mutex);
  return state.counts;
}

extern "C" {

CFTypeID CFBooleanGetTypeID() { return TypeId(Type::kBoolean); }
CFTypeID CFDataGetTypeID() { return TypeId(Type::kData); }
CFTypeID CFDictionaryGetTypeID() { return TypeId(Type::kDictionary); }
CFTypeID CFNumberGetTypeID() { return TypeId(Type::kNumber); }
CFTypeID CFStringGetTypeID() { return TypeId(Type::kString); }

CFTypeID CFGetTypeID(CFTypeRef object) {
  const Lock lock(state.mutex);
  return TypeId(Live(object).value->type);
}

void CFRelease(CFTypeRef object) {
  const Lock lock(state.mutex);
  Release(object);
}

Boolean CFBooleanGetValue(CFTypeRef boolean) {
  const Lock lock(state.mutex);
  return Typed(boolean, Type::kBoolean).number != 0;
}

const uint8_t* CFDataGetBytePtr(CFTypeRef data) {
  const Lock lock(state.mutex);
  const std::string& bytes = Typed(data, Type::kData).bytes;
  return bytes.empty() ? nullptr : reinterpret_cast<const uint8_t*>(bytes.data());
}

CFIndex CFDataGetLength(CFTypeRef data) {
  const Lock lock(state.mutex);
  return std::ssize(Typed(data, Type::kData).bytes);
}

CFTypeRef CFDictionaryGetValue(CFTypeRef dictionary, CFTypeRef key) {
  const Lock lock(state.mutex);
  const auto& entries = Typed(dictionary, Type::kDictionary).entries;
  const auto found = entries.find(Typed(key, Type::kString).bytes);
  if (found == entries.end()) return nullptr;
  const Object& outer = Live(dictionary);
  return NewObject({outer.value, &found->second}, outer.owner ? outer.owner : dictionary);
}

Boolean CFNumberGetValue(CFTypeRef number, CFIndex type, void* value) {
  const Lock lock(state.mutex);
  Require(type == 4, "a number was not read as kCFNumberSInt64Type");
  std::memcpy(value, &Typed(number, Type::kNumber).number, sizeof(int64_t));
  return 1;
}

CFTypeRef CFStringCreateWithCString(CFTypeRef allocator, const char* text, uint32_t encoding) {
  Require(allocator == nullptr && encoding == 0x08000100, "unknown allocator or encoding");
  if (Fails(__func__)) return nullptr;
  const Lock lock(state.mutex);
  return NewObject(std::make_shared<Property>(Property{.type = Type::kString, .bytes = text}));
}

Boolean CFStringGetCString(CFTypeRef string, char* buffer, CFIndex size, uint32_t encoding) {
  Require(encoding == 0x08000100, "unknown encoding");
  const Lock lock(state.mutex);
  const std::string& text = Typed(string, Type::kString).bytes;
  // After a failure the buffer holds anything.
  std::memset(buffer, '#', size);
  if (std::ssize(text) >= size) return 0;
  std::memcpy(buffer, text.c_str(), text.size() + 1);
  return 1;
}

CFTypeRef IOServiceMatching(const char* class_name) {
  if (Fails(__func__)) return nullptr;
  auto matching = std::make_shared<Property>();
  matching->entries["IOProviderClass"] = {.type = Type::kString, .bytes = class_name};
  const Lock lock(state.mutex);
  return NewObject(std::move(matching));
}

kern_return_t IOServiceGetMatchingServices(uint32_t port, CFTypeRef matching,
                                           io_object_t* iterator) {
  Require(port == 0, "unknown main port");
  const bool fails = Fails(__func__);
  const Lock lock(state.mutex);
  const std::string class_name =
      Typed(matching, Type::kDictionary).entries.at("IOProviderClass").bytes;
  Release(matching);
  if (fails) return kError;
  const auto& all = state.mac.registry.accelerators;
  const bool any = class_name == "IOAccelerator" && !all.empty();
  *iterator = any ? NewPort({.remaining = {all.begin(), all.end()}}) : 0;
  return 0;
}

io_object_t IOIteratorNext(io_object_t iterator) {
  const Lock lock(state.mutex);
  Port& port = LivePort(iterator);
  Require(port.entry == nullptr, "an entry was used as an iterator");
  if (port.remaining.empty()) return 0;
  const io_object_t next = NewPort({port.remaining.front()});
  port.remaining.pop_front();
  return next;
}

kern_return_t IOObjectRelease(io_object_t object) {
  const Lock lock(state.mutex);
  LivePort(object);
  state.ports.erase(object);
  ++state.counts.released;
  return 0;
}

kern_return_t IOObjectGetClass(io_object_t object, char* name) {
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  const std::shared_ptr<const Node> entry = Current(object);
  if (entry == nullptr) return kNoDevice;
  std::memset(name, 0, 128);
  entry->class_name.copy(name, 127);
  return 0;
}

kern_return_t IORegistryEntryCreateCFProperties(io_object_t object, CFTypeRef* properties,
                                                CFTypeRef allocator, uint32_t options) {
  Require(allocator == nullptr && options == 0, "unknown allocator or options");
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  const std::shared_ptr<const Node> entry = Current(object);
  if (entry == nullptr) return kNoDevice;
  *properties = NewObject({entry, &entry->properties});
  return 0;
}

kern_return_t IORegistryEntryGetParentEntry(io_object_t object, const char* plane,
                                            io_object_t* parent) {
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  const std::shared_ptr<const Node> entry = Current(object);
  if (entry == nullptr || entry->parent == nullptr || std::strcmp(plane, "IOService") != 0) {
    return kNoDevice;
  }
  *parent = NewPort({entry->parent});
  return 0;
}

kern_return_t IORegistryEntryGetRegistryEntryID(io_object_t object, uint64_t* id) {
  if (Fails(__func__, object)) return kError;
  const Lock lock(state.mutex);
  const std::shared_ptr<const Node> entry = Current(object);
  if (entry == nullptr) return kNoDevice;
  *id = 0x100000000 + entry->id;
  return 0;
}

int sysctlbyname(const char* name, void* value, size_t* size, void* new_value, size_t new_size) {
  Require(new_value == nullptr && new_size == 0, "a sysctl was written");
  if (Fails(__func__)) return -1;
  const Lock lock(state.mutex);
  const std::optional<uint64_t>& bytes = state.mac.memory_bytes;
  if (std::strcmp(name, "hw.memsize") != 0 || !bytes || *size < sizeof *bytes) return -1;
  *size = sizeof *bytes;
  std::memcpy(value, &*bytes, *size);
  return 0;
}

}  // extern "C"

}  // namespace gpukit::darwin
