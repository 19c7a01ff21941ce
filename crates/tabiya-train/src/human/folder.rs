//! The files of a run, and whose they are.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tabiya_files::{OutputError, Outputs};
use tabiya_human::Model;

use super::checkpoint::{Checkpoint, Recipe};
use super::epoch::curves;
use super::error::TrainError;

/// The name of the model in a run's folder.
pub const MODEL: &str = "model.human";
/// The name of the chart of the fit by epoch in a run's folder.
pub const CURVES: &str = "fit.svg";
/// The name of the checkpoint in a run's folder.
pub const CHECKPOINT: &str = "checkpoint.bin";
/// The name of the folder of searched positions in an unfinished run's folder.
pub const SCORES: &str = "scores";

#[derive(Debug)]
pub(super) struct Folder(pub(super) PathBuf);

impl Folder {
    /// The state of the run of `recipe`: the one that is there, or a new one. Only with `force`
    /// does it replace anything that the run did not make.
    pub(super) fn open(&self, recipe: Recipe, force: bool) -> Result<Checkpoint, TrainError> {
        let path = self.0.join(CHECKPOINT);
        fs::create_dir_all(&self.0).map_err(TrainError::io(&self.0))?;
        match Checkpoint::load(&path).map(|state| (state.recipe.difference(&recipe), state)) {
            Ok((None, state)) => return self.resume(state, force),
            Ok((Some(difference), _)) if !force => {
                return Err(TrainError::OtherRun { path, difference });
            }
            Err(cause) if !force && cause.kind() != io::ErrorKind::NotFound => {
                return Err(TrainError::Io { path, cause });
            }
            _ => {}
        }
        let mut outputs = Outputs::default().force(force);
        for name in [MODEL, CURVES, CHECKPOINT] {
            outputs.check(self.0.join(name))?;
        }
        let mut state = Checkpoint::new(recipe);
        self.save(&mut state)?;
        Ok(state)
    }

    /// Checks that the model is the one that the run left. If that run was killed between its
    /// checkpoint and its model, this finishes the saving.
    fn resume(&self, state: Checkpoint, force: bool) -> Result<Checkpoint, TrainError> {
        let (path, found) = (self.0.join(MODEL), self.model_checksum());
        if found.is_some() && found == state.best.as_ref().map(Model::checksum) {
            return Ok(state);
        }
        let is_ours = found.is_some() && found == state.replaced;
        if path.exists() && !is_ours && !force {
            return Err(OutputError::Exists(path).into());
        }
        self.publish(&state)?;
        Ok(state)
    }

    fn model_checksum(&self) -> Option<u32> {
        Model::read(self.0.join(MODEL)).ok().map(|model| model.checksum())
    }

    /// The checkpoint goes first, since the other two files can be made from it.
    pub(super) fn save(&self, state: &mut Checkpoint) -> Result<(), TrainError> {
        state.replaced = self.model_checksum();
        write(&self.0.join(CHECKPOINT), &state.to_bytes().map_err(TrainError::io(&self.0))?)?;
        self.publish(state)
    }

    fn publish(&self, state: &Checkpoint) -> Result<(), TrainError> {
        let Some(model) = &state.best else { return Ok(()) };
        let svg = curves(&state.history).map_err(TrainError::io(&self.0))?;
        write(&self.0.join(CURVES), svg.as_bytes())?;
        write(&self.0.join(MODEL), &model.to_bytes())
    }
}

pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), TrainError> {
    tabiya_files::replace(path, |file| file.write_all(bytes)).map_err(TrainError::io(path))
}
