//! A Debian package of the release build.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Outcome, notices, output_of, packages, release_binary, root, run};

const DESCRIPTION: &str = "node-graph SDF modelling editor
 Wire primitives and operators into a signed distance field, see it live,
 and export it as a shader, a picture or a printable mesh.";

/// What is copied from the repository to /usr/share.
const COPIED: [(&str, &str); 4] = [
    ("assets/pomelo.desktop", "applications/pomelo.desktop"),
    ("assets/icon.svg", "icons/hicolor/scalable/apps/pomelo.svg"),
    ("CHANGELOG.md", "doc/pomelo/changelog"),
    ("examples", "doc/pomelo/examples"),
];

fn copy(from: &Path, to: &Path) -> Outcome {
    fs::create_dir_all(to.parent().ok_or("a file has a folder")?)?;
    run(Command::new("cp").args(["--recursive", "--dereference"]).args([from, to]))
}

fn fill(usr: &Path, binary: &Path) -> Outcome {
    let (share, doc) = (usr.join("share"), usr.join("share/doc/pomelo"));
    copy(binary, &usr.join("bin/pomelo"))?;
    COPIED.iter().try_for_each(|(from, to)| copy(&root().join(from), &share.join(to)))?;
    fs::write(doc.join("copyright"), notices::copyright()?)?;
    fs::write(doc.join("libraries"), notices::libraries()?)?;
    run(Command::new(binary).arg("manual").arg(&share))?;
    let packed = [share.join("man"), doc.join("changelog"), doc.join("libraries")];
    run(Command::new("gzip").args(["-9", "--no-name", "--recursive"]).args(packed))
}

pub fn build() -> Outcome {
    packages::install(&[packages::TO_RUN, packages::LOADED, &["dpkg-dev"]].concat())?;
    let (binary, out) = (release_binary()?, root().join("target/deb"));
    let tree = out.join("debian/pomelo");
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    fill(&tree.join("usr"), &binary)?;
    fs::create_dir_all(tree.join("DEBIAN"))?;

    fs::write(out.join("debian/control"), "")?;
    let linked =
        output_of(Command::new("dpkg-shlibdeps").args(["-O", "debian/pomelo/usr/bin/pomelo"]).current_dir(&out))?;
    let linked = linked.trim().strip_prefix("shlibs:Depends=").ok_or("dpkg-shlibdeps found no libraries")?;
    let in_tree = |script| output_of(Command::new("sh").args(["-c", script]).current_dir(&tree));
    let fields = [
        ("Package", "pomelo"),
        ("Version", env!("CARGO_PKG_VERSION")),
        ("Architecture", &in_tree("dpkg --print-architecture")?),
        ("Maintainer", "The Pomelo contributors"),
        ("Installed-Size", &in_tree("du -sk --apparent-size usr | cut -f1")?),
        ("Section", "graphics"),
        ("Priority", "optional"),
        ("Depends", &format!("{linked}, {}, mesa-vulkan-drivers | vulkan-icd", packages::LOADED.join(", "))),
        ("Recommends", "libdbus-1-3, xdg-desktop-portal | zenity"),
        ("Suggests", "ffmpeg, fonts-noto-cjk"),
        ("Description", DESCRIPTION),
    ];
    fs::write(tree.join("DEBIAN/control"), fields.map(|(name, value)| format!("{name}: {}\n", value.trim())).concat())?;
    // Whoever builds it may have any umask.
    in_tree("find usr -type f -exec md5sum {} + > DEBIAN/md5sums && chmod -R u=rwX,go=rX .")?;
    run(Command::new("dpkg-deb").args(["--root-owner-group", "--build"]).arg(&tree).arg(&out))
}
