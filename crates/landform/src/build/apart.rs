//! Setting up simulations: separate programs for their inputs, and a cache of what each step
//! builds.

use super::context::{Prefix, StepKey};
use super::{Context, Globals, Lowered, WaterRules};
use landform_core::base::{Fingerprint, Threads};
use landform_core::program::SamplerExt;
use landform_core::program::{Bounds, Frame, Id, Program, Sampler};
use landform_core::stencil::pyramid::{Pyramid, Stencil, StencilReader};
use landform_core::stencil::{Input, Lattices};
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

/// A stencil's reader has one channel that says whether its tile is there, and then its planes.
const PRESENCE_CHANNEL: usize = 0;
const FIRST_PLANE_CHANNEL: usize = 1;

type Cached = Arc<dyn Any + Send + Sync>;

/// The objects that the steps of one world have built, by step, cell and type. A simulation lowers the
/// steps above it again, so without this cache each simulation would double the work.
#[derive(Default)]
pub(crate) struct StepCache(RefCell<HashMap<(StepKey, u64, TypeId), Cached>>);

impl Context<'_> {
    /// The current step's cached `T`, which `make` builds on first use. It must not depend on
    /// `coarse`.
    pub fn once<T: Any + Send + Sync>(
        &mut self,
        make: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<Arc<T>> {
        self.once_at(self.step_key(), make)
    }

    pub(super) fn once_at<T: Any + Send + Sync>(
        &mut self,
        step_key: StepKey,
        make: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<Arc<T>> {
        self.cached(step_key, 0.0, make)
    }

    /// As [`Self::once`], for a `T` that is made from the land of one coarse `cell`.
    pub fn once_for_cell<T: Any + Send + Sync>(
        &mut self,
        cell: f64,
        make: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<Arc<T>> {
        self.cached(self.step_key(), cell, make)
    }

    fn cached<T: Any + Send + Sync>(
        &mut self,
        step_key: StepKey,
        cell: f64,
        make: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<Arc<T>> {
        let key = (step_key, cell.to_bits(), TypeId::of::<T>());
        let known = self.cache.0.borrow().get(&key).cloned();
        if let Some(known) = known {
            return Ok(known.downcast().expect("its key names its type"));
        }
        let value = Arc::new(make(self)?);
        self.cache.0.borrow_mut().insert(key, value.clone());
        Ok(value)
    }

    /// Lowers some values at full resolution into a separate program. Returns its sampler and its
    /// fingerprint, which depends on nothing else in the recipe.
    pub fn apart(
        &self,
        lower: impl FnOnce(&mut Self) -> Lowered<Vec<Id>>,
    ) -> Lowered<(Sampler, u64)> {
        self.apart_at(None, lower)
    }

    /// As [`Self::apart`], with simulations stopped at cells of about `coarse` metres.
    pub fn apart_at(
        &self,
        coarse: Option<f64>,
        lower: impl FnOnce(&mut Self) -> Lowered<Vec<Id>>,
    ) -> Lowered<(Sampler, u64)> {
        let (program, outputs) = self.separately(coarse, |apart| {
            apart.globals.mends_water = self.globals.version.water_rules() == WaterRules::Whole;
            Ok(lower(apart)?.into_iter().map(|id| apart.output(id)).collect::<Vec<_>>())
        })?;
        let sampler = Sampler::new(&program, &outputs, self.assets.store.isa(), Threads::Caller);
        Ok((sampler, program.fingerprint(&outputs)))
    }

    /// Runs `lower` at the current step of a separate program, and returns that with its result.
    pub fn separately<T>(
        &self,
        coarse: Option<f64>,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<(Arc<Program>, T)> {
        let mut apart =
            Self::new(Globals { coarse, ..self.globals }, self.stacks, self.assets, self.cache);
        apart.cursor = Prefix { frame: apart.cursor.frame, ..self.cursor };
        let lowered = lower(&mut apart)?;
        Ok((Arc::new(apart.finish()), lowered))
    }

    /// As [`Self::apart`], with a sampler for each level. `cells` are their cell sizes, coarsest
    /// first.
    pub fn input(
        &self,
        cells: &[f64],
        lower: impl Fn(&mut Self) -> Lowered<Vec<Id>>,
    ) -> Lowered<(Input, u64)> {
        let (exact, fingerprint) = self.apart(&lower)?;
        let level = |&cell: &f64| Ok(self.apart_at(Some(cell), &lower)?.0);
        let is_simulated = exact.tile_sets().next().is_some();
        let levels = if is_simulated {
            cells.iter().map(level).collect::<Lowered<_>>()?
        } else {
            vec![exact]
        };
        Ok((Input { levels }, fingerprint))
    }

    /// Refuses a stencil whose nodes on some level lie so far apart that one of its tiles would
    /// read thousands of eroded tiles, and hold gigabytes. `param` is the length that sets the node
    /// spacing.
    pub fn check_span(
        &self,
        input: &Input,
        lattices: &Lattices,
        level: u8,
        (param, length): (&str, f64),
    ) -> Lowered<()> {
        /// With this many nodes across each eroded tile, one tile reads about 2,000 of them.
        const MIN_NODES: f64 = 3.0;
        let tile_sets = input.of(level).tile_sets();
        let widths = tile_sets.filter_map(|tiles| tiles.simulation.endless_tile_width());
        let width = widths.fold(f64::INFINITY, libm::fmin);
        let longest = length * width / (MIN_NODES * lattices.cell(level));
        if length <= longest {
            return Ok(());
        }
        let longest = longest.floor();
        Err(self.error_on(param, format!("this is so much wider than the land's features that thousands of tiles would be eroded for each place; make `{param}` at most {longest} m, or move this step above Erode")))
    }

    /// Combines a stencil with its input, and derives the identity of its tiles.
    pub fn pyramid(
        &self,
        stencil: impl Stencil + serde::Serialize,
        lattices: Lattices,
        (input, fingerprint): (Input, u64),
    ) -> Pyramid {
        let identity = Fingerprint::identity(stencil.kind(), &(&stencil, lattices, fingerprint));
        Pyramid { identity, lattices, input, stencil: Box::new(stencil) }
    }

    /// Samples the step's stencil. `None` if the world is too coarse for it to show.
    pub fn sheets<const N: usize>(
        &mut self,
        pyramid: Arc<Pyramid>,
        frame: Frame,
        bounds: [Bounds; N],
    ) -> Option<StencilSample<N>> {
        self.sheets_at(self.step_key(), pyramid, frame, bounds)
    }

    /// As [`Self::sheets`], for a stencil that no world can do without. A world that is coarser than its top
    /// level reads that.
    pub fn sheets_at_any_cell<const N: usize>(
        &mut self,
        pyramid: Arc<Pyramid>,
        bounds: [Bounds; N],
    ) -> StencilSample<N> {
        let level = pyramid.lattices.level_for(self.globals.coarse).unwrap_or(0);
        self.sheets_on(self.step_key(), (pyramid, level), self.frame(), bounds)
    }

    pub(super) fn sheets_at<const N: usize>(
        &mut self,
        step_key: StepKey,
        pyramid: Arc<Pyramid>,
        frame: Frame,
        bounds: [Bounds; N],
    ) -> Option<StencilSample<N>> {
        let level = pyramid.lattices.level_for(self.globals.coarse)?;
        Some(self.sheets_on(step_key, (pyramid, level), frame, bounds))
    }

    fn sheets_on<const N: usize>(
        &mut self,
        step_key: StepKey,
        (pyramid, level): (Arc<Pyramid>, u8),
        frame: Frame,
        bounds: [Bounds; N],
    ) -> StencilSample<N> {
        let store = &self.assets.store;
        let reader =
            self.reader_at(step_key, || Arc::new(StencilReader::<N>::new(pyramid, level, store)));
        let presence = self.channel(reader, frame, PRESENCE_CHANNEL, Bounds::UNIT);
        let planes: [_; N] = std::array::from_fn(|plane| {
            self.channel(
                reader,
                frame,
                FIRST_PLANE_CHANNEL + plane,
                Bounds::around([0.0, bounds[plane].least, bounds[plane].most]),
            )
        });
        StencilSample {
            presence,
            planes: std::array::from_fn(|plane| self.clamp(planes[plane], bounds[plane])),
        }
    }
}

/// A stencil's output at a position.
pub(crate) struct StencilSample<const N: usize> {
    /// 1, unless a preview lacks the tile.
    pub presence: Id,
    pub planes: [Id; N],
}
