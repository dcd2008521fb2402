import multiprocessing
import os
import pickle
import re
import runpy
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from landform import Chunker, Edits, RecipeError, Region, Streamer, World, presets

HERE = Path(__file__).resolve().parent
HILLS = """World(version: 2, scatter: [(name: "pine", spacing: 12)],
    height: [Noise(size: 900, range: (20, 200)), Erode(cell: 20)])"""


def fnv(words):
    value = 0xCBF29CE484222325
    for byte in np.array(words, "<u8").tobytes():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


@pytest.mark.parametrize("fixture", ["version1/island", "version2/rivers"])
def test_heights_have_their_frozen_hashes(fixture):
    path = HERE.parent / "landform/tests" / f"{fixture}.ron"
    lines = map(str.split, path.with_name("hashes.txt").read_text().splitlines())
    frozen = next(line[1] for line in lines if line[0] == path.stem)
    world = World.load(path)
    near = world.heights(np.array(world.center) - world.extent / 8, world.extent / 256, (65, 65))
    far = world.heights((1e9, -1e9), 0.37, (17, 17))
    assert fnv([fnv(grid.view("u4")) for grid in (near, far)]) == int(frozen, 16)


def test_the_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall("```python\n(.*?)```", (HERE / "README.md").read_text(), re.DOTALL)
    Path("page.py").write_text("".join(blocks))
    runpy.run_path("page.py")
    assert (tmp_path / "maps/height.png").exists() and (tmp_path / "maps/unreal").is_dir()


def test_arrays_are_rows_from_the_north_and_agree_with_points():
    world = World.from_ron(HILLS)
    heights = world.heights(origin=(10, 20), spacing=2, size=(5, 3))
    assert heights.shape == (3, 5) and heights.dtype == np.float32
    assert heights[2, 4] == world.height_at(18, 24) == world.points("height", [[18, 24]])[0]
    assert world.raycast((18, 900, 24), (0, -1, 0)).position[1] == pytest.approx(
        heights[2, 4], abs=0.01
    )
    assert world.raycast((18, 900, 24), (0, 1, 0)) is None
    rivers = world.rivers((-1000, -1000), (1000, 1000))
    assert rivers and all(np.all(np.diff(river.points[:, 1]) <= 0) for river in rivers)


def test_mistakes_raise_what_python_would():
    with pytest.raises(RecipeError, match="`Noise`") as caught:
        World.from_ron("World(height: [\n  Nois()])")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.line, copy.column) == (2, 3)
    with pytest.raises(FileNotFoundError, match="nothing.ron"):
        World.load("nothing.ron")
    world = World.preset(presets()[0])
    with pytest.raises(ValueError, match="`slope`"):
        world.grid("slop", (0, 0), 1, (2, 2))
    with pytest.raises(ValueError, match="rows of"):
        world.points("height", np.zeros((2, 3)))
    with pytest.raises(MemoryError):
        world.heights((0, 0), 1, (10**8, 10**8))


def edited():
    text = 'World(height: [Noise(size: 90), Heightmap(file: "mine", spacing: 10)])'
    edits = Edits()
    edits.raise_(Region.circle((0, 0), 5), 100)
    given = World.from_ron(text, rasters={"mine": np.arange(6).reshape(2, 3)})
    return given.with_seed(7).with_edits(pickle.loads(pickle.dumps(edits)))


def test_a_cache_keeps_tiles_for_a_later_world(tmp_path):
    text = "World(version: 3, height: [Noise(size: 900, range: (9, 200)), Erode(cell: 30)])"
    expected = World.from_ron(text).height_at(5, 7)
    for _ in range(2):
        assert World.from_ron(text).with_cache(tmp_path).height_at(5, 7) == expected
        assert list(tmp_path.glob("*.tile"))


def middle(world):
    return world.heights((0, 0), 1, (600, 600))[0, 0]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worlds_cross_to_other_processes(method):
    worlds = [edited(), World.from_ron(HILLS).coarse(80)]
    expected = list(map(middle, worlds))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(middle, worlds).get(60) == expected and expected[0] > 100


def test_a_forked_process_can_use_the_world_that_it_inherits(tmp_path):
    world = World.from_ron(HILLS)
    world.export(tmp_path / "parent", "trees.csv")
    chunker = Chunker(world)

    def work():
        assert chunker.chunk(900, 0).heights[0, 0] == world.heights((57600, 0), 9, (600, 600))[0, 0]
        world.export(tmp_path / "child", "trees.csv")

    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    assert (tmp_path / "child/trees.csv").read_bytes() == (
        tmp_path / "parent/trees.csv"
    ).read_bytes()


def test_another_thread_runs_and_can_interrupt_hours_of_work():
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        World.from_ron(HILLS).heights((0, 0), 100, (5000, 5000))


def test_a_streamer_replaces_only_what_an_edit_changes():
    world = World.from_ron(HILLS)
    streamer = Streamer(Chunker(world, cells=16, spacing=4, scatter_levels=1), view_distance=500)
    scene = {}

    def settle():
        count = 0
        while not streamer.is_settled:
            removed, added = streamer.update((1, world.height_at(1, 1), 1))
            for id in removed:
                del scene[id]
            scene.update((chunk.id, chunk) for chunk in added)
            count += len(added)
            time.sleep(0.002)
        return count

    whole = settle()
    trees = scene[0, 0, 0].instances
    edits = Edits()
    edits.remove(trees.ids[0], trees.positions[0])
    streamer.set_world(world.with_edits(edits))
    assert 0 < settle() < whole / 4
    assert list(scene[0, 0, 0].instances.ids) == list(trees.ids[1:])


def test_a_recipe_is_confined_to_its_folder_unless_told_otherwise(tmp_path: Path) -> None:
    text = 'World(version: 2, height: [Heightmap(file: "../outside.r32", spacing: 9)])'
    np.full(4, 7, "<f4").tofile(tmp_path / "outside.r32")
    inner = tmp_path / "inner"
    inner.mkdir()
    (inner / "w.ron").write_text(text)
    for make in (partial(World.load, inner / "w.ron"), partial(World.from_ron, text, folder=inner)):
        with pytest.raises(RecipeError, match="its own folder"):
            make()
        assert pickle.loads(pickle.dumps(make(confine_to=tmp_path))).height_at(0, 0) == 7


def test_an_export_replaces_only_what_the_caller_names_or_forces(tmp_path: Path) -> None:
    world = World.from_ron('World(map: (size: 3), height: [], exports: [(file: "a.r16")])')
    path = tmp_path / "a.r16"
    path.write_text("mine")
    with pytest.raises(FileExistsError, match="a.r16.*force=True"):
        world.export(tmp_path)
    assert path.read_text() == "mine"
    assert world.export(tmp_path, force=True) == [path] and path.stat().st_size == 18
    path.write_text("mine")
    assert world.export(tmp_path, "a.r16") == [path] and path.stat().st_size == 18


def test_threads_can_share_edits_and_a_streamer() -> None:
    world = World.from_ron("World(version: 2, height: [Noise(size: 90)])")
    edits = Edits()
    streamer = Streamer(Chunker(world, cells=16), view_distance=100)

    def build(z: float) -> None:
        for x in range(100):
            edits.raise_(Region.circle((10 * x, z), 2), 5)
            streamer.set_world(world.with_edits(edits))
            streamer.update((10 * x, 0, z))

    rows = (0, 10, 20)
    with ThreadPoolExecutor(len(rows)) as pool:
        list(pool.map(build, rows))
    places = [(10 * x, z) for x in range(100) for z in rows]
    lifted = world.with_edits(edits).points("height", places) - world.points("height", places)
    assert len(edits) == 300 and lifted == pytest.approx(5, abs=1e-5)
