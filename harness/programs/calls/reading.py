"""The lines with which a driver reads an input.

Each slot is a list `v3` that ends up with one item: the name's value, or its lists. `i1`, `i2` and
so on count the turns of the repetitions from 0, and `i0` is always 0.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template

from harness.model.call import (
    RESULT_FORM,
    Argument,
    Field,
    Formula,
    FunctionCall,
    InputLine,
    Slot,
    Step,
    Turns,
    ValueType,
)

_INDENT = "    "
_PYTHON_TYPES = {ValueType.INTEGER: "int", ValueType.REAL: "float", ValueType.TEXT: "str"}


def filled(template: str, call: FunctionCall, **values: object) -> str:
    text = Path(__file__).with_name(f"{template}.template").read_text("utf-8")
    skips = str(_begins_with_a_word(call.steps)).lower()
    return Template(text).substitute(values, result_form=RESULT_FORM, skips_empty_lines=skips)


def _begins_with_a_word(steps: Sequence[Step]) -> bool:
    """If so, empty lines before it are a slip, and no empty list or text."""
    first = steps[0] if steps else None
    if not (isinstance(first, InputLine) and first.fields):
        return False
    slot, count, _ = first.fields[0]
    is_a_lone_text = len(first.fields) == 1 and slot is not None and slot.type is ValueType.TEXT
    return not (count or is_a_lone_text)


def _indented(lines: Iterator[str], times: int) -> str:
    return "\n".join(_INDENT * times + line for line in lines)


def in_braces(call: FunctionCall, indent: int) -> str:
    """C++ and Java share these lines."""

    def place(slot: Slot, depth: int) -> str:
        return f"v{slot.number}" + "".join(f".at(i{level})" for level in range(depth))

    def number(count: Formula) -> str:
        values = (f"{place(slot, slot.depth + 1)}.number()" for slot in count.slots)
        return count.pattern.format(*values)

    def reading(field: Field) -> str:
        slot, count, takes_the_rest = field
        if slot is None:
            return "word();"
        if count:
            return f"{place(slot, slot.depth - 1)}.add(words({number(count)}));"
        return f"{place(slot, slot.depth)}.add({'rest' if takes_the_rest else 'word'}());"

    def lines(steps: Sequence[Step]) -> Iterator[str]:
        for step in steps:
            if isinstance(step, InputLine):
                yield "nextLine();"
                yield from map(reading, step.fields)
                continue
            yield from (f"{place(slot, step.depth - 1)}.add(list());" for slot in step.slots)
            turn = f"i{step.depth}"
            yield f"for (long {turn} = 0; {turn} < {number(step.times)}; {turn}++) {{"
            yield from (_INDENT + line for line in lines(step.body))
            yield "}"

    def whole() -> Iterator[str]:
        yield "long i0 = 0;"
        yield from (f"Value v{slot.number} = list();" for slot in call.slots)
        yield from lines(call.steps)
        yield "Value arguments = list();"
        for argument in call.arguments:
            yield "arguments.add(list());"
            for slot in argument.slots:
                yield f"arguments.last().add({place(slot, 1)});"
        yield "return arguments;"

    return _indented(whole(), indent)


def in_python(call: FunctionCall) -> str:
    def whole() -> Iterator[str]:
        yield "i0 = 0"
        yield from (f"v{slot.number} = []" for slot in call.slots)
        yield from _python_lines(call.steps)
        yield f"return [{', '.join(map(_python_argument, call.arguments))}]"

    return _indented(whole(), 1)


def _python_argument(argument: Argument) -> str:
    values = ", ".join(_python_place(slot, 1) for slot in argument.slots)
    if len(argument.slots) == 1:
        return values
    return f"side_by_side({argument.slots[0].depth}, {values})"


def _python_place(slot: Slot, depth: int) -> str:
    return f"v{slot.number}" + "".join(f"[i{level}]" for level in range(depth))


def _python_number(count: Formula) -> str:
    return count.pattern.format(*(_python_place(slot, slot.depth + 1) for slot in count.slots))


def _python_lines(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        if isinstance(step, InputLine):
            yield from _python_line(step)
            continue
        columns = _columns_of(step)
        if columns:
            yield from _python_columns(step, columns)
            continue
        yield from (f"{_python_place(slot, step.depth - 1)}.append([])" for slot in step.slots)
        yield f"for i{step.depth} in range({_python_number(step.times)}):"
        yield from (_INDENT + line for line in (*_python_lines(step.body), "pass"))


def _python_line(line: InputLine) -> Iterator[str]:
    yield "line = next(lines)"
    yield "words = iter(line.split())"
    for slot, count, takes_the_rest in line.fields:
        if slot is None:
            yield "next(words)"
        elif count:
            values = f"map({_PYTHON_TYPES[slot.type]}, islice(words, {_python_number(count)}))"
            yield f"{_python_place(slot, slot.depth - 1)}.append(list({values}))"
        elif takes_the_rest:
            yield f"{_python_place(slot, slot.depth)}.append(rest(line, words))"
        else:
            value = f"{_PYTHON_TYPES[slot.type]}(next(words, ''))"
            yield f"{_python_place(slot, slot.depth)}.append({value})"


def _columns_of(turns: Turns) -> Sequence[Field]:
    """Return the fields of a repetition that is one line of single words. It is read at once."""
    match turns.body:
        case [InputLine(fields)] if not any(one.length or one.takes_the_rest for one in fields):
            return fields
    return ()


def _python_columns(turns: Turns, fields: Sequence[Field]) -> Iterator[str]:
    yield f"rows = islice(lines, {_python_number(turns.times)})"
    # A text that is alone on its line may be empty.
    yield "words = " + ("' '.join(rows).split()" if fields[1:] else "list(map(str.strip, rows))")
    for place, (slot, _, _) in enumerate(fields):
        if slot:
            values = f"map({_PYTHON_TYPES[slot.type]}, words[{place}::{len(fields)}])"
            yield f"{_python_place(slot, slot.depth - 1)}.append(list({values}))"
