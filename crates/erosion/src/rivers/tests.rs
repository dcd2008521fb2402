//! Checks that no window's border shows, on land with lakes, sea, kept ground and a finite area.

use super::boundary::FAR;
use super::glaciers::{NO_ICE, NO_TROUGH};
use super::input::Inputs;
use super::model::{Model, Settings};
use super::packed::{HEADER, PackedPlane, SurfaceTile};
use super::stored::Field;
use super::{Pyramid, land, setup};
use landform_core::base::{TICK, Threads};
use landform_core::drainage::Layer;
use landform_core::drainage::segments::SIDE;
use landform_core::program::{Bounds, Builder, Frame, NoiseSource, Sampler, SamplerExt};
use landform_core::stencil::{Input, TILE, TileLayer, Window};
use landform_core::tiles::Tiles;
use landform_noise::engine::{Isa, Octaves};
use std::sync::Arc;

fn noise(size: f64, range: [f64; 2], limits: [f64; 2]) -> Input {
    let settings = landform_noise::Settings::new(1).size(size).octaves(6);
    let octaves = Octaves::new(&settings, 2, TICK, range).unwrap();
    let mut builder = Builder::new();
    let source = builder.source(NoiseSource {
        octaves,
        offset: [0; 4],
        turn: None,
        bounds: Bounds::around(range),
    });
    let id = builder.noise(source, Frame::SAMPLE, None);
    let id = builder.clamp(id, Bounds::around(limits));
    let output = builder.output(id);
    let sampler =
        Sampler::new(&Arc::new(builder.finish()), &[output], Isa::chosen(), Threads::Caller);
    Input { levels: vec![sampler] }
}

/// Each `amount`, `glaciers` and rain that is tried. Much rain makes meanders and deltas.
const CASES: [[f64; 3]; 4] = [[0.3, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 10.0], [1.0, 1.0, 10.0]];

fn pyramid([amount, glaciers, rain]: [f64; 3]) -> Arc<Pyramid> {
    let range = [-120.0, 600.0];
    let mut settings = Settings {
        seed: 3,
        amount,
        steepest: 50.0,
        valleys: 1.0,
        rivers: 0.7,
        lakes: 1.0,
        soil: 0.4,
        glaciers,
        snow_line: None,
        size: 3000.0,
        relief: 600.0,
        lowest: 0.0,
        area: None,
        is_whole: false,
        sharp_level: 0,
        is_map: false,
        is_on_plates: false,
    };
    let layout = setup::layout(&mut settings, 10.0, None, [0.0; 2]);
    let inputs = Inputs {
        height: noise(3000.0, range, range),
        hardness: None,
        rain: (rain > 1.0).then(|| noise(2000.0, [0.0, 1.0], [rain; 2])),
        keep: Some(noise(2000.0, [-5.0, 1.5], [0.0, 1.0])),
        snow_line: None,
        drawn: None,
        datum: 0.0,
        has_coast: true,
    };
    let model = Model::new(&settings);
    Arc::new(Pyramid { identity: 0, settings, model, layout, inputs, level: layout.finest })
}

#[test]
fn finished_tiles_agree_where_they_overlap() {
    for case in CASES {
        let pyramid = pyramid(case);
        let tiles = Tiles::new(pyramid.clone(), &Arc::default());
        let tile = |index| {
            tiles.get_as::<SurfaceTile>(Layer::Surface.address(pyramid.level, index)).unwrap()
        };
        let mut lakes = 0;
        for (index, axis) in (0..18).map(|pair| ([pair % 3, pair / 3 % 3], pair as usize / 9)) {
            let own = tile(index);
            let next = tile([index[0] + i64::from(axis == 0), index[1] + i64::from(axis == 1)]);
            let by = TILE * [1, SIDE][axis];
            let is_shared = |at: &usize| [at % SIDE, at / SIDE % SIDE][axis] < 3;
            for at in (0..PackedPlane::ListStarts.start() - HEADER).filter(is_shared) {
                let plane = at / (SIDE * SIDE);
                assert_eq!(
                    own.data[HEADER + at + by],
                    next.data[HEADER + at],
                    "plane {plane} of {index:?} in {case:?}"
                );
            }
            lakes += own.summary.shores.len();
        }
        assert!(lakes > 100, "{lakes}");
    }
}

#[test]
fn a_window_across_four_tiles_gives_their_bits() {
    for case in CASES {
        let pyramid = pyramid(case);
        let layout = pyramid.layout;
        let tiles = Tiles::new(pyramid.clone(), &Arc::default());
        for level in 0..=layout.finest {
            let window = Window { first: [-87, 41], side: TILE };
            let own = layout.tiles(Layer::Land, level, window);
            let all =
                own.iter().flat_map(|&address| tiles.simulation.needs(address)).chain(own.clone());
            let needs: Vec<_> = all.map(|address| (address, tiles.get(address).unwrap())).collect();
            let direct = land::make(&pyramid, &needs, level, window);
            let stitched = pyramid.view(&needs, Layer::Land, level, window);
            assert!(direct.reaches.len() > 1000);
            for (direct, stitched) in direct.reaches.iter().zip(stitched.reaches()) {
                assert_eq!(
                    format!("{direct:?}"),
                    format!("{stitched:?}"),
                    "level {level} of {case:?}"
                );
            }
            for (field, plane) in &direct.planes {
                let default = match field {
                    Field::Clearance => FAR,
                    Field::Trough => NO_TROUGH,
                    Field::Ice => NO_ICE,
                    _ => 0.0,
                };
                assert!(*plane == stitched.plane(*field, default), "{field:?} on level {level}");
            }
        }
    }
}
