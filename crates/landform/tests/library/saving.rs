//! Writing recipes, with and without the text that they came from.

use landform::Recipe;
use landform::recipe::{Action, Power};

const TEXT: &str = r#"// My island
World(
    seed: 0x10, // lucky
    fields: {
        // where it is high
        "uplands": [Noise(size: 3e3)],
    },
    height: [ // top to bottom
        // the hills
        Noise(size: 1_400, octaves: 8),  // big

        /* flatten */ Power(exponent: 3),
        Island(radius: 1900) // the coast
    ],
)
"#;

fn rewritten(edit: impl FnOnce(&mut Recipe)) -> String {
    let mut recipe = Recipe::from_ron(TEXT).unwrap();
    edit(&mut recipe);
    recipe.rewrite(TEXT).unwrap()
}

#[test]
fn only_what_changed_is_written_again() {
    assert_eq!(rewritten(|_| {}), TEXT);
    let edit = |recipe: &mut Recipe| {
        let Action::Noise(noise) = &mut recipe.height[0].action else { unreachable!() };
        (noise.octaves, noise.persistence) = (5, 0.4);
    };
    assert_eq!(rewritten(edit), TEXT.replace("octaves: 8", "octaves: 5, persistence: 0.4"));
    assert_eq!(
        rewritten(|recipe| recipe.slope_step = 4.0),
        TEXT.replace("    ],\n)", "    ],\n    slope_step: 4,\n)")
    );
}

#[test]
fn a_new_version_is_written_first() {
    let moved = rewritten(|recipe| recipe.version = 2);
    assert_eq!(moved, TEXT.replace("World(\n", "World(\n    version: 2,\n"));
    let line = "World(height: [])";
    let moved = Recipe::from_ron(line).unwrap().version(2).rewrite(line).unwrap();
    assert_eq!(moved, "World(version: 2, height: [])");
}

#[test]
fn steps_take_their_comments_along() {
    let swapped = rewritten(|recipe| recipe.height.swap(0, 2));
    assert!(
        swapped.contains(
            "bottom\n        Island(radius: 1900), // the coast\n\n        /* flatten */ Power"
        ),
        "{swapped}"
    );
    assert!(
        swapped.contains("// the hills\n        Noise(size: 1_400, octaves: 8),  // big\n    ],"),
        "{swapped}"
    );
    let added = rewritten(|recipe| recipe.height.push(Power::new(2.0).into()));
    assert_eq!(
        added,
        TEXT.replace("1900) // the coast", "1900), // the coast\n        Power(exponent: 2)")
    );
    assert_eq!(
        rewritten(|recipe| drop(recipe.height.remove(1))),
        TEXT.replace("\n\n        /* flatten */ Power(exponent: 3),", "")
    );
}

#[test]
fn a_renamed_field_keeps_its_comment() {
    let rename = |recipe: &mut Recipe| {
        recipe.fields = [("tops".to_owned(), recipe.fields["uplands"].clone())].into()
    };
    assert_eq!(rewritten(rename), TEXT.replace("uplands", "tops"));
}

#[test]
fn a_field_can_be_added_to_an_empty_some() {
    let text = "World(height: [], fields: Some())";
    let recipe = Recipe::from_ron(text).unwrap().field("a", [landform::recipe::Constant::new(1.0)]);
    assert_eq!(Recipe::from_ron(&recipe.rewrite(text).unwrap()).unwrap(), recipe);
}
