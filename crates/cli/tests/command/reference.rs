//! `docs/reference.md` and its pictures, made from the descriptions.
//!
//! `LANDFORM_WRITE_DOCS=1 cargo test reference` writes them afresh.

use crate::{Desk, repository};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use landform::recipe::{Band, Color, Condition, Export, Step};
use landform::schema::{Description, Kind, Limits, Param, Value};
use landform::{Loader, Raster, Recipe, World};
use std::fmt::Write;

pub fn example(step: &Description) -> World {
    let crater = (0..64 * 64).map(|index| {
        let out = (((index % 64 - 32) as f32).powi(2) + ((index / 64 - 32) as f32).powi(2)).sqrt();
        if out < 16.0 { 40.0 + out * out * 0.4 } else { 142.4 * 256.0 / (out * out) }
    });
    Loader::new()
        .raster("crater.png", Raster::new([64, 64], crater.collect()).unwrap())
        .raster("place.r32", landform::internal::example_place())
        .ron(step.example().unwrap())
        .unwrap()
}

fn limits(Limits { least, most, unit, .. }: &Limits) -> String {
    let [least, most] = [least, most].map(|limit| Value::Number(*limit));
    format!(
        "{least} to {most}{}{unit}",
        if unit.starts_with(char::is_alphabetic) { " " } else { "" }
    )
}

fn kind(described: &Kind) -> String {
    match described {
        Kind::Number(range) => limits(range),
        Kind::Whole(range) => format!("whole, {}", limits(range)),
        Kind::Pair(range) => format!("(a, b), {}", limits(range)),
        Kind::PerAxis(range) => format!("one or (x, z), {}", limits(range)),
        Kind::Choice(words) => words.join(", "),
        Kind::Optional(inner) => kind(inner),
        Kind::List(inner) => format!("list: {}", kind(inner)),
        Kind::Named(inner) => format!("names, each with a {}", kind(inner)),
        Kind::Tuple(_) => "(number, colour)".into(),
        Kind::Record(description) => {
            format!("[{}](#{})", description.name, description.name.to_lowercase())
        }
        Kind::Step => "[step](#steps)".into(),
        Kind::Seed => "number or word".into(),
        Kind::Flag => "true, false".into(),
        Kind::Field => "a field's name".into(),
        Kind::Band => "a band's name".into(),
        Kind::Color => "colour".into(),
        _ => "text".into(),
    }
}

fn table<'a>(page: &mut String, params: impl Iterator<Item = &'a Param>) {
    *page += "\n| Parameter | Default | Can be | Meaning |\n|---|---|---|---|\n";
    for param in params {
        let default = match param.default() {
            None => "**required**".into(),
            Some(Value::None | Value::List(_) | Value::Named(_) | Value::Record(..)) => {
                String::new()
            }
            Some(value) => format!("`{value}`"),
        };
        writeln!(page, "| `{}` | {default} | {} | {} |", param.name, kind(&param.kind), param.help)
            .unwrap();
    }
}

fn records(description: &'static Description, found: &mut Vec<&'static Description>) {
    for param in description.params() {
        if let Kind::Record(inner)
        | Kind::List(Kind::Record(inner))
        | Kind::Optional(Kind::Record(inner)) = &param.kind
            && found.iter().all(|known| known.name != inner.name)
        {
            found.push(inner);
            records(inner, found);
        }
    }
}

fn page() -> String {
    let mut page = "# Recipe reference\n\nEvery parameter of a recipe. [recipes.md](recipes.md) explains how they fit together. This page is\n\
        made from the code: `LANDFORM_WRITE_DOCS=1 cargo test reference` writes it afresh.\n"
        .to_owned();
    let mut all = vec![Recipe::description()];
    [Recipe::description()]
        .iter()
        .chain(Step::DESCRIPTIONS)
        .for_each(|description| records(description, &mut all));
    for record in all {
        writeln!(page, "\n## {}\n\n{}", record.name, record.help).unwrap();
        table(&mut page, record.params());
    }
    let is_shared = |param: &&Param| matches!(param.name, "mask" | "muted");
    let links: Vec<_> = Step::DESCRIPTIONS
        .iter()
        .map(|step| format!("[{}](#{})", step.name, step.name.to_lowercase()))
        .collect();
    writeln!(
        page,
        "\n## Steps\n\n{}\n\nEach picture shows its example over 1 km. Every step also takes:",
        links.join(" · ")
    )
    .unwrap();
    table(&mut page, Step::DESCRIPTIONS[0].params().filter(is_shared));
    for step in Step::DESCRIPTIONS {
        let (name, text) = (step.name, step.example().unwrap());
        writeln!(
            page,
            "\n### {name}\n\n![{name}](steps/{}.png)\n\n{}\n\n```ron\n{text}\n```",
            name.to_lowercase(),
            step.help
        )
        .unwrap();
        table(&mut page, step.params().filter(|param| !is_shared(param)));
    }
    page
}

fn picture(step: &Description) -> image::DynamicImage {
    let (desk, world) = (Desk::new(), example(step));
    let stops = [(-1.0, 0x3f8fc0), (0.0, 0x7da455), (70.0, 0xc4b878), (170.0, 0xeee8e0)]
        .map(|(height, color)| (height, Color::rgb(color)));
    let on = |field: &str, color: u32| {
        Band::new(field, Color::rgb(color)).when([Condition::new(field).above(0.5)])
    };
    let recipe = match step.name {
        "Lake" | "River" | "Road" => world.recipe().clone().bands([
            on("water", 0x3f8fc0),
            on("road", 0xeee0b8),
            Band::new("land", Color::rgb(0x7da455)),
        ]),
        _ => world.recipe().clone().gradient(stops),
    };
    let world = world.loader().recipe(&recipe).unwrap();
    let export = Export::new("a.png").layer("shaded").size(128.0).spacing(8.0).contours(0.0);
    landform_export::Exporter::new(&world, desk.path("")).run(&[export]).unwrap();
    desk.picture("a.png")
}

#[test]
fn the_reference_and_its_pictures_are_current() {
    const CURE: &str = "is stale; run `LANDFORM_WRITE_DOCS=1 cargo test reference`";
    let (docs, writes) =
        (repository().join("docs"), std::env::var_os("LANDFORM_WRITE_DOCS").is_some());
    if writes {
        landform_export::write_whole(&docs.join("reference.md"), page().as_bytes()).unwrap();
    }
    assert!(
        std::fs::read_to_string(docs.join("reference.md")).unwrap().lines().eq(page().lines()),
        "the page {CURE}"
    );
    for step in Step::DESCRIPTIONS {
        let (path, picture, mut bytes) =
            (docs.join(format!("steps/{}.png", step.name.to_lowercase())), picture(step), vec![]);
        if writes {
            picture
                .write_with_encoder(PngEncoder::new_with_quality(
                    &mut bytes,
                    CompressionType::Best,
                    FilterType::Adaptive,
                ))
                .unwrap();
            landform_export::write_whole(&path, &bytes).unwrap();
        }
        assert!(
            image::open(path).is_ok_and(|stored| stored == picture),
            "the picture of {} {CURE}",
            step.name
        );
    }
}
