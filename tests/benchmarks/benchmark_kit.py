import re

import cfr
from cfr import _core
from cfr.expression.parsing import parse_formula


def model_of(formula, names=("x", "y")):
    numbered = re.sub(
        r"\b[A-Za-z]\w*", lambda m: f"x{names.index(m[0])}" if m[0] in names else m[0], formula
    )
    expression, used = parse_formula(numbered, least_inputs=0)
    nodes = [(k, int(used[int(v)][1:]) if k == "variable" else v) for k, v in expression.nodes]
    return cfr.Model(_core.Expression(nodes), names)
