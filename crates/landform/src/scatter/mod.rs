//! Where trees and rocks stand.

mod clearance;
mod hard_core;

pub(crate) use clearance::reach;

use crate::edits::Edit;
use crate::recipe::Scatter;
use crate::schema::hash_text;
use crate::world::World;
use clearance::Obstacles;
use hard_core::{Dart, HardCore};
use landform_core::base::{
    Corners, Error, Result, locate_area, metres, require, suggestion, ticks,
};
use landform_noise::engine::derive_seed;

/// The limit on an area's squares of one spacing, summed over the kinds. A call weighs about seven
/// darts for each instance that could stand, and this allows some ten million instances.
const MAX_INSTANCES: f64 = 2e7;
const BATCH: usize = 256;
/// The share of its size that an instance has at the very limit of its kind's `when`.
const STUNTED: f32 = 0.5;

/// One tree, rock or other thing of the recipe's `scatter`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// An identifier that is the same through any chunking and on every machine, so that a game can
    /// save which were felled. It is a 64-bit hash of the seed, the kind and the place.
    pub id: u64,
    /// The index of the instance's kind in [`World::scatter_kinds`].
    pub kind: usize,
    /// The position of the foot, as (x, y, z) in the world. See [`Chunk::local`](crate::Chunk::local).
    pub position: [f64; 3],
    /// The size factor, within the kind's `scale`, or down to half of that near the limits of its `when`.
    pub scale: f32,
    /// Degrees about the y axis, from 0 to 360.
    pub rotation: f32,
    /// The index among the kind's `variants`, from 0.
    pub variant: u32,
}

#[cfg(feature = "mint")]
impl Instance {
    /// The position, for any maths library that knows `mint`.
    pub fn mint_position(&self) -> mint::Point3<f64> {
        self.position.into()
    }

    /// The rotation, as a `mint` quaternion.
    pub fn mint_rotation(&self) -> mint::Quaternion<f32> {
        let (sin, cos) = libm::sincosf(self.rotation.to_radians() / 2.0);
        [0.0, sin, 0.0, cos].into()
    }
}

impl Edit {
    /// Takes one instance away, as when a tree is felled. Nothing grows in its place.
    pub fn remove(instance: &Instance) -> Self {
        Self::remove_id(instance.id, [instance.position[0], instance.position[2]])
    }
}

/// An upper bound on the instances in a chunk of some level: discs pack no tighter than hexagons.
pub(crate) fn max_instances(kinds: &[Scatter], level: u8, extent: f64) -> usize {
    let bound = |scatter: &Scatter| {
        2.0 / 3f64.sqrt() * (extent / scatter.spacing + 1.0) * (extent / scatter.spacing + 1.0)
    };
    kinds.iter().filter(|kind| kind.is_on_level(level)).map(bound).sum::<f64>() as usize
}

impl World {
    /// Every instance from the north-west corner `from` up to, but not including, the south-east
    /// corner `to`. Areas that touch therefore share none and miss none.
    ///
    /// # Errors
    /// If a corner is outside the world, if they are swapped, or if the area has room for more
    /// than 20 million instances.
    pub fn scatter(&self, from: [f64; 2], to: [f64; 2]) -> Result<Vec<Instance>> {
        let mut instances = Vec::new();
        self.scatter_into(|_| true, [from, to], &mut instances).map(|()| instances)
    }

    /// As [`Self::scatter`], for the one kind with this name. It works out no other, but for those
    /// that this one keeps clear of.
    ///
    /// # Errors
    /// If no kind has that name, and as for [`Self::scatter`].
    pub fn scatter_of(&self, kind: &str, from: [f64; 2], to: [f64; 2]) -> Result<Vec<Instance>> {
        let mut names = self.scatter_kinds().iter().map(|scatter| scatter.name.as_str());
        let hint = suggestion(kind, names.clone());
        let index = names.position(|name| name == kind).ok_or_else(|| {
            Error::Argument(format!("no kind of scatter is called {kind:?}; {hint}"))
        })?;
        let mut instances = Vec::new();
        self.scatter_into(|own| own == index, [from, to], &mut instances).map(|()| instances)
    }

    /// As [`Self::scatter`], for the kinds that `is_wanted` picks.
    ///
    /// # Errors
    /// As for [`Self::scatter`].
    pub fn scatter_where(
        &self,
        is_wanted: impl Fn(&Scatter) -> bool,
        from: [f64; 2],
        to: [f64; 2],
    ) -> Result<Vec<Instance>> {
        let mut instances = Vec::new();
        let is_wanted = |kind: usize| is_wanted(&self.scatter_kinds()[kind]);
        self.scatter_into(is_wanted, [from, to], &mut instances).map(|()| instances)
    }

    /// Replaces `instances` with those of each kind whose index is wanted.
    pub(crate) fn scatter_into(
        &self,
        is_wanted: impl Fn(usize) -> bool + Copy,
        [from, to]: [[f64; 2]; 2],
        instances: &mut Vec<Instance>,
    ) -> Result<()> {
        let area = locate_area(from, to)?;
        let kinds = self.scatter_kinds();
        let has_clearances = kinds.iter().any(|kind| !kind.clear_of.is_empty());
        let margins = has_clearances.then(|| clearance::margins(kinds, is_wanted));
        let margin =
            |kind| margins.as_ref().map_or(is_wanted(kind).then_some(0.0), |all| all[kind]);
        let needed = || (0..kinds.len()).filter_map(|kind| Some((kind, margin(kind)?)));
        let room = |(kind, margin): (usize, f64)| {
            let along =
                |axis: usize| (to[axis] - from[axis] + 2.0 * margin) / kinds[kind].spacing + 1.0;
            along(0) * along(1)
        };
        let room: f64 = needed().map(room).sum();
        require!(
            room <= MAX_INSTANCES,
            "this area has room for {room:.0} instances, and 20 million are the most; ask for it in parts"
        );

        instances.clear();
        for (kind, margin) in needed() {
            let first = instances.len();
            let margin = if margin > 0.0 { ticks(margin) + 1 } else { 0 };
            self.add_kind(
                kind,
                [area[0].map(|at| at - margin), area[1].map(|at| at + margin)],
                instances,
            );
            if !kinds[kind].clear_of.is_empty() {
                let of_kind = |other| {
                    let [start, end] = [other, other + 1]
                        .map(|kind| instances.partition_point(|own| own.kind < kind));
                    &instances[start..end]
                };
                let avoided = clearance::avoided(kinds, kind).flat_map(of_kind);
                let obstacles = Obstacles::new(kinds[kind].clearance, avoided);
                instances.extract_if(first.., |own| !obstacles.is_clear(own)).for_each(drop);
            }
        }
        // What an edit takes away has still kept others off, or they would spring up in its place.
        if has_clearances || !self.edits().is_empty() {
            instances.retain(|&Instance { id, kind, position: [x, _, z], .. }| {
                let at = [x, z].map(ticks);
                is_wanted(kind)
                    && (0..2).all(|axis| (area[0][axis]..area[1][axis]).contains(&at[axis]))
                    && random(id, 4) < self.edits().standing(&kinds[kind].name, id, at)
            });
        }
        Ok(())
    }

    /// Adds the instances of one kind, as if it were the only one.
    fn add_kind(&self, kind: usize, area: Corners, instances: &mut Vec<Instance>) {
        let scatter = &self.scatter_kinds()[kind];
        let own = scatter.seed.unwrap_or_else(|| hash_text(&scatter.name));
        let mut batch = [Dart::default(); BATCH];
        let mut count = 0;
        HardCore::new(derive_seed(self.recipe().seed, own), scatter.spacing).each(area, |place| {
            batch[count] = place;
            count += usize::from(random(place.hash, 0) < scatter.chance as f32);
            if count == BATCH {
                self.add_suitable(kind, &batch[..std::mem::take(&mut count)], instances);
            }
        });
        self.add_suitable(kind, &batch[..count], instances);
    }

    /// Adds an instance at each of the places where the ground suits it.
    fn add_suitable(&self, kind: usize, places: &[Dart], instances: &mut Vec<Instance>) {
        let scatter = &self.scatter_kinds()[kind];
        let count = places.len();
        let mut points = [[0.0; 2]; BATCH];
        let mut chances = [0.0; BATCH];
        let mut vigours = [0.0; BATCH];
        let mut heights = [0.0; BATCH];
        points.iter_mut().zip(places).for_each(|(point, place)| *point = place.at.map(metres));
        let buffers = &mut [&mut chances[..count], &mut vigours[..count], &mut heights[..count]];
        self.chances(kind)
            .fill_points(&points[..count], buffers)
            .expect("the buffers are as long as the points");
        let [smallest, largest] = scatter.scale.map(|scale| scale as f32);
        let chosen = places
            .iter()
            .enumerate()
            .filter(|&(index, &place)| random(place.hash, 0) < chances[index]);
        instances.extend(chosen.map(|(index, &place)| Instance {
            id: place.hash,
            kind,
            position: [points[index][0], heights[index].into(), points[index][1]],
            scale: (smallest + (largest - smallest) * random(place.hash, 1))
                * (STUNTED + (1.0 - STUNTED) * vigours[index]),
            rotation: 360.0 * random(place.hash, 2),
            variant: (derive_seed(place.hash, 3) % u64::from(scatter.variants)) as u32,
        }));
    }
}

/// One of a place's random numbers, in [0, 1).
fn random(hash: u64, part: u64) -> f32 {
    (derive_seed(hash, part) >> 41) as f32 / (1 << 23) as f32
}
