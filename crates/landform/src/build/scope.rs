//! A [`Context`] as the erosion engines see it.

use super::Context;
use landform_core::erosion::Erosion;
use landform_core::lowering::{
    DrawnWater, Filled, Fractal, Land, LowerValues, Lowered, MakeSource, Scope, Source,
};
use landform_core::program::{Builder, Frame, Id, Reader, Sampler};
use landform_core::stencil::Input;
use landform_core::tiles::Store;
use std::sync::Arc;

impl Scope for Context<'_> {
    fn builder(&self) -> &Builder {
        self
    }

    fn builder_mut(&mut self) -> &mut Builder {
        self
    }

    fn store(&self) -> &Arc<Store> {
        &self.assets.store
    }

    fn has_sea(&self) -> bool {
        self.globals.has_sea
    }

    fn coarse_cell(&self) -> Option<f64> {
        self.globals.coarse
    }

    fn frame(&self) -> Frame {
        self.frame()
    }

    fn seed(&self, part: u64) -> u64 {
        self.seed(part)
    }

    fn path(&self) -> String {
        self.path()
    }

    fn above(&mut self, frame: Frame) -> Lowered<Id> {
        self.above(frame)
    }

    fn period_above(&self) -> Option<[f64; 2]> {
        self.period_above()
    }

    fn size_above(&self) -> Option<f64> {
        self.size_above()
    }

    fn map_above(&self) -> Option<[[f64; 2]; 2]> {
        self.map_above()
    }

    fn source_above(&self) -> Lowered<Source> {
        self.source_above()
    }

    fn drawn_above(&mut self) -> Lowered<Option<Arc<dyn DrawnWater>>> {
        self.drawn_above()
    }

    fn filled_above(&mut self, field: Filled) -> Lowered<Id> {
        self.before_step(|cx| cx.filled(field))
    }

    fn land_above(&mut self) -> Option<(Land, f64)> {
        self.land_above()
    }

    fn field(&mut self, name: &str) -> Lowered<Id> {
        self.field(name)
    }

    fn dry(&mut self) -> Id {
        self.dry()
    }

    fn within_bed(&mut self, level: Id) -> Lowered<Id> {
        self.within_bed(level)
    }

    fn source(&mut self, part: u64, steer: Option<[Id; 2]>, make: MakeSource<'_>) -> Lowered<Id> {
        self.source(part, steer, make)
    }

    fn fractal(&mut self, part: u64, fractal: &Fractal) -> Lowered<Id> {
        self.fractal(part, fractal)
    }

    fn reader(&mut self, reader: Arc<dyn Reader>) -> usize {
        self.reader(|| reader)
    }

    fn erosion_slot(&mut self) -> &mut Option<Arc<dyn Erosion>> {
        &mut self.erosion
    }

    fn apart(&self, lower: LowerValues<'_>) -> Lowered<(Sampler, u64)> {
        self.apart(|cx| lower(cx))
    }

    fn input(&self, cells: &[f64], lower: LowerValues<'_>) -> Lowered<(Input, u64)> {
        self.input(cells, |cx| lower(cx))
    }
}
