//! What a recipe with mistakes is told.

use crate::world;
use landform::{Error, Problem, World};

fn problems(text: &str) -> Vec<Problem> {
    match World::from_ron(text) {
        Err(Error::Recipe(problems)) => problems,
        other => panic!("{text} gave {other:?}"),
    }
}

#[test]
fn each_mistake_is_named_with_its_place_and_its_cure() {
    for (line, column, says) in [
        ("height: [Noise(size: 9, octavs: 3)]", 25, "did you mean `octaves`"),
        ("height: [Iland(radius: 9)]", 10, "did you mean `Island`"),
        ("height: [Noise(size: 9) Power(exponent: 2)]", 24, "a comma is missing"),
        ("height: [Noise(size: 9, persistence: 0,5)]", 38, "write 0.5, with a point"),
        ("height: [Noise(size: 9)], Power(exponent: 2)", 27, "move it before the `]`"),
        ("height: [Noise(9)]", 16, "needs a name, as in `size: …`"),
        ("height: [Use(field: “a”)]", 21, "straight quotes"),
        ("height: [Noise(size: 0)]", 22, "`size` must be greater than 0"),
        ("height: [Noise(size: 9km)]", 22, "with no unit"),
        ("height: [Noise()]", 10, "needs `size`"),
        ("height: [Power(exponent: NaN)]", 26, "`exponent` must be finite"),
        ("height: [Noise(size: 9, octaves: 400)]", 34, "must be from 1 to"),
        ("height: [Noise(size: 9, octaves: 2.5)]", 34, "whole number"),
        ("height: [Remap(from: (1, 1), to: (0, 1))]", 22, "must differ"),
        ("height: [Noise(size: 9, mask: \"a\")]", 31, "no field has that name"),
        (
            "height: [], fields: {\"a\": [Use(field: \"b\")], \"b\": [Use(field: \"a\")]}",
            63,
            "a, b, a",
        ),
        ("height: [], fields: {\"a\": [], \"a\": []}", 31, "\"a\" is defined twice"),
        ("height: [], bands: [(name: \"a\", color: \"#12345\")]", 40, "#rrggbb"),
        ("height: [Novel()], version: 4", 29, "needs a newer landform"),
        ("height: [], exports: [(file: \"../a.png\")]", 30, "inside the output folder"),
        ("height: [], exports: [(file: \"C:\\\\a.png\")]", 30, "inside the output folder"),
        ("height: [], exports: [(file: \"a.png\"), (file: \"./A.PNG\")]", 47, "twice"),
        ("height: [Erode()]", 10, "needs an Island"),
        ("height: [Island(radius: 9), Erode(), Erode()]", 38, "a second Erode"),
        ("height: [Island(radius: 9), Erode(), Pixelate(size: 2)]", 38, "put it above Erode"),
        (
            "height: [Island(radius: 9), Erode(), Warp(size: 9, distance: 2)]",
            38,
            "put it above Erode",
        ),
        ("height: [], fields: {\"a\": [Island(radius: 9), Erode()]}", 47, "only in `height`"),
        (
            "height: [Use(field: \"wetness\"), Island(radius: 9), Erode()]",
            21,
            "only the steps below",
        ),
        (
            "height: [Island(radius: 9), Erode(), Use(field: \"slope\")]",
            49,
            "height, height; break it",
        ),
        ("height: [Constant(value: 1e12), Power(exponent: 4)]", 33, "not finite"),
        ("height: [Heightmap(file: \"missing.png\", spacing: 1)]", 26, "missing.png"),
    ] {
        let found = problems(&format!("World(\r\n{line}\r\n)"));
        assert!(found.len() == 1 && found[0].message.contains(says), "{line} gave {found:?}");
        assert!(found[0].to_string().starts_with(&format!("recipe:2:{column}: ")), "{}", found[0]);
    }
}

#[test]
fn warps_nest_exactly_as_deep_as_the_manual_says() {
    let nested = |count| {
        format!("World(height: [Noise(size: 9), {}])", "Warp(size: 9, distance: 1),".repeat(count))
    };
    assert!(world(&nested(64)).height_at(0.0, 0.0).is_finite());
    assert!(problems(&nested(65))[0].message.contains("at most 64 deep"));
}

#[test]
fn several_mistakes_are_reported_at_once() {
    let found = problems(
        "World(height: [\nNoise(size: 0),\nPower(exponnt: 2)\nRidge(size: 1)\n], seed: 1.5)",
    );
    assert_eq!(found.iter().map(|problem| problem.line).collect::<Vec<_>>(), [2, 3, 3, 4, 5]);
}

#[test]
fn unused_fields_and_bands_that_cannot_match_get_a_warning() {
    let warnings = world(
        r##"World(fields: {"idle": []}, height: [Noise(size: 9, range: (0, 100))], bands: [
            (name: "low", color: "#000", below: 50),
            (name: "hidden", color: "#000", below: 20),
            (name: "sky", color: "#000", above: 500),
            (name: "rest", color: "#000"),
        ])"##,
    )
    .warnings();
    let named: Vec<_> =
        warnings.iter().map(|warning| warning.message.split('"').nth(1).unwrap()).collect();
    assert_eq!(named, ["idle", "hidden", "sky"]);
}

#[test]
fn recipes_past_the_limits_are_refused_in_little_memory() {
    let with_mask = |steps: String| {
        format!(r#"World(fields: {{"m": [Noise(size: 9)]}}, height: [Noise(size: 9), {steps}])"#)
    };
    let chain = |step: &str, count: usize| {
        let fields: String = (0..count)
            .map(|at| format!(r#""f{}": [{}],"#, at + 1, step.replace('@', &format!("\"f{at}\""))))
            .collect();
        format!(
            r#"World(fields: {{"f0": [Noise(size: 9)], {fields}}}, height: [Use(field: "f{count}")])"#
        )
    };
    for (text, says) in [
        (" ".repeat(2 << 20), "at most 1 MiB"),
        ("[".repeat(100_000), "nest more than"),
        (with_mask("Power(exponent: 1),".repeat(1000)), "at most 1000"),
        (with_mask(r#"Warp(size: 9, distance: 1, mask: "m"),"#.repeat(40)), "operations"),
        (with_mask("Warp(size: 9, distance: 1),".repeat(200)), "nest at most"),
        (chain("Use(field: @), Warp(size: 9, distance: 1), Use(field: @)", 25), "operations"),
        (chain("Use(field: @)", 900), "nest at most"),
        (chain("Slope(field: @)", 12), "slopes of slopes"),
        (with_mask("Island(radius: 9), Erode(resolution: 99999)".into()), "32 to 2048"),
        (r#"World(height: [], scatter: [(name: "a", spacing: 0.001)])"#.into(), "from 0.1"),
    ] {
        let memory = allocation_counter::measure(|| {
            assert!(problems(&text)[0].message.contains(says), "{}", problems(&text)[0])
        });
        assert!(memory.bytes_max < 300 << 20, "{says}: {} MB", memory.bytes_max >> 20);
    }
}

#[test]
fn what_a_whole_recipe_has_too_much_of_is_refused_at_the_step_that_passes_the_limit() {
    let zigzag: String = (0..1000).map(|index| format!("({},{index}),", index % 2 * 9)).collect();
    let legs: String = (0..11).map(|index| format!("({}, 0),", index * 20_000)).collect();
    for (step, most, words) in [
        (format!("Line(points: [{zigzag}], width: 1)"), 50, "50,000 points"),
        (format!("Polygon(points: [{zigzag}])"), 50, "50,000 points"),
        (format!("Road(points: [{legs}])"), 10, "2,000 km"),
        ("River(points: [(0, 0), (1e6, 0)])".into(), 5, "5,000 km"),
        ("Weather(size: 64, depth: 5)".into(), 4, "4 of Weather"),
        ("Blur(radius: 20)".into(), 16, "16 of Blur"),
    ] {
        let steps = format!("{step},\n").repeat(most + 2);
        let Err(landform::Error::Recipe(problems)) =
            landform::World::from_ron(&format!("World(height: [{steps}])"))
        else {
            panic!("{words}")
        };
        assert!(
            problems.len() == 1
                && problems[0].line == most + 1
                && problems[0].message.contains(words),
            "{problems:?}"
        );
    }
}
