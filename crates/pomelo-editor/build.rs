//! Lists the scenes in examples/, which the editor embeds.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it")).join("../../examples");
    println!("cargo::rerun-if-changed=../../examples");
    let mut entries = Vec::new();
    for file in fs::read_dir(folder)? {
        let file = file?.file_name();
        if let Some(name) = file.to_str().and_then(|name| name.strip_suffix(".ron")) {
            let path = format!("/../../examples/{name}.ron");
            entries.push(format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?})))"));
        }
    }
    entries.sort();
    let list = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("examples.rs");
    fs::write(list, format!("&[{}]", entries.join(",\n")))
}
