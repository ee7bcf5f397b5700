use std::fs;
use std::io::{self, Write};

use pomelo_scene::{Problem, SceneFile, write_atomically};

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("旧 file.txt");
    fs::write(&path, "old").unwrap();
    let failure = write_atomically(&path, |file| file.write_all(b"new").and(Err::<(), _>(io::Error::other("full"))));
    assert_eq!(failure.unwrap_err().to_string(), "full");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use pomelo_scene::Scene;
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.ron"), folder.path().join("link.ron"));
    symlink("real.ron", &link).unwrap();
    Scene::default().save(&link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    Scene { unit_mm: 2.0, ..Scene::default() }.save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(Scene::load(&real).unwrap().unit_mm, 2.0);
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_later_problem_gets_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    fs::write(&path, "Scene(version: 1, nodes: {\n\n\"a\": (kind: \"box\")})").unwrap();
    let error = SceneFile::load(&path).unwrap().blame(Problem::new("too big").on_node(None, &"a".into()));
    assert_eq!(error.to_string(), format!("{}:3: node \"a\": too big", path.display()));
}
