//! `pomelo check`

use pomelo_field::{Evaluator, Program};
use pomelo_scene::{FileError, Problem, Scene, SceneFile};

use crate::open::{SceneArguments, warn};
use crate::streams::print;

/// Finding that an outline is bad can take a while.
const MOST_BAD_TABLES: usize = 50;

/// Report every problem in a scene
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    scene: SceneArguments,
}

impl Check {
    pub fn run(self) -> anyhow::Result<()> {
        let file = self.scene.load()?;
        let mut problems: Vec<_> = bad_tables(&file.scene).take(MOST_BAD_TABLES).collect();
        match evaluable(&file.scene) {
            Ok(program) if problems.is_empty() => return approve(&file, &program),
            Err(problem) if !problems.contains(&problem) => problems.push(problem),
            _ => {}
        }
        let mut problems: Vec<_> = problems.into_iter().flat_map(|problem| file.blame(problem).problems).collect();
        problems.sort_by_key(|problem| problem.line);
        Err(FileError { path: file.path, problems }.into())
    }
}

/// The outlines and curves that cannot be made, whether or not the output reaches them.
fn bad_tables(scene: &Scene) -> impl Iterator<Item = Problem> {
    let nodes = scene.graphs().flat_map(|(group, nodes)| nodes.iter().map(move |(name, node)| (group, name, node)));
    nodes.filter_map(|(group, name, node)| Some(Problem::new(node.check_table().err()?).on_node(group, name)))
}

fn evaluable(scene: &Scene) -> Result<Program, Problem> {
    let program = Program::lower(scene)?;
    Evaluator::<1>::new(&program, &program.at(0.0)?, program.tape())?;
    Ok(program)
}

fn approve(file: &SceneFile, program: &Program) -> anyhow::Result<()> {
    warn(file, program);
    let count = file.scene.node_count();
    let (plural, note) =
        (if count == 1 { "" } else { "s" }, if program.root.is_none() { ", and nothing to draw" } else { "" });
    print(&format!("{}: no problems in {count} node{plural}{note}\n", file.path.display()))
}
