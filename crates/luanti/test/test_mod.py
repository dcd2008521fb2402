"""Has Luanti's server generate blocks, and compares them with the Python package's land.

LIBRARY names the C library's file.
"""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
from landform import World

MOD = Path(__file__).resolve().parents[1]
RECIPE = MOD.parent / "landform/tests/version3/villages.ron"
SETTINGS = """
secure.trusted_mods = landform
landform_recipe = villages.ron
fixed_map_seed = 2
bind_address = 127.0.0.1
ipv6_server = false
server_announce = false
"""


def test_the_surface_is_that_of_the_world(tmp_path):
    mods = tmp_path / "world/game/mods"
    shutil.copytree(MOD, mods / "landform", ignore=shutil.ignore_patterns("test"))
    shutil.copytree(MOD / "test", mods / "survey")
    (mods / "survey/mod.conf").write_text("name = survey")
    (mods.parent / "game.conf").write_text("title = Empty")
    (tmp_path / "world/world.mt").write_text("gameid = empty\nbackend = sqlite3")
    (tmp_path / "settings.conf").write_text(SETTINGS)
    for file in (RECIPE, os.environ["LIBRARY"]):
        shutil.copy(file, mods / "landform")
    server = shutil.which("minetestserver", path=os.environ["PATH"] + ":/usr/games")
    command = [server, "--world", "world", "--config", "settings.conf", "--logfile", ""]
    subprocess.run(command, cwd=tmp_path, env={"HOME": tmp_path}, check=True, timeout=600)

    columns = np.loadtxt(tmp_path / "world/surface.txt", dtype=str)
    (x, y, z), names = columns[:, :3].astype(int).T, np.char.partition(columns[:, 3], ":")[:, 2]
    world = World.load(RECIPE)
    places = np.column_stack([x, -z])
    height, level, band = world.samples(["height", "water_level", "band"], places).astype(float)
    is_open = names != "bridge"
    assert np.array_equal(y[is_open], np.floor(level + 0.5)[is_open])
    assert np.array_equal((names == "water")[is_open], (level > height)[is_open])
    for index in np.flatnonzero(is_open & (names != "water"))[::97]:
        assert y[index] == np.floor(world.height_at(*places[index]) + 0.5)
        assert names[index] in ("road", f"band_{band[index] + 1:.0f}")
    assert {"water", "road", "bridge"} < set(names) and len(set(names)) > 4
