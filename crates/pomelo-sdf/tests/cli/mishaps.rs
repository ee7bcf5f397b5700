//! What can go wrong around a command that writes. The old file stays, and no other is left.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::{MetadataExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use crate::{Folder, Run, finish};

const BALL: &str = r#"Scene(version: 1, output: "ball", render: (look: Classic), nodes: {"ball": (kind: "sphere")})"#;

/// Each way of writing: its arguments, what follows `-o`, and the file that it writes last.
const WRITERS: [(&str, &str, &str); 8] = [
    ("export scene.ron", "新 a.wgsl", "新 a.wgsl"),
    ("mesh scene.ron --resolution 24", "新 a.stl", "新 a.stl"),
    ("mesh scene.ron --resolution 24", "新 a.3mf", "新 a.3mf"),
    ("render scene.ron --size 64x64", "新 a.png", "新 a.png"),
    ("render scene.ron --size 64x64 --pass normal", "新 a.exr", "新 a.exr"),
    ("render scene.ron --size 64x64 --frames 0", "新 #.png", "新 0.png"),
    ("render scene.ron --size 64x64 --frames 0", "新 a.gif", "新 a.gif"),
    ("render scene.ron --size 64x64 --frames 0", "新 a.mp4", "新 a.mp4"),
];

/// Runs a shell command in which `$0` is the binary.
fn shell(folder: &Folder, script: &str) -> Run {
    finish(folder.program("sh").args(["-c", script, env!("CARGO_BIN_EXE_pomelo")]), "")
}

fn contents(folder: &Folder) -> BTreeMap<OsString, Option<Vec<u8>>> {
    let entries = folder.path("").read_dir().unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).ok())).collect()
}

fn with_old(name: &str) -> Folder {
    let folder = Folder::with_scene(BALL);
    fs::write(folder.path(name), "old").unwrap();
    folder
}

#[track_caller]
fn assert_refused(folder: &Folder, script: &str, reason: &str) {
    let (before, run) = (contents(folder), shell(folder, script));
    let said = run.errors.lines().filter(|line| !line.contains("XDG_RUNTIME_DIR")).collect::<Vec<_>>();
    assert!(run.status == 1 && said.len() == 1 && said[0].contains(reason), "{script}: {}", run.errors);
    assert!(said[0].starts_with("error: ") && contents(folder) == before, "{script}: {}", run.errors);
}

#[test]
fn a_full_disk_keeps_the_old_file() {
    for (arguments, output, file) in WRITERS {
        let script = format!("ulimit -f 1; \"$0\" {arguments} -o '{output}'");
        assert_refused(&with_old(file), &script, &format!("cannot write {file}"));
    }
}

#[test]
fn a_sequence_replaces_all_of_its_frames_or_none() {
    let (folder, script) =
        (Folder::with_scene(BALL), "\"$0\" render scene.ron -o '#.png' --size 48x48 --turntable --fps 2");
    fs::write(folder.path("scene.ron"), BALL.replace("sphere", "tetrahedron")).unwrap();
    assert_eq!(shell(&folder, script).status, 0);
    let frames = contents(&folder);
    (0..8).for_each(|frame| fs::write(folder.path(&format!("{frame}.png")), "old").unwrap());
    // Any one frame fits.
    let blocks = frames.values().flatten().map(|bytes| bytes.len().div_ceil(512)).max().unwrap();
    assert_refused(&folder, &format!("ulimit -f {blocks}; {script}"), "File too large");
    assert_eq!(shell(&folder, script).status, 0);
    assert!(contents(&folder) == frames);
}

#[test]
fn a_read_only_folder_or_file_is_refused() {
    for (arguments, output, file) in WRITERS {
        for locked in [".", file] {
            let folder = with_old(file);
            // Root may write anywhere, until it gives that up.
            let is_root = folder.path(file).metadata().unwrap().uid() == 0;
            let as_user = if is_root { "setpriv --bounding-set -dac_override" } else { "" };
            let script =
                format!("chmod a-w '{locked}'; trap 'chmod u+w .' EXIT; {as_user} \"$0\" {arguments} -o '{output}'");
            assert_refused(&folder, &script, "Permission denied");
        }
    }
}

#[test]
fn a_link_is_written_through() {
    for (arguments, output, file) in WRITERS {
        let folder = with_old("真 file");
        symlink("真 file", folder.path(file)).unwrap();
        assert_eq!(shell(&folder, &format!("\"$0\" {arguments} -o '{output}'")).status, 0, "{output}");
        assert!(folder.path(file).is_symlink() && folder.path("真 file").metadata().unwrap().len() > 100);
        assert_eq!(contents(&folder).len(), 3);
    }
}

#[test]
fn a_folder_or_the_scene_itself_is_not_replaced() {
    for (arguments, output, _) in WRITERS {
        let (folder, script) = (Folder::with_scene(BALL), format!("\"$0\" {arguments} -o '{output}'"));
        symlink("./scene.ron", folder.path(output)).unwrap();
        assert_refused(&folder, &script, "it is the scene itself");
        fs::remove_file(folder.path(output)).and_then(|()| fs::create_dir(folder.path(output))).unwrap();
        assert_refused(&folder, &script, "it is a folder");
    }
    assert_refused(&Folder::with_scene(BALL), "\"$0\" render scene.ron --turntable -o frames/", "it is a folder");
}

#[test]
fn no_link_to_the_scene_is_written_through() {
    for (arguments, output, file) in WRITERS {
        for link in ["ln", "ln -s"] {
            let folder = Folder::with_scene(BALL);
            shell(&folder, &format!("{link} scene.ron '{file}'"));
            assert_refused(&folder, &format!("\"$0\" {arguments} -o '{output}'"), "it is the scene itself");
        }
    }
    assert_refused(&Folder::with_scene(BALL), "\"$0\" export scene.ron -o /dev/fd/3 3>> scene.ron", "the scene itself");
}

#[test]
fn frames_need_a_file_each() {
    let (folder, script) = (with_old("1.png"), "\"$0\" render scene.ron --size 8x8 --frames 0-3 -o");
    fs::hard_link(folder.path("1.png"), folder.path("3.png")).unwrap();
    assert_refused(&folder, &format!("{script} '#.png'"), "cannot write 3.png: it is the same file as 1.png");
    assert_refused(&folder, &format!("{script} /dev/fd/1"), "a file each");
}

#[test]
fn a_descriptor_is_written_where_the_shell_left_it() {
    for (arguments, output, _) in WRITERS.into_iter().filter(|(_, output, file)| output == file) {
        let (folder, script) = (Folder::with_scene(BALL), format!("\"$0\" {arguments} -o '{output}'"));
        shell(&folder, &script);
        let expected = [b"old\n", &*fs::read(folder.path(output)).unwrap(), b"end\n"].concat();
        for (descriptor, whole) in [
            ("/dev/stdout", format!("echo old > log; {script} >> log && echo end >> log")),
            ("/dev/fd/1", format!("(echo old; {script}; echo end) > log")),
            ("/proc/self/fd/7", format!("(echo old >&7; {script}; echo end >&7) 7> log")),
            ("/proc/$$/fd/7", format!("echo old > log; exec 7>> log; {script}; echo end >> log")),
        ] {
            let run = shell(&folder, &format!("ln -sf {descriptor} '{output}'; {whole}"));
            assert!(fs::read(folder.path("log")).unwrap() == expected, "{whole}: {}", run.errors);
        }
    }
    assert_refused(&with_old("log"), "\"$0\" render scene.ron -o /dev/fd/4 4>&-", "No such file");
}

#[test]
fn a_replaced_file_keeps_its_owner_and_its_other_names() {
    for (arguments, output, file) in WRITERS {
        let (folder, script) = (with_old(file), format!("\"$0\" {arguments} -o '{output}'"));
        let (path, owner) = (folder.path(file), |file: fs::Metadata| (file.uid(), file.gid(), file.mode()));
        // Only root can give a file away, and it is tried with that right and without.
        let is_given = chown(&path, Some(1234), Some(5678)).is_ok();
        let before = owner(path.metadata().unwrap());
        for prefix in ["", if is_given { "setpriv --bounding-set -chown" } else { "" }] {
            fs::write(&path, "old").unwrap();
            assert_eq!(shell(&folder, &format!("{prefix} {script}")).status, 0);
            assert!(owner(path.metadata().unwrap()) == before && fs::read(&path).unwrap().len() > 100, "{output}");
        }
        let new = fs::read(&path).unwrap();
        fs::write(&path, "old").and_then(|()| fs::hard_link(&path, folder.path("twin"))).unwrap();
        assert_refused(&folder, &format!("ulimit -f 1; {script}"), "cannot write");
        assert_eq!(shell(&folder, &script).status, 0);
        assert!(fs::read(folder.path("twin")).unwrap() == new && contents(&folder).len() == 3, "{output}");
    }
}

#[test]
fn a_full_standard_output_is_a_failure() {
    for arguments in ["check scene.ron", "probe scene.ron", "export scene.ron", "nodes", "mesh scene.ron -o a.stl"] {
        let script = format!("echo 0 0 0 | \"$0\" {arguments} > /dev/full");
        assert_refused(&with_old("a.stl"), &script, "cannot write to standard output");
    }
}

#[test]
fn closed_pipes_change_no_result() {
    for (arguments, status) in [("export scene.ron", 0), ("nodes", 0), ("mesh scene.ron -o a.stl", 0), ("check no", 1)]
    {
        let (folder, (_, closed)) = (Folder::with_scene(BALL), std::io::pipe().unwrap());
        let ended = folder.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!((ended.code(), folder.path("a.stl").exists()), (Some(status), arguments.contains("a.stl")));
    }
}

#[test]
fn what_would_not_fit_in_memory_is_refused() {
    for arguments in [
        "mesh scene.ron -o a.stl --resolution 4096",
        "render scene.ron -o a.gif --size 16384x16384",
        "render scene.ron -o a.png --size 16384x16384",
        "render scene.ron -o a.png --size 13000x13000",
        "render scene.ron -o a.exr --size 16384x16384 --pass depth",
        "render scene.ron -o a.mp4 --size 16384x16384",
    ] {
        // Each thread takes address space.
        let threads = "RAYON_NUM_THREADS=2 LP_NUM_THREADS=2";
        assert_refused(&with_old("a.gif"), &format!("ulimit -v 2000000; {threads} \"$0\" {arguments}"), "MB of memory");
    }
}

/// Whether it has a file open in the folder that is not the scene.
fn is_writing(child: &Child, folder: &Folder) -> bool {
    let open = fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap();
    let mut files = open.filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
    files.any(|file| file.starts_with(folder.path("").canonicalize().unwrap()) && !file.ends_with("scene.ron"))
}

#[test]
fn a_signal_keeps_the_old_file_and_leaves_no_other() {
    let [interrupt, kill, terminate] = [2, 9, 15];
    for (arguments, file, signals) in [
        ("render scene.ron -o a.png --size 8000x8000", "a.png", &[interrupt, kill][..]),
        ("render scene.ron -o #.png --size 8000x8000 --turntable", "0.png", &[terminate, kill]),
        ("render scene.ron -o a.gif --size 64x64 --duration 10000", "a.gif", &[interrupt, kill]),
        ("render scene.ron -o a.mp4 --size 64x64 --duration 10000", "a.mp4", &[terminate]),
        ("mesh scene.ron -o a.obj --resolution 700", "a.obj", &[interrupt, terminate]),
    ] {
        for &signal in signals {
            let folder = with_old(file);
            let (before, mut child) = (contents(&folder), folder.command(arguments).spawn().unwrap());
            while !is_writing(&child, &folder) {
                assert!(child.try_wait().unwrap().is_none(), "{arguments} ended too soon");
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
            shell(&folder, &format!("kill -{signal} {}", child.id()));
            assert_eq!(child.wait().unwrap().signal(), Some(signal), "{arguments}");
            assert!(contents(&folder) == before, "{arguments}, after signal {signal}");
        }
    }
}
