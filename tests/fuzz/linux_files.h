// A small /sys and /proc: an amdgpu, an i915 and an xe card, and a process in a container.

#ifndef GPUKIT_TESTS_FUZZ_LINUX_FILES_H_
#define GPUKIT_TESTS_FUZZ_LINUX_FILES_H_

#include <string_view>
#include <utility>

namespace gpukit::fuzz {

inline constexpr std::pair<std::string_view, std::string_view> kLinuxFiles[] = {
    {"proc/7/comm", "job\n"},
    {"proc/7/cmdline", "/bin/job"},
    {"proc/7/status", "PPid:\t1\nUid:\t1000\t1000\t1000\t1000\n"},
    {"proc/7/cgroup",
     "0::/pod12345678_1234_1234_1234_123456789abc/"
     "cri-0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef.scope\n"},
    {"proc/7/fdinfo/5",
     "drm-driver:\tamdgpu\ndrm-client-id:\t1\ndrm-pdev:\t0000:03:00.0\ndrm-engine-gfx:\t5 "
     "ns\ndrm-memory-vram:\t8 KiB\n"},
    {"etc/passwd", "root:x:0:0::/:\nalice:x:1000:1000::/:\n"},
    {"usr/share/libdrm/amdgpu.ids", "1.0.0\n73BF,\tC0,\tAMD Radeon Fuzz\n"},
    {"usr/share/misc/pci.ids",
     "8086  Intel\n\t56a5  DG2 [Arc A380]\n\t\t1849 6004  Card\n\te20b  Battlemage\n8088  Other\n"},
    {"sys/class/drm/card0/device/uevent",
     "DRIVER=amdgpu\nPCI_CLASS=30000\nPCI_ID=1002:73BF\nPCI_SLOT_NAME=0000:03:00.0\n"},
    {"sys/class/drm/card0/device/revision", "0xc0\n"},
    {"sys/class/drm/card0/device/unique_id", "0123456789abcdef\n"},
    {"sys/class/drm/card0/device/vbios_version", "113-D412\n"},
    {"sys/class/drm/card0/device/power/runtime_status", "active\n"},
    {"sys/class/drm/card0/device/gpu_busy_percent", "37\n"},
    {"sys/class/drm/card0/device/mem_info_vram_total", "17179869184\n"},
    {"sys/class/drm/card0/device/mem_info_vram_used", "1073741824\n"},
    {"sys/class/drm/card0/device/pp_dpm_sclk", "S: 19Mhz\n0: 500Mhz *\n1: 2660Mhz\n"},
    {"sys/class/drm/card0/device/ras/umc_err_count", "ue: 0\nce: 1\n"},
    {"sys/class/drm/card0/device/current_link_speed", "16.0 GT/s PCIe\n"},
    {"sys/class/drm/card0/device/current_link_width", "16\n"},
    {"sys/class/drm/card0/device/hwmon/hwmon3/temp1_label", "edge\n"},
    {"sys/class/drm/card0/device/hwmon/hwmon3/temp1_input", "56000\n"},
    {"sys/class/drm/card0/device/hwmon/hwmon3/power1_average", "36000000\n"},
    {"sys/class/drm/card0/device/hwmon/hwmon3/fan1_input", "900\n"},
    {"sys/class/drm/card0/device/hwmon/hwmon3/pwm1", "80\n"},
    {"sys/class/drm/card0/device/hwmon/hwmon3/pwm1_max", "255\n"},
    {"sys/class/drm/card1/device/uevent",
     "DRIVER=i915\nPCI_CLASS=30000\nPCI_ID=8086:56A5\nPCI_SLOT_NAME=0000:04:00.0\n"},
    {"sys/class/drm/card1/device/hwmon/hwmon4/energy1_input", "1000000\n"},
    {"sys/class/drm/card1/gt/gt0/rps_act_freq_mhz", "300\n"},
    {"sys/class/drm/card1/gt/gt0/rc6_residency_ms", "1000\n"},
    {"sys/class/drm/card1/gt/gt0/throttle_reason_status", "1\n"},
    {"sys/class/drm/card2/device/uevent",
     "DRIVER=xe\nPCI_CLASS=30000\nPCI_ID=8086:E20B\nPCI_SLOT_NAME=0000:05:00.0\n"},
    {"sys/class/drm/card2/device/tile0/gt0/freq0/act_freq", "400\n"},
    {"sys/class/drm/card2/device/tile0/gt0/gtidle/name", "gt0-rc\n"},
    {"sys/class/drm/card2/device/tile0/gt0/gtidle/idle_residency_ms", "1000\n"},
    // The kernel's software clock stands in for an engine's counter.
    {"sys/bus/event_source/devices/i915_0000_04_00.0/type", "1\n"},
    {"sys/bus/event_source/devices/i915_0000_04_00.0/cpumask", "0-1\n"},
    {"sys/bus/event_source/devices/i915_0000_04_00.0/events/rcs0-busy", "config=0x0\n"},
    {"sys/bus/event_source/devices/xe_0000_05_00.0/events/engine-active-ticks", "event=0x02\n"},
    {"sys/bus/event_source/devices/xe_0000_05_00.0/events/engine-total-ticks", "event=0x03\n"},
};

}  // namespace gpukit::fuzz

#endif  // GPUKIT_TESTS_FUZZ_LINUX_FILES_H_
