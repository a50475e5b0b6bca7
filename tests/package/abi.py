"""Lists a header's functions, struct layouts and constants, as the compiler sees them.

Lines may be added to abi.txt, and a struct's size may grow. Any other change breaks programs.
To record additions: python tests/package/abi.py include/flacuda.h > tests/package/abi.txt
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

DECLARATOR = r"(\w+)(?:\[\w+\])?(?:,|$)"


def field_names(body):
    for declaration in filter(str.strip, body.split(";")):
        callback = re.search(r"\(\*(\w+)\)", declaration)
        yield from callback.groups() if callback else re.findall(DECLARATOR, declaration)


def print_statements(code):
    for body, name in re.findall(r"typedef struct \w+ {(.*?)} (\w+);", code):
        yield f'printf("struct {name} size %zu\\n", sizeof({name}));'
        for field in field_names(body):
            place = f"offsetof({name}, {field}), sizeof((({name} *)0)->{field})"
            yield f'printf("field {name}.{field} offset %zu size %zu\\n", {place});'
    constants = re.findall(r"(FLACUDA_\w+) =", code)
    for name in [*constants, "FLACUDA_BY_LEVEL", "FLACUDA_UNKNOWN_LENGTH"]:
        yield f'printf("constant {name} %lld\\n", (long long){name});'


def describe(header):
    code = " ".join(re.sub(r"(?s)/\*.*?\*/|#[^\n]*", "", header.read_text()).split())
    with tempfile.TemporaryDirectory() as work:
        program = f"#include <stdio.h>\nint main(void) {{ {' '.join(print_statements(code))} }}"
        command = ["cc", "-include", header, "-x", "c", "-", "-o", f"{work}/layouts"]
        subprocess.run(command, input=program, text=True, check=True)
        layouts = subprocess.check_output([f"{work}/layouts"], text=True).splitlines()
    return [f"function {found}" for found in re.findall(r"FLACUDA_API (.*?);", code)] + layouts


if __name__ == "__main__":
    print(*describe(Path(sys.argv[1])), sep="\n")
