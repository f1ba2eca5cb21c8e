"""The sheet and the torn cloth in LAMMPS, which steps by velocity Verlet too. Its harmonic bond has no damper."""

import math
import os
import re
import subprocess
from pathlib import Path
from typing import TextIO

from measure import WorkloadError
from peers.sheet import links_of

from workloads._shared.springs import GRAVITY, MASS, SPACING, STEP, STIFFNESS, Trial

# Without a pair style, the ghosts' cutoff must be given. LAMMPS's K is half the stiffness.
SCRIPT = """
units si
dimension 2
boundary f f p
atom_style bond
atom_modify map array
comm_modify cutoff {cutoff}
read_data sheet.data
mass * {mass}
bond_style harmonic
bond_coeff 1 {half_stiffness} {edge}
bond_coeff 2 {half_stiffness} {diagonal}
neigh_modify once yes
group moving type 1
fix weight moving gravity {gravity} vector 0 -1 0
fix verlet moving nve
timestep {step}
run {steps}
print "height $(y[{probe}]:%.17g)"
"""
BALL_RADIUS, BALL_SPEED, BREAK_STRAIN = 1.5, 20, 0.3
# Its ball is a stiff indenter that nothing slows, and its particles do not meet each other.
TEAR = """
units si
boundary f f f
atom_style bond
atom_modify map array
special_bonds lj 0 1 1
read_data cloth.data
mass * {mass}
pair_style zero {longest}
pair_coeff * *
neighbor {spacing} bin
neigh_modify delay 0 every 1000000 check no
bond_style harmonic
bond_coeff 1 {half_stiffness} {spacing}
group moving type 1
variable drop equal {radius}-({speed}+{gravity}*time/2)*time
fix weight moving gravity {gravity} vector 0 0 -1
fix ball moving indent 1e8 sphere {middle} {middle} v_drop {radius} units box
fix tear all bond/break 1 1 {longest}
fix verlet moving nve
timestep {step}
run {steps}
print "height $(f_tear[2])"
"""


def write_cloth(folder: Path, side: int) -> int:
    """Returns the number of bonds."""
    bonds, high = [(a, b) for a, b, is_diagonal in links_of(side) if not is_diagonal], SPACING * side + 5
    with (folder / "cloth.data").open("w") as file:
        file.write(f"A cloth\n\n{side**2} atoms\n{len(bonds)} bonds\n2 atom types\n1 bond types\n")
        file.write(f"-5 {high} xlo xhi\n-5 {high} ylo yhi\n-15 5 zlo zhi\n\n")
        write_atoms(file, side)
        file.writelines(f"{number} 1 {a + 1} {b + 1}\n" for number, (a, b) in enumerate(bonds, 1))
    return len(bonds)


def write_atoms(file: TextIO, side: int) -> None:
    """And the heading of the bonds, which follow."""
    file.write("Atoms\n\n")
    for node in range(side**2):
        row, column = divmod(node, side)
        file.write(f"{node + 1} 1 {2 if row == side - 1 else 1} {SPACING * column} {SPACING * row} 0\n")
    file.write("\nBonds\n\n")


def run_tear(folder: Path, middle: float, bonds: int, steps: int) -> Trial:
    """Its `height` is the number of bonds that broke."""
    script = TEAR.format(
        mass=MASS,
        half_stiffness=STIFFNESS / 2,
        spacing=SPACING,
        longest=SPACING * (1 + BREAK_STRAIN),
        radius=BALL_RADIUS,
        speed=BALL_SPEED,
        gravity=GRAVITY,
        middle=middle,
        step=STEP,
        steps=steps,
    )
    return run_script(folder, script, bonds * steps, 1)


def write_sheet(folder: Path, side: int) -> int:
    """Returns the number of springs."""
    count, low, high = sum(1 for _ in links_of(side)), -1, SPACING * (side - 1) + 1
    with (folder / "sheet.data").open("w") as file:
        file.write(f"A sheet\n\n{side**2} atoms\n{count} bonds\n2 atom types\n2 bond types\n")
        file.write(f"{low} {high} xlo xhi\n{low} {high} ylo yhi\n-1 1 zlo zhi\n\n")
        write_atoms(file, side)
        for number, (a, b, is_diagonal) in enumerate(links_of(side), 1):
            file.write(f"{number} {1 + is_diagonal} {a + 1} {b + 1}\n")
    return count


def run_sheet(folder: Path, side: int, springs: int, steps: int, cores: int) -> Trial:
    script = SCRIPT.format(
        cutoff=2 * SPACING,
        mass=MASS,
        half_stiffness=STIFFNESS / 2,
        edge=SPACING,
        diagonal=math.hypot(SPACING, SPACING),
        gravity=GRAVITY,
        step=STEP,
        steps=steps,
        probe=side * (side - 2) + side // 2 + 1,
    )
    return run_script(folder, script, springs * steps, cores)


def run_script(folder: Path, script: str, work: int, cores: int) -> Trial:
    (folder / "sheet.in").write_text(script)
    command = ["mpirun", "-np", str(cores), "lmp", "-in", "sheet.in", "-log", "none"]
    # The ranks talk through shared memory. Containers often run as root, which Open MPI must be told.
    settings = {"OMPI_MCA_btl": "self,vader", "OMPI_MCA_pml": "ob1", "OMP_NUM_THREADS": "1"}
    if os.geteuid() == 0:
        settings |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    done = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True)
    found = re.search(r"Loop time of (\S+).*^height (\S+)", done.stdout, re.DOTALL | re.MULTILINE)
    if done.returncode != 0 or not found:
        raise WorkloadError(f"LAMMPS ended with status {done.returncode}: {done.stdout[-300:]}{done.stderr[-300:]}")
    return Trial(work / float(found[1]), float(found[2]))
