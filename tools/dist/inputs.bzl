"""Others' files that go into a release: licences, and what the image holds beside gpukit."""

load("//third_party:archive.bzl", "pinned_archive")
load("//third_party/conda:env.bzl", "conda_prefix")

_LIBRARIES = ["cli11", "com_google_absl", "com_google_protobuf", "ftxui", "httplib", "mbedtls", "yyjson", "zlib", "zstd"]

# Those whose licence is not in the file LICENSE.
_OTHER_LIBRARIES = {"nghttp2": "COPYING"}

# Below zig's library folder.
_RUNTIMES = {
    "glibc": "libc/glibc/LICENSES",
    "libcxx": "libcxx/LICENSE.TXT",
    "libcxxabi": "libcxxabi/LICENSE.TXT",
    "libunwind": "libunwind/LICENSE.TXT",
    "mingw": "libc/mingw/COPYING",
    "musl": "libc/musl/COPYRIGHT",
}

# What gpukit and NVML link.
_GLIBC = ["ld-linux-x86-64.so.2", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1"]

def _offer(ctx, files):
    for name, source in files.items():
        if not ctx.path(source).exists:
            fail("%s is missing; delete $GPUKIT_CACHE to install it again" % source)
        ctx.symlink(source, "files/" + name)
    ctx.file("BUILD.bazel", 'filegroup(name = "all_files", srcs = glob(["files/**"]), visibility = ["//visibility:public"])\n')

def _licenses_impl(ctx):
    tools = conda_prefix(ctx, "build")
    files = {name: ctx.path(Label("@%s//:LICENSE" % name)) for name in _LIBRARIES}
    files |= {name: ctx.path(Label("@%s//:%s" % (name, file))) for name, file in _OTHER_LIBRARIES.items()}
    files |= {name: "%s/lib/zig/%s" % (tools, path) for name, path in _RUNTIMES.items()}

    # conda installs no package's own licence, and leaves it where it unpacked the package.
    records = [file for file in ctx.path(tools + "/conda-meta").readdir() if file.basename.startswith("zig_impl")]
    package = json.decode(ctx.read(records[0]))["extracted_package_dir"]
    _offer(ctx, files | {"zig": package + "/info/licenses/zig-source/LICENSE"})

_licenses = repository_rule(implementation = _licenses_impl)

def _image_base_impl(ctx):
    sysroot = conda_prefix(ctx, "build") + "/x86_64-conda-linux-gnu/sysroot/"
    paths = ["lib64/" + name for name in _GLIBC]
    paths += ["usr/share/licenses/glibc/" + name for name in ["COPYING", "COPYING.LIB", "LICENSES"]]

    # libdrm has no licence file. This is the notice of the code that the list belongs to.
    code = ctx.read(Label("@libdrm//:amdgpu/amdgpu_asic_id.c"))
    ctx.file("files/usr/share/licenses/libdrm/LICENSE", code.split("*/")[0] + "*/\n", executable = False, legacy_utf8 = False)
    _offer(ctx, {path: sysroot + path for path in paths} | {
        "usr/share/libdrm/amdgpu.ids": ctx.path(Label("@libdrm//:data/amdgpu.ids")),
        "usr/share/misc/pci.ids": ctx.path(Label("@pci_ids//:pci.ids")),
    })

_image_base = repository_rule(implementation = _image_base_impl)

def gpukit_release_inputs():
    """Declares @licenses and @image_base. Each has a folder `files`."""
    pinned_archive(
        name = "libdrm",
        build_file = "//tools/dist:data.BUILD",
        debian_file = "libdrm_2.4.124.orig.tar.xz",
        prefix = "libdrm-2.4.124",
        sha256 = "ac36293f61ca4aafaf4b16a2a7afff312aa4f5c37c9fbd797de9e3c0863ca379",
        url = "https://dri.freedesktop.org/libdrm/libdrm-2.4.124.tar.xz",
    )
    pinned_archive(
        name = "pci_ids",
        build_file = "//tools/dist:data.BUILD",
        debian_file = "pci.ids_0.0~2025.06.09.orig.tar.xz",
        prefix = "pci.ids-0.0~2025.06.09",
        sha256 = "a7655f064fd6fa070c7a862a0b51d402f2680ae084342cd932e2f8cc44997a30",
    )
    _licenses(name = "licenses")
    _image_base(name = "image_base")
