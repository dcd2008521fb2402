//! The first stage of a level: routes the water of its parent, and chooses a patch for each site.

use crate::descriptor::{self, RELIEF_RADIUS, Relief, Style};
use crate::drainage::{self, Routing};
use crate::example::Level;
use crate::patch::{self, Block, Patch, STRIDE};
use crate::search::{Choice, Search};
use crate::stencil::{Job, LAND, LandPlane, Purpose, SITES, SitePlane};
use crate::tuning;
use landform_core::stencil::Image;
use landform_core::stencil::Window;
use landform_noise::{Noise, Settings};
use std::collections::BTreeMap;

/// A site is skipped if its parent is pinned at least this much all around it.
const ALL_PINNED: f32 = 0.995;

/// The rounds of routing on a level's parent. Only the guide has no larger areas to inherit.
fn routing_rounds(level: u8) -> u32 {
    if level == 1 { 6 } else { 4 }
}

/// The rounds in which sites take over the patches of their neighbours, so that real pieces grow large.
/// Finer levels inherit those pieces.
fn joining_rounds(level: u8) -> usize {
    if level == 1 { 2 } else { 0 }
}

/// The nodes of the target that are read for a window.
fn reach(level: u8, window: Window) -> Window {
    window.grown(descriptor::RADIUS + RELIEF_RADIUS + joining_rounds(level) * STRIDE as usize)
}

/// The nodes of the level above that are read for a window.
pub(crate) fn parent(level: u8, window: Window) -> Window {
    Image::parent_of(reach(level, window)).grown(drainage::radius(routing_rounds(level)))
}

/// The planes of [`SitePlane`]. Only blocks that lie wholly in the window get a patch.
pub(crate) fn make(job: &Job<'_>) -> Vec<Image> {
    let Job { level, window, context, .. } = *job;
    let wide = reach(level, window);
    let outer = parent(level, window);
    let inner = Image::parent_of(wide);
    let per_cell = job.per_cell(level - 1);
    let heights = job
        .read(LAND, level - 1, outer, LandPlane::Height as usize)
        .map(|metres| metres * per_cell);
    let inherited =
        (level > 1).then(|| job.read(SITES, level - 1, outer, SitePlane::Areas as usize));
    let routing = Routing::new(
        &heights,
        context.lattices.white_noise(level - 1, outer, job.seed(Purpose::Routes)),
    );
    let areas = routing.areas(inherited.as_ref(), routing_rounds(level));
    let streams = drainage::streams(&areas).within(outer, inner).doubled(wide);
    let floors = routing.floors(&areas).within(outer, inner).map(|floor| 2.0 * floor);

    let mut relief =
        Relief::new(&heights.within(outer, inner).map(|height| 2.0 * height).doubled(wide));
    relief.groove(&streams, job.example().groove_depth);
    let mut patches = Image::zeros(window);
    for (block, choice) in choices(job, &relief) {
        choice.patch.write(&mut patches, window, block);
    }
    vec![
        patches,
        streams.within(wide, window),
        Image::new(window.side, window.doubled(inner, floors.values())),
        on_even_nodes(&areas, outer, window),
    ]
}

/// Chooses the patches of the job's window, to match the `relief` of its [`reach`].
fn choices(job: &Job<'_>, relief: &Relief) -> BTreeMap<Block, Choice> {
    let Job { level, window, .. } = *job;
    let wide = reach(level, window);
    let above = Image::parent_of(wide);
    let pins = job.read(LAND, level - 1, above, LandPlane::Pin as usize).blurred(1).blurred(2);
    let parents = (level > 1)
        .then(|| job.read(SITES, level - 1, above.grown(4), SitePlane::Patches as usize));
    let [sites, parent_sites] = [level, level - 1].map(|level| job.sites(level));
    let styles = Styles::new(job);
    let blocks = |rings: usize| patch::blocks_in(window.grown(rings * STRIDE as usize));
    let search = |block: Block| {
        let node = sites.node(block);
        Search::new(
            job.example(),
            job.stage(),
            (relief, patch::number(wide, node)),
            styles.at(node),
            sites.hash(block) as u32,
        )
    };

    let chosen = |block: Block| {
        let node = sites.node(block);
        let halved = node.map(|at| at >> 1);
        let inherited = |parent: Block| {
            let old = Patch::read(parents.as_ref()?, above.grown(4), parent)?;
            let doubled = Patch { origin: old.origin.map(|at| 2.0 * at), ..old };
            Some(doubled.continued(parent_sites.node(parent).map(|at| 2 * at), node))
        };
        let block = Some(block).filter(|_| pins[patch::number(above, halved)] < ALL_PINNED)?;
        Some((
            block,
            search(block).run(patch::blocks_around(halved).into_iter().filter_map(inherited))?,
        ))
    };
    let mut choices: BTreeMap<_, _> = blocks(joining_rounds(level)).filter_map(chosen).collect();
    for rings in (0..joining_rounds(level)).rev() {
        let joined = |block: Block| {
            let own = *choices.get(&block)?;
            let continued = |other: Block| {
                let better = choices.get(&other).filter(|choice| choice.cost < own.cost)?;
                Some(better.patch.continued(sites.node(other), sites.node(block)))
            };
            Some((
                block,
                search(block)
                    .joined(own, patch::neighbours(block).into_iter().filter_map(continued)),
            ))
        };
        choices = blocks(rings).filter_map(joined).collect();
    }
    choices
}

/// Lays a plane of the level above on the nodes that the two levels share. The others are 0.
fn on_even_nodes(plane: &Image, above: Window, window: Window) -> Image {
    let mut result = Image::zeros(window);
    let [columns, rows] =
        window.first.map(|first| (first + (first & 1)..first + window.side as i64).step_by(2));
    for row in rows {
        for column in columns.clone() {
            result[patch::number(window, [column, row])] =
                plane[patch::number(above, [column >> 1, row >> 1])];
        }
    }
    result
}

/// The style that the world prefers at each place, so that it has regions as real land does.
struct Styles<'a> {
    job: &'a Job<'a>,
    noises: [Noise<2>; 2],
}

impl<'a> Styles<'a> {
    fn new(job: &'a Job<'a>) -> Self {
        let size = tuning::STYLE_SIZE / f64::from(1 << (job.context.lattices.finest - job.level));
        let noise = |purpose| {
            Settings::new(job.seed(purpose))
                .size(size)
                .octaves(2)
                .build()
                .expect("the settings are valid")
        };
        Self { job, noises: [Purpose::Roughness, Purpose::Grain].map(noise) }
    }

    fn at(&self, node: [i64; 2]) -> Style {
        let axes = self.job.context.lattices.axes;
        let position = [0, 1].map(|axis| axes[axis].wrap(self.job.level, node[axis]) as f64);
        let [spread, most] = tuning::STYLE_SPREAD;
        self.noises.each_ref().map(|noise| {
            ((spread * noise.get(position)).clamp(-most, most) * Level::STYLE_UNIT) as i8
        })
    }
}
