"""The test set of Snakes and Ladders."""

from generators import basic
from harness import Plan

PLAN = Plan(families=[basic.sample, basic.small, basic.uniform, basic.hard])
