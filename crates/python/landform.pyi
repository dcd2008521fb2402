from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self

__all__ = [
    "Chunk",
    "Chunker",
    "Edits",
    "Focus",
    "Instances",
    "Job",
    "Jobs",
    "PathSearch",
    "RecipeError",
    "Region",
    "Streamer",
    "World",
    "presets",
]

_Place: TypeAlias = Sequence[float] | NDArray[np.floating]
_Places: TypeAlias = Sequence[_Place] | NDArray[np.floating]
_Path: TypeAlias = str | PathLike[str]
_Pair: TypeAlias = tuple[float, float]
_Triple: TypeAlias = tuple[float, float, float]
_Id: TypeAlias = tuple[int, int, int]

# Generated from crates/flat: records.
__all__ += [
    "Crossing",
    "EditInfo",
    "EditKey",
    "Fingerprints",
    "Hit",
    "Lake",
    "NoPath",
    "River",
    "Road",
    "Site",
    "TileUsage",
]

_Mouth: TypeAlias = Literal["sea", "lake", "border", "river", "beyond"]
_Target: TypeAlias = Literal["river", "lake", "road", "coast", "peak"]
_BarrierKind: TypeAlias = Literal["steepness", "water", "cost"]
_EditKind: TypeAlias = Literal[
    "flatten",
    "raise",
    "smooth",
    "path",
    "stamp",
    "paint",
    "clear",
    "remove",
    "hole",
    "pour",
    "drain",
]

class Fingerprints(NamedTuple):
    ground: int
    water: int
    scatter: list[int]

class TileUsage(NamedTuple):
    mib: float
    made: int
    remade: int
    loaded: int
    warning: str | None

class Hit(NamedTuple):
    distance: float
    position: _Triple
    normal: _Triple

class River(NamedTuple):
    id: int
    points: NDArray[np.float64]
    widths: NDArray[np.float32]
    discharges: NDArray[np.float32]
    depths: NDArray[np.float32]
    speeds: NDArray[np.float32]
    mouth: _Mouth

class Lake(NamedTuple):
    level: float
    area: float
    deepest: _Pair
    outlet: _Pair
    corners: tuple[_Pair, _Pair]
    is_terminal: bool
    outline: NDArray[np.float64]

class Site(NamedTuple):
    id: int
    kind: int
    position: _Triple
    radius: float
    heading: float
    score: float

class Crossing(NamedTuple):
    start: _Triple
    end: _Triple
    water: _Triple

class Road(NamedTuple):
    points: NDArray[np.float64]
    width: float
    crossings: list[Crossing]
    network: int | None
    from_site: int | None
    to_site: int | None

class NoPath(NamedTuple):
    barrier: _BarrierKind
    at: _Pair
    needs_detour: bool

class EditKey(NamedTuple):
    layer: int
    time: int
    author: int

class EditInfo(NamedTuple):
    key: EditKey
    kind: _EditKind
    corners: tuple[_Pair, _Pair]
    amount: float
    name: str | None
    blend: float
    moves_water: bool

# End of what is generated.

def presets() -> list[str]: ...

class RecipeError(ValueError):
    line: int
    column: int

@final
class World:
    @staticmethod
    def from_ron(
        text: str,
        *,
        folder: _Path | None = None,
        rasters: Mapping[str, ArrayLike] | None = None,
        confine_to: _Path | None = None,
    ) -> World: ...
    @staticmethod
    def load(path: _Path, *, confine_to: _Path | None = None) -> World: ...
    @staticmethod
    def preset(name: str) -> World: ...
    def heights(
        self, origin: _Place, spacing: float, size: Sequence[int]
    ) -> NDArray[np.float32]: ...
    def grid(
        self, channel: str, origin: _Place, spacing: float, size: Sequence[int]
    ) -> NDArray[np.float32]: ...
    def points(self, channel: str, points: ArrayLike) -> NDArray[np.float32]: ...
    def grids(
        self, channels: Sequence[str], origin: _Place, spacing: float, size: Sequence[int]
    ) -> NDArray[np.float32]: ...
    def samples(self, channels: Sequence[str], points: ArrayLike) -> NDArray[np.float32]: ...
    def export(self, folder: _Path, *exports: str, force: bool = False) -> list[Path]: ...
    # Generated from crates/flat: World.
    def with_seed(self, seed: int) -> World: ...
    def with_cache(self, folder: _Path, mib: int = 4096) -> World: ...
    def with_memory(self, mib: int) -> World: ...
    def coarse(self, cell: float) -> World: ...
    def with_edits(self, edits: Edits) -> World: ...
    @property
    def fingerprint(self) -> int: ...
    @property
    def fingerprints(self) -> Fingerprints: ...
    @property
    def bounds(self) -> _Pair: ...
    @property
    def center(self) -> _Pair: ...
    @property
    def extent(self) -> float: ...
    @property
    def bands(self) -> list[str]: ...
    @property
    def band_colors(self) -> list[str]: ...
    @property
    def kinds(self) -> list[str]: ...
    @property
    def fields(self) -> list[str]: ...
    @property
    def site_kinds(self) -> list[str]: ...
    @property
    def warnings(self) -> list[str]: ...
    @property
    def skipped_edits(self) -> list[str]: ...
    @property
    def tile_usage(self) -> TileUsage: ...
    def height_at(self, x: float, z: float) -> float: ...
    def try_height_at(self, x: float, z: float) -> float | None: ...
    def normal_at(self, x: float, z: float) -> _Triple: ...
    def slope_at(self, x: float, z: float) -> float: ...
    def water_level_at(self, x: float, z: float) -> float | None: ...
    def band_at(self, x: float, z: float) -> str | None: ...
    def is_hole_at(self, x: float, z: float) -> bool: ...
    def raycast(
        self,
        origin: _Place,
        direction: _Place,
        max_distance: float = ...,
    ) -> Hit | None: ...
    def scatter(self, start: _Place, end: _Place) -> Instances: ...
    def scatter_of(self, kind: str, start: _Place, end: _Place) -> Instances: ...
    def rivers(self, start: _Place, end: _Place) -> list[River]: ...
    def lakes(self, start: _Place, end: _Place) -> list[Lake]: ...
    def sites(self, start: _Place, end: _Place) -> list[Site]: ...
    def nearest_site(
        self,
        x: float,
        z: float,
        within: float,
        kind: str | None = None,
    ) -> Site | None: ...
    def nearest(self, target: _Target, x: float, z: float, within: float) -> _Triple | None: ...
    def find_site(
        self,
        x: float,
        z: float,
        *,
        radius: float = 2.0,
        max_slope: float = 10.0,
        above: float = 0.5,
        within: float = 2000.0,
        band: str | None = None,
        water_within: float | None = None,
    ) -> _Triple | None: ...
    def roads(self, start: _Place, end: _Place) -> list[Road]: ...
    def plan_road(
        self,
        points: _Places,
        *,
        width: float = 6.0,
        steepest: float = 8.0,
        cut: float = 8.0,
        bridge: float | None = None,
        radius: float | None = None,
        traverse: float | None = None,
    ) -> Road: ...
    def find_path(
        self,
        start: _Place,
        end: _Place,
        *,
        spacing: float = 4.0,
        max_slope: float = 35.0,
        max_step: float = 0.6,
        max_depth: float = 0.5,
        climb_cost: float = 4.0,
        water_cost: float = 4.0,
        road_cost: float = 0.6,
        cost_field: str | None = None,
        detour: float = 500.0,
    ) -> NDArray[np.float64] | None: ...
    def start_path(
        self,
        start: _Place,
        end: _Place,
        *,
        spacing: float = 4.0,
        max_slope: float = 35.0,
        max_step: float = 0.6,
        max_depth: float = 0.5,
        climb_cost: float = 4.0,
        water_cost: float = 4.0,
        road_cost: float = 0.6,
        cost_field: str | None = None,
        detour: float = 500.0,
    ) -> PathSearch: ...
    def merge_edits(self, start: _Place, end: _Place, max_error: float) -> Edits: ...
    def prepare(self, start: _Place, end: _Place) -> None: ...
    def is_ready(self, start: _Place, end: _Place) -> bool: ...
    def jobs(self, start: _Place, end: _Place) -> Jobs: ...
    # End of what is generated.

@final
class Instances:
    @property
    def ids(self) -> NDArray[np.uint64]: ...
    @property
    def kinds(self) -> NDArray[np.uint32]: ...
    @property
    def positions(self) -> NDArray[np.float64]: ...
    @property
    def scales(self) -> NDArray[np.float32]: ...
    @property
    def rotations(self) -> NDArray[np.float32]: ...
    @property
    def variants(self) -> NDArray[np.uint32]: ...
    def __len__(self) -> int: ...

@final
class Region:
    # Generated from crates/flat: Region.
    @staticmethod
    def circle(center: _Place, radius: float) -> Region: ...
    @staticmethod
    def rectangle(center: _Place, extent: _Place, angle: float = 0.0) -> Region: ...
    @staticmethod
    def polygon(points: _Places) -> Region: ...
    @staticmethod
    def line(points: _Places, width: float) -> Region: ...
    # End of what is generated.

@final
class Edits:
    def __getnewargs__(self) -> tuple[bytes]: ...
    def __len__(self) -> int: ...
    def stamp(
        self,
        heights: ArrayLike,
        center: _Place,
        extent: _Place,
        angle: float = 0.0,
        blend: float = 0.0,
    ) -> None: ...
    # Generated from crates/flat: Edits.
    def __new__(cls, saved: bytes | None = None) -> Self: ...
    def to_bytes(self) -> bytes: ...
    def pop(self) -> None: ...
    def flatten(self, region: Region, height: float, blend: float = 0.0) -> None: ...
    def raise_(self, region: Region, by: float, blend: float = 0.0) -> None: ...
    def dig(self, region: Region, depth: float, blend: float = 0.0) -> None: ...
    def smooth(self, world: World, region: Region, radius: float, blend: float = 0.0) -> None: ...
    def path(self, points: _Places, width: float, blend: float = 0.0) -> None: ...
    def paint(self, region: Region, band: str, blend: float = 0.0) -> None: ...
    def clear(self, region: Region, kind: str | None = None, blend: float = 0.0) -> None: ...
    def remove(self, id: int, position: _Place) -> None: ...
    def hole(self, region: Region) -> None: ...
    def pour(self, region: Region, level: float, blend: float = 0.0) -> None: ...
    def drain(self, region: Region, blend: float = 0.0) -> None: ...
    def set_moves_water(self, moves_water: bool) -> None: ...
    def append(self, other: Edits) -> None: ...
    def insert(self, key: EditKey, other: Edits) -> None: ...
    def insert_all(self, other: Edits) -> None: ...
    def remove_key(self, key: EditKey) -> bool: ...
    def remove_layer(self, layer: int) -> None: ...
    def within(self, start: _Place, end: _Place) -> Edits: ...
    def fingerprint_within(self, start: _Place, end: _Place) -> int: ...
    def describe(self) -> list[EditInfo]: ...
    def forced(self) -> Edits: ...
    # End of what is generated.

@final
class Chunk:
    @property
    def id(self) -> _Id: ...
    @property
    def origin(self) -> tuple[float, float]: ...
    @property
    def spacing(self) -> float: ...
    @property
    def heights(self) -> NDArray[np.float32]: ...
    @property
    def bands(self) -> NDArray[np.uint16]: ...
    @property
    def parent_heights(self) -> NDArray[np.float32]: ...
    @property
    def splats(self) -> NDArray[np.uint8]: ...
    @property
    def fields(self) -> NDArray[np.float32]: ...
    @property
    def holes(self) -> NDArray[np.bool_]: ...
    @property
    def positions(self) -> NDArray[np.float32]: ...
    @property
    def normals(self) -> NDArray[np.float32]: ...
    @property
    def uvs(self) -> NDArray[np.float32]: ...
    @property
    def colors(self) -> NDArray[np.float32]: ...
    @property
    def tangents(self) -> NDArray[np.float32]: ...
    @property
    def samples(self) -> NDArray[np.uint32]: ...
    @property
    def triangles(self) -> NDArray[np.uint32]: ...
    @property
    def surface_triangles(self) -> int: ...
    @property
    def water_positions(self) -> NDArray[np.float32]: ...
    @property
    def water_triangles(self) -> NDArray[np.uint32]: ...
    @property
    def water_flows(self) -> NDArray[np.float32]: ...
    @property
    def water_depths(self) -> NDArray[np.float32]: ...
    @property
    def water_speeds(self) -> NDArray[np.float32]: ...
    @property
    def needs_sea_plane(self) -> bool: ...
    @property
    def instances(self) -> Instances: ...

@final
class Chunker:
    def chunk(self, x: int, z: int, level: int = 0) -> Chunk: ...
    # Generated from crates/flat: Chunker.
    def __new__(
        cls,
        world: World,
        *,
        cells: int = 64,
        spacing: float = 1.0,
        mesh: bool = True,
        normals: bool = True,
        colors: bool = True,
        skirts: bool = True,
        tangents: bool = False,
        clockwise: bool = False,
        bands: bool = False,
        splats: bool = False,
        fields: Sequence[str] = ...,
        water: bool = False,
        parent_heights: bool = False,
        coarse: bool = False,
        max_error: float | None = None,
        scatter_levels: int = 0,
    ) -> Self: ...
    # End of what is generated.

@final
class Focus:
    def __new__(cls, position: _Place, radius: float = ..., finest: int = 0) -> Self: ...

@final
class Streamer:
    def update(self, *cameras: _Place | Focus) -> tuple[list[_Id], list[Chunk]]: ...
    # Generated from crates/flat: Streamer.
    def __new__(
        cls,
        chunker: Chunker,
        *,
        view_distance: float = 4000.0,
        detail: float = 2.0,
        memory_mib: int = 512,
        max_added: int = 0,
        own_jobs: bool = False,
    ) -> Self: ...
    def set_world(self, world: World) -> None: ...
    def keep_ready(self, areas: Sequence[Sequence[_Place]]) -> None: ...
    @property
    def is_settled(self) -> bool: ...
    def next_job(self) -> Job | None: ...
    # End of what is generated.

@final
class PathSearch:
    # Generated from crates/flat: PathSearch.
    def advance(self, nodes: int) -> bool: ...
    @property
    def path(self) -> NDArray[np.float64] | None: ...
    @property
    def failure(self) -> NoPath | None: ...
    # End of what is generated.

@final
class Jobs:
    # Generated from crates/flat: Jobs.
    def next_job(self) -> Job | None: ...
    @property
    def is_done(self) -> bool: ...
    @property
    def progress(self) -> float: ...
    def cancel(self) -> None: ...
    # End of what is generated.

@final
class Job:
    # Generated from crates/flat: Job.
    def run(self) -> None: ...
    # End of what is generated.
