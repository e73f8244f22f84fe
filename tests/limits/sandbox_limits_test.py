"""What the sandbox takes from a program that never uses the GPU."""

import pytest

from tests.support.guest import python_guest


@pytest.mark.parametrize(("mappings", "taken"), [(256, 256), (5000, 256)])
def test_shared_mappings_leave_the_program_its_descriptors(mappings, taken):
    code = """
        import fcntl, mmap, resource
        fcntl.ioctl(os.open("/dev/nvidiactl", os.O_RDWR), 0xC04846C8, bytearray(72))
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
        before = len(os.listdir("/proc/self/fd"))
        kept = [mmap.mmap(-1, 4096) for _ in range(int(sys.argv[1]))]
        print(len(os.listdir("/proc/self/fd")) - before)
    """
    assert python_guest(code, mappings) == [str(taken)]
