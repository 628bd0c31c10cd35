import numpy as np


def test_auto_prints_the_law_of_the_named_target(cli):
    m, v = np.random.default_rng(0).uniform(1, 5, (2, 100))
    np.savetxt(
        "runs.csv", np.c_[m, m * v**2 / 2, v], delimiter=",", header="m,energy,v", comments=""
    )
    assert cli("auto runs.csv --target energy --json").json["formula"] == "0.5*m*v**2"
    assert "'energy'" in cli("auto runs.csv", status=2).err
