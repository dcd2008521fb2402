"""Spreads a tiled export over a Dask cluster, whose workers must all see the folder.

python dask_export.py RECIPE FOLDER SIZE TILE [SCHEDULER]

With no scheduler's address, it starts a cluster on this machine.
"""

import sys
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from distributed import Client
from landform import World

SHARDS: int = 16


def export_shard(world: World, folder: Path, size: int, tile: int, shard: int) -> list[Path]:
    # The workers share what they simulate, so each piece of land is eroded once.
    shared = world.with_cache(folder / "cache")
    export = f'(file: "height.r16", size: {size}, tile: {tile}, shard: ({shard}, {SHARDS}))'
    return shared.export(folder / "tiles", export)


def main(recipe: str, folder: str, size: str, tile: str, scheduler: str | None = None) -> None:
    work = partial(export_shard, World.load(recipe), Path(folder).resolve(), int(size), int(tile))
    with Client(scheduler) as client:  # type: ignore[no-untyped-call]
        executor: Executor = client.get_executor()
        written = [path for paths in executor.map(work, range(1, SHARDS + 1)) for path in paths]
    print(f"wrote {len(written)} files")


if __name__ == "__main__":
    main(*sys.argv[1:])
