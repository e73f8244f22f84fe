"""Made-up machines, complete enough for gpukit's peers."""

from tests.support.tree import Tree, drm_client, link, write

# With AMD_FILES, what a current discrete Radeon has.
MORE_AMD_FILES = {
    "vendor": "0x1002",
    "device": "0x73bf",
    "revision": "0xc0",
    "vbios_version": "113-BENCH",
    "current_link_speed": "16.0 GT/s PCIe",
    "current_link_width": 16,
    "gpu_metrics": b"\x78\x00\x01\x03".ljust(120, b"\x01"),
    "mem_busy_percent": 4,
    "mem_info_gtt_total": 8 << 30,
    "mem_info_gtt_used": 64 << 20,
    "mem_info_vis_vram_total": 16 << 30,
    "mem_info_vis_vram_used": 1 << 30,
    "power_dpm_force_performance_level": "auto",
    "pp_dpm_sclk": "0: 500Mhz *\n1: 2600Mhz",
    "pp_dpm_mclk": "0: 96Mhz\n1: 1000Mhz *",
    "hwmon/hwmon3/temp2_label": "junction",
    "hwmon/hwmon3/temp2_input": 61000,
    "hwmon/hwmon3/temp3_label": "mem",
    "hwmon/hwmon3/temp3_input": 58000,
    "hwmon/hwmon3/freq2_label": "mclk",
    "hwmon/hwmon3/freq2_input": 1000000000,
    "hwmon/hwmon3/in0_label": "vddgfx",
    "hwmon/hwmon3/in0_input": 800,
    "hwmon/hwmon3/pwm1": 80,
    "hwmon/hwmon3/pwm1_max": 255,
    "hwmon/hwmon3/pwm1_enable": 2,
}
# The alarm levels and ranges, which node_exporter reads too.
LIMIT_FILES = [
    *(f"temp{n}_{item}" for n in "123" for item in ("crit", "crit_hyst", "emergency")),
    *(f"power1_cap_{item}" for item in ("min", "max", "default")),
    *(f"fan1_{item}" for item in ("min", "max", "target", "enable")),
]


def amd_machine(root, cards):
    """Returns the tree, and each card's hwmon folder."""
    tree, chips = Tree(root), []
    system = tree.root / "sys"
    write(system, {"module/amdgpu/initstate": "live"})
    for n in range(cards):
        address = f"0000:{n + 1:02x}:00.0"
        device = tree.add_amd(n, address, MORE_AMD_FILES)
        chip = (device / "hwmon/hwmon3").rename(device / f"hwmon/hwmon{n}")
        write(chip, dict.fromkeys(LIMIT_FILES, 1000))
        link(chip / "device", f"../../../{address}")
        link(system / f"class/hwmon/hwmon{n}", f"../../{chip.relative_to(system)}")
        link(device / "driver", "../../../bus/pci/drivers/amdgpu")
        properties = f"location_id {(n + 1) << 8}\ndomain 0\nhive_id 0\ncpu_cores_count 0\n"
        properties += (
            "simd_count 160\narray_count 8\nsimd_arrays_per_engine 2\ncu_per_simd_array 10"
        )
        node = {"gpu_id": 1000 + n, "name": "sienna_cichlid", "properties": properties}
        write(system / f"class/kfd/kfd/topology/nodes/{n}", node)
        (system / f"class/kfd/kfd/topology/nodes/{n}/io_links").mkdir()
        chips.append(chip)
    return tree, chips


INTEL = "0000:00:02.0"


def add_client(folder, pid):
    write(folder, {"fdinfo/20": drm_client(pid, INTEL, "i915", engine_render="1000 ns")})
    link(folder / "fd/20", "/dev/dri/renderD128")


def busy_machine(root, processes):
    """An Intel GPU, and processes of 8 descriptors each. One in a hundred uses the GPU."""
    tree = Tree(root)
    device = tree.add_card(0, INTEL, "i915", "8086:9A49", {"enable": 1, "vendor": "0x8086"})
    for name, minor in ("card0", 0), ("renderD128", 128):
        node = device / "drm" / name
        write(
            node, {"uevent": f"MAJOR=226\nMINOR={minor}\nDEVNAME=dri/{name}", "dev": f"226:{minor}"}
        )
        write(node, {"gt_act_freq_mhz": 300, "gt_cur_freq_mhz": 300, "gt_max_freq_mhz": 1300})
        link(node / "subsystem", "../../../../../class/drm")
        write(tree.root, {f"run/udev/data/c226:{minor}": "I:1"})
    link(device / "driver", "../../../bus/pci/drivers/i915")
    link(device / "subsystem", "../../../bus/pci")
    for pid in range(1000, 1000 + processes):
        folder = tree.add_process(pid, f"job{pid}", files={"fdinfo/0": "pos:\t0"})
        for fd in range(1, 8):
            (folder / f"fd/{fd}").symlink_to("/dev/null")
            (folder / f"fdinfo/{fd}").hardlink_to(folder / "fdinfo/0")
        if pid % 100 == 0:
            add_client(folder, pid)
    return tree
