//! JavaScript's methods, from which wasm-bindgen writes the classes, and the types of its plain objects.

use crate::model::*;
use heck::ToLowerCamelCase;
use landform_flat::description::{Field, Record};

const HEAD: &str = "
use crate::convert::{Result, plain, read, read_exactly};
use crate::handles::*;
use js_sys::Object;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!(\"generated.d.ts\");
";

pub fn source() -> String {
    let mut text = format!("//! {NOTICE}\n{HEAD}");
    for class in CLASSES {
        let methods: String =
            calls_for(Binding::Js).filter(|call| call.class == class).map(method).collect();
        text += &format!("\n#[wasm_bindgen]\nimpl {class} {{{methods}}}\n");
    }
    text
}

pub fn types() -> String {
    let mut text = format!("// {NOTICE}\n");
    for choice in choices() {
        let words: Vec<_> =
            choice.variants.iter().map(|(own, _)| format!("{:?}", own.to_lowercase())).collect();
        text += &format!(
            "\n/**{} */\nexport type {} = {};\n",
            choice.doc.concat(),
            choice.name,
            words.join(" | ")
        );
    }
    text.extend(records_for(Binding::Js).map(interface));
    text
}

fn name(kind: &Type) -> String {
    match kind {
        Type::Bool => "boolean".into(),
        Type::Number("u64") => "bigint".into(),
        Type::Number(_) => "number".into(),
        Type::Extent => "Point".into(),
        Type::Range => "[number, number]".into(),
        Type::Text => "string".into(),
        Type::Geometry(name) | Type::Choice(name) | Type::Record(name) | Type::Options(name) => {
            (*name).into()
        }
        Type::Optional(inner) => name(inner) + " | undefined",
        Type::List(item) => name(item) + "[]",
        other => panic!("JavaScript cannot hold {other:?}"),
    }
}

fn interface(record: &Record) -> String {
    let member = |field: &Field| {
        let (own, kind) = (field.name.to_lower_camel_case(), Type::of(field));
        match field.default {
            "" => format!("  /**{} */\n  {own}: {};\n", field.doc, name(&kind)),
            "None" | "Vec::new()" => {
                format!("  /**{} */\n  {own}?: {};\n", field.doc, name(kind.required()))
            }
            value => {
                format!("  /**{} By default {value}. */\n  {own}?: {};\n", field.doc, name(&kind))
            }
        }
    };
    let members: String = record.fields.iter().map(member).collect();
    format!("\n/**{} */\nexport interface {} {{\n{members}}}\n", record.doc.concat(), record.name)
}

/// How a parameter is declared, and the argument that the flat call gets for it.
fn parameter(field: &Field) -> (String, String) {
    let own = field.name;
    let shown = own.to_lower_camel_case();
    let named = |kind: &str| format!("#[wasm_bindgen(js_name = {shown})] {own}: {kind}");
    let loose = |kind: &str| {
        format!(
            "#[wasm_bindgen(js_name = {shown}, unchecked_param_type = \"{kind}\")] {own}: &JsValue"
        )
    };
    let read = format!("read({own}, \"{shown}\")?");
    match Type::of(field) {
        Type::Proceed => (String::new(), "landform_flat::ALWAYS".into()),
        Type::Handle(class) => (named(&format!("&{class}")), format!("&{own}.0")),
        Type::Text => (named("&str"), own.into()),
        Type::Optional(inner) if *inner == Type::Text => {
            (named("Option<String>"), format!("{own}.as_deref()"))
        }
        Type::Optional(_) => (named("Option<Vec<u8>>"), format!("{own}.as_deref()")),
        Type::Number("f64") if field.default.is_empty() => (named("f64"), own.into()),
        Type::Number("f64") => {
            (named("Option<f64>"), format!("{own}.unwrap_or({})", field.default))
        }
        Type::Options(record) => (
            format!(
                "#[wasm_bindgen(unchecked_optional_param_type = \"{record}\")] {own}: Option<Object>"
            ),
            format!("read(&{own}.into(), \"{shown}\")?"),
        ),
        Type::List(item) => (
            loose(&format!("readonly {}[]", name(&item))),
            format!("&read::<Vec<_>>({own}, \"{shown}\")?"),
        ),
        kind @ (Type::Number("u64") | Type::Record(_)) => {
            (loose(&name(&kind)), format!("read_exactly({own}, \"{shown}\")?"))
        }
        kind => (loose(&name(&kind)), read),
    }
}

fn method(call: Call) -> String {
    let (mut declared, mut arguments): (Vec<_>, Vec<_>) =
        call.parameters.iter().map(parameter).unzip();
    if call.is_method() {
        (declared[0], arguments[0]) = ("&self".into(), "&self.0".into());
    }
    let made = format!("{}({})?", call.rust_path(), joined(arguments));
    let mut attributes = match call.is_constructor() {
        true => vec!["constructor".to_string()],
        false => vec![format!("js_name = {}", call.name.to_lower_camel_case())],
    };
    attributes.extend(call.is_getter().then(|| "getter".into()));
    let result = call.result();
    let (kind, body) = match (&result, result.required()) {
        (Type::Unit, _) => ("()".into(), format!("Ok({made})")),
        (Type::Handle(class), _) => ((*class).into(), format!("Ok({class}({made}))")),
        (_, Type::Handle(class)) => {
            (format!("Option<{class}>"), format!("Ok({made}.map({class}))"))
        }
        (_, Type::Bool | Type::Number(_)) => (call.result.into(), format!("Ok({made})")),
        (Type::List(item), _) if **item == Type::Number("u8") => {
            ("Vec<u8>".into(), format!("Ok({made})"))
        }
        _ => {
            attributes.push(format!("unchecked_return_type = \"{}\"", name(&result)));
            ("JsValue".to_string(), format!("plain(&{made})"))
        }
    };
    declared.retain(|parameter| !parameter.is_empty());
    format!(
        "\n{}    #[wasm_bindgen({})]\n    pub fn {}(\n{}    ) -> Result<{kind}> {{\n        {body}\n    }}\n",
        comment("    ///", call.doc),
        joined(attributes),
        call.name,
        declared.iter().map(|parameter| format!("        {parameter},\n")).collect::<String>(),
    )
}
