//! `pomelo probe`

use std::fmt::Write;
use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, anyhow};
use glam::Vec3;
use pomelo_field::{Evaluator, Tape};

use crate::arguments::{Time, finite};
use crate::open::SceneArguments;
use crate::streams::offer;

const LONGEST_LINE: usize = 4096;

/// Read "x y z" lines from standard input, and print "distance material" for each
#[derive(clap::Args)]
#[command(after_help = "Example: echo 0 1 0 | pomelo probe scene.ron --time 0.5")]
pub struct Probe {
    #[command(flatten)]
    scene: SceneArguments,
    #[command(flatten)]
    time: Time,
}

/// None for a blank line.
fn point(line: &str) -> anyhow::Result<Option<Vec3>> {
    anyhow::ensure!(line.len() <= LONGEST_LINE, "it is longer than {LONGEST_LINE} bytes");
    let fields =
        line.trim_start_matches('\u{feff}').split_whitespace().map(|field| finite(field.trim_end_matches(',')));
    match fields.collect::<Result<Vec<_>, _>>().map_err(|message| anyhow!(message))?[..] {
        [] => Ok(None),
        [x, y, z] => Ok(Some(Vec3::new(x, y, z))),
        ref others => Err(anyhow!("expected the three numbers x y z, but found {}", others.len())),
    }
}

impl Probe {
    pub fn run(self) -> anyhow::Result<()> {
        let opened = self.scene.open()?;
        let (frame, tape) = (opened.located(opened.program.at(self.time.seconds))?, Tape::new(&opened.program));
        let mut evaluator: Evaluator = opened.located(Evaluator::new(&opened.program, &frame, &tape))?;
        let mut input = BufReader::with_capacity(1 << 16, std::io::stdin());
        let (mut line, mut points) = (String::new(), Vec::new());
        for number in 1u64.. {
            line.clear();
            let read = input.by_ref().take(LONGEST_LINE as u64 + 1).read_line(&mut line);
            let read = read.map_err(Into::into).and_then(|_| point(&line));
            points.extend(read.as_ref().ok().copied().flatten());
            // Answering before each wait for input lets another program ask one point at a time.
            if read.is_err() || !input.buffer().contains(&b'\n') {
                let mut answers = String::new();
                for (distance, surface) in evaluator.probe(&std::mem::take(&mut points)) {
                    writeln!(answers, "{distance} {}", surface.material)?;
                }
                if offer(&answers)?.is_break() {
                    break;
                }
            }
            read.with_context(|| format!("line {number} of the input"))?;
            if line.is_empty() {
                break;
            }
        }
        Ok(())
    }
}
