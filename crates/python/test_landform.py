import multiprocessing
import os
import pickle
import re
import runpy
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from landform import Chunker, EditKey, Edits, Focus, RecipeError, Region, Streamer, World, presets

HERE = Path(__file__).resolve().parent
HILLS = """World(version: 2, scatter: [(name: "pine", spacing: 12)],
    height: [Noise(size: 900, range: (20, 200)), Erode(cell: 20)])"""


def fnv(words):
    value = 0xCBF29CE484222325
    for byte in np.array(words, "<u8").tobytes():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


@pytest.mark.parametrize("fixture", ["version1/island", "version2/rivers", "version3/villages"])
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


VILLAGES = HERE.parent / "landform/tests/version3/villages.ron"


def test_lakes_sites_roads_and_paths_agree_with_the_ground():
    world = World.load(VILLAGES)
    area = (-1000, -1000), (1000, 1000)
    lake = max(world.lakes(*area), key=lambda lake: lake.area)
    assert world.water_level_at(*lake.deepest) == lake.level and lake.outline.shape[1] == 2
    site = world.nearest_site(0, 0, 1000, "village")
    assert pickle.loads(pickle.dumps(site)) in world.sites(*area)
    x, y, z = site.position
    assert world.height_at(x, z) == pytest.approx(y) and world.water_level_at(x, z) is None
    assert any(site.id in (road.from_site, road.to_site) for road in world.roads(*area))
    x, _, z = world.nearest("road", x + 100, z, 1000)
    assert world.samples(["height", "road"], [(x, z)])[1, 0] > 0.9
    with pytest.raises(ValueError, match="coast"):
        world.nearest("shore", 0, 0, 1)

    spawn = world.find_site(x, z, radius=4, max_slope=12)[::2]
    path = world.find_path((x, z), spawn, max_slope=45)
    assert tuple(path[-1, ::2]) == spawn
    search = world.start_path(spawn, lake.deepest)
    while not search.advance(1000):
        assert search.failure is None
    assert search.failure.barrier == "water" and search.path is None


def test_keyed_edits_give_one_world_in_any_order_and_a_save_knows_its_ground():
    world = World.from_ron("World(version: 3, height: [Noise(size: 900, range: (9, 99))])")
    place = Region.circle((0, 0), 5)
    level, dig, server, client = Edits(), Edits(), Edits(), Edits()
    level.flatten(place, 30)
    dig.dig(place, 2)
    server.insert(EditKey(0, 9, 1), Edits(dig.to_bytes()))
    server.insert(EditKey(0, 8, 2), level)
    client.insert_all(server.within((0, 0), (1, 1)))
    assert world.with_edits(client).height_at(0, 0) == 28
    assert [(edit.kind, edit.amount) for edit in client.describe()] == [
        ("flatten", 30),
        ("raise", -2),
    ]
    saved = Edits(client.to_bytes())
    with pytest.raises(ValueError, match="ground"):
        world.with_seed(5).with_edits(saved)
    saved = saved.forced()
    saved.append(dig)
    saved.hole(place)
    other = world.with_seed(5).with_edits(saved)
    assert other.height_at(0, 0) == 26 and Chunker(other).chunk(0, 0).holes[0, 0]


def test_the_host_s_threads_run_the_jobs():
    world = World.from_ron(HILLS).with_memory(64)
    jobs = world.jobs((0, 0), (9, 9))
    assert world.try_height_at(5, 5) is None
    with ThreadPoolExecutor(2) as pool:
        while not jobs.is_done:
            list(pool.map(lambda job: job.run(), list(iter(jobs.next_job, None))))
    assert world.try_height_at(5, 5) == world.height_at(5, 5) and world.tile_usage.made > 0

    chunker = Chunker(world, cells=16, spacing=4, fields=["slope", "height"], splats=True)
    streamer = Streamer(chunker, own_jobs=True)
    added = []
    while not streamer.is_settled:
        added += streamer.update(Focus((0, 99, 0), 50), Focus((900, 99, 0), 50, finest=2))[1]
        for job in iter(streamer.next_job, None):
            job.run()
    assert np.array_equal(added[0].fields[1], added[0].heights)
    assert np.all(added[0].splats.sum(axis=(0, 3)) == 255)


def test_an_export_over_dask_equals_a_single_run(tmp_path):
    recipe = tmp_path / "w.ron"
    recipe.write_text(HILLS)
    script = HERE / "examples/dask_export.py"
    subprocess.run(
        [sys.executable, script, recipe, tmp_path, "641", "129"], check=True, timeout=300
    )
    World.load(recipe).export(tmp_path / "single", '(file: "height.r16", size: 641, tile: 129)')
    spread, single = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        for name in ("tiles", "single")
    )
    assert spread == single and len(single) >= 25
