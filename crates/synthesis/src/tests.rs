//! Checks that no window's border shows, on land with pits and with pinned ground.

use crate::stencil::{LAND, SITES, SitePlane};
use crate::{Example, Survey, Synthesis};
use landform_core::base::{TICK, Threads};
use landform_core::program::{Bounds, Builder, Frame, NoiseSource, Reader, Sampler, SamplerExt};
use landform_core::stencil::pyramid::{Pyramid, StencilReader};
use landform_core::stencil::{Input, Plane, TILE, TileLayer};
use landform_noise::engine::{Isa, Octaves};
use std::sync::Arc;

/// The nodes along the side of a stored tile, of which it shares three with the next.
const SIDE: usize = TILE + 3;

/// Noise for the height, the kept ground and the distance to water.
fn input() -> Input {
    let mut builder = Builder::new();
    let planes = [
        (900.0, [0.0, 250.0], [0.0, 250.0]),
        (500.0, [-5.0, 3.0], [0.0, 1.0]),
        (300.0, [-40.0, 160.0], [0.0, 160.0]),
    ];
    let outputs = planes.map(|(size, range, limits)| {
        let settings = landform_noise::Settings::new(size as u64).size(size).octaves(6);
        let octaves = Octaves::new(&settings, 2, TICK, range).unwrap();
        let source = builder.source(NoiseSource {
            octaves,
            offset: [0; 4],
            turn: None,
            bounds: Bounds::around(range),
        });
        let id = builder.noise(source, Frame::SAMPLE, None);
        let id = builder.clamp(id, Bounds::around(limits));
        builder.output(id)
    });
    Input {
        levels: vec![Sampler::new(
            &Arc::new(builder.finish()),
            &outputs,
            Isa::chosen(),
            Threads::Caller,
        )],
    }
}

#[test]
fn tiles_agree_where_they_overlap() {
    let size = [400; 2];
    let octaves = [80.0, 20.0, 5.0].map(|wavelength| {
        Plane::noise(size, 1, wavelength).map(|_, own| 0.3 * wavelength * own.abs())
    });
    let values: Vec<_> =
        (0..400 * 400).map(|node| octaves.iter().map(|plane| plane[node]).sum()).collect();
    let example =
        Example::new(&Survey { size, values: &values, scale: 1.0, voids: &[], spacing: [2.0; 2] });
    let stencil = Synthesis { seed: 5, levels: 4, example: Arc::new(example.unwrap()) };
    let lattices = stencil.lattices([0.0; 2]);
    let pyramid =
        Arc::new(Pyramid { identity: 0, lattices, input: input(), stencil: Box::new(stencil) });
    let reader = StencilReader::<{ Synthesis::SHOWN }>::new(pyramid, 4, &Arc::default());
    let layers = [(LAND, 0..=4, 0), (SITES, 1..=4, SitePlane::Streams as usize)];
    for (layer, levels, first_plane) in layers {
        for (level, pair) in levels.flat_map(|level| (0..18).map(move |pair| (level, pair))) {
            let axis = pair as usize / 9;
            let index = [pair % 3 - 1, pair / 3 % 3 - 1];
            let next = [index[0] + i64::from(axis == 0), index[1] + i64::from(axis == 1)];
            let tiles = [index, next]
                .map(|index| reader.tiles().unwrap().get(layer.address(level, index)).unwrap());
            let [own, next] = tiles.each_ref().map(|tile| tile.values());
            let is_shared = |at: &usize| [at % SIDE, at / SIDE % SIDE][axis] < 3;
            for at in (first_plane * SIDE * SIDE..own.len()).filter(is_shared) {
                let place = (layer.0, level, at / (SIDE * SIDE));
                assert_eq!(
                    own[at + TILE * [1, SIDE][axis]].to_bits(),
                    next[at].to_bits(),
                    "{place:?}"
                );
            }
        }
    }
}
