"""Reads a recipe from each line, and answers with the seconds that a grid of its heights takes.

After a `.`, it is the seconds of some point queries.
"""

import sys
import time

from landform import World

SIDE: int = 2048
POINTS: int = 100_000

for recipe in sys.stdin:
    world: World = World.from_ron(recipe.removeprefix("."))
    start: float = time.perf_counter()
    if recipe.startswith("."):
        for x in range(POINTS):
            world.height_at(x, 0)
    else:
        world.heights((0, 0), 1, (SIDE, SIDE))
    print(time.perf_counter() - start, flush=True)
