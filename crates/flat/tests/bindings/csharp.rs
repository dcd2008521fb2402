//! C#'s types, methods and declarations of the C library's functions.

use crate::c::has_memory;
use crate::model::*;
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use landform_flat::description::{Choice, Field, Record};

const HEAD: &str = "
using System;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;
using static Landform.Calls;
using static Landform.Native;

namespace Landform
{";
const FLAG: &str = "[MarshalAs(UnmanagedType.U1)]";

pub fn source() -> String {
    let mut text = format!("// {NOTICE}\n{HEAD}");
    text.extend(choices().map(choice));
    text.extend(records_for(Binding::CSharp).map(record));
    let mut imports = String::new();
    for class in CLASSES.into_iter().chain(["Chunk"]) {
        let free = format!("landform_{}_free", class.to_snake_case());
        imports += &import("void", &free, "IntPtr handle");
        let (methods, own_imports): (String, String) =
            calls_for(Binding::CSharp).filter(|call| call.class == class).map(method).unzip();
        imports += &own_imports;
        text += &format!(
            "
    internal sealed class {class}Handle : SafeHandleZeroOrMinusOneIsInvalid
    {{
        public {class}Handle() : base(true) {{ }}

        public {class}Handle(IntPtr owned) : base(true) {{ SetHandle(owned); }}

        protected override bool ReleaseHandle()
        {{
            {free}(handle);
            return true;
        }}
    }}

    public sealed partial class {class} : IDisposable
    {{
        internal {class}({class}Handle handle) {{ Handle = handle; }}

        internal {class}Handle Handle {{ get; }}

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();
{methods}    }}
"
        );
    }
    text + &format!("\n    internal static partial class Native\n    {{\n{imports}    }}\n}}\n")
}

fn import(result: &str, function: &str, parameters: &str) -> String {
    format!(
        "        [DllImport(Library)] public static extern {result} {function}({parameters});\n"
    )
}

fn summary(indent: usize, lines: &[&str]) -> String {
    format!("{:indent$}/// <summary>{}</summary>\n", "", lines.concat().trim().replace('`', ""))
}

/// Whether C# can use a record just as C lays it out.
fn is_plain(record: &str) -> bool {
    let is_plain = |field| {
        !matches!(Type::of(field), Type::Bool | Type::Text | Type::Optional(_) | Type::List(_))
    };
    fields(record).iter().all(is_plain)
}

/// The type that users see.
fn name(kind: &Type) -> String {
    match kind {
        Type::Unit => "void".into(),
        Type::Bool => "bool".into(),
        Type::Number("f32") => "float".into(),
        Type::Number("f64") => "double".into(),
        Type::Number("u8") => "byte".into(),
        Type::Number("u32") => "uint".into(),
        Type::Number("u64") => "ulong".into(),
        Type::Number(_) => "int".into(),
        Type::Text | Type::Path => "string".into(),
        Type::Geometry(name) | Type::Choice(name) | Type::Record(name) | Type::Handle(name) => {
            (*name).into()
        }
        Type::List(item) => name(item) + "[]",
        Type::Optional(inner) => match **inner {
            Type::Text | Type::List(_) | Type::Handle(_) => name(inner),
            Type::Record(record) if !is_plain(record) => name(inner),
            _ => name(inner) + "?",
        },
        other => panic!("C# cannot hold {other:?}"),
    }
}

/// The type that C sees, and the expression that turns one called `raw` into what users see.
fn native(kind: &Type, raw: &str) -> (String, String) {
    match kind {
        Type::Bool => ("byte".into(), format!("{raw} != 0")),
        Type::Number("usize") => ("UIntPtr".into(), format!("checked((int){raw})")),
        Type::Handle(class) => (format!("{class}Handle"), format!("new {class}({raw})")),
        Type::Record(record) if !is_plain(record) => {
            (format!("Native{record}"), format!("new {record}({raw})"))
        }
        _ => (name(kind), raw.into()),
    }
}

fn choice(choice: &Choice) -> String {
    let variant = |(number, (own, doc)): (usize, &(&str, &str))| {
        format!("{}        {own} = {number},\n", summary(8, &[doc]))
    };
    let variants: String = choice.variants.iter().enumerate().map(variant).collect();
    format!(
        "\n{}    public enum {}\n    {{\n{variants}    }}\n",
        summary(4, choice.doc),
        choice.name
    )
}

fn layout(access: &str, own: &str, members: &str) -> String {
    format!(
        "    [StructLayout(LayoutKind.Sequential)]\n    {access} struct {own}\n    {{\n{members}    }}\n"
    )
}

/// The members that stand for a field in C, and the expression that reads them from `raw`.
fn members(field: &Field) -> (String, String) {
    let own = field.name.to_upper_camel_case();
    let member = |kind: &str, own: &str| format!("        public {kind} {own};\n");
    match Type::of(field) {
        Type::Optional(inner) if *inner == Type::Text => match field.default {
            "" => (member("IntPtr", &own), format!("Marshal.PtrToStringUTF8(raw.{own})")),
            _ => (
                format!("        [MarshalAs(UnmanagedType.LPUTF8Str)] public string {own};\n"),
                String::new(),
            ),
        },
        Type::Optional(inner) => (
            member(&name(&inner), &own) + &member("byte", &format!("Has{own}")),
            format!("raw.Has{own} != 0 ? raw.{own} : ({}?)null", name(&inner)),
        ),
        Type::List(item) => (
            member("IntPtr", &own) + &member("UIntPtr", &format!("{own}Count")),
            format!("Copy<{}>(raw.{own}, raw.{own}Count)", name(&item)),
        ),
        kind => {
            let (kind, read) = native(&kind, &format!("raw.{own}"));
            (member(&kind, &own), read)
        }
    }
}

fn record(record: &Record) -> String {
    let own = record.name;
    let public = |end: &str| -> String {
        let member = |field: &Field| {
            let (kind, own) = (name(&Type::of(field)), field.name.to_upper_camel_case());
            format!("{}        public {kind} {own}{end}\n", summary(8, &[field.doc]))
        };
        record.fields.iter().map(member).collect()
    };
    let mut raw: String = record.fields.iter().map(|field| members(field).0).collect();
    if let Type::Options(_) = Type::parse(own) {
        return format!("\n{}", layout("internal", &format!("Native{own}"), &raw));
    }
    if is_plain(own) {
        return format!("\n{}{}", summary(4, record.doc), layout("public", own, &public(";")));
    }
    let read = |field: &Field| {
        format!("            {} = {};\n", field.name.to_upper_camel_case(), members(field).1)
    };
    let mut body: String = record.fields.iter().map(read).collect();
    if has_memory(own) {
        raw += "        public IntPtr Memory;\n";
        body += "            landform_memory_free(raw.Memory);\n";
    }
    format!(
        "\n{}\n{}    public sealed class {own}\n    {{\n        internal {own}(Native{own} raw)\n        {{\n{body}        }}\n\n{}    }}\n",
        layout("internal", &format!("Native{own}"), &raw),
        summary(4, record.doc),
        public(" { get; }"),
    )
}

fn declared(field: &Field) -> String {
    let default = match field.default {
        "" => String::new(),
        "None" => " = null".into(),
        value => format!(" = {value}"),
    };
    format!("{} {}{default}", name(&Type::of(field)), field.name.to_lower_camel_case())
}

/// A parameter as users pass it, as C declares it, and as it goes from the one to the other.
fn parameter(field: &Field) -> [String; 3] {
    let own = field.name.to_lower_camel_case();
    match Type::of(field) {
        Type::Handle(class) => {
            [declared(field), format!("{class}Handle {own}"), format!("{own}?.Handle")]
        }
        Type::Text | Type::Path | Type::Optional(_) => {
            [declared(field), format!("byte[] {own}"), format!("Text({own})")]
        }
        Type::Bool => [declared(field), format!("{FLAG} bool {own}"), own],
        Type::Number("usize") => {
            [declared(field), format!("UIntPtr {own}"), format!("Size({own})")]
        }
        Type::Extent => {
            ["double width, double depth", "double width, double depth", "width, depth"]
                .map(Into::into)
        }
        Type::List(item) => [
            format!("ReadOnlySpan<{}> {own}", name(&item)),
            format!("ref {} {own}, UIntPtr {own}Count", name(&item)),
            format!("ref First({own}), Size({own}.Length)"),
        ],
        Type::Options(record) => [
            joined(fields(record).iter().map(declared)),
            format!("[In] ref Native{record} {own}"),
            format!("ref {own}"),
        ],
        kind => [declared(field), format!("{} {own}", name(&kind)), own],
    }
}

/// The statement that gathers a method's options.
fn gathered(parameter: &Field) -> Option<String> {
    let Type::Options(record) = Type::of(parameter) else { return None };
    let set = |field: &Field| {
        let (own, given) = (field.name.to_upper_camel_case(), field.name.to_lower_camel_case());
        match Type::of(field) {
            Type::Optional(inner) if *inner == Type::Text => format!("{own} = WithoutNul({given})"),
            Type::Optional(_) => {
                format!("{own} = {given} ?? 0, Has{own} = (byte)({given}.HasValue ? 1 : 0)")
            }
            _ => format!("{own} = {given}"),
        }
    };
    Some(format!(
        "var {} = new Native{record} {{ {} }};",
        parameter.name,
        joined(fields(record).iter().map(set))
    ))
}

/// A method, and the declaration of its function.
fn method(call: Call) -> (String, String) {
    let [mut public, mut imported, mut passed] = [const { Vec::<String>::new() }; 3];
    if call.is_method() {
        imported.push(format!("{}Handle self", call.class));
        passed.push("Handle".into());
    }
    for [own_public, own_imported, own_passed] in call.passed().map(parameter) {
        public.push(own_public);
        imported.push(own_imported);
        passed.push(own_passed);
    }
    let result = call.result();
    let is_optional = &result != result.required();
    let mut outputs = |own_imported: &str, own_passed: &str| {
        imported.extend((!own_imported.is_empty()).then(|| own_imported.into()));
        passed.extend((!own_passed.is_empty()).then(|| own_passed.into()));
        format!("{}({})", call.c_name(), passed.join(", "))
    };
    let mut body: Vec<_> = call.passed().filter_map(gathered).collect();
    match result.required() {
        Type::Unit => body.push(format!("Check({});", outputs("", ""))),
        kind if kind.is_indirect() => {
            let status = outputs(
                "IntPtr buffer, UIntPtr capacity, out UIntPtr count",
                "IntPtr.Zero, UIntPtr.Zero, out var count",
            );
            let (item, read) = match kind {
                Type::List(item) if **item == Type::Text => ("byte".into(), "Texts(items)".into()),
                Type::List(_) if is_optional => {
                    (name(kind).replace("[]", ""), "items.Length == 0 ? null : items".into())
                }
                Type::List(item) => match native(item, "raw") {
                    (item, read) if read == "raw" => (item, "items".into()),
                    (item, read) => (item, format!("Array.ConvertAll(items, raw => {read})")),
                },
                _ => ("byte".into(), "items.Length == 0 ? null : Texts(items)[0]".into()),
            };
            body.extend([
                format!("var items = Take<{item}>({status}, count);"),
                format!("return {read};"),
            ]);
        }
        kind => {
            let (raw, read) = native(kind, "raw");
            let (status, is_found) = match (kind, is_optional) {
                (Type::Handle(_), _) | (_, false) => {
                    (outputs(&format!("out {raw} result"), "out var raw"), "!raw.IsInvalid")
                }
                _ => (
                    outputs(
                        &format!("out {raw} result, out byte found"),
                        "out var raw, out var found",
                    ),
                    "found != 0",
                ),
            };
            let read = if is_optional {
                format!("{is_found} ? {read} : default({})", name(&result))
            } else {
                read
            };
            body.extend([format!("Check({status});"), format!("return {read};")]);
        }
    }
    let block = |indent: usize| -> String {
        let lines: String = body.iter().map(|line| format!("{:indent$}    {line}\n", "")).collect();
        format!("{:indent$}{{\n{lines}{:indent$}}}\n", "", "")
    };
    let head = format!(
        "public {}{} {}",
        if call.is_method() { "" } else { "static " },
        name(&result),
        call.csharp_name()
    );
    let text = match call.is_getter() {
        true => format!("{head}\n        {{\n            get\n{}        }}\n", block(12)),
        false => format!("{head}({})\n{}", public.join(", "), block(8)),
    };
    let options =
        call.passed().filter(|own| gathered(own).is_some()).flat_map(|own| fields(own.kind));
    let remarks: String = options
        .map(|own| {
            format!("        /// <para>{}:{}</para>\n", own.name.to_lower_camel_case(), own.doc)
        })
        .collect();
    let remarks = if remarks.is_empty() {
        remarks
    } else {
        format!("        /// <remarks>\n{remarks}        /// </remarks>\n")
    };
    (
        format!("\n{}{remarks}        {text}", summary(8, call.doc)),
        import("int", &call.c_name(), &imported.join(", ")),
    )
}
