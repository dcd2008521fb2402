//! The bed and the banks of a drawn lake or river, and what they do to earlier water.
//!
//! The earthworks are one continuous function that maps any height to a new one, and gives the new
//! water's level at its shore. That function is applied to the ground and to the earlier water's
//! surface alike, so the two still meet at every shore, and the two surfaces meet each other.

use crate::build::{BuiltIn, Context, FigureSample, Waterline};
use crate::shapes::{BACKED_UP, DRAINED};
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Bounds, Builder, Id, Math};

/// The bed has its full depth from this fraction of the way from the shore to the middle.
const FULL_DEPTH_AT: f64 = 0.8;
/// Coefficients of the bed's profile: a cubic that slopes at the shore and is level at the floor.
const BED_CUBIC: [f64; 3] = [1.2, 0.6, -0.8];
/// Width of the bank's level strip, as a fraction of the blend.
pub(super) const BANK_WIDTH: f64 = 0.08;
/// The widest bank around earlier water that is kept, as a fraction of the blend.
pub(super) const KEPT_REACH: f64 = 0.5;
/// The mean gradient of that bank.
pub(super) const KEPT_GRADIENT: f64 = 0.25;
/// How far from the shore the ground is wet, as a fraction of the blend.
const WETNESS_REACH: f64 = 0.5;
/// How far from the shore the ground is sheltered from `Weather`, as a fraction of the blend.
const SHELTER_REACH: f64 = 0.3;
/// A river builds no bank under other water that is this many metres deep.
const SUBMERGED_DEPTH: f64 = 0.2;
/// Earlier water that stands at most this many metres above a new river keeps its level.
const LEVEL_SLACK: f64 = 0.012;
/// The least gradient at which the new water spills into lower water.
const SPILL_GRADIENT: f64 = 0.5;
/// Water counts fully as inland from this many metres above the sea.
const INLAND_LEVEL: f64 = 0.25;
/// Water counts fully as running from this many metres outside the water that is kept.
const RUNNING_DISTANCE: f64 = 2.0;

pub(super) struct Basin {
    /// Signed distance from the shore, negative in the water.
    pub distance: Id,
    /// The water level.
    pub level: Id,
    pub depth: f64,
    /// The furthest that any water is from the shore.
    pub inradius: f64,
    /// How far the banks stand above the water.
    pub freeboard: f64,
    /// The distance from the shore beyond which the land is unchanged.
    pub blend: f64,
    /// A lake's bank dams lower water, and a river's stays open to it.
    pub is_lake: bool,
}

/// The ground and the water after a basin is carved.
pub(super) struct Carved {
    pub ground: Id,
    /// The level of all inland water.
    pub inland: Id,
    /// The level of lakes alone.
    pub lake: Id,
}

/// The channels from which a capture is planned: the earlier surface before and after the
/// earthworks, the basin's distance and level, and [`Basin::keepable`].
pub(super) type Trial = [Id; 5];

/// The earlier water that the earthworks ease out at.
struct Neighbours {
    /// [`Filled::Rim`], as the steps above left it.
    rim: Id,
    rivers: Vec<Waterline>,
    /// The water that the capture keeps at its level.
    kept: Option<Waterline>,
    /// 1 where the capture backs a river up to a lake's level, and fading to 0 beside it.
    backwater: Option<Id>,
}

impl Neighbours {
    /// The rims of earlier drawn lakes, and no other water.
    fn rims_only(cx: &mut Context<'_>) -> Lowered<Self> {
        let rim = cx.before_step(|cx| cx.filled(Filled::Rim))?;
        Ok(Self { rim, rivers: vec![], kept: None, backwater: None })
    }
}

impl Basin {
    pub fn waterline(&self) -> Waterline {
        Waterline::new(self.distance, self.blend, self.is_lake)
    }

    fn strip(&self) -> f64 {
        BANK_WIDTH * self.blend
    }

    /// Carves the basin into `input`. `marks` are those of the step's capture, which it has if
    /// earlier water can be near.
    pub fn carve(
        &self,
        cx: &mut Context<'_>,
        input: Id,
        marks: Option<FigureSample>,
    ) -> Lowered<Carved> {
        let before = Carved {
            ground: input,
            inland: cx.before_step(|cx| cx.filled(Filled::Inland))?,
            lake: cx.before_step(|cx| cx.filled(Filled::Lake))?,
        };
        if !cx.globals.mends_water {
            return self.carve_unmended(cx, &before);
        }
        let after = match marks {
            None if self.is_lake => self.carve_lone_lake(cx, &before)?,
            _ => self.carve_into_water(cx, input, marks.as_ref())?.0,
        };
        if !cx.is_below_water() {
            return Ok(after);
        }
        // Only the blocks of samples that the step reaches pay for its arithmetic.
        let mut is_near = cx.affine(self.distance, -1.0, self.blend);
        if let Some(marks) = marks {
            let is_marked = cx.math(Math::Abs, &[marks.sum], &[]);
            is_near = cx.math(Math::Max, &[is_near, is_marked], &[]);
        }
        Ok(Carved {
            ground: cx.confined(before.ground, after.ground, is_near),
            inland: cx.confined(before.inland, after.inland, is_near),
            lake: cx.confined(before.lake, after.lake, is_near),
        })
    }

    /// What the basin would do to earlier water if none of that were marked.
    pub fn trial(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Trial> {
        Ok(self.carve_into_water(cx, input, None)?.1)
    }

    /// Carves a lake that meets no other inland water. The sea cannot enter it, since its bank is
    /// closed.
    fn carve_lone_lake(&self, cx: &mut Context<'_>, before: &Carved) -> Lowered<Carved> {
        let neighbours = Neighbours::rims_only(cx)?;
        let [bed, _] = self.beds(cx, &neighbours);
        let own = self.own_water(cx);
        Ok(Carved {
            ground: self.earthworks(cx, before.ground, bed, &neighbours),
            inland: cx.math(Math::Max, &[before.inland, own], &[]),
            lake: cx.math(Math::Max, &[before.lake, own], &[]),
        })
    }

    /// The basin's level within its shore, and dry elsewhere.
    fn own_water(&self, cx: &mut Context<'_>) -> Id {
        let dry = cx.dry();
        cx.math(Math::Pick, &[dry, self.level, self.distance], &[])
    }

    /// Carves the basin into the ground and into the surface of any earlier water.
    fn carve_into_water(
        &self,
        cx: &mut Context<'_>,
        input: Id,
        marks: Option<&FigureSample>,
    ) -> Lowered<(Carved, Trial)> {
        let inland = cx.before_step(|cx| cx.filled(Filled::Inland))?;
        let mut rivers = cx.narrow_waterlines()?;
        rivers.retain(|line| !line.is_lake);
        let neighbours = Neighbours {
            rivers,
            kept: marks.map(|marks| Waterline::new(marks.distance, KEPT_REACH * self.blend, true)),
            backwater: (marks.filter(|_| self.is_lake))
                .map(|marks| cx.math(Math::Unit, &[marks.sum], &[0.0, BACKED_UP])),
            ..Neighbours::rims_only(cx)?
        };
        let dry = cx.dry();
        let surface_before = cx.math(Math::Max, &[inland, input], &[]);
        let surface_before = cx.math(Math::Max, &[surface_before, dry], &[]);
        let [ground, surface] = match marks {
            Some(marks) => {
                let drained = cx.math(Math::Max, &[marks.sum, Builder::ZERO], &[]);
                let is_inland = running(cx, surface_before, None, 0.0);
                let drained = cx.times(drained, is_inland);
                drain(cx, [input, surface_before], drained)
            }
            None => [input, surface_before],
        };
        let depth = cx.math(Math::Subtract, &[surface, ground], &[]);

        let [bed, plain_bed] = self.beds(cx, &neighbours);
        let shaped = self.earthworks(cx, ground, bed, &neighbours);
        let bank = cx.math(Math::Max, &[bed, self.level], &[]);
        let moved = self.earthworks(cx, surface, bank, &neighbours);
        let lowered = if self.is_lake { moved } else { cx.affine(moved, 1.0, LEVEL_SLACK) };
        let mut surface_after = cx.math(Math::Min, &[surface, lowered], &[]);
        let [mut height, under_water] = match self.is_lake {
            true => [shaped; 2],
            false => self.open_to_water(cx, [ground, shaped], surface, depth),
        };
        if cx.is_below_water() {
            // A stream keeps its depth as it goes down with the banks, or over a lake's dam.
            let is_running = running(cx, surface_before, neighbours.kept, 0.0);
            let mut riding = surface_after;
            if self.is_lake {
                let lift = cx.math(Math::Subtract, &[moved, surface], &[]);
                let lift = cx.math(Math::Max, &[lift, Builder::ZERO], &[]);
                riding = cx.add(riding, lift);
                surface_after = cx.math(Math::MultiplyAdd, &[lift, is_running, surface_after], &[]);
            }
            let left = cx.math(Math::Subtract, &[riding, under_water], &[]);
            let notch = cx.math(Math::Subtract, &[left, depth], &[]);
            let notch = cx.math(Math::Min, &[notch, Builder::ZERO], &[]);
            // The bed follows only where the surface does in full, or it would be a dry ditch.
            let has_bed = running(cx, surface_before, neighbours.kept, 1.0);
            height = cx.math(Math::MultiplyAdd, &[notch, has_bed, height], &[]);
        }
        if cx.is_below_water() || !self.is_lake {
            let [before, own] = [input, plain_bed].map(|id| cx.bounds(id));
            let bounds = Bounds::around([before.least, before.most, own.least, own.most]);
            height = cx.spanning(height, bounds);
        }

        let spill = self.spill(cx, surface);
        let earlier = cx.math(Math::Max, &[surface_after, spill], &[]);
        let earlier = cx.math(Math::Pick, &[earlier, dry, depth], &[]);
        let own = self.own_water(cx);
        let all = cx.math(Math::Max, &[earlier, own], &[]);
        let highest = [inland, own].map(|id| cx.bounds(id).most);
        let bounds = Bounds::around([cx.bounds(dry).least, highest[0], highest[1]]);
        let inland = cx.spanning(all, bounds);

        // Where a lake's surface has gone down, what is left of it is running water.
        let mut lake = cx.before_step(|cx| cx.filled(Filled::Lake))?;
        let drop = cx.math(Math::Subtract, &[surface_before, surface_after], &[]);
        lake = cx.math(Math::Pick, &[dry, lake, drop], &[]);
        if self.is_lake {
            lake = cx.math(Math::Pick, &[lake, inland, self.distance], &[]);
        }
        let keepable = self.keepable(cx, surface);
        let trial = [surface_before, surface_after, self.distance, self.level, keepable];
        Ok((Carved { ground: height, inland, lake }, trial))
    }

    /// Carves the basin as simulations and courses of versions 1 and 2 see it; see
    /// `Globals::mends_water`. Saved land depends on these bits.
    fn carve_unmended(&self, cx: &mut Context<'_>, before: &Carved) -> Lowered<Carved> {
        let input = before.ground;
        let neighbours = Neighbours::rims_only(cx)?;
        let [bed, _] = self.beds(cx, &neighbours);
        let mut ground = self.earthworks(cx, input, bed, &neighbours);
        if !self.is_lake {
            let depth = cx.before_step(|cx| cx.built_in(BuiltIn::Water))?;
            let bounds = cx.bounds(ground);
            let [open, _] = self.open_to_water(cx, [input, ground], self.level, depth);
            ground = cx.clamp(open, bounds);
        }
        let dry = cx.dry();
        let own = self.own_water(cx);
        let mut level = |before: Id, has_own: bool| {
            let kept = cx.math(Math::Ramp, &[self.distance], &[0.0, self.blend]);
            let kept = cx.max_field(neighbours.rim, kept);
            let lowered = cx.math(Math::Mix, &[bed, before, kept], &[]);
            let lowered = cx.math(Math::Min, &[lowered, before], &[]);
            let earlier = cx.math(Math::Max, &[lowered, dry], &[]);
            if has_own { cx.math(Math::Max, &[earlier, own], &[]) } else { earlier }
        };
        let inland = level(before.inland, true);
        let lake = level(before.lake, self.is_lake);
        Ok(Carved { ground, inland, lake })
    }

    /// The height of the bed and of the bank around it. The first has a gap in its freeboard for
    /// each earlier river, and the second has none.
    fn beds(&self, cx: &mut Context<'_>, neighbours: &Neighbours) -> [Id; 2] {
        let inside = cx.math(
            Math::Unit,
            &[self.distance],
            &[0.0, -FULL_DEPTH_AT * libm::fmax(self.inradius, 1e-3)],
        );
        let bed = cx.math(
            Math::AddCubic,
            &[self.level, inside],
            &BED_CUBIC.map(|term| -self.depth * term),
        );
        let bank = cx.math(Math::Unit, &[self.distance], &[0.0, self.strip()]);
        let banked =
            cx.math(Math::AddCubic, &[bed, bank], &[2.0 * self.freeboard, -self.freeboard, 0.0]);
        if neighbours.rivers.is_empty() {
            return [banked; 2];
        }
        let freeboard = cx.math(Math::Subtract, &[banked, bed], &[]);
        let share = cx.bank_share(&neighbours.rivers, freeboard);
        [blend(cx, [bed, banked], freeboard, share), banked]
    }

    /// A height after the earthworks. The land is drawn towards `bed`, and keeps its texture.
    fn earthworks(&self, cx: &mut Context<'_>, height: Id, bed: Id, neighbours: &Neighbours) -> Id {
        let cutting = cx.math(Math::Ramp, &[self.distance], &[0.0, self.blend]);
        // Lower land stays behind the strip, which holds the water.
        let filling = cx.math(Math::Ramp, &[self.distance], &[self.strip(), self.blend]);
        let excess = cx.math(Math::Subtract, &[height, bed], &[]);
        let mut kept = cx.math(Math::Pick, &[cutting, filling, excess], &[]);
        if neighbours.rim != Builder::ZERO {
            let mut beyond = cx.math(
                Math::Ramp,
                &[self.distance],
                &[BANK_WIDTH, 2.0 * BANK_WIDTH].map(|share| share * self.blend),
            );
            if cx.globals.mends_water {
                let gradient = cx.globals.version.water_rules().max_rim_gradient();
                let sloped = self.up_slope(cx, height, gradient, self.strip() / 2.0);
                beyond = cx.math(Math::Min, &[beyond, sloped], &[]);
            }
            let rim = cx.math(Math::Multiply, &[neighbours.rim, beyond], &[]);
            kept = cx.max_field(kept, rim);
        }
        let moved = cx.math(Math::Mix, &[bed, height, kept], &[]);
        if neighbours.rivers.is_empty() && neighbours.kept.is_none() {
            return moved;
        }
        let change = cx.math(Math::Subtract, &[moved, height], &[]);
        let mut share = cx.bank_share_at(KEPT_GRADIENT, neighbours.kept.as_slice(), change);
        if !self.is_lake {
            // A river's bank lifts no stream, so it must not bury one.
            let raising = cx.bank_share(&neighbours.rivers, change);
            share = cx.math(Math::Pick, &[raising, share, change], &[]);
        }
        let keepable = self.keepable(cx, height);
        let needed = cx.affine(keepable, -1.0, 1.0);
        let share = cx.math(Math::Max, &[share, needed], &[]);
        let moved = blend(cx, [height, moved], change, share);
        let Some(backwater) = neighbours.backwater else { return moved };
        let flooded = cx.math(Math::Min, &[bed, self.level], &[]);
        let flooded = cx.math(Math::Max, &[moved, flooded], &[]);
        let lift = cx.math(Math::Subtract, &[flooded, moved], &[]);
        blend(cx, [moved, flooded], lift, backwater)
    }

    /// How fully a height can stay as it is, from 0 on the strip to 1 where a slope from there can
    /// have reached it.
    fn keepable(&self, cx: &mut Context<'_>, height: Id) -> Id {
        self.up_slope(cx, height, 1.0, self.strip())
    }

    /// A ramp from 0 on the strip to 1 where a slope of some `gradient` reaches `height`.
    fn up_slope(&self, cx: &mut Context<'_>, height: Id, gradient: f64, min_width: f64) -> Id {
        let gap = cx.math(Math::Subtract, &[height, self.level], &[]);
        let gap = cx.math(Math::Abs, &[gap], &[]);
        let width = cx.affine(gap, 1.0 / gradient, 0.0);
        let width = cx.clamp(width, Bounds::around([min_width, self.blend]));
        let beyond = cx.affine(self.distance, 1.0, -self.strip());
        let up_slope = cx.math(Math::Direction, &[beyond, width], &[1.0]);
        cx.math(Math::Ramp, &[up_slope], &[0.0, 1.0])
    }

    /// The ground without the banks that would stand in other water, and that without any banks.
    fn open_to_water(
        &self,
        cx: &mut Context<'_>,
        [before, shaped]: [Id; 2],
        surface: Id,
        depth: Id,
    ) -> [Id; 2] {
        let cut = cx.math(Math::Min, &[shaped, before], &[]);
        let raised = cx.math(Math::Subtract, &[shaped, cut], &[]);
        let one = cx.constant(1.0);
        let drop = cx.math(Math::Subtract, &[self.level, surface], &[]);
        let drop = cx.math(Math::Max, &[drop, Builder::ZERO], &[]);
        let sheer = cx.globals.version.water_rules().max_sheer_bank();
        let lowness = cx.math(Math::Direction, &[one, drop], &[sheer]);
        let lowness = cx.clamp(lowness, Bounds::UNIT);
        let lowness = cx.math(Math::Square, &[lowness], &[]);
        let depth = cx.times(depth, lowness);
        let submerged = cx.math(Math::Unit, &[depth], &[0.0, SUBMERGED_DEPTH]);
        let raised = cx.math(Math::Fade, &[raised, submerged], &[0.0]);
        [cx.math(Math::Add, &[cut, raised], &[]), cut]
    }

    /// The surface of the fall from the basin's water down to a lower `surface`. It lies under the
    /// strip wherever that is built.
    fn spill(&self, cx: &mut Context<'_>, surface: Id) -> Id {
        let beyond = cx.math(Math::Ramp, &[self.distance], &[0.0, self.strip()]);
        let eased = cx.math(Math::Mix, &[self.level, surface, beyond], &[]);
        let outside = cx.math(Math::Max, &[self.distance, Builder::ZERO], &[]);
        let steep = cx.math(Math::AddScaled, &[self.level, outside], &[-SPILL_GRADIENT]);
        let spill = cx.math(Math::Min, &[eased, steep], &[]);
        cx.affine(spill, 1.0, -LEVEL_SLACK)
    }

    /// Updates the fields that lakes and rivers fill in the same way: wetness and shelter.
    pub fn fill(&self, cx: &mut Context<'_>, field: Filled, before: Id) -> Id {
        let reach = match field {
            Filled::Wetness => WETNESS_REACH,
            Filled::Shelter | Filled::Riparian => SHELTER_REACH,
            _ => return before,
        };
        let near = cx.math(Math::Ramp, &[self.distance], &[reach * self.blend, self.strip()]);
        cx.max_field(before, near)
    }
}

/// Blends between two heights that are `change` apart. Equal heights keep their bits.
fn blend(cx: &mut Context<'_>, [from, to]: [Id; 2], change: Id, share: Id) -> Id {
    let mixed = cx.math(Math::Mix, &[from, to, share], &[]);
    let size = cx.math(Math::Abs, &[change], &[]);
    cx.math(Math::Pick, &[mixed, to, size], &[])
}

/// The ground and the water's surface with the marked water drained. As `marks` rise to half of
/// [`DRAINED`], the bed rises to the surface, so the water ends at its own level. The dry bed then
/// sinks back.
fn drain(cx: &mut Context<'_>, [ground, surface]: [Id; 2], marks: Id) -> [Id; 2] {
    let wet = cx.affine(marks, -2.0 / DRAINED, 1.0);
    let open = cx.math(Math::Abs, &[wet], &[]);
    let silted = cx.math(Math::Unit, &[open], &[1.0, 0.0]);
    let depth = cx.math(Math::Subtract, &[surface, ground], &[]);
    let ground = cx.math(Math::MultiplyAdd, &[depth, silted, ground], &[]);
    [ground, cx.math(Math::Pick, &[surface, ground, wet], &[])]
}

/// A mask that is 0 on the sea and on kept water, and 1 on the rivers beyond. Its edge is set back
/// from them by `setback` times its own width.
fn running(cx: &mut Context<'_>, surface: Id, kept: Option<Waterline>, setback: f64) -> Id {
    let edge = |width: f64| [setback * width, (setback + 1.0) * width];
    let is_inland = match cx.globals.has_sea {
        true => cx.math(Math::Ramp, &[surface], &edge(INLAND_LEVEL)),
        false => cx.constant(1.0),
    };
    let Some(kept) = kept else { return is_inland };
    let beyond = cx.math(Math::Ramp, &[kept.distance], &edge(RUNNING_DISTANCE));
    cx.times(is_inland, beyond)
}
