//! What is shown, and how well.

use crate::{Error, Result};
use landform::recipe::{Action, Step};
use landform::schema::Value;
use landform::{Channel, Recipe, World};

/// How the picture is made.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// What colours the ground.
    pub view: View,
    /// The time of day, from 0 to 24.
    pub hour: f64,
    /// How much of the sky is covered, from 0 to 1.
    pub clouds: f64,
    /// `None` picks one that suits the renderer.
    pub quality: Option<Quality>,
    /// `None` picks the GPU, unless it is a software renderer, which the CPU's own code outruns.
    pub source: Option<Source>,
}

impl Settings {
    /// A fair afternoon, or for a texture its plain colours.
    pub fn new(world: &World) -> Self {
        let view = if world.recipe().map.flat { View::Color } else { View::Shaded };
        Self { view, hour: 16.0, clouds: 0.35, quality: None, source: None }
    }
}

/// Which processor evaluates the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The recipe's shaders.
    Gpu,
    /// The library, with the very bits that a game gets.
    Cpu,
}

/// How much work a frame takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// For a software renderer.
    Low,
    /// For a laptop.
    Medium,
    /// For a graphics card.
    High,
}

/// The renderer's parameters for one [`Quality`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Detail {
    /// The most pixels that a texel should span.
    pub texel: f64,
    /// A tile is never split further away than this many of its widths, whatever `texel` asks.
    pub max_widths: f64,
    /// The cells along a side of a tile's mesh.
    pub mesh: usize,
    /// The texels along a side of a light map.
    pub light: usize,
    /// Trees have their fine model, and stand in full number, within these many spacings.
    pub fine_trees: f64,
    pub all_trees: f64,
    /// Grass has its full density within this many metres.
    pub grass: f64,
    pub samples: u32,
    /// Whether to draw materials, grass, foliage and reflections.
    pub rich: bool,
}

impl Quality {
    pub(crate) fn detail(self) -> Detail {
        match self {
            Self::Low => Detail {
                texel: 3.0,
                max_widths: 2.0,
                mesh: 16,
                light: 256,
                fine_trees: 7.0,
                all_trees: 28.0,
                grass: 0.0,
                samples: 0,
                rich: false,
            },
            Self::Medium => Detail {
                texel: 2.0,
                max_widths: 3.2,
                mesh: 32,
                light: 512,
                fine_trees: 9.0,
                all_trees: 110.0,
                grass: 4.0,
                samples: 4,
                rich: true,
            },
            Self::High => Detail {
                texel: 1.4,
                max_widths: 4.6,
                mesh: 64,
                light: 1024,
                fine_trees: 16.0,
                all_trees: 260.0,
                grass: 8.0,
                samples: 4,
                rich: true,
            },
        }
    }
}

/// What colours the ground.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum View {
    /// Sun, sky, water and trees.
    Shaded,
    /// The colours alone, with no light.
    Color,
    /// The height, from dark to light.
    Height,
    /// The slope.
    Slope,
    /// The heaviest band.
    Bands,
    /// Lines of equal height.
    Contours,
    /// How much water flows.
    Discharge,
    /// The triangles.
    Wireframe,
    /// The field of this name.
    Field(String),
    /// The value after one step of a field, or with `None` of the height, counted from 0.
    Step(Option<String>, usize),
}

/// The colours that a map of the climate is usually drawn in.
#[derive(Clone, Copy)]
pub(crate) enum Palette {
    /// From blue to red.
    Warmth,
    /// From brown to blue.
    Rain,
}

impl Palette {
    pub const FIELDS: [(&str, Self); 4] = [
        ("temperature", Self::Warmth),
        ("summer", Self::Warmth),
        ("precipitation", Self::Rain),
        ("moisture", Self::Rain),
    ];
}

impl View {
    /// The views that every world has, with their names.
    pub const PLAIN: [(&str, Self); 8] = [
        ("shaded", Self::Shaded),
        ("color", Self::Color),
        ("height", Self::Height),
        ("slope", Self::Slope),
        ("bands", Self::Bands),
        ("contours", Self::Contours),
        ("discharge", Self::Discharge),
        ("wireframe", Self::Wireframe),
    ];

    /// The view of a name: a plain one, a field, or `STACK:N` for the value after step N, from 1.
    ///
    /// # Errors
    /// If the world has no such view.
    pub fn named(world: &World, name: &str) -> Result<Self> {
        let recipe = world.recipe();
        let plain = name.to_lowercase().replace("colour", "color");
        let step = || {
            let (stack, number) = name.rsplit_once(':')?;
            let stack = (stack != "height").then(|| stack.to_owned());
            Some(Self::Step(stack, number.parse::<usize>().ok()?.checked_sub(1)?))
                .filter(|view| view.exists(world))
        };
        Self::refusal(world, name).map_or(Ok(()), Err)?;
        let own = recipe.fields.contains_key(name).then(|| Self::Field(name.into()));
        own.or_else(|| Self::PLAIN.into_iter().find(|(known, _)| *known == plain).map(|(_, view)| view))
            .or_else(|| Some(Self::Field(name.into())).filter(|view| view.exists(world)))
            .or_else(step)
            .ok_or_else(|| {
                let names = Self::PLAIN.map(|(name, _)| name).join(", ");
                Error::Argument(format!("there is no view {name:?}; choose from {names}, a field's name, or a step as in height:2"))
            })
    }

    /// Why an existing field cannot be shown. Only `shore` can fail, since it needs tiles of its
    /// own.
    pub(crate) fn refusal(world: &World, field: &str) -> Option<landform::Error> {
        (field == "shore").then(|| world.shader("view", &[Channel::Field(field.into())]).err())?
    }

    pub(crate) fn exists(&self, world: &World) -> bool {
        match self {
            Self::Field(name) => {
                world.fields().any(|field| field == name) && Self::refusal(world, name).is_none()
            }
            Self::Step(stack, index) => {
                steps(world.recipe(), stack).is_some_and(|steps| *index < steps.len())
            }
            _ => true,
        }
    }

    /// The colours of a view of the climate.
    pub(crate) fn palette(&self) -> Option<Palette> {
        let Self::Field(name) = self else { return None };
        Palette::FIELDS.into_iter().find(|(field, _)| field == name).map(|(_, palette)| palette)
    }

    pub(crate) fn label(&self) -> String {
        match self {
            Self::Field(name) => name.clone(),
            Self::Step(stack, index) => {
                format!("{}, step {}", stack.as_deref().unwrap_or("height"), index + 1)
            }
            _ => Self::PLAIN
                .iter()
                .find(|(_, view)| view == self)
                .map_or("", |(name, _)| name)
                .to_owned(),
        }
    }

    /// The channel that this view shows, and a world that has it.
    pub(crate) fn channel(&self, world: &World) -> (World, Channel) {
        let channel = match self {
            _ if !self.exists(world) => Channel::Height,
            Self::Slope => Channel::Slope,
            Self::Bands => Channel::Band,
            Self::Discharge => Channel::Field("discharge".into()),
            Self::Field(name) => Channel::Field(name.clone()),
            Self::Step(stack, index) => {
                return up_to_step(world, stack, *index)
                    .unwrap_or((world.clone(), Channel::Height));
            }
            _ => Channel::Height,
        };
        (world.clone(), channel)
    }
}

fn steps<'a>(recipe: &'a Recipe, stack: &Option<String>) -> Option<&'a Vec<Step>> {
    stack.as_ref().map_or(Some(&recipe.height), |name| recipe.fields.get(name))
}

/// Copies the first steps of a stack to a field of their own, with their patterns pinned.
fn up_to_step(world: &World, stack: &Option<String>, index: usize) -> Option<(World, Channel)> {
    const NAME: &str = "(the step that is shown)";
    let mut steps = steps(world.recipe(), stack)?[..=index].to_vec();
    let is_of_height = |step: &Step| {
        use Action::{Climate, Erode, LakeStep, Like, RiverStep, Road, Weather};
        matches!(
            step.action,
            Climate(_) | Erode(_) | LakeStep(_) | Like(_) | RiverStep(_) | Road(_) | Weather(_)
        )
    };
    if stack.is_none() && steps.iter().any(is_of_height) {
        // No field can hold water or roads, so the height itself is cut short.
        let mut recipe = world.recipe().clone();
        recipe.height = steps;
        return Some((world.loader().recipe(&recipe).ok()?, Channel::Height));
    }
    let mut alone = Recipe::new(std::mem::take(&mut steps)).to_value();
    if let Value::Record(_, params) = &mut alone {
        crate::values::pin_seeds(&mut params[0], &world.recipe().step_seeds(stack.as_deref()));
    }
    let recipe = world.recipe().clone().field(NAME, Recipe::from_value(alone)?.height);
    Some((world.loader().recipe(&recipe).ok()?, Channel::Field(NAME.into())))
}
