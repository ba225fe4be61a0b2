"""Writes support/widths.h from Python's copy of the Unicode database: python3 scripts/widths.py > support/widths.h"""
import unicodedata

SOFT_HYPHEN = 0xAD
JOINING_JAMO = [*range(0x1160, 0x1200), *range(0xD7B0, 0xD800)]


def width(code: int) -> int:
    category = unicodedata.category(chr(code))
    if code in JOINING_JAMO or (category in ("Mn", "Me", "Cf") and code != SOFT_HYPHEN):
        return 0
    return 2 if unicodedata.east_asian_width(chr(code)) in ("W", "F") else 1


def changes() -> list[tuple[int, int]]:
    """An unassigned character goes with the one before it, which keeps the table short."""
    found = [(0, 1)]
    for code in range(0x110000):
        if unicodedata.category(chr(code)) != "Cn" and width(code) != found[-1][1]:
            found.append((code, width(code)))
    return found


print(f"/* Written by scripts/widths.py, from Unicode {unicodedata.unidata_version}. For utf8.c alone. */")
print("#ifndef ORMSC_SUPPORT_WIDTHS_H\n#define ORMSC_SUPPORT_WIDTHS_H\n\n#include <stdint.h>\n")
print("/* Each entry is a character at which the width changes, and a last hex digit for the new width. */")
print("static const uint32_t WIDTH_CHANGES[] = {" + ", ".join(f"0x{c:04X}{w}" for c, w in changes()) + "};")
print("\n#endif")
