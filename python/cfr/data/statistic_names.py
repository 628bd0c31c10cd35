"""The statistics that people write under a table, and what they call them."""

import math
import re
from collections.abc import Callable

import numpy as np

from cfr.base.typing import Floats

Statistic = Callable[[Floats], float]

_NAMES: dict[str, tuple[Statistic, ...]] = {
    r"(?:sub|grand)?tota(?:l|ls|le|les|al|ux)|sum|sums|\w*summe|somme|s[uo]mm?a|gesamt\w*|insgesamt"
    r"|overall|razem|итого|всего|сумма|[合总総小][计計]|합계|σ|∑": (np.sum,),
    r"means?|averages?|avg|mittel(?:wert)?|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde"
    r"|średnia|среднее|平均[值値]?|평균|ø": (np.mean,),
    r"m[eé]dian[ae]?|медиана|中位数|中央値": (np.median,),
    r"m[ií]n|minimum|m[ií]nimo|lowest|минимум|最小[值値]?": (np.min,),
    r"m[aá]x|maximum|m[aá]ximo|massimo|highest|максимум|最大[值値]?": (np.max,),
    r"n|count|anzahl|nombre": (len,),
    r"sd|std|std?dev|deviation|stabw|standardabweichung|[eé]cart|σ|标准差|標準偏差": (
        np.std,
        lambda cells: cells.std(ddof=1),
    ),
    r"var|varian(?:ce|z|za)|方差|分散": (np.var, lambda cells: cells.var(ddof=1)),
    r"se|sem|stderr|error": (lambda cells: cells.std(ddof=1) / math.sqrt(len(cells)),),
}
_LONGEST_NAME = 60

STATISTICS = tuple(statistic for group in _NAMES.values() for statistic in group)


def named_statistics(label: str) -> list[Statistic]:
    """Those that a word of the label may stand for."""
    words = re.findall(r"[^\W_]+|∑", label[:_LONGEST_NAME].lower())
    named = (group for name, group in _NAMES.items() if any(re.fullmatch(name, w) for w in words))
    return [statistic for group in named for statistic in group]
