//! Project folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Nothing, options, registry};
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
