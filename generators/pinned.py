"""Boards that came from the statement, or that only a long search finds."""

from reference.board import Board


def _board(text: str) -> Board:
    pairs = (word.split(">") for word in text.split())
    return Board.of((int(start), int(end)) for start, end in pairs)


FORCED_JUMP = _board("3>40 94>23")
FREE_JUMP_ORDER = _board("34>69 62>85 74>56")
LONGEST = _board(
    "5>77 6>76 7>78 8>75 9>84 10>82 12>99 40>85 41>68 42>57 43>60 26>11 28>13 36>27 46>29 54>37"
    " 62>47 70>55 72>63 74>71 93>88 94>92 95>91 96>86 97>80 98>73"
)
MANY_TIES = _board("14>19 32>37 33>36 50>55 86>90 85>84")
QUEUE_BLOW_UP = _board("8>15 5>3 6>2 7>4")
SAMPLE_1 = _board("32>62 42>68 12>98 95>13 97>25 93>37 79>27 75>19 49>47 67>17")
SAMPLE_2 = _board("8>52 6>80 26>42 2>72 51>19 39>11 37>29 81>3 59>5 79>23 53>7 43>33 77>21")
SNAKE_SHORTCUT = _board("19>69 61>82 75>55")
TEN_SNAKES = _board(
    "2>87 3>88 4>89 5>90 6>91 7>92 9>99 17>8 25>16 33>24 41>32 49>40 57>48 65>56 73>64 81>72 "
    "93>80 94>82 95>83 96>84 97>85 98>86"
)
THIRTEEN_LADDERS = _board(
    "5>9 14>16 22>23 29>31 35>38 44>45 50>52 58>59 64>66 72>73 78>80 86>87 93>97 63>4 68>28 89>81"
)
RECORDS = (LONGEST, TEN_SNAKES, THIRTEEN_LADDERS)

# From `python -m generators.hunt QUARRY`, with seed 0: deciding, requeues and ties.
ALL_DECIDING = _board(
    "5>59 7>72 8>50 9>53 10>48 11>45 12>86 18>98 20>17 23>19 25>22 28>24 32>26 35>66 36>79 "
    "37>47 38>57 39>75 41>29 62>43 63>78 64>84 65>6 68>33 87>44 88>49 89>73 90>60 91>83 92>80"
)
MOST_REQUEUED = _board(
    "9>8 10>7 11>6 12>5 13>4 14>16 20>19 21>18 22>17 23>15 24>25 29>31 34>35 37>33 81>26 88>85 "
    "90>67 94>28 95>93"
)
MOST_TIES = _board(
    "7>6 8>12 13>17 18>16 19>23 24>28 29>27 30>34 35>39 40>38 41>45 46>51 52>57 58>63 64>69 "
    "70>75 76>81 82>87 88>93"
)
