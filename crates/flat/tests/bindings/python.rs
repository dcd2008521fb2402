//! Python's methods and named tuples, and their stubs.

use crate::model::*;
use landform_flat::description::{Field, Record};

const HEAD: &str = "
#![allow(clippy::needless_borrow, clippy::too_many_arguments)]

use crate::error::Result;
use crate::handles::*;
use crate::records::{IntoPython, NamedTuple, each};
use crate::threads::interruptible;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
";
/// The longest line that Ruff keeps.
const WIDTH: usize = 100;

/// A list of instances is one object of arrays, which `records.rs` makes.
fn tuples() -> impl Iterator<Item = &'static Record> {
    let is_tuple =
        |own: &&Record| own.name != "Instance" && Type::parse(own.name) == Type::Record(own.name);
    records_for(Binding::Python).filter(is_tuple)
}

fn methods(class: &str) -> impl Iterator<Item = Call> {
    calls_for(Binding::Python).filter(move |call| call.class == class)
}

/// Python keeps some of the flat layer's names for itself.
fn spelled(name: &str) -> &str {
    match name {
        "from" => "start",
        "to" => "end",
        "raise" => "raise_",
        _ => name,
    }
}

pub fn source() -> String {
    let mut text = format!("//! {NOTICE}\n{HEAD}");
    let conversion = |kind: String, body: &str| {
        let head = "fn into_python(self, py: Python) -> PyResult<Py<PyAny>>";
        format!("\nimpl IntoPython for {kind} {{\n    {head} {{\n        {body}\n    }}\n}}\n")
    };
    for choice in choices() {
        text += &conversion(rust_path(choice.name), "self.word().into_python(py)");
    }
    let mut all = Vec::new();
    for record in tuples() {
        let constant = record.name.to_uppercase();
        all.push(format!("&{constant}"));
        text += &format!("\nstatic {constant}: NamedTuple = NamedTuple::new({:?});\n", record.name);
        let values = joined(
            record.fields.iter().map(|field| format!("self.{}.into_python(py)?", field.name)),
        );
        text += &conversion(rust_path(record.name), &format!("{constant}.make(py, [{values}])"));
        text += &conversion(
            format!("Vec<{}>", rust_path(record.name)),
            "each(py, self)?.into_py_any(py)",
        );
    }
    text += &format!("\npub static NAMED_TUPLES: &[&NamedTuple] = &[{}];\n", joined(all));
    for class in CLASSES {
        text += &format!(
            "\n#[pymethods]\nimpl {class} {{{}}}\n",
            methods(class).map(method).collect::<String>()
        );
    }
    text
}

/// A call's parameters with its options spread out, which come after `None`.
fn spread(call: Call) -> Vec<Option<&'static Field>> {
    let each = |parameter: &'static Field| match Type::of(parameter) {
        Type::Options(record) => {
            [None].into_iter().chain(fields(record).iter().map(Some)).collect()
        }
        _ => vec![Some(parameter)],
    };
    call.passed().flat_map(each).collect()
}

/// The type in which Rust receives an argument.
fn received(field: &Field) -> String {
    match Type::of(field) {
        Type::Handle(class) => format!("&{class}"),
        Type::Path => "std::path::PathBuf".into(),
        Type::Choice(_) => "&str".into(),
        Type::Geometry(_) | Type::Extent => format!("landform_flat::{}", field.kind),
        Type::List(item) => match *item {
            Type::Geometry(name) => format!("Vec<landform_flat::{name}>"),
            _ => field.kind.into(),
        },
        Type::Record(record) => format!("({})", joined(fields(record).iter().map(received))),
        _ => field.kind.into(),
    }
}

/// The argument that the flat call gets for a parameter.
fn argument(field: &Field) -> String {
    let own = spelled(field.name);
    match Type::of(field) {
        Type::Proceed => "proceed".into(),
        Type::Handle(_) | Type::Path | Type::List(_) => format!("&{own}"),
        Type::Choice(choice) => format!("{}::from_word({own})?", rust_path(choice)),
        Type::Options(record) => {
            format!(
                "{} {{ {} }}",
                rust_path(record),
                joined(fields(record).iter().map(|field| field.name.into()))
            )
        }
        Type::Record(record) => {
            let set = |(index, field): (usize, &Field)| format!("{}: {own}.{index}", field.name);
            format!(
                "{} {{ {} }}",
                rust_path(record),
                joined(fields(record).iter().enumerate().map(set))
            )
        }
        _ => own.into(),
    }
}

fn method(call: Call) -> String {
    let parameters = spread(call);
    let shown = |field: &Option<&Field>| match field {
        None => "*".into(),
        Some(field) if field.default.is_empty() => spelled(field.name).into(),
        Some(field) => format!("{} = {}", spelled(field.name), field.default),
    };
    let signature = format!("#[pyo3(signature = ({}))]", joined(parameters.iter().map(shown)));
    let attributes = match call {
        _ if call.is_getter() => "#[getter]".into(),
        _ if call.is_constructor() => format!("#[new]\n    {signature}"),
        _ if call.is_method() => signature,
        _ => format!("#[staticmethod]\n    {signature}"),
    };
    let mut declared: Vec<String> = call.is_method().then(|| "&self".into()).into_iter().collect();
    declared.push("py: Python".into());
    declared.extend(
        parameters
            .iter()
            .flatten()
            .map(|field| format!("{}: {}", spelled(field.name), received(field))),
    );

    let mut body = Vec::new();
    for (index, field) in call.parameters.iter().enumerate() {
        if let Type::Handle(_) = Type::of(field) {
            let object = if index == 0 && call.is_method() { "self" } else { field.name };
            body.push(format!("let {} = {object}.get(py)?;", field.name));
        }
    }
    let made = format!("{}({})", call.rust_path(), joined(call.parameters.iter().map(argument)));
    let made = match call.parameters.iter().any(|field| field.kind == "Proceed") {
        true => format!("interruptible(py, |proceed| {made})?"),
        false => format!("py.detach(|| {made})?"),
    };
    let (result, end) = match call.result() {
        _ if call.is_constructor() => ("Self", format!("Ok({made}.into())")),
        Type::Handle("World") => ("Self", format!("Ok(self.derived({made}))")),
        Type::Unit => ("()", format!("{made};\n        Ok(())")),
        _ => ("Py<PyAny>", format!("Ok({made}.into_python(py)?)")),
    };
    body.push(end);
    let options = parameters.iter().flatten().filter(|field| !field.doc.is_empty());
    let options: String =
        options.map(|field| format!("    /// - `{}`:{}\n", field.name, field.doc)).collect();
    format!(
        "\n{}{options}    {attributes}\n    fn {}(\n{}    ) -> Result<{result}> {{\n{}    }}\n",
        comment("    ///", call.doc),
        spelled(call.name),
        declared.iter().map(|parameter| format!("        {parameter},\n")).collect::<String>(),
        body.iter().map(|line| format!("        {line}\n")).collect::<String>(),
    )
}

/// The annotation of a value that the library gives, or with `is_given` one that it is given.
fn annotation(kind: &Type, is_given: bool) -> String {
    let array = |item: &str| format!("NDArray[np.{item}]");
    match kind {
        Type::Unit => "None".into(),
        Type::Bool => "bool".into(),
        Type::Number("f32" | "f64") => "float".into(),
        Type::Number(_) => "int".into(),
        Type::Geometry("Area") if is_given => "Sequence[_Place]".into(),
        Type::Geometry(_) | Type::Extent if is_given => "_Place".into(),
        Type::Geometry("Area") => "tuple[_Pair, _Pair]".into(),
        Type::Geometry("Vector") => "_Triple".into(),
        Type::Geometry(_) | Type::Extent | Type::Range => "_Pair".into(),
        Type::Text => "str".into(),
        Type::Path => "_Path".into(),
        Type::Choice(name) => format!("_{name}"),
        Type::Handle(name) | Type::Record(name) => (*name).into(),
        Type::Optional(inner) => annotation(inner, is_given) + " | None",
        Type::List(item) => match **item {
            Type::Number("u8") => "bytes".into(),
            Type::Geometry("Point" | "Vector") if is_given => "_Places".into(),
            _ if is_given => format!("Sequence[{}]", annotation(item, true)),
            Type::Number("f32") => array("float32"),
            Type::Geometry(_) => array("float64"),
            Type::Record("Instance") => "Instances".into(),
            _ => format!("list[{}]", annotation(item, false)),
        },
        other => panic!("Python cannot hold {other:?}"),
    }
}

/// Items between brackets, on one line if they fit and else on a line each.
fn bracketed(indent: &str, start: &str, items: &[String], end: &str) -> String {
    let line = format!("{indent}{start}{}{end}", items.join(", "));
    if line.len() <= WIDTH {
        return line + "\n";
    }
    let lines: String = items.iter().map(|item| format!("{indent}    {item},\n")).collect();
    format!("{indent}{start}\n{lines}{indent}{end}\n")
}

fn stub(call: Call) -> String {
    let annotated = |field: Option<&Field>| {
        let Some(field) = field else { return "*".into() };
        let default = match field.default {
            "" => String::new(),
            "true" => " = True".into(),
            "false" => " = False".into(),
            value if value.contains("::") => " = ...".into(),
            value => format!(" = {value}"),
        };
        format!("{}: {}{default}", spelled(field.name), annotation(&Type::of(field), true))
    };
    let mut result = annotation(&call.result(), false);
    let (decorator, name, first) = match call {
        _ if call.is_getter() => ("    @property\n", call.name, Some("self")),
        _ if call.is_constructor() => ("", "__new__", Some("cls")),
        _ if call.is_method() => ("", spelled(call.name), Some("self")),
        _ => ("    @staticmethod\n", call.name, None),
    };
    if call.is_constructor() {
        result = "Self".into();
    }
    let parameters: Vec<_> = first
        .map(String::from)
        .into_iter()
        .chain(spread(call).into_iter().map(annotated))
        .collect();
    decorator.to_string()
        + &bracketed("    ", &format!("def {name}("), &parameters, &format!(") -> {result}: ..."))
}

/// The stubs, with what stands between each pair of markers written anew.
pub fn stubs(old: &str) -> String {
    let mut names: Vec<_> = tuples().map(|record| format!("{:?}", record.name)).collect();
    names.sort();
    let mut records = bracketed("", "__all__ += [", &names, "]") + "\n";
    for choice in choices() {
        let words: Vec<_> =
            choice.variants.iter().map(|(own, _)| format!("{:?}", own.to_lowercase())).collect();
        records += &bracketed("", &format!("_{}: TypeAlias = Literal[", choice.name), &words, "]");
    }
    for record in tuples() {
        records += &format!("\nclass {}(NamedTuple):\n", record.name);
        for field in record.fields {
            records += &format!("    {}: {}\n", field.name, annotation(&Type::of(field), false));
        }
    }
    let parts = CLASSES.map(|class| (class, methods(class).map(stub).collect::<String>() + "    "));
    let mut text = old.to_string();
    for (part, body) in parts.into_iter().chain([("records", records + "\n")]) {
        let marker = format!("# Generated from crates/flat: {part}.\n");
        let start = text.find(&marker).expect(&marker) + marker.len();
        let end = start + text[start..].find("# End of what is generated.").unwrap();
        text.replace_range(start..end, &body);
    }
    text
}
