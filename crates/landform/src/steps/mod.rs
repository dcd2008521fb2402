//! The steps of a stack. To add one, write its file and name it in the list below: reading,
//! checking, the shader, the reference page and the conformance test follow from that.

mod clamp;
mod combine;
mod constant;
mod curve;
mod erode;
mod fractal;
mod gullies;
mod heightmap;
mod island;
mod islands;
mod noise;
mod pixelate;
mod plane;
mod power;
mod ramp;
mod remap;
mod slope;
mod terrace;
mod warp;

pub(crate) use fractal::Fractal;

use crate::erosion::Land;
use crate::lower::{Context, Lowered};
use crate::program::{Frame, Id};
use crate::schema::{Description, IntoParam, Kind, Param, Typed, Value};

/// What a step does. It either changes the value so far, or moves where that value is read.
pub(crate) trait Lower {
    /// The value after this step.
    fn lower(&self, _cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        Ok(input)
    }

    /// Whether the steps above are read in [`Self::frame`].
    fn moves(&self) -> bool {
        false
    }

    fn frame(&self, cx: &mut Context<'_>) -> Lowered<Frame> {
        Ok(cx.frame())
    }

    /// The furthest that [`Self::frame`] moves along an axis, in metres.
    fn reach(&self) -> f64 {
        0.0
    }

    /// Where the step leaves land, if that is something that `Erode` can work on.
    fn land(&self, _cx: &Context<'_>) -> Option<Land> {
        None
    }

    /// Checks how the parameters fit together. Each alone is already within its limits.
    fn check(&self) -> Check {
        Ok(())
    }
}

/// An error is the parameter to point at, and the message.
pub(crate) type Check = Result<(), (&'static str, String)>;

fn ensure(holds: bool, param: &'static str, message: &str) -> Check {
    if holds { Ok(()) } else { Err((param, message.to_owned())) }
}

pub(crate) const SHARED_PARAMS: &[Param] = &[
    Param {
        name: "mask",
        help: "A field that says where the step applies: not at all at 0 or less, fully at 1 or more.",
        kind: Kind::Optional(&Kind::Field),
        default: Some(|| Value::None),
    },
    Param {
        name: "muted",
        help: "Turns the step off. Unlike deleting it, this changes no other step's seed.",
        kind: Kind::Flag,
        default: Some(|| Value::Flag(false)),
    },
];

/// One line of a stack. Each kind of step converts into it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What it does.
    pub action: Action,
    /// A field that says where the step applies: not at all at 0 or less, fully at 1 or more.
    pub mask: Option<String>,
    /// Turns the step off. Unlike deleting it, this changes no other step's seed.
    pub muted: bool,
}

macro_rules! steps {
    ($($file:ident::$name:ident),* $(,)?) => {
        pub(crate) mod public {
            $(pub use super::$file::$name;)*
            pub use super::island::{Falloff, Outline};
            pub use super::erode::Area;
            pub use super::heightmap::Filter;
            pub use super::noise::{Basis, CellMeasure};
            pub use super::{Action, Step};
        }

        /// A kind of step, with its parameters.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Action {
            $(
                #[doc = concat!("See [`", stringify!($name), "`](crate::recipe::", stringify!($name), ").")]
                $name($file::$name),
            )*
        }

        impl Step {
            /// Every kind of step.
            pub const DESCRIPTIONS: &[&Description] = &[$(&$file::$name::DESCRIPTION),*];

            pub(crate) fn behaviour(&self) -> &dyn Lower {
                match &self.action {
                    $(Action::$name(step) => step,)*
                }
            }

            /// Its description, and the value of each parameter.
            pub(crate) fn parts(&self) -> (&'static Description, Vec<Value>) {
                let own = match &self.action {
                    $(Action::$name(step) => step.to_value(),)*
                };
                let Value::Record(description, mut values) = own else { unreachable!("steps are records") };
                values.extend([self.mask.to_value(), self.muted.to_value()]);
                (description, values)
            }
        }

        impl Typed for Step {
            fn to_value(&self) -> Value {
                let (description, values) = self.parts();
                Value::Record(description, values)
            }

            fn from_value(value: Value) -> Option<Self> {
                let Value::Record(description, mut values) = value else { return None };
                let (muted, mask) = (Typed::from_value(values.pop()?)?, Typed::from_value(values.pop()?)?);
                let own = Value::Record(description, values);
                let action = match description.name {
                    $(stringify!($name) => Action::$name(Typed::from_value(own)?),)*
                    _ => return None,
                };
                Some(Self { action, mask, muted })
            }
        }

        $(
            impl From<$file::$name> for Step {
                fn from(step: $file::$name) -> Self {
                    Self { action: Action::$name(step), mask: None, muted: false }
                }
            }

            impl IntoParam<Step> for $file::$name {
                fn into_param(self) -> Step {
                    self.into()
                }
            }

            impl $file::$name {
                /// This step, applied only where a field is above 0, and fully where it is 1.
                pub fn mask(self, field: &str) -> Step {
                    Step { mask: Some(field.to_owned()), ..self.into() }
                }
            }
        )*
    };
}

steps! {
    constant::Constant, noise::Noise, noise::Ridges, noise::Billows, noise::Cells, plane::Plane,
    heightmap::Heightmap, combine::Use, slope::Slope, power::Power, remap::Remap, ramp::Ramp, curve::Curve,
    terrace::Terrace, clamp::Clamp, combine::Multiply, combine::Min, combine::Max,
    island::Island, islands::Islands, warp::Warp, pixelate::Pixelate,
    gullies::Gullies, erode::Erode,
}

impl IntoParam<Step> for Step {
    fn into_param(self) -> Self {
        self
    }
}
