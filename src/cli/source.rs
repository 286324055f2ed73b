//! The world that a command works on: a file, a preset and a seed, each overriding those before it.

use std::path::{Path, PathBuf};

use super::Failure;
use crate::formats::import::{load_world, read_settings};
use crate::terrain::{Settings, Value, World};

#[derive(clap::Args)]
#[command(next_help_heading = "World")]
pub(super) struct Source {
    /// A settings file. Its images are looked for beside it
    #[arg(value_name = "WORLD.JSON", help_heading = None)]
    pub(super) file: Option<PathBuf>,

    /// alpine (the default), islands, canyon, dunes, fjords or classic
    #[arg(long)]
    pub(super) preset: Option<String>,

    /// A whole number from 0 to 4294967295, or any text
    #[arg(long, allow_negative_numbers = true)]
    pub(super) seed: Option<String>,
}

impl Source {
    pub(super) fn load(&self) -> Result<World, Failure> {
        let Some(file) = &self.file else { return self.build(Value::Map(Vec::new()), Path::new("")) };
        let world = read_settings(file).map_err(Failure::from);
        let world = world.and_then(|given| self.build(given, file.parent().unwrap_or(Path::new(""))));
        world.map_err(|error| format!("{}: {error}", file.display()).into())
    }

    fn build(&self, mut given: Value, folder: &Path) -> Result<World, Failure> {
        for (name, text) in [("preset", &self.preset), ("seed", &self.seed)] {
            if let Some(text) = text {
                given.overlay(&Value::Map(vec![(name.to_owned(), Value::Text(text.clone()))]));
            }
        }
        Ok(load_world(Settings::from_value(&given)?, folder)?)
    }
}
