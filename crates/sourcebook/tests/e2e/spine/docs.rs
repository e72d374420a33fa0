//! The commands in the docs, run as they are written.

use std::path::Path;
use std::process::Command;

use serde_json::json;
use testbed::upstreams::crypto::DEMO_KEY;

/// Blocks that build, serve until stopped, or hold a placeholder.
const NOT_RUNNABLE: [&str; 7] =
    ["cargo ", "bench/run", ".ci/run", "serve --http", "PASSWORD", " ID", "sourcebook install claude-code"];

#[test]
fn the_commands_in_the_docs_work() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages =
        std::fs::read_dir(top.join("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([top.join("README.md")]);
    let pages = pages
        .filter(|page| page.extension().is_some_and(|it| it == "md"))
        .map(|page| std::fs::read_to_string(page).unwrap());
    let blocks = |page: String| {
        page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let blocks: Vec<_> =
        pages.flat_map(blocks).filter(|block| !NOT_RUNNABLE.iter().any(|word| block.contains(word))).collect();
    assert!(blocks.len() >= 8);
    std::thread::scope(|scope| blocks.iter().for_each(|block| drop(scope.spawn(|| run(block, &top)))));
}

fn run(block: &str, top: &Path) {
    let product = crate::product().with("COINGECKO_API_KEY", DEMO_KEY);
    std::os::unix::fs::symlink(top.join("examples"), product.project().join("examples")).unwrap();
    let inventory = json!({"query": "SELECT '71-43-2' AS CAS", "filename": "inventory.xlsx"});
    product.client().call("export_dataset", inventory).data();

    let binary = product.command();
    let mut shell = Command::new("/bin/sh");
    shell.env_clear().envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.env("PATH", Path::new(binary.get_program()).parent().unwrap()).env("HOME", product.project());
    let output = shell.current_dir(product.project()).args(["-ec", block]).output().unwrap();
    assert!(output.status.success(), "{block}\n{}", String::from_utf8_lossy(&output.stderr));
}
