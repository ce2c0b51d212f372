"""The bar chart of the particle results."""

from races import rounded

LEFT: int = 200
WIDTH: int = 470
ROW: int = 19


def svg(speeds: dict[str, dict[str, float]]) -> str:
    """A group of bars for each workload."""
    fastest = max(speed for row in speeds.values() for speed in row.values())
    marks: list[str] = []
    y = 48
    for workload, row in speeds.items():
        marks.append(f'<text x="8" y="{y}" font-weight="bold">{workload}</text>')
        for contender, speed in row.items():
            y += ROW
            length = WIDTH * speed / fastest
            fill = "#d9622b" if contender.startswith("phases") else "#8a97a8"
            marks.append(
                f'<text x="{LEFT - 8}" y="{y}" text-anchor="end">{contender}</text>'
                f'<rect x="{LEFT}" y="{y - 12}" width="{length:.1f}" height="15" fill="{fill}"/>'
                f'<text x="{LEFT + length + 6:.1f}" y="{y}">{rounded(speed)}×</text>'
            )
        y += ROW + 10
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{y - ROW}" font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="8" y="20">Speed of eight systems over particles (longer is faster)</text>',
        *marks, "</svg>\n",
    ])
