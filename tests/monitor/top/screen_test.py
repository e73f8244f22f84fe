"""`gpukit top` in a real terminal."""

import os
import re
import signal
from pathlib import Path

import pytest

from tests.monitor.recording.format import HEADER, HEADER_2, chain, encode, frame
from tests.monitor.top.terminal import eventually
from tests.support.gpukit import PATIENT, SANITIZED, run
from tests.support.tree import Tree, drm_client, write

DEMO = ("--demo", *PATIENT)
STILL = ("--interval", "1h")
WORDS = """words: ["active", "nvml", "utilization_percent", "memory_used_bytes",
    "memory_total_bytes", "temperature_celsius", "power_watts", "no sensor", "perf_pmu"]"""
PROCESSES = r"""
    processes { pid: 30 name: "alpha" user: "zoe" source_word: 2
                memory_bytes: 1048576 utilization_percent: 90 }
    processes { pid: 200 name: "Bravo" user: "max" command: "/bin/Bravo --épochs" source_word: 2
                memory_bytes: 3145728 utilization_percent: 5 }
    processes { pid: 1000 name: "charlie" user: "ann" source_word: 2 }"""


def gpu(index, busy=42, more=""):
    return f"""gpus {{ index: {index} id: "id{index}" name: "Card {index}." state_word: 1
        metrics {{ metric_word: 3 number: {busy} source_word: 2 }}
        metrics {{ metric_word: 4 number: {3 << 30} source_word: 2 }}
        metrics {{ metric_word: 5 number: {16 << 30} source_word: 2 }}
        metrics {{ metric_word: 6 number: 61 source_word: 2 }}
        metrics {{ metric_word: 7 reason_word: 8 }}
        engines {{ name: "render" number: 17 source_word: 9 }} {more} }}"""


def still(terminal, *gpus, **options):
    """Shows one snapshot."""
    (terminal.folder / "r").write_bytes(HEADER + frame(encode(f"{WORDS} {' '.join(gpus)}")))
    terminal.start("--replay", "r", *STILL, **options)


def counting(count):
    """Frames in which the host's name is the frame's number."""
    # Messages that follow each other merge; field 2 is the host.
    shared = encode(f"{WORDS} {gpu(0)}")
    return [frame(shared + b"\x12\x05#%03d#" % i) for i in range(count)]


def test_demo_is_labelled_moves_and_pauses(terminal):
    terminal.start(*DEMO, "--interval", "50ms")
    first = terminal.shows(
        "DEMO: made-up GPUs", r"GPU ■+·* +\d+%", "[▁-█]{5}", "suspended", "ffmpeg"
    )
    terminal.until(lambda screen: screen != first)
    terminal.press("Space")
    paused = terminal.shows("PAUSED", "Space go on")
    terminal.press("?")
    terminal.shows("sort by the next column")
    terminal.press("-", "Escape")
    terminal.shows("every 100ms")
    terminal.until(lambda screen: screen.splitlines()[1:] == paused.splitlines()[1:])
    terminal.press("Space")
    terminal.until(lambda screen: screen.splitlines()[1:-1] != paused.splitlines()[1:-1])
    terminal.quit()


def test_a_machine_is_followed_as_values_change_and_gpus_come_and_go(terminal):
    tree = Tree(terminal.folder / "root")
    terminal.start("--root", tree.root, *PATIENT, "--interval", "50ms").shows("No GPU was found")
    device = tree.add_amd()
    tree.add_process(900, "llama", {5: drm_client(1, memory_vram="102400 KiB")})
    terminal.shows("37%", r"1\.0/16\.0 GiB", "36/289 W", "56°C", "900 .* 100 MiB .* llama --flag")
    write(device, {"gpu_busy_percent": 81})
    terminal.press("Enter")
    terminal.shows("Utilization +81% sysfs", "Temperature +56 C hwmon", without="DEMO")
    tree.remove_card(0, "0000:03:00.0")
    terminal.shows("No GPU was found")
    terminal.quit()


def test_one_gpu_shows_its_values_and_a_dash_for_the_unknown(terminal):
    still(terminal, gpu(0, more=PROCESSES))
    terminal.shows(
        r"GPU ■{12}·{16} +42%",
        r"3\.0/16\.0 GiB",
        "61°C",
        r"PWR - ",
        r"ann +- +- +charlie",
        "q quit",
    )
    terminal.press("Enter")
    terminal.shows("render .* 17% perf_pmu", "Temperature +61 C nvml", "no sensor:", " Power")
    terminal.quit()


def test_sixteen_gpus_fit_80x24_and_follow_resizes(terminal):
    still(terminal, *(gpu(i, busy=i + 50, more=PROCESSES) for i in range(16)))
    rows = [rf"^ +{i} Card {i}\. .* {i + 50}% .* 3\.0/16\.0 GiB +61°C +-" for i in range(16)]
    terminal.shows(*rows, "Bravo", "q quit")
    terminal.resize(200, 60)
    large = terminal.shows("q quit", *(f"Card {i}\\. ─" for i in range(16)), r"^╭.{198}╮$")
    assert "q quit" in large.splitlines()[59]
    terminal.resize(30, 5)
    terminal.shows("Too small")
    terminal.resize(80, 12)
    terminal.shows("1-4 of 16")
    terminal.press("PageDown", "PageDown")
    terminal.shows("13-16 of 16", rows[15])
    terminal.resize(80, 24)
    terminal.shows(*rows, r"\A gpukit", without="╭")
    terminal.press("Up", "Enter")
    terminal.shows("id +id14")
    terminal.press("Tab")
    terminal.shows("id +id15")
    terminal.quit()


def test_workloads_show_at_80_columns_and_can_be_filtered(terminal):
    processes = """
        processes { pid: 1 name: "alpha" source_word: 2 workload { pod_namespace: "ml" pod: "a" } }
        processes { pid: 2 name: "bravo" source_word: 2 workload { job: "71" } }"""
    still(terminal, gpu(0, more=processes))
    terminal.shows("WORKLOAD +COMMAND", "ml/a +alpha", "job 71 +bravo")
    terminal.press("/", "ml/a", "Enter")
    terminal.shows("alpha", without="bravo")


def test_processes_sort_and_filter(terminal):
    def lists(*names):
        terminal.until(lambda screen: re.findall("alpha|Bravo|charlie", screen) == list(names))

    still(terminal, gpu(0, more=PROCESSES))
    lists("Bravo", "alpha", "charlie")
    terminal.press("r")
    lists("alpha", "Bravo", "charlie")  # The unknown stays last.
    terminal.press("s", "r")
    terminal.shows("UTIL▲")
    lists("Bravo", "alpha", "charlie")
    terminal.press("s")
    terminal.shows("PID▲")
    lists("alpha", "Bravo", "charlie")
    terminal.press("s")
    lists("charlie", "Bravo", "alpha")
    terminal.press("s")
    lists("alpha", "Bravo", "charlie")

    terminal.press("/", "ZOq")  # Here q is a letter.
    terminal.shows("Filter: ZOq")
    lists()
    terminal.press("BSpace", "Enter")
    lists("alpha")
    terminal.press("/", "C-u", "-éé", "BSpace", "Enter")
    lists("Bravo")
    terminal.press("Escape")
    lists("alpha", "Bravo", "charlie")
    terminal.quit()


def test_details_follow_the_chosen_process(terminal):
    still(terminal, gpu(0), gpu(1, more=PROCESSES))
    terminal.shows("Card 1")
    terminal.press("p")
    terminal.shows("alpha", without="Card")
    terminal.press("Enter")
    terminal.shows("id +id1")
    terminal.quit()


def test_a_replay_plays_to_its_end_and_follows_a_growing_file(terminal):
    frames = counting(6)
    (terminal.folder / "r").write_bytes(HEADER + b"".join(frames[:5]))
    terminal.start("--replay", "r", "--interval", "20ms").shows("#004#", "END")
    with open(terminal.folder / "r", "ab") as file:
        file.write(frames[5])
    terminal.shows("#005#", " █{6} ")
    terminal.quit()


def test_a_replay_stays_between_from_and_to(terminal):
    key = encode(f'unix_ms: 1000 host: "#000#" {WORDS} {gpu(0)}')
    changes = (b"\x08\xd0\x0f\x3a\x07\x12\x05#%03d#" % i for i in range(1, 100))  # A second on.
    (terminal.folder / "r").write_bytes(HEADER_2 + b"".join(chain(key, *changes)))
    terminal.start("--replay", "r", "--from", "+30s", "--to", "+45s", *STILL).shows("#030#", " 0%$")
    for key, place in [("Right", 40), ("Right", 45), (",", 44), ("Left", 34), ("Left", 30)]:
        terminal.press(key)
        terminal.shows(f"#{place:03}#")
    terminal.quit()


def test_seeking(terminal):
    (terminal.folder / "r").write_bytes(HEADER + b"".join(counting(200)))
    terminal.start("--replay", "r", *STILL).shows("#000#", "REPLAY", " 0%$")
    for keys, place in [
        (["Left", "."], 1),
        (["Right", "Right"], 21),
        ([","], 20),
        (["Left"], 10),
        (["End"], 199),
        (["]", "Right", ","], 198),
        (["Home"], 0),
    ]:
        terminal.press(*keys)
        terminal.shows(f"#{place:03}#", "PAUSED", f" █{{{min(place + 1, 37)}}} ")
    terminal.press("]")
    terminal.shows("#02[01]#")
    terminal.press("[", "[")
    terminal.shows("#000#", without="██")
    terminal.quit()


def evening(seconds):
    """A frame for each, from 2026-01-01T20:00Z. The GPU is at 90 % in the first ten minutes and at
    30 % later, and is lost in minutes 20 and 40."""
    start_ms = 1_767_297_600_000
    lost = 'words: "lost" gpus { id: "id0" name: "Card 0." state_word: 10 }'
    kinds = [encode(f"{WORDS} {text}") for text in (gpu(0, 30), gpu(0, 90), lost)]

    def one(second):
        ms = start_ms + 1000 * second
        time = b"\x08" + bytes(ms >> shift & 127 | 128 * (shift < 35) for shift in range(0, 42, 7))
        return frame(kinds[2 if second // 60 in (20, 40) else second < 600] + time)

    return HEADER + b"".join(map(one, seconds))


@pytest.mark.parametrize("form", ["version 1", "version 2", "out of order"])
def test_going_to_a_local_time_and_to_events(terminal, form):
    seconds = list(range(0, 3600, 5))
    if form == "out of order":
        seconds = seconds[:100] + seconds[400:600] + seconds[100:400] + seconds[600:]
    (terminal.folder / "r").write_bytes(evening(seconds))
    if form == "version 2":
        run("record", terminal.folder / "new", "--replay", terminal.folder / "r")
        (terminal.folder / "new").rename(terminal.folder / "r")
    terminal.start("--replay", "r", *STILL, env=["TZ=XXX-2"]).shows(r"2026-01-01 22:00:00 \+0200")
    for typed, shown in [
        ("22:30", "22:30:00"),
        ("+61s", "22:01:05"),
        ("-10m", "22:49:55"),
        ("2026-01-01T20:15Z", "22:15:00"),
        ("soon", "'soon' is not a time"),
        ("23:30", "goes from 2026-01-01 22:00:00 to 2026-01-01 22:59:55"),
    ]:
        terminal.press("g", typed, "Enter")
        terminal.shows(shown, "PAUSED")
    terminal.press("n")
    terminal.shows("22:20:00", r"Event \d of \d+: GPU 0: ", " lost ")
    terminal.press("n")
    terminal.shows("22:21:00", "GPU 0: it is healthy again")
    terminal.press("N")
    terminal.shows("22:20:00")
    terminal.press("End", "n")
    terminal.shows("No later event", "22:59:55")
    terminal.quit()


def test_zooming_out_to_an_hour_with_mean_and_peak(terminal):
    (terminal.folder / "r").write_bytes(evening(range(0, 3600, 2)))
    terminal.start("--replay", "r", *STILL).shows("REPLAY")
    terminal.press("End", "z", "z")
    terminal.shows("zoom 5m", "last 5m", "mean 30% peak 30%")
    terminal.press("z", "z", "z")
    # Ten minutes at 90 % and 48 at 30 %.
    terminal.shows("zoom 60m", "last 60m", "mean 40% peak 90%", "mean 61 C peak 61 C")
    terminal.press("v")
    terminal.shows("MEAN PEAK", "30% .* 40% +90%")
    terminal.press("Z")
    terminal.shows("zoom 15m", "30% .* 30% +30%")
    terminal.quit()


def test_long_commands_scroll_to_their_end_and_back(terminal):
    command = "train " + " ".join(f"--é{i}" for i in range(400))
    process = f'processes {{ pid: 7 name: "train" command: "{command}" source_word: 2 }}'
    still(terminal, gpu(0, more=process))
    terminal.shows("train --é0", without="--é9 ")
    terminal.press(">")
    terminal.shows("7 +train --é0 .* --é9 ")
    terminal.press(*">" * 400)
    terminal.shows("7 .* --é398 --é399$")
    terminal.press(*"<" * 400)
    terminal.shows("USER", "train --é0")


def test_partitions_have_rows(terminal):
    mig = f"""partitions {{ id: "0" name: "MIG 3g.40gb" memory_total_bytes: {40 << 30}
                            memory_used_bytes: {10 << 30} }}
        partitions {{ id: "1" name: "MIG 1g.10gb" memory_total_bytes: {10 << 30} }}
        allocations_known: true allocations {{ partition: "1" units: 1 workload {{ job: "71" }} }}
        processes {{ pid: 7 name: "train" partition: "0" source_word: 2 }}"""
    still(terminal, gpu(0, more=mig))
    rows = (r"0:0 +MIG 3g.40gb ■+·+ 10\.0/40\.0 GiB +train", r"0:1 .* -/10\.0 GiB +job 71")
    terminal.shows(*rows, "0:0 +7 ")
    terminal.press("i")
    terminal.shows(*rows, without="Card")


def test_messages_stay_off_the_screen_until_asked_for_or_the_end(terminal):
    frames = counting(2)
    (terminal.folder / "r").write_bytes(HEADER + frames[0] + b"junk" + frames[1] + bytes(9))
    terminal.start("--replay", "r", "--interval", "20ms")
    terminal.shows("#001#", r"2 messages \(m\)", "END", without="damaged")
    terminal.press("Home", "End", "m")
    terminal.shows("skipped 4 damaged bytes", "the last 9 bytes", "2 messages")
    terminal.quit()
    terminal.shows("gpukit: r: skipped 4 damaged bytes")


@pytest.mark.skipif(SANITIZED, reason="a sanitizer holds on to freed memory")
def test_seeking_does_not_load_the_file(terminal):
    frames = counting(2)
    (terminal.folder / "r").write_bytes(HEADER + frames[0] * 200_000 + frames[1])
    terminal.start("--replay", "r", *STILL).shows("#000#")
    terminal.press("End")
    terminal.shows("#001#")
    terminal.press(*"[[[[[")
    terminal.shows("50%$")
    peak_kib = int(Path(f"/proc/{terminal.pid}/status").read_text().split("VmHWM:")[1].split()[0])
    assert peak_kib * 1024 < (terminal.folder / "r").stat().st_size / 2
    terminal.quit()


def test_outside_text_stays_text(terminal):
    name = r"\033]2;pwned\007\n\377"
    still(terminal, gpu(0, more=f'processes {{ pid: 1 name: "{name}" source_word: 2 }}'))
    terminal.shows(re.escape(r"\x1b]2;pwned\x07\x0a\xff"))
    assert "pwned" not in terminal.ask("pane_title")
    terminal.quit()


@pytest.mark.parametrize(
    ("flags", "env", "ascii_only", "coloured"),
    [
        ([], [], False, True),
        (["--ascii"], [], True, True),
        ([], ["LC_ALL=C"], True, True),
        ([], ["NO_COLOR=1"], False, False),
    ],
)
def test_ascii_and_no_color(terminal, flags, env, ascii_only, coloured):
    screen = terminal.start(*DEMO, *flags, env=env).shows(r"GPU \S+ +\d+%", "q quit")
    assert screen.isascii() == ascii_only
    assert bool(re.search(r"\x1b\[(\d+;)*[39][0-8]", terminal.screen("-e"))) == coloured
    terminal.quit()


@pytest.mark.parametrize(
    ("how", "status"),
    [
        ("q", 0),
        ("C-c", 0),
        (signal.SIGTERM, 0),
        (signal.SIGHUP, 0),
        ("C-\\", 128 + signal.SIGQUIT),
        (signal.SIGABRT, 128 + signal.SIGABRT),
    ],
)
def test_the_terminal_is_restored(terminal, how, status):
    terminal.start(*DEMO).shows("q quit")
    assert not terminal.restored() and not terminal.echoes()
    terminal.press(how) if isinstance(how, str) else os.kill(terminal.pid, how)
    assert terminal.status() == status
    eventually(terminal.restored, terminal.screen)
    terminal.shows("sh start", without="DEMO")


@pytest.mark.skipif(SANITIZED, reason="a sanitizer has its own handler")
def test_a_crash_restores_the_terminal(terminal):
    test_the_terminal_is_restored(terminal, signal.SIGSEGV, 128 + signal.SIGSEGV)


def test_ctrl_z_restores_the_terminal_and_fg_takes_it_again(terminal):
    terminal.start(*DEMO).shows("q quit")
    terminal.press("C-z")
    assert terminal.status() == 128 + signal.SIGTSTP
    eventually(terminal.restored, terminal.screen)
    (terminal.folder / "status").unlink()
    terminal.press("fg; echo $? >status", "Enter")
    terminal.shows("Demo NVIDIA", "q quit")
    terminal.quit()
    eventually(terminal.restored, terminal.screen)


def test_an_error_restores_the_terminal_and_stays_readable(terminal):
    assert terminal.start(*DEMO, "--gpu", "9").status() == 2
    eventually(terminal.restored, terminal.screen)
    terminal.shows("gpukit: --gpu: no GPU has")


@pytest.mark.parametrize("setup", ["", "trap '' HUP"])
def test_it_ends_with_its_terminal(terminal, setup):
    terminal.start(*DEMO, setup=setup).shows("q quit")
    terminal.tmux("kill-server")
    eventually(lambda: not terminal.running())


def test_no_gpu_is_said(terminal):
    still(terminal)
    terminal.shows("No GPU was found")
    terminal.press("Down", "Enter", "Tab")
    terminal.shows("state +No GPU")
    terminal.quit()


def test_without_a_terminal_it_refuses():
    result = run("top", "--demo", status=1)
    assert "needs a terminal" in result.stderr and result.stdout == ""


def test_a_dumb_terminal_is_refused(terminal):
    assert terminal.start("--demo", env=["TERM=dumb"]).status() == 1
    terminal.shows("needs a terminal")


def test_wrong_input_is_refused_before_the_screen_opens(tmp_path):
    (tmp_path / "notes").write_text("notes")
    assert "not a gpukit recording" in run("top", "--replay", tmp_path / "notes", status=1).stderr
    assert "at least 10ms" in run("top", "--interval", "0", status=2).stderr
    assert "neither" in run("top", "--replay", "r", "--demo", status=2).stderr
