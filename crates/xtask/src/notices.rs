//! The licences of all that is built into the binary, which must go wherever it does.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{Outcome, cargo, output_of, root};

/// Pomelo's own licence, and those of its fonts.
pub fn copyright() -> Outcome<String> {
    let read = |name| fs::read_to_string(root().join(name));
    let parts = [
        "Pomelo is under the MIT licence or the Apache License, Version 2.0, at your option. The second is in\n\
         /usr/share/common-licenses/Apache-2.0. libraries.gz has the licences of the libraries that are built in.\n"
            .into(),
        read("LICENSE-MIT")?,
        read("assets/fonts/OpenSans-Bold.txt")?.replace("LICENSE-APACHE", "the file named above"),
        "The editor's fonts, Inter and JetBrains Mono:\n\n".to_owned() + &read("assets/fonts/OFL.txt")?,
    ];
    Ok(parts.join("\n----\n\n"))
}

/// Each crate that is linked with its licence, then each distinct licence file with the crates that carry it.
pub fn libraries() -> Outcome<String> {
    let tree = output_of(&mut cargo("tree --locked --package pomelo-sdf --edges normal,no-proc-macro --prefix none"))?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata: Value = serde_json::from_str(&output_of(&mut cargo("metadata --locked --format-version 1"))?)?;
    let mut list = "These Rust crates are built in, unchanged. Their source is on crates.io.\n\n".to_owned();
    let mut texts = BTreeMap::<String, Vec<String>>::new();
    for package in metadata["packages"].as_array().ok_or("cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if !linked.contains(&*name) {
            continue;
        }
        list += &format!("{name}: {}\n", field("license"));
        for entry in Path::new(field("manifest_path")).with_file_name("").read_dir()? {
            let path = entry?.path();
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            if path.is_file() && ["LICEN", "COPY", "NOTICE"].iter().any(|start| file.starts_with(start)) {
                texts.entry(String::from_utf8_lossy(&fs::read(path)?).into()).or_default().push(name.clone());
            }
        }
    }
    list.extend(texts.iter().map(|(text, crates)| format!("\n---- {}\n\n{text}", crates.join(", "))));
    Ok(list)
}
