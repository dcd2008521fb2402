//! The C library's Rust, from which cbindgen writes the header.

use crate::model::*;
use heck::{ToShoutySnakeCase, ToSnakeCase};
use landform_flat::description::{Choice, Field, Record};

const HEAD: &str = "
#![allow(clippy::too_many_arguments, clippy::useless_conversion)]

use crate::boundary::*;
use crate::handles::*;
use crate::values::*;
use std::ffi::c_char;
use std::mem::MaybeUninit;
";

pub fn source() -> String {
    let mut text = format!("//! {NOTICE}\n{HEAD}");
    text.extend(choices().map(choice));
    text.extend(records_for(Binding::C).map(|own| match Type::parse(own.name) {
        Type::Options(_) => options(own),
        _ => record(own),
    }));
    text.extend(calls_for(Binding::C).map(function));
    text
}

fn name(kind: &Type) -> String {
    match kind {
        Type::Bool => "bool".into(),
        Type::Number("Index") => "u32".into(),
        Type::Number(name) => (*name).into(),
        Type::Geometry(name) | Type::Choice(name) | Type::Record(name) => format!("Landform{name}"),
        Type::Handle(name) => format!("Box<Landform{name}>"),
        other => panic!("C cannot hold {other:?}"),
    }
}

fn choice(choice: &Choice) -> String {
    let own = format!("Landform{}", choice.name);
    let mut text = format!("\n{}pub type {own} = u32;\n", comment("///", choice.doc));
    for (number, (variant, doc)) in choice.variants.iter().enumerate() {
        let constant = format!("{own}{variant}").to_shouty_snake_case();
        text += &format!("///{doc}\npub const {constant}: {own} = {number};\n");
    }
    text
}

/// The members that stand for a field.
fn members(field: &Field) -> String {
    let own = field.name;
    let member =
        |doc: &str, own: &str, kind: &str| format!("    ///{doc}\n    pub {own}: {kind},\n");
    match Type::of(field) {
        Type::Optional(inner) if *inner == Type::Text => {
            member(&format!("{} It can be null.", field.doc), own, "*const c_char")
        }
        Type::Optional(inner) => {
            member(field.doc, own, &name(&inner))
                + &member(&format!(" Whether `{own}` counts."), &format!("has_{own}"), "bool")
        }
        Type::List(item) => {
            member(field.doc, own, &format!("*const {}", name(&item)))
                + &member(&format!(" The length of `{own}`."), &format!("{own}_count"), "usize")
        }
        kind => member(field.doc, own, &name(&kind)),
    }
}

/// The members of a field, as they are set from `value`.
fn given(field: &Field) -> String {
    let own = field.name;
    let members = match Type::of(field) {
        Type::Optional(inner) if *inner == Type::Text => format!("{own}: memory.text(value.{own})"),
        Type::Optional(_) => {
            format!("has_{own}: value.{own}.is_some(), {own}: value.{own}.unwrap_or_default()")
        }
        Type::List(_) => format!("{own}_count: value.{own}.len(), {own}: memory.list(value.{own})"),
        Type::Choice(_) => format!("{own}: value.{own} as u32"),
        _ => format!("{own}: value.{own}.into()"),
    };
    format!("            {members},\n")
}

pub fn has_memory(record: &str) -> bool {
    fields(record).iter().any(|field| Type::of(field).is_indirect())
}

fn record(record: &Record) -> String {
    let (own, path) = (format!("Landform{}", record.name), rust_path(record.name));
    let mut declared: String = record.fields.iter().map(members).collect();
    let mut set: String = record.fields.iter().map(given).collect();
    let mut start = "";
    if has_memory(record.name) {
        declared += "    /// What the pointers point into. Give it to landform_memory_free.\n";
        declared += "    pub memory: Box<LandformMemory>,\n";
        start = "        let mut memory = Box::<LandformMemory>::default();\n";
        set += "            memory,\n";
    }
    let mut text = format!(
        "\n{}#[repr(C)]\npub struct {own} {{\n{declared}}}\n
impl From<{path}> for {own} {{
    fn from(value: {path}) -> Self {{\n{start}        Self {{\n{set}        }}\n    }}\n}}\n",
        comment("///", record.doc)
    );
    if is_taken(record.name) {
        let set = joined(record.fields.iter().map(|field| format!("{0}: value.{0}", field.name)));
        text += &format!(
            "\nimpl From<{own}> for {path} {{\n    fn from(value: {own}) -> Self {{\n        Self {{ {set} }}\n    }}\n}}\n"
        );
    }
    text
}

fn options(record: &Record) -> String {
    let (own, path) = (format!("Landform{}", record.name), rust_path(record.name));
    let declared: String = record.fields.iter().map(members).collect();
    let default = |field: &Field| match Type::of(field) {
        Type::Optional(inner) if *inner == Type::Text => {
            format!("        {}: std::ptr::null(),\n", field.name)
        }
        _ => given(field)[4..].into(),
    };
    let read = |field: &Field| {
        let own = field.name;
        let value = match Type::of(field) {
            Type::Optional(inner) if *inner == Type::Text => {
                format!("unsafe {{ optional_text(self.{own}, \"{own}\") }}?.map(Into::into)")
            }
            Type::Optional(_) => format!("self.has_{own}.then_some(self.{own})"),
            _ => format!("self.{own}"),
        };
        format!("            {own}: {value},\n")
    };
    let (defaults, values): (String, String) =
        record.fields.iter().map(|field| (default(field), read(field))).unzip();
    let function = own.to_snake_case();
    format!(
        "\n{}/// Start from {function}, or pass null for those defaults.\n#[repr(C)]\npub struct {own} {{\n{declared}}}\n
/// The defaults.
#[unsafe(no_mangle)]
pub extern \"C\" fn {function}() -> {own} {{
    let value = {path}::default();
    {own} {{\n{defaults}    }}\n}}\n
impl {own} {{
    /// Each pointer must be null or text.
    unsafe fn read(&self) -> Outcome<{path}> {{
        Ok({path} {{\n{values}        }})\n    }}\n}}\n",
        comment("///", record.doc)
    )
}

/// How C declares a parameter, and the argument that the flat call gets for it.
fn parameter(field: &Field) -> (Vec<String>, String) {
    let own = field.name;
    let one = |kind: &str| vec![format!("{own}: {kind}")];
    match Type::of(field) {
        Type::Proceed => (vec![], "landform_flat::ALWAYS".into()),
        Type::Handle(class) => {
            (one(&format!("Option<&Landform{class}>")), format!("&some({own}, \"{own}\")?.0"))
        }
        Type::Text => (one("*const c_char"), format!("unsafe {{ text({own}, \"{own}\") }}?")),
        Type::Path => {
            (one("*const c_char"), format!("unsafe {{ text({own}, \"{own}\") }}?.as_ref()"))
        }
        Type::Optional(inner) if *inner == Type::Text => {
            (one("*const c_char"), format!("unsafe {{ optional_text({own}, \"{own}\") }}?"))
        }
        Type::Extent => (vec!["width: f64".into(), "depth: f64".into()], "[width, depth]".into()),
        Type::List(item) => (
            vec![format!("{own}: *const {}", name(&item)), format!("{own}_count: usize")],
            format!(
                "&converted(unsafe {{ items({own}, {own}_count, \"{own}\") }}?.iter().copied())"
            ),
        ),
        Type::Choice(choice) => (
            one(&format!("Landform{choice}")),
            format!("{}::from_number({own})?", rust_path(choice)),
        ),
        Type::Options(record) => (
            one(&format!("Option<&Landform{record}>")),
            format!(
                "{own}.map(|given| unsafe {{ given.read() }}).transpose()?.unwrap_or_default()"
            ),
        ),
        kind @ (Type::Bool | Type::Number(_)) => (one(&name(&kind)), own.into()),
        kind => (one(&name(&kind)), format!("{own}.into()")),
    }
}

fn function(call: Call) -> String {
    let (declared, arguments): (Vec<_>, Vec<_>) = call.parameters.iter().map(parameter).unzip();
    let mut declared = declared.concat();
    let made = format!("{}({})", call.rust_path(), joined(arguments));
    let out = |own: &str, kind: &str| format!("{own}: Option<&mut MaybeUninit<{kind}>>");
    let listed = |item: &str| {
        [format!("buffer: *mut {item}"), "capacity: usize".into(), out("count", "usize")]
    };
    let result = call.result();
    let is_optional = &result != result.required();
    let (note, body) = match (result.required(), is_optional) {
        (Type::Unit, _) => ("", format!("guard(|| Ok({made}?))")),
        (kind @ (Type::Text | Type::List(_)), _)
            if *kind == Type::Text || *kind == Type::List(Type::Text.into()) =>
        {
            declared.extend(listed("c_char"));
            let note = "/// It lists the characters, with a NUL after each text.\n";
            (
                note,
                format!(
                    "let make = || Ok(terminated({made}?));\n    unsafe {{ list(buffer.cast::<u8>(), capacity, count, make) }}"
                ),
            )
        }
        (Type::List(item), _) => {
            declared.extend(listed(&name(item)));
            let (note, or_none) = match is_optional {
                true => ("/// If there is none, the list is empty.\n", ".unwrap_or_default()"),
                false => ("", ""),
            };
            (
                note,
                format!(
                    "let make = || Ok(converted({made}?{or_none}));\n    unsafe {{ list(buffer, capacity, count, make) }}"
                ),
            )
        }
        (kind @ Type::Handle(class), true) => {
            declared.push(out("out", &format!("Option<{}>", name(kind))));
            (
                "/// If there is none, it gives null.\n",
                format!("give(out, || Ok({made}?.map(Landform{class}).map(Box::new)))"),
            )
        }
        (kind @ Type::Handle(class), false) => {
            declared.push(out("out", &name(kind)));
            ("", format!("give(out, || Ok(Box::new(Landform{class}({made}?))))"))
        }
        (kind, true) => {
            declared.extend([out("out", &name(kind)), out("found", "bool")]);
            (
                "/// `found` says whether `out` was written.\n",
                format!("give_any(out, found, || Ok({made}?.map(Into::into)))"),
            )
        }
        (kind, false) => {
            declared.push(out("out", &name(kind)));
            ("", format!("give(out, || Ok({made}?.into()))"))
        }
    };
    let (safety, reason) = match body.contains("unsafe") {
        true => ("unsafe ", "    // SAFETY: the header states what each pointer must be.\n"),
        false => ("", ""),
    };
    format!(
        "\n{}{note}#[unsafe(no_mangle)]\npub {safety}extern \"C\" fn {}(\n{}) -> LandformStatus {{\n{reason}    {body}\n}}\n",
        comment("///", call.doc),
        call.c_name(),
        declared.iter().map(|parameter| format!("    {parameter},\n")).collect::<String>(),
    )
}
