//! `pomelo check`

use pomelo_field::{Evaluator, Tape};

use crate::open::SceneArguments;
use crate::streams::print;

/// Report every problem in a scene
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    scene: SceneArguments,
}

impl Check {
    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.scene.open()?;
        let (program, scene) = (&opened.program, &opened.file.scene);
        let frame = opened.located(program.at(0.0))?;
        opened.located(Evaluator::<1>::new(program, &frame, &Tape::new(program)))?;
        let count = scene.graphs().map(|(_, nodes)| nodes.len()).sum::<usize>();
        let (plural, note) =
            (if count == 1 { "" } else { "s" }, if program.root.is_none() { ", and nothing to draw" } else { "" });
        print(&format!("{}: no problems in {count} node{plural}{note}\n", opened.file.path.display()))
    }
}
