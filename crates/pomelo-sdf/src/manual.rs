//! `pomelo manual`, for packagers.

use std::fs::{File, create_dir_all};
use std::path::PathBuf;

use anyhow::Context;
use clap::CommandFactory;
use clap_complete::{Generator, Shell};

use crate::arguments::Arguments;
use crate::streams::cannot_write;

/// Write the man pages and shell completions
#[derive(clap::Args)]
pub struct Manual {
    /// The folder that will be installed as /usr/share
    share: PathBuf,
}

impl Manual {
    pub fn run(self) -> anyhow::Result<()> {
        self.write().with_context(|| cannot_write(&self.share))
    }

    fn write(&self) -> std::io::Result<()> {
        let folder = |name: &str| create_dir_all(self.share.join(name)).map(|()| self.share.join(name));
        clap_mangen::generate_to(Arguments::command(), folder("man/man1")?)?;
        let mut command = Arguments::command().bin_name("pomelo");
        command.build();
        for (shell, place, name) in [
            (Shell::Bash, "bash-completion/completions", "pomelo"),
            (Shell::Fish, "fish/vendor_completions.d", "pomelo.fish"),
            (Shell::Zsh, "zsh/vendor-completions", "_pomelo"),
        ] {
            shell.try_generate(&command, &mut File::create(folder(place)?.join(name))?)?;
        }
        Ok(())
    }
}
