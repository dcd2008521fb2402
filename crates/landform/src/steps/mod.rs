//! The steps of a stack. To add one, write its file and name it in the list below: reading,
//! checking, the shader, the reference page and the conformance test follow from that.

mod basin;
mod blur;
mod clamp;
mod climate;
mod combine;
mod constant;
mod course;
mod curve;
mod drawn_water;
mod dunes;
mod erode;
mod file_options;
mod fractal;
mod gullies;
mod heightmap;
mod island;
mod islands;
mod lake;
mod like;
mod noise;
mod pixelate;
mod plane;
mod plates;
mod power;
mod ramp;
mod remap;
mod river;
mod road;
mod shapes;
mod slope;
mod strata;
mod terrace;
mod warp;
mod weather;

pub(crate) use course::ground_channels;

use crate::build::Lower;
use crate::schema::{Description, IntoParam, Typed, Value};

/// One entry of a stack. Each kind of step converts into this type.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The kind of step, with its parameters.
    pub action: Action,
    /// A field that says where the step applies: not at all at 0 or less, fully at 1 or more.
    pub mask: Option<String>,
    /// Turns the step off. Unlike deleting it, this changes no other step's seed.
    pub muted: bool,
}

macro_rules! steps {
    ($($file:ident::$name:ident),* $(,)?) => {
        pub(crate) mod public {
            $(pub use crate::steps::$file::$name;)*
            pub use crate::steps::island::{Falloff, Outline};
            pub use crate::steps::erode::Area;
            pub use crate::steps::file_options::{Crop, HeightUnit, SampleFormat};
            pub use crate::steps::noise::{Basis, CellMeasure};
            pub use crate::steps::{Action, Step};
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

            /// The step's description, and the value of each parameter.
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
                let muted = Typed::from_value(values.pop()?)?;
                let mask = Typed::from_value(values.pop()?)?;
                let own = Value::Record(description, values);
                let action = match description {
                    $(_ if *description == $file::$name::DESCRIPTION => Action::$name(Typed::from_value(own)?),)*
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
    dunes::Dunes,
    plates::Plates,
    heightmap::Heightmap, shapes::Circle,
    shapes::Rectangle,
    shapes::Polygon,
    shapes::Line,
    combine::Use, slope::Slope, power::Power, remap::Remap, ramp::Ramp, curve::Curve,
    terrace::Terrace, strata::Strata, clamp::Clamp, constant::Flatten,
    blur::Blur,
    combine::Mix,
    combine::Multiply, combine::Min, combine::Max,
    island::Island, islands::Islands, warp::Warp, pixelate::Pixelate,
    climate::Climate,
    gullies::Gullies, erode::Erode,
    weather::Weather,
    like::Like,
    lake::LakeStep,
    river::RiverStep,
    road::Road,
}

impl IntoParam<Step> for Step {
    fn into_param(self) -> Self {
        self
    }
}
