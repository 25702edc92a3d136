"""The right answer to a new input, from the problem's reference or the user's brute force."""

import math
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from harness.data.blob import Blob
from harness.errors import HarnessError
from harness.judging.answers import as_saved_case, try_solving
from harness.tools.calls import ToolResult, on_input
from harness.tools.toolset import Toolset
from harness.workflows.search.answers import MAX_EDITED_BYTES
from harness.workflows.search.own_tools import BRUTE_FORCE
from harness.workflows.search.source import Input, Load

MIDDLING, LARGE = Load("middling"), Load("large")
# What a brute force gets on an input, and on a heavy one, for each second of the time limit.
# On top of that it gets so many times what it needs even for the easiest input.
_SECONDS, _HEAVY_SECONDS, _ALLOWANCE = 1, 3, 3
# After each time that it has given up on a level, it is spared this many times more of it.
_BACKING_OFF = 4
# One that gives up this often before its first answer leaves nothing to compare with.
_MAX_DEFEATS_AT_FIRST = 3
# The most words, and letters in a word, of a small and of a medium input.
_SMALL, _MEDIUM = 30, 130
# A longer number makes an input wide.
_SHORT_NUMBER = 3


class Answer(NamedTuple):
    data: Blob


class GaveUp(NamedTuple):
    """There is a right answer, but it is not known. So no output can be called wrong."""

    reason: str


class NoSolver:
    """Only a checker can reject an output."""


Reply = Answer | GaveUp | NoSolver


class Oracle:
    def __init__(self, toolset: Toolset) -> None:
        self._toolset = toolset
        # For each level: how often the brute force gave up, and how many inputs it is to miss.
        self._defeats: Counter[str] = Counter()
        self._spared: Counter[str] = Counter()
        self._first_defeat = ""
        self._quickest = math.inf

    @property
    def may_have_scouted(self) -> bool:
        return self._toolset.scouts is not None and self._toolset.scouts.were_used

    async def ask(self, asked: Input, insist: bool = False) -> Reply:
        """With `insist`, a brute force is asked whatever it has given up on, and not blamed."""
        try:
            return await self._ask(self._toolset, asked, insist)
        except HarnessError:
            if not self.may_have_scouted:
                raise
        return await self.ask_for_certain(asked, insist)

    async def ask_for_certain(self, asked: Input, insist: bool = True) -> Reply:
        """Ask with no scout."""
        return await self._ask(replace(self._toolset, scouts=None), asked, insist)

    async def _ask(self, toolset: Toolset, asked: Input, insist: bool) -> Reply:
        problem = toolset.problem
        if problem.solvers.reference is None:
            return NoSolver()
        load = asked.load
        if (
            load is None
            or problem.solvers.reference_role != BRUTE_FORCE
            or not problem.protocol.is_batch
        ):
            case = await as_saved_case(toolset, asked.case)
            return Answer(case.answer or b"")
        if self._spared[load.level] and not insist:
            self._spared[load.level] -= 1
            return GaveUp(self._first_defeat)
        result = await self._brute_force(toolset, asked, is_heavy=insist or asked.case.heavy)
        if result.value is not None:
            return Answer(toolset.runner.store.as_if_saved(result.value))
        if not insist:
            self._note_defeat(asked, load, result)
        return GaveUp(self._first_defeat)

    async def _brute_force(self, toolset: Toolset, asked: Input, is_heavy: bool) -> ToolResult:
        problem = toolset.problem
        assert problem.solvers.reference is not None
        seconds = (_HEAVY_SECONDS if is_heavy else _SECONDS) * max(problem.exact.seconds or 1, 1)
        seconds += _ALLOWANCE * (1 if self._quickest == math.inf else self._quickest)
        limits = replace(problem.tool_limits, seconds=round(seconds, 1))
        result = await try_solving(
            toolset, problem.solvers.reference, BRUTE_FORCE, asked.case.input, limits
        )
        if result.run and result.value is not None and not result.run.scouted:
            self._quickest = min(result.run.cpu_seconds, self._quickest)
        return result

    def _note_defeat(self, asked: Input, load: Load, result: ToolResult) -> None:
        case = asked.case
        has_never_answered = self._quickest == math.inf
        is_hopeless = has_never_answered and self._defeats[LARGE.level] >= _MAX_DEFEATS_AT_FIRST
        if is_hopeless or (load.is_easy and not result.was_stopped):
            error = result.error(on_input(case.name, case.input))
            if asked.source.is_guessed:
                error.args = (f"{error}. The spec has guessed rules, so the input may be invalid",)
            raise error
        self._first_defeat = self._first_defeat or str(result.error(f"on {case.name}"))
        at_least_as_hard = {LARGE} if load == LARGE else {load, MIDDLING, LARGE}
        for level, _ in at_least_as_hard:
            self._defeats[level] += 1
            self._spared[level] = _BACKING_OFF ** self._defeats[level]


def load_by_size(data: Blob) -> Load:
    """An edited or an aimed input may be of any size, so it goes with the random ones like it."""
    if len(data) > MAX_EDITED_BYTES:
        return MIDDLING
    words = bytes(data).split()
    longest = max(map(len, words), default=0)
    if max(len(words), longest) > _MEDIUM:
        return MIDDLING
    is_wide = any(word.lstrip(b"-").isdigit() and len(word) > _SHORT_NUMBER for word in words)
    if max(len(words), longest) > _SMALL:
        return Load("medium-wide" if is_wide else "medium")
    # A brute force that gives up on one of these must still be asked about the easy ones.
    return Load("small-wide" if is_wide else "small-edited")
