//! The scene that a command works on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pomelo_field::Program;
use pomelo_render::RenderError;
use pomelo_scene::{Problem, SceneFile};

use crate::streams::{cannot_write, tell};

#[derive(clap::Args)]
pub struct SceneArguments {
    /// The scene, a .ron file
    scene: PathBuf,
    /// Give one of the scene's named parameters a value. May be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    assignments: Vec<(String, f32)>,
}

fn assignment(text: &str) -> Result<(String, f32), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.into(), crate::arguments::finite(value)?))
}

pub struct Opened {
    pub file: SceneFile,
    pub program: Arc<Program>,
}

impl SceneArguments {
    pub fn open(&self) -> anyhow::Result<Opened> {
        let file = self.load()?;
        let program = Program::lower(&file.scene).map_err(|problem| file.blame(problem))?;
        warn(&file, &program);
        Ok(Opened { file, program: Arc::new(program) })
    }

    /// The file, with the parameters set.
    pub fn load(&self) -> anyhow::Result<SceneFile> {
        let mut file = SceneFile::load(&self.scene)?;
        for (name, value) in &self.assignments {
            let Some(parameter) = file.scene.parameters.get_mut(name.as_str()) else {
                let known = file.scene.parameters.keys().map(|known| &**known);
                return Err(file
                    .blame(Problem::new(format!("--set: {}", pomelo_scene::unknown("parameter", name, known))))
                    .into());
            };
            anyhow::ensure!(
                (parameter.min..=parameter.max).contains(value),
                "--set: parameter {name:?} goes from {} to {}, and {value} is outside that",
                parameter.min,
                parameter.max
            );
            parameter.value = *value;
        }
        Ok(file)
    }
}

pub fn warn(file: &SceneFile, program: &Program) {
    program.warnings().into_iter().for_each(|warning| tell("warning", &file.blame(warning).to_string()));
}

impl Opened {
    /// Refuses a path that cannot have been meant as the file to write.
    pub fn check_output(&self, path: &Path) -> anyhow::Result<()> {
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        anyhow::ensure!(!is_folder, "{}: it is a folder. Name a file in it", cannot_write(path));
        self.check_overlap([path.into()])
    }

    /// Refuses files that are the scene or one another, through links.
    pub fn check_overlap(&self, paths: impl IntoIterator<Item = PathBuf>) -> anyhow::Result<()> {
        pomelo_scene::check_outputs(paths, Some(&self.file.path)).map_err(anyhow::Error::msg)
    }

    /// Gives a problem its file and line.
    pub fn located<T>(&self, result: Result<T, impl Into<RenderError>>) -> anyhow::Result<T> {
        result.map_err(|error| match error.into() {
            RenderError::Scene(problem) => self.file.blame(problem).into(),
            other => other.into(),
        })
    }
}
