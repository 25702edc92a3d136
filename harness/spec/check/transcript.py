"""Reading an output beside its input, and holding it to the rules and the code."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from harness.authoring.reader import InvalidInput
from harness.spec.check.gathered import Gathered, WrongToken
from harness.spec.check.printed import OutputScanner, WrongOutput
from harness.spec.check.reader import InputScanner
from harness.spec.check.running import Endless, Stopped
from harness.spec.check.spellings import spellings
from harness.spec.check.table import Table
from harness.spec.check.validator import fault_of, place_before, violations
from harness.spec.check.walk import Walk
from harness.spec.syntax.description import Condition, Description, Level, Output, nodes_in
from harness.spec.syntax.expression import called, expression

# No output can be the cause of these.
_MISTAKES = (NameError, ImportError, RecursionError, SystemExit, Endless)
# Where the code is not known to work on a right output, only these are put down to the output.
_CAUSED_BY_VALUES = (AssertionError, LookupError, ValueError, ArithmeticError, MemoryError)


class Leniency(NamedTuple):
    ignores_case: bool = False
    # A real number may be off by either.
    absolute: float = 0
    relative: float = 0


class Rejected(Exception):
    """What is wrong with an output, and the number of a token that shows it, from 1."""

    def __init__(self, message: str, token: int) -> None:
        super().__init__(message)
        self.token = token


class Transcript:
    """An input with a valid output. Raises Rejected for any other, or InvalidInput."""

    def __init__(
        self,
        description: Description,
        data: bytes,
        output: bytes,
        leniency: Leniency,
        code_is_proved: bool = False,
    ) -> None:
        assert description.with_outputs is not None
        self._of_the_input = description
        self._whole = description.with_outputs
        self._leniency = leniency
        self.table = self._read_any_spelling(data, output)
        self._require_rules()
        self._require_code(code_is_proved)

    def place_of(self, name: str, row: int) -> int:
        """Return the number of a value's token, or 1 if it is not printed."""
        variable = self._whole.variables[name]
        return self._gathered.place_of(name, row) if variable.is_printed else 1

    def located(self, message: str, level: Level, row: int) -> str:
        """Begin a message with the test, or the query, in which a row lies."""
        outputs = (node for node in nodes_in(self._whole.layout) if isinstance(node, Output))
        if level.parent is None or not any(level.path[1].encloses(one.level) for one in outputs):
            return _in_test(None, message)
        return _in_test((level.path[1], self.table.row_around(level, row, level.path[1])), message)

    def _read_any_spelling(self, data: bytes, output: bytes) -> Table:
        try:
            return self._read(data, output)
        except InvalidInput as fault:
            for spelling in spellings(data):
                try:
                    return self._read(spelling, output)
                except InvalidInput:
                    continue
            raise fault from None

    def _read(self, data: bytes, output: bytes) -> Table:
        self._gathered = Gathered(self._whole)
        self._scanner = OutputScanner(self._gathered, output, self._leniency.ignores_case)
        try:
            InputScanner(self._gathered, data, self._scanner).scan()
            table = Table(self._whole, self._gathered.columns())
            self._scanner.require_end()
        except InvalidInput as fault:
            if not _is_of_the_output(fault):
                raise
            first = min(self._wrong_tokens(fault), key=lambda each: each.line)
            test = self._scanner.test_at(first.line)
            raise Rejected(_in_test(test, str(first)), first.line) from None
        return table

    def _wrong_tokens(self, fault: InvalidInput) -> Iterator[InvalidInput]:
        """A word where a number should be has likely put all that follows out of step."""
        for name, variable in self._whole.variables.items():
            try:
                if variable.is_printed:
                    self._gathered.column(name)
            except WrongToken as wrong:
                yield wrong
        yield fault

    def _require_rules(self) -> None:
        rejections = []
        for violation in violations(self.table, list(self._conditions())):
            fault = fault_of(self.table, self.place_of, violation)
            level = self._whole.deepest(violation.condition.test.names)
            rejections.append(Rejected(self.located(str(fault), level, violation.row), fault.line))
        if rejections:
            raise min(rejections, key=lambda rejection: rejection.token)

    def _conditions(self) -> Iterator[Condition]:
        for condition in self._whole.conditions:
            variables = self._whole.variables_in(condition.test.names)
            printed = [variable for variable in variables if variable.is_printed]
            tree = condition.test.tree
            if not printed:
                continue
            if not isinstance(tree, ast.Compare) or all(one.decimals is None for one in printed):
                yield condition
            # Of a printed name, `decimals` only says that it is a real number.
            elif called(tree.left) != "decimals":
                yield self._with_tolerance(condition, tree)

    def _with_tolerance(self, condition: Condition, tree: ast.Compare) -> Condition:
        _, absolute, relative = self._leniency
        is_an_order = isinstance(tree.ops[0], (ast.Eq, ast.Lt, ast.LtE, ast.Gt, ast.GtE))
        if not (absolute or relative) or not is_an_order or len(tree.ops) > 1:
            return condition
        left, right = expression(tree.left), expression(tree.comparators[0])
        size = f"min(abs({left}), abs({right}))"
        slack = f"max(_decimal('{absolute}'), _decimal('{relative}') * {size})"
        test = expression(f"{condition.test} or abs({left} - {right}) <= {slack}")
        return condition._replace(test=test)

    def _require_code(self, is_proved: bool) -> None:
        all_code = self._whole.code
        try:
            Walk(self.table).run()
        except Stopped as stopped:
            error = stopped.error
            if stopped.code in self._of_the_input.code:
                if stopped.is_an_assert:
                    line = place_before(self.table, self._gathered.place_of, stopped)
                    raise InvalidInput(line, stopped.explanation(all_code)) from None
                raise stopped.mistake(all_code) from None
            may_be_the_output = is_proved or isinstance(error, _CAUSED_BY_VALUES)
            if isinstance(error, _MISTAKES) or not may_be_the_output:
                raise stopped.mistake(all_code) from None
            message = self.located(stopped.explanation(all_code), stopped.code.level, stopped.row)
            raise Rejected(message, place_before(self.table, self.place_of, stopped)) from None


def _is_of_the_output(fault: InvalidInput) -> bool:
    if isinstance(fault, WrongToken):
        return fault.variable.is_printed
    return isinstance(fault, WrongOutput)


def _in_test(test: tuple[Level, int] | None, message: str) -> str:
    if test is None:
        # A report gives a sentence a capital letter, which would make another name of a name.
        return message if message.startswith(("expected ", "the ")) else f"in the output, {message}"
    level, row = test
    word = "query" if level.count.source in ("q", "Q") else "test"
    return f"in {word} {row + 1}, {message}"
