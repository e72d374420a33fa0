//! `sourcebook install`.

use std::path::PathBuf;

use serde_json::{Value, json};
use testbed::{Client, Product};

const BINARY: &str = env!("CARGO_BIN_EXE_sourcebook");

fn with_file(text: &str) -> (Product, PathBuf) {
    let product = crate::product();
    let home = product.project().display().to_string();
    let file = product.project().join("config");
    std::fs::write(&file, text).unwrap();
    (product.with("HOME", home), file)
}

fn install(product: &Product, client: &str, more: &[&str]) -> testbed::Run {
    product.run(&[&["install", client, "--file", "config"], more].concat())
}

fn read(file: &PathBuf) -> String {
    std::fs::read_to_string(file).unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn each_client_gets_an_entry_in_its_own_file_and_claude_desktop_a_project_folder() {
    let (product, _) = with_file("");
    let entry = |client, file: &str, list: &str| {
        assert_eq!(product.run(&["install", client]).status, Some(0));
        serde_json::from_str::<Value>(&read(&product.project().join(file))).unwrap()[list]["sourcebook"].take()
    };
    assert_eq!(entry("cursor", ".cursor/mcp.json", "mcpServers"), json!({"command": BINARY}));
    assert_eq!(entry("gemini", ".gemini/settings.json", "mcpServers"), json!({"command": BINARY}));
    assert_eq!(entry("claude-code", ".claude.json", "mcpServers"), json!({"type": "stdio", "command": BINARY}));
    assert_eq!(entry("vscode", ".config/Code/User/mcp.json", "servers"), json!({"type": "stdio", "command": BINARY}));
    product.run(&["install", "codex"]);
    assert_eq!(
        read(&product.project().join(".codex/config.toml")),
        format!("[mcp_servers.sourcebook]\ncommand = \"{BINARY}\"\n")
    );

    let desktop = entry("claude-desktop", ".config/Claude/claude_desktop_config.json", "mcpServers");
    let root = desktop["env"]["SOURCEBOOK_PROJECT_ROOTS"].as_str().unwrap();
    assert_eq!(PathBuf::from(root), product.project().join("Sourcebook"));
    let mut server = product.command();
    server.current_dir("/").env("SOURCEBOOK_PROJECT_ROOTS", root);
    assert!(!Client::connect(server).tools().is_empty());
}

#[test]
fn the_rest_of_the_file_stays_a_backup_is_made_and_a_repeat_changes_nothing() {
    let files = [
        (
            "vscode",
            "\u{feff}{\r\n\t// mine\r\n\t\"servers\": {\r\n\t\t\"other\": {\"command\": \"x\", \"n\": 1.50},\r\n\t},\r\n}\r\n",
        ),
        ("codex", "# mine\r\nmodel = 'x'\r\n\r\n[mcp_servers.other] # too\r\ncommand = \"x\"\r\n"),
    ];
    for (client, before) in files {
        let (product, file) = with_file(before);
        assert_eq!(install(&product, client, &["--root", "."]).status, Some(0));
        let after = read(&file);
        assert!(
            before.lines().all(|line| after.contains(line)) && after.contains("SOURCEBOOK_PROJECT_ROOTS"),
            "{after}"
        );
        assert_eq!(after.matches('\n').count(), after.matches("\r\n").count(), "{after}");
        assert_eq!(read(&file.with_extension("backup-1")), before);

        assert!(install(&product, client, &["--root", "."]).stdout.contains("already has this entry"));
        assert!(read(&file) == after && !file.with_extension("backup-2").exists());
    }
}

#[test]
fn an_earlier_entry_keeps_its_keys_and_folder() {
    let env = json!({"NCBI_API_KEY": "k", "SOURCEBOOK_PROJECT_ROOTS": "/mine"});
    let earlier = json!({"mcpServers": {"sourcebook": {"command": "uvx", "args": ["sourcebook"], "env": env}}});
    let (product, file) = with_file(&earlier.to_string());
    install(&product, "claude-desktop", &[]);
    let entry = serde_json::from_str::<Value>(&read(&file)).unwrap()["mcpServers"]["sourcebook"].take();
    assert_eq!(entry, json!({"command": BINARY, "env": env}));
    assert!(!product.project().join("Sourcebook").exists());
}

#[test]
fn a_file_that_cannot_be_edited_safely_is_left_alone_and_the_entry_printed() {
    let remote = r#"{"mcpServers": {"sourcebook": {"url": "https://example.org/mcp"}}}"#;
    let files = [
        ("cursor", "{\"a\": 1 \"b\": 2}", "line 1"),
        ("cursor", "[]", "no object"),
        ("cursor", "{\"mcpServers\": []}", "mcpServers is no object"),
        ("cursor", "{\"mcpServers\": {}, \"mcpServers\": {}}", "mcpServers twice"),
        ("cursor", remote, "remote server"),
        ("codex", "a = 1\nb = ", "line 2"),
    ];
    for (client, text, cause) in files {
        let (product, file) = with_file(text);
        let run = install(&product, client, &[]);
        assert!(
            run.status == Some(1) && run.stdout.contains("sourcebook") && run.stderr.contains("unchanged"),
            "{run:?}"
        );
        assert!(run.stderr.contains(cause), "{run:?}");
        assert_eq!((read(&file), install(&product, client, &["--print"]).stdout), (text.to_owned(), run.stdout));
    }
}
