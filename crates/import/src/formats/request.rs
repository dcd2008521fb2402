//! What a step asks of its file.

/// How a file stores its samples, where it does not say so itself. `landform`'s type of this name
/// describes each variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleFormat {
    U8,
    U16,
    U16BigEndian,
    F32,
    TerrainRgb,
    Terrarium,
}

/// The unit of a file's heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeightUnit {
    Metres,
    Feet,
    SurveyFeet,
}

impl HeightUnit {
    /// The length of the unit in metres.
    pub(super) fn metres(self) -> f64 {
        match self {
            Self::Metres => 1.0,
            Self::Feet => 0.3048,
            Self::SurveyFeet => 1200.0 / 3937.0,
        }
    }
}

/// A piece of a map, in the file's own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Crop {
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
}

/// How a file is used, which follows from its step's place in the recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The file belongs to a field, or adds to another map, so its values can be anything.
    Layer,
    /// The file is the ground of a world with no sea.
    Inland,
    /// The file is the ground of a world with a sea.
    Coast,
    /// The file is the example of a `Like`, which must know its voids.
    Example,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Layer, Self::Inland, Self::Coast, Self::Example];
}

/// What a step's `range` says of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The step has no `range`.
    Unstated,
    /// The `range` spans at most 1.
    Mask,
    /// The `range` spans more than 1.
    Heights,
    /// There is no step: a program looks at the samples, so a picture's alpha leaves them alone.
    Samples,
}

/// All the settings of a step that decide which samples it gets from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub role: Role,
    /// Whether a GeoTIFF's cells are square if their sides differ only by rounding.
    pub rounds_cells: bool,
    pub purpose: Purpose,
    pub has_spacing: bool,
    pub width: Option<u32>,
    pub format: Option<SampleFormat>,
    pub channel: Option<String>,
    pub unit: Option<HeightUnit>,
    pub crop: Option<Crop>,
    pub missing: Option<f64>,
}

impl Request {
    /// The request of a caller with no step. It refuses no file for the shape of its cells.
    pub fn plain(purpose: Purpose) -> Self {
        Self {
            role: Role::Layer,
            rounds_cells: false,
            purpose,
            has_spacing: true,
            width: None,
            format: None,
            channel: None,
            unit: None,
            crop: None,
            missing: None,
        }
    }

    /// Whether the request needs the file itself, and cannot be met from samples that are already
    /// decoded.
    pub fn needs_a_file(&self) -> bool {
        self.format.is_some()
            || self.channel.is_some()
            || self.unit.is_some()
            || self.crop.is_some()
            || self.missing.is_some()
    }

    pub(super) fn has_range(&self) -> bool {
        matches!(self.purpose, Purpose::Mask | Purpose::Heights)
    }

    /// Whether the request takes a file's bytes as headerless samples, whatever they are.
    pub fn is_bare(&self) -> bool {
        self.format.is_some() && !self.is_packed()
    }

    /// Whether heights are packed into red, green and blue.
    pub(super) fn is_packed(&self) -> bool {
        matches!(self.format, Some(SampleFormat::TerrainRgb | SampleFormat::Terrarium))
    }
}
