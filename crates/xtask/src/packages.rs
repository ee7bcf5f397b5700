//! The Debian and npm packages that Pomelo needs, and installing those that are missing.

use std::process::Command;

use crate::{Outcome, output_of, root, run};

/// Vulkan and the window's libraries. They are loaded while running, where `dpkg-shlibdeps` cannot see them.
pub const LOADED: &[&str] =
    &["libvulkan1", "libwayland-client0", "libx11-xcb1", "libxcursor1", "libxi6", "libxkbcommon-x11-0"];

/// Besides those that are loaded.
pub const TO_RUN: &[&str] = &[
    // A linker.
    "build-essential",
    // Drivers for AMD and Intel, and a software one.
    "mesa-vulkan-drivers",
    // File dialogs, on a desktop that has no portal.
    "zenity",
    // Names in Chinese or Japanese.
    "fonts-droid-fallback",
];

pub const TO_TEST: &[&str] = &[
    // What compiles, runs and encodes exports.
    "chromium",
    "ffmpeg",
    "glslang-tools",
    // Readers of meshes.
    "admesh",
    "prusa-slicer",
    // A real window, and keys for it.
    "xdotool",
    "xvfb",
];

/// Installs what npm/package-lock.json lists, for the tests. Any Node.js that is already there will do.
pub fn install_from_npm() -> Outcome {
    let npm = || Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    if npm().arg("--version").output().is_err() {
        install(&["npm"])?;
    }
    let options = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];
    run(npm().arg("ci").args(options).current_dir(root().join("crates/xtask/npm")))
}

pub fn install(wanted: &[&str]) -> Outcome {
    let Ok(listed) =
        output_of(Command::new("dpkg-query").args(["--show", "--showformat=${Package} ${db:Status-Status}\n"]))
    else {
        if cfg!(target_os = "linux") {
            println!(
                "This is not Debian, so nothing is installed. Debian's names for what is needed: {}",
                wanted.join(" ")
            );
        }
        return Ok(());
    };
    let installed: Vec<_> = listed.lines().filter_map(|line| line.strip_suffix(" installed")).collect();
    let missing: Vec<_> = wanted.iter().copied().filter(|package| !installed.contains(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    println!("Installing system packages: {}", missing.join(" "));
    let is_root = output_of(Command::new("id").arg("-u"))?.trim() == "0";
    let apt = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"]);
        command
    };
    run(apt().arg("update"))?;
    run(apt().args(["install", "--no-install-recommends"]).args(missing))
}
