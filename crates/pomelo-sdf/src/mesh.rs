//! `pomelo mesh`

use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PathBufValueParser, TypedValueParser};
use glam::Vec3;
use pomelo_mesh::{Format, MeshError, Options, RESOLUTIONS, Simplify};
use pomelo_nodes::Aabb;
use pomelo_scene::{Replacement, scratch_for};

use crate::arguments::{Time, finite};
use crate::open::SceneArguments;
use crate::progress::Progress;
use crate::streams::{cannot_write, is_standard_output, print, tell};

/// Write a scene as a closed triangle mesh, and print its size, volume, triangles and parts
#[derive(clap::Args)]
#[command(after_help = "Example: pomelo mesh scene.ron -o scene.3mf --resolution 400 --tolerance 0.001")]
pub struct Mesh {
    #[command(flatten)]
    scene: SceneArguments,
    /// The mesh to write: .stl or .3mf (Z up, millimetres), .glb (metres), or .obj or .ply (the scene's coordinates)
    #[arg(short, long, value_name = "OUT.ply", value_hint = clap::ValueHint::FilePath)]
    #[arg(value_parser = PathBufValueParser::new().try_map(output))]
    output: (PathBuf, Format),
    /// Cells along the longest side, up to 4096
    #[arg(long, value_name = "N", default_value_t = Options::default().resolution)]
    #[arg(value_parser = cells)]
    resolution: u32,
    #[command(flatten)]
    time: Time,
    /// Mesh only what is in the box between these corners, and cap it there. An endless scene gets a box by itself
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", value_parser = corners, allow_hyphen_values = true)]
    cut: Option<Aabb>,
    /// Simplify, staying within this distance of the full mesh, in the scene's units
    #[arg(long, value_name = "D", value_parser = positive, conflicts_with = "triangles")]
    tolerance: Option<f32>,
    /// Simplify to at most this many triangles
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(4..))]
    triangles: Option<u32>,
    /// Millimetres per unit, in place of the scene's setting
    #[arg(long, value_name = "MM", value_parser = positive)]
    unit_mm: Option<f32>,
}

fn output(path: PathBuf) -> Result<(PathBuf, Format), String> {
    let endings = || Format::ALL.map(|format| format!(".{}", format.extension())).join(", ");
    let format = Format::of_path(&path).ok_or_else(|| format!("its name must end in one of {}", endings()))?;
    Ok((path, format))
}

/// Too many is a limit rather than a misuse, so the mesher refuses that.
fn cells(text: &str) -> Result<u32, String> {
    let (least, most) = RESOLUTIONS.into_inner();
    let cells = text.parse().ok().filter(|&cells| cells >= least);
    cells.ok_or_else(|| format!("it must be a whole number from {least} to {most}"))
}

fn positive(text: &str) -> Result<f32, String> {
    Some(finite(text)?).filter(|&number| number > 0.0).ok_or_else(|| "it must be more than 0".into())
}

fn corners(text: &str) -> Result<Aabb, String> {
    let numbers = text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?;
    let (&[a, b], []) = numbers.as_chunks() else { return Err("write two corners, such as -1,0,-1,1,2,1".into()) };
    let (a, b) = (Vec3::from(a), Vec3::from(b));
    a.cmpne(b).all().then(|| Aabb::new(a.min(b), a.max(b))).ok_or_else(|| "the corners must differ on each axis".into())
}

impl Mesh {
    pub fn run(self) -> anyhow::Result<()> {
        let (opened, (path, format)) = (self.scene.open()?, self.output);
        let triangles = self.triangles.map(|most| Simplify::Triangles(most as usize));
        let options = Options {
            resolution: self.resolution,
            time: self.time.seconds,
            cut: self.cut,
            simplify: self.tolerance.map(Simplify::Tolerance).or(triangles),
            colors: format.has_colors(),
            memory: None,
        };
        opened.check_output(&path)?;
        scratch_for(&path).with_context(|| cannot_write(&path))?;
        let progress = Progress::start()?;
        let watch = |stage, done| progress.report(stage, done);
        let (mesh, summary) = pomelo_mesh::build(&opened.program, &options, &watch).map_err(|error| match error {
            MeshError::Scene(problem) => anyhow::Error::from(opened.file.blame(problem)),
            other => other.into(),
        })?;
        let unit_mm = self.unit_mm.unwrap_or(opened.program.scene.unit_mm);
        let written = Replacement::write(&path, |file| format.write(&mesh, unit_mm, file, &watch));
        let written = written.with_context(|| cannot_write(&path))?;
        drop(progress);
        summary.warnings(unit_mm).iter().for_each(|warning| tell("warning", warning));
        let lines = summary.lines(unit_mm);
        if is_standard_output(&path) {
            lines.iter().for_each(|(label, value)| tell(label, value));
        } else {
            // Printing can fail too, and then the old file must stay.
            print(&String::from_iter(lines.iter().map(|(label, value)| format!("{label:10} {value}\n"))))?;
        }
        written.commit().with_context(|| cannot_write(&path))
    }
}
