//! From a file's bytes, or pasted text, to a checked scene.

use super::literal::Literal;
use super::read::{self, Lines};
use super::{migrate, syntax};
use crate::limits::{MAX_COMMAS, MAX_FILE_BYTES};
use crate::{Problem, Scene, VERSION};

/// The problems come in the order of their lines.
type Opened<T = (Scene, Lines)> = Result<T, Vec<Problem>>;

impl Scene {
    /// Reads and checks a scene.
    pub fn from_ron(text: &str) -> Opened<Self> {
        Self::from_bytes(text.as_bytes())
    }

    /// Reads UTF-8, or UTF-16 with a byte order mark.
    pub fn from_bytes(bytes: &[u8]) -> Opened<Self> {
        open_bytes(bytes).map(|(scene, _)| scene)
    }

    /// Reads a whole scene, or some lines of its nodes in the present version.
    pub fn from_pasted(text: &str) -> Opened<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let mut lines = text.split(['\n', '\r']).map(str::trim);
        match lines.find(|line| !(line.is_empty() || line.starts_with("//"))) {
            Some(first) if first.starts_with('"') => {
                Self::from_ron(&format!("Scene(version: {VERSION}, nodes: {{{text}\n}})"))
            }
            _ => Self::from_ron(text),
        }
    }
}

fn refuse<T>(line: Option<usize>, message: impl Into<String>) -> Opened<T> {
    Err(vec![Problem { line, ..Problem::new(message) }])
}

fn line_at(text: &str, offset: usize) -> Option<usize> {
    Some(1 + text[..offset].matches('\n').count())
}

/// The text of a file that is UTF-8, or UTF-16 with a byte order mark, with each line ending in LF.
pub fn decode(bytes: &[u8]) -> Result<String, Problem> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed) {
        Some(at) => Err(Problem {
            line: line_at(&text, at),
            ..Problem::new("this is not Unicode text. Save the file as UTF-8")
        }),
        None => Ok(text),
    }
}

pub fn open_bytes(bytes: &[u8]) -> Opened {
    if bytes.len() > MAX_FILE_BYTES {
        return refuse(None, format!("a scene may be at most {} MiB", MAX_FILE_BYTES >> 20));
    }
    let text = decode(bytes).map_err(|problem| vec![problem])? + "\n";
    if text.trim().is_empty() {
        refuse(None, format!("the file is empty; the smallest scene is `Scene(version: {VERSION})`"))
    } else if text.matches(',').nth(MAX_COMMAS).is_some() {
        refuse(None, format!("a scene may have at most {MAX_COMMAS} fields, values and wires, counted by commas"))
    } else {
        open(&text)
    }
}

fn open(text: &str) -> Opened {
    let version = syntax::version(text);
    if let Some(version) = version {
        let line = line_at(text, syntax::offset(text, version));
        match f32::read(version) {
            Some(number) if (1..=VERSION).any(|known| number == known as f32) => {}
            Some(number) if number > VERSION as f32 => {
                let made = format!("this scene was made by a newer Pomelo: it is version {version}");
                return refuse(line, format!("{made}, and this Pomelo reads up to version {VERSION}"));
            }
            _ => return refuse(line, format!("`version` must be a whole number from 1 to {VERSION}")),
        }
    }
    let (mut scene, lines, mut problems) = read::scene(text, &syntax::parse(text).map_err(|problem| vec![problem])?);
    if version.is_none() {
        problems.add(|| Problem { line: Some(1), ..Problem::new(format!("`version: {VERSION}` is missing")) });
    }
    if version.and_then(f32::read) == Some(1.0) {
        migrate::from_version_1(&mut scene);
    }
    scene.check_into(&mut problems, |_, _| {});
    let mut problems: Vec<_> = problems.finish().into_iter().map(|problem| lines.locate(problem)).collect();
    problems.sort_by_key(|problem| problem.line.unwrap_or(usize::MAX));
    if problems.is_empty() { Ok((scene, lines)) } else { Err(problems) }
}
