//! Declares records and calls together with their descriptions.

/// The declarations of one module.
#[derive(Debug)]
pub struct Section {
    /// The module's path.
    pub module: &'static str,
    /// Its enumerations.
    pub choices: &'static [Choice],
    /// Its records, which are those of options if their fields have defaults.
    pub records: &'static [Record],
    /// Its calls.
    pub calls: &'static [Call],
}

/// An enumeration, whose variants are numbers in C and C#, and words in JavaScript and Python.
#[derive(Debug)]
pub struct Choice {
    /// Its name in Rust.
    pub name: &'static str,
    /// The lines of its documentation.
    pub doc: &'static [&'static str],
    /// The name and the documentation of each variant, in the order of their numbers.
    pub variants: &'static [(&'static str, &'static str)],
}

/// A struct of plain values and lists.
#[derive(Debug)]
pub struct Record {
    /// Its name in Rust.
    pub name: &'static str,
    /// The lines of its documentation.
    pub doc: &'static [&'static str],
    /// Its fields, in the order of their layout in C.
    pub fields: &'static [Field],
}

/// A field of a record, or a parameter of a call.
#[derive(Debug)]
pub struct Field {
    /// Its name in Rust.
    pub name: &'static str,
    /// Its documentation. A parameter has none.
    pub doc: &'static str,
    /// Its type, as it is written in Rust.
    pub kind: &'static str,
    /// Its default, as it is written in Rust, or else empty.
    pub default: &'static str,
}

/// A function, which is a method if its first parameter is of its class.
#[derive(Debug)]
pub struct Call {
    /// The class that has it in the languages with classes.
    pub class: &'static str,
    /// Its name in Rust.
    pub name: &'static str,
    /// The lines of its documentation.
    pub doc: &'static [&'static str],
    /// How it differs from the usual, each with any value:
    ///
    /// - `getter`: it is a property.
    /// - `not_js`: JavaScript cannot have it.
    /// - `c_name = "name"`: C and C# know it by another name.
    /// - `own_c`, `own_csharp`, `own_js` and `own_python`: that binding wraps it by hand, under the
    ///   name that is given, or else under the usual one.
    pub tags: &'static [(&'static str, &'static str)],
    /// Its parameters.
    pub parameters: &'static [Field],
    /// The type of its result, as it is written in Rust.
    pub result: &'static str,
}

/// Declares a module's enumerations, records, options and calls, and describes them as `SECTION`.
macro_rules! section {
    (
        $($(#[doc = $choice_doc:literal])+ enum $choice:ident {
            $(#[doc = $variant_doc:literal] $variant:ident = $word:literal,)+
        })*
        $(records {
            $($(#[doc = $record_doc:literal])+ struct $record:ident {
                $(#[doc = $field_doc:literal] $field:ident: $field_type:ty,)+
            })+
        })?
        $(options {
            $($(#[doc = $options_doc:literal])+ struct $options:ident {
                $(#[doc = $option_doc:literal] $option:ident: $option_type:ty = $option_default:expr,)+
            })+
        })?
        $(impl $class:ident {
            $(
                $(#[doc = $doc:literal])+
                $([$($tag:ident $(= $value:literal)?),+])?
                fn $name:ident($($parameter:ident: $type:ty $(= $default:expr)?),*) -> $result:ty $body:block
            )+
        })+
    ) => {
        $(
            $(#[doc = $choice_doc])+
            #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
            pub enum $choice {
                $(#[doc = $variant_doc] #[serde(rename = $word)] $variant,)+
            }

            impl $choice {
                const ALL: &[(Self, &str)] = &[$((Self::$variant, $word)),+];

                /// The variant's word.
                pub fn word(self) -> &'static str {
                    Self::ALL[self as usize].1
                }

                /// The variant with this word.
                pub fn from_word(word: &str) -> landform::Result<Self> {
                    let found = Self::ALL.iter().find(|(_, own)| *own == word);
                    found.map(|(variant, _)| *variant).ok_or_else(|| {
                        landform::Error::Argument(format!("{word:?} is none of {:?}", [$($word),+]))
                    })
                }

                /// The variant with this number.
                pub fn from_number(number: u32) -> landform::Result<Self> {
                    Self::ALL.get(number as usize).map(|(variant, _)| *variant).ok_or_else(|| {
                        landform::Error::Argument(format!("{number} is no {}", stringify!($choice)))
                    })
                }
            }
        )*
        $($(
            $(#[doc = $record_doc])+
            #[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
            #[serde(rename_all = "camelCase")]
            pub struct $record {
                $(#[doc = $field_doc] pub $field: $field_type,)+
            }
        )+)?
        $($(
            $(#[doc = $options_doc])+
            #[derive(Clone, Debug, PartialEq, serde::Deserialize)]
            #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
            pub struct $options {
                $(#[doc = $option_doc] pub $option: $option_type,)+
            }

            impl Default for $options {
                fn default() -> Self {
                    Self { $($option: $option_default,)+ }
                }
            }
        )+)?
        $($(
            $(#[doc = $doc])+
            #[allow(clippy::too_many_arguments, reason = "they are those of the bindings")]
            pub fn $name($($parameter: $type),*) -> landform::Result<$result> $body
        )+)+

        /// The description of this module.
        pub const SECTION: $crate::description::Section = {
            use $crate::description::*;
            Section {
                module: module_path!(),
                choices: &[$(Choice {
                    name: stringify!($choice),
                    doc: &[$($choice_doc),+],
                    variants: &[$((stringify!($variant), $variant_doc)),+],
                }),*],
                records: &[
                    $($(Record {
                        name: stringify!($record),
                        doc: &[$($record_doc),+],
                        fields: &[$(field!($field, $field_doc, $field_type)),+],
                    },)+)?
                    $($(Record {
                        name: stringify!($options),
                        doc: &[$($options_doc),+],
                        fields: &[$(field!($option, $option_doc, $option_type, $option_default)),+],
                    },)+)?
                ],
                calls: &[$($(Call {
                    class: stringify!($class),
                    name: stringify!($name),
                    doc: &[$($doc),+],
                    tags: &[$($((stringify!($tag), concat!($($value)?))),+)?],
                    parameters: &[$(field!($parameter, "", $type $(, $default)?)),*],
                    result: stringify!($result),
                },)+)+],
            }
        };
    };
}

macro_rules! field {
    ($name:ident, $doc:literal, $type:ty $(, $default:expr)?) => {
        Field {
            name: stringify!($name),
            doc: $doc,
            kind: stringify!($type),
            default: stringify!($($default)?),
        }
    };
}
