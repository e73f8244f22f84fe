"""Paints the output of `tmux capture-pane -e` as a terminal would.

Usage: paint_screen.py FONT_FOLDER COLUMNS PNG <CAPTURE
"""

import re
import sys
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont  # type: ignore[import-not-found]

type Rgb = tuple[int, ...]

FONT_SIZE, CELL_WIDTH, CELL_HEIGHT, BASELINE, MARGIN = 20, 12, 24, 19, 12
BACKGROUND, FOREGROUND = (16, 18, 24), (220, 223, 228)
BLOCKS = "▁▂▃▄▅▆▇█"


@dataclass
class Pen:
    color: Rgb = FOREGROUND
    bold: bool = False
    faint: bool = False
    inverted: bool = False


def cube_color(index: int) -> Rgb:
    """One of xterm's colours 16 to 231."""
    levels = (0, 95, 135, 175, 215, 255)
    return tuple(levels[(index - 16) // step % 6] for step in (36, 6, 1))


def restyle(pen: Pen, parameters: str) -> Pen:
    codes = iter(map(int, parameters.split(";")))
    for code in codes:
        if code == 0:
            pen = Pen()
        elif code == 38 and next(codes) == 5:
            pen.color = cube_color(next(codes))
        elif code == 39:
            pen.color = FOREGROUND
        elif code not in (1, 2, 7, 49):
            sys.exit(f"paint_screen.py: unknown style {parameters}")
        pen.bold |= code == 1
        pen.faint |= code == 2
        pen.inverted |= code == 7
    return pen


def main(font_folder: str, columns: str, picture: str) -> None:
    rows = sys.stdin.buffer.read().decode().splitlines()
    size = (int(columns) * CELL_WIDTH + 2 * MARGIN, len(rows) * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, BACKGROUND)
    draw = ImageDraw.Draw(image)
    regular, bold = (
        ImageFont.truetype(f"{font_folder}/SourceCodePro-{weight}.ttf", FONT_SIZE)
        for weight in ("Regular", "Bold")
    )

    pen = Pen()
    for row, text in enumerate(rows):
        x, y = MARGIN, MARGIN + row * CELL_HEIGHT
        for parameters, glyph in re.findall(r"\x1b\[([\d;]+)m|(.)", text):
            if parameters:
                pen = restyle(pen, parameters)
                continue
            ink = pen.color
            if pen.faint:
                ink = tuple((a + b) // 2 for a, b in zip(ink, BACKGROUND, strict=True))
            corner = (x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1)
            if pen.inverted:
                draw.rectangle(((x, y), corner), ink)
                ink = BACKGROUND
            if glyph in BLOCKS:  # Terminals draw these themselves, so that they join up.
                height = CELL_HEIGHT * (BLOCKS.index(glyph) + 1) // len(BLOCKS)
                draw.rectangle(((x, y + CELL_HEIGHT - height), corner), ink)
            else:
                draw.text((x, y + BASELINE), glyph, ink, bold if pen.bold else regular, "ls")
            x += CELL_WIDTH
    image.save(picture, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
