//! Which chunks the foci call for: the roots of a grid of quadtrees, and the nodes that are split.

use super::{Focus, StreamOptions};
use crate::chunk::{ChunkId, Chunker};
use landform_core::base::{Result, require};
use std::collections::BTreeMap;

/// A chunk stays until a focus is this much further off than where it came, or it would flicker.
pub(super) const HYSTERESIS: f64 = 1.15;

pub(super) fn children(id: ChunkId) -> impl Iterator<Item = ChunkId> {
    id.children().into_iter().flatten()
}

pub(super) fn too_little_memory(memory_mib: u32, bytes: f64) -> String {
    let least = (bytes / f64::from(1 << 20)).ceil();
    format!("`memory_mib` is {memory_mib}, but the coarsest chunks alone need {least}")
}

/// The levels of detail that a streamer's options give with one chunker.
#[derive(Clone, Debug)]
pub(super) struct Levels {
    pub chunker: Chunker,
    view_distance: f64,
    detail: f64,
    /// The finest level that the memory allows around one camera.
    pub finest: u8,
    pub coarsest: u8,
    /// For each level, the width of a chunk and the most bytes in one.
    sizes: Vec<(f64, u64)>,
    pub memory: u64,
}

/// A focus, whose y is its height above the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Eye(pub Focus);

/// The quadtree nodes that the foci need, each with its distance from the nearest focus that needs
/// it. A split node's neighbours are all there, so adjacent leaves differ by one level at most.
#[derive(Debug, Default)]
pub(super) struct Wanted {
    pub roots: BTreeMap<ChunkId, f64>,
    pub splits: BTreeMap<ChunkId, f64>,
}

impl Levels {
    pub fn new(chunker: &Chunker, options: &StreamOptions) -> Result<Self> {
        let StreamOptions { view_distance, detail, memory_mib, .. } = *options;
        let coarsest = (1..=u8::MAX)
            .take_while(|&level| detail * chunker.extent(level) <= view_distance)
            .last()
            .unwrap_or(0);
        let sizes: Vec<_> = (0..=coarsest)
            .map(|level| (chunker.extent(level), chunker.max_bytes(level) as u64))
            .collect();
        let scattered =
            (0..chunker.options().scatter_levels).take_while(|&level| level <= coarsest);
        let most = |level: u8| {
            crate::scatter::max_instances(
                chunker.world().scatter_kinds(),
                level,
                chunker.extent(level),
            )
        };
        let instances = scattered.map(most).max().unwrap_or(0);
        require!(
            instances <= 1_000_000,
            "one chunk could hold {instances} instances; lower `scatter_levels`"
        );

        // This many squares, on average, come within a radius of a point.
        let squares = |radius: f64| 1.0 + 4.0 * radius + std::f64::consts::PI * radius * radius;
        let bytes = |level: u8| sizes[usize::from(level)].1 as f64;
        let roots = (squares(HYSTERESIS * view_distance / chunker.extent(coarsest)) + 4.0)
            * bytes(coarsest);
        let ring = |level| squares(HYSTERESIS * detail) * (4.0 * bytes(level) - bytes(level + 1));
        let reserve = |finest: u8| (finest..=coarsest).map(bytes).fold(0.0, libm::fmax);
        let needed =
            |finest: u8| roots + (finest..coarsest).map(ring).sum::<f64>() + reserve(finest);
        let memory = u64::from(memory_mib) << 20;
        require!(roots <= memory as f64, "{}", too_little_memory(memory_mib, roots));
        let finest =
            (0..coarsest).find(|&finest| needed(finest) <= memory as f64).unwrap_or(coarsest);
        Ok(Self {
            chunker: chunker.clone(),
            view_distance,
            detail,
            finest,
            coarsest,
            sizes,
            memory,
        })
    }

    pub fn width(&self, level: u8) -> f64 {
        self.sizes[usize::from(level)].0
    }

    pub fn bytes(&self, level: u8) -> u64 {
        self.sizes[usize::from(level)].1
    }

    /// The room that is left for a merge, which takes memory before it gives any back.
    pub fn reserve(&self, finest: u8) -> u64 {
        (finest..=self.coarsest).map(|level| self.bytes(level)).max().unwrap_or(0)
    }

    pub fn root(&self, id: ChunkId) -> ChunkId {
        let up = self.coarsest - id.level;
        ChunkId::new(id.x >> up, id.z >> up, self.coarsest)
    }

    pub fn is_in_world(&self, id: ChunkId) -> bool {
        self.chunker.grid(self.root(id)).is_ok()
    }

    /// The chunks of a level that meet a rectangle.
    pub fn within(&self, level: u8, area: [[f64; 2]; 2]) -> impl Iterator<Item = ChunkId> + use<> {
        let [from, to] =
            area.map(|corner| corner.map(|at| (at / self.width(level)).floor() as i64));
        (from[1]..=to[1])
            .flat_map(move |z| (from[0]..=to[0]).map(move |x| ChunkId::new(x, z, level)))
    }

    /// The horizontal distance from an eye to the nearest point of a chunk.
    pub fn distance(&self, id: ChunkId, Eye(focus): &Eye) -> f64 {
        let width = self.width(id.level);
        let [x, z] = [(id.x, 0), (id.z, 2)].map(|(index, axis)| {
            libm::fmax(
                ((index as f64 + 0.5) * width - focus.position[axis]).abs() - width / 2.0,
                0.0,
            )
        });
        (x * x + z * z).sqrt()
    }
}

impl Wanted {
    /// Finds the nodes, with all distances multiplied by `slack` and no chunk finer than `finest`.
    pub fn new(levels: &Levels, eyes: &[Eye], slack: f64, finest: u8) -> Self {
        let mut wanted = Self::default();
        for eye in eyes {
            let Focus { position: [x, altitude, z], radius, .. } = eye.0;
            let radius = slack * libm::fmin(radius, levels.view_distance);
            let around = [-radius, radius].map(|by| [x + by, z + by]);
            let roots = levels.within(levels.coarsest, around);
            let mut waiting: Vec<_> = roots.filter(|&id| levels.is_in_world(id)).collect();
            while let Some(id) = waiting.pop() {
                let distance = levels.distance(id, eye);
                if distance > radius {
                    continue;
                }
                wanted.require_node(levels, id, distance);
                let near = slack * levels.detail * levels.width(id.level);
                let is_near = distance * distance + altitude * altitude < near * near;
                if is_near && id.level > finest.max(eye.0.finest) {
                    wanted.split(levels, id, distance);
                    waiting.extend(children(id));
                }
            }
        }
        wanted
    }

    fn require_node(&mut self, levels: &Levels, id: ChunkId, distance: f64) {
        if id.level < levels.coarsest {
            self.split(levels, id.parent(), distance);
        } else if levels.is_in_world(id) {
            insert_nearest(&mut self.roots, id, distance);
        }
    }

    fn split(&mut self, levels: &Levels, id: ChunkId, distance: f64) {
        if insert_nearest(&mut self.splits, id, distance) {
            self.require_node(levels, id, distance);
            let beside = id.neighbours().into_iter().filter(|_| id.level < levels.coarsest);
            for other in beside.filter(|&other| levels.is_in_world(other)) {
                self.require_node(levels, other, distance + levels.width(id.level));
            }
        }
    }

    /// An upper bound on the bytes of all leaves.
    pub fn bytes(&self, levels: &Levels) -> f64 {
        let bytes = |level: u8| levels.bytes(level) as f64;
        let splits = self.splits.keys().map(|id| 4.0 * bytes(id.level - 1) - bytes(id.level));
        self.roots.len() as f64 * bytes(levels.coarsest) + splits.sum::<f64>()
    }
}

/// Records the lesser of a chunk's distances, and returns whether the chunk is new.
fn insert_nearest(all: &mut BTreeMap<ChunkId, f64>, id: ChunkId, distance: f64) -> bool {
    let count = all.len();
    all.entry(id).and_modify(|own| *own = libm::fmin(*own, distance)).or_insert(distance);
    all.len() > count
}
