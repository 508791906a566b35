def luminance(colour: str) -> float:
    """Relative luminance of `#rrggbb`, as WCAG 2 defines it."""
    channels = (channel / 255 for channel in bytes.fromhex(colour[1:]))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def ink_on(colour: str) -> str:
    """White where it has WCAG's contrast of 4.5 on this colour. Wherever it has not, black has."""
    return "#ffffff" if 1.05 / (luminance(colour) + 0.05) >= 4.5 else "#000000"
