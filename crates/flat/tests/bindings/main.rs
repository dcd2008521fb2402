//! Writes each binding's share of the flat layer, and checks that no binding lacks a call.
//!
//! With `LANDFORM_WRITE_BINDINGS=1` the tests write the files. Otherwise they fail if one is out of date.

mod c;
mod csharp;
mod js;
mod model;
mod python;

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToUpperCamelCase};
use model::{Binding, calls};
use std::fs;
use std::path::{Path, PathBuf};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap_or_default().replace("\r\n", "\n")
}

fn keep_current(name: &str, text: &str) {
    if std::env::var_os("LANDFORM_WRITE_BINDINGS").is_some() {
        fs::write(path(name), text).unwrap();
    }
    assert!(
        read(name) == text,
        "crates/{name} is out of date; run `LANDFORM_WRITE_BINDINGS=1 cargo test -p landform-flat`"
    );
}

#[test]
fn the_generated_files_are_current() {
    keep_current("c/src/generated.rs", &c::source());
    keep_current("csharp/Landform/Generated.cs", &csharp::source());
    keep_current("js/src/generated.rs", &js::source());
    keep_current("js/src/generated.d.ts", &js::types());
    keep_current("python/src/generated.rs", &python::source());
    keep_current("python/landform.pyi", &python::stubs(&read("python/landform.pyi")));
}

/// The words of a binding's hand-written code, without its comments.
fn own_words(binding: Binding) -> Vec<String> {
    let folder = match binding {
        Binding::C => "c/src",
        Binding::CSharp => "csharp/Landform",
        Binding::Js => "js/src",
        Binding::Python => "python/src",
    };
    let files = fs::read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let is_own = |file: &PathBuf| {
        let name = file.file_name().unwrap().to_string_lossy().to_lowercase();
        file.is_file() && !name.starts_with("generated")
    };
    let text: String = files.filter(is_own).map(|file| fs::read_to_string(file).unwrap()).collect();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(String::from)
        .collect()
}

#[test]
fn each_binding_has_the_calls_that_it_wraps_by_hand() {
    for binding in Binding::ALL {
        let words = own_words(binding);
        for call in calls() {
            if let Some(name) = call.own_name(binding) {
                assert!(words.contains(&name), "{binding:?} lacks `{name}`, for `{}`", call.name);
            }
        }
    }
}

#[test]
fn each_binding_has_every_list_of_a_chunk() {
    for binding in Binding::ALL {
        let words = own_words(binding);
        for list in landform_flat::chunks::CHUNK_LISTS {
            let names = match binding {
                Binding::C => vec![
                    format!("LANDFORM_FLOATS_{}", list.to_shouty_snake_case()),
                    format!("LANDFORM_INTEGERS_{}", list.to_shouty_snake_case()),
                    format!("landform_chunk_{list}"),
                ],
                Binding::CSharp => vec![list.to_upper_camel_case()],
                Binding::Js => vec![list.to_lower_camel_case()],
                Binding::Python => vec![list.to_string()],
            };
            assert!(names.iter().any(|name| words.contains(name)), "{binding:?} lacks `{list}`");
        }
    }
}

/// The name and the number of parameters of each function that some C or C# declares.
fn functions(code: &str) -> Vec<(String, usize)> {
    let code: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let declared = |statement: &str| {
        let (name, parameters) = statement[statement.find("landform_")?..].split_once('(')?;
        let is_empty = parameters.starts_with(')') || parameters.starts_with("void)");
        Some((name.into(), if is_empty { 0 } else { parameters.split(',').count() }))
    };
    code.concat().split(';').filter_map(declared).collect()
}

#[test]
fn csharp_declares_each_function_as_the_header_does() {
    let header = functions(&read("c/include/landform.h"));
    let sources = read("csharp/Landform/Native.cs") + &read("csharp/Landform/Generated.cs");
    let imports: Vec<_> = sources.lines().filter(|line| line.contains("[DllImport")).collect();
    let imports = functions(&imports.join("\n"));
    assert!(imports.len() > 100);
    for function in imports {
        assert!(header.contains(&function), "landform.h has no {function:?}");
    }
}
