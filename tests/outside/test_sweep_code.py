"""The build ties a sweep's journal to the code that gives its results."""
import re
import shutil
import subprocess
from pathlib import Path


def code_id(root: Path) -> str:
    commands = subprocess.check_output(["make", "-n", "build/obj/analysis/sweep/plan.o"], cwd=root, text=True)
    return str(re.findall(r"VPLANT_SWEEP_CODE_ID=\W+(\w+)", commands)[0])


def test_another_reference_ecu_is_another_sweep(vplant: Path, tmp_path: Path) -> None:
    copy = shutil.copytree(vplant.parents[1], tmp_path / "copy", ignore=shutil.ignore_patterns("build", ".*"))
    before = code_id(copy)
    assert before.encode() in vplant.with_name("vplant-lab").read_bytes()
    with (copy / "ecu/control/abs.c").open("a") as source:
        source.write("\n")
    assert code_id(copy) != before
