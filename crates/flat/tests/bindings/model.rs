//! The flat layer's descriptions, with their types parsed.

use heck::{ToSnakeCase, ToUpperCamelCase};
use landform_flat::SECTIONS;
use landform_flat::description::{self, Choice, Field, Record};
use std::ops::Deref;

pub const NOTICE: &str =
    "Generated from crates/flat by its tests. Change that crate, not this file.";

/// The classes whose objects are handles to something in the library.
pub const CLASSES: [&str; 8] =
    ["World", "Region", "Edits", "Chunker", "Streamer", "PathSearch", "Jobs", "Job"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    C,
    CSharp,
    Js,
    Python,
}

impl Binding {
    pub const ALL: [Self; 4] = [Self::C, Self::CSharp, Self::Js, Self::Python];
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Unit,
    Bool,
    /// A number, by its name in the flat layer.
    Number(&'static str),
    /// A `Point`, a `Vector` or an `Area`.
    Geometry(&'static str),
    Extent,
    /// A least and a greatest value.
    Range,
    Text,
    Path,
    Proceed,
    Handle(&'static str),
    Choice(&'static str),
    Record(&'static str),
    Options(&'static str),
    Optional(Box<Type>),
    List(Box<Type>),
}

impl Type {
    pub fn parse(written: &str) -> Self {
        let text = written.replace([' ', '&'], "");
        let inner =
            |start, end| Some(Box::new(Self::parse(text.strip_prefix(start)?.strip_suffix(end)?)));
        let among = |names: &[&'static str]| names.iter().copied().find(|name| *name == text);
        let plain = match text.as_str() {
            "()" => Some(Self::Unit),
            "bool" => Some(Self::Bool),
            "Extent" => Some(Self::Extent),
            "[f32;2]" => Some(Self::Range),
            "str" | "String" => Some(Self::Text),
            "Path" => Some(Self::Path),
            "Proceed" => Some(Self::Proceed),
            _ => None,
        };
        let record = || {
            let record = records().find(|record| record.name == text)?;
            let kind =
                if record.fields[0].default.is_empty() { Self::Record } else { Self::Options };
            Some(kind(record.name))
        };
        plain
            .or_else(|| {
                among(&["f32", "f64", "u8", "u32", "u64", "usize", "Index"]).map(Self::Number)
            })
            .or_else(|| among(&["Point", "Vector", "Area"]).map(Self::Geometry))
            .or_else(|| among(&CLASSES).map(Self::Handle))
            .or_else(|| choices().find(|own| own.name == text).map(|own| Self::Choice(own.name)))
            .or_else(record)
            .or_else(|| inner("Option<", ">").map(Self::Optional))
            .or_else(|| inner("Vec<", ">").or_else(|| inner("[", "]")).map(Self::List))
            .unwrap_or_else(|| panic!("no binding knows `{written}`; wrap the call by hand"))
    }

    pub fn of(field: &Field) -> Self {
        Self::parse(field.kind)
    }

    /// The type without any `Option`.
    pub fn required(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// Whether C gets it through pointers.
    pub fn is_indirect(&self) -> bool {
        matches!(self.required(), Self::Text | Self::List(_))
    }

    fn mentions(&self, wanted: &str) -> bool {
        match self {
            Self::Optional(inner) | Self::List(inner) => inner.mentions(wanted),
            Self::Choice(name) => *name == wanted,
            Self::Record(name) | Self::Options(name) => {
                *name == wanted || fields(name).iter().any(|field| Self::of(field).mentions(wanted))
            }
            _ => false,
        }
    }
}

pub fn choices() -> impl Iterator<Item = &'static Choice> {
    SECTIONS.iter().flat_map(|section| section.choices)
}

pub fn records() -> impl Iterator<Item = &'static Record> {
    SECTIONS.iter().flat_map(|section| section.records)
}

pub fn fields(record: &str) -> &'static [Field] {
    records().find(|own| own.name == record).unwrap().fields
}

/// The records that a binding's generated calls take or give.
pub fn records_for(binding: Binding) -> impl Iterator<Item = &'static Record> {
    let types = |call: Call| call.parameters.iter().map(Type::of).chain([call.result()]);
    let used: Vec<_> = calls_for(binding).flat_map(types).collect();
    records().filter(move |record| used.iter().any(|kind| kind.mentions(record.name)))
}

/// Whether some call takes this record.
pub fn is_taken(record: &str) -> bool {
    calls().flat_map(|call| call.parameters).any(|parameter| parameter.kind == record)
}

/// The path of a record or an enumeration in Rust.
pub fn rust_path(name: &str) -> String {
    let section = SECTIONS.iter().find(|section| {
        let names = section.records.iter().map(|record| record.name);
        names.chain(section.choices.iter().map(|choice| choice.name)).any(|own| own == name)
    });
    format!("{}::{name}", section.unwrap().module)
}

#[derive(Clone, Copy)]
pub struct Call {
    module: &'static str,
    description: &'static description::Call,
}

impl Deref for Call {
    type Target = &'static description::Call;

    fn deref(&self) -> &Self::Target {
        &self.description
    }
}

pub fn calls() -> impl Iterator<Item = Call> {
    SECTIONS.iter().flat_map(|section| {
        section.calls.iter().map(|description| Call { module: section.module, description })
    })
}

/// The calls whose code is generated for a binding.
pub fn calls_for(binding: Binding) -> impl Iterator<Item = Call> {
    calls().filter(move |call| {
        call.own_name(binding).is_none()
            && !(binding == Binding::Js && call.tag("not_js").is_some())
    })
}

impl Call {
    pub fn tag(self, wanted: &str) -> Option<&'static str> {
        self.tags.iter().find(|(tag, _)| *tag == wanted).map(|(_, value)| *value)
    }

    pub fn is_getter(self) -> bool {
        self.tag("getter").is_some()
    }

    pub fn is_constructor(self) -> bool {
        self.name == "new" || self.name.starts_with("new_")
    }

    pub fn is_method(self) -> bool {
        self.parameters
            .first()
            .is_some_and(|first| first.kind.replace('&', "").trim() == self.class)
    }

    pub fn result(self) -> Type {
        Type::parse(self.description.result)
    }

    pub fn rust_path(self) -> String {
        format!("{}::{}", self.module, self.name)
    }

    /// The parameters that a caller passes, which leaves out the object of a method.
    pub fn passed(self) -> impl Iterator<Item = &'static Field> {
        let rest = self.description.parameters.iter().skip(usize::from(self.is_method()));
        rest.filter(|parameter| parameter.kind != "Proceed")
    }

    pub fn c_name(self) -> String {
        let name =
            if self.is_constructor() { "new" } else { self.tag("c_name").unwrap_or(self.name) };
        let is_query =
            self.class == "World" && !self.is_getter() && self.description.result != "World";
        match is_query {
            true => format!("landform_{name}"),
            false => format!("landform_{}_{name}", self.class.to_snake_case()),
        }
    }

    pub fn csharp_name(self) -> String {
        match self.is_constructor() {
            true => self.class.into(),
            false => self.tag("c_name").unwrap_or(self.name).to_upper_camel_case(),
        }
    }

    /// The name that a binding's own code must have, if it wraps the call by hand.
    pub fn own_name(self, binding: Binding) -> Option<String> {
        let given = self.tag(match binding {
            Binding::C => "own_c",
            Binding::CSharp => "own_csharp",
            Binding::Js => "own_js",
            Binding::Python => "own_python",
        })?;
        Some(match binding {
            _ if !given.is_empty() => given.into(),
            Binding::C => self.c_name(),
            Binding::CSharp => self.csharp_name(),
            Binding::Js | Binding::Python => self.name.into(),
        })
    }
}

/// Some lines of documentation, each after a prefix.
pub fn comment(prefix: &str, lines: &[&str]) -> String {
    lines.iter().map(|line| format!("{prefix}{line}\n")).collect()
}

pub fn joined(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
