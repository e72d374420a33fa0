//! Project folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Nothing, options, registry};
use crate::project::{folder_name, is_special_on_windows};
use crate::{Call, Options, Project, Registry, Session, Tool, ToolError};

fn serving(roots: &[&Path]) -> Arc<Registry> {
    async fn run(_: &(), session: &Session, _: Nothing) -> Result<Value, ToolError> {
        Ok(json!({"folder": session.project()?.folder()}))
    }
    let project_roots = roots.iter().map(PathBuf::from).collect();
    registry(Options { project_roots, ..options() }, [Tool::new("where", (), run).in_project()])
}

#[tokio::test]
async fn a_project_is_an_existing_absolute_folder_inside_the_roots() {
    let top = tempfile::tempdir().unwrap();
    let [a, b, outside] = ["a", "b", "a2"].map(|name| dunce::canonicalize(top.path()).unwrap().join(name));
    [&a, &b, &outside].into_iter().for_each(|folder| std::fs::create_dir(folder).unwrap());
    std::fs::write(a.join("file"), "").unwrap();

    let two = serving(&[&a, &b]);
    assert_eq!(two.tools()[0].input_schema()["required"], json!(["project"]));
    assert_eq!(two.call("where", json!({}), Call::default()).await.unwrap_err().code(), "MISSING_ARGUMENT");
    assert_eq!(two.call("where", json!({"project": b}), Call::default()).await.unwrap().data["folder"], json!(b));
    for refused in [outside, a.join("missing"), a.join("file"), a.join(".."), "a".into()] {
        let failure = two.call("where", json!({"project": refused}), Call::default()).await.unwrap_err();
        assert_eq!(failure.code(), "INVALID_PROJECT_PATH");
        assert!(failure.to_string().contains(&format!("Allowed roots: {}, {}", a.display(), b.display())));
    }
    assert_eq!(serving(&[&a]).call("where", json!({}), Call::default()).await.unwrap().data["folder"], json!(a));
}

#[test]
fn a_file_name_cannot_leave_its_project() {
    let (inside, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let project = Project::open(inside.path(), &[inside.path().into()]).unwrap();
    assert_eq!(project.resolve("./new/a.txt").unwrap(), project.folder().join("new").join("a.txt"));
    let mut refused = vec!["../a", "a/../../b", outside.path().to_str().unwrap()];
    #[cfg(unix)]
    {
        let link = |to: &Path, name| std::os::unix::fs::symlink(to, inside.path().join(name)).unwrap();
        link(outside.path(), "out");
        link(&outside.path().join("missing"), "dangling");
        link(inside.path(), "here");
        assert_eq!(project.resolve("here/a").unwrap(), project.folder().join("a"));
        refused.extend(["out/a", "dangling", "here/out"]);
    }
    for name in refused {
        assert_eq!(project.resolve(name).unwrap_err().code, "PATH_OUTSIDE_PROJECT", "{name}");
    }
}

#[test]
fn a_subject_named_like_an_inner_root_does_not_own_it() {
    let outer = std::env::temp_dir();
    let options = crate::Options { project_roots: vec![outer.clone(), outer.join("lab")], ..super::options() };
    let call =
        crate::Call { caller: crate::Caller { subject: "lab".into(), ..Default::default() }, ..Default::default() };
    let session = crate::Session::open(super::registry(options, []), "any", call);
    assert_eq!(crate::project::roots_of(&session), [outer.join("lab").join("lab")]);
}

#[test]
fn names_that_windows_takes_for_something_else_are_known() {
    for name in ["C:a.csv", "a.csv:stream", "NUL", "con.csv", "aux .md", "COM1.txt", "lpt³", "a.csv.", "a ", "a?"] {
        assert!(is_special_on_windows(name), "{name}");
    }
    for name in ["a.csv", "control.csv", "com10.txt", "compounds", "a b.c.d"] {
        assert!(!is_special_on_windows(name), "{name}");
    }
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn each_subject_has_one_visible_folder_of_its_own(subjects in prop::collection::vec(r"[aA./\\|+é]{1,3}|nul|a{250,255}", 20)) {
        let subjects = HashSet::<_>::from_iter(subjects);
        let names: HashSet<_> = subjects.iter().map(|it| folder_name(it).to_lowercase()).collect();
        prop_assert_eq!(names.len(), subjects.len());
        for name in names {
            prop_assert!(name.len() < 100 && !name.starts_with('.') && !name.contains(['/', '\\']), "{}", name);
            prop_assert!(!is_special_on_windows(&name));
        }
    }

    #[test]
    fn no_file_name_resolves_outside_the_project(name in r"([a./\\:é ]|\.\./){0,8}") {
        let folder = std::env::temp_dir();
        let project = Project::open(&folder, std::slice::from_ref(&folder)).unwrap();
        let stays = |path: PathBuf| path.starts_with(project.folder()) && path.iter().all(|part| part != "..");
        prop_assert!(project.resolve(&name).map_or(true, stays));
    }
}
