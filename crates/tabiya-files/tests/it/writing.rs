use std::{fs, io};

use tabiya_files::{OutputError, Outputs, replace};

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    replace(&path, |file| file.write_all(b"old")).unwrap();
    let failed = replace(&path, |file| {
        file.write_all(b"new")?;
        Err::<(), _>(io::Error::other("stopped"))
    });
    assert_eq!(failed.unwrap_err().to_string(), "stopped");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn only_force_or_resuming_admits_an_existing_file() {
    let folder = tempfile::tempdir().unwrap();
    let [full, empty, new] = ["full", "empty", "new"].map(|name| folder.path().join(name));
    fs::write(&full, "work").unwrap();
    fs::write(&empty, "").unwrap();
    assert!(matches!(Outputs::default().check(&full), Err(OutputError::Exists(_))));
    Outputs::default().force(true).check(&full).unwrap();
    Outputs::default().check_resumed(&full).unwrap();
    Outputs::default().check(&empty).unwrap();
    Outputs::default().check(&new).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn force_admits_no_folder_and_no_name_twice() {
    let folder = tempfile::tempdir().unwrap();
    let mut outputs = Outputs::default().force(true);
    for name in ["", "missing/a", "missing/"] {
        let refusal = outputs.check(folder.path().join(name));
        assert!(matches!(refusal, Err(OutputError::Unwritable { .. })), "{name}");
    }
    outputs.check(folder.path().join("a")).unwrap();
    assert!(matches!(outputs.check(folder.path().join("./a")), Err(OutputError::Repeated(_))));
}

#[cfg(unix)]
#[test]
fn an_input_is_refused_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["input", "soft", "hard"].map(|name| folder.path().join(name));
    fs::write(&names[0], "games").unwrap();
    std::os::unix::fs::symlink("input", &names[1]).unwrap();
    fs::hard_link(&names[0], &names[2]).unwrap();
    for (input, output) in names.iter().flat_map(|a| names.iter().map(move |b| (a, b))) {
        let mut outputs = Outputs::new([input]).force(true);
        assert!(matches!(outputs.check(output), Err(OutputError::IsInput(_))));
        assert!(matches!(outputs.check_resumed(output), Err(OutputError::IsInput(_))));
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    symlink("file", &link).unwrap();
    replace(&link, |file| file.write_all(b"first")).unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    replace(&link, |file| file.write_all(b"second")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&file).unwrap(), b"second");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
}
