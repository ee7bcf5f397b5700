//! A Debian package of the release build.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::packages::{self, output_of};
use crate::{Outcome, release_binary, root, run};

/// Loaded while running, where `dpkg-shlibdeps` cannot see them.
const LOADED: &str = "libvulkan1, libwayland-client0, libx11-xcb1, libxcursor1, libxi6, libxkbcommon-x11-0";

const DESCRIPTION: &str = "node-graph SDF modelling editor
 Wire primitives and operators into a signed distance field, see it live,
 and export it as a shader, a picture or a printable mesh.";

fn place(from: &Path, to: &Path) -> Outcome {
    fs::create_dir_all(to.parent().ok_or("a file has a folder")?)?;
    fs::copy(from, to).map(drop).map_err(|error| format!("cannot copy {}: {error}", from.display()).into())
}

pub fn build() -> Outcome {
    packages::install(&[packages::TO_RUN, &["dpkg-dev"]].concat())?;
    let (binary, out) = (release_binary()?, root().join("target/deb"));
    let (tree, share) = (out.join("debian/pomelo"), out.join("debian/pomelo/usr/share"));
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    place(&binary, &tree.join("usr/bin/pomelo"))?;
    for (from, to) in [
        ("assets/pomelo.desktop", "applications/pomelo.desktop"),
        ("assets/icon.svg", "icons/hicolor/scalable/apps/pomelo.svg"),
        ("LICENSE-MIT", "doc/pomelo/copyright"),
    ] {
        place(&root().join(from), &share.join(to))?;
    }
    for entry in root().join("assets/fonts").read_dir()? {
        let path = entry?.path();
        if let Some(name) = path.file_name().filter(|_| path.extension().is_some_and(|extension| extension == "txt")) {
            place(&path, &share.join("doc/pomelo/fonts").join(name))?;
        }
    }
    run(Command::new(&binary).arg("manual").arg(&share))?;
    run(Command::new("gzip").args(["-9", "--no-name", "--recursive"]).arg(share.join("man")))?;

    fs::write(out.join("debian/control"), "")?;
    let linked =
        output_of(Command::new("dpkg-shlibdeps").args(["-O", "debian/pomelo/usr/bin/pomelo"]).current_dir(&out))?;
    let linked = linked.trim().strip_prefix("shlibs:Depends=").ok_or("dpkg-shlibdeps found no libraries")?;
    let architecture = output_of(Command::new("dpkg").arg("--print-architecture"))?;
    let fields = [
        ("Package", "pomelo"),
        ("Version", env!("CARGO_PKG_VERSION")),
        ("Architecture", architecture.trim()),
        ("Maintainer", "The Pomelo contributors"),
        ("Section", "graphics"),
        ("Priority", "optional"),
        ("Depends", &format!("{linked}, {LOADED}, mesa-vulkan-drivers | vulkan-icd")),
        ("Recommends", "xdg-desktop-portal | zenity"),
        ("Suggests", "ffmpeg, fonts-noto-cjk"),
        ("Description", DESCRIPTION),
    ];
    fs::create_dir_all(tree.join("DEBIAN"))?;
    fs::write(tree.join("DEBIAN/control"), fields.map(|(name, value)| format!("{name}: {value}\n")).concat())?;
    run(Command::new("dpkg-deb").args(["--root-owner-group", "--build"]).arg(&tree).arg(&out))
}
