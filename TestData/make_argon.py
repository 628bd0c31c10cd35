"""Write Argon.csv: the argon dimer's energy in 1/cm against distance in Angstrom.

The values are computed from the HFDID1 potential of R. A. Aziz, J. Chem. Phys. 99, 4518 (1993).
Usage: python make_argon.py > Argon.csv
"""

from math import exp, sqrt

WELL_DEPTH = 143.235  # K
WELL_POSITION = 3.757  # Angstrom
# In units of the well's depth and position.
A, ALPHA, BETA = 8.73933927e4, 9.03228328, -2.37132823
DISPERSION = {6: 1.09309955, 8: 0.51568309, 10: 0.32521242, 12: 0.27818156, 14: 0.31111959}
RHO = 1.107  # per bohr

BOHR = 0.529177  # Angstrom
WAVENUMBERS_PER_KELVIN = 0.6950348

# In hundredths of an Angstrom, closest together around the well.
DISTANCES = [*range(310, 350, 10), *range(350, 410, 5), *range(410, 490, 10), *range(490, 590, 20)]
DISTANCES += [600, 630, 670]


def energy(distance: float) -> float:
    """Hartree-Fock repulsion less dispersion, each term of which is damped at short range."""
    x, s = distance / WELL_POSITION, RHO * distance / BOHR
    repulsion = A * exp(-ALPHA * x + BETA * x**2)
    dispersion = sum(
        c * ((1 - exp(-2.1 * s / n - 0.109 * s**2 / sqrt(n))) / x) ** n
        for n, c in DISPERSION.items()
    )
    overlap = 1 - s**1.68 * exp(-0.78 * s)
    return WELL_DEPTH * WAVENUMBERS_PER_KELVIN * (repulsion - overlap * dispersion)


if __name__ == "__main__":
    print("y,x")
    for hundredths in DISTANCES:
        print(f"{energy(hundredths / 100):.3f},{hundredths / 100}")
