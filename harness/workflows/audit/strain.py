"""The inputs that have brought a solution nearest to its limits of time and memory."""

from collections import defaultdict

from harness.data.orders import in_turns
from harness.model.results import CaseResult
from harness.workflows.audit.contenders import Contender
from harness.workflows.search.answers import MAX_EDITED_BYTES
from harness.workflows.search.source import Input

_KEPT = 3
# A smaller part of a limit is noise, or only what it takes to read a large input.
_NOTABLE, _NOTABLE_IF_LARGE = 0.01, 0.1


class Strain:
    """Small inputs are kept apart, since one that is a little slow may be near a very slow one."""

    def __init__(self) -> None:
        self._least_kib: dict[Contender, int] = {}
        # For each solution, and for whether they are large: the worst first, each with its part.
        self._worst: defaultdict[tuple[Contender, bool], list[tuple[float, Input]]]
        self._worst = defaultdict(list)

    def is_among_the_worst(self, contender: Contender, tried: Input, result: CaseResult) -> bool:
        worst = self._worst[contender, _is_large(tried)]
        notable = _NOTABLE_IF_LARGE if _is_large(tried) else _NOTABLE
        return self._part(contender, result) > (worst[-1][0] if len(worst) == _KEPT else notable)

    def add(self, contender: Contender, tried: Input, result: CaseResult) -> None:
        worst = self._worst[contender, _is_large(tried)]
        worst.append((self._part(contender, result), tried))
        worst.sort(key=lambda pair: -pair[0])
        del worst[_KEPT:]

    def inputs(self, contenders: list[Contender], *, large: bool) -> list[Input]:
        able = [one for one in contenders if not one.is_slow_here]
        return in_turns([[tried for _, tried in self._worst[one, large]] for one in able])

    def _part(self, contender: Contender, result: CaseResult) -> float:
        """Return the part of a limit that the run took, beyond what any run takes."""
        least_kib = min(self._least_kib.get(contender, result.memory_kib), result.memory_kib)
        self._least_kib[contender] = least_kib
        limits = contender.trial.limits
        of_time = (result.cpu_seconds - 2 * contender.start_up) / limits.seconds
        of_memory = (result.memory_kib - least_kib) / 1024 / limits.memory_mib
        return max(of_time, of_memory)


def _is_large(tried: Input) -> bool:
    return len(tried.case.input) > MAX_EDITED_BYTES
