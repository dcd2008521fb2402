//! Where finished files go.

use crate::Result;
use crate::draft::{Draft, Turns, folder_of, sweep};
use crate::guard::{check_disk, check_room};
use crate::output::Output;
use crate::sidecar::Sidecars;
use landform::World;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) enum Destination {
    Disk(Turns),
    Memory { most_bytes: usize, files: Vec<(PathBuf, Vec<u8>)> },
}

impl Destination {
    pub fn disk() -> Self {
        Self::Disk(Turns::default())
    }

    pub fn check_room(&self, world: &World, outputs: &[Output], folder: &Path) -> Result<()> {
        match self {
            Self::Disk(_) => check_disk(world, outputs, folder),
            Self::Memory { most_bytes, .. } => {
                check_room(outputs.iter().map(Output::bytes).sum(), *most_bytes)
            }
        }
    }

    /// Removes what killed runs left where these outputs go.
    pub fn sweep(&self, outputs: &[Output]) {
        if let Self::Disk(_) = self {
            let folders: BTreeSet<_> = outputs.iter().map(|own| folder_of(&own.path)).collect();
            folders.into_iter().for_each(sweep);
        }
    }

    pub fn draft(&self, path: &Path) -> io::Result<Draft> {
        match self {
            Self::Disk(_) => Draft::new(path),
            Self::Memory { .. } => Ok(Draft::in_memory()),
        }
    }

    /// Puts a finished file in its place, and then the JSON beside it.
    pub fn put(
        &mut self,
        output: &Output,
        mut draft: Draft,
        clipped: u64,
        sidecars: &Sidecars,
    ) -> io::Result<()> {
        let Some(path) = output.sidecar_path() else { return self.commit(&output.path, draft) };
        draft.finish()?;
        let mut sidecar = self.draft(&path)?;
        sidecar.write_all(sidecars.text(output, clipped, &mut draft)?.as_bytes())?;
        sidecar.finish()?;
        let _turn = match self {
            Self::Disk(turns) => turns.take(folder_of(&path)),
            Self::Memory { .. } => None,
        };
        self.commit(&output.path, draft)?;
        self.commit(&path, sidecar)
    }

    fn commit(&mut self, path: &Path, draft: Draft) -> io::Result<()> {
        if let (Some(bytes), Self::Memory { files, .. }) = (draft.commit()?, self) {
            files.push((path.to_owned(), bytes));
        }
        Ok(())
    }

    pub fn into_contents(self) -> Vec<(PathBuf, Vec<u8>)> {
        match self {
            Self::Disk(_) => vec![],
            Self::Memory { files, .. } => files,
        }
    }
}
