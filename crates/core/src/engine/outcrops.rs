//! Detail finer than the lattice: lumps in the soil, and rock outcrops that break through it.

use crate::lowering::{Fractal, Lowered, Scope};
use crate::program::{Builder, Id, Math};
use landform_noise::{Settings, Shape};

// All tuned by eye and by the measures in `docs/realism.md`. Lengths are in detail units.
/// Feature size of the bedrock's noise.
const BEDROCK_SIZE: f64 = 4.0;
/// Share of its amplitude that each finer octave of that noise keeps.
const BEDROCK_PERSISTENCE: f64 = 0.54;
/// Height of the lumps that the bedrock raises under the soil.
const LUMPS: f64 = 0.26;
/// How far rock protrudes where the surface's `rock` is 0 and 1. It is bare where it protrudes
/// above 0.
const STRIPPING: [f64; 2] = [-0.62, 0.5];
/// Weight of the bedrock's noise in the protrusion.
const BY_BEDROCK: f64 = 0.7;
/// Weight of the ledges in the protrusion.
const BY_LEDGES: f64 = 0.8;
/// Values of the surface's `rock` between which outcrops fade in.
const ROCK_FADE: [f64; 2] = [0.0, 0.1];
/// Protrusions between which the ground turns to bare rock.
const BARE: [f64; 2] = [0.0, 0.06];
/// Protrusion at which a crag has half of its height.
const HALF_HEIGHT_PROTRUSION: f64 = 0.5;
/// Size of the blocks between a crag's joints.
const BLOCK_SIZE: f64 = 4.5;
/// Heights of the blocks' feet and tops.
const BLOCKS: [f64; 2] = [0.08, 0.63];
/// Height of one ledge of a crag.
const LEDGE: f64 = 1.7;
/// How far the blocks shift the ledges.
const LEDGE_SHIFT: f64 = 1.7;
/// Sharpness of the terracing that makes the ledges.
const LEDGE_SHARPNESS: f64 = 0.45;
/// Weight of the ledges in a crag's height.
const LEDGE_SHARE: f64 = 0.7;

/// The program's values for the outcrops at one position.
pub struct Outcrops {
    /// The metres that are added to the ground.
    pub relief: Id,
    /// 1 on rock, and 0 on what covers it.
    pub bare: Id,
}

impl Outcrops {
    /// Lowers the outcrops on `ground`. `rock` and `roughness`, from 0 to 1, say where crags and lumps
    /// show.
    pub fn new(
        cx: &mut dyn Scope,
        [ground, rock, roughness]: [Id; 3],
        detail_unit: f64,
    ) -> Lowered<Self> {
        let settings = Settings::default().period(cx.period_above().unwrap_or_default());
        let bedrock = settings
            .clone()
            .size(BEDROCK_SIZE * detail_unit)
            .octaves(5)
            .persistence(BEDROCK_PERSISTENCE);
        let bedrock = cx.fractal(4, &Fractal::new(bedrock, [-1.0, 1.0]))?;
        let blocks = settings.size(BLOCK_SIZE * detail_unit).octaves(3).shape(Shape::Billowy);
        let blocks = cx.fractal(5, &Fractal::new(blocks, [0.0, 1.0]))?;
        let ledges = ledges(cx, ground, blocks, detail_unit);

        // Rock shows first along the rims of its ledges, which joins the outcrops.
        let stripped = cx.affine(rock, STRIPPING[1] - STRIPPING[0], STRIPPING[0]);
        let protrusion = cx.math(Math::AddScaled, &[stripped, bedrock], &[BY_BEDROCK]);
        let protrusion =
            cx.math(Math::AddScaled, &[protrusion, ledges], &[BY_LEDGES / (LEDGE * detail_unit)]);
        let protrusion = cx.math(Math::Max, &[protrusion, Builder::ZERO], &[]);
        let present = cx.math(Math::Unit, &[rock], &ROCK_FADE);
        let protrusion = cx.times(protrusion, present);

        let crags =
            cx.affine(blocks, (BLOCKS[1] - BLOCKS[0]) * detail_unit, BLOCKS[0] * detail_unit);
        let crags = cx.math(Math::AddScaled, &[crags, ledges], &[LEDGE_SHARE]);
        let shown = cx.math(Math::Saturate, &[protrusion], &[HALF_HEIGHT_PROTRUSION]);
        let crags = cx.times(crags, shown);
        let lumps = cx.times(bedrock, roughness);
        Ok(Self {
            relief: cx.math(Math::AddScaled, &[crags, lumps], &[LUMPS * detail_unit]),
            bare: cx.math(Math::Ramp, &[protrusion], &BARE),
        })
    }
}

/// The metres by which hard beds stand out of a slope, and soft ones lie behind it.
fn ledges(cx: &mut dyn Scope, ground: Id, blocks: Id, detail_unit: f64) -> Id {
    let beds = cx.math(Math::AddScaled, &[ground, blocks], &[LEDGE_SHIFT * detail_unit]);
    let ledges = cx.math(Math::Terrace, &[beds], &[LEDGE * detail_unit, LEDGE_SHARPNESS]);
    cx.math(Math::Subtract, &[ledges, beds], &[])
}
