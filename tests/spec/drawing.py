"""Drawing and shrinking the inputs of a spec, for the tests of what its rules build."""

from harness import Rng
from harness.authoring.reader import InvalidInput
from harness.model.spec import Hints
from harness.spec.check.validator import validate
from harness.spec.check.writer import write
from harness.spec.draw.attempt import Attempt
from harness.spec.draw.generator import Generator
from harness.spec.draw.recipe import Recipe, Split
from harness.spec.edit.simpler import simpler_inputs
from harness.spec.syntax.parser import parse
from harness.spec.traits.trait import Size

LARGEST = Recipe(Size.MOST, split=Split.ONE)


def generator_of(text):
    return Generator(parse(text, "input.spec"))


def built(generator, recipe, seed):
    """Return the values of a single attempt, which must be valid: luck gets no second try."""
    description = generator.blueprint.description
    attempt = Attempt(generator.blueprint, recipe, Rng(seed), Hints())
    for variable in description.variables.values():
        attempt.draw(variable)
    return validate(description, write(attempt.table)).columns


def complaint(text, data):
    """Return the line and the message that an input is refused with, or None if it is valid."""
    try:
        validate(parse(text, "input.spec"), data.encode())
    except InvalidInput as fault:
        return f"{fault.line}: {fault}"
    return None


def shrunk(text, still_fails):
    """Draw a failing input of a few dozen values, and shrink it as far as it goes."""
    generator = generator_of(text)
    drawn = (generator.make(Recipe(Size.MEDIUM), Rng(seed)).table for seed in range(200))
    table = next(one for one in drawn if len(write(one)) > 100 and still_fails(**one.columns))
    while simpler := _simpler(generator.blueprint, table, still_fails):
        table = simpler
    return write(table).decode()


def _simpler(blueprint, table, still_fails):
    size = _size(write(table))
    for _, data in simpler_inputs(blueprint, table):
        if _size(data) < size:
            simpler = validate(blueprint.description, data)
            if still_fails(**simpler.columns):
                return simpler
    return None


def _size(data):
    return len(data.split()), len(data), data
