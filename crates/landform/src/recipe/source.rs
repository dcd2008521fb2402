//! The text that a recipe came from, kept so that later checks can point into it.

use super::Recipe;
use crate::problem::{Mistake, Problem};
use crate::schema::{Places, bind};
use crate::syntax::{decode, parse};
use crate::{Error, Result};
use std::io::Read;
use std::path::Path;

/// A hundred times the size of a long recipe.
const LARGEST_FILE: usize = 1 << 20;

#[derive(Debug)]
pub(crate) struct Source {
    pub file: String,
    pub title: Option<String>,
    pub text: String,
    places: Places,
}

impl Source {
    /// What messages call a recipe that has no file.
    pub const UNNAMED: &str = "recipe";

    pub fn load(path: &Path) -> Result<(Recipe, Self)> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes))
            .and_then(|length| match length > LARGEST_FILE {
                true => Err(std::io::Error::other(too_large())),
                false => Ok(()),
            })
            .map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
        Self::read(&path.display().to_string(), decode(&bytes))
    }

    pub fn read(file: &str, text: String) -> Result<(Recipe, Self)> {
        let mut mistakes = Vec::new();
        let tree = match text.len() > LARGEST_FILE {
            true => Err(Mistake::new(0..0, too_large())),
            false => parse(&text, &mut mistakes),
        };
        match tree.map(|tree| (bind(&tree.root, &text, &mut mistakes), tree)) {
            Ok((Some((value, places)), tree)) if mistakes.is_empty() => {
                let recipe =
                    Recipe::from_value(value).expect("each kind fits its parameter's type");
                let title = tree.title(&text).map(str::to_owned);
                return Ok((recipe, Self { file: file.to_owned(), title, text, places }));
            }
            Ok(_) => {}
            Err(mistake) => mistakes.push(mistake),
        }
        Err(Error::Recipe(Problem::locate(file, &text, mistakes)))
    }

    /// Places messages, each about the part of the recipe at a path such as `/height/2/from`.
    pub fn problems(&self, remarks: Vec<(String, String)>) -> Vec<Problem> {
        let mistakes = remarks
            .into_iter()
            .map(|(path, message)| Mistake::new(self.places.find(&path), message));
        Problem::locate(&self.file, &self.text, mistakes.collect())
    }
}

fn too_large() -> String {
    format!("a recipe can be at most {} MiB; is this the right file?", LARGEST_FILE >> 20)
}
