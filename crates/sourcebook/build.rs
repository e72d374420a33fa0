//! Links with the arguments in the file that `SOURCEBOOK_LINK_ARGUMENTS` names, if any: see `packaging/build-release`.

fn main() {
    println!("cargo::rerun-if-env-changed=SOURCEBOOK_LINK_ARGUMENTS");
    if let Ok(file) = std::env::var("SOURCEBOOK_LINK_ARGUMENTS") {
        println!("cargo::rerun-if-changed={file}");
        println!("cargo::rustc-link-arg-bins=-Wl,@{file}");
    }
}
