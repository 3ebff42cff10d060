"""Bar charts as SVG."""

from collections import namedtuple
from xml.sax.saxutils import escape

# `bars` is a list of (label, value), `mark` the value at which a line is drawn, and `form` a format for the values.
Panel = namedtuple("Panel", "title bars mark form")

WIDTH, LABEL_WIDTH, LONGEST_BAR, ROW = 782, 250, 460, 18


def text(x, y, words, anchor="start", weight="normal"):
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}" font-weight="{weight}">{escape(words)}</text>'


def box(x, y, width, height, colour):
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def bar_chart(panels):
    shapes, y = [], 0
    for panel in panels:
        shapes.append(text(10, y + 22, panel.title, weight="bold"))
        y += 32
        scale = LONGEST_BAR / max(panel.mark, *(value for _, value in panel.bars))
        top = y
        for label, value in panel.bars:
            shapes.append(text(LABEL_WIDTH - 8, y + 12, label, "end"))
            shapes.append(box(LABEL_WIDTH, y, scale * value, ROW - 3, "#56b4e9"))
            shapes.append(text(WIDTH - 10, y + 12, panel.form.format(value), "end"))
            y += ROW
        shapes.append(box(LABEL_WIDTH + scale * panel.mark, top - 3, 1, y - top + 3, "black"))
    frame = f'viewBox="0 0 {WIDTH} {y + 8}" font-family="sans-serif" font-size="12"'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', box(0, 0, WIDTH, y + 8, "white"), *shapes, "</svg>\n"]
    )
