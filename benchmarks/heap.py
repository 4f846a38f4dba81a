"""The least heap in which a board's jobs run, as a Markdown table.

    python benchmarks/heap.py MICROPYTHON MPY_CROSS

.ci/install builds a MicroPython with 32-bit words and floats, called `board`.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BOARD = ROOT / "tests" / "runtimes" / "board.py"
IN_MEMORY = """
import lr
from array import array
X = [array("f", [i % 7, i % 5, i % 11, i % 3]) for i in range(200)]
lr.fit(X, [i * i % 13 < 6 for i in range(200)])
"""
# A real board keeps the image in flash. Here it is on the heap, so its size is taken off.
FROM_ROM = """
import sys, vfs
image = bytearray({size})
with open("image", "rb") as file:
    file.readinto(image)
vfs.mount(vfs.VfsRom(image), "/flash")
sys.path.insert(0, "{scripts}")
sys.argv[:] = ["", "/flash", "log", "{answer}"]
import board
"""


def run(*command, folder):
    return subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)


def least_kilobytes(micropython, *arguments, folder):
    low, high = 2, 1024
    while high - low > 2:
        middle = (low + high) // 2
        failed = run(micropython, "-X", f"heapsize={middle}k", *arguments, folder=folder).returncode
        low, high = (middle, high) if failed else (low, middle)
    return high


def romfs_image(name, content):
    def record(kind, payload):
        size = len(payload)
        sevens = [size >> shift & 127 for shift in (14, 7, 0)]
        return kind + bytes([sevens[0] | 128, sevens[1] | 128, sevens[2]]) + payload

    file = record(b"\x05", bytes([len(name)]) + name + record(b"\x02", content))
    return record(b"\xd2\xcd\x31", file)


def main(micropython, mpy_cross):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        purelr, model = [sys.executable, "-m", "purelr"], ROOT / "tests" / "data" / "model-v1.json"
        run(
            *purelr,
            "export",
            model,
            "--to",
            "python",
            "--output",
            folder / "scorer.py",
            folder=ROOT,
        )
        for name, options in (("whole", []), ("lr", ["--only", "fit"])):
            run(*purelr, "vendor", folder / f"{name}.py", *options, folder=ROOT)
            run(mpy_cross, "-O3", f"{name}.py", folder=folder)
        answer = run(sys.executable, BOARD, ".", "log", folder=folder).stdout.strip()
        for name in ("whole", "lr"):
            (folder / f"{name}.py").unlink()
        size = (folder / "image").write_bytes(
            romfs_image(b"lr.mpy", (folder / "lr.mpy").read_bytes())
        )
        from_rom = FROM_ROM.format(size=size, scripts=BOARD.parent, answer=answer)
        jobs = {
            "an exported scorer, from source": (0, "scorer.py"),
            "import the slim file": (0, "-c", "import lr"),
            "learn from a 10,000x4 log": (0, BOARD, ".", "log", answer),
            "the same, from ROMFS": (size // 1024, "-c", from_rom),
            "fit 200x4 from memory": (0, "-c", IN_MEMORY),
            "import everything": (0, "-c", "import whole"),
        }
        print("| job | heap |\n|---|---|")
        for job, (in_flash, *arguments) in jobs.items():
            least = least_kilobytes(micropython, *arguments, folder=folder) - in_flash
            print(f"| {job} | {least} KB |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
