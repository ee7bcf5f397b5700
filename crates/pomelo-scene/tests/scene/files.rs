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

#[cfg(unix)]
#[test]
fn every_hard_link_gets_the_new_contents_longer_or_shorter() {
    let folder = tempfile::tempdir().unwrap();
    let [path, twin] = ["a", "b"].map(|name| folder.path().join(name));
    fs::write(&path, "old").and_then(|()| fs::hard_link(&path, &twin)).unwrap();
    for text in ["much longer", "short", "equal", ""] {
        write_atomically(&path, |file| file.write_all(text.as_bytes())).unwrap();
        assert_eq!(fs::read_to_string(&twin).unwrap(), text);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_keeps_its_own_acl_and_gets_none_from_its_folder() {
    const ACCESS: &str = "system.posix_acl_access";
    // In the kernel's form: a version, then entries for the owner, one user, the group, the mask and all others.
    let acl = |user: u32| {
        let entries = [(1, u32::MAX), (2, user), (4, u32::MAX), (16, u32::MAX), (32, u32::MAX)];
        let words = entries.into_iter().flat_map(|(tag, id)| [tag | 6 << 16, id]);
        [2].into_iter().chain(words).flat_map(u32::to_le_bytes).collect::<Vec<_>>()
    };
    let folder = tempfile::tempdir().unwrap();
    let [shared, private] = ["shared", "private"].map(|name| folder.path().join(name));
    fs::write(&shared, "old").and_then(|()| fs::write(&private, "old")).unwrap();
    xattr::set(&shared, ACCESS, &acl(1234)).unwrap();
    xattr::set(folder.path(), "system.posix_acl_default", &acl(5678)).unwrap();
    for (path, expected) in [(shared, Some(acl(1234))), (private, None)] {
        write_atomically(&path, |file| file.write_all(b"new")).unwrap();
        assert_eq!(xattr::get(&path, ACCESS).unwrap(), expected);
    }
}

#[test]
fn a_later_problem_gets_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    fs::write(&path, "Scene(version: 1, nodes: {\n\n\"a\": (kind: \"box\")})").unwrap();
    let error = SceneFile::load(&path).unwrap().blame(Problem::new("too big").on_node(None, &"a".into()));
    assert_eq!(error.to_string(), format!("{}:3: node \"a\": too big", path.display()));
}
