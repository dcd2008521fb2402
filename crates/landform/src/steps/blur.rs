use crate::build::{Budget, Context, Lower};
use crate::filters;
use crate::schema::{Kind, Limits, record};
use landform_core::lowering::Lowered;
use landform_core::program::{Frame, Id, Math};

record! {
    /// Smooths the steps above, with a Gaussian whose standard deviation is half of `radius`.
    pub struct Blur {
        /// Features much smaller than this are gone.
        radius: f64 [Kind::Number(Limits::new(0.01, 1e7, "m"))],
    } optional {}
    example "World(version: 3, height: [Cells(size: 260, measure: Value, range: (0, 110)), Blur(radius: 40)])"
}

impl Lower for Blur {
    fn usage(&self, budget: Budget) -> f64 {
        match budget {
            Budget::Blurs => 1.0,
            _ => 0.0,
        }
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let pyramid = cx.once(|cx| {
            let lattices =
                filters::Blur::lattices(self.radius, cx.period_above().unwrap_or_default());
            let input = cx.input(&lattices.cells(), |cx| Ok(vec![cx.above(Frame::SAMPLE)?]))?;
            cx.check_span(&input.0, &lattices, lattices.finest, ("radius", self.radius))?;
            Ok(cx.pyramid(filters::Blur, lattices, input))
        })?;
        let bounds = cx.bounds(input);
        let Some(blurred) = cx.sheets(pyramid, cx.frame(), [bounds]) else { return Ok(input) };
        Ok(cx.math(Math::Pick, &[blurred.planes[0], input, blurred.presence], &[]))
    }
}
