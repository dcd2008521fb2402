//! How a map's forms of a few samples compare with those of surveyed land.

use crate::map::{Map, SIDES, mean, quantile};

/// A channel, or a crest on the map turned upside down, gathers more than this many samples.
const CHANNEL: u32 = 200;
/// This many samples beside the sea and the border are left out.
const MARGIN: usize = 5;

pub struct Texture {
    /// How sharp channels are, over how sharp crests are. Noise has 1.
    pub crease: f64,
    /// The roughest tenth of the hillsides over the smoothest. One even texture has under 2.
    pub patchiness: f64,
    /// Their bending along the contours over that down the slope. Combed land has much.
    pub grain: f64,
    /// The percentages of the land that are steeper than 45°, and flatter than 10°.
    pub steep: f64,
    pub flat: f64,
}

/// The slope at a sample, and the bending along its contour and down its slope.
struct Form {
    slope: f64,
    contour: f64,
    profile: f64,
}

fn forms(map: &Map) -> Vec<Form> {
    let form = |at: usize| {
        let [e, se, s, sw, w, nw, n, ne] = SIDES.map(|way| map.values[map.beside(at, way)]);
        let [x, z] = [e - w, s - n].map(|rise| rise / (2.0 * map.spacing));
        let own = 2.0 * map.values[at];
        let [xx, zz, xz] = [e + w - own, s + n - own, (se + nw - sw - ne) / 4.0]
            .map(|bend| bend / (map.spacing * map.spacing));
        let profile = (xx * x * x + 2.0 * xz * x * z + zz * z * z) / (x * x + z * z + 1e-18);
        Form { slope: x.hypot(z), contour: xx + zz - profile, profile }
    };
    (0..map.values.len()).map(form).collect()
}

/// The samples on which steepest descent gathers water. With a `sign` of -1, those of crests.
fn gathering(map: &Map, land: &[usize], sign: f64) -> Vec<usize> {
    let height = |at: usize| sign * map.values[at];
    let mut order = land.to_vec();
    order.sort_unstable_by(|&a, &b| height(b).total_cmp(&height(a)));
    let mut areas = vec![1; map.values.len()];
    for &at in &order {
        let slopes = SIDES.map(|way| {
            let next = map.beside(at, way);
            ((height(at) - height(next)) / (way[0] as f64).hypot(way[1] as f64), next)
        });
        let (slope, next) = slopes.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        areas[next] += if slope > 0.0 { areas[at] } else { 0 };
    }
    order.retain(|&at| areas[at] > CHANNEL);
    order
}

pub fn measure(map: &Map) -> Texture {
    let margin = [1.0; 2 * MARGIN + 1];
    let sea = map.with(|at| (map.values[at] <= 0.0).into()).filtered([&margin[..]; 2]);
    let is_land = |&at: &usize| sea.values[at] == 0.0 && map.is_inside(at, MARGIN);
    let land: Vec<_> = (0..map.values.len()).filter(is_land).collect();
    let [fine, broad] = [0.7, 2.8].map(|sigma| forms(&map.blurred(sigma)));
    // That of the surface itself, so that tilting a form does not change it.
    let curvature = map.with(|at| {
        let tilt = fine[at].slope.hypot(1.0);
        fine[at].contour / tilt + fine[at].profile / tilt.powi(3)
    });
    let trend = curvature.blurred(1.5);
    let roughness = map.with(|at| (curvature.values[at] - trend.values[at]).abs()).blurred(2.5);
    let median = quantile(land.iter().map(|&at| broad[at].slope), 0.5);
    let hillsides = || land.iter().copied().filter(|&at| broad[at].slope >= median);
    let sharpness =
        |sign| sign * mean(gathering(map, &land, sign).into_iter().map(|at| curvature.values[at]));
    let rough = |share| quantile(hillsides().map(|at| roughness.values[at]), share);
    let percent = |holds: fn(f64) -> bool| {
        100.0 * mean(land.iter().map(|&at| holds(fine[at].slope.atan().to_degrees()).into()))
    };
    Texture {
        crease: sharpness(1.0) / sharpness(-1.0),
        patchiness: rough(0.9) / rough(0.1),
        grain: mean(hillsides().map(|at| fine[at].contour.abs()))
            / mean(hillsides().map(|at| fine[at].profile.abs())),
        steep: percent(|slope| slope > 45.0),
        flat: percent(|slope| slope < 10.0),
    }
}
